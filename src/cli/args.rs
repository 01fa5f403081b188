//! Options that several commands share.

mod circuit;
mod read;
mod selection;
pub mod stream;
mod tags;

use std::ops::Range;
use std::path::{Path, PathBuf};

use keyproof::ciphers::modes::MacMode;
use keyproof::ciphers::{Cipher, Function, Primitive, Value};
use keyproof::provers::groth16::Curve;
use keyproof::provers::sealed::{SealedFile, Secret};
use keyproof::provers::{
    CircuitVersion, Error, KeyFile, Passphrase, Statement, StatementKind, System,
};

use super::{Failure, Outcome, Ui};
pub use circuit::{CircuitArgs, Lengths, gadget_gates};
pub use read::{
    indexed, parse_bits, read_bytes, read_secret_file, read_secret_hex, read_secret_line,
    read_secret_value, read_text,
};
pub use selection::SelectionArgs;
pub use tags::{is_ascon_nonce, parse_gcm_nonce, parse_gcm_tag, parse_hmac_tag};

/// The cipher of new keys.
pub const SEALING_DEFAULT: &str = "aes-256";

/// Reads a key file, whose cipher must agree with `cipher` if that is given.
pub fn read_key(path: &Path, cipher: Option<&Cipher>, ui: &Ui) -> Outcome<KeyFile> {
    let key = read_any_key(path, cipher, ui)?;
    if let Some(cipher) = cipher.filter(|&cipher| cipher != key.cipher()) {
        return Err(Failure::usage(format!(
            "the key is for {}, not {cipher}",
            key.cipher()
        )));
    }
    warn_about(key.cipher(), ui);
    Ok(key)
}

fn read_any_key(path: &Path, bare_cipher: Option<&Cipher>, ui: &Ui) -> Outcome<KeyFile> {
    let key = KeyFile::read(path, bare_cipher).map_err(|error| match error {
        // Someone may have typed the key itself in place of a path, so the path is not repeated.
        Error::Io { source, .. } => {
            Failure::usage(format!("cannot read the file that --key names: {source}"))
        }
        other => Failure::reading(path)(other),
    })?;
    key.warning().inspect(|warning| ui.warn(warning));
    Ok(key)
}

/// Every command that is given a cipher passes it through here.
pub fn warn_about(cipher: &Cipher, ui: &Ui) {
    if let Some(warning) = cipher.warning() {
        ui.warn(warning);
    }
}

#[derive(clap::Args)]
pub struct KeyArgs {
    /// The cipher; a key from `keygen` names its own
    #[arg(long)]
    pub cipher: Option<Cipher>,
    /// The file that holds the key
    #[arg(long, value_name = "FILE", value_parser = stream::input())]
    pub key: PathBuf,
}

impl KeyArgs {
    pub fn read(&self, ui: &Ui) -> Outcome<KeyFile> {
        read_key(&self.key, self.cipher.as_ref(), ui)
    }
}

/// What seals or opens a sealed file.
#[derive(clap::Args)]
pub struct SecretArgs {
    /// The file that holds the key
    #[arg(long, value_name = "FILE", group = "secret", value_parser = stream::input())]
    key: Option<PathBuf>,
    /// Ask for a passphrase
    #[arg(long, group = "secret")]
    passphrase: bool,
    /// Read the passphrase from a file
    #[arg(long, value_name = "FILE", group = "secret", value_parser = stream::input())]
    passphrase_file: Option<PathBuf>,
    /// The cipher, when a key file does not name it
    #[arg(long)]
    pub cipher: Option<Cipher>,
}

impl SecretArgs {
    pub fn is_given(&self) -> bool {
        self.passphrase || self.path().is_some()
    }

    pub fn path(&self) -> Option<&Path> {
        self.key.as_deref().or(self.passphrase_file.as_deref())
    }

    pub fn for_sealing(&self, ui: &Ui) -> Outcome<Secret> {
        match &self.key {
            Some(path) => Ok(Secret::Key(read_key(path, self.cipher.as_ref(), ui)?)),
            None => self.read_passphrase(true, ui),
        }
    }

    pub fn for_opening(&self, file: &SealedFile, ui: &Ui) -> Outcome<Secret> {
        if let Some(cipher) = self
            .cipher
            .as_ref()
            .filter(|&cipher| cipher != file.cipher())
        {
            return Err(Failure::usage(format!(
                "the file was sealed with {}, not {cipher}",
                file.cipher()
            )));
        }
        match &self.key {
            Some(path) => Ok(Secret::Key(read_any_key(path, Some(file.cipher()), ui)?)),
            None => self.read_passphrase(false, ui),
        }
    }

    fn read_passphrase(&self, confirm: bool, ui: &Ui) -> Outcome<Secret> {
        if let Some(path) = &self.passphrase_file {
            return Ok(Secret::Passphrase(Passphrase::read(path)?));
        }
        if !self.passphrase {
            return Err(Failure::usage(
                "give --key, --passphrase or --passphrase-file",
            ));
        }
        let text = ui.ask_secret("Passphrase: ")?;
        if confirm && text != ui.ask_secret("Passphrase again: ")? {
            return Err(Failure::usage("the passphrases differ"));
        }
        Ok(Secret::Passphrase(Passphrase::new(&text)?))
    }
}

#[derive(clap::Args)]
pub struct ChallengeArgs {
    /// The verifier's challenge, which shows that the proof is fresh
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    challenge: Option<String>,
    /// The challenge as hex bytes
    #[arg(long, value_name = "HEX", conflicts_with = "challenge")]
    challenge_hex: Option<String>,
}

impl ChallengeArgs {
    pub fn bytes(&self) -> Outcome<Option<Vec<u8>>> {
        let Some(text) = &self.challenge_hex else {
            return Ok(self.challenge.clone().map(String::into_bytes));
        };
        let digits = text
            .split_whitespace()
            .collect::<String>()
            .to_ascii_lowercase();
        let bytes = hex::decode(digits.strip_prefix("0x").unwrap_or(&digits));
        bytes
            .map(Some)
            .map_err(|error| Failure::usage(format!("--challenge-hex: {error}")))
    }
}

#[derive(clap::Args)]
pub struct VersionArgs {
    /// The version of the circuits: 1, or 2 for a smaller R1CS of AES; a proving key's own wins [default: 1]
    #[arg(long, value_name = "N", global = true)]
    circuit_version: Option<CircuitVersion>,
}

impl VersionArgs {
    pub fn version(&self) -> CircuitVersion {
        self.circuit_version.unwrap_or_default()
    }
}

/// The options that, with a statement's name, fix its circuit.
#[derive(clap::Args)]
pub struct StatementArgs {
    /// For `circuit`: the file, in Bristol format, or in Verilog if it is named .v or .sv
    #[arg(id = "circuit_file", value_name = "FILE", value_parser = stream::input())]
    pub file: Option<PathBuf>,
    /// The cipher or permutation
    #[arg(long)]
    pub cipher: Option<Primitive>,
    /// For `mac`: prefixed (the default), cbc-mac or cmac
    #[arg(long)]
    mode: Option<MacMode>,
    #[command(flatten)]
    pub lengths: Lengths,
    /// For `circuit`: the secret inputs, counted from 0
    #[arg(long, value_name = "INDEX", num_args = 1.., value_delimiter = ',')]
    secret: Vec<usize>,
    #[command(flatten)]
    format: CircuitArgs,
    /// bls12-381 or bn254 [default: the cipher's own, else bls12-381]
    #[arg(long)]
    pub curve: Option<Curve>,
}

impl StatementArgs {
    /// Whether any option says something of a statement.
    pub fn are_given(&self) -> bool {
        self.describe_a_circuit()
            || self.lengths.are_given()
            || self.cipher.is_some()
            || self.mode.is_some()
            || self.curve.is_some()
    }

    fn describe_a_circuit(&self) -> bool {
        self.file.is_some() || !self.secret.is_empty() || self.format.are_given()
    }

    pub fn statement(
        &self,
        kind: StatementKind,
        version: &VersionArgs,
        ui: &Ui,
    ) -> Outcome<Statement> {
        Ok(self
            .unversioned(kind, ui)?
            .with_circuit_version(version.version()))
    }

    fn unversioned(&self, kind: StatementKind, ui: &Ui) -> Outcome<Statement> {
        use StatementKind::{Aead, Age, Block, Circuit, Mac, Permutation};
        if let Some(Primitive::Function(function)) = self.cipher {
            return self.of_function(kind, function);
        }
        self.lengths.refuse_key_lengths()?;
        let misplaced = [
            (
                self.mode.is_some() && kind != Mac,
                "--mode is for the mac statement only",
            ),
            (
                self.lengths.bytes.is_some() && !matches!(kind, Mac | Aead),
                "--bytes is for the mac and aead statements only",
            ),
            (
                self.lengths.ad_bytes.is_some() && kind != Aead,
                "--ad-bytes is for the aead statement only",
            ),
            (
                self.describe_a_circuit() && kind != Circuit,
                "a FILE, --secret, --msb-first and --top are for the circuit statement only",
            ),
        ];
        if let Some((_, message)) = misplaced.iter().find(|(wrong, _)| *wrong) {
            return Err(Failure::usage(message));
        }
        match (kind, &self.cipher, &self.file) {
            (Circuit, None, Some(path)) => {
                Ok(Statement::circuit(&self.format.read(path)?, &self.secret)?)
            }
            (Circuit, ..) => Err(Failure::usage(
                "the circuit statement takes a FILE, and no --cipher",
            )),
            (Age, None, _) => Ok(Statement::age()),
            (Aead, None | Some(Primitive::AsconAead), _) => self.lengths.aead(),
            (Block | Permutation, Some(Primitive::Permutation(permutation)), _) => {
                Ok(Statement::permutation(*permutation))
            }
            (_, Some(Primitive::Cipher(cipher)), _) => {
                warn_about(cipher, ui);
                Ok(match self.lengths.bytes.filter(|_| kind == Mac) {
                    Some(bytes) => Statement::mac(cipher, self.mode.unwrap_or_default(), bytes)?,
                    None => Statement::new(kind, cipher)?,
                })
            }
            (_, Some(Primitive::AsconAead), _) => Err(Failure::usage(
                "the statement of ascon-aead128 is `aead --bytes N`",
            )),
            (_, Some(keyless), _) => Err(Failure::usage(format!(
                "{keyless} has no key, and so no {kind} statement"
            ))),
            (_, None, _) => Err(Failure::usage("name the cipher with --cipher")),
        }
    }

    pub fn check_options_of(&self, function: Function) -> Outcome {
        match self.mode.is_some() || self.describe_a_circuit() {
            true => Err(Failure::usage(format!(
                "{function} takes no --mode, FILE, --secret, --msb-first or --top"
            ))),
            false => Ok(()),
        }
    }

    /// `block` stands for one run of any function, as it does for a permutation.
    fn of_function(&self, kind: StatementKind, function: Function) -> Outcome<Statement> {
        self.check_options_of(function)?;
        match (kind, function) {
            (StatementKind::Block | StatementKind::Function, _)
            | (StatementKind::Mac, Function::HmacSha256)
            | (StatementKind::Aead, Function::Aes128Gcm | Function::Aes256Gcm) => {
                Ok(Statement::computation(&self.lengths.shape(function)?))
            }
            _ => Err(Failure::usage(format!(
                "{function} has no {kind} statement"
            ))),
        }
    }

    /// The system whose field an R1CS is over. That is halo2's for the MiMC that lives there.
    pub fn r1cs_system(&self, statement: &Statement) -> Outcome<System> {
        let systems = statement
            .cipher()
            .map(System::supporting)
            .unwrap_or_default();
        let system = match (self.curve, &systems[..]) {
            (Some(curve), _) => System::Groth16(curve),
            (None, &[only]) => only,
            (None, _) => System::Groth16(Curve::Bls12_381),
        };
        system.check(statement)?;
        Ok(system)
    }
}

/// Reads a block, and names the option if it is refused.
pub fn parse_block(option: &str, cipher: &Cipher, text: &str) -> Outcome<Value> {
    cipher
        .block_domain()
        .parse(text)
        .map_err(|error| Failure::usage(format!("{option}: {error}")))
}

pub fn parse_range(text: &str) -> Result<Range<u64>, String> {
    let (start, end) = text.split_once("..").unzip();
    let number = |part: Option<&str>| part?.trim().parse().ok();
    let range = number(start)
        .zip(number(end))
        .map(|(start, end)| start..end);
    range.ok_or("a range is START..END in bytes, END excluded, such as 16..64".into())
}

pub fn open_sealed(path: &Path) -> Outcome<SealedFile> {
    SealedFile::open(path).map_err(Failure::reading(path))
}
