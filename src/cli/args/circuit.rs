//! Options and files of the statements that have no block cipher: `circuit`, `aead` and `function`.

use std::io::Read;
use std::path::Path;

use keyproof::ciphers::{Function, Length, Primitive, Shape};
use keyproof::gadgets::boolean::Circuit;
use keyproof::gadgets::ciphers;
use keyproof::gadgets::host;
use keyproof::provers::{Error, Statement};

use super::read_text;
use crate::cli::{Failure, Outcome};

/// Room for the most gates that a circuit may have.
const MAX_CIRCUIT_BYTES: u64 = 256 << 20;

/// The bytes of a function's message, and of a key that may have any length, unless they are given.
const USUAL_BYTES: u64 = 32;

/// How to read a circuit's file.
#[derive(clap::Args)]
pub struct CircuitArgs {
    /// In a circuit, a value's first wire is its most significant bit
    #[arg(long)]
    msb_first: bool,
    /// The top module of a Verilog circuit [default: the one that Yosys finds]
    #[arg(long, value_name = "NAME")]
    top: Option<String>,
}

impl CircuitArgs {
    pub fn are_given(&self) -> bool {
        self.msb_first || self.top.is_some()
    }

    /// Reads Verilog if the name ends in .v or .sv, and otherwise Bristol.
    pub fn read(&self, path: &Path) -> Outcome<Circuit> {
        let named = |error| Failure::usage(format!("{}: {error}", path.display()));
        // A pipe can be read only once.
        if path.is_file() {
            let mut start = Vec::new();
            let read = host::open(path).and_then(|file| file.take(4096).read_to_end(&mut start));
            read.map_err(Error::io(path))?;
            Circuit::check_bristol_start(&encoding_rs::UTF_8.decode(&start).0).map_err(named)?;
        }
        let text = read_text(path, MAX_CIRCUIT_BYTES)?;
        let ends_in = |extension| {
            path.extension()
                .is_some_and(|own| own.eq_ignore_ascii_case(extension))
        };
        let circuit = if ends_in("v") || ends_in("sv") {
            let folder = path
                .parent()
                .filter(|folder| !folder.as_os_str().is_empty());
            Circuit::from_verilog(&text, folder.unwrap_or(Path::new(".")), self.top.as_deref())
        } else if self.top.is_some() {
            return Err(Failure::usage(
                "--top is for a Verilog file, named .v or .sv",
            ));
        } else {
            Circuit::from_bristol(&text)
        };
        match circuit.map_err(named)? {
            circuit if self.msb_first => Ok(circuit.with_reversed_bits()),
            circuit => Ok(circuit),
        }
    }
}

/// The lengths that fix the circuit of a message.
#[derive(clap::Args, Default)]
pub struct Lengths {
    /// For `mac`, the message's length; for `aead`, the ciphertext's; for a hash, the message's, and for HKDF the output's [default for these two: 32]
    #[arg(long, value_name = "N")]
    pub bytes: Option<u64>,
    /// For `aead`: the length of the associated data; for HKDF, of the info [default: 0]
    #[arg(long, value_name = "N")]
    pub ad_bytes: Option<u64>,
    /// For HMAC and HKDF: the length of the key [default: 32]
    #[arg(long, value_name = "N")]
    pub secret_bytes: Option<u64>,
    /// For HKDF: the length of the salt [default: 0]
    #[arg(long, value_name = "N")]
    pub salt_bytes: Option<u64>,
}

impl Lengths {
    pub fn are_given(&self) -> bool {
        self.options().iter().any(|(_, _, given)| given.is_some())
    }

    fn options(&self) -> [(&str, Length, Option<u64>); 4] {
        [
            ("--bytes", Length::Message, self.bytes),
            ("--ad-bytes", Length::Data, self.ad_bytes),
            ("--secret-bytes", Length::Secret, self.secret_bytes),
            ("--salt-bytes", Length::Salt, self.salt_bytes),
        ]
    }

    /// Refuses the lengths that only HMAC and HKDF have.
    pub fn refuse_key_lengths(&self) -> Outcome {
        match self.secret_bytes.or(self.salt_bytes) {
            Some(_) => Err(Failure::usage(
                "--secret-bytes and --salt-bytes are for hmac-sha256 and hkdf-sha256 only",
            )),
            None => Ok(()),
        }
    }

    /// The bytes of each string. Refuses a length that the function does not have.
    pub fn of(&self, function: Function) -> Outcome<impl Fn(Length) -> u64> {
        let options = self.options();
        for (option, length, given) in options {
            if given.is_some() && !function.has(length) {
                return Err(Failure::usage(format!("{function} takes no {option}")));
            }
        }
        Ok(move |length| {
            let given = options.iter().find(|option| option.1 == length);
            let usual = match length {
                Length::Message | Length::Secret => USUAL_BYTES,
                _ => 0,
            };
            given.and_then(|option| option.2).unwrap_or(usual)
        })
    }

    pub fn shape(&self, function: Function) -> Outcome<Shape> {
        let bytes = self.of(function)?;
        Ok(function.shape_with(|length| bytes(length).try_into().unwrap_or(usize::MAX))?)
    }

    pub fn aead(&self) -> Outcome<Statement> {
        self.refuse_key_lengths()?;
        let bytes = self.bytes.ok_or(Failure::usage(
            "ascon-aead128 needs the ciphertext's length: --bytes",
        ))?;
        Ok(Statement::aead(self.ad_bytes.unwrap_or(0), bytes)?)
    }
}

/// A gadget as XOR and AND gates.
pub fn gadget_gates(primitive: &Primitive, lengths: &Lengths) -> Outcome<Circuit> {
    Ok(Circuit::from_netlist(&match primitive {
        Primitive::Cipher(cipher) => ciphers::encryption(cipher)?,
        Primitive::Permutation(permutation) => ciphers::permutation(*permutation)?,
        Primitive::AsconAead => lengths.aead()?.function()?,
        Primitive::Function(function) => ciphers::function(&lengths.shape(*function)?)?,
    })?)
}
