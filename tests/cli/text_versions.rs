//! Sealing for later disclosure, and opening some members.

use crate::sandbox::{Sandbox, repository};

/// A key `k`, and a folder `d` with these files from `tests/cli/documents`.
pub fn with_documents(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("keygen -o k");
    for name in names {
        let bytes = std::fs::read(repository("tests/cli/documents").join(name)).unwrap();
        sandbox.write(&format!("d/{name}"), bytes);
    }
    sandbox
}

fn names(sandbox: &Sandbox, sealed: &str) -> Vec<String> {
    let listing = sandbox.json(&format!("inspect {sealed} --key k"));
    let members = listing["members"].as_array().unwrap().iter();
    members
        .map(|m| m["name"].as_str().unwrap().into())
        .collect()
}

#[test]
fn documents_get_text_versions_and_those_without_are_named() {
    let sandbox = with_documents(&["report.docx", "minutes.odt", "mail.eml"]);
    sandbox.write("d/broken.docx", &sandbox.read("d/report.docx")[..300]);
    sandbox.write("d/taken.eml", "Subject: a\n\nb");
    sandbox.write("d/taken.eml.txt", "mine");
    let html = "Content-Type: text/html\n\n<style>p{}</style><p>a&amp;<b>b</b></p>c";
    sandbox.write("d/web.eml", html);
    let plain = sandbox.run("seal d --key k -o plain");
    assert_eq!(plain.stderr.matches("--with-text").count(), 1);
    assert_eq!(names(&sandbox, "plain").len(), 7);

    let run = sandbox.run("seal d --with-text --key k -o s");
    assert_eq!(run.stderr.lines().count(), 2, "{}", run.stderr);
    assert!(run.stderr.contains("broken.docx, which is damaged"));
    assert!(run.stderr.contains("taken.eml, which is beside a file"));
    sandbox.ok("open s --key k -o o");
    let mail = "From: Zoë Roe <zoe@example.org>\nSubject: Valve\n\nJane Doe saw the café.\n\n\
                Attachment: valve.png\n";
    for (name, text) in [
        ("report.docx", "Jane Doe told R&D.\nCafé\t3\nConfidential\n"),
        ("minutes.odt", "Minutes\nJane Doe\tspoke.\n"),
        ("mail.eml", mail),
        ("web.eml", "\na&b\nc"),
        ("taken.eml", "mine"),
    ] {
        let version = sandbox.read(&format!("o/d/{name}.txt"));
        assert_eq!(String::from_utf8(version).unwrap(), text);
        let [opened, original] = ["o/d", "d"].map(|top| sandbox.read(&format!("{top}/{name}")));
        assert_eq!(opened, original);
    }
}

#[test]
fn a_pdf_is_sealed_and_named_when_pdftotext_is_missing() {
    let sandbox = with_documents(&["letter.PDF"]);
    let mut command = sandbox.command("seal d --with-text --key k -o s");
    let said = command
        .env("PATH", sandbox.path("d"))
        .output()
        .unwrap()
        .stderr;
    assert!(String::from_utf8(said).unwrap().contains("poppler-utils"));
    assert_eq!(names(&sandbox, "s"), ["d/letter.PDF"]);
}

#[test]
#[ignore = "second tier"]
fn a_pdf_gives_its_text_and_a_scan_none() {
    let sandbox = with_documents(&["letter.PDF", "scan.pdf"]);
    let sealed = sandbox.json("seal d --with-text --key k -o s");
    let without = sealed["without_text"].as_array().unwrap();
    assert!(matches!(&without[..], [path] if path.as_str().unwrap().ends_with("scan.pdf")));
    sandbox.ok("open s d/letter.PDF.txt --key k -o o");
    assert_eq!(
        sandbox.read("o/d/letter.PDF.txt").trim_ascii(),
        b"Jane Doe signed this."
    );
}

#[test]
#[ignore = "second tier"]
fn text_versions_too_large_to_keep_are_made_again() {
    let (sandbox, body) = (with_documents(&[]), "a line of text\n".repeat(700_000));
    for name in ["d/a.eml", "d/b.eml"] {
        sandbox.write(name, format!("Subject: {name}\n\n{body}"));
    }
    sandbox.ok("seal d --with-text --key k -o s");
    sandbox.ok("open s d/b.eml.txt --key k -o o");
    assert!(sandbox.read("o/d/b.eml.txt") == sandbox.read("d/b.eml"));
}

#[test]
fn shuffled_members_keep_their_contents_and_open_by_name() {
    let sandbox = with_documents(&[]);
    for number in 10..40 {
        sandbox.write(&format!("d/{}/{number}", number / 10), number.to_string());
    }
    sandbox.ok("seal d --key k -o sorted");
    sandbox.ok("seal d --shuffle --key k -o s");
    let mut shuffled = names(&sandbox, "s");
    assert!(!shuffled.is_sorted());
    shuffled.sort();
    assert_eq!(shuffled, names(&sandbox, "sorted"));

    assert_eq!(
        sandbox.json("open s d/2/ d/3/31 d/2/20 --key k -o o")["member_count"],
        11
    );
    assert_eq!(
        [sandbox.read("o/d/2/27"), sandbox.read("o/d/3/31")],
        [b"27", b"31"]
    );
    assert!(!sandbox.path("o/d/1").exists() && !sandbox.path("o/d/3/30").exists());
    sandbox.fails("open s d/2 31 --key k -o p", 2, "did you mean d/3/31?");
}
