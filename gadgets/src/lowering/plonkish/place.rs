//! Gives each gate of a plan its cells.

use std::collections::HashMap;

use halo2_proofs::pasta::Fp;
use halo2_proofs::pasta::group::ff::Field;

use super::gates::{Setting, Slot, TAG_SHIFT};
use super::layers::{Group, Layers};
use super::shape::Shape;
use super::to_field;
use crate::netlist::{Bit, Element, Gate, Netlist, Node, Summand, Table, Word};

/// What an advice cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Content {
    Bit(Bit),
    Element(Element),
    Square(Element),
    /// Half the sum of the XOR that defines this bit.
    Half(Bit),
    /// Whatever the track has come to.
    RunningSum,
}

#[derive(Default)]
pub(super) struct Cells {
    pub(super) rows: usize,
    pub(super) advice: Vec<(Slot, usize, Content)>,
    pub(super) fixed: Vec<(Setting, usize, Fp)>,
    /// Pairs of positions in `advice`.
    pub(super) copies: Vec<(usize, usize)>,
    /// The position in `advice` of each bit or element of the ports.
    pub(super) inputs: Vec<usize>,
    pub(super) outputs: Vec<usize>,
    pub(super) public_inputs: usize,
}

/// One term of a linear relation.
type Term = (Fp, Content);

pub(super) fn place(plan: &Netlist, layers: &Layers, shape: &Shape) -> Cells {
    let mut placer = Placer {
        shape,
        cells: Cells::default(),
        homes: HashMap::new(),
        gaps: Vec::new(),
    };
    for group in layers.groups(shape.tracks * shape.lanes_per_track()) {
        placer.group(&group);
    }
    // Stating that the zero cell is zero keeps that constant out of the prover's hands.
    placer.relation(&[], &[(Fp::ONE, Content::Bit(Bit::ZERO))], Fp::ZERO);
    for bits in plan
        .inputs
        .iter()
        .flat_map(|port| port.bits().chunks(shape.operands))
    {
        let row = placer.filler_row(bits.iter().copied().map(Content::Bit));
        placer.set(Setting::Boolean, row, Fp::ONE);
    }
    let standalone = standalone_sums(plan);
    let mut sums = HashMap::new();
    for node in &plan.nodes {
        match &node.gate {
            Gate::Sum(summands, constant) if !standalone[node.elements.start] => {
                sums.insert(
                    Element(node.elements.start),
                    (&summands[..], to_field(constant)),
                );
            }
            Gate::Power(base, exponent) => {
                placer.power(node, *base, *exponent, sums.get(base).copied())
            }
            _ => placer.node(node),
        }
    }
    let (inputs, outputs) = (placer.ports(&plan.inputs), placer.ports(&plan.outputs));
    let public_inputs = placer.ports(&plan.inputs[..plan.public_inputs]).len();
    let rows = placer.cells.rows + 1;
    Cells {
        rows,
        inputs,
        outputs,
        public_inputs,
        ..placer.cells
    }
}

/// For each element, whether it is a sum that needs a relation of its own. One that only a power
/// reads, and that is two elements and a constant, is part of the power's row.
pub(super) fn standalone_sums(plan: &Netlist) -> Vec<bool> {
    let mut needs_cell = vec![false; plan.element_count];
    let readers = plan
        .nodes
        .iter()
        .filter(|node| !matches!(node.gate, Gate::Power(..)));
    let read = readers.flat_map(|node| node.gate.element_operands());
    for element in read.chain(plan.outputs.iter().filter_map(Word::element)) {
        needs_cell[element.0] = true;
    }
    let mut standalone = vec![false; plan.element_count];
    for node in &plan.nodes {
        if let Gate::Sum(summands, _) = &node.gate {
            let plain = summands.len() <= 2 && summands.iter().all(|s| s.shift == 0 && !s.negative);
            standalone[node.elements.start] = !plain || needs_cell[node.elements.start];
        }
    }
    standalone
}

fn power_of_two(exponent: usize) -> Fp {
    Fp::from(2).pow_vartime([exponent as u64])
}

struct Placer<'a> {
    shape: &'a Shape,
    cells: Cells,
    /// The first cell of each bit and element. Every later one is a copy of it.
    homes: HashMap<Content, usize>,
    /// Rows inside a group whose operand cells are free.
    gaps: Vec<usize>,
}

impl Placer<'_> {
    fn put(&mut self, slot: Slot, row: usize, content: Content) {
        let position = self.cells.advice.len();
        self.cells.advice.push((slot, row, content));
        if let Content::Bit(_) | Content::Element(_) = content {
            let home = *self.homes.entry(content).or_insert(position);
            self.cells
                .copies
                .extend((home != position).then_some((home, position)));
        }
    }

    fn set(&mut self, setting: Setting, row: usize, value: Fp) {
        if value != Fp::ZERO {
            self.cells.fixed.push((setting, row, value));
        }
    }

    /// Takes new rows in which the tracks run from zero to zero, and returns the first.
    fn stretch(&mut self, rows: usize) -> usize {
        let first = self.cells.rows;
        // The last stretch's closing row, if it is this one's first, is already held to zero.
        let closed = self
            .cells
            .fixed
            .iter()
            .rev()
            .find(|(setting, ..)| *setting == Setting::Zero);
        let fresh = first + usize::from(closed.is_some_and(|(_, row, _)| *row == first));
        for row in fresh..=first + rows {
            (0..self.shape.tracks as u8)
                .for_each(|track| self.put(Slot::Sum(track), row, Content::RunningSum));
            if row == first || row == first + rows {
                self.set(Setting::Zero, row, Fp::ONE);
            }
        }
        (first..first + rows).for_each(|row| self.set(Setting::Add, row, Fp::ONE));
        self.cells.rows += rows;
        first
    }

    /// Puts operands in a row that no running sum reads.
    fn filler_row(&mut self, operands: impl IntoIterator<Item = Content>) -> usize {
        let row = self.gaps.pop().unwrap_or_else(|| {
            self.cells.rows += 1;
            self.cells.rows - 1
        });
        (0..)
            .zip(operands)
            .for_each(|(operand, content)| self.put(Slot::Operand(operand), row, content));
        row
    }

    fn group(&mut self, group: &Group) {
        let Shape {
            operands,
            lanes,
            tracks,
            lane_bits,
            ..
        } = *self.shape;
        let term_rows = group.terms.len().div_ceil(operands);
        let rows = term_rows.max(group.xors.len().div_ceil(lanes));
        let first = self.stretch(rows);
        self.gaps.extend(first + term_rows..first + rows);

        let per_track = self.shape.lanes_per_track();
        let lowest = group.terms.iter().map(|bit| bit.index()).min().unwrap_or(0);
        let highest = group.terms.iter().map(|bit| bit.index()).max().unwrap_or(0);
        let mut places = vec![0; highest + 1 - lowest];
        (0u32..)
            .zip(&group.terms)
            .for_each(|(place, bit)| places[bit.index() - lowest] = place);
        let mut coefficients = vec![[0u64; 4]; group.terms.len() * tracks];
        for (index, &(result, terms)) in group.xors.iter().enumerate() {
            let (track, shift) = (index / per_track, index % per_track * lane_bits);
            let (row, lane) = (first + index / lanes, (index % lanes) as u8);
            self.put(Slot::Parity(lane), row, Content::Bit(result));
            self.put(Slot::Half(lane), row, Content::Half(result));
            self.set(
                Setting::Shift {
                    track: track as u8,
                    lane,
                },
                row,
                power_of_two(shift),
            );
            for term in terms {
                let place = places[term.index() - lowest] as usize;
                coefficients[place * tracks + track][shift / 64] |= 1 << (shift % 64);
            }
        }
        for (place, (&bit, coefficients)) in group
            .terms
            .iter()
            .zip(coefficients.chunks(tracks))
            .enumerate()
        {
            let (row, operand) = (first + place / operands, (place % operands) as u8);
            self.put(Slot::Operand(operand), row, Content::Bit(bit));
            for (track, &limbs) in (0..).zip(coefficients) {
                self.set(
                    Setting::Coefficient { track, operand },
                    row,
                    Fp::from_raw(limbs),
                );
            }
        }
    }

    /// States on track 0 that the terms and the constant add up to zero. Those in `bits` get rows
    /// of their own, which hold them to 0 or 1.
    fn relation(&mut self, bits: &[Term], others: &[Term], constant: Fp) {
        let operands = self.shape.operands;
        let rows = bits
            .chunks(operands)
            .map(|row| (row, true))
            .chain(others.chunks(operands).map(|row| (row, false)));
        let first = self.stretch(rows.clone().count());
        self.set(Setting::Constant, first, constant);
        for (row, (terms, boolean)) in (first..).zip(rows) {
            self.set(Setting::Boolean, row, Fp::from(u64::from(boolean)));
            for (operand, &(coefficient, content)) in (0..).zip(terms) {
                self.put(Slot::Operand(operand), row, content);
                self.set(Setting::Coefficient { track: 0, operand }, row, coefficient);
            }
        }
    }

    fn node(&mut self, node: &Node) {
        let result = Content::Element(Element(node.elements.start));
        match &node.gate {
            Gate::Xor(_) => {}
            Gate::Table(table, inputs) => self.table(table, inputs, node),
            // The width is below the modulus's, so an element has at most one such expansion.
            Gate::Unpack(element, _) => {
                let (bits, _) = weighted(node.bits.clone().map(Bit::at));
                self.relation(&bits, &[(-Fp::ONE, Content::Element(*element))], Fp::ZERO);
            }
            Gate::Pack(bits) => {
                let (mut terms, constant) = weighted(bits.iter().copied());
                terms.push((-Fp::ONE, result));
                self.relation(&[], &terms, constant);
            }
            Gate::Sum(summands, constant) => {
                let term = |summand: &Summand| {
                    let magnitude = power_of_two(summand.shift);
                    (
                        if summand.negative {
                            -magnitude
                        } else {
                            magnitude
                        },
                        Content::Element(summand.element),
                    )
                };
                let terms: Vec<Term> = summands
                    .iter()
                    .map(term)
                    .chain([(-Fp::ONE, result)])
                    .collect();
                self.relation(&[], &terms, to_field(constant));
            }
            Gate::Product(a, b) => {
                let row = self.filler_row([Content::Element(*a), Content::Element(*b), result]);
                self.set(Setting::Multiply, row, Fp::ONE);
            }
            Gate::Power(..) | Gate::Matrix(..) | Gate::Call(..) => {
                unreachable!("placed elsewhere, or not in a plan")
            }
        }
    }

    fn table(&mut self, table: &Table, inputs: &[Bit], node: &Node) {
        let (terms, constant) =
            weighted(inputs.iter().copied().chain(node.bits.clone().map(Bit::at)));
        let row = self.filler_row(terms.iter().map(|(_, content)| *content));
        (0..)
            .zip(terms)
            .for_each(|(operand, (weight, _))| self.set(Setting::Weight(operand), row, weight));
        let tag = 1 + self
            .shape
            .tables
            .iter()
            .take_while(|known| ***known != *table)
            .count() as u64;
        self.set(Setting::Offset, row, constant + Fp::from(tag << TAG_SHIFT));
        self.set(Setting::Boolean, row, Fp::ONE);
    }

    /// `sum` is the base's summands and constant, if it has no cell of its own.
    fn power(&mut self, node: &Node, base: Element, exponent: u64, sum: Option<(&[Summand], Fp)>) {
        let mut operands: Vec<Content> = match sum {
            Some((summands, _)) => summands
                .iter()
                .map(|summand| Content::Element(summand.element))
                .collect(),
            None => vec![Content::Element(base)],
        };
        operands.resize(2, Content::Bit(Bit::ZERO));
        operands.extend([
            Content::Element(Element(node.elements.start)),
            Content::Square(base),
        ]);
        let row = self.filler_row(operands);
        self.set(Setting::Power(exponent), row, Fp::ONE);
        self.set(
            Setting::RoundConstant,
            row,
            sum.map_or(Fp::ZERO, |(_, constant)| constant),
        );
    }

    /// A cell for each bit and element of some ports.
    fn ports(&mut self, ports: &[Word]) -> Vec<usize> {
        let contents = ports.iter().flat_map(|port| {
            port.bits()
                .iter()
                .copied()
                .map(Content::Bit)
                .chain(port.element().map(Content::Element))
        });
        let home = |content: Content| {
            match content {
                _ if self.homes.contains_key(&content) => {}
                // Cells hold bits as they are defined, so a negated output needs one of its own.
                Content::Bit(bit) => {
                    self.relation(
                        &[],
                        &[(Fp::ONE, content), (Fp::ONE, Content::Bit(!bit))],
                        -Fp::ONE,
                    );
                }
                _ => _ = self.filler_row([content]),
            }
            self.homes[&content]
        };
        contents.map(home).collect()
    }
}

/// Bits with weights 1, 2, 4 and so on, as terms over their plain cells and a constant.
fn weighted(bits: impl Iterator<Item = Bit>) -> (Vec<Term>, Fp) {
    let (mut terms, mut constant, mut weight) = (Vec::new(), Fp::ZERO, Fp::ONE);
    for bit in bits {
        let plain = Content::Bit(Bit::at(bit.index()));
        terms.push((if bit.is_negated() { -weight } else { weight }, plain));
        constant += if bit.is_negated() { weight } else { Fp::ZERO };
        weight = weight.double();
    }
    (terms, constant)
}
