//! Chooses which windows become tables.
//!
//! Each different table costs a search for its R1CS chain and rows in a Plonkish lookup, so only a
//! few are allowed. A first pass, on estimated costs, shows which would save most. The second uses
//! those alone, at their true costs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use super::canonical::Canonical;
use super::cuts::Cutter;
use super::window::{Graph, Window};
use crate::boolean::Circuit;
use crate::netlist::{Bit, Table};
use crate::tuning::Tuning;

/// A table in place of some gates.
pub(super) struct Replacement {
    /// The table's inputs.
    pub(super) leaves: Vec<Bit>,
    pub(super) table: Option<Arc<Table>>,
    pub(super) gates: Vec<usize>,
    /// Each gate that is still needed, as a sum of some of: 1, the leaves, the table's outputs.
    pub(super) exports: Vec<(usize, Vec<usize>)>,
}

/// The table that stands for all those of its canonical form.
struct Model {
    table: Arc<Table>,
    canonical: Rc<Canonical>,
    constraints: usize,
}

struct Cover<'a> {
    tuning: &'a Tuning,
    circuit: &'a Circuit,
    graph: Graph<'a>,
    cutter: Cutter<'a>,
    cuts: HashMap<usize, Vec<Vec<usize>>>,
    forms: HashMap<Table, Rc<Canonical>>,
}

pub(super) fn choose(circuit: &Circuit, tuning: &Tuning) -> Vec<Replacement> {
    let mut cover = Cover {
        tuning,
        circuit,
        graph: Graph::new(circuit),
        cutter: Cutter::new(circuit, tuning.import.cone_gates),
        cuts: HashMap::new(),
        forms: HashMap::new(),
    };
    let models = cover.models();
    let model = |cover: &mut Cover, table: &Table| {
        let form = cover.canonical(table);
        Some((models.get(&form.entries)?, form))
    };
    let windows = cover.pass(|cover, table| Some(model(cover, table)?.0.constraints));
    let replace = |(_, cut, window): (usize, Vec<usize>, Window)| {
        let (mut leaves, mut table): (Vec<Bit>, _) =
            (cut.iter().copied().map(Bit::at).collect(), None);
        if let Some(own) = &window.table {
            let (model, form) = model(&mut cover, own)?;
            for (&(to, a), &(from, b)) in model.canonical.inputs.iter().zip(&form.inputs) {
                leaves[to] = Bit::at(cut[from]).flip_if(a != b);
            }
            table = Some(Arc::clone(&model.table));
        }
        let exports = window.sums(&leaves, table.as_deref())?;
        Some(Replacement {
            leaves,
            table,
            gates: window.gates,
            exports,
        })
    };
    windows.into_iter().filter_map(replace).collect()
}

impl Cover<'_> {
    fn canonical(&mut self, table: &Table) -> Rc<Canonical> {
        let form = self.forms.entry(table.clone());
        Rc::clone(form.or_insert_with(|| Rc::new(Canonical::of(table))))
    }

    /// The tables to allow, by canonical form.
    fn models(&mut self) -> HashMap<Vec<u16>, Model> {
        let (tuning, limits) = (self.tuning, &self.tuning.import);
        // An S-box of our own ciphers takes its usual form, for which no search is needed.
        let mut savings: BTreeMap<Vec<u16>, (usize, Table)> = Table::with_known_chains(tuning)
            .map(|table| (self.canonical(&table).entries.clone(), (0, table)))
            .collect();
        for (saving, _, window) in self.pass(|_, table| Some(table.estimated_constraints())) {
            if let Some(table) = window.table {
                let form = self.canonical(&table).entries.clone();
                savings.entry(form).or_insert((0, table)).0 += saving;
            }
        }
        let mut ranked: Vec<(usize, Table)> = savings.into_values().collect();
        ranked.sort_by_key(|&(saving, _)| Reverse(saving));
        let (mut models, mut room) = (HashMap::new(), limits.max_pairs);
        for (saving, table) in ranked {
            let pairs = table.entries().len() << table.output_bits();
            if models.len() < limits.max_tables
                && pairs <= room
                && saving * limits.pairs_per_saving >= pairs
            {
                room -= pairs;
                let (canonical, constraints) =
                    (self.canonical(&table), table.tuned_constraints(tuning));
                let form = canonical.entries.clone();
                models.insert(
                    form,
                    Model {
                        table: Arc::new(table),
                        canonical,
                        constraints,
                    },
                );
            }
        }
        models
    }

    /// From the last AND backwards, takes the window behind each that saves most, if any does.
    /// Each comes with its saving and its cut.
    fn pass(
        &mut self,
        price: impl Fn(&mut Self, &Table) -> Option<usize>,
    ) -> Vec<(usize, Vec<usize>, Window)> {
        let circuit = self.circuit;
        let (mut taken, mut chosen) = (vec![false; circuit.wires()], Vec::new());
        let mut pinned = taken.clone();
        for seed in (0..circuit.wires())
            .rev()
            .filter(|&wire| circuit.is_and(wire))
        {
            if taken[seed]
                || (self.cuts.len() == self.tuning.import.max_seeds
                    && !self.cuts.contains_key(&seed))
            {
                continue;
            }
            let cuts = self
                .cuts
                .entry(seed)
                .or_insert_with(|| self.cutter.cuts(seed))
                .clone();
            let candidate = |cut: Vec<usize>| {
                let window = self.graph.window(&cut, &taken, &pinned)?;
                window.gates.binary_search(&seed).ok()?;
                let cost = window
                    .table
                    .as_ref()
                    .map_or(Some(0), |table| price(self, table))?;
                (window.worth > 2 * cost).then(|| (window.worth - 2 * cost, cut, window))
            };
            let candidates = cuts.into_iter().rev().filter_map(candidate);
            if let Some(best) = candidates.max_by_key(|(saving, ..)| *saving) {
                best.2.gates.iter().for_each(|&wire| taken[wire] = true);
                best.1.iter().for_each(|&leaf| pinned[leaf] = true);
                chosen.push(best);
            }
        }
        chosen
    }
}
