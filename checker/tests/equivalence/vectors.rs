//! Users' vector files.

use keyproof_checker::equivalence::{Implementation, Options, Status, VectorFile, check};
use keyproof_ciphers::{Length, Primitive};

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

fn further_rows(columns: Vec<Implementation>, wanted: fn(&Primitive) -> bool) {
    let mut options = Options::default();
    options.ciphers = Primitive::further().filter(wanted).collect();
    (options.implementations, options.random) = (columns, 1);
    let report = check(&options).unwrap();
    assert!(report.passed, "{report}");
    assert!(report.ciphers.iter().all(|row| row.known_answers >= 3));
}

#[test]
fn every_further_primitive_gives_its_known_answers() {
    further_rows(
        vec![Implementation::Software, Implementation::Netlist],
        |_| true,
    );
}

#[test]
#[ignore = "second tier"]
fn the_further_primitives_of_one_shape_give_them_as_circuits() {
    let columns = vec![
        Implementation::R1cs,
        Implementation::Plonkish,
        Implementation::Vole,
    ];
    further_rows(
        columns,
        |row| !matches!(row, Primitive::Function(f) if f.has(Length::Message)),
    );
}

/// What the software makes of one vector, in a file that names `owner`.
fn status_on(cipher: &str, owner: &str, fields: &str) -> Result<Status, String> {
    let mut bench = Bench::new(cipher, Implementation::Software);
    let text = format!(r#"{{"cipher": "{owner}", "vectors": [{{{fields}}}]}}"#);
    bench.options.vectors = vec![VectorFile::read(bench.file("mine", text)).unwrap()];
    let report = check(&bench.options).map_err(|error| error.to_string())?;
    Ok(report.ciphers[0].results[0].status)
}

#[test]
fn an_inverse_reads_its_ciphers_file_backwards_and_its_own_forwards() {
    let (forwards, inverse) = ("twegift-64", "twegift-64-inverse");
    // Fields that only other functions read may hold anything.
    let fields = r#""key": "0b", "plaintext": "0", "ciphertext": "b66a7a0d14b1740a", "block": [1]"#;
    assert_eq!(status_on(inverse, forwards, fields), Ok(Status::Sampled));
    assert_eq!(status_on(inverse, inverse, fields), Ok(Status::Differs));
    assert!(
        status_on(forwards, inverse, fields)
            .unwrap_err()
            .contains("not being checked")
    );
}

#[test]
fn a_functions_wrong_answer_differs_and_its_bad_field_is_named() {
    let zeros = |bytes: usize| "00".repeat(bytes);
    let chacha = |nonce: usize, counter: &str, block: usize| {
        let (key, nonce, block) = (zeros(32), zeros(nonce), zeros(block));
        let fields = format!(
            r#""key": "{key}", "nonce": "{nonce}", "counter": {counter}, "block": "{block}""#
        );
        status_on("chacha20", "chacha20", &fields)
    };
    assert_eq!(chacha(12, "4294967295", 64), Ok(Status::Differs));
    for (outcome, cause) in [
        (chacha(8, "1", 64), "nonce of 12 bytes, not 8"),
        (chacha(12, "4294967296", 64), "below 2^32"),
        (chacha(12, "1", 63), "expected 64 bytes"),
        (
            status_on("sha256", "sha256", r#""message": 5"#),
            "message: expected hex",
        ),
    ] {
        assert!(outcome.unwrap_err().contains(cause), "{cause}");
    }
}
