//! The peers of `scripts/bench no-setup`.
//!
//! With `faest` or `picnic`, each line of input makes it sign and verify, and print the milliseconds
//! of each and the signature's length. With `signatures FOLDER`, it checks that the `faest` crate
//! makes and accepts the very bytes that our own tests make and accept.

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use faest::signature::{Keypair, Signer, Verifier};
use faest::{FAEST128fSignature, FAEST128fSigningKey, FAEST128fUnpackedSigningKey};
use faest::{FAEST128sSignature, FAEST128sSigningKey};
use picnic_bindings::PicnicL1FSSigningKey;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const KEY: &[u8; 16] = b"Any sixteen will";
const MESSAGE: &[u8] = b"a message";

/// A FAEST signing key is a plaintext, and then the key.
fn faest_key(plaintext: &[u8; 16]) -> Vec<u8> {
    [&plaintext[..], KEY].concat()
}

fn serve<S: AsRef<[u8]>>(sign: impl Fn() -> S, accepts: impl Fn(&S) -> bool) -> Outcome {
    for _ in std::io::stdin().lines() {
        let start = Instant::now();
        let signature = sign();
        let signed = start.elapsed();
        assert!(accepts(&signature));
        let times = [signed, start.elapsed() - signed].map(|time| time.as_secs_f64() * 1e3);
        println!("{} {} {}", times[0], times[1], signature.as_ref().len());
    }
    Ok(())
}

fn compare<K, S>(path: &Path, plaintext: &[u8; 16]) -> Outcome
where
    K: for<'a> TryFrom<&'a [u8]> + Signer<S> + Keypair<VerifyingKey: Verifier<S>>,
    S: for<'a> TryFrom<&'a [u8]> + AsRef<[u8]>,
{
    let ours = std::fs::read(path)?;
    let key = K::try_from(&faest_key(plaintext)).or(Err("a bad key"))?;
    assert!(
        key.sign(MESSAGE).as_ref() == ours,
        "the crate signs otherwise"
    );
    let ours = S::try_from(&ours).or(Err("a bad signature"))?;
    assert!(key.verifying_key().verify(MESSAGE, &ours).is_ok());
    println!("the faest crate makes and accepts {}", path.display());
    Ok(())
}

fn main() -> Outcome {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["faest"] => {
            // An unpacked key holds its witness, which makes signing a little quicker.
            let key = FAEST128fUnpackedSigningKey::try_from(&faest_key(b"another 16 bytes")[..]);
            let key = key.or(Err("a bad key"))?;
            let public = key.verifying_key();
            serve(
                || -> FAEST128fSignature { key.sign(MESSAGE) },
                |signature| public.verify(MESSAGE, signature).is_ok(),
            )
        }
        ["picnic"] => {
            let (key, public) = PicnicL1FSSigningKey::random().or(Err("no key"))?;
            serve(
                || key.sign(MESSAGE),
                |signature| public.verify(MESSAGE, signature).is_ok(),
            )
        }
        ["signatures", folder] => {
            let [fast, small] =
                ["faest-128f.sig", "faest-128s.sig"].map(|name| Path::new(folder).join(name));
            compare::<FAEST128fSigningKey, FAEST128fSignature>(&fast, KEY)?;
            compare::<FAEST128sSigningKey, FAEST128sSignature>(&small, b"another 16 bytes")
        }
        _ => Err("usage: peer-no-setup faest | picnic | signatures FOLDER".into()),
    }
}
