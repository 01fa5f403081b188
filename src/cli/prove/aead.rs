//! `prove aead`.

use std::path::{Path, PathBuf};

use keyproof::ciphers::{Function, Key, Primitive};
use keyproof::provers::{Source, Statement};

use super::{Common, PassageArgs, streamed, whole};
use crate::cli::args::{
    parse_bits, parse_gcm_nonce, parse_gcm_tag, read_bytes, read_secret_hex, read_secret_value,
    stream,
};
use crate::cli::{Failure, Outcome, Ui};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  keyproof prove aead message.bin --key key.hex --nonce 101112131415161718191a1b1c1d1e1f --tag 4f9c278211bec9316bf68f46ee8b2ec6 -o aead.proof
  keyproof prove aead record.bin --cipher aes-256-gcm --key key.hex --nonce cafebabefacedbaddecaf888 --tag b094dac5d93471bdec1a502270e3cc6c --range 0..16 -o record.proof")]
pub struct Args {
    /// The ciphertext, byte for byte, without its tag
    #[arg(value_parser = stream::input())]
    ciphertext: PathBuf,
    /// ascon-aead128, aes-128-gcm or aes-256-gcm
    #[arg(long, default_value = "ascon-aead128")]
    cipher: Primitive,
    /// The file that holds the key, as 32 hex digits, or 64 for aes-256-gcm
    #[arg(long, value_name = "FILE", value_parser = stream::input())]
    key: PathBuf,
    /// The nonce
    #[arg(long, value_name = "HEX")]
    nonce: String,
    /// The associated data, byte for byte [default: none]
    #[arg(long, value_name = "FILE", value_parser = stream::input())]
    ad: Option<PathBuf>,
    /// The tag
    #[arg(long, value_name = "HEX")]
    tag: String,
    #[command(flatten)]
    passage: PassageArgs,
    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self, ui: &Ui) -> Outcome {
        match &self.cipher {
            Primitive::AsconAead => self.ascon(ui),
            Primitive::Function(Function::Aes128Gcm) => self.gcm(16, ui),
            Primitive::Function(Function::Aes256Gcm) => self.gcm(32, ui),
            other => Err(Failure::usage(format!(
                "the aead statement takes ascon-aead128, aes-128-gcm or aes-256-gcm, not {other}"
            ))),
        }
    }

    fn ascon(&self, ui: &Ui) -> Outcome {
        if self.passage.chosen().is_some() {
            return Err(Failure::usage("--range and --text are for AES-GCM only"));
        }
        let key = Key::new(read_secret_value("--key", &self.key, 128)?);
        let nonce = parse_bits("--nonce", 128, &self.nonce)?;
        let tag = parse_bits("--tag", 128, &self.tag)?;
        let data = self.data(Statement::MAX_AEAD_BYTES)?;
        let ciphertext = read_bytes(&self.ciphertext, Statement::MAX_AEAD_BYTES)?;
        self.common.prove(self.files(), ui, |prover, out| {
            whole(prover.aead(&key, &nonce, &data, &ciphertext, &tag)?, out)
        })
    }

    fn gcm(&self, key_bytes: usize, ui: &Ui) -> Outcome {
        let (nonce, tag) = (parse_gcm_nonce(&self.nonce)?, parse_gcm_tag(&self.tag)?);
        let key = read_secret_hex("--key", &self.key, "")?;
        if key.len() != key_bytes {
            return Err(Failure::usage(format!(
                "a key for {} has {key_bytes} bytes, and the file that --key names has {}",
                self.cipher,
                key.len()
            )));
        }
        let data = self.data(Statement::MAX_GCM_DATA_BYTES)?;
        let (source, passage) = (Source::path(&self.ciphertext), self.passage.chosen());
        self.common.prove(self.files(), ui, |prover, out| {
            let plan = prover.plan_gcm(&key, &nonce, &data, &source, &tag, passage.as_ref());
            streamed(plan?, out)
        })
    }

    fn data(&self, limit: u64) -> Outcome<Vec<u8>> {
        let data = self.ad.as_ref().map(|path| read_bytes(path, limit));
        data.unwrap_or(Ok(Vec::new()))
    }

    fn files(&self) -> impl Iterator<Item = &Path> {
        let required = [&*self.key, &self.ciphertext];
        required.into_iter().chain(self.ad.as_deref())
    }
}
