//! `prove openssl`.

use std::ops::Range;
use std::path::PathBuf;

use keyproof::ciphers::Cipher;
use keyproof::provers::Source;
use keyproof::provers::openssl::{self, Hash, Kdf, Passphrase, Secret};

use super::{Common, streamed};
use crate::cli::args::{parse_range, read_key, stream};
use crate::cli::{Failure, Outcome, Ui};

#[derive(clap::Args)]
pub struct Args {
    /// The encrypted file, binary or base64
    #[arg(value_parser = stream::input())]
    file: PathBuf,
    /// aes-128, aes-192 or aes-256
    #[arg(long, required_unless_present = "key")]
    cipher: Option<Cipher>,
    /// The file that holds the raw key
    #[arg(long, value_name = "FILE", required_unless_present = "passphrase_file", value_parser = stream::input())]
    key: Option<PathBuf>,
    /// The file that holds the passphrase, read as OpenSSL reads it
    #[arg(long, value_name = "FILE", conflicts_with = "key", value_parser = stream::input())]
    passphrase_file: Option<PathBuf>,
    /// The key derivation; md5 was the default before OpenSSL 1.1 [default: sha256]
    #[arg(long, value_parser = ["md5", "sha256", "pbkdf2"], ignore_case = true, conflicts_with = "key")]
    kdf: Option<String>,
    /// PBKDF2's iterations; implies --kdf pbkdf2 [default: 10000]
    #[arg(long, value_name = "N", conflicts_with = "key")]
    iter: Option<u32>,
    /// The digest, as `openssl enc -md` names it: md5, sha1, sha224, sha256, sha384, sha512, sha512-224 or sha512-256
    #[arg(long, value_name = "NAME", conflicts_with = "key")]
    md: Option<Hash>,
    /// The salt of a file that OpenSSL 3 wrote with -S, and so without one
    #[arg(long, value_name = "HEX", conflicts_with = "key")]
    salt: Option<String>,
    /// The salt's length, as -saltlen gave it [default: what the file shows, else 8]
    #[arg(long, value_name = "N", conflicts_with = "key")]
    saltlen: Option<usize>,
    /// The bytes to disclose: whole 16-byte blocks, at least 48 bytes, from byte 16 on
    #[arg(long, value_name = "START..END", value_parser = parse_range, required_unless_present = "text")]
    range: Option<Range<u64>>,
    /// The text to disclose, in place of its range; if it is not such blocks, the nearest range is given
    #[arg(long, allow_hyphen_values = true, conflicts_with = "range")]
    text: Option<String>,
    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(&self, ui: &Ui) -> Outcome {
        let (cipher, secret) = self.secret(ui)?;
        let inputs = [
            Some(&self.file),
            self.key.as_ref(),
            self.passphrase_file.as_ref(),
        ];
        let inputs = inputs.into_iter().flatten().map(PathBuf::as_path);
        self.common.prove(inputs, ui, |prover, out| {
            let (source, text) = (
                Source::path(&self.file),
                self.text.as_deref().unwrap_or_default(),
            );
            let search = || openssl::find(&source, &cipher, &secret, text.as_bytes(), ui);
            let range = self.range.clone().map_or_else(search, Ok)?;
            streamed(prover.plan_openssl(&source, &cipher, &secret, range)?, out)
        })
    }

    fn secret(&self, ui: &Ui) -> Outcome<(Cipher, Secret)> {
        if let Some(path) = &self.key {
            let key = read_key(path, self.cipher.as_ref(), ui)?;
            return Ok((key.cipher().clone(), Secret::Key(key.user_key()?.clone())));
        }
        let (Some(cipher), Some(path)) = (&self.cipher, &self.passphrase_file) else {
            return Err(Failure::usage(
                "give --key, or --cipher and --passphrase-file",
            ));
        };
        let mut passphrase = self
            .saltlen
            .into_iter()
            .fold(Passphrase::read(path)?, Passphrase::salt_length);
        if let Some(text) = &self.salt {
            // OpenSSL fills a half byte with zero too.
            let digits = text.trim().trim_start_matches("0x");
            let salt = hex::decode(format!("{digits}{}", "0".repeat(digits.len() % 2)));
            passphrase =
                passphrase.salt(&salt.map_err(|error| Failure::usage(format!("--salt: {error}")))?);
        }
        Ok((cipher.clone(), Secret::Passphrase(passphrase, self.kdf()?)))
    }

    fn kdf(&self) -> Outcome<Kdf> {
        let name = self.kdf.as_deref().map(str::to_ascii_lowercase);
        let (named, iterations) = match (name.as_deref(), self.iter) {
            (Some("pbkdf2"), count) => (None, count.or(Some(Kdf::DEFAULT_ITERATIONS))),
            (Some(_), Some(_)) => return Err(Failure::usage("--iter is for --kdf pbkdf2 only")),
            (name, count) => (name.map(str::parse).transpose()?, count),
        };
        match (named, self.md) {
            (Some(named), Some(md)) if named != md => {
                Err(Failure::usage("--kdf and --md name different digests"))
            }
            (named, md) => Ok(Kdf::Over(
                md.or(named).unwrap_or("sha256".parse()?),
                iterations,
            )),
        }
    }
}
