use ark_bn254::{Fq2, Fr, G2Affine};
use ark_serialize::CanonicalSerialize;
use keyproof_ciphers::{Field, Key, Value};
use keyproof_gadgets::r1cs::R1cs;
use keyproof_provers::groth16::{self, Curve, VerifyingKey};
use keyproof_provers::sealed::SealedFile;
use keyproof_provers::{Error, Proof, Prover, Silent, Statement, StatementKind, Verifier};
use num_bigint::BigUint;
use rayon::prelude::*;

use crate::handwritten::{Sealer, string};
use crate::{EXCERPT_SETUP, Folder, KEY_SETUP, MEMBER_SETUP, cipher, secret, text};

fn verdict(verifier: Verifier, bytes: &[u8]) -> Result<(), Error> {
    verifier.verify(&Proof::from_bytes(bytes)?).map(drop)
}

#[track_caller]
fn assert_rejected(verifier: Verifier, bytes: &[u8], cause: &str) {
    let error = verdict(verifier, bytes).unwrap_err();
    assert!(
        error.is_verdict() && error.to_string().contains(cause),
        "{error}"
    );
}

fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = memchr::memmem::find(bytes, old).unwrap();
    [&bytes[..at], new, &bytes[at + old.len()..]].concat()
}

/// The bytes before the first window, and each window's.
pub fn split_windows(proof: &Proof, text: &[u8]) -> (Vec<u8>, Vec<Vec<u8>>) {
    let bytes = proof.to_bytes();
    let (front, windows) = bytes.split_at(memchr::memmem::find(&bytes, text).unwrap() + text.len());
    (
        front.to_vec(),
        windows
            .chunks(windows.len() / proof.window_count())
            .map(Vec::from)
            .collect(),
    )
}

fn assert_no_byte_is_ignored<'a>(
    verifier: impl Fn() -> Verifier<'a> + Sync,
    proof: &Proof,
    stride: usize,
) {
    let bytes = proof.to_bytes();
    verdict(verifier(), &bytes).unwrap();
    (0..bytes.len())
        .into_par_iter()
        .filter(|at| *at < 180 || at % stride == 0)
        .for_each(|at| {
            let mut changed = bytes.clone();
            changed[at] ^= 1 << (at % 8);
            assert!(verdict(verifier(), &changed).is_err(), "byte {at}");
            assert!(verdict(verifier(), &bytes[..at]).is_err(), "cut at {at}");
        });
    assert!(verdict(verifier(), &[&bytes[..], &[0]].concat()).is_err());
}

#[test]
fn no_change_to_a_groth16_proof_leaves_it_valid() {
    let (folder, secret) = (Folder::new(), secret(&cipher("mimc5-bn254"), 5));
    let file = folder.seal("s", &secret, &[&text(90), &text(90)]);
    let (unlocked, prover) = (file.unlock(&secret).unwrap(), || {
        Prover::new().challenge(b"now")
    });
    for (setup, proof, stride) in [
        (&*KEY_SETUP, prover().groth16(&KEY_SETUP).key(&unlocked), 1),
        (
            &MEMBER_SETUP,
            prover().groth16(&MEMBER_SETUP).member(&unlocked, 0),
            1,
        ),
        (
            &EXCERPT_SETUP,
            prover()
                .groth16(&EXCERPT_SETUP)
                .excerpt(&unlocked, 0, 20..70),
            7,
        ),
    ] {
        let key = setup.verifying_key();
        assert_no_byte_is_ignored(
            || Verifier::new().groth16(&key).file(folder.path("s")),
            &proof.unwrap(),
            stride,
        );
    }
}

#[test]
fn no_change_to_a_halo2_proof_leaves_it_valid() {
    let (folder, secret) = (Folder::new(), secret(&cipher("mimc"), 5));
    let file = folder.seal("s", &secret, &[b"x"]);
    let (unlocked, prover) = (
        file.unlock(&secret).unwrap(),
        Prover::new().challenge(b"now"),
    );
    let (proof, verifier) = (prover.key(&unlocked).unwrap(), || {
        Verifier::new().file(folder.path("s"))
    });
    // Each point and scalar of the transcript has 32 bytes, so none is missed.
    assert_no_byte_is_ignored(verifier, &proof, 31);
    assert_ne!(
        proof,
        prover.key(&unlocked).unwrap(),
        "a proof is randomised"
    );

    // A transcript with a byte more or less, under a length that agrees with it.
    let bytes = proof.to_bytes();
    let (front, rest) =
        bytes.split_at(memchr::memmem::find(&bytes, &file.identity()).unwrap() + 32);
    for transcript in [
        [&rest[4..], &[0]].concat(),
        rest[4..rest.len() - 1].to_vec(),
    ] {
        assert_rejected(
            verifier(),
            &[front, &string(&transcript)].concat(),
            "does not hold",
        );
    }
}

#[test]
fn a_claim_cannot_be_moved_or_its_windows_shuffled() {
    for (name, setup) in [
        ("mimc5-bn254", Some(&*EXCERPT_SETUP)),
        ("mimc5-pallas", None),
    ] {
        let (folder, secret, content) = (Folder::new(), secret(&cipher(name), 5), text(1400));
        let file = folder.seal("s", &secret, &[&content]);
        let key = setup.map(|setup| setup.verifying_key());
        let verifier = || {
            key.iter()
                .fold(Verifier::new(), Verifier::groth16)
                .file(folder.path("s"))
        };
        let prover = setup
            .into_iter()
            .fold(Prover::new().challenge(b"monday"), Prover::groth16);
        let prove = |end| {
            prover
                .excerpt(&file.unlock(&secret).unwrap(), 0, 5..end as u64)
                .unwrap()
        };
        let proof = prove(700);
        let (front, windows) = split_windows(&proof, &content[5..700]);
        let (_, shorter) = split_windows(&prove(600), &content[5..600]);
        let [first, second] = [&windows[0][..], &windows[1]];
        let join = |windows: &[&[u8]]| [front.clone(), windows.concat()].concat();
        verdict(verifier().challenge(b"monday"), &join(&[first, second])).unwrap();

        for windows in [[second, first], [first, first], [&shorter[0], second]] {
            assert_rejected(verifier(), &join(&windows), "does not hold");
        }
        assert!(verdict(verifier(), &join(&[first])).is_err());
        assert!(verdict(verifier(), &join(&[second])).is_err());
        assert!(verdict(verifier(), &join(&[first, second, second])).is_err());
        let bytes = proof.to_bytes();
        // The first window alone is a true claim, but not the one that it was made for.
        let only_first = replaced(
            &join(&[first]),
            &string(&content[5..700]),
            &string(&content[5..620]),
        );
        assert_rejected(verifier(), &only_first, "does not hold");
        assert!(
            verdict(
                verifier(),
                &replaced(&front, &string(&content[5..700]), &string(b""))
            )
            .is_err()
        );
        assert_rejected(
            verifier(),
            &replaced(&bytes, b"00050", b"00051"),
            "does not hold",
        );
        assert_rejected(verifier().challenge(b"friday"), &bytes, "challenge");
        assert_rejected(
            verifier().challenge(b"friday"),
            &replaced(&bytes, b"monday", b"friday"),
            "does not hold",
        );
    }
}

#[test]
fn a_second_key_with_its_own_plaintext_fails() {
    let (folder, mimc) = (Folder::new(), cipher("mimc5-pallas"));
    let [real, own] = [(5, "real"), (6, "own")].map(|(key, name)| {
        SealedFile::open(folder.write(name, Sealer::new(&mimc, key).seal(&[(b"a", b"text")])))
            .unwrap()
    });
    let unlocked = own.unlock(&secret(&mimc, 6)).unwrap();
    for proof in [
        Prover::new().key(&unlocked),
        Prover::new().member(&unlocked, 0),
    ] {
        let (bytes, verifier) = (proof.unwrap().to_bytes(), || {
            Verifier::new().file(folder.path("real"))
        });
        assert_rejected(verifier(), &bytes, "another sealed file");
        assert_rejected(
            verifier(),
            &replaced(&bytes, &own.identity(), &real.identity()),
            "does not hold",
        );
    }
}

#[test]
fn the_key_that_gives_the_tag_gives_all_else() {
    // Wires from a run under a second key, with the true tag put in their place.
    for kind in [StatementKind::Key, StatementKind::Member] {
        let netlist = Statement::new(kind, &cipher("mimc5-bn254"))
            .unwrap()
            .netlist()
            .unwrap();
        let r1cs = R1cs::<Fr>::compile(&netlist).unwrap();
        let [real, own] = [5, 6].map(|key| {
            let mut inputs = vec![Value::from(9); netlist.inputs().len() - 1];
            inputs.push(key.into());
            r1cs.witness(&inputs).unwrap()
        });
        for split in 2..r1cs.wires() {
            assert!(
                r1cs.check(&[&real[..split], &own[split..]].concat())
                    .is_err(),
                "{kind}, wire {split}"
            );
        }
    }
}

#[test]
fn the_prover_chooses_neither_the_cipher_nor_half_the_pair() {
    let (weak, strong) = (cipher("lowmc-16-16-1-1"), cipher("lowmc-16-16-5-2"));
    let (key, ciphertext) = (Key::new(1.into()), Value::from(0x1234));
    let plaintext = weak.with_key(&key).unwrap().decrypt(&ciphertext).unwrap();
    let bytes = Prover::new()
        .block(&weak, &key, &plaintext)
        .unwrap()
        .to_bytes();
    let half = |cipher| {
        Verifier::new()
            .cipher(cipher)
            .ciphertext(ciphertext.clone())
    };
    let whole = |cipher| half(cipher).plaintext(plaintext.clone());
    verdict(whole(&weak), &bytes).unwrap();
    assert_rejected(whole(&strong), &bytes, "about the cipher");
    assert_rejected(
        whole(&strong),
        &replaced(&bytes, b"-1-1", b"-5-2"),
        "does not hold",
    );
    assert_rejected(half(&weak).plaintext(0.into()), &bytes, "another plaintext");
    assert_rejected(
        whole(&weak).statement(StatementKind::Key),
        &bytes,
        "`block` statement",
    );
    assert_rejected(whole(&weak).file("sealed"), &bytes, "no bearing");
    assert!(
        verdict(half(&weak), &bytes)
            .unwrap_err()
            .to_string()
            .contains("needs --plaintext")
    );

    let huge = replaced(
        &bytes,
        &string(b"lowmc-16-16-1-1"),
        &string(b"lowmc-16-2048-1-2048"),
    );
    assert_rejected(whole(&weak), &huge, "about the cipher");
    let past_limits = replaced(
        &bytes,
        &string(b"lowmc-16-16-1-1"),
        &string(b"lowmc-99999-16-1-99999"),
    );
    assert!(
        Proof::from_bytes(&past_limits)
            .unwrap_err()
            .to_string()
            .contains("limited")
    );
}

fn outside_subgroup() -> G2Affine {
    let point = (1u64..)
        .find_map(|x| G2Affine::get_point_from_x_unchecked(Fq2::from(x), false))
        .unwrap();
    assert!(!point.is_in_correct_subgroup_assuming_on_curve());
    point
}

#[test]
fn aliased_signals_and_bad_points_are_refused() {
    let (mimc, key) = (cipher("mimc5-bn254"), Key::new(5.into()));
    let statement = Statement::new(StatementKind::Block, &mimc).unwrap();
    let setup = groth16::setup(&statement, Curve::Bn254, &Silent).unwrap();
    let bytes = Prover::new()
        .groth16(&setup)
        .block(&mimc, &key, &77.into())
        .unwrap()
        .to_bytes();
    let (ciphertext, vk) = (
        mimc.with_key(&key).unwrap().encrypt(&77.into()).unwrap(),
        setup.verifying_key(),
    );
    let verifier = |vk| {
        Verifier::new()
            .groth16(vk)
            .cipher(&mimc)
            .plaintext(77.into())
            .ciphertext(ciphertext.clone())
    };
    verdict(verifier(&vk), &bytes).unwrap();

    let points = bytes.len() - 128;
    for signal in (0..3).map(|index| points - 4 - 32 * (index + 1)) {
        let alias =
            BigUint::from_bytes_be(&bytes[signal..][..32]) + BigUint::from(&Field::Bn254.modulus());
        let changed = [
            &bytes[..signal],
            &Value::from(&alias).to_be_bytes(32),
            &bytes[signal + 32..],
        ]
        .concat();
        assert!(
            Proof::from_bytes(&changed)
                .unwrap_err()
                .to_string()
                .contains("modulus")
        );
    }
    for b in [G2Affine::identity(), outside_subgroup()] {
        let mut changed = bytes.clone();
        b.serialize_compressed(&mut changed[points + 32..]).unwrap();
        assert_rejected(verifier(&vk), &changed, "point");
    }
    let stranger = groth16::setup(&statement, Curve::Bn254, &Silent)
        .unwrap()
        .verifying_key();
    assert_rejected(verifier(&stranger), &bytes, "does not hold");

    let (folder, file) = (Folder::new(), vk.to_bytes());
    let delta = file.len() - (4 + 4 * 64) - 128;
    let refusal = |point: &[u8]| {
        let changed = [&file[..delta], point, &file[delta + 128..]].concat();
        VerifyingKey::read(folder.write("vk", &changed))
            .err()
            .unwrap()
            .to_string()
    };
    // arkworks holds an element in Montgomery form, as the file does.
    let stored = |point: G2Affine| -> Vec<u8> {
        let parts = [point.x.c0, point.x.c1, point.y.c0, point.y.c1];
        parts
            .iter()
            .flat_map(|part| part.0.0)
            .flat_map(u64::to_le_bytes)
            .collect()
    };
    assert!(refusal(&file[delta - 128..delta]).contains("forge"));
    assert!(refusal(&file[delta - 256..delta - 128]).contains("beta is"));
    assert!(refusal(&[0; 128]).contains("zero"));
    assert!(refusal(&stored(outside_subgroup())).contains("subgroup"));
    assert!(refusal(&stored(G2Affine::new_unchecked(1.into(), 1.into()))).contains("curve"));
    assert!(refusal(&[0xff; 128]).contains("modulus"));
}
