//! What to check, and the combinations that make no sense.

use std::time::Duration;

use keyproof_ciphers::Primitive;
use keyproof_provers::CircuitVersion;

use super::Implementation::{self, Formal, Netlist, Plonkish, R1cs, Rtl, Software, Vole};
use super::{Core, Error, Simulator, VectorFile};

const MAX_RANDOM: usize = 1_000_000;

/// What [`check`](super::check) checks. Start from the default, and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The rows: block ciphers, permutations or Ascon-AEAD128. If empty, those that `vectors` name,
    /// or else all that are listed.
    pub ciphers: Vec<Primitive>,
    /// The columns. The default is all but circom and the formal proof.
    pub implementations: Vec<Implementation>,
    /// Known answers, beside those that are built in.
    pub vectors: Vec<VectorFile>,
    /// How many random inputs to add: 4 by default, and at most 1,000,000.
    pub random: usize,
    /// Their seed.
    pub seed: u64,
    /// A core to check in place of the RTL reference.
    pub core: Option<Core>,
    /// The simulator, if not the language's default.
    pub simulator: Option<Simulator>,
    /// How long a tool may go without progress, and the solver may spend on one part of a proof.
    pub timeout: Duration,
    /// The version of the circuits in the `r1cs`, `plonkish` and `vole` columns.
    pub circuit_version: CircuitVersion,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            ciphers: Vec::new(),
            implementations: vec![Software, Netlist, R1cs, Plonkish, Rtl, Vole],
            vectors: Vec::new(),
            random: 4,
            seed: 0,
            core: None,
            simulator: None,
            timeout: Duration::from_secs(120),
            circuit_version: CircuitVersion::default(),
        }
    }
}

impl Options {
    pub(super) fn rows(&self) -> Vec<Primitive> {
        let by_files = self.vectors.iter().filter_map(VectorFile::cipher);
        let by_files = by_files.filter(|_| self.ciphers.is_empty());
        let mut rows = Vec::new();
        for cipher in self.ciphers.iter().chain(by_files) {
            if !rows.contains(cipher) {
                rows.push(cipher.clone());
            }
        }
        if rows.is_empty() {
            rows.extend(Primitive::listed());
        }
        rows
    }

    pub(super) fn columns(&self) -> Vec<Implementation> {
        let mut columns = self.implementations.clone();
        columns.sort_unstable();
        columns.dedup();
        columns
    }

    /// Whatever the user gave must take part in the check.
    pub(super) fn validate(&self, rows: &[Primitive]) -> Result<(), Error> {
        let refuse = |reason: &str| Err(Error::Usage(reason.to_owned()));
        let has = |column| self.implementations.contains(&column);
        if self.random > MAX_RANDOM {
            return refuse(&format!(
                "at most {MAX_RANDOM} random inputs can be checked in one run"
            ));
        }
        if !self.vectors.is_empty() && self.columns() == [Formal] {
            return refuse("a proof reads no vectors; check rtl as well as formal");
        }
        if has(Implementation::Circom) && self.circuit_version != CircuitVersion::default() {
            return refuse("the circom templates have circuit version 1 only");
        }
        if let Some(core) = &self.core {
            let [row] = rows else {
                return refuse("a core implements one cipher; name it with --cipher");
            };
            let Some(cipher) = row.cipher() else {
                return refuse(&format!(
                    "a core can be checked against a block cipher, which {row} is not"
                ));
            };
            if !has(Rtl) && !has(Formal) {
                return refuse("a core was given, but neither rtl nor formal is being checked");
            }
            if core.sbox.is_some() && !has(Formal) {
                return refuse("an S-box module is checked only by a proof; add --formal");
            }
            core.validate()?;
            core.check_wiring(cipher)?;
        }
        let mut files = self.vectors.iter();
        files.try_for_each(|file| file.check_is_for_one_of(rows))
    }
}
