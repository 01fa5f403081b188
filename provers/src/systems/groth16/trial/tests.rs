use std::fmt::Write;

use ark_bn254::{Bn254, Fr};
use ark_ff::{Field, UniformRand};
use keyproof_ciphers::Cipher;
use keyproof_gadgets::boolean::Circuit;
use keyproof_gadgets::netlist::{Netlist, Table, Word};

use super::*;
use crate::systems::groth16::quotient::Reduction;
use crate::systems::groth16::setup::generate;
use crate::{Statement, StatementKind};

/// Its first output is the AND of all the bits of its two 64-bit inputs. The second is that of one
/// input, so the two choices differ on one input in 2^63.
fn rare(shown: usize) -> Statement {
    let (mut gates, mut next) = (String::new(), 128);
    let mut gate = |a: usize, b: usize, kind: &str| {
        writeln!(gates, "2 1 {a} {b} {next} {kind}").unwrap();
        next += 1;
        next - 1
    };
    let all = [0, 64].map(|first| (first + 1..first + 64).fold(first, |a, b| gate(a, b, "AND")));
    gate(all[0], all[1], "AND");
    let text = format!(
        "128 256\n2 64 64\n2 1 1\n\n{gates}1 1 {} 255 EQW\n",
        all[shown]
    );
    Statement::circuit(&Circuit::from_bristol(&text).unwrap(), &[0]).unwrap()
}

#[test]
fn circuits_that_share_a_and_b_and_hardly_ever_differ_are_told_apart() {
    let statements = [rare(0), rare(1)];
    let [own, other] = (statements.each_ref())
        .map(|statement| Compiled::<Bn254>::new(statement, Reduction::Arkworks).unwrap());
    assert!(own.r1cs.matrices()[..2] == other.r1cs.matrices()[..2]);
    let inputs = [0x0123_4567_89ab_cdef, 7, u64::MAX - 1].map(Into::into);
    assert!(
        other
            .r1cs
            .check(&own.r1cs.witness(&inputs).unwrap())
            .is_ok()
    );

    let key = generate::<Bn254>(&statements[0]).unwrap();
    assert_eq!(passes(&key, &own), Some(true));
    assert_eq!(passes(&key, &other), Some(false));
}

fn is_solved(netlist: &Netlist) -> bool {
    let r1cs = R1cs::<Fr>::compile(netlist).unwrap();
    let draw = |_| Fr::rand(&mut rand::thread_rng());
    let [other_x, other_y] = [(); 2].map(|()| (0..r1cs.wires()).map(draw).collect::<Vec<_>>());
    let ([x, y, z], [a, b, c]) = (solve(&r1cs, &other_x, &other_y).unwrap(), r1cs.matrices());
    let holds = |((a, b), c): ((&Row<Fr>, &Row<Fr>), &Row<Fr>)| {
        evaluate(a, &x) * evaluate(b, &other_y) + evaluate(a, &other_x) * evaluate(b, &y)
            == evaluate(c, &z)
    };
    !z.contains(&Fr::ZERO) && a.iter().zip(b).zip(c).all(holds)
}

#[test]
fn a_table_check_that_brings_no_new_wire_has_a_trial() {
    let mut net = Netlist::new("two factors");
    let inputs = net.input_bits(4);
    let entries = (0..16u8).map(|row| if row < 8 { row } else { row ^ (row >> 1 & 3) });
    let table = Table::new(entries.collect::<Vec<_>>(), 4).unwrap();
    assert!(table.constraints() > 4);
    let outputs = net.lookup(&table.into(), &inputs);
    net.output(Word::Bits(outputs));
    assert!(is_solved(&net));
}

#[test]
fn an_equation_that_follows_from_the_others_leaves_no_trial() {
    let mut echelon = Echelon(vec![Vec::new(); 3]);
    let difference = |a, b| vec![(Fr::ONE, a), (-Fr::ONE, b)];
    assert_eq!(echelon.insert(difference(2, 0)), Some(()));
    assert_eq!(echelon.insert(difference(2, 1)), Some(()));
    assert_eq!(echelon.insert(difference(1, 0)), None);
}

#[test]
#[ignore = "second tier"]
fn each_listed_cipher_has_a_trial() {
    let on_bn254 = |cipher: &Cipher| {
        cipher
            .field()
            .is_none_or(|field| field == Bn254::CURVE.field())
    };
    for cipher in Cipher::listed().filter(on_bn254) {
        let statement = Statement::new(StatementKind::Block, &cipher).unwrap();
        assert!(is_solved(&statement.netlist().unwrap()), "{statement}");
    }
    let member = Statement::new(StatementKind::Member, &"aes-128".parse().unwrap());
    let aes = "aes-128".parse().unwrap();
    let others =
        [StatementKind::Excerpt, StatementKind::Openssl].map(|kind| Statement::new(kind, &aes));
    let mac = Statement::mac(&aes, keyproof_ciphers::modes::MacMode::Cmac, 19);
    for statement in [member, mac, Statement::aead(5, 21)]
        .into_iter()
        .chain(others)
    {
        assert!(is_solved(&statement.unwrap().netlist().unwrap()));
    }
}
