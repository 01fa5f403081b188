//! Sealed files, from a stranger who has the key and from one who has not.

use std::fs;
use std::path::Path;

use keyproof::ciphers::Key;
use keyproof::provers::sealed::{ExtractOptions, SealedFile, Secret};
use keyproof::provers::{Error, KeyFile, Passphrase, Silent};
use proptest::collection::vec;
use proptest::sample::select;

use crate::handwritten::Sealer;
use crate::sample::{Cutter, Sample};
use crate::{Folder, fuzz, runner, unless_malformed};

const MEMBERS: [(&[u8], &[u8]); 3] = [(b"a", &[7; 40]), (b"d/e", b""), (b"f", b"text")];
/// The digest's length, and the tag's for the ciphers here.
const HASH: usize = 32;

fn sealer(cipher: &str) -> Sealer {
    Sealer::new(&cipher.parse().unwrap(), 5)
}

fn key(sealer: &Sealer) -> Secret {
    Secret::Key(KeyFile::new(&sealer.cipher, Key::new(5.into())).unwrap())
}

fn cut(bytes: &[u8]) -> Sample {
    let mut file = Cutter::new(bytes);
    file.name();
    file.bytes(32);
    for _ in 0..3 * file.integer(1) {
        file.integer(4);
    }
    for _ in 0..file.integer(4) {
        _ = (file.integer(2), file.integer(8));
    }
    for length in [HASH, HASH, file.left() - 2 * HASH] {
        file.bytes(length);
    }
    file.finish()
}

fn contents(path: &Path) -> Vec<Vec<u8>> {
    match path.read_dir() {
        Ok(entries) => entries
            .flat_map(|entry| contents(&entry.unwrap().path()))
            .collect(),
        Err(_) => vec![fs::read(path).unwrap()],
    }
}

/// The members' contents, if the tag and the digest pass. After that nothing may fail.
fn open(bytes: &[u8], secret: &Secret) -> Option<Vec<Vec<u8>>> {
    let folder = Folder::new();
    let file = unless_malformed(SealedFile::open(folder.write("s", bytes)))?;
    let unlocked = file.unlock(secret);
    let unlocked = match unlocked.and_then(|unlocked| file.check(&Silent).map(|()| unlocked)) {
        Err(Error::WrongKey(_) | Error::Damaged) => return None,
        other => other.unwrap(),
    };
    // `..` twice from here is still inside the folder, where it would be seen.
    let out = folder.path("x/y/out");
    unlocked
        .extract(&out, &ExtractOptions::new(), &Silent)
        .unwrap();
    let mut members = contents(&out);
    assert_eq!(members.len(), file.member_sizes().len());
    assert_eq!(contents(&folder.path("")).len(), members.len() + 1);
    members.sort();
    Some(members)
}

#[test]
fn only_the_sealers_own_bytes_open_and_whatever_passes_its_checks_opens() {
    let sealers = ["aes-128", "mimc5-bn254"].map(sealer);
    let files = sealers.each_ref().map(|sealer| sealer.seal(&MEMBERS));
    let samples = files.each_ref().map(|file| cut(file));
    fuzz(&samples, |number, bytes| {
        let (sealer, secret) = (&sealers[number], key(&sealers[number]));
        let accepted = open(bytes, &secret).is_some();
        assert_eq!(accepted, bytes == files[number]);

        // A sealer can put a true digest and tag on any header and body.
        let body = samples[number].0.last().unwrap().bytes.len();
        if let Some(digest) = bytes.len().checked_sub(2 * HASH + body) {
            let resealed = sealer.finish(&bytes[..digest], &bytes[digest + 2 * HASH..]);
            let same_header =
                bytes.len() == files[number].len() && bytes[..digest] == files[number][..digest];
            assert!(open(&resealed, &secret).is_some() || !same_header);
        }
        accepted
    });
}

#[test]
fn argon2s_costs_are_bounded_before_they_are_paid() {
    let file = sealer("aes-128").seal(&MEMBERS);
    let at = 16 + 4 + "aes-128".len() + 32;
    let costs = [16u32, 1, 1].map(u32::to_be_bytes);
    let file = [&file[..at], &[1], costs.as_flattened(), &file[at + 1..]].concat();
    let (folder, secret) = (
        Folder::new(),
        Secret::Passphrase(Passphrase::new("x").unwrap()),
    );
    fuzz(&[cut(&file)], |_, bytes| {
        let Some(file) = unless_malformed(SealedFile::open(folder.write("s", bytes))) else {
            return false;
        };
        let Some(cost) = file.passphrase_cost() else {
            return true;
        };
        assert!(cost.memory_kib <= 1 << 20 && cost.passes <= 16 && cost.lanes <= 16);
        if cost.memory_kib <= 1 << 12 {
            assert!(matches!(file.unlock(&secret), Err(Error::WrongKey(_))));
        }
        true
    });
}

#[test]
fn members_with_any_names_all_come_out_and_stay_inside() {
    let (long, deep) = ("é".repeat(130), "a/".repeat(63));
    let parts = [
        "/",
        "/",
        "..",
        ".",
        "a",
        "A",
        "\\",
        "\0",
        "\n",
        "\u{1b}[2J",
        "\u{85}",
        " ",
        "__",
        "unnamed",
        "member-1-a",
        "member-1.1-a",
        &long,
        &deep,
    ];
    let parts: Vec<Vec<u8>> = parts
        .map(Vec::from)
        .into_iter()
        .chain([vec![0xff]])
        .collect();
    let sealer = sealer("aes-128");
    let outcome = runner().run(&vec(vec(select(parts), 0..5), 1..6), |names| {
        let names: Vec<Vec<u8>> = names.iter().map(|parts| parts.concat()).collect();
        let expected: Vec<Vec<u8>> = (0..names.len() as u8).map(|number| vec![number]).collect();
        let members: Vec<_> = names
            .iter()
            .zip(&expected)
            .map(|(n, c)| (&n[..], &c[..]))
            .collect();
        assert_eq!(open(&sealer.seal(&members), &key(&sealer)), Some(expected));
        Ok(())
    });
    outcome.unwrap();
}
