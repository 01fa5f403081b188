//! Reads iden3's binary `.r1cs` format, trusting nothing in it.

use num_bigint::BigUint;

use super::field::{Field, ZERO};
use super::form::{Constraint, Form, Wire};

/// The largest `.r1cs` file that the audit reads.
pub const MAX_FILE_BYTES: u64 = 1 << 29;
/// The most wires, and the most constraints.
const MAX_COUNT: usize = 1 << 22;
const MAX_PRIME_BITS: u64 = 256;

const HEADER: usize = 1;
const CONSTRAINTS: usize = 2;
const LABELS: usize = 3;
const CUSTOM_GATE_USES: usize = 5;

/// Why a file cannot be audited.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file does not start as an `.r1cs` file does.
    #[error("not an .r1cs file: it does not start with \"r1cs\"")]
    NotR1cs,
    /// The file breaks the format.
    #[error("damaged .r1cs file: {0}")]
    Malformed(String),
    /// The file is past a limit, or uses a feature that the audit does not have.
    #[error("the audit does not take {0}")]
    Unsupported(String),
    /// There is nothing whose uniqueness could be proved.
    #[error(
        "the system has no outputs, so there is nothing to prove; declare its results as output signals"
    )]
    NoOutputs,
}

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

fn malformed<T>(reason: impl Into<String>) -> Result<T, Error> {
    Err(Error::Malformed(reason.into()))
}

struct Section<'a> {
    name: &'static str,
    rest: &'a [u8],
}

impl<'a> Section<'a> {
    fn take(&mut self, length: usize) -> Result<&'a [u8], Error> {
        match self.rest.split_off(..length) {
            Some(bytes) => Ok(bytes),
            None => malformed(format!("the {} ends early", self.name)),
        }
    }

    /// A little-endian number, which saturates if it is too large for this machine.
    fn number(&mut self, length: usize) -> Result<usize, Error> {
        let bytes = self.take(length)?.iter().rev();
        let number = bytes.fold(0u64, |high, &byte| high << 8 | u64::from(byte));
        Ok(number.try_into().unwrap_or(usize::MAX))
    }

    fn count(&mut self, what: &str) -> Result<usize, Error> {
        match self.number(4)? {
            count @ ..=MAX_COUNT => Ok(count),
            count => Err(Error::Unsupported(format!(
                "{count} {what}: the limit is {MAX_COUNT}"
            ))),
        }
    }

    fn finish(self) -> Result<(), Error> {
        match self.rest.len() {
            0 => Ok(()),
            extra => malformed(format!("the {} has {extra} bytes too many", self.name)),
        }
    }
}

/// The header, the constraints and the labels, which may come in any order.
fn sections(bytes: &[u8]) -> Result<[Section<'_>; 3], Error> {
    let rest = bytes.strip_prefix(b"r1cs").ok_or(Error::NotR1cs)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(Error::Unsupported(format!(
            "files over {} MiB",
            MAX_FILE_BYTES >> 20
        )));
    }
    let mut file = Section { name: "file", rest };
    let version = file.number(4)?;
    if version != 1 {
        return Err(Error::Unsupported(format!(
            "version {version} of the .r1cs format, only version 1"
        )));
    }
    let mut found = [None; CUSTOM_GATE_USES + 1];
    for _ in 0..file.number(4)? {
        let (kind, length) = (file.number(4)?, file.number(8)?);
        let content = file.take(length)?;
        // The format tells readers to pass over kinds that they do not know.
        if found
            .get_mut(kind)
            .is_some_and(|slot| slot.replace(content).is_some())
        {
            return malformed(format!("section {kind} appears twice"));
        }
    }
    file.finish()?;
    if found[CUSTOM_GATE_USES].is_some_and(|uses| uses != [0; 4]) {
        return Err(Error::Unsupported(
            "custom gates, whose meaning is not in the file".into(),
        ));
    }
    let section = |kind: usize, name| match found[kind] {
        Some(rest) => Ok(Section { name, rest }),
        None => malformed(format!("the {name} is missing")),
    };
    Ok([
        section(HEADER, "header")?,
        section(CONSTRAINTS, "constraint section")?,
        section(LABELS, "wire-to-label map")?,
    ])
}

fn read_field(bytes: &[u8]) -> Result<Field, Error> {
    let prime = BigUint::from_bytes_le(bytes);
    if prime.bits() > MAX_PRIME_BITS {
        let bits = prime.bits();
        return Err(Error::Unsupported(format!(
            "a modulus of {bits} bits: the limit is {MAX_PRIME_BITS}"
        )));
    }
    let refusal = Error::Unsupported(format!("the modulus {prime}, which is not an odd prime"));
    Field::new(prime).ok_or(refusal)
}

impl System {
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let [mut header, mut body, labels] = sections(bytes)?;
        let width = header.number(4)?;
        let field = read_field(header.take(width)?)?;
        let wires = header.count("wires")?;
        let outputs = header.count("outputs")?;
        let public_inputs = header.count("public inputs")?;
        let private_inputs = header.count("private inputs")?;
        let _label_count = header.number(8)?;
        let constraints = header.count("constraints")?;
        header.finish()?;
        if 1 + outputs + public_inputs > wires {
            return malformed("the header counts more public signals than wires");
        }
        if outputs == 0 {
            return Err(Error::NoOutputs);
        }
        let mut system = Self {
            field,
            wires,
            outputs,
            public_inputs,
            inputs: (1 + outputs..).take(public_inputs).collect(),
            removed_inputs: Vec::new(),
            constraints: Vec::new(),
        };
        system.find_private_inputs(labels, private_inputs)?;
        for _ in 0..constraints {
            let mut form = || system.read_form(&mut body, width);
            let constraint = Constraint([form()?, form()?, form()?]);
            system.constraints.push(constraint);
        }
        body.finish()?;
        Ok(system)
    }

    /// circom's header counts a private input even when simplification has removed its wire. The next wire
    /// then takes its place, and only its label shows that it is no input and must not be taken as given.
    fn find_private_inputs(&mut self, mut labels: Section, declared: usize) -> Result<(), Error> {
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
        labels.finish()
    }

    fn read_form(&self, body: &mut Section, width: usize) -> Result<Form, Error> {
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
            match self.field.decode(body.take(width)?) {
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
