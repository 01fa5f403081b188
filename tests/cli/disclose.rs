//! `challenge`, `disclose`, and `verify` of a disclosure: each way for a redaction to leak.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use crate::fixtures::copy;
use crate::sandbox::Sandbox;
use crate::text_versions::with_documents;

/// The folder `d`, sealed as `s` under the key `k`.
fn sealed(cipher: &str, files: &[(&str, &[u8])]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, bytes) in files {
        sandbox.write(&format!("d/{name}"), bytes);
    }
    sandbox.ok(&format!("keygen --cipher {cipher} -o k"));
    sandbox.ok("seal d --key k -o s");
    sandbox
}

/// Each member's parts, with `|` between them.
fn texts(report: &Json) -> Vec<String> {
    let joined = |member: &Json| {
        let parts = member["parts"].as_array().unwrap().iter();
        let parts: Vec<_> = parts.map(|part| part["text"].as_str().unwrap()).collect();
        parts.join("|")
    };
    report["members"]
        .as_array()
        .unwrap()
        .iter()
        .map(joined)
        .collect()
}

fn preview(sandbox: &Sandbox, selection: &str) -> Json {
    sandbox.json(&format!("disclose s {selection} --key k --dry-run"))
}

fn has(haystack: &[u8], needle: &[u8]) -> bool {
    haystack
        .windows(needle.len())
        .any(|window| window == needle)
}

const STORY: &[(&str, &[u8])] = &[
    ("a/Jane_Doe.txt", b"a note"),
    ("a/empty", b""),
    ("a/memo.txt", b"Ask Jane Doe.\r\nJANE\nDOE knows.\n"),
    ("minutes", "They said “it’s\nsafe” twice.".as_bytes()),
    ("secret", b"shut"),
];

fn tell_the_story(cipher: &str, system: &str) {
    let sandbox = sealed(cipher, STORY);
    let challenge = format!("--challenge {}", sandbox.ok("challenge").trim());
    let line =
        format!("disclose s d/a --quote d/minutes safe\" --hide 'jane doe' --key k {challenge}");
    let before = sandbox.listing();
    let (planned, words) = (
        sandbox.json(&format!("{line} --dry-run")),
        sandbox.ok(&format!("{line} --dry-run")),
    );
    assert_eq!(sandbox.listing(), before);
    let made = sandbox.json(&format!("{line} -o p"));
    assert_eq!(
        (&made["system"], &made["matches"]),
        (&json!(system), &json!([3]))
    );
    assert_eq!(planned["proof_bytes"], sandbox.read("p").len());
    assert!(!has(&sandbox.read("p").to_ascii_lowercase(), b"jane"));

    let verify = format!("verify p --file s {challenge}");
    let report = sandbox.json(&format!("{verify} -o o"));
    assert_eq!(
        (&report["statement"], &report["fresh"]),
        (&json!("disclosure"), &json!(true))
    );
    assert_eq!(
        texts(&report),
        ["a note", "", "Ask |.\r\n| knows.\n", "safe”"]
    );
    assert_eq!(texts(&planned), texts(&report));
    let (note, memo) = (&report["members"][0], &report["members"][2]);
    assert_eq!(
        (&note["name"], &note["name_parts"][1]["text"]),
        (&Json::Null, &json!(".txt"))
    );
    assert_eq!(
        (&memo["name"], &memo["bytes"]),
        (&json!("d/a/memo.txt"), &json!(31))
    );
    let first = json!({ "start": 0, "end": 4, "text": "Ask ", "hex": "41736b20" });
    assert_eq!(memo["parts"][0], first);
    for (path, text) in [
        ("d/a/name-redacted-[hidden].txt", "a note"),
        ("d/a/empty", ""),
        (
            "d/a/redacted-memo.txt",
            "Ask ⟦8 bytes hidden⟧.\r\n⟦8 bytes hidden⟧ knows.\n",
        ),
        (
            "d/redacted-minutes",
            "⟦20 bytes hidden⟧safe”⟦7 bytes hidden⟧",
        ),
    ] {
        assert_eq!(sandbox.read(&format!("o/{path}")), text.as_bytes());
    }

    let printed = sandbox.ok(&verify);
    let disclosed = |all: &str| all[all.find('\n').unwrap()..all.rfind("\n\n").unwrap()].to_owned();
    assert_eq!(disclosed(&words), disclosed(&printed));
    assert!(printed.contains("\n  | Ask ⟦8 bytes hidden⟧.\n") && printed.contains("forgery"));
    assert!(words.contains("Hidden text 1 has 3 matches."));
    sandbox.fails("verify p --file s --challenge other -o q", 1, "challenge");
    sandbox.fails(&format!("{verify} -o o"), 2, "--force");
}

#[test]
fn a_verifier_sees_what_the_dry_run_showed() {
    tell_the_story("aes-256", "vole");
}

#[test]
#[ignore = "second tier"]
fn mimc_discloses_on_halo2() {
    tell_the_story("mimc", "halo2");
}

#[test]
fn a_challenge_is_128_fresh_bits() {
    let sandbox = Sandbox::new();
    let all: BTreeSet<_> = (0..3).map(|_| sandbox.ok("challenge")).collect();
    assert_eq!(all.len(), 3);
    assert!(
        all.iter()
            .all(|text| hex::decode(text.trim()).unwrap().len() == 16)
    );
}

#[test]
fn files_of_the_first_release_can_be_disclosed() {
    let sandbox = copy();
    for cipher in ["aes-128", "aes-256"] {
        let file = format!("{cipher}.sealed");
        let hide = "papers/memo.txt --hide '6 march'";
        sandbox.ok(&format!(
            "disclose {file} {hide} --key {cipher}.key -o p --force"
        ));
        let report = sandbox.json(&format!("verify p --file {file} --name papers/memo.txt"));
        assert_eq!(
            texts(&report),
            ["The board was told on |, and said nothing.\n"]
        );
    }
}

#[test]
fn a_member_with_any_hidden_byte_keeps_its_key() {
    let sandbox = sealed("aes-256", &[("memo", b"one two")]);
    sandbox.ok("disclose s d --key k -o whole");
    // The key follows the identity, 16 random bytes, the count, the member's number and a 0.
    let (whole, listing) = (sandbox.read("whole"), sandbox.json("inspect s"));
    let identity = hex::decode(listing["identity"].as_str().unwrap()).unwrap();
    let at = whole
        .windows(32)
        .position(|window| window == identity)
        .unwrap()
        + 32
        + 16;
    assert_eq!(whole[at..at + 9], [0, 0, 0, 1, 0, 0, 0, 0, 0]);
    for selection in [
        "d --hide two",
        "d --hide memo",
        "d --no-names",
        "--range d/memo 0..6",
    ] {
        sandbox.ok(&format!("disclose s {selection} --key k -o p --force"));
        assert!(
            !has(&sandbox.read("p"), &whole[at + 9..][..16]),
            "{selection}"
        );
    }
    sandbox.ok("disclose s --key k -o key");
    assert_eq!(sandbox.json("verify key --file s")["members"], json!([]));
}

#[test]
fn a_document_that_cannot_be_searched_is_refused_and_its_text_version_is_not() {
    let sandbox = with_documents(&["report.docx", "mail.eml", "scan.pdf"]);
    sandbox.write("d/photo.jpg", b"\xff\xd8\xff\xe1\0\x10Exif\0\0");
    sandbox.ok("seal d --with-text --key k -o s");
    let line = |more: &str| format!("disclose s d/report.docx.txt {more} --hide Jane --key k -o p");
    sandbox.fails(&line("d/report.docx"), 2, "d/report.docx is not plain text");
    sandbox.fails(&line("d/scan.pdf"), 2, "not plain text but PDF");
    sandbox.fails(&line("d/photo.jpg"), 2, "--as-is");
    sandbox.fails(&line("d/mail.eml"), 2, "has an encoded part");
    sandbox.fails(
        &line("d/report.docx --as-is d/report.docx"),
        2,
        "not even --as-is",
    );
    let run = sandbox.run(&line(
        "d/mail.eml.txt d/photo.jpg --as-is d/photo.jpg --dry-run",
    ));
    assert!(run.stderr.contains("is shown as it is"), "{}", run.stderr);
    assert!(run.stdout.contains("⟦4 bytes hidden⟧ Doe saw") && !run.stdout.contains("Jane"));
    assert_eq!(run.stdout.matches("No proof ties it").count(), 2);
}

#[test]
fn other_spellings_are_hidden_too() {
    let text = "\u{feff}A JOSÉ b Jose\u{301} c Jo-\nsé d";
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let sandbox = sealed("aes-256", &[("narrow", text.as_bytes()), ("wide", &utf16)]);
    let list = "\u{feff}\r\n josé \r\n\r\n".encode_utf16();
    sandbox.write("list", list.flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let printed = sandbox.ok("disclose s d --hide-file list --key k --dry-run");
    for [a, b, c] in [[5, 6, 7], [8, 10, 12]] {
        let line = format!("| A ⟦{a} bytes hidden⟧ b ⟦{b} bytes hidden⟧ c ⟦{c} bytes hidden⟧ d\n");
        assert!(printed.contains(&line), "{printed}");
    }
    sandbox.fails(
        "disclose s d --hide-file list --key k -o list --force",
        2,
        "is an input",
    );
    sandbox.write("list", b"Jos\xe9");
    sandbox.fails(
        "disclose s d --hide-file list --key k -o p",
        2,
        "not valid UTF-8",
    );
    sandbox.write("list", "\n");
    sandbox.fails(
        "disclose s d --hide-file list --key k -o p",
        2,
        "lists no text",
    );
}

#[test]
fn mistakes_are_errors_and_risks_are_warnings() {
    let sandbox = sealed("aes-256", STORY);
    for (selection, cause) in [
        (
            "d --hide 'Jane Doe' --hide Jnae",
            "\"Jnae\", matches nothing",
        ),
        ("--quote d/minutes e", "at 2..3, 23..24, 32..33"),
        ("--range d/minutes 5", "START..END"),
    ] {
        sandbox.fails(&format!("disclose s {selection} --key k -o p"), 2, cause);
    }
    let warnings = |more| {
        sandbox
            .run(&format!("disclose s {more} --key k --dry-run"))
            .stderr
    };
    let said = warnings("d/a/memo.txt --hide 'Jane Doe'");
    assert!(said.contains("--pad N") && said.contains("--shuffle") && !said.contains("Jane"));
    assert_eq!(warnings("d"), "");
    let padded = "d/a/memo.txt --hide 'Jane Doe' --pad 10 --no-names";
    assert_eq!(warnings(padded), "");
    assert_eq!(texts(&preview(&sandbox, padded)), ["Ask |\n|nows.\n"]);
}

#[test]
fn a_document_cannot_imitate_a_gap_or_reorder_itself() {
    let text = "a ⟦3 bytes hidden⟧ \u{202e}b\u{200b}\x1b[2K\rc Doe";
    let sandbox = sealed("aes-256", &[("x\"⟦1 byte hidden⟧\n", text.as_bytes())]);
    sandbox.ok("disclose s d --hide Doe --as-is d --key k -o p");
    let printed = sandbox.ok("verify p --file s");
    let shown = r"a \u{27e6}3 bytes hidden\u{27e7} \u{202e}b\u{200b}\u{1b}[2K";
    assert!(
        printed.contains(&format!("| {shown}\\rc ⟦3 bytes hidden⟧\n")),
        "{printed}"
    );
    assert!(printed.contains(r#""d/x\u{22}\u{27e6}1 byte hidden\u{27e7}\n""#));
    assert_eq!(printed.matches('⟦').count(), 1);
    let path = &sandbox.json("verify p --file s -o o")["members"][0]["path"];
    let written = sandbox.read(&format!("o/{}", path.as_str().unwrap()));
    assert_eq!(written, format!("{shown}\rc ⟦3 bytes hidden⟧").as_bytes());
}

#[test]
fn a_whole_document_cannot_pass_for_a_redacted_one() {
    let fake = "⟦3 bytes hidden⟧".as_bytes();
    let sandbox = sealed("aes-256", &[("Redacted-memo", fake), ("memo", b"by Doe")]);
    sandbox.ok("disclose s d --hide Doe --key k -o p");
    sandbox.ok("verify p --file s -o o");
    assert_eq!(sandbox.read("o/d/whole-Redacted-memo"), fake);
    assert_eq!(
        sandbox.read("o/d/redacted-memo"),
        "by ⟦3 bytes hidden⟧".as_bytes()
    );
}

#[test]
fn a_name_that_is_struck_to_dots_stays_in_the_folder() {
    let sandbox = sealed(
        "aes-256",
        &[("..x/y", b"1"), ("redacted-z", b"2"), ("z", b"x 3")],
    );
    sandbox.ok("disclose s d --hide x --key k -o p");
    let report = sandbox.json("verify p --file s -o o");
    let paths: Vec<_> = (0..3)
        .map(|at| report["members"][at]["path"].clone())
        .collect();
    assert_eq!(
        paths,
        [
            "d/..[hidden]/name-redacted-y",
            "d/whole-redacted-z",
            "d/redacted-z"
        ]
    );
}

#[test]
fn a_long_member_is_free_when_whole_and_refused_when_too_long_to_redact() {
    let long = "Jane Doe wrote a line.\n".repeat(1_500_000);
    let sandbox = sealed("aes-256", &[("long", long.as_bytes())]);
    for selection in ["d --hide Doe", "d --no-names"] {
        sandbox.fails(
            &format!("disclose s {selection} --key k -o p"),
            2,
            "GB of proof",
        );
    }
    sandbox.ok("disclose s d --key k -o p");
    assert!(sandbox.ok("verify p --file s -o o").len() < 10_000);
    assert!(sandbox.read("o/d/long") == long.as_bytes());
    let whole = json!([{ "start": 0, "end": long.len(), "text": null, "hex": null }]);
    assert_eq!(preview(&sandbox, "d")["members"][0]["parts"], whole);
}
