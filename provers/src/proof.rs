//! The proof file.

use std::fmt;
use std::io::Read;
use std::path::Path;

use keyproof_ciphers::{Domain, Field, Value};

use crate::files::encoding::{Reader, Writer};
use crate::systems::groth16::Curve;
use crate::{Claim, Error, FileKind, Statement};

pub(crate) const MAX_CHALLENGE_BYTES: usize = 4096;
const MAX_SIGNALS: u64 = 1 << 16;
const MAX_WINDOW_BYTES: usize = 1 << 20;

/// A proof system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum System {
    /// halo2 on the Pasta curves, which needs no setup.
    Halo2,
    /// Groth16, which trusts whoever made the setup.
    Groth16(Curve),
}

const SYSTEMS: [System; 3] = [
    System::Halo2,
    System::Groth16(Curve::Bls12_381),
    System::Groth16(Curve::Bn254),
];

impl System {
    /// The field that its circuits compute in.
    pub fn field(self) -> Field {
        match self {
            Self::Halo2 => Field::Pallas,
            Self::Groth16(curve) => curve.field(),
        }
    }

    /// The systems that can prove things about a cipher. A MiMC instance has only one.
    pub fn supporting(cipher: &keyproof_ciphers::Cipher) -> Vec<Self> {
        let fits = |system: &Self| cipher.field().is_none_or(|field| field == system.field());
        SYSTEMS.into_iter().filter(fits).collect()
    }

    /// Refuses a statement whose cipher belongs to another field, and says what would work.
    pub fn check(self, statement: &Statement) -> Result<(), Error> {
        let Some(cipher) = statement.cipher() else {
            return Ok(());
        };
        let advice = match Self::supporting(cipher)[..] {
            [only] if only == self => return Ok(()),
            [Self::Halo2] => "it is proved with halo2, which takes no setup and no --pk".to_owned(),
            [only] => format!("it needs {only}, with a setup and --pk"),
            _ => return Ok(()),
        };
        Err(Error::Usage(format!(
            "{cipher} belongs to one field, and {self} works in another: {advice}"
        )))
    }

    pub(crate) fn write(self, writer: &mut Writer) {
        let number = SYSTEMS.iter().position(|&system| system == self);
        writer.integer::<1>(number.unwrap_or_default() as u64);
    }

    pub(crate) fn read(reader: &mut Reader<impl Read>) -> Result<Self, Error> {
        let number = reader.bounded::<1>("the proof system's number", SYSTEMS.len() as u64 - 1)?;
        Ok(SYSTEMS[number as usize])
    }
}

impl fmt::Display for System {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Halo2 => f.write_str("halo2"),
            Self::Groth16(curve) => write!(f, "Groth16 on {curve}"),
        }
    }
}

/// The proof of one window.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    /// For Groth16, a copy of the public signals, so that a proof can be exported on its own. The
    /// verifier computes its own and only compares.
    pub(crate) signals: Vec<Value>,
    pub(crate) bytes: Vec<u8>,
}

/// A claim, and the proofs that support it.
///
/// Reading one checks only its form. Nothing that it says holds until a
/// [`Verifier`](crate::Verifier) has accepted it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    pub(crate) system: System,
    pub(crate) statement: Statement,
    pub(crate) challenge: Vec<u8>,
    pub(crate) claim: Claim,
    pub(crate) windows: Vec<Window>,
}

impl Proof {
    /// The proof system.
    pub fn system(&self) -> System {
        self.system
    }

    /// The statement that it says it proves.
    pub fn statement(&self) -> &Statement {
        &self.statement
    }

    /// The challenge that it says it answers, which is empty if there was none.
    pub fn challenge(&self) -> &[u8] {
        &self.challenge
    }

    /// What it says, unverified.
    pub fn claim(&self) -> &Claim {
        &self.claim
    }

    /// The number of proofs inside: one for each window of an excerpt, else one.
    pub fn window_count(&self) -> usize {
        self.windows.len()
    }

    /// The file's bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new(FileKind::Proof);
        self.system.write(&mut writer);
        self.statement.write(&mut writer);
        writer.string(&self.challenge);
        self.claim.write(&self.statement, &mut writer);
        for window in &self.windows {
            if let System::Groth16(curve) = self.system {
                writer.integer::<4>(window.signals.len() as u64);
                for signal in &window.signals {
                    writer.value(Domain::Field(curve.field()), signal);
                }
            }
            writer.string(&window.bytes);
        }
        writer.0
    }

    /// Reads a proof file. It has one encoding, so [`to_bytes`](Self::to_bytes) gives it back.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::parse(Reader::open(path.as_ref(), FileKind::Proof)?)
    }

    /// Reads a proof file's bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::parse(Reader::new(bytes, FileKind::Proof, Path::new(""))?)
    }

    fn parse(mut reader: Reader<impl Read>) -> Result<Self, Error> {
        let system = System::read(&mut reader)?;
        let statement = Statement::read(&mut reader)?;
        if system.check(&statement).is_err() {
            return Err(reader.malformed(format!("{system} cannot prove {statement}")));
        }
        let challenge = reader.string("the challenge", MAX_CHALLENGE_BYTES)?;
        let claim = Claim::read(&statement, &mut reader)?;
        let mut windows = Vec::new();
        for _ in claim.windows(&statement) {
            let count = match system {
                System::Groth16(_) => reader.bounded::<4>("the number of signals", MAX_SIGNALS)?,
                System::Halo2 => 0,
            };
            windows.push(Window {
                signals: reader.values(Domain::Field(system.field()), count as usize)?,
                bytes: reader.string("a proof", MAX_WINDOW_BYTES)?,
            });
        }
        reader.finish()?;
        Ok(Self {
            system,
            statement,
            challenge,
            claim,
            windows,
        })
    }
}
