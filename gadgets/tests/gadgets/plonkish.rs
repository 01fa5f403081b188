use keyproof_ciphers::{Cipher, Field};
use keyproof_gadgets::Error;
use keyproof_gadgets::plonkish::Layout;

use crate::{packed_encryption, packed_vector, vectors};

fn check_vectors(cipher: &Cipher, blocks: usize) {
    let layout = Layout::compile(&packed_encryption(cipher, blocks)).unwrap();
    for (index, vector) in vectors(cipher).iter().enumerate() {
        let (inputs, outputs) = packed_vector(cipher, vector, blocks);
        let witness = layout.witness(&inputs).unwrap();
        assert_eq!(layout.outputs(&witness), outputs, "{cipher}");
        if index == 7 {
            assert_eq!(layout.check(&witness), Ok(()), "{cipher}");
        }
    }
}

#[test]
fn listed_ciphers_match_their_vectors() {
    for cipher in Cipher::listed() {
        match cipher.field() {
            None | Some(Field::Pallas) => check_vectors(&cipher, 1),
            _ => assert_eq!(
                Layout::compile(&packed_encryption(&cipher, 1)).err(),
                Some(Error::WrongField)
            ),
        }
    }
    check_vectors(&"aes-128".parse().unwrap(), 3);
}

#[test]
#[ignore = "second tier"]
fn every_lowmc_instance_matches_its_vectors() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../vectors")).unwrap();
    let names = folder.map(|entry| {
        entry
            .unwrap()
            .path()
            .file_stem()
            .unwrap()
            .to_str()
            .unwrap()
            .to_owned()
    });
    let ciphers: Vec<Cipher> = names
        .filter(|name| name.starts_with("lowmc"))
        .flat_map(|name| name.parse())
        .collect();
    assert_eq!(ciphers.len(), 16);
    ciphers.iter().for_each(|cipher| check_vectors(cipher, 1));
}
