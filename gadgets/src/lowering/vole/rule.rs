//! What one table commits, and how that is checked.

use super::digest::Record;
use super::equations::{Equations, Graph};
use super::inversion::Inversion;
use super::{MAX_DEGREE, check_limit};
use crate::Error;
use crate::netlist::Table;

/// What holds between a table's inputs and its committed outputs, and for no other pair.
pub enum Relation {
    /// Equations over GF(2).
    Equations(Equations),
    /// Equations over GF(2^8).
    Inversion(Inversion),
}

pub(super) struct Rule {
    pub(super) inputs: usize,
    /// The outputs that are kept: those that are no sum of 1, inputs and earlier outputs.
    pub(super) outputs: usize,
    /// Unless all are kept, each of the table's outputs as places in the list of 1, the inputs and
    /// the kept outputs.
    pub(super) sums: Option<Vec<Vec<usize>>>,
    /// For each input, the kept outputs and then any norm, in 16 bits. A word holds four entries.
    pub(super) entries: Vec<u64>,
    pub(super) relation: Relation,
    pub(super) digest: [u8; 32],
}

impl Rule {
    pub(super) fn new(table: &Table) -> Result<Self, Error> {
        let (inputs, all_outputs) = (table.input_bits(), table.output_bits());
        let (kept, sums) = split_outputs(table);
        let keep = |entry: &u16| kept.iter().rfold(0, |bits, k| bits << 1 | entry >> k & 1);
        let mut entries: Vec<u16> = table.entries().iter().map(keep).collect();
        let outputs = kept.len();

        let mut record = Record::default();
        record.number(inputs).number(all_outputs);
        for &entry in table.entries() {
            record.number(entry.into());
        }
        let is_byte_to_byte = (inputs, outputs) == (8, 8);
        let relation = match is_byte_to_byte.then(|| Inversion::find(&entries)).flatten() {
            Some((inversion, norms)) => {
                for (entry, norm) in entries.iter_mut().zip(norms) {
                    *entry |= u16::from(norm) << 8;
                }
                inversion.record(record.number(1));
                Relation::Inversion(inversion)
            }
            None => {
                let entries = &entries;
                let equations = Equations::of(Graph { entries, outputs });
                check_limit(equations.degree, MAX_DEGREE, "factors in a table's terms")?;
                equations.record(record.number(0));
                Relation::Equations(equations)
            }
        };
        let pack = |four: &[u16]| four.iter().rfold(0, |word, &e| word << 16 | u64::from(e));
        Ok(Self {
            inputs,
            outputs,
            sums: (outputs < all_outputs).then_some(sums),
            entries: entries.chunks(4).map(pack).collect(),
            relation,
            digest: record.digest(),
        })
    }

    /// Whether its inputs may have degree 2, and it may commit a norm when they do not.
    pub(super) fn has_norm(&self) -> bool {
        matches!(self.relation, Relation::Inversion(_)) && self.sums.is_none()
    }
}

/// The outputs to keep, and every output as a sum.
fn split_outputs(table: &Table) -> (Vec<usize>, Vec<Vec<usize>>) {
    let graph = Graph {
        entries: table.entries(),
        outputs: table.output_bits(),
    };
    let variables = (0..graph.variables()).map(|variable| 1 << variable);
    let dependencies = graph.dependencies(&[0].into_iter().chain(variables).collect::<Vec<_>>());
    let first = 1 + graph.inputs();
    let sum_for = |k: usize| {
        let mut sums = dependencies.iter().filter_map(|sum| sum.split_last());
        sums.find_map(|(&own, terms)| (own == first + k).then(|| terms.to_vec()))
    };
    let outputs = 0..graph.outputs;
    let kept: Vec<usize> = outputs.clone().filter(|&k| sum_for(k).is_none()).collect();
    let renumber = |place: usize| place.min(first) + kept.partition_point(|k| first + k < place);
    let sum = |k| {
        let terms = sum_for(k).unwrap_or_else(|| vec![first + k]);
        terms.into_iter().map(renumber).collect()
    };
    let sums = outputs.map(sum).collect();
    (kept, sums)
}
