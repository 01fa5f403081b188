//! `prove mac`.

use std::io::Read;
use std::path::{Path, PathBuf};

use keyproof::ciphers::modes::{Mac, MacMode};
use keyproof::ciphers::{Cipher, Function, Primitive};
use keyproof::gadgets::host;
use keyproof::provers::{Claim, Error, Statement};

use super::{Common, expect, whole};
use crate::cli::args::{
    parse_hmac_tag, read_bytes, read_key, read_secret_hex, read_secret_line, stream,
};
use crate::cli::{Failure, Outcome, Ui};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  keyproof prove mac --key my.key --message message.txt -o mac.proof
  keyproof prove mac --cipher hmac-sha256 --key-bytes secret.txt --message body.json -o hook.proof")]
pub struct Args {
    /// A block cipher, or hmac-sha256; a key from `keygen` names its own
    #[arg(long)]
    cipher: Option<Primitive>,
    /// The file that holds the key; for hmac-sha256, in hex of any length
    #[arg(long, value_name = "FILE", required_unless_present = "key_bytes", value_parser = stream::input())]
    key: Option<PathBuf>,
    /// For hmac-sha256: the file that holds the secret itself, as one line of text
    #[arg(long, value_name = "FILE", conflicts_with = "key", value_parser = stream::input())]
    key_bytes: Option<PathBuf>,
    /// For a block cipher: prefixed, cbc-mac or cmac [default: prefixed]
    #[arg(long)]
    mode: Option<MacMode>,
    /// The message, byte for byte
    #[arg(long, value_name = "FILE", value_parser = stream::input())]
    message: PathBuf,
    /// Fail unless the key gives this tag; that of hmac-sha256 may be in base64 too
    #[arg(long, value_name = "BLOCK", allow_hyphen_values = true)]
    tag: Option<String>,
    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self, ui: &Ui) -> Outcome {
        match &self.cipher {
            Some(Primitive::Function(Function::HmacSha256)) => self.hmac(ui),
            Some(Primitive::Cipher(cipher)) => self.block_cipher(Some(cipher), ui),
            None => self.block_cipher(None, ui),
            Some(other) => Err(Failure::usage(format!(
                "{other} is not a block cipher or hmac-sha256, and so has no mac statement"
            ))),
        }
    }

    fn block_cipher(&self, cipher: Option<&Cipher>, ui: &Ui) -> Outcome {
        let Some(path) = &self.key else {
            return Err(Failure::usage("--key-bytes is for --cipher hmac-sha256"));
        };
        let (file, mode) = (read_key(path, cipher, ui)?, self.mode.unwrap_or_default());
        let (cipher, key) = (file.cipher(), file.user_key()?);
        let message = read_message(&self.message, cipher, mode)?;
        let tag = Mac::tag(&cipher.with_key(key)?, mode, &message)?;
        expect("--tag", cipher, self.tag.clone(), &tag)?;
        self.common
            .prove([&**path, &self.message], ui, |prover, out| {
                whole(prover.mac(cipher, key, mode, &message)?, out)
            })
    }

    fn hmac(&self, ui: &Ui) -> Outcome {
        if self.mode.is_some() {
            return Err(Failure::usage("hmac-sha256 takes no --mode"));
        }
        let (path, secret) = match (&self.key, &self.key_bytes) {
            (Some(path), _) => {
                let advice = "; if it holds the secret itself, use --key-bytes";
                (path, read_secret_hex("--key", path, advice)?)
            }
            (_, Some(path)) => (path, read_secret_line("--key-bytes", path, ui)?),
            (None, None) => return Err(Failure::usage("give --key or --key-bytes")),
        };
        if secret.is_empty() {
            ui.warn("the secret is empty, so anyone can make this tag and this proof");
        }
        let expected = self.tag.as_deref().map(parse_hmac_tag).transpose()?;
        let message = read_bytes(&self.message, Statement::MAX_HMAC_BYTES)?;
        self.common
            .prove([&**path, &self.message], ui, |prover, out| {
                let proof = prover.hmac(&secret, &message)?;
                match (proof.claim(), &expected) {
                    (Claim::Mac { tag, .. }, Some(expected)) if tag != expected => {
                        Err(wrong_tag(&message))
                    }
                    _ => whole(proof, out),
                }
            })
    }
}

fn wrong_tag(message: &[u8]) -> Error {
    let hint = match message.ends_with(b"\n") {
        true => "; the message is taken byte for byte, and this one ends in a line break",
        false => "",
    };
    Error::WrongKey(format!("it does not give this --tag{hint}"))
}

fn read_message(path: &Path, cipher: &Cipher, mode: MacMode) -> Result<Vec<u8>, Error> {
    let (mut message, limit) = (Vec::new(), Statement::max_mac_bytes(cipher));
    host::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut message))
        .map_err(Error::io(path))?;
    Statement::mac(cipher, mode, message.len() as u64).map(|_| message)
}
