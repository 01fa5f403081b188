//! The miters for one round and for a whole cipher, and the replay of what the solver finds.

use std::time::Duration;

use keyproof_ciphers::{Cipher, Key, Value};
use keyproof_gadgets::netlist::Netlist;

use super::aig::{Aig, Literal};
use super::design::{Design, Net};
use super::frame::{self, Frame, constants};
use super::yosys::{self, Verdict};
use super::{Outcome, drive};
use crate::equivalence::cases::Case;
use crate::equivalence::compare::{self, Observation};
use crate::equivalence::{Core, Error};

/// A design, and how to drive it.
type Side<'a> = (&'a Core, &'a Design);

pub struct Proof<'a> {
    pub cipher: &'a Cipher,
    pub netlist: &'a Netlist,
    /// The exported netlist.
    pub ours: Side<'a>,
    pub theirs: Side<'a>,
    pub timeout: Duration,
}

impl<'a> Proof<'a> {
    fn key_bits(&self) -> usize {
        self.cipher.key_domain().bits()
    }

    fn block_bits(&self) -> usize {
        self.cipher.block_domain().bits()
    }

    fn rounds(&self) -> usize {
        self.netlist.round_states().len()
    }

    fn output(&self, (core, design): Side<'a>) -> Result<&'a [Net], Error> {
        design.port_of_width(core.input_and_output().1, self.block_bits())
    }

    /// The nets of the state after each round, if they are exposed.
    fn states(&self, (core, design): Side<'a>) -> Result<Vec<&'a [Net]>, Error> {
        let Some(port) = &core.ports.states else {
            return Ok(Vec::new());
        };
        let nets = design.port_of_width(port, self.block_bits() * self.rounds())?;
        Ok(nets.chunks(self.block_bits()).collect())
    }

    /// Proves that the states after this round are equal, if those before it are. The last round
    /// takes in the ciphertext too.
    pub fn round(&self, round: usize) -> Result<Outcome, Error> {
        let mut aig = Aig::default();
        let key = aig.variables(self.key_bits());
        let plaintext = aig.variables(self.block_bits());
        let mut ours = drive::settle(self.ours, &key, &plaintext)?;
        let mut theirs = drive::settle(self.theirs, &key, &plaintext)?;
        let (our_states, their_states) = (self.states(self.ours)?, self.states(self.theirs)?);

        let mut before = plaintext;
        if round > 1 {
            before = theirs.get_from_boundary(&mut aig, their_states[round - 2])?;
            ours.bind_sources(our_states[round - 2], &before);
        }
        let mut expected = ours.get(&mut aig, our_states[round - 1])?;
        let mut actual = theirs.get(&mut aig, their_states[round - 1])?;
        if round == self.rounds() {
            expected.extend(ours.get(&mut aig, self.output(self.ours)?)?);
            actual.extend(theirs.get(&mut aig, self.output(self.theirs)?)?);
        }
        self.decide(aig, [&expected, &actual], [&key, &before], round - 1)
    }

    /// Proves the outputs equal in one step. A core that decrypts must undo the netlist.
    pub fn whole_cipher(&self) -> Result<Outcome, Error> {
        let mut aig = Aig::default();
        let key = aig.variables(self.key_bits());
        let plaintext = aig.variables(self.block_bits());
        let mut ours = drive::settle(self.ours, &key, &plaintext)?;
        let ciphertext = ours.get(&mut aig, self.output(self.ours)?)?;
        let (input, expected) = match self.theirs.0.decrypts {
            true => (&ciphertext, &plaintext),
            false => (&plaintext, &ciphertext),
        };
        let Some(mut theirs) = drive::run(self.theirs, &mut aig, &key, input)? else {
            return Ok(Outcome::Undecided(
                "the core takes too many cycles to unroll".into(),
            ));
        };
        let actual = theirs.get(&mut aig, self.output(self.theirs)?)?;
        self.decide(aig, [expected, &actual], [&key, &plaintext], 0)
    }

    fn decide(
        &self,
        mut aig: Aig,
        [expected, actual]: [&[Literal]; 2],
        [key, state]: [&[Literal]; 2],
        rounds_done: usize,
    ) -> Result<Outcome, Error> {
        let miter = aig.differ(expected, actual);
        match yosys::decide(&aig, miter, self.timeout)? {
            Verdict::Never => Ok(Outcome::Proved),
            Verdict::OutOfTime => Ok(Outcome::out_of_time(self.timeout)),
            Verdict::Sometimes(values) => {
                let key = values.number(key);
                let plaintext = self.plaintext_for(&key, values.number(state), rounds_done)?;
                self.replay(key, plaintext)
            }
        }
    }

    /// The plaintext that leads to a state: the netlist runs on from it, and the software decrypts.
    fn plaintext_for(&self, key: &Value, state: Value, rounds_done: usize) -> Result<Value, Error> {
        if rounds_done == 0 {
            return Ok(state);
        }
        let state = constants(&state, self.block_bits());
        let mut ours = drive::settle(self.ours, &constants(key, self.key_bits()), &state)?;
        ours.bind_sources(self.states(self.ours)?[rounds_done - 1], &state);
        let ciphertext = read(&mut ours, &mut Aig::default(), self.output(self.ours)?)?;
        Ok(self
            .cipher
            .with_key(&Key::new(key.clone()))?
            .decrypt(&ciphertext)?)
    }

    /// Runs both designs whole, since a state that the solver chose may be one that never occurs.
    fn replay(&self, key: Value, plaintext: Value) -> Result<Outcome, Error> {
        let origin = "an input that the solver found".to_owned();
        let cases = [Case::computed(self.cipher, origin, key, plaintext)?];
        let blame = "this is the exported netlist's answer, and the core's is right";
        for (side, note) in [(self.theirs, None), (self.ours, Some(blame))] {
            let (seen, direction) = ([self.observe(side, &cases[0])?], side.0.direction());
            let found =
                compare::first_difference(self.cipher, self.netlist, direction, &cases, &seen)?;
            if let Some(mut difference) = found {
                difference.note = note.map(str::to_owned);
                return Ok(Outcome::Differs(Box::new(difference)));
            }
        }
        let reason = "the solver's counterexample does not occur in a whole run; check which \
                      wires are marked round_boundary";
        Ok(Outcome::Undecided(reason.into()))
    }

    fn observe(&self, side: Side<'a>, case: &Case) -> Result<Observation, Error> {
        let mut aig = Aig::default();
        let key = constants(&case.key, self.key_bits());
        let input = constants(
            side.0.direction().input_and_output(case).0,
            self.block_bits(),
        );
        let mut frame = drive::run(side, &mut aig, &key, &input)?.ok_or_else(unknown_bits)?;
        let mut read = |nets| read(&mut frame, &mut aig, nets);
        Ok(Observation {
            output: read(self.output(side)?)?,
            states: self
                .states(side)?
                .into_iter()
                .map(read)
                .collect::<Result<_, _>>()?,
            fault: None,
        })
    }
}

fn read(frame: &mut Frame<'_>, aig: &mut Aig, nets: &[Net]) -> Result<Value, Error> {
    frame::number(&frame.get(aig, nets)?).ok_or_else(unknown_bits)
}

fn unknown_bits() -> Error {
    let causes = "X or Z bits, an input that is not driven, or a register that is not reset";
    Error::Core(format!(
        "for some input, the core's output depends on {causes}"
    ))
}
