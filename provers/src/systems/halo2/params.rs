//! halo2's public parameters, which come from a hash and hide no secret. Making them costs more
//! than a proof, so they are cached. Anyone who knew a relation among their points could forge, so
//! a cached file is used only if it has the digest that is pinned here.

use std::fs::File;
use std::io::Read;

use halo2_proofs::pasta::EqAffine;
use halo2_proofs::poly::commitment::Params;

use crate::systems::cache;
use crate::{Error, Progress, Unit};

const MIN_K: u32 = 4;
const MAX_K: u32 = 16;

/// The BLAKE3 digest of the parameters for each k from `MIN_K`.
const DIGESTS: [&str; (MAX_K - MIN_K + 1) as usize] = [
    "6cd834276864469092ef57195efc1dd5ce88adaa5133db53b952b40487d41744",
    "f85a521ed172e51f3470953ac3fd79d6c98975965a243fe6c15995bf4383fe27",
    "28cf263eafc9d63aa21b4507293605dd336223b9cc9e909c4d2dfda7d0b5d3a3",
    "6a7989f183f0a63d29515bfe622311513a998fcc82ff10eb750112f827f4db27",
    "48736798f29e5119cc1a1b938b752eb9af46d952e147d5e59fd9e8ff30bd37b4",
    "4978bdbb39b45dc1e3106a4f9274af5757a4809269383e5533c1fe8cf055ad7f",
    "2de4cf220fdf8f6ae21aee51685c11c9d211dd474f7ae15595a8084f854d0603",
    "46d2cc8da807c681ba7301f789a7a388bf9f2ea74e37f1bd1defbb6b82c4d25e",
    "657e0b22474bfe35b547cbaa17f19afad7bbaf3461bb214cd4739bfc1e42ff15",
    "2c7eb351c10632d63279fb2342ac3a547bc93a9b4835a8027f5cb7ca5d09b890",
    "f81c051458c5751ffed06b3d9295f62b1254db75632574b242265ab0c0f84869",
    "4011c4b95d21a0a3dbe2492b667f496a12bfd6e288fc733e712287abd977ba8d",
    "c5710a9cf4a80cbdd8369a6e63844ecda8d62d70dc7234ee5fd3be73cdc2f6a4",
];

pub(super) fn get(k: u32, progress: &dyn Progress) -> Result<Params<EqAffine>, Error> {
    let Some(digest) = k
        .checked_sub(MIN_K)
        .and_then(|index| DIGESTS.get(index as usize))
    else {
        let reason =
            format!("it needs 2^{k} rows, and halo2 is limited to 2^{MAX_K}; Groth16 goes further");
        return Err(keyproof_gadgets::Error::TooLarge(reason).into());
    };
    let name = format!("halo2-vesta-{k}.params");
    Ok(read_cached(&name, k, digest).unwrap_or_else(|| {
        progress.begin("making halo2's parameters, once", 1, Unit::Steps);
        let params = Params::new(k);
        cache::store(&name, &to_bytes(&params));
        params
    }))
}

fn read_cached(name: &str, k: u32, digest: &str) -> Option<Params<EqAffine>> {
    let path = cache::path(name).filter(|path| path.is_file())?;
    let mut bytes = Vec::new();
    // A file of the right size has a little over 64 bytes a row.
    File::open(path)
        .ok()?
        .take(128 << k)
        .read_to_end(&mut bytes)
        .ok()?;
    (blake3::hash(&bytes).to_hex().as_str() == digest)
        .then(|| Params::read(&mut &bytes[..]).ok())?
}

fn to_bytes(params: &Params<EqAffine>) -> Vec<u8> {
    let mut bytes = Vec::new();
    params.write(&mut bytes).expect("memory takes any write");
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_pinned(k: u32) {
        let digest = blake3::hash(&to_bytes(&Params::new(k)));
        assert_eq!(
            digest.to_hex().as_str(),
            DIGESTS[(k - MIN_K) as usize],
            "k = {k}"
        );
    }

    #[test]
    fn small_parameters_have_their_pinned_digests() {
        (MIN_K..=10).for_each(assert_pinned);
        assert!(get(MAX_K + 1, &crate::Silent).is_err());
    }

    #[test]
    #[ignore = "second tier"]
    fn large_parameters_have_their_pinned_digests() {
        (11..=MAX_K).for_each(assert_pinned);
    }
}
