//! The list of proof systems, and how a file names each one and holds its windows.

use std::fmt;
use std::str::FromStr;

use keyproof_ciphers::{Cipher, Domain, Field};
use keyproof_gadgets::edge::Edge;

use super::curve::Curve;
use super::job::Window;
use crate::files::encoding::{AnyReader, Writer};
use crate::{Error, Statement, StatementKind};

const MAX_SIGNALS: u64 = 1 << 16;

/// A proof system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum System {
    /// halo2 on the Pasta curves, which needs no setup.
    Halo2,
    /// Groth16, which trusts whoever made the setup.
    Groth16(Curve),
    /// VOLE-in-the-head with the parameters of FAEST-128f. It needs no setup, takes any circuit of
    /// bits, and is by far the quickest. Its proofs grow with the statement.
    Vole,
    /// The same with those of FAEST-128s: proofs are 30% smaller, and slower.
    VoleSmall,
}

/// A system's number in a file is its place here.
const SYSTEMS: [System; 5] = [
    System::Halo2,
    System::Groth16(Curve::Bls12_381),
    System::Groth16(Curve::Bn254),
    System::Vole,
    System::VoleSmall,
];

impl System {
    /// The field that its circuits compute in, unless they compute on bits.
    pub fn prime_field(self) -> Option<Field> {
        match self {
            Self::Halo2 => Some(Field::Pallas),
            Self::Groth16(curve) => Some(curve.field()),
            Self::Vole | Self::VoleSmall => None,
        }
    }

    /// The field that its circuits compute in.
    ///
    /// # Panics
    ///
    /// For the two VOLE systems, which have none.
    #[deprecated = "use `prime_field`, which has an answer for every system"]
    pub fn field(self) -> Field {
        self.prime_field()
            .expect("a VOLE system has no prime field")
    }

    /// The systems with a [field](Self::prime_field) that can prove things about a cipher. A MiMC
    /// instance has only one. Every other cipher has all three, and the VOLE systems as well.
    pub fn supporting(cipher: &Cipher) -> Vec<Self> {
        let fits = |system: &Self| system.prime_field().is_some() && system.takes(cipher);
        SYSTEMS.into_iter().filter(fits).collect()
    }

    fn takes(self, cipher: &Cipher) -> bool {
        cipher.field().is_none() || cipher.field() == self.prime_field()
    }

    /// Refuses a statement that it cannot prove, and says what would work.
    pub fn check(self, statement: &Statement) -> Result<(), Error> {
        if self.prime_field().is_some() {
            statement.check_has_field_circuit()?;
        }
        let Some(cipher) = statement.cipher() else {
            return Ok(());
        };
        let own = Self::supporting(cipher)[0];
        let needs_setup = |system| matches!(system, Self::Groth16(_));
        if statement.kind() == StatementKind::Disclosure && (needs_setup(self) || needs_setup(own))
        {
            return Err(Error::Usage(match needs_setup(own) {
                true => format!(
                    "a disclosure is proved with vole or halo2, and {cipher} works with neither; \
                     use `prove member` and `prove excerpt` with --pk"
                ),
                false => "a disclosure has several circuits, and so no Groth16 setup".into(),
            }));
        }
        if self.takes(cipher) {
            return Ok(());
        }
        let advice = match needs_setup(own) {
            true => format!("it needs {own}, with a setup and --pk; halo2 takes mimc5-pallas"),
            false => "it is proved with halo2, which takes no setup and no --pk".to_owned(),
        };
        let works = self.prime_field().map_or("on bits", |_| "in another");
        Err(Error::Usage(format!(
            "{cipher} belongs to one field, and {self} works {works}: {advice}"
        )))
    }

    /// Whether a verifier that expects this system takes a proof on `other`.
    pub(crate) fn admits(self, other: Self) -> bool {
        self == other || (self, other) == (Self::Vole, Self::VoleSmall)
    }

    pub(crate) fn edge(self) -> Edge {
        self.prime_field().map_or(Edge::Bits, |_| Edge::Packed)
    }

    /// The random bytes in a proof's head. They tie its windows to each other, and to no other
    /// proof's, even of the same claim.
    pub(crate) fn salt_bytes(self) -> usize {
        match self {
            Self::Halo2 | Self::Groth16(_) => 0,
            Self::Vole | Self::VoleSmall => 16,
        }
    }

    pub(crate) fn max_window_bytes(self) -> usize {
        match self {
            Self::Halo2 | Self::Groth16(_) => 1 << 20,
            // Two bytes for each of 2^23 witness bits, and the fixed part.
            Self::Vole | Self::VoleSmall => (1 << 24) + (1 << 13),
        }
    }

    pub(crate) fn write(self, writer: &mut Writer) {
        let number = SYSTEMS.iter().position(|&system| system == self);
        writer.integer::<1>(number.expect("every system is listed") as u64);
    }

    pub(crate) fn read(reader: &mut AnyReader) -> Result<Self, Error> {
        let number = reader.bounded::<1>("the proof system's number", SYSTEMS.len() as u64 - 1)?;
        Ok(SYSTEMS[number as usize])
    }

    pub(crate) fn write_window(self, window: &Window, writer: &mut Writer) {
        if let Self::Groth16(curve) = self {
            writer.integer::<4>(window.signals.len() as u64);
            for signal in &window.signals {
                writer.value(Domain::Field(curve.field()), signal);
            }
        }
        writer.string(&window.bytes);
    }

    pub(crate) fn read_window(self, reader: &mut AnyReader) -> Result<Window, Error> {
        let mut signals = Vec::new();
        if let Self::Groth16(curve) = self {
            let count = reader.bounded::<4>("the number of signals", MAX_SIGNALS)?;
            signals = reader.values(Domain::Field(curve.field()), count as usize)?;
        }
        let bytes = reader.string("a proof", self.max_window_bytes())?;
        Ok(Window { signals, bytes })
    }

    /// The error for a system whose Cargo feature is off.
    #[cfg(not(all(feature = "groth16", feature = "halo2", feature = "vole")))]
    pub(crate) fn left_out(self) -> Error {
        Error::Usage(format!("this build of keyproof leaves out {self}"))
    }
}

impl fmt::Display for System {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Halo2 => f.write_str("halo2"),
            Self::Groth16(curve) => write!(f, "Groth16 on {curve}"),
            Self::Vole => f.write_str("vole"),
            Self::VoleSmall => f.write_str("vole-small"),
        }
    }
}

/// The systems that need no setup. Groth16 is chosen by giving its key.
impl FromStr for System {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let named = |system: &Self| system.to_string().eq_ignore_ascii_case(text.trim());
        let found = [Self::Halo2, Self::Vole, Self::VoleSmall]
            .into_iter()
            .find(named);
        found.ok_or_else(|| {
            Error::Usage(format!(
                "unknown system {text:?}; the systems are halo2, vole and vole-small, and a key \
                 from a setup chooses Groth16"
            ))
        })
    }
}
