//! Runs a core's gates on particular inputs, and compares the results with the software's.

use keyproof_ciphers::{Key, Value};
use keyproof_gadgets::hdl::{Aig, Literal, Signal};

use super::drive::{Pins, Run, Stop, constants, values};
use super::solver::number;
use super::{Claim, Outcome};
use crate::equivalence::cases::Case;
use crate::equivalence::compare::{self, Observation};
use crate::equivalence::rtl::{Simulation, bits_of};
use crate::equivalence::{Difference, Error};

impl Claim<'_> {
    /// The case in which the core gets this key and input.
    pub(super) fn case(&self, origin: &str, key: Value, input: Value) -> Result<Case, Error> {
        let plaintext = match self.core.decrypts {
            true => self
                .cipher
                .with_key(&Key::new(key.clone()))?
                .decrypt(&input)?,
            false => input,
        };
        Case::computed(self.cipher, origin.to_owned(), key, plaintext)
    }

    /// The bits of a case's key, and then those of the core's input.
    pub(super) fn stimulus(&self, case: &Case) -> Vec<bool> {
        let input = self.core.direction().input_and_output(case).0;
        [
            bits_of(&case.key, self.key_bits()),
            bits_of(input, self.block_bits()),
        ]
        .concat()
    }

    fn difference(
        &self,
        cases: &[Case],
        seen: &[Observation],
    ) -> Result<Option<Difference>, Error> {
        compare::first_difference(
            self.cipher,
            self.netlist,
            self.core.direction(),
            cases,
            seen,
        )
    }

    /// A translation's result stands only if the VHDL itself gives the same under GHDL.
    fn confirmed(
        &self,
        cases: &[Case],
        found: Option<Difference>,
    ) -> Result<Option<Outcome>, Error> {
        if !self.core.is_vhdl() {
            return Ok(found.map(|found| Outcome::Differs(Box::new(found))));
        }
        let simulation =
            Simulation::compile(self.core, self.cipher, self.rounds(), None, self.timeout)?;
        Ok(
            match (self.difference(cases, &simulation.run(cases)?)?, found) {
                (Some(own), _) => Some(Outcome::Differs(Box::new(own))),
                (None, Some(Difference { origin, .. })) => Some(Outcome::Undecided(format!(
                    "GHDL's translation cannot be trusted: it is wrong on {origin}, and the VHDL is right"
                ))),
                (None, None) => None,
            },
        )
    }
}

impl Run {
    /// What it shows in one of the runs of [`Aig::simulate`], or the first bit that is X there.
    fn observe(&self, simulated: &[u64], lane: usize) -> Result<Observation, Signal> {
        let holds = |bit: Literal| bit.lanes(simulated) >> lane & 1 == 1;
        let late = self
            .late
            .iter()
            .find(|(signal, _)| holds(signal.value) || holds(signal.unknown));
        let fault = late
            .filter(|(signal, _)| !holds(signal.unknown))
            .map(|(_, text)| text.clone());
        if let Some(unknown) = self
            .signals()
            .find(|signal| holds(signal.unknown))
            .filter(|_| fault.is_none())
        {
            return Err(unknown);
        }
        let word = |signals: &Vec<Signal>| number(&values(signals), simulated, lane);
        Ok(Observation {
            output: word(&self.output),
            states: self.states.iter().map(word).collect(),
            fault,
        })
    }
}

impl Pins<'_> {
    /// Runs the core from its reset with constants on its ports. Nothing means that it is right.
    pub fn replay(self, case: Case) -> Result<Option<Outcome>, Error> {
        let stimulus = constants(&self.claim.stimulus(&case));
        let (key, input) = stimulus.split_at(self.claim.key_bits());
        let run = match self.run(&mut Aig::default(), key, input) {
            Ok(run) => run,
            Err(Stop::Limit(reason)) => return Ok(Some(Outcome::Undecided(reason.into()))),
            Err(Stop::Failed(error)) => return Err(error),
        };
        let seen = run.observe(&[0], 0).map_err(|unknown| {
            let (cipher, cause) = (self.claim.cipher, self.design.cause(unknown.cause));
            let key = cipher.key_domain().format(&case.key);
            let input = cipher
                .block_domain()
                .format(self.claim.core.direction().input_and_output(&case).0);
            Error::unknown_bits(&format!("{cause} (key {key}, input {input})"))
        })?;
        let cases = [case];
        match self.claim.difference(&cases, &[seen])? {
            None => Ok(None),
            found => self.claim.confirmed(&cases, found),
        }
    }

    /// Tries the unrolled core on the first 64 of the check's cases, with the software's answers.
    pub fn sample(self, aig: &Aig, run: &Run) -> Result<Option<Outcome>, Error> {
        let claim = self.claim;
        let anew = |case: Case| Case::computed(claim.cipher, case.origin, case.key, case.plaintext);
        let cases = claim
            .cases
            .iter()
            .take(64)
            .map(|case| anew(case?))
            .collect::<Result<Vec<_>, _>>()?;
        let stimuli: Vec<_> = cases.iter().map(|case| claim.stimulus(case)).collect();
        let simulated = aig.simulate(|number| {
            stimuli
                .iter()
                .rfold(0, |lanes, bits| lanes << 1 | u64::from(bits[number]))
        });
        let mut seen = Vec::new();
        for (lane, case) in cases.iter().enumerate() {
            match run.observe(&simulated, lane) {
                Ok(observation) => seen.push(observation),
                Err(_) => {
                    let doubt = || Outcome::Undecided("the core may give X".into());
                    return Ok(Some(self.replay(case.clone())?.unwrap_or_else(doubt)));
                }
            }
        }
        claim.confirmed(&cases, claim.difference(&cases, &seen)?)
    }
}
