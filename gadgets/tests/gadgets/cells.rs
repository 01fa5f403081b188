//! Each cell on all its inputs, against a prover who may put anything in its wires.

use std::sync::Arc;

use ark_ff::PrimeField;
use keyproof_ciphers::{Value, aes, lowmc, speedy};
use keyproof_gadgets::Error;
use keyproof_gadgets::netlist::{Bit, Netlist, Table, Word};
use keyproof_gadgets::r1cs::{R1cs, evaluate};

/// Every assignment that satisfies the system and has these inputs.
///
/// It reads the matrices alone. A constraint with one unknown wire is a polynomial in it, and each
/// root is tried. It panics if a wire is left free.
fn solutions<F: PrimeField>(r1cs: &R1cs<F>, inputs: &[F]) -> Vec<Vec<F>> {
    let mut wires = vec![F::ZERO; r1cs.wires()];
    let mut known = vec![false; r1cs.wires()];
    for (wire, value) in (1 + r1cs.outputs()..).zip(inputs).chain([(0, &F::ONE)]) {
        (wires[wire], known[wire]) = (*value, true);
    }
    let mut found = Vec::new();
    search(r1cs, 0, &mut wires, &mut known, &mut found);
    found
}

fn search<F: PrimeField>(
    r1cs: &R1cs<F>,
    at: usize,
    wires: &mut [F],
    known: &mut [bool],
    found: &mut Vec<Vec<F>>,
) {
    if at == r1cs.constraints() {
        assert!(
            known.iter().all(|&known| known),
            "a wire is in no constraint"
        );
        return found.push(wires.to_vec());
    }
    let rows = r1cs.matrices().each_ref().map(|matrix| &matrix[at]);
    let mut open = rows
        .iter()
        .flat_map(|row| row.iter().map(|&(_, wire)| wire))
        .filter(|&w| !known[w]);
    let Some(wire) = open.next() else {
        let [a, b, c] = rows.map(|row| evaluate(row, wires));
        if a * b == c {
            search(r1cs, at + 1, wires, known, found);
        }
        return;
    };
    assert!(
        open.all(|other| other == wire),
        "{} has two unknowns",
        r1cs.name(at)
    );
    wires[wire] = F::ZERO;
    let [a, b, c] = rows.map(|row| evaluate(row, wires));
    let [da, db, dc] = rows.map(|row| row.iter().filter(|t| t.1 == wire).map(|t| t.0).sum::<F>());
    let (square, linear, constant) = (da * db, a * db + b * da - dc, a * b - c);
    let quotient = |n: F, d: F| {
        if d.is_one() {
            n
        } else if d == -F::ONE {
            -n
        } else {
            n / d
        }
    };
    let roots = if square.is_zero() {
        assert!(!linear.is_zero(), "{} leaves its wire free", r1cs.name(at));
        vec![quotient(-constant, linear)]
    } else {
        assert!(constant.is_zero(), "the only quadratics are w * (w - 1)");
        vec![F::ZERO, quotient(-linear, square)]
    };
    known[wire] = true;
    for root in roots {
        wires[wire] = root;
        search(r1cs, at + 1, wires, known, found);
    }
    known[wire] = false;
}

fn cell<F: PrimeField>(width: usize, gate: impl Fn(&mut Netlist, &[Bit]) -> Vec<Bit>) -> R1cs<F> {
    let mut net = Netlist::new("cell");
    let inputs = net.input_bits(width);
    let outputs = gate(&mut net, &inputs);
    net.output(Word::Bits(outputs));
    R1cs::compile(&net).unwrap()
}

/// The constraints other than the checks of the inputs and the copies of the outputs.
fn cost<F: PrimeField>(r1cs: &R1cs<F>, width: usize) -> usize {
    r1cs.constraints() - width - r1cs.outputs()
}

fn assert_only_solution<F: PrimeField>(r1cs: &R1cs<F>, width: usize, input: &Value, output: u64) {
    let inputs: Vec<F> = (0..width).map(|bit| input.bit(bit).into()).collect();
    let honest = r1cs.witness(std::slice::from_ref(input)).unwrap();
    assert_eq!(solutions(r1cs, &inputs), [honest.to_vec()]);
    for bit in 0..r1cs.outputs() {
        assert_eq!(honest[1 + bit], (output >> bit & 1).into());
    }
}

fn xor_cells<F: PrimeField>() {
    for (width, expected) in (2..).zip([1, 1, 2, 2, 2, 2, 3, 3, 4, 4, 4, 4]) {
        let r1cs = cell::<F>(width, |net, bits| vec![net.xor(bits.to_vec())]);
        assert_eq!(cost(&r1cs, width), expected, "XOR of {width}");
        for input in 0u64..1 << width {
            assert_only_solution(&r1cs, width, &input.into(), (input.count_ones() % 2).into());
        }
    }
    // A lane sees only the sum, so one input for each sum is all of them.
    for width in [14, 15, 16, 63, 64, 127, 128] {
        let r1cs = cell::<F>(width, |net, bits| vec![net.xor(bits.to_vec())]);
        assert_eq!(cost(&r1cs, width), width.ilog2() as usize + 2);
        for sum in 0..=width {
            assert_only_solution(
                &r1cs,
                width,
                &Value::from_bits(sum, |_| true),
                sum as u64 % 2,
            );
        }
    }
}

#[test]
fn xor_cells_have_one_solution_on_every_input() {
    xor_cells::<ark_bls12_381::Fr>();
    xor_cells::<ark_bn254::Fr>();
}

fn table_cell<F: PrimeField>(table: Table, expected: usize) {
    let (table, width) = (Arc::new(table), |table: &Table| table.input_bits());
    let r1cs = cell::<F>(width(&table), |net, bits| net.lookup(&table, bits));
    assert_eq!(cost(&r1cs, width(&table)), expected);
    for (input, &output) in (0u64..).zip(table.entries()) {
        assert_only_solution(&r1cs, width(&table), &input.into(), output.into());
    }
}

#[test]
fn tables_refuse_every_wrong_output() {
    let present = [12u8, 5, 6, 11, 9, 0, 10, 13, 3, 14, 15, 8, 4, 7, 1, 2];
    let tables = [
        (Table::new([0u8, 0, 0, 1], 1), 1),
        (Table::new(lowmc::SBOX, 3), 4),
        (Table::new(present, 4), 5),
        (Table::new(speedy::SBOX, 6), 10),
        (Table::new(aes::SBOX, 8), 20),
    ];
    for (table, cost) in tables {
        table_cell::<ark_bls12_381::Fr>(table.clone().unwrap(), cost);
        table_cell::<ark_bn254::Fr>(table.unwrap(), cost);
    }
}

#[test]
fn a_lane_may_read_the_lane_before_it() {
    // The second sum takes in an AND of the first one's parity, and both share one constraint.
    let r1cs = cell::<ark_bn254::Fr>(15, |net, bits| {
        let first = net.xor(bits[..14].to_vec());
        let and = net.and(first, bits[14]);
        vec![first, net.xor(bits[1..14].iter().copied().chain([and]))]
    });
    assert_eq!(cost(&r1cs, 15), 4 + 1 + 4 + 1);
    for input in (0u64..1 << 15).step_by(37) {
        let parity = |bits: u64| u64::from(bits.count_ones() % 2);
        let first = parity(input & 0x3fff);
        let second = parity(input & 0x3ffe) ^ (first & (input >> 14));
        assert_only_solution(&r1cs, 15, &input.into(), first | second << 1);
    }
}

#[test]
fn a_bit_that_is_moved_to_a_wire_keeps_its_value() {
    type F = ark_bn254::Fr;
    // Each table's output is a longer linear combination than its first input, until it is moved.
    let parity = Arc::new(Table::new([0u8, 1, 1, 0, 1, 0, 0, 1], 1).unwrap());
    let r1cs = cell::<F>(3, |net, bits| {
        let next = |x, _| net.lookup(&parity, &[x, bits[1], bits[2]])[0];
        vec![(0..9).fold(bits[0], next)]
    });
    for input in 0u64..8 {
        assert_only_solution(&r1cs, 3, &input.into(), (input.count_ones() % 2).into());

        // The prover flips the new wire, and solves all the constraints that follow.
        let is_copy = |&at: &usize| r1cs.name(at).ends_with("/copy");
        let copy = (0..r1cs.constraints()).rfind(is_copy).unwrap();
        let &(_, moved) = r1cs.matrices()[2][copy].last().unwrap();
        let honest = r1cs.witness(&[input.into()]).unwrap();
        let (mut wires, mut forged) = (honest.to_vec(), Vec::new());
        wires[moved] = F::from(1) - wires[moved];
        let mut known: Vec<bool> = (0..wires.len()).map(|w| w != 1 && w <= moved).collect();
        search(&r1cs, copy + 1, &mut wires, &mut known, &mut forged);
        assert_eq!(forged[0][1], F::from(1) - honest[1]);
        assert_eq!(
            r1cs.check(&forged[0]),
            Err(Error::Unsatisfied(r1cs.name(copy)))
        );
    }
}

#[test]
fn inputs_that_are_not_bits_have_no_solution() {
    type F = ark_bn254::Fr;
    let r1cs = cell::<F>(3, |net, bits| vec![net.xor(bits.to_vec())]);
    for inputs in [[2, 0, 0], [-1, 1, 1], [2, -1, 0]] {
        assert!(solutions(&r1cs, &inputs.map(F::from)).is_empty());
    }
}

#[test]
fn unpacking_is_unique_and_refuses_what_does_not_fit() {
    type F = ark_bn254::Fr;
    let unpacking = |width| {
        let mut net = Netlist::new("unpack");
        let element = net.input_element();
        let bits = net.unpack(element, width);
        net.output(Word::Bits(bits));
        R1cs::<F>::compile(&net)
    };
    let byte = unpacking(8).unwrap();
    for (value, count) in [(0, 1), (255, 1), (256, 0), (-1, 0)] {
        assert_eq!(solutions(&byte, &[F::from(value)]).len(), count, "{value}");
    }
    assert!(byte.witness(&[256.into()]).is_err());
    // At 254 bits, x and x + p would both fit.
    assert!(unpacking(253).is_ok() && unpacking(254).is_err());
}
