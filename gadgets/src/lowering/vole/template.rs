//! A netlist that makes no calls, lowered once for all the calls to it.

use std::collections::HashMap;
use std::sync::Arc;

use super::code::{Code, Lookup, Step};
use super::digest::{Kind, Record};
use super::inversion::NORM_BITS;
use super::rule::{Relation, Rule};
use super::{Lowering, MAX_WITNESS_BITS, check_boolean, check_limit};
use crate::Error;
use crate::netlist::{Bit, Gate, Netlist, Node, Word};

/// Its wires are the netlist's, and then those that the lowering adds. Every output has degree 1.
#[derive(Default)]
pub(super) struct Template {
    pub(super) wires: usize,
    pub(super) inputs: Vec<Bit>,
    /// The width of the first input, if there is a second.
    pub(super) key_bits: usize,
    pub(super) outputs: Vec<Bit>,
    /// What depends on the key alone, and the rest.
    pub(super) key: Section,
    pub(super) body: Section,
    /// The outputs that the caller gives, each with the wire that takes it.
    pub(super) given: Vec<(usize, u32)>,
    /// Finds the bits that those replace, before the body is checked.
    pub(super) solution: Code,
    pub(super) degree: usize,
    pub(super) digest: [u8; 32],
}

#[derive(Default)]
pub(super) struct Section {
    pub(super) committed: Vec<u32>,
    pub(super) code: Code,
    pub(super) constraints: usize,
    /// For equations over GF(2), and over GF(2^8): the constraint being filled and the room left.
    open: [(usize, usize); 2],
}

/// A gate that the outputs need, and its rule if it is a table.
type Live<'a> = (&'a Node, Option<Arc<Rule>>);

impl Template {
    pub(super) fn new(lowering: &Lowering, netlist: &Netlist) -> Result<Self, Error> {
        check_boolean(netlist)?;
        let bits = |words: &[Word]| words.iter().flat_map(Word::bits).copied().collect();
        let mut template = Self {
            wires: netlist.bit_count,
            inputs: bits(&netlist.inputs),
            key_bits: match &netlist.inputs[..] {
                [key, _, ..] => key.bits().len(),
                _ => 0,
            },
            outputs: bits(&netlist.outputs),
            degree: 2,
            ..Self::default()
        };
        let mut record = Record::default();
        record.number(template.key_bits).bits(&template.inputs);

        let (live, stays_linear) = look_back(lowering, netlist, &template.outputs)?;
        let mut in_body = vec![false; netlist.bit_count];
        let mut quadratic = in_body.clone();
        for input in &template.inputs[template.key_bits..] {
            in_body[input.index()] = true;
        }
        for (node, rule) in live.iter().rev() {
            let reads = |marked: &[bool]| operands(node).iter().any(|bit| marked[bit.index()]);
            let (is_body, reads_quadratic) = (reads(&in_body), reads(&quadratic));
            // Round keys of degree 2 would deny the norm to every table that they reach.
            let by_norm = rule.as_ref().is_some_and(|rule| rule.has_norm())
                && is_body
                && !reads_quadratic
                && !stays_linear[node.bits.clone()].contains(&true);
            in_body[node.bits.clone()].fill(is_body);
            quadratic[node.bits.clone()].fill(by_norm || reads_quadratic && rule.is_none());
            template.add(node, rule.as_ref(), is_body, by_norm, &mut record);
        }
        let committed = template.key.committed.len() + template.body.committed.len();
        check_limit(committed, MAX_WITNESS_BITS, "witness bits")?;

        record.kind(Kind::End).bits(&template.outputs);
        for (output, place) in template.eliminate() {
            record.number(output).number(place);
        }
        template.digest = record.digest();
        Ok(template)
    }

    fn add(
        &mut self,
        node: &Node,
        rule: Option<&Arc<Rule>>,
        is_body: bool,
        by_norm: bool,
        record: &mut Record,
    ) {
        let section = match is_body {
            true => &mut self.body,
            false => &mut self.key,
        };
        let (inputs, results) = (operands(node), node.bits.clone().map(Bit::at));
        let mut fresh = |count: usize| {
            self.wires += count;
            self.wires - count
        };
        match (&node.gate, rule) {
            (Gate::Matrix(matrix, _), _) => {
                record.matrix(matrix, inputs);
                section.code.product(matrix, inputs, results.collect());
            }
            (_, None) => {
                record.kind(Kind::Xor).bits(inputs);
                let terms = inputs.iter().copied();
                section.code.sum(Bit::at(node.bits.start), terms);
            }
            (_, Some(rule)) => {
                let kind = [Kind::Table, Kind::TableByNorm][usize::from(by_norm)];
                record.kind(kind).bytes(&rule.digest).bits(inputs);
                let outputs = match rule.sums {
                    Some(_) => fresh(rule.outputs),
                    None => node.bits.start,
                };
                let norm = by_norm.then(|| fresh(NORM_BITS));
                let degree = section.lookup(rule, inputs, outputs, norm);
                self.degree = self.degree.max(degree);
                if let Some(sums) = &rule.sums {
                    let kept = (outputs..outputs + rule.outputs).map(Bit::at);
                    let terms = [&[Bit::ONE], inputs, &kept.collect::<Vec<_>>()].concat();
                    for (result, sum) in results.zip(sums) {
                        let sum = sum.iter().map(|&place| terms[place]);
                        section.code.sum(result, sum);
                    }
                }
            }
        }
        record.number(node.bits.start);
    }
}

impl Section {
    /// Commits and checks a table, and returns the degree that this needs.
    ///
    /// Equations share a constraint as the multiples of different powers of x. That is sound because
    /// the witness is bits: 128 such powers are independent over GF(2), and 16 over GF(2^8).
    fn lookup(
        &mut self,
        rule: &Arc<Rule>,
        inputs: &[Bit],
        outputs: usize,
        norm: Option<usize>,
    ) -> usize {
        if rule.outputs == 0 {
            return 0;
        }
        let (field, capacity, count, degree) = match (&rule.relation, norm) {
            (Relation::Equations(equations), _) => (0, 128, equations.count, equations.degree),
            // Only a norm makes inputs of degree 2, so it answers for their readers' degree too.
            (Relation::Inversion(_), Some(_)) => (1, 16, 1, 3),
            (Relation::Inversion(_), None) => (1, 16, 2, 2),
        };
        let (constraint, room) = &mut self.open[field];
        if *room < count {
            (*constraint, *room) = (self.constraints, capacity);
            self.constraints += 1;
        }
        self.code.steps.push(Step::Lookup(Lookup {
            rule: Arc::clone(rule),
            inputs: self.code.operands.len() as u32,
            outputs: outputs as u32,
            norm: norm.map(|first| first as u32),
            constraint: *constraint as u32,
            shift: (capacity - *room) as u8,
        }));
        *room -= count;
        self.code.operands.extend(inputs);
        let committed = norm.map_or(outputs..outputs + rule.outputs, |n| n..n + NORM_BITS);
        self.committed.extend(committed.map(|wire| wire as u32));
        degree
    }
}

/// The gates that the outputs need, last first, and which wires must have degree 1: those that
/// reach an output, or a table that is no inversion, through linear gates alone.
fn look_back<'a>(
    lowering: &Lowering,
    netlist: &'a Netlist,
    outputs: &[Bit],
) -> Result<(Vec<Live<'a>>, Vec<bool>), Error> {
    let mut needed = vec![false; netlist.bit_count];
    outputs.iter().for_each(|bit| needed[bit.index()] = true);
    let mut stays_linear = needed.clone();
    let (mut live, mut rules) = (Vec::new(), HashMap::new());
    for node in netlist.nodes.iter().rev() {
        if !needed[node.bits.clone()].contains(&true) {
            continue;
        }
        let rule = match &node.gate {
            Gate::Table(table, _) => Some(match rules.get(&Arc::as_ptr(table)) {
                Some(rule) => Arc::clone(rule),
                None => {
                    let rule = lowering.rule(table)?;
                    rules.insert(Arc::as_ptr(table), Arc::clone(&rule));
                    rule
                }
            }),
            _ => None,
        };
        let linear = match &rule {
            Some(rule) => !rule.has_norm(),
            None => stays_linear[node.bits.clone()].contains(&true),
        };
        for operand in operands(node) {
            needed[operand.index()] = true;
            stays_linear[operand.index()] |= linear;
        }
        live.push((node, rule));
    }
    Ok((live, stays_linear))
}

fn operands(node: &Node) -> &[Bit] {
    match &node.gate {
        Gate::Xor(bits) | Gate::Matrix(_, bits) | Gate::Table(_, bits) => bits,
        _ => unreachable!("a template has no calls and no field elements"),
    }
}
