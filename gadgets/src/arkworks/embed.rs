//! Copies a lowered netlist into an arkworks constraint system.

use std::ops::Range;

use ark_ff::PrimeField;
use ark_r1cs_std::GR1CSVar;
use ark_r1cs_std::boolean::{AllocatedBool, Boolean};
use ark_r1cs_std::fields::fp::{AllocatedFp, FpVar};
use ark_relations::gr1cs::{
    ConstraintSystemRef, LinearCombination, Result as Synthesis, SynthesisError, Variable,
};
use keyproof_ciphers::Value;

use crate::Error;
use crate::lowering::plan::{Plan, Style};
use crate::lowering::r1cs::{Piece, Row, Witness, evaluate, lower_piece};
use crate::netlist::{Netlist, Word};

pub(super) struct Template<F: PrimeField> {
    piece: Piece<F>,
    /// The wires of each input, or `None` for a field element.
    ports: Vec<Option<usize>>,
    /// The wires that an output is, or is the negation of.
    output_wires: Vec<bool>,
}

/// A template with its key in place.
pub(super) struct Embedding<'a, F: PrimeField> {
    template: &'a Template<F>,
    key: Vec<FpVar<F>>,
    schedule: Vec<Wire<F>>,
}

/// What a template's wire became.
#[derive(Clone)]
enum Wire<F: PrimeField> {
    Constant(F),
    Variable(Variable),
    /// An output bit, kept so that the caller gets it with no further constraint.
    Bit(AllocatedBool<F>),
}

impl<F: PrimeField> From<&FpVar<F>> for Wire<F> {
    fn from(value: &FpVar<F>) -> Self {
        match value {
            FpVar::Constant(constant) => Self::Constant(*constant),
            FpVar::Var(allocated) => Self::Variable(allocated.variable),
        }
    }
}

/// The wire that a bit's row stands for, and whether it is negated.
fn literal<F: PrimeField>(row: &Row<F>) -> Option<(usize, bool)> {
    match row[..] {
        [(one, wire)] if one.is_one() => Some((wire, false)),
        [(one, 0), (minus_one, wire)] if one.is_one() && minus_one == -one => Some((wire, true)),
        _ => None,
    }
}

fn combination<F: PrimeField>(row: &Row<F>, wires: &[Wire<F>]) -> LinearCombination<F> {
    let term = |&(coefficient, wire): &(F, usize)| match &wires[wire] {
        Wire::Constant(constant) => (coefficient * constant, Variable::One),
        Wire::Variable(variable) => (coefficient, *variable),
        Wire::Bit(bit) => (coefficient, bit.variable()),
    };
    let mut combination = LinearCombination(row.iter().map(term).collect());
    combination.compactify();
    combination
}

impl<F: PrimeField> Template<F> {
    pub(super) fn new(netlist: &Netlist, uses: usize) -> Result<Self, Error> {
        let piece = lower_piece(Plan::new(netlist, Style::FewestConstraints, uses)?)?;
        let mut output_wires = vec![false; piece.r1cs.wires()];
        if netlist
            .outputs()
            .iter()
            .all(|word| word.element().is_none())
        {
            for (wire, _) in piece.outputs.iter().filter_map(literal) {
                output_wires[wire] = true;
            }
        }
        let width = |port: &Word| port.element().is_none().then(|| port.bits().len());
        Ok(Self {
            ports: netlist.inputs().iter().map(width).collect(),
            piece,
            output_wires,
        })
    }

    fn input_wires(&self) -> usize {
        self.ports.iter().map(|width| width.unwrap_or(1)).sum()
    }

    pub(super) fn with_key(&self, key: &[FpVar<F>]) -> Synthesis<Embedding<'_, F>> {
        if key.len() != self.ports[0].unwrap_or(1) {
            return Err(SynthesisError::ArityMismatch);
        }
        // The schedule reads no other input, so zeros stand in for them.
        let mut inputs = key.to_vec();
        inputs.resize(self.input_wires(), FpVar::Constant(F::ZERO));
        let mut schedule = vec![Wire::Constant(F::ONE)];
        schedule.extend(inputs.iter().map(Wire::from));
        self.extend(
            &inputs,
            &mut schedule,
            self.piece.key_wires,
            0..self.piece.key_constraints,
        )?;
        Ok(Embedding {
            template: self,
            key: key.to_vec(),
            schedule,
        })
    }

    /// The value of every wire, unless this is a setup and the inputs have none.
    fn witness(&self, inputs: &[FpVar<F>]) -> Synthesis<Option<Witness<F>>> {
        if inputs.cs().is_in_setup_mode() {
            return Ok(None);
        }
        let values = zeroize::Zeroizing::new(inputs.value()?);
        let mut rest = &values[..];
        let port = |width: &Option<usize>| {
            let port;
            (port, rest) = rest.split_at(width.unwrap_or(1));
            match width {
                Some(width) => Value::from_bits(*width, |bit| port[bit].is_one()),
                None => Value::from_field(port[0]),
            }
        };
        let ports: Vec<Value> = self.ports.iter().map(port).collect();
        let witness = self.piece.r1cs.witness(&ports);
        witness.map(Some).map_err(|_| SynthesisError::Unsatisfiable)
    }

    /// Allocates wires up to `end`, and states some constraints. With constant inputs there is
    /// nothing to state, and the wires are constants.
    fn extend(
        &self,
        inputs: &[FpVar<F>],
        wires: &mut Vec<Wire<F>>,
        end: usize,
        constraints: Range<usize>,
    ) -> Synthesis<Option<Witness<F>>> {
        let (cs, witness) = (inputs.cs(), self.witness(inputs)?);
        for wire in wires.len()..end {
            let value = || Ok(witness.as_ref().ok_or(SynthesisError::AssignmentMissing)?[wire]);
            wires.push(if cs.is_none() {
                Wire::Constant(value()?)
            } else if self.output_wires[wire] {
                // The template's own constraints hold this wire to 0 or 1.
                let bit = || value().map(|value| value.is_one());
                Wire::Bit(AllocatedBool::new_witness_without_booleanity_check(
                    cs.clone(),
                    bit,
                )?)
            } else {
                Wire::Variable(cs.new_witness_variable(value)?)
            });
        }
        let [a, b, c] = self.piece.r1cs.matrices();
        for index in constraints.filter(|_| !cs.is_none()) {
            cs.enforce_r1cs_constraint(
                || combination(&a[index], wires),
                || combination(&b[index], wires),
                || combination(&c[index], wires),
            )?;
        }
        Ok(witness)
    }
}

/// One use of a template.
struct Instance<F: PrimeField> {
    cs: ConstraintSystemRef<F>,
    wires: Vec<Wire<F>>,
    witness: Option<Witness<F>>,
}

impl<F: PrimeField> Instance<F> {
    fn element(&self, row: &Row<F>) -> Synthesis<FpVar<F>> {
        let value = self.witness.as_ref().map(|witness| evaluate(row, witness));
        Ok(match value {
            Some(value) if self.cs.is_none() => FpVar::Constant(value),
            _ => {
                let variable = self.cs.new_lc(|| combination(row, &self.wires))?;
                FpVar::Var(AllocatedFp::new(value, variable, self.cs.clone()))
            }
        })
    }

    fn bit(&self, row: &Row<F>) -> Synthesis<Boolean<F>> {
        if let Some((wire, negated)) = literal(row)
            && let Wire::Bit(bit) = &self.wires[wire]
        {
            return Ok(Boolean::Var(if negated { bit.not()? } else { bit.clone() }));
        }
        let element = self.element(row)?;
        let value = || element.value().map(|value| value.is_one());
        if self.cs.is_none() {
            return value().map(Boolean::Constant);
        }
        // The row takes only the values 0 and 1, so a wire that equals it needs no other check.
        let bit = AllocatedBool::new_witness_without_booleanity_check(self.cs.clone(), value)?;
        let (row, one) = (|| combination(row, &self.wires), || Variable::One.into());
        self.cs
            .enforce_r1cs_constraint(row, one, || bit.variable().into())?;
        Ok(Boolean::Var(bit))
    }
}

impl<F: PrimeField> Embedding<'_, F> {
    pub(super) fn elements(&self, inputs: &[FpVar<F>]) -> Synthesis<Vec<FpVar<F>>> {
        self.outputs(inputs, Instance::element)
    }

    pub(super) fn bits(&self, inputs: &[FpVar<F>]) -> Synthesis<Vec<Boolean<F>>> {
        self.outputs(inputs, Instance::bit)
    }

    /// States the constraints that follow the key schedule, and reads each output.
    fn outputs<T>(
        &self,
        rest: &[FpVar<F>],
        read: fn(&Instance<F>, &Row<F>) -> Synthesis<T>,
    ) -> Synthesis<Vec<T>> {
        let (template, inputs) = (self.template, [&self.key, rest].concat());
        if inputs.len() != template.input_wires() {
            return Err(SynthesisError::ArityMismatch);
        }
        let mut wires = self.schedule.clone();
        for (wire, input) in wires[1..].iter_mut().zip(&inputs) {
            *wire = input.into();
        }
        let Piece {
            r1cs,
            outputs,
            key_constraints,
            ..
        } = &template.piece;
        let constraints = *key_constraints..r1cs.constraints();
        let instance = Instance {
            witness: template.extend(&inputs, &mut wires, r1cs.wires(), constraints)?,
            cs: inputs.cs(),
            wires,
        };
        outputs.iter().map(|row| read(&instance, row)).collect()
    }
}
