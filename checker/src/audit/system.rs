//! Reads a constraint system from the sections of an `.r1cs` file, trusting nothing in them.

use std::io::{Read, Seek};

use num_bigint::BigUint;

use super::error::{Error, malformed, unsupported};
use super::field::{Field, ZERO};
use super::form::{Constraint, Form, Wire};
use super::sections::{Kind, Section, Sections};

/// The most wires, and the most constraints.
const MAX_COUNT: usize = 1 << 22;
/// A private input with no wire takes no room in the file, but does in the report.
const MAX_INPUTS_PAST_WIRES: usize = 1 << 16;
const MAX_ELEMENT_BYTES: usize = 128;
const MAX_PRIME_BITS: u64 = 256;

/// A constraint system as its file states it. Wire 0 is the constant 1; then come outputs and inputs.
pub struct System {
    pub field: Field,
    pub wires: usize,
    pub outputs: usize,
    pub public_inputs: usize,
    /// The public inputs, then those private inputs that still have a wire.
    pub inputs: Vec<Wire>,
    /// The positions, among the private inputs, of those that have none.
    pub removed_inputs: Vec<usize>,
    pub constraints: Vec<Constraint>,
}

fn read_field(bytes: &[u8]) -> Result<Field, Error> {
    let prime = BigUint::from_bytes_le(bytes);
    let bits = prime.bits();
    if bits > MAX_PRIME_BITS {
        return unsupported(format!(
            "a modulus of {bits} bits: the limit is {MAX_PRIME_BITS}"
        ));
    }
    let refusal = Error::Unsupported(format!("the modulus {prime}, which is not an odd prime"));
    Field::new(prime).ok_or(refusal)
}

impl System {
    pub fn read(file: &mut Sections<impl Read + Seek>) -> Result<Self, Error> {
        if file.has(Kind::CustomGateUses) {
            let mut uses = file.open(Kind::CustomGateUses)?;
            if uses.number(4)? > 0 {
                return unsupported("custom gates, whose meaning is not in the file");
            }
            uses.finish()?;
        }
        let mut header = file.open(Kind::Header)?;
        let mut element = vec![0; header.count("bytes in a field element", MAX_ELEMENT_BYTES)?];
        header.fill(&mut element)?;
        let field = read_field(&element)?;
        let wires = header.count("wires", MAX_COUNT)?;
        let outputs = header.count("outputs", MAX_COUNT)?;
        let public_inputs = header.count("public inputs", MAX_COUNT)?;
        let private_inputs = header.count("private inputs", wires + MAX_INPUTS_PAST_WIRES)?;
        let _label_count = header.number(8)?;
        let constraints = header.count("constraints", MAX_COUNT)?;
        header.finish()?;
        if 1 + outputs + public_inputs > wires {
            return malformed("the header counts more public signals than wires");
        }
        if outputs == 0 {
            return Err(Error::NoOutputs);
        }
        // Each wire has a label, so from here on the file's size bounds every count of wires.
        let mut labels = file.open(Kind::Labels)?;
        labels.skip(8 * wires as u64)?;
        labels.finish()?;
        let mut system = Self {
            field,
            wires,
            outputs,
            public_inputs,
            inputs: (1 + outputs..).take(public_inputs).collect(),
            removed_inputs: Vec::new(),
            constraints: Vec::new(),
        };
        system.find_private_inputs(file.open(Kind::Labels)?, private_inputs)?;
        let mut body = file.open(Kind::Constraints)?;
        for _ in 0..constraints {
            let mut form = || system.read_form(&mut body, &mut element);
            let constraint = Constraint([form()?, form()?, form()?]);
            system.constraints.push(constraint);
        }
        body.finish()?;
        Ok(system)
    }

    /// circom's header counts a private input even when simplification has removed its wire. The next wire
    /// then takes its place, and only its label shows that it is no input and must not be taken as given.
    fn find_private_inputs(
        &mut self,
        mut labels: Section<impl Read + Seek>,
        declared: usize,
    ) -> Result<(), Error> {
        let first = 1 + self.outputs + self.public_inputs;
        let mut present = vec![false; declared];
        for wire in 0..self.wires {
            let position = labels.number(8)?.checked_sub(first);
            if (first..first + declared).contains(&wire)
                && let Some(present) = position.and_then(|position| present.get_mut(position))
            {
                if std::mem::replace(present, true) {
                    return malformed(format!("wire {wire} repeats the label of a private input"));
                }
                self.inputs.push(wire);
            }
        }
        self.removed_inputs = (0..declared)
            .filter(|&position| !present[position])
            .collect();
        Ok(())
    }

    fn read_form(
        &self,
        body: &mut Section<impl Read + Seek>,
        element: &mut [u8],
    ) -> Result<Form, Error> {
        let index = self.constraints.len();
        let mut terms = Vec::new();
        for _ in 0..body.number(4)? {
            let wire = body.number(4)?;
            if wire >= self.wires {
                return malformed(format!(
                    "constraint {index} names wire {wire}, but there are {} wires",
                    self.wires
                ));
            }
            body.fill(element)?;
            match self.field.decode(element) {
                Some(coefficient) => terms.push((wire, coefficient)),
                None => {
                    return malformed(format!(
                        "constraint {index} has a coefficient that is not below the prime"
                    ));
                }
            }
        }
        terms.sort_unstable_by_key(|term| term.0);
        // Some provers add repeated terms and some keep the last, so such a file has no one meaning.
        if let Some(pair) = terms.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return malformed(format!(
                "constraint {index} names wire {} twice in one sum",
                pair[0].0
            ));
        }
        let constant = terms
            .first()
            .filter(|term| term.0 == 0)
            .map_or(ZERO, |term| term.1);
        terms.retain(|&(wire, coefficient)| wire != 0 && coefficient != ZERO);
        terms.shrink_to_fit();
        Ok(Form { constant, terms })
    }
}
