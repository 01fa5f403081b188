//! Keys, tables and vectors, as people save them.

use crate::sandbox::{Sandbox, repository};

const KEY: &str = "1de673c4590c9922fe104e5fe037103efb13d0b43c2e2e984f04c17f8e74f37c";

fn cases() -> Sandbox {
    let sandbox = Sandbox::new();
    for entry in repository("tests/cases/files").read_dir().unwrap() {
        let path = entry.unwrap().path();
        sandbox.write(
            path.file_name().unwrap().to_str().unwrap(),
            std::fs::read(&path).unwrap(),
        );
    }
    sandbox
}

#[test]
fn present_is_read_in_each_notation() {
    let sandbox = cases();
    for name in [
        "present-dict.py",
        "present-columns.csv",
        "present-table.md",
        "present.sage",
    ] {
        let found = sandbox.json(&format!("sbox {name}"));
        assert_eq!(
            [&found["input_bits"], &found["output_bits"], &found["ands"]],
            [4; 3]
        );
        assert_eq!(found["permutation"], true);
    }
    sandbox.write("table", "0 0 1 2 3 4 5 6");
    assert!(
        sandbox
            .ok("sbox table")
            .contains("8 entries. It is not a permutation")
    );
}

#[test]
fn a_key_is_read_however_its_hex_is_laid_out() {
    let sandbox = cases();
    let encrypt = |name: &str| sandbox.ok(&format!("encrypt --cipher aes-256 --key {name} 7"));
    sandbox.write("plain", KEY);
    let expected = encrypt("plain");
    assert_eq!(encrypt("wrapped.key"), expected);
    assert_eq!(encrypt("comment-after-cipher.key"), expected);
    let bytes: Vec<&str> = (0..32).map(|at| &KEY[2 * at..2 * at + 2]).collect();
    let (first, rest) = KEY.split_at(60);
    for text in [
        format!("{KEY}  # mine\r\n"),
        bytes.join(":"),
        bytes.join(" "),
        format!("0x{},\n", bytes.join(", 0x")),
        format!(
            "  {}:\r\n  {}",
            bytes[..15].join(":"),
            bytes[15..].join(":")
        ),
        format!("keyproof-key 1\nkey: {first} // wrapped\n  {rest}\ncipher: aes-256"),
    ] {
        sandbox.write("key", &text);
        assert_eq!(encrypt("key"), expected, "{text}");
    }
    for (text, cause) in [
        ("1\n2\n".to_owned(), "several lines"),
        (format!("{KEY}\n{KEY}"), "128 hex digits in all"),
        ("1d:e6:7:c4".into(), "two hex digits"),
    ] {
        sandbox.write("key", text);
        sandbox.fails("encrypt --cipher aes-256 --key key 7", 2, cause);
    }
    sandbox.write("short", &KEY[..62]);
    let run = sandbox.run("encrypt --cipher aes-256 --key short 7");
    assert!(run.status == 0 && run.stderr.contains("62 digits, fewer than the 64"));
}

#[test]
fn a_circuits_secret_may_have_comments() {
    let sandbox = cases();
    let adder = std::fs::read(repository("tests/fixtures/v1/adder.txt")).unwrap();
    sandbox.write("adder.txt", adder);
    sandbox
        .ok("prove circuit adder.txt --secret 0=commented.secret --public 1=2 --system vole -o p");
    sandbox.ok("verify p --file adder.txt --public 1=2 --output 0=5");
}

/// The answers are from NIST's ECBGFSbox128 and from SP 800-232's own first vector.
#[test]
fn nist_and_competition_vectors_are_checked() {
    let sandbox = cases();
    let check = |cipher| format!("check --cipher {cipher} --only software --random 0 --vectors v");
    let rsp = String::from_utf8(sandbox.read("aes-128.rsp")).unwrap();
    let (zero, block) = ("0".repeat(32), "f34481ec3cc627bacd5dc3fb08f273e6");
    let answer = "0336763e966d92595a567cc9ce537f5e";
    let blocks = format!(
        "# AESVS MMT test data for ECB\n[DECRYPT]\nKEY = {zero}\nCIPHERTEXT = {answer}{answer}\nPLAINTEXT = {block}{block}"
    );
    let kat = "Count = 1\nKey = 000102030405060708090A0B0C0D0E0F\nNonce = 101112131415161718191A1B1C1D1E1F\n\
               PT = \nAD = \nCT = 4F9C278211BEC9316BF68F46EE8B2EC6\n\n";
    for (cipher, text, digits) in [
        ("aes-128", rsp.replace('\n', "\r\n").repeat(2), "7f5e"),
        ("aes-128", blocks, "7f5e\n"),
        ("ascon-aead128", kat.repeat(2), "2EC6"),
    ] {
        sandbox.write("v", &text);
        sandbox.ok(&check(cipher));
        sandbox.write("v", text.replace(digits, &format!("0{}", &digits[1..])));
        assert_eq!(sandbox.run(&check(cipher)).status, 1, "{text}");
    }
    for (line, cause) in [
        ("IV = 00\n", "test a mode"),
        ("# AESVS MCT test data\n", "Monte Carlo"),
    ] {
        sandbox.write("v", format!("{line}{rsp}"));
        sandbox.fails(&check("aes-128"), 2, cause);
    }
}
