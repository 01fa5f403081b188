//! Why a whole S-box resists probes, and the check of that argument's one condition.
//!
//! The argument is the composition of affine and strongly non-interferent (SNI) gadgets by Barthe
//! et al. ("Strong Non-Interference and Type-Directed Higher-Order Masking", CCS 2016), with all
//! inputs taken as one sharing. Call the inputs together a *source*, and likewise the result of
//! each AND or refresh.
//!
//! **If no source reaches both operands of an AND through sums alone, the S-box is PINI** at order
//! `t = shares - 1` (Cassiers and Standaert, "Trivially and Efficiently Composing Masked Gadgets
//! with Probe Isolating Non-Interference"). That is, `p` probes inside it and the outputs' shares
//! at a set `A` of indices, with `p + |A| <= t`, can be simulated from the inputs' shares at `A`
//! and at `p` more indices. Their theorem is that any circuit of PINI gadgets is PINI, and so
//! resists `t` probes: here, a cipher made of these S-boxes and of sharewise linear layers.
//!
//! Simulate the steps from the last to the first, keeping the indices wanted of each sharing.
//!
//! - A sum with `k` probes wants of every term the *same* indices: those wanted of its result, and
//!   the `k` probed ones. Sets that meet again at a source therefore coincide, which is why a sum
//!   of dependent values needs no refresh.
//! - An SNI gadget with `k` probes wants `k` indices of each operand, whatever is wanted of its
//!   result, provided that the two numbers add up to at most `t`. An AND's two sets may *differ*.
//!
//! By the condition, a source gets at most one set from each later step, and `A`. So it is asked
//! for no more than `|A|` indices plus one for each later probe. That is the proviso for an SNI
//! gadget, and the claim for the inputs. A probe on a word is one probe in each of 32 independent
//! lanes.
//!
//! The check follows those sets backwards through the steps as they are printed. It shares nothing
//! with the rule that placed the refreshes.

use std::collections::{BTreeSet, HashMap};

use super::program::{Action, Place, Program};

/// Sets of indices, each named by an AND's step and the side of its operand. Other steps make only
/// one set each, which cannot be counted twice.
type Wanted = BTreeSet<(usize, usize)>;

/// Fails with the step of an AND that asks one source for two sets of indices.
pub fn check(program: &Program) -> Result<(), usize> {
    let mut wanted: HashMap<Place, Wanted> = HashMap::new();
    for (number, step) in program.steps.iter().enumerate().rev() {
        let of_result = wanted.remove(&step.target).unwrap_or_default();
        if step.action != Action::Sum {
            check_source(&of_result)?;
        }
        for (side, &operand) in step.operands.iter().enumerate() {
            let of_operand = wanted.entry(operand).or_default();
            match step.action {
                Action::Sum => of_operand.extend(&of_result),
                Action::And => _ = of_operand.insert((number, side)),
                Action::Refresh => {}
            }
        }
    }
    // The constant is public, and whatever else no step wrote came from the caller.
    wanted.remove(&Place::One);
    check_source(&wanted.into_values().flatten().collect())
}

fn check_source(wanted: &Wanted) -> Result<(), usize> {
    let twice = |&&(step, side): &&(usize, usize)| side == 0 && wanted.contains(&(step, 1));
    wanted.iter().find(twice).map_or(Ok(()), |set| Err(set.0))
}
