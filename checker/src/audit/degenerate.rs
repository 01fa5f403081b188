//! Solves for inputs at which a division is 0/0, where it leaves its wire free. Random inputs never are such.
//!
//! All inputs but one are drawn, and each divisor and dividend is computed as a fraction in that one, `t`. Their
//! common roots are tried. Where both are affine in a second input, that is eliminated, which leaves one equation
//! in `t`. These are guesses: the witnesses that come of them are checked like any others.

use std::collections::{BTreeMap, HashMap};

use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;

use super::field::{Element, Field, ZERO};
use super::form::{Form, Wire};
use super::prover::{Prover, Reason};
use super::report::Input;
use super::univariate::Fraction;
use super::witnesses::{self, Witness};

const INPUT_DRAWS: usize = 6;
const REPLAYS: usize = 3;
/// A wire of higher degree in `t` is given up, and so is all that follows from it.
const MAX_DEGREE: usize = 10;

/// The divisor and the dividend of each division that depends on `t`, by its position among the reasons.
type Divisions = BTreeMap<usize, [Fraction; 2]>;

pub fn search(mut prover: Prover, inputs: &[Input]) -> Option<[Witness; 2]> {
    prover.divide();
    for wire in witnesses::order_of_choice(prover.shapes) {
        if !prover.determined[wire] {
            prover.choose(wire);
            prover.divide();
        }
    }
    let mut reasons = prover.reasons.iter();
    reasons.find(|reason| matches!(reason, Reason::Divided(..)))?;
    let (field, budget) = (prover.shapes.circuit.field, prover.shapes.budget);
    let mut rng = ChaCha20Rng::seed_from_u64(0);
    (0..INPUT_DRAWS).find_map(|draw| {
        budget.spend(8 * inputs.len())?;
        let value = |input: &Input| match draw % 3 {
            2 => field.random(&mut rng, 1),
            _ => field.random(&mut rng, input.bits.unwrap_or(field.prime.bits())),
        };
        let mut search = Search {
            prover: &prover,
            given: inputs.iter().map(value).collect(),
            rng: &mut rng,
        };
        search.run((0..inputs.len()).filter(|&input| !inputs[input].is_boolean()))
    })
}

/// The search around one draw. Inputs are named by their positions.
struct Search<'a> {
    prover: &'a Prover<'a>,
    given: Vec<Element>,
    rng: &'a mut ChaCha20Rng,
}

impl Search<'_> {
    fn run(&mut self, unknowns: impl Iterator<Item = usize>) -> Option<[Witness; 2]> {
        let (field, budget) = (self.prover.shapes.circuit.field, self.prover.shapes.budget);
        if let Some(pair) = self.attempt(&[]) {
            return Some(pair);
        }
        let values = witnesses::sketch(self.prover, &self.given, self.rng)?;
        let mut traces = Vec::new();
        for t in unknowns {
            let divisions = trace(self.prover, &values, t)?;
            for [divisor, dividend] in divisions.values() {
                budget.spend(1)?;
                let common = divisor.numerator.gcd(field, &dividend.numerator);
                let mut roots = common.roots(field).into_iter();
                if let Some(pair) = roots.find_map(|root| self.attempt(&[(t, root)])) {
                    return Some(pair);
                }
            }
            traces.extend((!divisions.is_empty()).then_some((t, divisions)));
        }
        traces.iter().find_map(|(s, in_s)| {
            budget.spend(traces.len() * in_s.len())?;
            let is_affine = |(&position, pair): (&usize, &[Fraction; 2])| {
                pair.iter().all(Fraction::is_affine).then_some(position)
            };
            let affine: Vec<_> = in_s.iter().filter_map(is_affine).collect();
            let mut partners = traces.iter().filter(|(t, in_t)| {
                t != s && affine.iter().any(|position| in_t.contains_key(position))
            });
            let mut moved = self.given.clone();
            moved[*s] = field.add(moved[*s], field.one);
            let values = witnesses::sketch(self.prover, &moved, self.rng)?;
            partners.find_map(|(t, here)| {
                let there = trace(self.prover, &values, *t)?;
                affine.iter().find_map(|position| {
                    self.eliminate([*s, *t], here.get(position)?, there.get(position)?)
                })
            })
        })
    }

    /// `here` is a division at the drawn `s`, and `there` at `s + 1`. At `s + step` it is `here + step * slope`,
    /// and one step makes both of its parts zero only where the determinant of `here` and `slope` is zero.
    fn eliminate(
        &mut self,
        [s, t]: [usize; 2],
        here: &[Fraction; 2],
        there: &[Fraction; 2],
    ) -> Option<[Witness; 2]> {
        let field = self.prover.shapes.circuit.field;
        self.prover.shapes.budget.spend(1)?;
        let slopes = [0, 1].map(|i| minus(field, &there[i], &here[i]));
        let products = [0, 1].map(|i| here[i].times(field, &slopes[1 - i]));
        let determinant = minus(field, &products[0], &products[1]).numerator;
        determinant.roots(field).into_iter().find_map(|root| {
            let step = |i: usize| {
                here[i]
                    .times(field, &slopes[i].inverse()?)
                    .value(field, root)
            };
            let step = step(0).or_else(|| step(1))?;
            self.attempt(&[(t, root), (s, field.sub(self.given[s], step))])
        })
    }

    fn attempt(&mut self, changes: &[(usize, Element)]) -> Option<[Witness; 2]> {
        let mut given = self.given.clone();
        for &(input, value) in changes {
            given[input] = value;
        }
        witnesses::differing(self.prover, &given, REPLAYS, self.rng)
    }
}

fn minus(field: &Field, x: &Fraction, y: &Fraction) -> Fraction {
    x.plus(field, field.neg(field.one), y)
}

/// Follows the reasons with input `t` unknown. A wire that is not solved from it keeps its value in `values`.
fn trace(prover: &Prover, values: &[Element], t: usize) -> Option<Divisions> {
    let (circuit, budget) = (prover.shapes.circuit, prover.shapes.budget);
    let field = circuit.field;
    let constant = |value| Fraction::whole(field, &[value]);
    let is_small = |fraction: &Fraction| fraction.degree() <= MAX_DEGREE;
    let unknown = Fraction::whole(field, &[ZERO, field.one]);
    let mut varying = HashMap::from([(circuit.system.inputs[t], Some(unknown))]);
    let mut divisions = Divisions::new();
    for (position, reason) in prover.reasons.iter().enumerate() {
        let (&Reason::Solved(wire, [index, _]) | &Reason::Divided(wire, index)) = reason else {
            budget.spend(1)?;
            continue;
        };
        let (constraint, members) = (&circuit.constraints[index], &circuit.members[index]);
        budget.spend(2 * members.len())?;
        if !members.iter().any(|member| varying.contains_key(member)) {
            continue;
        }
        let side = |form: &Form| {
            let is_fixed = |other: Wire| other != wire && !varying.contains_key(&other);
            let mut sum = constant(form.keeping(is_fixed).value(field, values));
            for (other, factor) in &form.terms {
                if let Some(term) = varying.get(other) {
                    budget.spend(1)?;
                    sum = Some(sum.plus(field, *factor, term.as_ref()?)).filter(is_small)?;
                }
            }
            Some(sum)
        };
        let [Some(a), Some(b), Some(c)] = constraint.0.each_ref().map(side) else {
            varying.insert(wire, None);
            continue;
        };
        let [in_a, in_b, in_c] = constraint.coefficients(wire);
        let divisor = constant(field.neg(in_c))
            .plus(field, in_a, &b)
            .plus(field, in_b, &a);
        let dividend = minus(field, &c, &a.times(field, &b));
        if let Some(inverse) = divisor.inverse() {
            varying.insert(wire, Some(dividend.times(field, &inverse)).filter(is_small));
        }
        let pair = [divisor, dividend];
        if matches!(reason, Reason::Divided(..)) && pair.iter().all(is_small) {
            divisions.insert(position, pair);
        }
    }
    Some(divisions)
}
