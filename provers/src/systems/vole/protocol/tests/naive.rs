//! A second prover, written as the comment in `../mod.rs` reads: whole streams, a bit or a product
//! at a time, and none of the first one's code.

use std::collections::BTreeSet;

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use shake::{ExtendableOutput, Shake128, Update, XofReader};

use super::super::{Gf128, Size};
use super::circuits::{Described, Wire, bit};

pub(super) fn shake(domain: u8, parts: &[&[u8]], length: usize) -> Vec<u8> {
    let mut output = vec![0; length];
    let shake = Shake128::default().chain(parts.concat()).chain([domain]);
    shake.finalize_xof().read(&mut output);
    output
}

pub(super) fn prg(seed: &[u8], iv: &[u8], tweak: usize, length: usize) -> Vec<u8> {
    let input = |counter: usize| {
        let mut block = aes::Block::try_from(iv).unwrap();
        for (start, added) in [(0, counter), (12, tweak)] {
            let word = (number(&iv[start..start + 4]) as u32).wrapping_add(added as u32);
            block[start..start + 4].copy_from_slice(&word.to_le_bytes());
        }
        block
    };
    let mut blocks: Vec<_> = (0..length.div_ceil(16)).map(input).collect();
    aes::Aes128::new_from_slice(seed)
        .unwrap()
        .encrypt_blocks(&mut blocks);
    aes::Block::slice_as_flattened(&blocks)[..length].to_vec()
}

fn number(bytes: &[u8]) -> u128 {
    bytes
        .iter()
        .rev()
        .fold(0, |number, &byte| number << 8 | u128::from(byte))
}

fn xor(left: &[u8], right: &[u8]) -> Vec<u8> {
    left.iter()
        .zip(right)
        .map(|(left, right)| left ^ right)
        .collect()
}

pub(super) fn times(left: u128, right: u128) -> u128 {
    let double = |sum: u128| (sum << 1) ^ ((sum >> 127) * 0x87);
    (0..128)
        .rev()
        .fold(0, |sum, bit| double(sum) ^ ((right >> bit & 1) * left))
}

fn times_64(left: u128, right: u128) -> u128 {
    let double = |sum: u128| (sum << 1) ^ ((sum >> 63) * (1 << 64 | 0x1b));
    (0..64)
        .rev()
        .fold(0, |sum, bit| double(sum) ^ ((right >> bit & 1) * left))
}

fn times_384(left: &[u8], right: u128) -> Vec<u8> {
    let left = [0, 16, 32].map(|start| number(&left[start..start + 16]));
    let product = (0..128).rev().fold([0u128; 3], |[low, middle, high], bit| {
        let doubled = [
            (low << 1) ^ ((high >> 127) * 0x100d),
            middle << 1 | low >> 127,
            high << 1 | middle >> 127,
        ];
        [0, 1, 2].map(|part| doubled[part] ^ ((right >> bit & 1) * left[part]))
    });
    product.map(u128::to_le_bytes).concat()
}

fn vole_hash(key: &[u8], column: &[u8]) -> Vec<u8> {
    let key: Vec<_> = key.chunks(16).map(number).collect();
    let (body, mask) = column.split_at(column.len() - 18);
    let mut body = body.to_vec();
    body.resize(body.len().next_multiple_of(16), 0);
    let by_s = body
        .chunks(16)
        .fold(0, |sum, block| times(sum, key[4]) ^ number(block));
    let by_t = body
        .chunks(8)
        .fold(0, |sum, word| times_64(sum, key[5]) ^ number(word));
    let weigh =
        |first: usize| (times(key[first], by_s) ^ times(key[first + 1], by_t)).to_le_bytes();
    xor(&[weigh(0), weigh(2)].concat(), mask)
}

fn zk_hash(key: &[u8], values: impl Iterator<Item = u128>) -> u128 {
    let key: Vec<_> = key.chunks(16).map(number).collect();
    let step = |(by_s, by_t), value| (times(by_s, key[2]) ^ value, times(by_t, key[3]) ^ value);
    let (by_s, by_t) = values.fold((0, 0), step);
    times(key[0], by_s) ^ times(key[1], by_t)
}

pub(super) fn prove(
    size: Size,
    circuit: &Described,
    statement: &[u8],
    witness: &[u8],
    randomness: &[u8],
) -> Vec<u8> {
    let (name, depths, slots) = match size {
        Size::Fast => (b'f', [[8; 8], [7; 8]].concat(), 110),
        Size::Small => (b's', vec![11; 11], 102),
    };
    let (bits, degree) = (circuit.witness_bits, circuit.degree);
    let length = witness.len() + 16 * degree + 2;
    let header = [
        &b"keyproof vole 1"[..],
        &[name, degree as u8],
        &(bits as u64).to_le_bytes(),
    ];
    let mu = shake(8, &[&header.concat(), statement], 32);
    let seeds = shake(3, &[witness, &mu, randomness], 32);
    let (root, salt) = seeds.split_at(16);
    let iv = shake(4, &[salt], 16);

    let leaves: usize = depths.iter().map(|depth| 1 << depth).sum();
    let mut nodes = vec![root.to_vec()];
    for node in 0..leaves - 1 {
        nodes.extend(
            prg(&nodes[node], &iv, node, 32)
                .chunks(16)
                .map(<[u8]>::to_vec),
        );
    }
    let mut places = vec![Vec::new(); depths.len()];
    let mut unused = leaves - 1..;
    for leaf in 0..1 << depths[0] {
        for (places, _) in places
            .iter_mut()
            .zip(&depths)
            .filter(|(_, depth)| leaf < 1 << **depth)
        {
            places.extend(unused.next());
        }
    }

    let leaf_keys = shake(0, &[&iv], 48 * depths.len());
    let (mut commitments, mut sums, mut columns) = (Vec::new(), Vec::new(), Vec::new());
    for (repetition, &depth) in depths.iter().enumerate() {
        let (mut own, mut sum, mut own_columns) =
            (Vec::new(), vec![0; length], vec![vec![0; length]; depth]);
        for (leaf, &node) in places[repetition].iter().enumerate() {
            let output = prg(&nodes[node], &iv, leaves - 1 + repetition, 64);
            let (seed, rest) = output.split_at(16);
            own.push(xor(
                &times_384(&leaf_keys[48 * repetition..], number(seed)),
                rest,
            ));
            let stream = prg(seed, &iv, (1 << 31) + repetition, length);
            sum = xor(&sum, &stream);
            for column in (0..depth).filter(|column| leaf >> column & 1 == 1) {
                own_columns[column] = xor(&own_columns[column], &stream);
            }
        }
        commitments.push(own);
        sums.push(sum);
        columns.extend(own_columns);
    }
    let delta_bits = columns.len();
    columns.resize(128, vec![0; length]);
    let digests: Vec<_> = commitments
        .iter()
        .flat_map(|own| shake(1, &[&own.concat()], 32))
        .collect();
    let u = &sums[0];
    let corrections: Vec<_> = sums[1..].iter().flat_map(|sum| xor(sum, u)).collect();

    let first = shake(9, &[&mu, &shake(1, &[&digests], 32), &corrections, &iv], 88);
    let (hashed_sum, masked_witness) = (vole_hash(&first, u), xor(witness, u));
    let hashed_columns: Vec<_> = columns
        .iter()
        .flat_map(|column| vole_hash(&first, column))
        .collect();
    let second = shake(
        10,
        &[&first, &hashed_sum, &hashed_columns, &masked_witness],
        56,
    );

    let tag = |row| {
        columns
            .iter()
            .rev()
            .fold(0, |tag, column| tag << 1 | u128::from(bit(column, row)))
    };
    let wires: Vec<_> = (0..bits)
        .map(|row| Wire::tagged(Gf128::new(tag(row)), bit(witness, row)))
        .collect();
    let lifted = (circuit.constraints)(&wires)
        .into_iter()
        .map(|wire| wire.lifted(degree, None));
    let lifted: Vec<_> = lifted.collect();
    let fold = |power: usize| {
        zk_hash(
            &second,
            lifted.iter().map(|wire| wire.terms[power].number()),
        )
    };
    let mut coefficients: Vec<_> = (0..degree).map(fold).collect();
    for power in 0..degree - 1 {
        let start = witness.len() + 16 * power;
        coefficients[power] ^= (0..128)
            .rev()
            .fold(0, |sum, row| times(sum, 2) ^ tag(8 * start + row));
        coefficients[power + 1] ^= number(&u[start..start + 16]);
    }
    let coefficients: Vec<_> = coefficients
        .into_iter()
        .flat_map(u128::to_le_bytes)
        .collect();

    let attempt = |counter: u32| {
        let delta = shake(11, &[&second, &coefficients, &counter.to_le_bytes()], 16);
        let mut rest = Some(number(&delta)).filter(|delta| delta >> delta_bits == 0)?;
        let (mut opening, mut hidden) = (Vec::new(), BTreeSet::new());
        for (repetition, depth) in depths.iter().enumerate() {
            let leaf = rest as usize % (1 << depth);
            rest >>= depth;
            opening.extend(&commitments[repetition][leaf]);
            hidden.insert(places[repetition][leaf]);
        }
        for parent in (0..leaves - 1).rev() {
            let children = [2 * parent + 1, 2 * parent + 2];
            if children.iter().any(|child| hidden.contains(child)) {
                opening.extend(
                    children
                        .iter()
                        .filter(|child| !hidden.contains(child))
                        .flat_map(|&child| &nodes[child]),
                );
                hidden.insert(parent);
            }
        }
        let padding = vec![0; (48 * depths.len() + 16 * slots).checked_sub(opening.len())?];
        Some([&opening, &padding, &delta, salt, &counter.to_le_bytes()].concat())
    };
    let ending = (0..).find_map(attempt).unwrap();
    [
        &corrections,
        &hashed_sum,
        &masked_witness,
        &coefficients[16..],
        &ending,
    ]
    .concat()
}
