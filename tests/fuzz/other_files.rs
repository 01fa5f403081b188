//! age files and identities, and proofs about them, HMAC tags and GCM messages.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use keyproof::ciphers::Value;
use keyproof::provers::age::{self, Secret};
use keyproof::provers::{Error, Prover, Silent, Source, Verifier, parse_secret_bytes, secret_line};

use crate::sample::{Cutter, Kind, Sample};
use crate::{fuzz, proofs, unless_malformed};

fn read(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn read_text(path: &str) -> String {
    String::from_utf8(read(path)).unwrap()
}

fn no_passphrase() -> Result<zeroize::Zeroizing<String>, Error> {
    Err(Error::Usage("there is no passphrase".into()))
}

/// The header as text, the nonce, and the one chunk with its tag.
fn cut_age(file: &[u8]) -> Sample {
    let (header, payload) = file.split_at(file.len() - 16 - 120 - 16);
    let mut sample = Sample::text(str::from_utf8(header).unwrap());
    for field in [&payload[..16], &payload[16..136], &payload[136..]] {
        sample.push(Kind::Bytes, field);
    }
    sample
}

#[test]
fn an_age_file_has_one_identity_and_opens_only_if_it_is_whole() {
    let armoured = read_text("cases/age/armoured.age");
    let digits: String = armoured
        .lines()
        .filter(|line| !line.starts_with('-'))
        .collect();
    let binary = STANDARD.decode(digits).unwrap();
    let summary =
        |bytes: &[u8]| unless_malformed(age::summary(&Source::bytes(bytes.to_vec()), &Silent));
    let identity = summary(&binary).unwrap().identity;
    let secret = Secret::identities(&read("cases/age/first.txt"), no_passphrase).unwrap();
    let samples = [
        cut_age(&binary),
        Sample::text(&armoured),
        cut_age(&read("cases/age/passphrase.age")),
    ];
    let (prover, passage) = (Prover::new(), (0..5).into());
    fuzz(&samples, |_, bytes| {
        summary(bytes).is_some_and(|file| {
            let is_same = file.identity == identity;
            let bare = |text: &[u8]| text.iter().copied().filter(u8::is_ascii_graphic).collect();
            let bare: [Vec<u8>; 2] = [bare(bytes), bare(armoured.as_bytes())];
            assert!(!is_same || bytes == binary || bare[0] == bare[1]);
            let plan = prover.plan_age(&Source::bytes(bytes.to_vec()), &secret, Some(&passage));
            assert_eq!(plan.is_ok(), is_same);
            true
        })
    });
}

#[test]
fn no_refusal_of_a_secret_repeats_it() {
    let identity = read_text("cases/age/first.txt");
    let key = identity.trim().rsplit('-').next().unwrap();
    fuzz(&[Sample::text(&identity)], |_, bytes| {
        let read = Secret::identities(bytes, no_passphrase);
        read.inspect_err(|error| assert!(!error.to_string().contains(&key[..8])))
            .is_ok()
    });
    fuzz(
        &[Sample::text("0xc0ffee c0:ff:ee # key\r\n")],
        |_, bytes| {
            let line = secret_line(bytes).inspect(|line| assert!(!line.contains(&b'\n')));
            let hex = parse_secret_bytes(&String::from_utf8_lossy(bytes));
            let reasons: Vec<String> = [line.err(), hex.err()].into_iter().flatten().collect();
            assert!(!reasons.concat().contains("c0"));
            reasons.is_empty()
        },
    );
}

/// Of a stored proof, which has an excerpt unless it is of an HMAC.
fn cut_proof(bytes: &[u8], name: &str) -> Sample {
    let mut file = Cutter::new(bytes);
    _ = (file.integer(1), file.integer(2), file.name());
    match name {
        "hmac" => _ = (file.name(), file.integer(8)),
        "aes-256-gcm" => _ = [8, 1, 8, 8].map(|width| file.integer(width)),
        _ => {}
    }
    file.string();
    file.bytes(16);
    let claim: &[usize] = match name {
        "hmac" => &[32],
        "aes-256-gcm" => &[12, 16, 32],
        _ => &[32, 32],
    };
    claim.iter().for_each(|&length| file.bytes(length));
    if name != "hmac" {
        _ = (file.integer(1), file.integer(8), file.string());
    }
    if name == "aes-256-gcm" {
        file.bytes(32);
    }
    while file.left() > 0 {
        file.string();
    }
    file.finish()
}

/// No mutant of a stored proof satisfies its verifier.
fn fuzz_proof(name: &str, verifier: impl Fn() -> Verifier<'static>) {
    let good = read(&format!("fixtures/other-files/{name}.proof"));
    fuzz(&[cut_proof(&good, name)], |_, bytes| {
        let valid = proofs::parse(bytes).is_some_and(|proof| verifier().verify(&proof).is_ok());
        assert_eq!(valid, bytes == good);
        valid
    });
}

fn about(file: &str) -> Verifier<'static> {
    let file = read(&format!("fixtures/other-files/{file}"));
    Verifier::new()
        .challenge(b"fixture")
        .source(Source::bytes(file))
}

fn value(digits: &str) -> Value {
    Value::from_be_bytes(&hex::decode(digits).unwrap())
}

#[test]
fn gcm_proofs() {
    fuzz_proof("aes-256-gcm", || {
        about("aes-256-gcm.bin")
            .associated_data(&read("fixtures/other-files/ad.bin"))
            .nonce(value("cafebabefacedbaddecaf888"))
            .tag(value("76fc6ece0f4e1768cddf8853bb2d551b"))
    });
}

#[test]
#[ignore = "second tier"]
fn age_and_hmac_proofs() {
    fuzz_proof("age-excerpt", || about("numbers.age"));
    let tag = value("5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
    let hmac = "hmac-sha256".parse().unwrap();
    fuzz_proof("hmac", || {
        about("message.txt").primitive(&hmac).tag(tag.clone())
    });
}
