//! Walks a plan and states the constraints of each gate.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use ark_ff::PrimeField;

use super::builder::{Builder, Small, merge};
use super::chain::Chain;
use super::parity::Parities;
use super::tables::Bits;
use super::witness::{Program, Recipe};
use super::{R1cs, Row};
use crate::Error;
use crate::lowering::plan::{Plan, SMALL_TABLE_BITS};
use crate::netlist::{Bit, Gate, Netlist, Node, Table, Word};
use crate::tuning::Tuning;

/// Below this, the cells' small coefficients and the sums in a lane could wrap round.
const MIN_FIELD_BITS: u32 = 64;
/// A bit whose linear combination grows past this size gets a wire, so that chains of small
/// tables cannot make coefficients or rows grow without bound.
const MAX_BIT_NORM: i64 = 64;

/// A whole system, in which input bits are checked and each output has a wire.
pub(super) fn lower<F: PrimeField>(plan: Plan) -> Result<R1cs<F>, Error> {
    let netlist = plan.netlist;
    let mut lowering = Lowering::new(&netlist)?;
    let outputs = lowering.allocate(&netlist.outputs);
    let (public, private) = netlist.inputs.split_at(netlist.public_inputs);
    let counts = [outputs, lowering.inputs(public), lowering.inputs(private)];
    for wire in 1 + outputs..lowering.cs.recipes.len() {
        if matches!(lowering.cs.recipes[wire], Recipe::Bit(_)) {
            lowering.cs.constrain_boolean(wire);
        }
    }
    lowering.nodes(&netlist.nodes)?;
    (lowering.cs.label.part, lowering.cs.label.round) = (netlist.label.part.clone(), None);
    lowering.cs.label.step = "outputs";
    for (wire, mut row) in (1..).zip(lowering.rows(&netlist.outputs)) {
        row.push((-F::ONE, wire));
        lowering.cs.constrain_zero("equal", row);
    }
    Ok(lowering.finish(netlist, counts))
}

/// Part of someone else's system. Its input bits are assumed to be 0 or 1 already.
pub(crate) struct Piece<F: PrimeField> {
    pub(crate) r1cs: R1cs<F>,
    /// One row for each output bit or element.
    pub(crate) outputs: Vec<Row<F>>,
    /// The wires and the constraints that come before the end of the key schedule.
    pub(crate) key_wires: usize,
    pub(crate) key_constraints: usize,
}

pub(crate) fn lower_piece<F: PrimeField>(plan: Plan) -> Result<Piece<F>, Error> {
    let netlist = plan.netlist;
    let mut lowering = Lowering::new(&netlist)?;
    let inputs = lowering.inputs(&netlist.inputs);
    let (schedule, rest) = netlist.nodes.split_at(plan.key_nodes);
    lowering.nodes(schedule)?;
    let (key_wires, key_constraints) = (lowering.cs.recipes.len(), lowering.cs.matrices[0].len());
    lowering.nodes(rest)?;
    Ok(Piece {
        outputs: lowering.rows(&netlist.outputs),
        r1cs: lowering.finish(netlist, [0, 0, inputs]),
        key_wires,
        key_constraints,
    })
}

struct Lowering<F> {
    cs: Builder<F>,
    bits: Bits,
    elements: Vec<Row<F>>,
    parities: Parities<F>,
    chains: HashMap<*const Table, Chain<F>>,
    tuning: &'static Tuning,
}

impl<F: PrimeField> Lowering<F> {
    fn new(netlist: &Netlist) -> Result<Self, Error> {
        netlist.check_field::<F>()?;
        if netlist.bit_count > 1 && F::MODULUS_BIT_SIZE < MIN_FIELD_BITS {
            return Err(Error::FieldTooSmall);
        }
        Ok(Self {
            cs: Builder::new(Netlist::new(&netlist.label.part).label),
            bits: Bits::new(netlist.bit_count),
            elements: vec![Vec::new(); netlist.element_count],
            parities: Parities::new(),
            chains: HashMap::new(),
            tuning: netlist.tuning,
        })
    }

    /// Gives each bit and element of some ports a wire, and returns how many.
    fn allocate(&mut self, ports: &[Word]) -> usize {
        let before = self.cs.recipes.len();
        for port in ports {
            self.cs
                .recipes
                .extend(port.bits().iter().map(|&bit| Recipe::Bit(bit)));
            self.cs.recipes.extend(port.element().map(Recipe::Element));
        }
        self.cs.recipes.len() - before
    }

    fn inputs(&mut self, ports: &[Word]) -> usize {
        let (first, count) = (self.cs.recipes.len(), self.allocate(ports));
        for wire in first..first + count {
            match self.cs.recipes[wire] {
                Recipe::Bit(bit) => self.bits.define(bit.index(), Small::wire(wire)),
                Recipe::Element(element) => self.elements[element.0] = vec![(F::ONE, wire)],
                _ => unreachable!("a port holds bits or an element"),
            }
        }
        count
    }

    fn bit_row(&self, bit: Bit) -> Row<F> {
        self.cs.row(&self.bits.get(bit))
    }

    fn rows(&self, words: &[Word]) -> Vec<Row<F>> {
        let rows = words.iter().flat_map(|word| {
            let element = word
                .element()
                .map(|element| self.elements[element.0].clone());
            word.bits()
                .iter()
                .map(|&bit| self.bit_row(bit))
                .chain(element)
        });
        rows.collect()
    }

    fn nodes(&mut self, nodes: &[Node]) -> Result<(), Error> {
        nodes.iter().try_for_each(|node| self.node(node))?;
        self.parities.close(&mut self.cs);
        Ok(())
    }

    fn node(&mut self, node: &Node) -> Result<(), Error> {
        self.cs.label.clone_from(&node.label);
        let result = node.elements.start;
        match &node.gate {
            Gate::Xor(bits) => {
                let terms = self.bits.terms(bits);
                let sum = self.parities.xor(&mut self.cs, &self.bits, terms);
                self.bits.define(node.bits.start, sum);
            }
            Gate::Table(table, inputs) if table.input_bits() <= SMALL_TABLE_BITS => {
                inputs.iter().for_each(|&input| self.shorten(input));
                self.bits
                    .small_table(&mut self.cs, table, inputs, node.bits.clone());
            }
            Gate::Table(table, inputs) => self.large_table(table, inputs, node)?,
            // The width is below the modulus's, so an element has at most one such expansion.
            Gate::Unpack(element, _) => {
                let bits = self.witness_bits(node);
                let mut row = self.packed(&bits);
                row.extend(self.elements[element.0].iter().map(|&(c, wire)| (-c, wire)));
                self.cs.constrain_zero("unpack", row);
            }
            Gate::Pack(bits) => self.elements[result] = self.packed(bits),
            Gate::Sum(summands, constant) => {
                let mut row = vec![(constant.to_field(), 0)];
                for summand in summands {
                    let (factor, terms) =
                        (summand.factor::<F>(), &self.elements[summand.element.0]);
                    row.extend(terms.iter().map(|&(c, wire)| (c * factor, wire)));
                }
                merge(&mut row, F::ZERO);
                self.elements[result] = row;
            }
            Gate::Product(a, b) => {
                let (a, b) = (self.elements[a.0].clone(), self.elements[b.0].clone());
                self.elements[result] = vec![(F::ONE, self.cs.product("product", a, b))];
            }
            Gate::Power(base, exponent) => {
                self.elements[result] = self.power(&self.elements[base.0].clone(), *exponent);
            }
            Gate::Matrix(..) | Gate::Call(..) => unreachable!("a plan has neither"),
        }
        Ok(())
    }

    /// Moves a bit whose linear combination has grown long to a wire that equals it.
    fn shorten(&mut self, bit: Bit) {
        let plain = Bit::at(bit.index());
        let value = self.bits.get(plain);
        if value
            .0
            .iter()
            .map(|(coefficient, _)| coefficient.abs())
            .sum::<i64>()
            > MAX_BIT_NORM
        {
            let wire = Small::wire(self.cs.wire(Recipe::Bit(plain)));
            self.cs
                .constrain_zero("copy", self.cs.row(&(value - &wire)));
            self.bits.define(plain.index(), wire);
        }
    }

    /// Gives each bit that `node` defines a wire of its own, held to 0 or 1.
    fn witness_bits(&mut self, node: &Node) -> Vec<Bit> {
        let define = |index| {
            let wire = self.cs.boolean_wire(Recipe::Bit(Bit::at(index)));
            self.bits.define(index, Small::wire(wire));
            Bit::at(index)
        };
        node.bits.clone().map(define).collect()
    }

    fn packed(&self, bits: &[Bit]) -> Row<F> {
        let (mut row, mut weight) = (Vec::new(), F::ONE);
        for &bit in bits {
            row.extend(
                self.bit_row(bit)
                    .into_iter()
                    .map(|(c, wire)| (c * weight, wire)),
            );
            weight.double_in_place();
        }
        row
    }

    fn power(&mut self, base: &Row<F>, exponent: u64) -> Row<F> {
        let mut x = base.clone();
        for bit in (0..exponent.ilog2()).rev() {
            x = vec![(F::ONE, self.cs.product("square", x.clone(), x))];
            if exponent >> bit & 1 == 1 {
                x = vec![(F::ONE, self.cs.product("multiply", x, base.clone()))];
            }
        }
        x
    }

    /// Witnesses the outputs, and lets the table's chain refuse all but the right ones.
    fn large_table(
        &mut self,
        table: &Arc<Table>,
        inputs: &[Bit],
        node: &Node,
    ) -> Result<(), Error> {
        let outputs = self.witness_bits(node);
        let pair = inputs
            .iter()
            .chain(&outputs)
            .map(|&bit| self.bits.get(bit))
            .collect();
        let chain = match self.chains.entry(Arc::as_ptr(table)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Chain::new(table, self.tuning)?),
        };
        chain.constrain(&mut self.cs, pair);
        Ok(())
    }

    fn finish(
        self,
        plan: Netlist,
        [outputs, public_inputs, private_inputs]: [usize; 3],
    ) -> R1cs<F> {
        R1cs {
            matrices: self.cs.matrices,
            names: self.cs.names,
            outputs,
            public_inputs,
            private_inputs,
            program: Program {
                plan,
                tables: self.bits.table_inputs,
                sums: self.parities.sums,
                recipes: self.cs.recipes,
            },
        }
    }
}
