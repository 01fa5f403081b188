//! Tests that reach inside the crate, across its layers.

mod false_claims;
mod layers;
mod pinned;
mod versions;

use std::ops::Range;

use keyproof_ciphers::Key;

use crate::sealed::{SealedFile, Secret, Shown, Sources};
use crate::{Existing, KeyFile, Output, Silent, Source};

/// Bytes in which no stretch of eight repeats.
fn text(length: usize) -> Vec<u8> {
    let words = (0..).flat_map(|n| format!("{n:05} ").into_bytes());
    words.take(length).collect()
}

/// A sealed file in memory, whose members are named `name-0` and so on.
struct Archive {
    source: Source,
    file: SealedFile,
    secret: Secret,
}

impl Archive {
    fn new(cipher: &str, lengths: &[usize]) -> Self {
        let (folder, cipher) = (tempfile::tempdir().unwrap(), cipher.parse().unwrap());
        let secret = Secret::Key(KeyFile::new(&cipher, Key::new(5.into())).unwrap());
        let write = |(member, &length): (usize, &usize)| {
            let path = folder.path().join(format!("name-{member}"));
            std::fs::write(&path, &text(member + length)[member..]).unwrap();
            path
        };
        let paths: Vec<_> = lengths.iter().enumerate().map(write).collect();
        let output = Output::create(folder.path().join("sealed"), Existing::Refuse).unwrap();
        Sources::collect(&paths)
            .unwrap()
            .seal(&secret, output, &Silent)
            .unwrap();
        let source = Source::bytes(std::fs::read(folder.path().join("sealed")).unwrap());
        let file = SealedFile::read(source.clone()).unwrap();
        Self {
            source,
            file,
            secret,
        }
    }
}

fn shown(member: usize, name: &[(u64, u64)], content: &[(u64, u64)]) -> Shown {
    let ranges =
        |pairs: &[(u64, u64)]| -> Vec<Range<u64>> { pairs.iter().map(|&(a, b)| a..b).collect() };
    Shown {
        member,
        name: ranges(name),
        content: ranges(content),
    }
}
