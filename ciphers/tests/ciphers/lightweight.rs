use keyproof_ciphers::lightweight::ascon::{AEAD_DOMAIN, AEAD_NAME, Aead};
use keyproof_ciphers::{Cipher, Error, Key, Permutation, Value};

use crate::vectors::vectors;

#[test]
fn permutations_match_their_designers() {
    for &permutation in Permutation::ALL.iter().chain(Permutation::FURTHER) {
        for vector in vectors(permutation.name()) {
            let state = |name: &str| permutation.domain().parse(vector[name].as_str().unwrap());
            assert_eq!(
                permutation.apply(&state("input").unwrap()),
                state("output"),
                "{permutation}"
            );
        }
        assert_eq!(
            permutation.name().parse::<Cipher>(),
            Err(Error::Keyless(permutation))
        );
    }
}

#[test]
fn ascon_aead_matches_its_designers_and_refuses_a_changed_tag() {
    for vector in vectors(AEAD_NAME) {
        let value = |name: &str| AEAD_DOMAIN.parse(vector[name].as_str().unwrap()).unwrap();
        let bytes = |name: &str| hex::decode(vector[name].as_str().unwrap()).unwrap();
        let aead = || Aead::new(&Key::new(value("key")), &value("nonce"), &bytes("ad")).unwrap();
        let (ciphertext, tag) = (bytes("ciphertext"), value("tag"));
        assert_eq!(
            aead().encrypt(&bytes("plaintext")),
            (ciphertext.clone(), tag.clone())
        );
        assert_eq!(
            *aead().decrypt(&ciphertext, &tag).unwrap(),
            bytes("plaintext")
        );
        assert_eq!(
            aead().decrypt(&ciphertext, &AEAD_DOMAIN.add(&tag, &1.into())),
            None
        );
    }
}

#[test]
fn spare_bits_pass_through_and_change_nothing_else() {
    for (permutation, spare) in [(Permutation::Subterranean, 1), (Permutation::Wage, 295)] {
        let (domain, spare) = (permutation.domain(), Value::from_bits(296, |i| i == spare));
        let plain = permutation.apply(&0.into()).unwrap();
        assert_eq!(permutation.apply(&spare), Ok(domain.add(&plain, &spare)));
    }
}
