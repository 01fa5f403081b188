//! WAGE. Bit 6 - i of a stage is the specification's x_i, the coefficient of ω^i.

use std::sync::Arc;

use keyproof_ciphers::lightweight::wage::{SBOX, TAPS, WGP, constants};

use super::bytes::{load, store};
use super::words::{constant, xor};
use crate::boolean::Circuit;
use crate::netlist::{Bit, Netlist, Table, Word};

/// All 111 rounds. The top bit of each byte passes through.
pub(super) fn permute(net: &mut Netlist, state: &[Bit]) -> Vec<Bit> {
    let table = |entries| Table::new::<u8>(entries, 7).expect("an S-box is a table");
    let wgp = Arc::new(table(WGP).with_circuit(from_monomials));
    let sb = Arc::new(table(SBOX).with_circuit(sb_circuit));
    let bytes = load(state, 8);
    let as_port = |s: &[Vec<Bit>]| {
        let whole = |(stage, byte): (&Vec<Bit>, &Vec<Bit>)| [stage, &byte[7..]].concat();
        store(&s.iter().zip(&bytes).map(whole).collect::<Vec<_>>())
    };
    let mut s: Vec<Vec<Bit>> = bytes.iter().map(|byte| byte[..7].to_vec()).collect();
    for (round, rc) in constants().enumerate() {
        net.begin_round(round);
        let [rc0, rc1] = rc.map(|rc| constant(rc.into(), 7));
        let [wgp18, wgp36] = [18, 36].map(|i| net.step("WGP").lookup(&wgp, &s[i]));
        // Times ω, x_6 comes back as ω^7 = ω^3 + ω^2 + ω + 1.
        let shifted = [&s[0][1..], &[Bit::ZERO]].concat();
        let reduction = [&[Bit::ZERO; 3][..], &[s[0][0]; 4]].concat();
        let mut terms = vec![&shifted[..], &reduction, &wgp36, &rc1];
        terms.extend(TAPS.map(|tap| &s[tap][..]));
        let feedback = xor(net.step("feedback"), &terms);

        let mut next = [&s[1..], &[feedback]].concat();
        next[18] = xor(net, &[&s[19], &wgp18, &rc0]);
        for (i, source) in [(4, 8), (10, 15), (23, 27), (29, 34)] {
            let image = net.step("SB").lookup(&sb, &s[source]);
            next[i] = net.xor_each(&s[i + 1], &image);
        }
        s = next;
        net.end_round(Word::Bits(as_port(&s)));
    }
    as_port(&s)
}

/// SB as the specification builds it, in 18 ANDs: Q six times, with P between, and two negations.
fn sb_circuit(_: &Table) -> Circuit {
    let mut circuit = Circuit::new(&[7]);
    let mut x: Vec<Bit> = circuit.input(0).into_iter().rev().collect();
    for round in 0..6 {
        if round > 0 {
            x = [6, 3, 0, 4, 2, 5, 1].map(|i| x[i]).to_vec();
        }
        for (i, a, b) in [(0, 2, 3), (3, 5, 6), (5, 2, 4)] {
            let product = circuit.and(x[a], x[b]);
            x[i] = circuit.xor(x[i], product).flip_if(i != 0);
        }
    }
    (x[0], x[2]) = (!x[0], !x[2]);
    circuit.output(x.into_iter().rev().collect());
    circuit
}

/// Any table of seven bits in 48 ANDs at depth 4, with no search. Each output is a polynomial in
/// the two high bits, whose four coefficients are sums of monomials in the five low ones.
fn from_monomials(table: &Table) -> Circuit {
    let mut circuit = Circuit::new(&[7]);
    let x = circuit.input(0);
    let (low, high) = (
        monomials(&mut circuit, &x[..5]),
        monomials(&mut circuit, &x[5..]),
    );
    // The Moebius transform gives the algebraic normal form of every output at once.
    let mut anf = table.entries().to_vec();
    for bit in (0..7).map(|i| 1 << i) {
        (0..128)
            .filter(|m| m & bit != 0)
            .for_each(|m| anf[m] ^= anf[m ^ bit]);
    }
    let mut outputs = vec![Bit::ZERO; 7];
    for (k, output) in outputs.iter_mut().enumerate() {
        for (&factor, coefficients) in high.iter().zip(anf.chunks(32)) {
            let terms = (0..32).filter(|&m| coefficients[m] >> k & 1 == 1);
            let sum = terms.fold(Bit::ZERO, |sum, m| circuit.xor(sum, low[m]));
            let product = circuit.and(sum, factor);
            *output = circuit.xor(*output, product);
        }
    }
    circuit.output(outputs);
    circuit
}

/// The product of each subset of the bits, made from those of its two halves.
fn monomials(circuit: &mut Circuit, bits: &[Bit]) -> Vec<Bit> {
    if let [only] = bits {
        return vec![Bit::ONE, *only];
    }
    let (low, high) = bits.split_at(bits.len() / 2);
    let (low, high) = (monomials(circuit, low), monomials(circuit, high));
    let pairs = high.iter().flat_map(|&b| low.iter().map(move |&a| (a, b)));
    pairs.map(|(a, b)| circuit.and(a, b)).collect()
}
