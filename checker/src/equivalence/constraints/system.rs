//! The one shape to which an R1CS and a Plonkish circuit are both brought.

use std::io::Cursor;

use ark_ff::{BigInteger, PrimeField};
use keyproof_gadgets::r1cs::R1cs;

use super::Gap;
use crate::audit;
use crate::audit::field::{Element, Field, ZERO};
use crate::audit::form::{Constraint, Form, Wire};

/// A form that must take one of a table's values.
#[derive(Clone)]
pub struct Lookup {
    pub input: Form,
    pub table: usize,
}

pub struct System {
    pub field: Field,
    pub wires: usize,
    pub constraints: Vec<Constraint>,
    pub lookups: Vec<Lookup>,
    /// Each is sorted, and has no value twice.
    pub tables: Vec<Vec<Element>>,
    /// The outputs, the public inputs and the context.
    pub public: Vec<Wire>,
    pub secret: Vec<Wire>,
}

impl System {
    /// The matrices that a prover takes, for a statement with this many inputs in all.
    pub fn from_matrices<F: PrimeField>(r1cs: &R1cs<F>, inputs: usize) -> Result<Self, Gap> {
        let field = Field::new(F::MODULUS.into()).ok_or("the modulus is no prime")?;
        let row = |row: &[(F, usize)]| {
            let (mut constant, mut terms) = (ZERO, Vec::with_capacity(row.len()));
            for &(coefficient, wire) in row {
                let coefficient = field.decode(&coefficient.into_bigint().to_bytes_le())?;
                match wire {
                    0 => constant = field.add(constant, coefficient),
                    _ if wire < r1cs.wires() => terms.push((wire, coefficient)),
                    _ => return None,
                }
            }
            Some(gathered(&field, constant, terms))
        };
        let [a, b, c] = r1cs.matrices();
        let constraint =
            |i: usize| Some(Constraint([row(&a[i])?, row(b.get(i)?)?, row(c.get(i)?)?]));
        let constraints = (0..a.len()).map(constraint).collect::<Option<Vec<_>>>();
        let constraints = constraints.filter(|all| [b.len(), c.len()] == [all.len(); 2]);
        Ok(Self {
            constraints: constraints.ok_or("the matrices are malformed")?,
            field,
            wires: r1cs.wires(),
            lookups: Vec::new(),
            tables: Vec::new(),
            public: (1..=r1cs.public_signals()).collect(),
            secret: (1 + r1cs.public_signals()..=r1cs.outputs() + inputs).collect(),
        })
    }

    /// The contents of an `.r1cs` file.
    pub fn from_file(bytes: &[u8]) -> Result<Self, Gap> {
        let file = audit::read(Cursor::new(bytes)).map_err(|cause| cause.to_string())?;
        Ok(Self {
            public: (1..=file.outputs + file.public_inputs).collect(),
            secret: file.inputs[file.public_inputs..].to_vec(),
            field: file.field,
            wires: file.wires,
            constraints: file.constraints,
            lookups: Vec::new(),
            tables: Vec::new(),
        })
    }

    /// The same relation, with one wire for all those that constraints `x = y` tie together.
    pub fn without_copies(mut self) -> Self {
        let field = &self.field;
        let mut parents: Vec<Wire> = (0..self.wires).collect();
        let root = |parents: &mut [Wire], mut wire: Wire| {
            while parents[wire] != wire {
                parents[wire] = parents[parents[wire]];
                wire = parents[wire];
            }
            wire
        };
        for constraint in &mut self.constraints {
            *constraint = constraint.simplified(field);
            let Form { constant, terms } = &constraint.0[2];
            if let (true, ZERO, &[(x, a), (y, b)]) = (constraint.is_linear(), *constant, &terms[..])
                && field.add(a, b) == ZERO
            {
                let (x, y) = (root(&mut parents, x), root(&mut parents, y));
                parents[x.max(y)] = x.min(y);
            }
        }
        let forms = self.constraints.iter_mut().flat_map(|c| &mut c.0);
        for form in forms.chain(self.lookups.iter_mut().map(|lookup| &mut lookup.input)) {
            let mut terms = std::mem::take(&mut form.terms);
            for (wire, _) in &mut terms {
                *wire = root(&mut parents, *wire);
            }
            *form = gathered(field, form.constant, terms);
        }
        for wire in self.public.iter_mut().chain(&mut self.secret) {
            *wire = root(&mut parents, *wire);
        }
        self.constraints.retain_mut(|constraint| {
            *constraint = constraint.simplified(field);
            !constraint.is_linear() || constraint.0[2] != Form::constant(ZERO)
        });
        self
    }
}

/// The form of terms that come in any order, and may repeat a wire.
pub fn gathered(field: &Field, constant: Element, mut terms: Vec<(Wire, Element)>) -> Form {
    terms.sort_unstable_by_key(|&(wire, _)| wire);
    terms.dedup_by(|repeat, first| {
        let is_repeat = repeat.0 == first.0;
        if is_repeat {
            first.1 = field.add(first.1, repeat.1);
        }
        is_repeat
    });
    terms.retain(|&(_, coefficient)| coefficient != ZERO);
    Form { constant, terms }
}
