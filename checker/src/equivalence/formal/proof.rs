//! The steps of a proof, from the cheapest to the dearest.

use std::time::Duration;

use keyproof_ciphers::{Key, Value};
use keyproof_gadgets::hdl::{Aig, Design, Literal, Node};
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::drive::{Pins, Run, Stop, values};
use super::matching::Matching;
use super::miter::{differ, substituted};
use super::solver::{self, Assignment, Verdict};
use super::{Claim, Outcome, model};
use crate::equivalence::Error;
use crate::equivalence::cases::Case;

const FOUND: &str = "an input that the solver found";
/// Each is 64 inputs. Together they meet every entry of an 8-bit S-box.
const RANDOM_BATCHES: usize = 64;
/// How many rare signals the solver tries to set, and for how long each.
const RARE_SIGNALS: usize = 4;
const RARE_SIGNAL_TIME: Duration = Duration::from_secs(10);

/// A core as functions of its key and its input, which are the graph's first variables.
pub struct Proof<'a> {
    pub claim: &'a Claim<'a>,
    pins: Pins<'a>,
    pub aig: Aig,
    key: Vec<Literal>,
    input: Vec<Literal>,
    pub run: Run,
    /// True where the core is late or shows an X.
    pub failure: Literal,
}

impl Claim<'_> {
    /// How many of the first rounds are proved, and the outcome for the whole cipher.
    pub(super) fn decide(
        &self,
        design: &Design,
        by_rounds: bool,
    ) -> Result<(usize, Outcome), Error> {
        let (pins, mut aig) = (
            Pins {
                claim: self,
                design,
            },
            Aig::default(),
        );
        let (key, input) = (
            aig.variables(self.key_bits()),
            aig.variables(self.block_bits()),
        );
        let run = match pins.run(&mut aig, &key, &input) {
            Ok(run) => run,
            Err(Stop::Limit(reason)) => return Ok((0, Outcome::Undecided(reason.into()))),
            Err(Stop::Failed(error)) => return Err(error),
        };
        let sampled = pins.sample(&aig, &run)?;
        let failure = run.failure(&mut aig);
        let mut proof = Proof {
            claim: self,
            pins,
            aig,
            key,
            input,
            run,
            failure,
        };
        if let Some(outcome) = sampled.clone().filter(|_| !by_rounds) {
            return Ok((0, outcome));
        }
        let matching = proof.sweep();
        let rounds_proved = matching.states.min(self.rounds().saturating_sub(1));
        match (sampled, &matching.mismatch) {
            (Some(outcome), _) => Ok((rounds_proved, outcome)),
            (None, None) => Ok((self.rounds(), Outcome::Proved)),
            (None, Some(_)) => proof.solve(&matching, by_rounds.then_some(rounds_proved)),
        }
    }
}

impl Proof<'_> {
    /// What the sweep left: the rounds from a given one on, or else the whole cipher.
    fn solve(
        &mut self,
        matching: &Matching,
        rounds_proved: Option<usize>,
    ) -> Result<(usize, Outcome), Error> {
        let mismatch = matching.mismatch.as_deref().unwrap_or_default();
        let explained = |outcome| match outcome {
            Outcome::Undecided(reason) => Outcome::Undecided(format!("{mismatch}; {reason}")),
            other => other,
        };
        let (core_size, output) = (self.aig.size(), values(&self.run.output));
        let plaintext = if self.claim.core.decrypts {
            &output
        } else {
            &self.input
        };
        let Some(ours) = model::encrypt(&mut self.aig, self.claim.netlist, [&self.key, plaintext])
        else {
            return Ok((
                0,
                explained(Outcome::Undecided("the cipher has no model in bits".into())),
            ));
        };
        let mut theirs = vec![if self.claim.core.decrypts {
            self.input.clone()
        } else {
            output
        }];
        theirs.extend(self.run.states.iter().map(|state| values(state)));
        let wrong = differ(
            &mut self.aig,
            &ours[..theirs.len()].concat(),
            &theirs.concat(),
        );
        let miter = self.aig.or(wrong, self.failure);

        if !matching.never_fails {
            match self.settle(self.failure, Self::own_input)? {
                Outcome::Proved => {}
                other => return Ok((0, explained(other))),
            }
        }
        let Some(first) = rounds_proved else {
            let found = self.search(miter, core_size, &matching.is_fixed)?;
            return Ok((
                0,
                explained(found.map_or_else(|| self.settle(wrong, Self::own_input), Ok)?),
            ));
        };
        for done in first..self.claim.rounds() {
            match self.round(done, &ours, &theirs)? {
                Outcome::Proved => {}
                other => return Ok((done, explained(other))),
            }
        }
        Ok((self.claim.rounds(), Outcome::Proved))
    }

    fn own_input(&self, found: &Assignment) -> Result<Vec<Case>, Error> {
        Ok(vec![self.claim.case(
            FOUND,
            found.number(&self.key),
            found.number(&self.input),
        )?])
    }

    /// Proves that a miter is never true, or replays the cases that a counterexample suggests.
    fn settle(
        &self,
        miter: Literal,
        cases: impl Fn(&Self, &Assignment) -> Result<Vec<Case>, Error>,
    ) -> Result<Outcome, Error> {
        let found = match solver::decide(&self.aig, miter, self.claim.timeout)? {
            Verdict::Never => return Ok(Outcome::Proved),
            Verdict::OutOfTime => {
                return Ok(Outcome::Undecided(Outcome::out_of_time(self.claim.timeout)));
            }
            Verdict::Sometimes(found) => found,
        };
        for case in cases(self, &found)? {
            if let Some(outcome) = self.pins.replay(case)? {
                return Ok(outcome);
            }
        }
        Ok(Outcome::Undecided(
            "the solver's counterexample does not occur in a whole run".into(),
        ))
    }

    /// Proves that the states after a round are equal, if those before it are. The last round takes
    /// in the ciphertext too. Each list has the ciphertext, and then the states.
    fn round(
        &mut self,
        done: usize,
        ours: &[Vec<Literal>],
        theirs: &[Vec<Literal>],
    ) -> Result<Outcome, Error> {
        let compared = if done + 1 == self.claim.rounds() {
            2
        } else {
            1
        } * self.claim.block_bits();
        let [mut ours_after, mut theirs_after] =
            [ours, theirs].map(|words| [&words[done + 1][..], &words[0]].concat());
        if done > 0 {
            // New variables in place of the core's earlier rounds only add behaviours.
            let earlier = self.aig.cone(&theirs[done]);
            let marked = self
                .run
                .boundaries
                .iter()
                .filter(|bit| earlier.binary_search(&bit.node()).is_ok());
            let mut cut: Vec<_> = marked.copied().collect();
            if cut.is_empty() {
                cut = theirs[done].clone();
            }
            let cut: Vec<_> = cut
                .into_iter()
                .map(|bit| (bit, self.aig.variable()))
                .collect();
            let before = substituted(&mut self.aig, &theirs[done], &cut);
            theirs_after = substituted(&mut self.aig, &theirs_after[..compared], &cut);
            let equal: Vec<_> = ours[done].iter().copied().zip(before).collect();
            ours_after = substituted(&mut self.aig, &ours_after, &equal);
        }
        let miter = differ(
            &mut self.aig,
            &ours_after[..compared],
            &theirs_after[..compared],
        );
        // The solver chose a plaintext, and apart from it a state. Either may be what sets off a fault.
        self.settle(miter, |proof, found| {
            let key = found.number(&proof.key);
            let ciphertext = found.number(&ours_after[proof.claim.block_bits()..]);
            let leading_there = proof
                .claim
                .cipher
                .with_key(&Key::new(key.clone()))?
                .decrypt(&ciphertext)?;
            let mut cases = proof.own_input(found)?;
            cases.push(proof.claim.case(FOUND, key, leading_there)?);
            Ok(cases)
        })
    }

    /// Looks for a wrong answer where a whole miter would be too hard: on random inputs, and then by
    /// setting each signal of the core that none of those set, as the trigger of a back door is.
    fn search(
        &self,
        miter: Literal,
        core_size: usize,
        is_fixed: &[bool],
    ) -> Result<Option<Outcome>, Error> {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut seen = vec![[false; 2]; core_size];
        for _ in 0..RANDOM_BATCHES {
            let simulated = self.aig.simulate(|_| random.next_u64());
            if miter.lanes(&simulated) != 0 {
                let lane = miter.lanes(&simulated).trailing_zeros() as usize;
                let [key, input]: [Value; 2] =
                    [&self.key, &self.input].map(|word| solver::number(word, &simulated, lane));
                return self.pins.replay(self.claim.case(
                    "an input that the proof tried",
                    key,
                    input,
                )?);
            }
            for (seen, lanes) in seen.iter_mut().zip(simulated) {
                *seen = [seen[0] || lanes != !0, seen[1] || lanes != 0];
            }
        }
        let is_rare = |index: usize| index > 0 && seen[index] != [true; 2];
        let roots: Vec<_> = self.run.signals().map(|signal| signal.value).collect();
        let common = self
            .aig
            .cone(&roots)
            .into_iter()
            .filter(|&index| !is_rare(index));
        let mut rare = Vec::new();
        for bit in common
            .map(|index| self.aig.node(index))
            .flat_map(Node::operands)
        {
            let index = bit.node();
            let is_new = is_fixed.get(index) != Some(&true) && !rare.contains(&index);
            if is_rare(index) && is_new && rare.len() < RARE_SIGNALS {
                rare.push(index);
            }
        }
        for index in rare {
            let goal = Literal::of_node(index).flip_if(seen[index][1]);
            if let Verdict::Sometimes(found) =
                solver::decide(&self.aig, goal, self.claim.timeout.min(RARE_SIGNAL_TIME))?
                && let Some(outcome) = self.pins.replay(self.own_input(&found)?.remove(0))?
            {
                return Ok(Some(outcome));
            }
        }
        Ok(None)
    }
}
