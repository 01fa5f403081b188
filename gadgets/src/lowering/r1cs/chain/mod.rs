//! Checks an S-box's pair of input and output, and does not compute it.
//!
//! ```text
//! q1 = f0 * f1,   q2 = q1 * f2,   ...,   q_last * f_last = 0
//! ```
//!
//! Each `f` is a linear form in 1, the input bits, the output bits and the earlier `q`. It vanishes
//! on its own batch of the table's rows, and on no wrong pair. So if the bits are 0 or 1, the chain
//! holds exactly when the pair is in the table. That is tried on every pair, in the proof's own
//! field, so soundness does not rest on the search or on `known.json`. It is tried each time a chain
//! is made, unless the chain's digest is among those that this file's tests try.

mod forms;
mod search;

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use ark_ff::PrimeField;
use serde::Deserialize;

use super::builder::{Builder, Small};
use crate::Error;
use crate::lowering::plan::SMALL_TABLE_BITS;
use crate::netlist::Table;
use crate::tuning::Tuning;
use forms::Factors;

/// The search's results for the ciphers that ship. They save its seconds, and pin the circuits.
#[derive(Deserialize)]
struct Known {
    table: Vec<u16>,
    batches: Vec<Vec<usize>>,
}

fn known_chains(tuning: &Tuning) -> Vec<Known> {
    serde_json::from_str(tuning.known_chains).expect("valid JSON")
}

/// The digests of the known tables' chains on Groth16's two curves. Trying AES's 65,536 pairs
/// takes longer than a proof.
const TRIED: [&str; 4] = [
    "33436221e672614e84d40d971d443555f5965ac0b21a8958803938704ddc67bb",
    "9bb887f4aaebb5f46c82b34859edf56d13724c7e753a9bbc42dc6ead02289ef3",
    "de8f94e06049dab3fa1dbe768424ee5cdea6d4e06bd64aeb91216e9e92efc77f",
    "3cf75585712ec705b81d66fd24360800638a8cdc9f688a0fe813b341c086cca5",
];

/// A table, and the effort spent on it.
type Search = (Table, usize);

/// The searches of this process, since a table is often priced and then lowered.
static SEARCHED: LazyLock<Mutex<HashMap<Search, Vec<Vec<usize>>>>> = LazyLock::new(Mutex::default);
const MAX_REMEMBERED: usize = 256;

fn batches(table: &Table, tuning: &Tuning) -> Vec<Vec<usize>> {
    let square = table.output_bits() == table.input_bits();
    if let Some(known) = known_chains(tuning)
        .into_iter()
        .find(|known| square && known.table == table.entries())
    {
        return known.batches;
    }
    let search = (table.clone(), tuning.chain_effort);
    if let Some(found) = SEARCHED
        .lock()
        .ok()
        .and_then(|all| all.get(&search).cloned())
    {
        return found;
    }
    let found = search::batches(table, tuning.chain_effort);
    if let Ok(mut all) = SEARCHED.lock()
        && all.len() < MAX_REMEMBERED
    {
        all.insert(search, found.clone());
    }
    found
}

impl Table {
    /// The R1CS constraints of one lookup, on inputs that are known to be bits. Those that hold
    /// its outputs to 0 or 1 are included.
    pub fn constraints(&self) -> usize {
        self.tuned_constraints(&Tuning::V1)
    }

    pub(crate) fn tuned_constraints(&self, tuning: &Tuning) -> usize {
        self.constraints_with(|| batches(self, tuning).len())
    }

    /// The constraints if every factor takes a full batch, which needs no search.
    pub(crate) fn estimated_constraints(&self) -> usize {
        self.constraints_with(|| search::fewest_factors(self))
    }

    fn constraints_with(&self, factors: impl FnOnce() -> usize) -> usize {
        match self.input_bits() {
            inputs @ ..=SMALL_TABLE_BITS => (1 << inputs) - inputs - 1,
            _ => self.output_bits() + factors().max(2) - 1,
        }
    }

    pub(crate) fn with_known_chains(tuning: &Tuning) -> impl Iterator<Item = Self> {
        let table =
            |known: &Known| Self::new(known.table.clone(), known.table.len().ilog2() as usize);
        known_chains(tuning)
            .into_iter()
            .filter_map(move |known| table(&known).ok())
    }
}

pub(super) struct Chain<F> {
    forms: Vec<Vec<F>>,
}

impl<F: PrimeField> Chain<F> {
    pub(super) fn new(table: &Table, tuning: &Tuning) -> Result<Self, Error> {
        Self::from_batches(table, &batches(table, tuning))
    }

    fn from_batches(table: &Table, batches: &[Vec<usize>]) -> Result<Self, Error> {
        let is_sound = |factors: &Factors<F>| {
            TRIED.contains(&&*factors.digest().to_hex()) || factors.accept_exactly_the_table()
        };
        let sound = Factors::solve(table, batches).filter(is_sound);
        let refusal = || Error::Table("no chain checks this table in this field".into());
        Ok(Self {
            forms: sound.ok_or_else(refusal)?.forms,
        })
    }

    /// `pair` is the input bits and then the output bits, all known to be 0 or 1.
    pub(super) fn constrain(&self, cs: &mut Builder<F>, pair: Vec<Small>) {
        let mut variables: Vec<Small> = [Small::constant(1)].into_iter().chain(pair).collect();
        let row = |cs: &Builder<F>, form: &[F], variables: &[Small]| {
            let mut row = Vec::new();
            for (&coefficient, variable) in form.iter().zip(variables) {
                row.extend(variable.0.iter().map(|&(small, wire)| match small {
                    1 => (coefficient, wire),
                    _ => (coefficient * cs.integer(small), wire),
                }));
            }
            row
        };
        let mut product = row(cs, &self.forms[0], &variables);
        let Some((last, inner)) = self.forms[1..].split_last() else {
            return cs.constrain_zero("table check", product);
        };
        for form in inner {
            let q = cs.product("table chain", row(cs, form, &variables), product);
            variables.push(Small::wire(q));
            product = vec![(F::ONE, q)];
        }
        cs.constrain(
            "table check",
            [row(cs, last, &variables), product, Vec::new()],
        );
    }
}

#[cfg(test)]
mod tests {
    use ark_bn254::Fr;

    use super::*;

    static KNOWN: LazyLock<Vec<Known>> = LazyLock::new(|| known_chains(&Tuning::V1));

    fn table(known: &Known) -> Table {
        Table::new(known.table.clone(), known.table.len().ilog2() as usize).unwrap()
    }

    #[test]
    fn the_search_finds_the_known_batches() {
        assert!(!KNOWN.is_empty());
        for known in KNOWN.iter() {
            assert_eq!(
                search::batches(&table(known), Tuning::V1.chain_effort),
                known.batches
            );
        }
    }

    fn tried<F: PrimeField>(known: &Known) -> String {
        let table = table(known);
        let factors = Factors::<F>::solve(&table, &known.batches).unwrap();
        assert!(factors.accept_exactly_the_table());
        factors.digest().to_string()
    }

    #[test]
    fn each_chain_that_is_taken_as_tried_accepts_exactly_its_table() {
        let fields = [tried::<ark_bls12_381::Fr>, tried::<Fr>];
        let digests = KNOWN
            .iter()
            .flat_map(|known| fields.map(|tried| tried(known)));
        assert_eq!(digests.collect::<Vec<_>>(), TRIED);
    }

    #[test]
    fn batches_that_miss_a_row_or_admit_a_wrong_pair_are_refused() {
        let (table, batches) = (table(&KNOWN[0]), &KNOWN[0].batches);
        assert!(Chain::<Fr>::from_batches(&table, batches).is_ok());
        assert!(Chain::<Fr>::from_batches(&table, &batches[..batches.len() - 1]).is_err());
        // These rows have their top input bit in common, and so have many wrong pairs.
        let mut loose = vec![(0..32).collect(), (32..64).collect()];
        loose.extend(batches.iter().cloned());
        assert!(Chain::<Fr>::from_batches(&table, &loose).is_err());
    }
}
