//! Proves that a constraint system states one function, from what the proof system is given.
//!
//! - **Soundness:** in every assignment that satisfies it, the input signals are in range and the
//!   output signals are the function's.
//! - **Completeness:** every input, with every context, has such an assignment.
//!
//! Nothing here is shared with the lowerings, and the field arithmetic is the audit's. Every rule
//! is exact, and every constraint must be accounted for, so a shape that no rule knows ends the
//! proof with a reason. `docs/proofs.md` says what the proof trusts.
//!
//! # The method
//!
//! 1. The checker solves each wire from wires that it already knows, and shows that exactly one
//!    value fits.
//! 2. It reads a sum of bits as XORs, once it has shown that the sum cannot overflow. For an S-box
//!    it tries every input with every output.
//! 3. That leaves a circuit of bits. It finds the cipher's S-boxes there by their truth tables, and
//!    each output bit must be the same XOR of S-box outputs and input bits as in the cipher.
//! 4. Every constraint that is left must always hold.
//!
//! MiMC has no bits. Each round's wires are polynomials, and one must equal (x + k + c)^e.

mod agenda;
mod bits;
mod halo2;
mod rounds;
mod system;
#[cfg(test)]
mod tests;

use keyproof_ciphers::{Algorithm, Field};
use keyproof_provers::Statement;
use num_bigint::BigUint;

use super::Error;
pub use halo2::Description;
pub use system::System;

/// Why no proof was found.
pub type Gap = String;

/// Whether `system` is proved to be the circuit of `statement` over `field`.
pub fn prove(
    system: System,
    statement: &Statement,
    field: Field,
) -> Result<Result<(), Gap>, Error> {
    if system.field.prime != BigUint::from(&field.modulus()) {
        return Ok(Err("the circuit is over another field".into()));
    }
    let system = system.without_copies();
    Ok(match statement.cipher().map(|cipher| cipher.algorithm()) {
        Some(Algorithm::Mimc(instance)) => rounds::prove(&system, instance),
        _ => bits::prove(&system, &statement.function()?),
    })
}
