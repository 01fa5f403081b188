//! The Legendre PRF. It needs a square root as a hint, which a netlist cannot ask for.

use ark_ff::PrimeField;
use ark_r1cs_std::fields::fp::FpVar;
use ark_r1cs_std::prelude::*;
use ark_relations::gr1cs::SynthesisError;

/// One bit of the Legendre PRF, in 3 constraints: whether `key + input` is a square.
///
/// Zero has no bit. There no witness satisfies the constraints, and this gives
/// `SynthesisError::DivisionByZero`. A key falls in about the square root of the modulus's steps,
/// so use a field of some 256 bits.
///
/// ```
/// use ark_bn254::Fr;
/// use ark_r1cs_std::{fields::fp::FpVar, prelude::*};
/// use ark_relations::gr1cs::ConstraintSystem;
/// use keyproof_gadgets::arkworks::legendre_bit;
///
/// let cs = ConstraintSystem::new_ref();
/// let key = FpVar::new_witness(cs.clone(), || Ok(Fr::from(40)))?;
/// assert!(legendre_bit(&key, &FpVar::constant(Fr::from(9)))?.value()?);
/// assert!(cs.is_satisfied()? && cs.num_constraints() == 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn legendre_bit<F: PrimeField>(
    key: &FpVar<F>,
    input: &FpVar<F>,
) -> Result<Boolean<F>, SynthesisError> {
    let (sum, non_residue) = (key + input, non_residue::<F>());
    if let FpVar::Constant(sum) = sum {
        return hint(sum, non_residue).map(|(bit, _)| Boolean::constant(bit));
    }
    let hint = sum.value().and_then(|sum| hint(sum, non_residue));
    if let Err(SynthesisError::DivisionByZero) = hint {
        return Err(SynthesisError::DivisionByZero);
    }
    let bit = Boolean::new_witness(sum.cs(), || hint.map(|(bit, _)| bit))?;
    let root = FpVar::new_witness(sum.cs(), || hint.map(|(_, root)| root))?;
    // sum * root^2 is 1 if the bit is set, and a non-residue if not. Neither is zero, so neither is
    // sum or root, and a non-zero square leaves sum's quadratic character as it is.
    let character = FpVar::from(bit.clone()) * (F::ONE - non_residue) + non_residue;
    sum.mul_equals(&root.square()?, &character)?;
    Ok(bit)
}

/// The least one. It is sought, since soundness must not rest on a field's `GENERATOR` being right.
fn non_residue<F: PrimeField>() -> F {
    let mut elements = (2u64..).map(F::from);
    let least = elements.find(|element| element.legendre().is_qnr());
    least.expect("half of an odd prime field's elements are no squares")
}

/// The bit, and the root that shows it.
fn hint<F: PrimeField>(sum: F, non_residue: F) -> Result<(bool, F), SynthesisError> {
    let inverse = sum.inverse().ok_or(SynthesisError::DivisionByZero)?;
    let bit = sum.legendre().is_qr();
    let character = if bit { F::ONE } else { non_residue };
    let root = (character * inverse).sqrt();
    Ok((bit, root.ok_or(SynthesisError::Unsatisfiable)?))
}
