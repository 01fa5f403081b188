//! Tells whether a key's points were made from a system's matrix C, which a `.zkey` does not hold.
//!
//! A proof from a true witness cannot tell: two circuits may agree on all but a few inputs. So the
//! trial is a proof from a random solution of the constraints with their products pulled apart,
//!
//! ```text
//! (A x) (B y') + (A x') (B y) = C z
//! ```
//!
//! For random `x'` and `y'` these equations are linear in `x`, `y` and `z`, and their solutions
//! spread over the whole field, whatever the circuit computes. The trial passes only if the key's
//! own C gives the same `C z`.
//!
//! That tells apart the systems that we export. Their constraints are independent, which is checked
//! for ours, so a key whose constraints follow from ours has the same witnesses. It does not catch
//! an `.r1cs` that was edited before the ceremony, such as to empty a linear constraint or to repeat
//! a product: only `snarkjs zkey verify` against one's own export does.

use ark_ec::CurveGroup;
use ark_ff::{AdditiveGroup, One, PrimeField};
use keyproof_gadgets::r1cs::{R1cs, Row, evaluate};
use rand::Rng;

use super::curve::Engine;
use super::msm::Terms;
use super::prover::{Compiled, Proving};
use super::verifier::{combine, pairings_cancel};

/// Few constraints bring no new unknown, and one step then frees one.
const MAX_ELIMINATIONS: usize = 64;

/// Whether the key's C is that of `compiled`, whose sizes, A and B it must have. None if that cannot
/// be told, because the constraints are not shown to be independent.
pub(super) fn passes<E: Engine>(key: &Proving<E>, compiled: &Compiled<E>) -> Option<bool> {
    let r1cs = &compiled.r1cs;
    let random = &mut rand::thread_rng();
    let mut draw = |_| E::ScalarField::from(random.r#gen::<u128>());
    let [other_x, other_y] = [(); 2].map(|()| (0..r1cs.wires()).map(&mut draw).collect::<Vec<_>>());
    let [x, y, z] = &solve(r1cs, &other_x, &other_y)?;

    // A quotient is linear in A B - C, so each product's can be taken alone.
    let zeros = vec![E::ScalarField::ZERO; r1cs.wires()];
    let mut quotient = compiled.domain.quotient(&compiled.rows([x, &other_y, z]));
    let second = compiled
        .domain
        .quotient(&compiled.rows([&other_x, y, &zeros]));
    (quotient.iter_mut().zip(&**second)).for_each(|(sum, term)| *sum += term);

    let in_a = |wires| key.a.multiply(&Terms::of(wires));
    let in_b = |wires| key.b.multiply(&Terms::of(wires)).into_affine();
    let in_h = key.h.multiply(&Terms::of(&quotient[..key.h.points.len()]));
    let public = combine(&key.vk, z[0], &z[1..=r1cs.public_signals()]);
    // The points of the wires hold beta A + alpha B + C, of which two pairs cancel the first parts.
    Some(pairings_cancel::<E>(&[
        (in_a(x), in_b(&other_y)),
        (in_a(&other_x), in_b(y)),
        (in_a(z), key.vk.beta_g2),
        (key.vk.alpha_g1.into(), in_b(z)),
        (-public, key.vk.gamma_g2),
        (-(key.l.multiply(&Terms::of(z)) + in_h), key.vk.delta_g2),
    ]))
}

/// `x`, `y` and `z`, drawn uniformly from all the solutions.
fn solve<F: PrimeField>(r1cs: &R1cs<F>, other_x: &[F], other_y: &[F]) -> Option<[Vec<F>; 3]> {
    let [a, b, c] = r1cs.matrices();
    // Unknowns are numbered as they first appear, so most equations end in one of their own.
    let mut numbers = [(); 3].map(|()| vec![None; r1cs.wires()]);
    let mut echelon = Echelon(Vec::new());
    for ((a, b), c) in a.iter().zip(b).zip(c) {
        let factors = [evaluate(b, other_y), evaluate(a, other_x), -F::ONE];
        let mut equation = Vec::with_capacity(a.len() + b.len() + c.len());
        for ((row, factor), numbers) in [a, b, c].into_iter().zip(factors).zip(&mut numbers) {
            for &(coefficient, wire) in row.iter().filter(|_| !factor.is_zero()) {
                let unknown = *numbers[wire].get_or_insert_with(|| echelon.unknown());
                equation.push((coefficient * factor, unknown));
            }
        }
        echelon.insert(equation)?;
    }
    let (values, random) = (echelon.solution(), &mut rand::thread_rng());
    let mut value = |number: &Option<usize>| number.map_or_else(|| F::rand(random), |n| values[n]);
    Some(numbers.map(|numbers| numbers.iter().map(&mut value).collect()))
}

/// Sums that must be zero. For each unknown, the one whose last and highest term is in it, if any.
struct Echelon<F>(Vec<Row<F>>);

impl<F: PrimeField> Echelon<F> {
    fn unknown(&mut self) -> usize {
        self.0.push(Vec::new());
        self.0.len() - 1
    }

    /// None if the equation follows from the others, or takes too long to tell from them.
    fn insert(&mut self, mut equation: Row<F>) -> Option<()> {
        for _ in 0..MAX_ELIMINATIONS {
            let highest = (0..equation.len()).max_by_key(|&term| equation[term].1)?;
            let (coefficient, unknown) = equation.swap_remove(highest);
            let Some(((leading, _), rest)) = self.0[unknown].split_last() else {
                equation.push((coefficient, unknown));
                self.0[unknown] = equation;
                return Some(());
            };
            let factor = -coefficient / leading;
            for &(coefficient, unknown) in rest {
                match equation.iter_mut().find(|term| term.1 == unknown) {
                    Some(term) => term.0 += factor * coefficient,
                    None => equation.push((factor * coefficient, unknown)),
                }
            }
            equation.retain(|term| !term.0.is_zero());
        }
        None
    }

    /// Each unknown is random, unless an equation ends in it.
    fn solution(&self) -> Vec<F> {
        let leading = |equation: &Row<F>| equation.last().map_or_else(One::one, |term| term.0);
        let mut values: Vec<F> = self.0.iter().map(leading).collect();
        ark_ff::serial_batch_inversion_and_mul(&mut values, &-F::ONE);
        let random = &mut rand::thread_rng();
        for (unknown, equation) in self.0.iter().enumerate() {
            values[unknown] = match equation.split_last() {
                Some((_, rest)) => values[unknown] * evaluate(rest, &values),
                None => F::rand(random),
            };
        }
        values
    }
}

#[cfg(test)]
mod tests;
