//! Removes one constraint at a time from sound systems. `--nocapture` prints the totals.

use std::collections::BTreeMap;

use keyproof_checker::audit::{Verdict, audit};
use keyproof_ciphers::Cipher;
use keyproof_gadgets::modes::Encryptor;
use keyproof_gadgets::netlist::Netlist;
use keyproof_gadgets::r1cs::R1cs;
use keyproof_gadgets::signals;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha20Rng;

use crate::cells::toy_cipher;
use crate::system::{BLS12_381, BN254, Sum, System, wire};

#[derive(Debug, Default)]
struct Tally {
    planted: usize,
    caught: usize,
    /// A suspect is a wire of the removed constraint.
    located: usize,
    refuted: usize,
    /// The missing bit is that wire.
    cured: usize,
}

fn remove_each(sound: &System, indices: impl IntoIterator<Item = usize>) -> Tally {
    let mut tally = Tally::default();
    for index in indices {
        let mut faulty = sound.clone();
        let removed = faulty.constraints.remove(index);
        let report = faulty.audit();
        let is_suspect = |wire| report.suspects.iter().any(|suspect| suspect.wire == wire);
        tally.planted += 1;
        tally.caught += usize::from(report.verdict != Verdict::Proved);
        tally.located += usize::from(removed.wires().any(is_suspect));
        tally.refuted += usize::from(report.verdict == Verdict::Refuted);
        tally.cured += usize::from(removed.wires().any(|wire| report.missing_bit == Some(wire)));
    }
    tally
}

#[test]
fn each_removal_from_a_toy_cipher_is_caught_and_located() {
    let sound = toy_cipher(BN254, 6, &mut ChaCha20Rng::seed_from_u64(1));
    assert_eq!(sound.audit().verdict, Verdict::Proved);
    let tally = remove_each(&sound, 0..sound.constraints.len());
    println!("toy cipher: {tally:?}");
    assert_eq!(
        (tally.caught, tally.located),
        (tally.planted, tally.planted)
    );
    let is_bit = |kind: &str| kind.contains("bit of");
    assert_eq!(
        tally.cured,
        sound.constraints.iter().filter(|c| is_bit(c.kind)).count()
    );
    assert!(2 * tally.refuted > tally.planted);
}

/// One block of a cipher as the lowering makes it, and its constraints by kind.
fn lowered(cipher: &str) -> (System, BTreeMap<String, Vec<usize>>) {
    let cipher: Cipher = cipher.parse().unwrap();
    let mut net = Netlist::new("block");
    let plaintext = signals::input(&mut net, cipher.block_domain());
    let key = signals::input(&mut net, cipher.key_domain());
    let ciphertext = Encryptor::new(&cipher)
        .unwrap()
        .encrypt(net.step("block"), &key, &plaintext);
    signals::output(&mut net, &ciphertext);
    let r1cs = R1cs::<ark_bls12_381::Fr>::compile(&net).unwrap();
    let mut bytes = Vec::new();
    r1cs.write(&mut bytes).unwrap();
    let report = audit(&bytes).unwrap();
    assert_eq!(
        (report.verdict, report.open_wires),
        (Verdict::Proved, vec![]),
        "{cipher}"
    );

    let mut system = System::new(BLS12_381, report.outputs, report.inputs.len());
    system.wires = r1cs.wires();
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    for index in 0..r1cs.constraints() {
        let [a, b, c] = r1cs.matrices().each_ref().map(|matrix| {
            let terms = matrix[index]
                .iter()
                .map(|&(factor, own)| wire(own) * num_bigint::BigUint::from(factor));
            terms.fold(Sum::default(), |sum, term| sum + term)
        });
        system.enforce("", a, b, c);
        let name = r1cs.name(index);
        kinds
            .entry(name.rsplit('/').next().unwrap().to_owned())
            .or_default()
            .push(index);
    }
    (system, kinds)
}

fn sample_each_kind(ciphers: &[&str], samples: usize) {
    let mut rng = ChaCha20Rng::seed_from_u64(0);
    let mut missed = Vec::new();
    for cipher in ciphers {
        let (system, kinds) = lowered(cipher);
        for (kind, indices) in kinds {
            let tally = remove_each(&system, indices.choose_multiple(&mut rng, samples).copied());
            println!("{cipher}, {kind}: {tally:?}");
            if (tally.caught, tally.located) != (tally.planted, tally.planted) {
                missed.push((cipher, kind));
            }
        }
    }
    assert_eq!(missed, []);
}

#[test]
fn each_kind_of_removal_is_caught_and_located_in_small_ciphers() {
    sample_each_kind(&["lowmc-32-32-5-6", "mimc5-bls12-381"], 2);
}

#[test]
#[ignore = "second tier"]
fn each_kind_of_removal_is_caught_and_located_in_full_ciphers() {
    sample_each_kind(&["lowmc-128-128-10-20", "speedy-5-192"], 4);
}
