//! Proves that a core computes what a cipher's netlist does.
//!
//! The core's gates are unrolled, as the testbench drives them, into functions of the key and the
//! input. Sampling finds most faults. The sweep then finds the cipher's S-boxes in those functions,
//! which proves most cores. What is left goes to a SAT solver, and all that it finds is replayed.
//!
//! The sweep goes by what an S-box computes, so it may be a case table, a ROM, a T-table or gates.
//! The core is proved if each output bit is the right XOR of S-box outputs, key bits and block
//! bits.

mod drive;
mod machine;
mod matching;
mod miter;
mod model;
mod proof;
mod replay;
mod sbox;
mod solver;

use std::time::Duration;

use keyproof_ciphers::Cipher;
use keyproof_gadgets::netlist::Netlist;

use super::cases::Cases;
use super::rtl::Gates;
use super::{Core, Difference, Error, Finding, Implementation, Obligation, Status};

/// What became of one part of the proof.
#[derive(Clone)]
enum Outcome {
    Proved,
    Undecided(String),
    Differs(Box<Difference>),
}

impl Outcome {
    fn out_of_time(timeout: Duration) -> String {
        format!("the solver found no answer in {} s", timeout.as_secs())
    }

    fn obligation(&self, part: &str) -> Obligation {
        let (status, detail) = match self {
            Self::Proved => (Status::Proved, None),
            Self::Undecided(reason) => (Status::Undecided, Some(reason.clone())),
            Self::Differs(_) => (Status::Differs, None),
        };
        Obligation {
            part: part.to_owned(),
            status,
            detail,
        }
    }
}

/// What is to be proved.
pub struct Claim<'a> {
    pub cipher: &'a Cipher,
    pub netlist: &'a Netlist,
    pub core: &'a Core,
    pub cases: &'a Cases<'a>,
    pub timeout: Duration,
}

impl Claim<'_> {
    pub fn prove(&self) -> Result<Finding, Error> {
        let core = self.core;
        let by_rounds = core.ports.states.is_some() && core.clock.is_none() && self.rounds() > 0;
        let mut obligations = Vec::new();
        let whole = match Gates::of(core, self.timeout)? {
            Ok(gates) => match self.parts(&gates, by_rounds, &mut obligations) {
                Err(Error::Core(problem)) => {
                    Outcome::Undecided(gates.doubt(&problem).ok_or(Error::Core(problem))?)
                }
                other => other?,
            },
            Err(reason) => Outcome::Undecided(reason),
        };
        obligations.push(whole.obligation("whole cipher"));

        let tools = if core.is_vhdl() {
            "GHDL and Yosys"
        } else {
            "Yosys"
        };
        let method = match &core.clock {
            _ if by_rounds => format!("{tools}, by induction on the rounds"),
            Some(_) => format!("{tools}, for one block, driven as the options say"),
            None => tools.into(),
        };
        let worst = obligations.iter().map(|part| part.status).max();
        let mut finding = Finding::new(
            Implementation::Formal,
            worst.unwrap_or(Status::Undecided),
            &method,
        );
        finding.obligations = obligations;
        if let Outcome::Differs(difference) = whole {
            finding.difference = Some(*difference);
        }
        Ok(finding)
    }

    /// Adds the S-box and the rounds to `obligations`, and returns the outcome for the whole cipher.
    fn parts(
        &self,
        gates: &Gates,
        by_rounds: bool,
        obligations: &mut Vec<Obligation>,
    ) -> Result<Outcome, Error> {
        if let Some(module) = &self.core.sbox {
            obligations.extend(self.sboxes(&gates.library, module)?);
        }
        let (rounds_proved, whole) = self.decide(gates.library.top(), by_rounds)?;
        if by_rounds {
            let outcomes = std::iter::repeat_n(&Outcome::Proved, rounds_proved).chain([&whole]);
            let parts = (1..=self.rounds()).zip(outcomes);
            obligations.extend(
                parts.map(|(round, outcome)| outcome.obligation(&format!("round {round}"))),
            );
        }
        Ok(whole)
    }

    fn key_bits(&self) -> usize {
        self.cipher.key_domain().bits()
    }

    fn block_bits(&self) -> usize {
        self.cipher.block_domain().bits()
    }

    fn rounds(&self) -> usize {
        self.netlist.round_states().len()
    }
}

/// A simulation that is wrong where a proof holds shows a fault in the checker, unless it was the
/// known answer that was wrong.
pub fn check_agreement(
    cipher: &Cipher,
    core: Option<&Core>,
    results: &[Finding],
) -> Result<(), Error> {
    let cell = |column| results.iter().find(|cell| cell.implementation == column);
    let is_proved = cell(Implementation::Formal).is_some_and(|cell| cell.status == Status::Proved);
    let difference = cell(Implementation::Rtl).and_then(|cell| cell.difference.as_ref());
    let Some(Difference {
        key: Some(key),
        input,
        expected,
        origin,
        ..
    }) = difference.filter(|_| is_proved)
    else {
        return Ok(());
    };
    let keyed = cipher.with_key(&keyproof_ciphers::Key::new(cipher.key_domain().parse(key)?))?;
    let blocks = cipher.block_domain();
    let right = match core.is_some_and(|core| core.decrypts) {
        true => keyed.decrypt(&blocks.parse(input)?)?,
        false => keyed.encrypt(&blocks.parse(input)?)?,
    };
    match blocks.format(&right) == *expected {
        true => Err(Error::Contradiction(format!(
            "{origin} (key {key}, input {input})"
        ))),
        false => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_simulation_of_a_proved_core_is_an_error_in_the_checker() {
        // FIPS 197, appendix C.1.
        let difference = Difference {
            origin: "vector 1".into(),
            key: Some("000102030405060708090a0b0c0d0e0f".into()),
            input: "00112233445566778899aabbccddeeff".into(),
            expected: "69c4e0d86a7b0430d8cdb78070b4c55a".into(),
            actual: "69c4e0d86a7b0430d8cdb78070b4c55b".into(),
            first_wrong_state: None,
            note: None,
        };
        let rtl = Finding {
            difference: Some(difference),
            ..Finding::new(Implementation::Rtl, Status::Differs, "")
        };
        let beside = |status| {
            let results = [
                rtl.clone(),
                Finding::new(Implementation::Formal, status, ""),
            ];
            check_agreement(&"aes-128".parse().unwrap(), None, &results)
        };
        let message = beside(Status::Proved).unwrap_err().to_string();
        assert!(message.contains("an error in the checker"), "{message}");
        assert!(beside(Status::Undecided).is_ok());
    }
}
