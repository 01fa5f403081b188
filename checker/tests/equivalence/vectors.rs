//! Users' vector files.

use keyproof_checker::equivalence::{Implementation, Options, Status, VectorFile, check};

use crate::support::Bench;

const CIPHER: &str = "lowmc-128-128-10-20";
/// Picnic's first vector, in this project's order.
const ANSWER: &str = "0ef1b1c43138eee543ab26f9d04e0c70";

fn json(ciphertext: &str) -> String {
    let vector = format!(r#"{{"key": "1", "plaintext": "ffd5", "ciphertext": "{ciphertext}"}}"#);
    format!("{{\n\"cipher\": \"{CIPHER}\",\n\"vectors\": [{vector}]\n}}\n")
}

fn bench_with(content: impl AsRef<[u8]>) -> Bench {
    let mut bench = Bench::new(CIPHER, Implementation::Software);
    bench.options.vectors = vec![VectorFile::read(bench.file("mine", content)).unwrap()];
    bench
}

#[test]
fn a_file_is_read_however_it_was_saved() {
    let utf16 = format!("\u{feff}{}", json(ANSWER));
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files = [
        json(ANSWER).into_bytes(),
        format!(
            "\u{feff}{}",
            json(&ANSWER.to_uppercase()).replace('\n', "\r\n")
        )
        .into_bytes(),
        utf16,
        format!("count;ciphertext;key;plaintext\n7;{ANSWER};1;ffd5\n").into_bytes(),
        format!("# Picnic\r1 ffd5 {ANSWER}\r").into_bytes(),
        format!("# Picnic\n\n  1\t0xFFD5 {ANSWER}  \n").into_bytes(),
        format!("Key,Plaintext,Ciphertext\r\n\"1\",\"ffd5\",\"{ANSWER}\"\r\n").into_bytes(),
    ];
    for file in files {
        let report = check(&bench_with(file).options).unwrap();
        assert!(report.passed);
        assert_eq!(report.ciphers[0].known_answers, 13);
    }
}

#[test]
fn a_wrong_answer_fails_every_implementation() {
    let mut options = Options::default();
    options.vectors = bench_with(json("1234")).options.vectors;
    let report = check(&options).unwrap();
    assert!(!report.passed);
    assert_eq!(report.ciphers.len(), 1, "the file names the cipher");
    for cell in &report.ciphers[0].results {
        assert_eq!(cell.status, Status::Differs, "{cell}");
        let found = cell.difference.as_ref().unwrap();
        assert!(found.origin.starts_with("vector 1 of"));
        assert_eq!(found.expected.trim_start_matches('0'), "1234");
        assert_eq!(found.actual, ANSWER);
    }
}

#[test]
fn an_empty_or_malformed_file_is_an_error() {
    let bench = Bench::new(CIPHER, Implementation::Software);
    let files = [
        ("", "no vectors"),
        ("# nothing yet\n", "no vectors"),
        (r#"{"vectors": []}"#, "no vectors"),
        ("{}", "no list"),
        ("{", "bad JSON"),
        ("1 2 3\n4 5\n", "line 2"),
        (
            r#"[{"key": 1, "plaintext": "2", "ciphertext": "3"}]"#,
            "as a string",
        ),
        (r#"{"vectors": [{}], "vectors": [{}]}"#, "duplicate field"),
        (r#"[{"key": "1", "key": "2"}]"#, "duplicate field"),
        (&format!("[{}0]", "0,".repeat(250_000)), "at most 250000"),
        (&"1 2 3\n".repeat(250_001), "at most 250000"),
        (&"\n".repeat(1_000_001), "at most 1000000 lines"),
        (&" ".repeat((32 << 20) + 1), "at most 32 MiB"),
    ];
    for (content, words) in files {
        let error = VectorFile::read(bench.file("bad", content)).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_file_that_does_not_fit_the_cipher_is_an_error() {
    bench_with(format!("1 2 1{ANSWER}")).assert_error("line 1, ciphertext: the value is wider");
    let mut bench = bench_with(json(ANSWER));
    bench.options.ciphers = vec!["speedy".parse().unwrap()];
    bench.assert_error("are for lowmc-128-128-10-20");
    let mut bench = bench_with("1 2 3");
    bench.options.ciphers.clear();
    bench.assert_error("names no cipher");
    bench_with(r#"[{"key": "1", "message": "2", "tag": "3"}]"#)
        .assert_error("vector 1, plaintext: it is missing");
}

#[test]
fn vectors_that_no_column_would_read_are_refused() {
    let mut bench = bench_with(json("1234"));
    bench.options.implementations = vec![Implementation::Formal];
    bench.assert_error("a proof reads no vectors");
}

#[test]
fn a_byte_string_has_the_length_of_its_digits() {
    let file = include_str!("../../../vectors/ascon-aead128.json");
    let file: serde_json::Value = serde_json::from_str(file).unwrap();
    let mut vectors = file["vectors"].as_array().unwrap().iter();
    let vector = vectors.find(|vector| vector["ad"] != "").unwrap();
    let data = vector["ad"].as_str().unwrap();
    for (spelling, passes) in [
        (format!("0x{data}"), true),
        (format!("{}  {}", &data[..1], &data[1..]), true),
        (format!("00{data}"), false),
    ] {
        let mut vector = vector.clone();
        vector["ad"] = spelling.into();
        let mut bench = bench_with(format!("[{vector}]"));
        bench.options.ciphers = vec!["ascon-aead128".parse().unwrap()];
        assert_eq!(check(&bench.options).unwrap().passed, passes, "{vector}");
    }
}
