//! One block cipher's row of the table.

use std::slice;

use keyproof_ciphers::{Cipher, Key, Primitive};
use keyproof_gadgets::netlist::Netlist;
use keyproof_gadgets::signals;
use keyproof_provers::{Statement, StatementKind};
use rayon::prelude::*;

use super::cases::{Case, Cases};
use super::compare::{self, Direction, Observation};
use super::rtl::{Reference, Simulation};
use super::tool::Scratch;
use super::{
    Core, Error, Finding, Implementation, Options, Row, Status, circom, circuits, formal, vole,
};

/// Cases run this many at a time, which bounds memory and ends a failing run early.
const BATCH: usize = 1024;

pub struct Subject<'a> {
    cipher: &'a Cipher,
    options: &'a Options,
    netlist: Netlist,
    cases: Cases<'a>,
}

impl<'a> Subject<'a> {
    pub fn new(row: &Primitive, cipher: &'a Cipher, options: &'a Options) -> Result<Self, Error> {
        Ok(Self {
            cipher,
            options,
            cases: Cases::new(row, cipher, options)?,
            netlist: keyproof_gadgets::ciphers::encryption(cipher)?,
        })
    }

    pub fn row(&self, columns: &[Implementation]) -> Result<Row, Error> {
        let results = columns.iter().map(|&column| self.cell(column));
        let results = results.collect::<Result<Vec<_>, _>>()?;
        formal::check_agreement(self.cipher, self.options.core.as_ref(), &results)?;
        Ok(Row {
            cipher: self.cipher.to_string(),
            inputs: self.cases.count(),
            known_answers: self.cases.known_answers(),
            results,
        })
    }

    fn cell(&self, column: Implementation) -> Result<Finding, Error> {
        let (cipher, timeout) = (self.cipher, self.options.timeout);
        let absent = |reason: &str| Ok(Finding::new(column, Status::NotApplicable, reason));
        match column {
            Implementation::Software => self.each(column, "", |case| run_software(cipher, case)),
            Implementation::Netlist => self.each(column, "", |case| {
                circuits::run_netlist(cipher, &self.netlist, case)
            }),
            Implementation::R1cs => {
                self.in_each_field(column, circuits::r1cs(&self.block()?, cipher.field())?)
            }
            Implementation::Plonkish => {
                self.in_each_field(column, circuits::plonkish(&self.block()?, cipher.field())?)
            }
            Implementation::Vole if cipher.field().is_some() => {
                absent("VOLE proves circuits of bits, and this cipher works in a prime field")
            }
            Implementation::Vole => {
                let program = self.block()?.vole_program()?;
                self.each(column, "", |case| {
                    vole::observe(&program, slice::from_ref(&case.plaintext), &case.key)
                })
            }
            Implementation::Circom => self.in_each_field(column, circom::compile(cipher, timeout)?),
            Implementation::Formal if cipher.field().is_some() => {
                absent("a SAT solver cannot compare multipliers of this size")
            }
            Implementation::Formal => self.with_core(column, |core| {
                let (netlist, cases) = (&self.netlist, &self.cases);
                formal::Claim {
                    cipher,
                    netlist,
                    core,
                    cases,
                    timeout,
                }
                .prove()
            }),
            Implementation::Rtl => self.with_core(column, |core| {
                let (rounds, simulator) =
                    (self.netlist.round_states().len(), self.options.simulator);
                let simulation = Simulation::compile(core, cipher, rounds, simulator, timeout)?;
                let detail = format!("{} under {}", core.top, simulation.simulator());
                self.sample(column, &detail, core.direction(), |cases| {
                    simulation.run(cases)
                })
            }),
        }
    }

    fn block(&self) -> Result<Statement, Error> {
        let statement = Statement::new(StatementKind::Block, self.cipher)?;
        Ok(statement.with_circuit_version(self.options.circuit_version))
    }

    /// Checks the user's core, or else the reference.
    fn with_core(
        &self,
        column: Implementation,
        check: impl FnOnce(&Core) -> Result<Finding, Error>,
    ) -> Result<Finding, Error> {
        if let Some(core) = &self.options.core {
            return check(core);
        }
        let scratch = Scratch::new(self.options.timeout)?;
        match Reference::of(self.cipher) {
            Ok(reference) => check(&reference.core(&scratch)?),
            Err(reason) => Ok(Finding::new(column, Status::NotApplicable, &reason)),
        }
    }

    /// The first field in which a circuit differs, or else all of them. A formal check goes on to
    /// prove them.
    fn in_each_field(
        &self,
        column: Implementation,
        circuits: Vec<circuits::Circuit>,
    ) -> Result<Finding, Error> {
        if circuits.is_empty() {
            let reason = format!("{} has no such circuit", self.cipher);
            return Ok(Finding::new(column, Status::NotApplicable, &reason));
        }
        let (keys, blocks) = (self.cipher.key_domain(), self.cipher.block_domain());
        for circuit in &circuits {
            let finding = self.each(column, &format!("over {}", circuit.field), |case| {
                let plaintext = signals::split(blocks, &case.plaintext);
                circuit.observe(plaintext, signals::split(keys, &case.key), blocks)
            })?;
            if finding.status != Status::Sampled {
                return Ok(finding);
            }
        }
        if self.options.columns().contains(&Implementation::Formal) {
            return circuits::prove(column, &self.block()?, &circuits);
        }
        Ok(Finding::new(
            column,
            Status::Sampled,
            &circuits::over(&circuits),
        ))
    }

    fn each(
        &self,
        column: Implementation,
        detail: &str,
        run: impl Fn(&Case) -> Result<Observation, Error> + Sync,
    ) -> Result<Finding, Error> {
        let run_batch = |cases: &[Case]| cases.par_iter().map(&run).collect();
        self.sample(column, detail, Direction::Encrypt, run_batch)
    }

    fn sample(
        &self,
        column: Implementation,
        detail: &str,
        direction: Direction,
        run: impl Fn(&[Case]) -> Result<Vec<Observation>, Error>,
    ) -> Result<Finding, Error> {
        let mut finding = Finding::new(column, Status::Sampled, detail);
        let mut all = self.cases.iter().peekable();
        while all.peek().is_some() {
            let cases = &all.by_ref().take(BATCH).collect::<Result<Vec<_>, _>>()?;
            let seen = run(cases)?;
            finding.difference =
                compare::first_difference(self.cipher, &self.netlist, direction, cases, &seen)?;
            if finding.difference.is_some() {
                finding.status = Status::Differs;
                break;
            }
        }
        Ok(finding)
    }
}

/// Most cases take their answer from the software, so for those only decryption can fail here.
fn run_software(cipher: &Cipher, case: &Case) -> Result<Observation, Error> {
    let keyed = cipher.with_key(&Key::new(case.key.clone()))?;
    let output = keyed.encrypt(&case.plaintext)?;
    let undone = keyed.decrypt(&output)? == case.plaintext;
    let fault = (!undone).then(|| "decryption does not give the plaintext back".into());
    Ok(Observation::new(output, fault))
}
