//! Members chosen by name, and passages by their text.

use std::sync::atomic::{AtomicU64, Ordering};

use keyproof_provers::sealed::SealedFile;
use keyproof_provers::{Error, Progress, Prover, Unit, Verifier};

use crate::handwritten::Sealer;
use crate::{EXCERPT_SETUP, Folder, MEMBER_SETUP, cipher, secret, text};

/// The plaintext that is decrypted at a time.
const PIECES: [(&str, usize); 2] = [("aes-128", 1 << 20), ("mimc5-pallas", 31 << 13)];

#[derive(Default)]
struct Passes(AtomicU64);

impl Progress for Passes {
    fn begin(&self, _: &'static str, _: u64, unit: Unit) {
        self.0
            .fetch_add((unit == Unit::Bytes).into(), Ordering::Relaxed);
    }
}

#[test]
fn text_is_counted_once_wherever_it_falls_among_the_pieces() {
    for (name, piece) in PIECES {
        for shift in [0, 1, 10, 11] {
            let (folder, secret) = (Folder::new(), secret(&cipher(name), 5));
            let (mut content, starts) = (vec![0; piece + 50], [piece - shift, piece + 39]);
            for start in starts {
                content[start..][..11].copy_from_slice(b"hello world");
            }
            let file = folder.seal("s", &secret, &[&content]);
            let refusal = Prover::new().excerpt(&file.unlock(&secret).unwrap(), 0, "hello world");
            let [first, second] = starts.map(|start| start..start + 11);
            let expected = format!("more than once, at {first:?} and {second:?}");
            assert!(
                refusal.unwrap_err().to_string().contains(&expected),
                "{name}, {shift}"
            );
        }
    }
}

#[test]
fn one_pass_finds_a_name_and_a_text_that_spans_two_pieces() {
    let (folder, secret) = (Folder::new(), secret(&cipher("mimc5-bn254"), 5));
    let piece = PIECES[1].1;
    let content = text(piece + 45);
    let file = folder.seal("s", &secret, &[b"before", &content, b"after"]);
    let (unlocked, key) = (file.unlock(&secret).unwrap(), EXCERPT_SETUP.verifying_key());
    for range in [piece - 70..piece + 5, piece + 33..piece + 45] {
        let (passes, wanted) = (Passes::default(), &content[range.clone()]);
        let prover = Prover::new().groth16(&EXCERPT_SETUP).progress(&passes);
        let proof = prover.excerpt(&unlocked, "1", wanted).unwrap();
        let verifier = Verifier::new().groth16(&key).file(folder.path("s"));
        let disclosed = verifier.text(wanted).verify(&proof).unwrap().disclosed;
        assert_eq!(
            disclosed.unwrap().range,
            range.start as u64..range.end as u64
        );
        assert_eq!(passes.0.into_inner(), 1);
    }
}

#[test]
fn an_exact_name_comes_before_an_equivalent_one_and_damage_before_both() {
    let (folder, mimc) = (Folder::new(), cipher("mimc5-bn254"));
    let names = [
        "e\u{301}", "\u{e9}", "o\u{301}", "d/x", "\u{e5}", "a\u{30a}",
    ];
    let mut bytes = Sealer::new(&mimc, 5).seal(&names.map(|name| (name.as_bytes(), &b"aaa"[..])));
    let file = SealedFile::open(folder.write("s", &bytes)).unwrap();
    let (unlocked, passes) = (file.unlock(&secret(&mimc, 5)).unwrap(), Passes::default());
    let prover = Prover::new().groth16(&MEMBER_SETUP).progress(&passes);
    let find = |name: &str| {
        prover
            .member(&unlocked, name)
            .map(|proof| proof.claim().member())
    };
    for (name, member) in [("\u{e9}", 1), ("e\u{301}", 0), ("./\u{f3}", 2)] {
        assert_eq!(find(name).unwrap(), Some(member));
    }
    assert_eq!(passes.0.load(Ordering::Relaxed), 3);
    for (name, cause) in [
        ("x", "did you mean d/x?"),
        ("y", "lists them"),
        ("./\u{e5}", "members 4 and 5"),
    ] {
        assert!(
            find(name).unwrap_err().to_string().contains(cause),
            "{name}"
        );
    }
    let excerpt = |text: &str| {
        Prover::new()
            .groth16(&EXCERPT_SETUP)
            .excerpt(&unlocked, "d/x", text)
    };
    for (text, cause) in [
        ("aa", "at 0..2 and 1..3"),
        ("aaaa", "not found"),
        ("", "empty"),
    ] {
        assert!(
            excerpt(text).unwrap_err().to_string().contains(cause),
            "{text}"
        );
    }

    *bytes.last_mut().unwrap() ^= 1;
    folder.write("s", &bytes);
    for outcome in [
        find("d/x").map(drop),
        find("y").map(drop),
        excerpt("aaaa").map(drop),
    ] {
        assert!(matches!(outcome, Err(Error::Damaged)));
    }
}
