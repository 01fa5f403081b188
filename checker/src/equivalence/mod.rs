//! Checks that the software, the gadget's circuits and the hardware are one cipher.
//!
//! ```
//! use keyproof_checker::equivalence::{Implementation, Options, check};
//!
//! let mut options = Options::default();
//! options.ciphers = vec!["mimc7-bn254".parse()?];
//! options.implementations = vec![Implementation::Software, Implementation::R1cs];
//! let report = check(&options)?;
//! assert!(report.passed, "{report}");
//! # Ok::<(), keyproof_checker::equivalence::Error>(())
//! ```
//!
//! To check your own hardware, describe it as a [`Core`].

mod cases;
mod circom;
mod circuits;
mod columns;
mod compare;
mod constraints;
mod error;
mod formal;
mod functions;
mod options;
mod order;
mod report;
mod rtl;
mod sweep;
mod table;
mod tool;
mod vectors;
mod vole;

use rayon::prelude::*;

use columns::Subject;
pub use error::Error;
pub use options::Options;
pub use report::{
    Difference, Finding, Implementation, Obligation, Report, Row, Status, WrongState,
};
pub use rtl::{Clock, Core, Define, Ports, Reversal, Setting, Simulator, reference_verilog};
pub use vectors::VectorFile;

/// Gives each implementation of each cipher the same inputs, and compares what comes back.
///
/// With [`Implementation::Formal`] among the columns, the R1CS, Plonkish and circom circuits are
/// also proved.
///
/// A wrong answer is in the report. An error means that something could not be checked. The `rtl`,
/// `formal` and `circom` columns run programs from the `PATH`.
pub fn check(options: &Options) -> Result<Report, Error> {
    let (rows, columns) = (options.rows(), options.columns());
    options.validate(&rows)?;
    let rows = rows.par_iter().map(|row| match row.cipher() {
        Some(cipher) => Subject::new(row, cipher, options)?.row(&columns),
        None => functions::row(row, options, &columns),
    });
    let mut rows = rows.collect::<Result<Vec<_>, _>>()?;

    // A proof that was asked for, and that no row can give, is not a pass. A proof of our own
    // circuits does not stand in for that of the user's core.
    let mut cells = rows.iter().flat_map(|row| &row.results);
    let has_proof = options.core.is_none() && cells.any(|cell| cell.status == Status::Proved);
    let is_formal = |cell: &Finding| cell.implementation == Implementation::Formal;
    let cells = rows.iter_mut().flat_map(|row| &mut row.results);
    let proofs: Vec<_> = cells.filter(|cell| is_formal(cell)).collect();
    if !has_proof
        && proofs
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
