//! A whole netlist, as calls of templates with linear gates between them.

use std::collections::HashMap;
use std::sync::Arc;

use super::code::Code;
use super::digest::{Kind, Record};
use super::template::Template;
use super::{Lowering, MAX_WIRES, MAX_WITNESS_BITS, check_boolean, check_limit, makes_calls};
use crate::Error;
use crate::netlist::{Bit, Gate, Netlist, Table, Word};

/// How deep calls may be nested.
const MAX_DEPTH: usize = 64;

/// The witness bits and constraints of a netlist.
///
/// Its wires are zero, the inputs, the gates' results, and last the public values of the outputs.
#[derive(Default)]
pub struct Program {
    pub(super) input_widths: Vec<usize>,
    pub(super) public_inputs: usize,
    pub(super) output_widths: Vec<usize>,
    /// The wires of the secret inputs, which start the witness.
    pub(super) secrets: Vec<u32>,
    pub(super) outputs: Vec<Bit>,
    /// For each wire before the public outputs, the first of those that must equal it, or zero.
    pub(super) claims: Vec<Bit>,
    pub(super) linear: Code,
    pub(super) templates: Vec<Arc<Template>>,
    pub(super) calls: Vec<Call>,
    witness_bits: usize,
    constraints: usize,
    digest: [u8; 32],
}

pub(super) struct Call {
    /// The linear steps that come before it.
    pub(super) after: usize,
    pub(super) template: usize,
    /// The key, unless the template's last call had the same. With it comes the first call that had
    /// it, which commits the key's section.
    pub(super) key: Option<(Vec<Bit>, usize)>,
    /// The other inputs.
    pub(super) inputs: Vec<Bit>,
    /// The first wire of its results.
    pub(super) results: usize,
    /// Where its witness bits start, and where its body's do.
    pub(super) positions: [usize; 2],
}

struct Builder<'a> {
    lowering: &'a Lowering,
    program: Program,
    wires: usize,
    /// Gates and wires so far, with those of netlists that were copied in.
    size: usize,
    record: Record,
    /// Equal callees are one, whatever their addresses.
    templates: HashMap<[u8; 32], usize>,
    tables: HashMap<Arc<Table>, Arc<Template>>,
    last_keys: Vec<Option<Vec<Bit>>>,
    first_calls: HashMap<(usize, Vec<Bit>), usize>,
}

impl Program {
    pub(super) fn new(lowering: &Lowering, netlist: &Netlist) -> Result<Self, Error> {
        check_boolean(netlist)?;
        let widths = |words: &[Word]| words.iter().map(|word| word.bits().len()).collect();
        let input_widths: Vec<usize> = widths(&netlist.inputs);
        let wires = 1 + input_widths.iter().sum::<usize>();
        let first_secret = 1 + input_widths[..netlist.public_inputs].iter().sum::<usize>();
        let mut builder = Builder {
            lowering,
            program: Self {
                input_widths,
                public_inputs: netlist.public_inputs,
                output_widths: widths(&netlist.outputs),
                secrets: (first_secret as u32..wires as u32).collect(),
                ..Self::default()
            },
            wires,
            size: 0,
            record: Record::default(),
            templates: HashMap::new(),
            tables: HashMap::new(),
            last_keys: Vec::new(),
            first_calls: HashMap::new(),
        };
        let inputs: Vec<Bit> = (1..wires).map(Bit::at).collect();
        let outputs = match makes_calls(netlist) {
            true => builder.copy(netlist, &inputs, 0)?,
            false => builder.call(&Arc::new(Template::new(lowering, netlist)?), &inputs),
        };
        builder.finish(outputs)
    }

    /// The length of the witness.
    pub fn witness_bits(&self) -> usize {
        self.witness_bits
    }

    /// The highest degree of a constraint, and at least 2.
    pub fn degree(&self) -> usize {
        let degrees = self.templates.iter().map(|template| template.degree);
        degrees.max().unwrap_or(2)
    }

    /// The constraints over GF(2^128), each of which holds many equations. The last are those of
    /// the outputs, 128 to each.
    pub fn constraints(&self) -> usize {
        self.constraints
    }

    /// A hash of the ports, the gates and every choice that the lowering made.
    pub fn digest(&self) -> [u8; 32] {
        self.digest
    }

    /// The width of each public input.
    pub fn public_widths(&self) -> &[usize] {
        &self.input_widths[..self.public_inputs]
    }

    /// How many inputs are secret.
    pub fn secret_inputs(&self) -> usize {
        self.input_widths.len() - self.public_inputs
    }

    /// The width of each output.
    pub fn output_widths(&self) -> &[usize] {
        &self.output_widths
    }
}

impl Builder<'_> {
    /// Copies in a netlist that makes calls, and returns its outputs.
    fn copy(&mut self, netlist: &Netlist, inputs: &[Bit], depth: usize) -> Result<Vec<Bit>, Error> {
        check_boolean(netlist)?;
        check_limit(depth, MAX_DEPTH, "nested calls")?;
        self.size += netlist.bit_count + netlist.nodes.len();
        check_limit(self.size, MAX_WIRES, "gates and wires")?;
        let mut wires = vec![Bit::ZERO; netlist.bit_count];
        for (own, &input) in netlist.inputs.iter().flat_map(Word::bits).zip(inputs) {
            wires[own.index()] = input;
        }
        let mut operands = Vec::new();
        for node in &netlist.nodes {
            operands.clear();
            match &node.gate {
                Gate::Call(_, words) => rename(&wires, words, &mut operands),
                gate => operands.extend(gate.bit_operands().map(|bit| renamed(&wires, bit))),
            }
            let results = match &node.gate {
                Gate::Call(callee, _) => match self.lowering.template(callee)? {
                    Some(template) => self.call(&template, &operands),
                    None => self.copy(callee, &operands, depth + 1)?,
                },
                Gate::Table(table, _) => {
                    let template = self.table(table)?;
                    self.call(&template, &operands)
                }
                Gate::Matrix(matrix, _) => {
                    self.record.matrix(matrix, &operands);
                    let results = self.fresh(matrix.rows());
                    (self.program.linear).product(matrix, &operands, results.clone());
                    results
                }
                // Only XOR is left in a Boolean netlist.
                _ => {
                    self.record.kind(Kind::Xor).bits(&operands);
                    let results = self.fresh(1);
                    (self.program.linear).sum(results[0], operands.iter().copied());
                    results
                }
            };
            wires[node.bits.clone()].copy_from_slice(&results);
        }
        operands.clear();
        rename(&wires, &netlist.outputs, &mut operands);
        Ok(operands)
    }

    /// A table among calls is a call of a netlist with just that table.
    fn table(&mut self, table: &Arc<Table>) -> Result<Arc<Template>, Error> {
        if let Some(template) = self.tables.get(table) {
            return Ok(Arc::clone(template));
        }
        let mut netlist = Netlist::new("table");
        let inputs = netlist.input_bits(table.input_bits());
        let outputs = netlist.lookup(table, &inputs);
        netlist.output(Word::Bits(outputs));
        let template = Arc::new(Template::new(self.lowering, &netlist)?);
        self.tables.insert(Arc::clone(table), Arc::clone(&template));
        Ok(template)
    }

    fn call(&mut self, template: &Arc<Template>, operands: &[Bit]) -> Vec<Bit> {
        let index = *self.templates.entry(template.digest).or_insert_with(|| {
            self.program.templates.push(Arc::clone(template));
            self.last_keys.push(None);
            self.last_keys.len() - 1
        });
        let (key, inputs) = operands.split_at(template.key_bits);
        let key = (self.last_keys[index].as_deref() != Some(key)).then(|| {
            self.last_keys[index] = Some(key.to_vec());
            let first = self.first_calls.entry((index, key.to_vec()));
            (key.to_vec(), *first.or_insert(self.program.calls.len()))
        });
        self.record.kind(Kind::Call).bytes(&template.digest);
        (self.record.bits(key.as_ref().map_or(&[], |(key, _)| key))).bits(inputs);
        self.program.calls.push(Call {
            after: self.program.linear.steps.len(),
            template: index,
            key,
            inputs: inputs.to_vec(),
            results: self.wires,
            positions: [0; 2],
        });
        self.fresh(template.outputs.len())
    }

    fn fresh(&mut self, count: usize) -> Vec<Bit> {
        self.wires += count;
        (self.wires - count..self.wires).map(Bit::at).collect()
    }

    /// Now that the outputs are known, so is which given bits are committed.
    fn finish(mut self, outputs: Vec<Bit>) -> Result<Program, Error> {
        check_limit(outputs.len(), MAX_WIRES, "output bits")?;
        let mut program = self.program;
        program.claims = vec![Bit::ZERO; self.wires];
        for (place, output) in outputs.iter().enumerate().rev() {
            let claim = Bit::at(self.wires + place);
            program.claims[output.index()] = claim.flip_if(output.is_negated());
        }
        let mut position = program.secrets.len();
        program.constraints = outputs.len().div_ceil(128);
        for (index, call) in program.calls.iter_mut().enumerate() {
            let template = &program.templates[call.template];
            call.positions[0] = position;
            if let Some((_, first)) = call.key {
                program.constraints += template.key.constraints;
                position += template.key.committed.len() * usize::from(first == index);
            }
            call.positions[1] = position;
            let claims = &program.claims[call.results..];
            let hidden = (template.given.iter()).filter(|given| claims[given.0] == Bit::ZERO);
            position += template.body.committed.len() + hidden.count();
            program.constraints += template.body.constraints;
            check_limit(position, MAX_WITNESS_BITS, "witness bits")?;
            check_limit(program.constraints, MAX_WITNESS_BITS, "constraints")?;
        }
        program.witness_bits = position;

        self.record.kind(Kind::End).bits(&outputs);
        self.record.number(program.public_inputs);
        for widths in [&program.input_widths, &program.output_widths] {
            self.record.number(widths.len());
            (widths.iter()).for_each(|&width| _ = self.record.number(width));
        }
        program.digest = self.record.digest();
        program.outputs = outputs;
        Ok(program)
    }
}

fn renamed(wires: &[Bit], bit: Bit) -> Bit {
    wires[bit.index()].flip_if(bit.is_negated())
}

fn rename(wires: &[Bit], words: &[Word], list: &mut Vec<Bit>) {
    for word in words {
        list.extend(word.bits().iter().map(|&bit| renamed(wires, bit)));
    }
}
