//! Keeps XORs lazy: a bit stays a form over existing wires until something needs it as a wire.

use super::echelon::Echelon;
use super::form::Form;
use super::key_only::KeyOnly;
use super::{SMALL_TABLE_BITS, Style, xor_cost};
use crate::netlist::{Bit, Element, Gate, Label, Netlist, Node, Renaming};
use crate::tuning::Tuning;

pub(super) fn rewrite(
    source: &Netlist,
    tuning: &'static Tuning,
    style: Style,
    uses: usize,
) -> Netlist {
    let mut rewriter = Rewriter::new(source, style, uses);
    rewriter.target.tuning = tuning;
    for node in &source.nodes {
        rewriter.visit(node);
    }
    for output in &source.outputs {
        let output = output.map(&mut rewriter);
        rewriter.target.output(output);
    }
    rewriter.target
}

/// What is known of one bit of the source.
#[derive(Clone, Default)]
struct Slot<'a> {
    form: Form,
    /// The gate that defined it, while it has no wire.
    lazy: Option<&'a Label>,
    /// The reads still to come.
    readers: usize,
    read_by_matrix: bool,
}

struct Rewriter<'a> {
    style: Style,
    uses: usize,
    target: Netlist,
    slots: Vec<Slot<'a>>,
    elements: Vec<Element>,
    key_only: KeyOnly,
    /// One that eliminates the key along with all else, and one that keeps it.
    echelons: [Echelon; 2],
    /// For each wire, one wire that stands for the small table that it enters or leaves.
    group: Vec<Option<usize>>,
}

impl<'a> Rewriter<'a> {
    fn new(source: &'a Netlist, style: Style, uses: usize) -> Self {
        let target = source.with_same_inputs();
        let mut slots = vec![Slot::default(); source.bit_count];
        let mut elements = vec![Element(0); source.element_count];
        for (from, to) in source.inputs.iter().zip(&target.inputs) {
            for (from, &to) in from.bits().iter().zip(to.bits()) {
                slots[from.index()].form = Form::of(to);
            }
            if let (Some(from), Some(to)) = (from.element(), to.element()) {
                elements[from.0] = to;
            }
        }
        for node in &source.nodes {
            for bit in node.gate.bit_operands() {
                slots[bit.index()].readers += 1;
                slots[bit.index()].read_by_matrix |= matches!(node.gate, Gate::Matrix(..));
            }
        }
        for bit in source.outputs.iter().flat_map(|word| word.bits()) {
            slots[bit.index()].readers += 1;
        }
        let key_end = 1 + target.inputs.first().map_or(0, |key| key.bits().len());
        Self {
            style,
            uses,
            slots,
            elements,
            key_only: KeyOnly::new(&target),
            echelons: [Echelon::new(0), Echelon::new(key_end)],
            group: vec![None; target.bit_count],
            target,
        }
    }

    fn visit(&mut self, node: &'a Node) {
        match &node.gate {
            Gate::Xor(terms) => {
                let form = self.sum(terms.iter().copied());
                self.define_lazily(node.bits.start, form, &node.label);
            }
            Gate::Matrix(matrix, input) => {
                let inputs: Vec<Form> = input.iter().map(|&bit| self.sum([bit])).collect();
                for (index, form) in node.bits.clone().zip(Form::products(matrix, &inputs)) {
                    self.define_lazily(index, form, &node.label);
                }
            }
            gate => {
                let gate = gate.map(self);
                self.target.label = node.label.clone();
                let copy = self.target.push(gate).clone();
                self.note_new_node();
                for (from, to) in node.bits.clone().zip(copy.bits) {
                    self.slots[from].form = Form::of(Bit::at(to));
                }
                for (from, to) in node.elements.clone().zip(copy.elements) {
                    self.elements[from] = Element(to);
                }
            }
        }
        for bit in node.gate.bit_operands() {
            let slot = &mut self.slots[bit.index()];
            slot.readers -= 1;
            if slot.readers == 0 {
                slot.form = Form::default();
            }
        }
    }

    fn sum(&self, bits: impl IntoIterator<Item = Bit>) -> Form {
        let mut sum = Form::default();
        for bit in bits {
            sum.add(&self.slots[bit.index()].form);
            sum.negated ^= bit.is_negated();
        }
        sum
    }

    fn define_lazily(&mut self, index: usize, form: Form, label: &'a Label) {
        let slot = &mut self.slots[index];
        let shared = slot.readers > 1 || slot.read_by_matrix;
        let worth_a_wire = shared
            && (self.style == Style::WholeLayers || form.len() <= self.target.tuning.short_xor);
        (slot.form, slot.lazy) = (form, Some(label));
        if worth_a_wire {
            self.bit(Bit::at(index));
        }
    }

    fn note_new_node(&mut self) {
        let Some(node) = self.target.nodes.last() else {
            return;
        };
        self.key_only.visit(node);
        self.group.resize(self.target.bit_count, None);
        if let Gate::Table(table, inputs) = &node.gate
            && table.input_bits() <= SMALL_TABLE_BITS
        {
            for index in inputs
                .iter()
                .map(|bit| bit.index())
                .chain(node.bits.clone())
            {
                self.group[index].get_or_insert(node.bits.start);
            }
        }
    }

    /// The terms of an XOR of these wires, counting each small table once.
    fn weight(&self, indices: impl Iterator<Item = usize>) -> usize {
        let mut seen = vec![0u64; self.group.len().div_ceil(64)];
        for index in indices {
            let group = self.group[index].unwrap_or(index);
            seen[group / 64] |= 1 << (group % 64);
        }
        seen.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The cheaper way to make a wire for `form`: its cost over all uses, and whether the part
    /// that depends on the key alone is summed once beforehand.
    fn price(&self, form: &Form) -> (usize, bool) {
        let whole = (self.uses * xor_cost(self.weight(form.indices())), false);
        if self.uses == 1 {
            return whole;
        }
        let part = |key| self.weight(form.indices().filter(|&i| self.key_only.has_bit(i) == key));
        whole.min((
            self.uses * xor_cost(part(false) + 1) + xor_cost(part(true)),
            true,
        ))
    }

    fn make_wire(&mut self, form: &Form) -> Bit {
        if self.style != Style::FewestConstraints || form.len() <= 3 {
            return self.emit(form, false);
        }
        if form.len() <= self.target.tuning.dense_xor {
            return self.emit(form, self.price(form).1);
        }
        let reduced = self.echelons.each_ref().map(|echelon| echelon.reduce(form));
        let choices = [form, &reduced[0], &reduced[1]].map(|form| (self.price(form), form));
        let cheapest = choices
            .iter()
            .min_by_key(|(price, form)| (*price, form.len()));
        let ((_, hoist), best) = cheapest.copied().unwrap_or(choices[0]);
        let wire = self.emit(best, hoist);
        for (echelon, reduced) in self.echelons.iter_mut().zip(reduced) {
            echelon.record(reduced, wire);
        }
        wire
    }

    fn emit(&mut self, form: &Form, hoist: bool) -> Bit {
        let terms = form.indices().map(Bit::at);
        let (key, mut rest): (Vec<Bit>, Vec<Bit>) =
            terms.partition(|bit| hoist && self.key_only.has_bit(bit.index()));
        if hoist {
            rest.push(self.xor(key));
        }
        self.xor(rest).flip_if(form.negated)
    }

    fn xor(&mut self, terms: Vec<Bit>) -> Bit {
        let before = self.target.nodes.len();
        let sum = self.target.xor(terms);
        if self.target.nodes.len() > before {
            self.note_new_node();
        }
        sum
    }
}

impl Renaming for Rewriter<'_> {
    /// The wire of a source bit, made now if it has none.
    fn bit(&mut self, bit: Bit) -> Bit {
        let slot = &mut self.slots[bit.index()];
        if let Some(label) = slot.lazy.take() {
            self.target.label = label.clone();
        }
        let form = std::mem::take(&mut slot.form);
        let wire = self.make_wire(&form);
        self.slots[bit.index()].form = Form::of(wire);
        wire.flip_if(bit.is_negated())
    }

    fn element(&mut self, element: Element) -> Element {
        self.elements[element.0]
    }
}
