//! With FAEST's statement, witness and constraints, our proofs are the `faest` crate's signatures.
//!
//! Two lie beside this file. `benches/no-setup` checks that the crate makes and accepts those very
//! bytes; as a dependency here, its features would have the tests build every crate again.

use std::array::from_fn;

use aes::cipher::{BlockCipherEncrypt, KeyInit};

use super::super::params::Shape;
use super::super::{
    Backend, Error, Gf128, Portable, Size, field, prg, prover, transcript, verifier,
};
use super::circuits::{Described, Wire};
use super::naive::shake;

/// A root of AES's polynomial in GF(2^128).
const ALPHA: Gf128 = Gf128::new(0x053d8555a9979a1ca13fe8ac5560ce0d);
/// AES's affine map, as coefficients of the powers 1, 2, 4, ... 128.
const AFFINE: [u8; 8] = [0x05, 0x09, 0xf9, 0x25, 0xf4, 0x01, 0xb5, 0x8f];
/// It generates GF(16) within AES's field.
const BETA: u8 = 0x50;

fn times(left: u8, right: u8) -> u8 {
    let double = |byte: u8| (byte << 1) ^ ((byte >> 7) * 0x1b);
    (0..8)
        .rev()
        .fold(0, |sum, bit| double(sum) ^ ((right >> bit & 1) * left))
}

fn power(base: u8, exponent: usize) -> u8 {
    (0..exponent).fold(1, |product, _| times(product, base))
}

fn sbox(byte: u8) -> u8 {
    (0..5).fold(0x63, |sum, places| {
        sum ^ power(byte, 254).rotate_left(places)
    })
}

fn shifted(index: usize) -> usize {
    (index + 4 * (index % 4)) % 16
}

/// The bytes that MixColumns adds into one, with their factors.
fn mixed(index: usize) -> [(usize, u8); 4] {
    from_fn(|step| (index / 4 * 4 + (index + step) % 4, [2, 3, 1, 1][step]))
}

/// The key, each round key's first word, and by turns a round's inverse norms and the next one's
/// state before MixColumns.
fn witness(key: [u8; 16], plaintext: [u8; 16]) -> Vec<u8> {
    let (mut witness, mut states) = (key.to_vec(), Vec::new());
    let (mut key, mut state) = (key, plaintext);
    for round in 0..10 {
        state = from_fn(|index| state[index] ^ key[index]);
        key[0] ^= power(2, round);
        for index in 0..16 {
            key[index] ^= if index < 4 {
                sbox(key[12 + (index + 1) % 4])
            } else {
                key[index - 4]
            };
        }
        witness.extend(&key[..4]);
        let substituted: [u8; 16] = from_fn(|index| sbox(state[shifted(index)]));
        if round % 2 == 0 {
            let norms = state.map(|byte| power(byte, 238));
            let nibbles = norms.map(|norm| norm & 1 | norm >> 5 & 6 | norm << 1 & 8);
            states.extend(nibbles.chunks(2).map(|pair| pair[0] | pair[1] << 4));
        } else if round < 9 {
            states.extend(substituted);
        }
        let term = |(from, factor): (usize, u8)| times(substituted[from], factor);
        state = from_fn(|index| {
            mixed(index)
                .map(term)
                .iter()
                .fold(0, |sum, term| sum ^ term)
        });
    }
    [witness, states].concat()
}

type Byte = [Wire; 8];

fn embedded(byte: u8) -> Wire {
    let step = |sum, bit: u32| Portable.mul(sum, ALPHA) ^ Gf128::new(u128::from(byte) >> bit & 1);
    Wire::constant((0..8).rev().fold(Gf128::ZERO, step))
}

fn sum(wires: impl IntoIterator<Item = Wire>) -> Wire {
    wires.into_iter().reduce(|sum, wire| sum + &wire).unwrap()
}

fn public(byte: u8) -> Byte {
    from_fn(|bit| embedded(byte >> bit & 1))
}

fn add(left: &Byte, right: &Byte) -> Byte {
    from_fn(|bit| left[bit].clone() + &right[bit])
}

fn linear(byte: &Byte, map: impl Fn(u8) -> u8) -> Byte {
    let reaches = |from: usize, to: usize| map(1 << from) >> to & 1 == 1;
    from_fn(|to| {
        sum((0..8)
            .filter(|&from| reaches(from, to))
            .map(|from| byte[from].clone()))
    })
}

/// The element with these bits in this basis, squared some times. That is linear in the bits.
fn conjugate(bits: &[Wire], generator: u8, squarings: usize) -> Wire {
    let generator = power(generator, 1 << (squarings % 8));
    sum(bits
        .iter()
        .enumerate()
        .map(|(index, bit)| bit * &embedded(power(generator, index))))
}

/// An S-box's output with the affine map undone, and its square.
fn inverse(output: &Byte) -> [Wire; 2] {
    let undo = |byte: u8| byte.rotate_left(1) ^ byte.rotate_left(3) ^ byte.rotate_left(6);
    let byte = add(&linear(output, undo), &public(0x05));
    [0, 1].map(|squarings| conjugate(&byte, 2, squarings))
}

fn round_keys(bytes: &[Byte], constraints: &mut Vec<Wire>) -> Vec<Byte> {
    let mut keys = bytes[..16].to_vec();
    for index in 16..176 {
        let (round, row) = (index / 16 - 1, index % 16);
        if row >= 4 {
            keys.push(add(&keys[index - 16], &keys[index - 4]));
            continue;
        }
        keys.push(bytes[16 + 4 * round + row].clone());
        let constant = public(if row == 0 { power(2, round) } else { 0 });
        let [y, y2] = inverse(&add(&add(&keys[index], &keys[index - 16]), &constant));
        let [x, x2] =
            [0, 1].map(|squarings| conjugate(&keys[16 * round + 12 + (row + 1) % 4], 2, squarings));
        constraints.extend([&x2 * &y + &x, &x * &y2 + &y]);
    }
    keys
}

fn constraints(bits: &[Wire], plaintext: [u8; 16], ciphertext: [u8; 16]) -> Vec<Wire> {
    let bytes = bits.as_chunks().0;
    let mut constraints = vec![&bits[0] * &bits[1]];
    let keys = round_keys(bytes, &mut constraints);
    let mut state: [Byte; 16] = from_fn(|index| add(&public(plaintext[index]), &keys[index]));
    for pair in 0..5 {
        let (bytes, keys) = (&bytes[56 + 24 * pair..], &keys[32 * pair + 16..]);
        let outputs: [[Wire; 2]; 16] = from_fn(|index| {
            let x: [Wire; 8] = from_fn(|squarings| conjugate(&state[index], 2, squarings));
            let norm =
                |squarings| conjugate(&bytes.as_flattened()[4 * index..][..4], BETA, squarings);
            constraints.push(&(&norm(0) * &x[1]) * &x[4] + &x[0]);
            let inverses: [Wire; 8] =
                from_fn(|squarings| &x[(squarings + 4) % 8] * &norm(squarings));
            [0, 1].map(|squared| {
                let constant = |byte| embedded(power(byte, 1 << squared));
                let term = |step: usize| &inverses[(step + squared) % 8] * &constant(AFFINE[step]);
                sum((0..8).map(term)) + &constant(0x63)
            })
        });
        let after: [Byte; 16] = from_fn(|index| match pair {
            4 => add(&public(ciphertext[index]), &keys[16 + index]),
            _ => bytes[8 + index].clone(),
        });
        for index in 0..16 {
            let key = conjugate(&keys[index], 2, 0);
            let [x, x2] = [(0, key.clone()), (1, &key * &key)].map(|(squared, key)| {
                let term = |(from, factor)| {
                    &outputs[shifted(from)][squared] * &embedded(power(factor, 1 << squared))
                };
                sum(mixed(index).map(term)) + &key
            });
            let [y, y2] = inverse(&after[(0..16).position(|to| shifted(to) == index).unwrap()]);
            constraints.extend([&y2 * &x + &y, &y * &x2 + &x]);
        }
        state = from_fn(|index| {
            let terms =
                mixed(index).map(|(from, factor)| linear(&after[from], |byte| times(byte, factor)));
            terms
                .iter()
                .fold(keys[16 + index].clone(), |sum, term| add(&sum, term))
        });
    }
    constraints
}

fn every_back_end_makes_and_accepts(size: Size, plaintext: [u8; 16], theirs: &[u8]) {
    let (key, message) = (*b"Any sixteen will", b"a message");
    let mut ciphertext = plaintext.into();
    aes::Aes128::new(&key.into()).encrypt_block(&mut ciphertext);
    let circuit = Described {
        witness_bits: 1280,
        degree: 3,
        constraints: Box::new(move |bits| constraints(bits, plaintext, ciphertext.into())),
    };
    let (shape, witness) = (Shape::new(size, 1280, 3).unwrap(), witness(key, plaintext));
    let mu = shake(8, &[&plaintext, &ciphertext, message], 32)
        .try_into()
        .unwrap();
    let seeds = transcript::seeds(&key, &mu, &[]);
    for mut aes in prg::available() {
        let aes = &mut *aes;
        let ours = prover::prove(Portable, aes, shape, &circuit, &mu, &witness, &seeds).unwrap();
        assert!(ours == theirs);
        assert_eq!(
            verifier::verify(Portable, aes, shape, &circuit, &mu, theirs),
            Ok(())
        );
    }
    if let Some(backend) = field::carryless() {
        let aes = &mut *prg::fastest();
        assert!(
            prover::prove(backend, aes, shape, &circuit, &mu, &witness, &seeds).unwrap() == theirs
        );
        assert_eq!(
            verifier::verify(backend, aes, shape, &circuit, &mu, theirs),
            Ok(())
        );
        assert_eq!(
            verifier::verify(backend, aes, shape, &circuit, &[0; 32], theirs),
            Err(Error::Invalid)
        );
    }
}

/// This plaintext is the key, so the first round's S-boxes all get zero.
#[test]
fn a_fast_proof_is_a_faest_128f_signature() {
    every_back_end_makes_and_accepts(
        Size::Fast,
        *b"Any sixteen will",
        include_bytes!("faest-128f.sig"),
    );
}

#[test]
fn a_small_proof_is_a_faest_128s_signature() {
    every_back_end_makes_and_accepts(
        Size::Small,
        *b"another 16 bytes",
        include_bytes!("faest-128s.sig"),
    );
}
