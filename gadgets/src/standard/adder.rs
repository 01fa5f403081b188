//! Addition of words, and the two functions of three bits that take one AND each.

use std::sync::{Arc, LazyLock};

use crate::boolean::Circuit;
use crate::netlist::{Bit, Netlist, Table};

/// y + (x + y)(y + z).
static MAJORITY: LazyLock<Arc<Table>> = LazyLock::new(|| {
    table([0, 0, 0, 1, 0, 1, 1, 1], |_| {
        circuit(|gates, [x, y, z]| [y, gates.xor(x, y), gates.xor(y, z)])
    })
});

/// z + x(y + z).
static CHOICE: LazyLock<Arc<Table>> = LazyLock::new(|| {
    table([0, 0, 0, 1, 1, 0, 1, 1], |_| {
        circuit(|gates, [x, y, z]| [z, x, gates.xor(y, z)])
    })
});

fn table(entries: [u8; 8], circuit: fn(&Table) -> Circuit) -> Arc<Table> {
    let table = Table::new(entries, 1).expect("three bits to one is a table");
    Arc::new(table.with_circuit(circuit))
}

/// The circuit of a + bc, for the a, b and c that `terms` makes of the inputs.
fn circuit(terms: fn(&mut Circuit, [Bit; 3]) -> [Bit; 3]) -> Circuit {
    let mut gates = Circuit::new(&[3]);
    let input = gates.input(0);
    let [a, b, c] = terms(&mut gates, [input[0], input[1], input[2]]);
    let product = gates.and(b, c);
    let sum = gates.xor(a, product);
    gates.output(vec![sum]);
    gates
}

/// The value that two or more of the bits have. With two constants it takes no gate.
pub(super) fn majority(net: &mut Netlist, mut bits: [Bit; 3]) -> Bit {
    bits.sort_unstable();
    match bits {
        [x, y, _] if x == y => x,
        [x, y, z] if x == !y => z,
        [Bit::ZERO, y, z] => net.bare_and(y, z),
        [Bit::ONE, y, z] => !net.bare_and(!y, !z),
        _ => net.lookup(&MAJORITY, &bits)[0],
    }
}

/// y if x is set, and otherwise z.
pub(super) fn choice(net: &mut Netlist, bits: [Bit; 3]) -> Bit {
    net.lookup(&CHOICE, &bits)[0]
}

/// The sum modulo 2^n, by ripple carry. It takes n - 1 ANDs, since the last carry is dropped.
pub(super) fn add(net: &mut Netlist, left: &[Bit], right: &[Bit]) -> Vec<Bit> {
    let (mut sum, mut carry) = (Vec::with_capacity(left.len()), Bit::ZERO);
    for (&a, &b) in left.iter().zip(right) {
        sum.push(net.xor([a, b, carry]));
        if sum.len() < left.len() {
            carry = majority(net, [a, b, carry]);
        }
    }
    sum
}
