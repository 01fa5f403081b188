use keyproof_ciphers::lightweight::ascon::{AEAD_DOMAIN, AEAD_NAME, Aead};
use keyproof_ciphers::{Cipher, Error, Key, Permutation};

use crate::vectors::vectors;

#[test]
fn permutations_match_their_designers() {
    for permutation in Permutation::ALL {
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
