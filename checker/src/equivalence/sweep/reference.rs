//! Runs the reference once, into atoms and forms.

use std::fmt::Display;

use keyproof_gadgets::netlist::{Interpreter, Netlist, Table};

use super::sbox::{MAX_INPUTS, Sbox, Truth};
use super::{Facts, Form, Forms, Map, Node, Sweep};

impl Sweep {
    /// `None` for a netlist with field elements, or with a table of over eight inputs.
    pub fn new(reference: &Netlist) -> Option<Self> {
        let zero = Facts {
            form: Some(Form::default()),
            ..Facts::default()
        };
        let mut sweep = Self {
            facts: vec![zero],
            forms: Forms::default(),
            sboxes: Vec::new(),
            by_table: Map::default(),
            by_cut: Map::default(),
            by_parts: Map::default(),
            inputs: Vec::new(),
            outputs: Vec::new(),
        };
        let mut inputs = Vec::new();
        for port in reference.inputs() {
            inputs.push(port.bits().iter().map(|_| sweep.new_atom()).collect());
        }
        sweep.outputs = reference.interpret(&mut Reference(&mut sweep), &inputs)?;
        sweep.inputs = inputs;
        Some(sweep)
    }
}

struct Reference<'a>(&'a mut Sweep);

impl Interpreter for Reference<'_> {
    type Bit = Node;

    fn xor(&mut self, bits: &[Node]) -> Node {
        self.0.add_forms(bits)
    }

    /// Gives every XOR of the inputs its table, so that a circuit may enter the S-box in any basis.
    fn lookup(&mut self, table: &Table, bits: &[Node], place: &dyn Display) -> Option<Vec<Node>> {
        if bits.len() > MAX_INPUTS {
            return None;
        }
        let sweep = &mut *self.0;
        let (number, mut sbox) = (sweep.sboxes.len() as u32, Sbox::new(place.to_string()));
        let mut sums = vec![(Node::ZERO, Truth::default())];
        let mut inputs = Vec::new();
        for &bit in bits {
            // An input that is constant, or an XOR of earlier ones, has its table already.
            if sweep.table_in(number, bit).is_none() {
                let variable = sums.len().ilog2();
                let truth = Truth::from_fn(|row| row >> variable & 1 == 1);
                sbox.add(bit, truth, false);
                for earlier in 0..sums.len() {
                    let (node, table) = sums[earlier];
                    let (node, table) = (sweep.add_forms(&[node, bit]), table.xor(truth));
                    sweep.note_table(node, number, table);
                    sums.push((node, table));
                }
            }
            inputs.push(sweep.table_in(number, bit)?);
        }
        let entry = |row| {
            let bits = inputs.iter();
            table.entries()[bits.rfold(0, |x, input| x << 1 | usize::from(input.get(row)))]
        };
        let entries: Vec<u16> = (0..sums.len()).map(entry).collect();
        let output = |position| {
            let truth = Truth::from_fn(|row| entries[row % entries.len()] >> position & 1 == 1);
            let node = match sbox.express(truth) {
                Some(set) => sweep.add_forms(&sbox.members(set)),
                None => {
                    let atom = sweep.new_atom();
                    sbox.add(atom, truth, true);
                    atom
                }
            };
            sweep.note_table(node, number, truth);
            node
        };
        let outputs = (0..table.output_bits()).map(output).collect();
        sweep.sboxes.push(sbox);
        Some(outputs)
    }
}
