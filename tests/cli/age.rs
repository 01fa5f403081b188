//! Files that Debian's `age` wrote. `scripts/tests/slow/other-files` runs that program afresh.

use crate::sandbox::{Sandbox, repository};

fn cases() -> Sandbox {
    let sandbox = Sandbox::new();
    for entry in repository("tests/cases/age").read_dir().unwrap() {
        let (path, name) = entry.map(|own| (own.path(), own.file_name())).unwrap();
        sandbox.write(name.to_str().unwrap(), std::fs::read(path).unwrap());
    }
    sandbox
}

fn numbers() -> String {
    (0..11_000).map(|n| format!("{n:05}\n")).collect()
}

fn text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

#[test]
fn a_key_proof_is_small_bound_to_the_whole_file_and_discloses_nothing() {
    let sandbox = cases();
    let made = sandbox.json("prove age numbers.age --identity second.txt -o p");
    assert_eq!([&made["statement"], &made["system"]], ["age", "vole"]);
    assert!(made["proof_bytes"].as_u64().unwrap() <= 700_000);
    assert_eq!(sandbox.json("inspect p")["identity"], made["identity"]);
    let file = sandbox.json("inspect numbers.age");
    assert_eq!(file["identity"], made["identity"]);
    assert_eq!(file["bytes"], numbers().len());

    let said = sandbox.ok("verify p --file numbers.age");
    assert!(said.contains("MAC pins the file key") && said.contains("Not proved: "));
    sandbox.fails("verify p --file numbers.age --text x", 1, "no bearing");
    sandbox.fails("verify p", 2, "needs --file");
    let whole = sandbox.read("numbers.age");
    let mut changed = whole.clone();
    *changed.last_mut().unwrap() ^= 1;
    for other in [
        &changed,
        &whole[..whole.len() - 1],
        &[&whole[..], b"x"].concat(),
    ] {
        sandbox.write("other", other);
        sandbox.fails("verify p --file other", 1, "another file");
    }
}

#[test]
fn an_excerpt_crosses_a_chunk_and_ends_at_the_last_byte() {
    let (sandbox, prove) = (cases(), "prove age numbers.age -i first.txt");
    let (numbers, passage) = (numbers(), "10921\n10922\n10923");
    let made = sandbox.json(&format!("{prove} --text '{passage}' -o crossing"));
    assert_eq!([&made["start"], &made["end"]], [65_526, 65_543]);
    sandbox.fails(
        "verify crossing --file numbers.age --range 65526..65542",
        1,
        "discloses bytes",
    );
    sandbox.ok("verify crossing --file numbers.age -o shown");
    assert_eq!(text(&sandbox, "shown"), passage);

    sandbox.ok(&format!("{prove} --range 65990..66000 -o end"));
    assert_eq!(
        sandbox.json("verify end --file numbers.age")["text"],
        numbers[65_990..]
    );
    for (option, cause) in [
        ("--range 65990..66001", "past the end"),
        ("--range 7..7", "empty"),
        ("--text 0099", "more than once"),
        ("--text absent", "not found"),
        ("--system halo2", "vole or vole-small only"),
    ] {
        sandbox.fails(&format!("{prove} {option} -o q"), 2, cause);
    }
}

#[test]
fn armour_and_secrets_are_read_as_editors_save_them() {
    let sandbox = cases();
    let windows = |name| {
        format!(
            "\u{feff}\r\n{}\r\n",
            text(&sandbox, name).replace('\n', "\r\n")
        )
    };
    sandbox.write("saved.age", windows("armoured.age"));
    sandbox.write("saved.txt", windows("first.txt"));
    sandbox.ok("prove age saved.age -i second.txt -i saved.txt -o p");
    sandbox.ok("verify p --file armoured.age");

    sandbox.write("pass", "\u{feff}cafe\u{301} au lait\r\n");
    let made = sandbox.json("prove age passphrase.age --passphrase-file pass --range 6..11 -o q");
    assert_eq!(made["text"], "00001");
}

#[test]
fn a_wrong_secret_or_a_damaged_file_is_named() {
    let sandbox = cases();
    sandbox.write(
        "public",
        text(&sandbox, "first.txt").replace("# public key: ", ""),
    );
    for (arguments, status, cause) in [
        (
            "armoured.age -i second.txt",
            1,
            "no identity is a recipient",
        ),
        ("passphrase.age -i first.txt", 1, "under a passphrase"),
        ("armoured.age -i public", 2, "public key"),
        ("armoured.age -i armoured.age", 2, "no identity"),
        ("first.txt -i first.txt", 2, "does not start as age's"),
    ] {
        sandbox.fails(&format!("prove age {arguments} -o p"), status, cause);
    }

    let (whole, armoured) = (sandbox.read("numbers.age"), text(&sandbox, "armoured.age"));
    let lines: Vec<&[u8]> = whole.split_inclusive(|&byte| byte == b'\n').collect();
    let payload = lines[..6].concat().len() + 16;
    let mut flipped = whole.clone();
    flipped[payload + 100] ^= 1;
    let utf16 = format!("\u{feff}{armoured}");
    let utf16 = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, cause) in [
        (flipped, "fails its check"),
        (whole[..payload + 65_552].into(), "damaged or cut short"),
        (whole[..payload + 3].into(), "cut short"),
        (whole[..40].into(), "cut short"),
        (
            [&lines[..3], &lines[5..]].concat().concat(),
            "does not match its MAC",
        ),
        (
            [&b"age-encryption.org/v1\r\n"[..], &whole[22..]].concat(),
            "CRLF",
        ),
        (armoured[..armoured.len() - 50].into(), "cut short"),
        (format!("{armoured}more").into(), "follows"),
        (utf16, "UTF-16"),
        (
            [lines[0], &b"-> a\n\n".repeat(40_000)].concat(),
            "32768 arguments",
        ),
    ] {
        sandbox.write("damaged", bytes);
        sandbox.fails("prove age damaged -i first.txt --range 0..5 -o p", 2, cause);
    }
}

#[test]
fn an_age_file_does_not_pass_for_an_openssl_file() {
    let sandbox = cases();
    sandbox.write("blocks", &sandbox.read("numbers.age")[..1024]);
    sandbox.write("key", "11".repeat(16));
    let prove = "prove openssl blocks --cipher aes-128 --key key --range 16..64 -o p";
    sandbox.fails(prove, 2, "an age file");
}
