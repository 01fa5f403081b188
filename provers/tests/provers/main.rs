//! Sealed files and proofs, with each dishonest party played by hand.

mod dishonest_prover;
mod dishonest_sealer;
mod folder;
mod handwritten;
mod search;
mod statements;
mod tampering;

use std::sync::LazyLock;

use folder::Folder;
use keyproof_ciphers::{Cipher, Key};
use keyproof_provers::groth16::{self, Curve, ProvingKey};
use keyproof_provers::sealed::{SealedFile, Secret, Sources};
use keyproof_provers::{Existing, KeyFile, Output, Silent, Statement, StatementKind};

fn cipher(name: &str) -> Cipher {
    name.parse().unwrap()
}

fn secret(cipher: &Cipher, key: u64) -> Secret {
    Secret::Key(KeyFile::new(cipher, Key::new(key.into())).unwrap())
}

fn setup(kind: StatementKind) -> ProvingKey {
    let statement = Statement::new(kind, &cipher("mimc5-bn254")).unwrap();
    groth16::setup(&statement, Curve::Bn254, &Silent).unwrap()
}

static KEY_SETUP: LazyLock<ProvingKey> = LazyLock::new(|| setup(StatementKind::Key));
static MEMBER_SETUP: LazyLock<ProvingKey> = LazyLock::new(|| setup(StatementKind::Member));
static EXCERPT_SETUP: LazyLock<ProvingKey> = LazyLock::new(|| setup(StatementKind::Excerpt));

/// Text in which no stretch of eight bytes repeats.
fn text(length: usize) -> Vec<u8> {
    (0..)
        .flat_map(|n| format!("{n:05} ").into_bytes())
        .take(length)
        .collect()
}

impl Folder {
    /// Seals members named 0, 1 and so on.
    fn seal(&self, name: &str, secret: &Secret, members: &[&[u8]]) -> SealedFile {
        let paths: Vec<_> = members
            .iter()
            .enumerate()
            .map(|(i, bytes)| self.write(&i.to_string(), bytes))
            .collect();
        let output = Output::create(self.path(name), Existing::Replace).unwrap();
        Sources::collect(&paths)
            .unwrap()
            .seal(secret, output, &Silent)
            .unwrap()
    }
}
