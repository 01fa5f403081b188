//! Files that people write: keys, passphrases, circuits, tables and vectors.

use keyproof::checker::equivalence::VectorFile;
use keyproof::ciphers::Value;
use keyproof::gadgets::Error;
use keyproof::gadgets::boolean::Circuit;
use keyproof::gadgets::netlist::Table;
use keyproof::provers::{KeyFile, KeyKind, Passphrase, openssl};

use crate::sample::Sample;
use crate::{Folder, fuzz};

const SECRET: &str = "c0ffee1234567890c0ffee1234567890";

fn samples<const N: usize>(texts: [&str; N]) -> [Sample; N] {
    texts.map(Sample::text)
}

#[track_caller]
fn assert_keeps_the_secret(shown: &str) {
    assert!(!shown.contains(&SECRET[..8]), "{shown}");
}

#[test]
fn a_key_file_gives_a_key_of_its_cipher_and_never_shows_it() {
    let aes = "aes-128".parse().unwrap();
    let samples = samples([
        &format!("keyproof-key 1\ncipher: aes-128\nkey: {SECRET}\n"),
        &format!("\u{feff}# mine\r\nkeyproof-key 1\r\nfile-key: 0x{SECRET}\r\ncipher: mimc\r\n"),
        SECRET,
    ]);
    fuzz(&samples, |_, bytes| {
        let key = KeyFile::parse(bytes, Some(&aes));
        assert_keeps_the_secret(&format!("{key:?}"));
        key.is_ok_and(|key| {
            assert_keeps_the_secret(&key.warning().unwrap_or_default());
            assert!(key.kind() != KeyKind::Bare || *key.cipher() == aes);
            if let Ok(secret) = key.user_key() {
                key.cipher().key_domain().check(secret.expose()).unwrap();
            }
            true
        })
    });
}

#[test]
fn a_passphrase_file_is_never_shown() {
    let folder = Folder::new();
    let texts = [
        &format!("{SECRET} caf\u{e9}\n"),
        &format!("\u{feff}\r\n{SECRET}\r\n\r\n"),
    ];
    fuzz(&samples(texts.map(String::as_str)), |_, bytes| {
        let path = folder.write("pass", bytes);
        let (ours, theirs) = (Passphrase::read(&path), openssl::Passphrase::read(&path));
        assert_keeps_the_secret(&format!("{ours:?} {theirs:?}"));
        assert_eq!(theirs.is_ok(), !bytes.is_empty());
        ours.is_ok()
    });
}

#[test]
fn a_bristol_circuit_that_is_read_is_written_back_the_same() {
    let samples = samples([
        "5 10\n2 2 2\n1 2\n\n4 2 0 1 2 3 4 5 MAND\n1 1 1 6 EQ\n2 1 4 6 7 XOR\n1 1 7 8 INV\n1 1 5 9 EQW\n",
        "2 4\r\n1 1 1\r\n2 1 0 1 2 AND\r\n2 1 0 2 3 XOR\r\n",
    ]);
    fuzz(&samples, |_, bytes| {
        let text = String::from_utf8_lossy(bytes);
        let (early, read) = (
            Circuit::check_bristol_start(&text),
            Circuit::from_bristol(&text),
        );
        let too_large = |refusal: &Error| refusal.to_string().contains("the header claims");
        assert_eq!(early.is_err(), read.as_ref().is_err_and(too_large));
        read.is_ok_and(|circuit| {
            let mut text = Vec::new();
            circuit.write_bristol(&mut text).unwrap();
            let again = Circuit::from_bristol(str::from_utf8(&text).unwrap()).unwrap();
            for pattern in 1..4 {
                let input = |&width: &usize| Value::from_bits(width, |bit| bit % pattern == 0);
                let inputs: Vec<Value> = circuit.input_widths().iter().map(input).collect();
                assert_eq!(
                    again.evaluate(&inputs).unwrap(),
                    circuit.evaluate(&inputs).unwrap()
                );
            }
            true
        })
    });
}

#[test]
fn a_bristol_line_of_any_length_is_refused_for_what_it_claims() {
    let (header, many) = ("1 8388608\n1 1\n1 1\n", "1 ".repeat(20_000));
    // Each ends in a word that is no number, which a reader that went on would stop at.
    for (text, cause) in [
        (format!("{many} x\n"), "numbers of gates and wires"),
        (
            format!("1 9\n20001 {many} x\n1 1\n"),
            "limited to 16384 bits",
        ),
        (
            format!("1 9\n1 1\n20001 {many} x 1\n"),
            "limited to 16384 bits",
        ),
        (
            format!("{header}20000 1 {many} x XOR"),
            "cannot have 20000 inputs",
        ),
        (
            format!("{header}20000 1 {many} x MAND"),
            "cannot have 20000 inputs",
        ),
        (
            format!("{header}8388610 4194305 x MAND"),
            "limited to 4194304 gates",
        ),
    ] {
        let refusal = Circuit::from_bristol(&text).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_table_that_is_read_is_a_whole_sbox() {
    let samples = samples([
        "C 5 6 B 9 0 A D 3 E F 8 4 7 1 2",
        "int s[8] = {0x0, 1u, 3, 6, /* é */ 7, 4, 5, 2}; // end",
        "x & 0 & 1 \\\\ \\hline\nS(x) & 0 1 3 6 7 4 5 2",
        "01367452",
    ]);
    fuzz(&samples, |_, bytes| {
        Table::parse(&String::from_utf8_lossy(bytes), None, None).is_ok_and(|table| {
            let (entries, bits) = (table.entries(), table.input_bits());
            assert!((3..=10).contains(&bits) && entries.len() == 1 << bits);
            assert!(entries.iter().all(|&entry| entry >> bits == 0));
            true
        })
    });
}

#[test]
fn a_vector_file_is_read_or_refused_by_name() {
    let folder = Folder::new();
    let samples = samples([
        r#"{"cipher":"aes-128","vectors":[{"key":"00","plaintext":"01","ciphertext":"02"}]}"#,
        "key,plaintext,ciphertext\r\n00,01,02 # first\r\n\r\n0x3 4 5\r\n",
    ]);
    fuzz(&samples, |_, bytes| {
        match VectorFile::read(folder.write("answers", bytes)) {
            Ok(_) => true,
            Err(refusal) => {
                assert!(refusal.to_string().contains("answers"), "{refusal}");
                false
            }
        }
    });
}
