//! AES's S-box in 32 ANDs, by inversion over the subfield GF(16).
//!
//! The norm N = x^17 lies in GF(16), and 1/x = x^16 / N. In two coordinates a and b over GF(16),
//! N is a multiple of ab plus squares, which are linear, and x^16 is linear. So the S-box is three
//! products in GF(16), of 9 ANDs each, and one inversion there, of 5. Only the ANDs are spelled
//! out here: every change of basis follows by linear algebra.

use keyproof_ciphers::aes::multiply;

use crate::boolean::Circuit;
use crate::boolean::decompose::{Basis, Vector, decompose};
use crate::netlist::Table;

/// An element of GF(16) for each input of the S-box.
type Element = [u8; 256];

pub(super) fn circuit(sbox: &Table) -> Circuit {
    let each = |f: &dyn Fn(u8) -> u8| -> Element { std::array::from_fn(|x| f(x as u8)) };
    let [a, b] = [1, 2].map(|c| each(&|x| multiply(c, x) ^ power(multiply(c, x), 16)));
    let norm = each(&|x| power(x, 17));
    let reciprocal = norm.map(|n| power(n, 14));

    let mut basis = Basis::new(8);
    product(&mut basis, &a, &b);
    basis.apply(
        &decompose(&inversion()),
        &[0, 1, 2, 3].map(|i| component(&norm, i)),
    );
    product(&mut basis, &a, &reciprocal);
    product(&mut basis, &b, &reciprocal);
    basis.finish(&Vector::coordinates(sbox))
}

/// Karatsuba's method twice: three products in GF(4), each of three ANDs.
fn product(basis: &mut Basis<4>, u: &Element, v: &Element) {
    for i in [0, 5, 10, 1, 6, 11, 2, 7, 12] {
        basis.multiply(component(u, i), component(v, i));
    }
}

/// Inversion in GF(16), on its first four components.
fn inversion() -> Table {
    let nibble = |u: u8| (0..4).map(|i| trace(u, i) << i).sum::<u8>();
    let mut entries = [0; 16];
    for u in (0..15).map(subfield) {
        entries[usize::from(nibble(u))] = nibble(power(u, 14));
    }
    Table::new(entries, 4).expect("inversion is a table")
}

fn component(element: &Element, i: usize) -> Vector<4> {
    Vector::from_fn(256, |x| trace(element[x], i) == 1)
}

/// The trace of g^i u, from GF(16) to a bit.
fn trace(u: u8, i: usize) -> u8 {
    let scaled = multiply(subfield(i), u);
    [1, 2, 4, 8]
        .iter()
        .fold(0, |sum, &e| sum ^ power(scaled, e))
}

/// g^i, where g = 3^17 generates GF(16).
fn subfield(i: usize) -> u8 {
    power(power(3, 17), i)
}

fn power(base: u8, exponent: usize) -> u8 {
    (0..exponent).fold(1, |x, _| multiply(x, base))
}
