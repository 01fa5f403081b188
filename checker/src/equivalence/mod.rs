//! Checks that the software, the gadget's circuits and the hardware are one cipher.
//!
//! ```
//! use keyproof_checker::equivalence::{Implementation, Options, check};
//!
//! let mut options = Options::default();
//! options.ciphers = vec!["mimc7-bn254".parse()?];
//! options.implementations = vec![Implementation::Software, Implementation::R1cs];
//! assert!(check(&options)?.passed);
//! # Ok::<(), keyproof_checker::equivalence::Error>(())
//! ```

mod cases;
mod circom;
mod circuits;
mod columns;
mod compare;
mod error;
mod formal;
mod functions;
mod report;
mod rtl;
mod table;
mod tool;
mod vectors;

use std::time::Duration;

use keyproof_ciphers::{Cipher, Primitive};
use rayon::prelude::*;

use columns::Subject;
pub use error::Error;
pub use functions::FunctionVectors;
pub use report::{Difference, Finding, Implementation, Location, Obligation, Report, Row, Status};
pub use rtl::{Clock, Core, Ports, Setting, Simulator, reference_verilog};
pub use vectors::VectorFile;

const MAX_RANDOM: usize = 1_000_000;

/// What [`check`] checks. Start from the default, and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The rows. If empty, the ciphers that `vectors` name, or else all that are listed.
    pub ciphers: Vec<Cipher>,
    /// Rows for permutations and Ascon-AEAD128. With any, no cipher is checked unless it is named.
    pub functions: Vec<Primitive>,
    /// Known answers for those, beside the ones that are built in.
    pub function_vectors: Vec<FunctionVectors>,
    /// The columns. The default is all but circom and the formal proof.
    pub implementations: Vec<Implementation>,
    /// Known answers, beside those that are built in.
    pub vectors: Vec<VectorFile>,
    /// How many random inputs to add.
    pub random: usize,
    /// Their seed.
    pub seed: u64,
    /// A core to check in place of the RTL reference.
    pub core: Option<Core>,
    /// The simulator, if not the language's default.
    pub simulator: Option<Simulator>,
    /// How long a tool may go without progress, and the solver may spend on one miter.
    pub timeout: Duration,
}

impl Default for Options {
    fn default() -> Self {
        use Implementation::{Netlist, Plonkish, R1cs, Rtl, Software};
        Self {
            ciphers: Vec::new(),
            functions: Vec::new(),
            function_vectors: Vec::new(),
            implementations: vec![Software, Netlist, R1cs, Plonkish, Rtl],
            vectors: Vec::new(),
            random: 4,
            seed: 0,
            core: None,
            simulator: None,
            timeout: Duration::from_secs(120),
        }
    }
}

/// Gives each implementation of each cipher the same inputs, and compares what comes back.
///
/// A wrong answer is in the report. An error means that something could not be checked.
pub fn check(options: &Options) -> Result<Report, Error> {
    let functions = functions::chosen(options)?;
    let ciphers = rows(options, !functions.is_empty());
    validate(options, &ciphers)?;
    let mut columns = options.implementations.clone();
    columns.sort_unstable();
    columns.dedup();

    let subjects = ciphers.iter().map(|cipher| Subject::new(cipher, options));
    let subjects = subjects.collect::<Result<Vec<_>, _>>()?;
    let rows = subjects.par_iter().map(|subject| subject.row(&columns));
    let function_rows = functions
        .par_iter()
        .map(|function| functions::row(function, options, &columns));
    let mut rows = rows.chain(function_rows).collect::<Result<Vec<_>, _>>()?;

    // A proof that was asked for, and that no row can give, is not a pass.
    let is_formal = |cell: &Finding| cell.implementation == Implementation::Formal;
    let cells = rows.iter_mut().flat_map(|row| &mut row.results);
    let proofs: Vec<_> = cells.filter(|cell| is_formal(cell)).collect();
    if proofs
        .iter()
        .all(|cell| cell.status == Status::NotApplicable)
    {
        proofs
            .into_iter()
            .for_each(|cell| cell.status = Status::Undecided);
    }

    let worst = rows
        .iter()
        .flat_map(|row| &row.results)
        .map(|cell| cell.status)
        .max();
    match worst {
        None | Some(Status::NotApplicable) => Err(Error::Usage(
            "nothing was checked: the cipher has none of the chosen implementations".into(),
        )),
        Some(worst) => Ok(Report {
            passed: worst < Status::Undecided,
            seed: options.seed,
            ciphers: rows,
        }),
    }
}

fn rows(options: &Options, has_functions: bool) -> Vec<Cipher> {
    let mut ciphers: Vec<Cipher> = Vec::new();
    let named_by_files = options.vectors.iter().filter_map(VectorFile::cipher);
    let named_by_files =
        named_by_files.filter(|_| options.ciphers.is_empty() && options.functions.is_empty());
    for cipher in options.ciphers.iter().chain(named_by_files) {
        if !ciphers.contains(cipher) {
            ciphers.push(cipher.clone());
        }
    }
    if ciphers.is_empty() && !has_functions {
        ciphers.extend(Cipher::listed());
    }
    ciphers
}

fn validate(options: &Options, ciphers: &[Cipher]) -> Result<(), Error> {
    let refuse = |reason: &str| Err(Error::Usage(reason.to_owned()));
    if options.random > MAX_RANDOM {
        return refuse(&format!(
            "at most {MAX_RANDOM} random inputs can be checked in one run"
        ));
    }
    if let Some(core) = &options.core {
        let uses_core = [Implementation::Rtl, Implementation::Formal];
        if ciphers.len() != 1 {
            return refuse("a core implements one cipher; name it with --cipher");
        } else if !options
            .implementations
            .iter()
            .any(|one| uses_core.contains(one))
        {
            return refuse("a core was given, but neither rtl nor formal is being checked");
        }
        if core.sbox.is_some() && !options.implementations.contains(&Implementation::Formal) {
            return refuse("an S-box module is checked only by a proof; add --formal");
        }
        core.validate()?;
    }
    options
        .vectors
        .iter()
        .try_for_each(|file| file.check_is_for_one_of(ciphers))
}
