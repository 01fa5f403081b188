//! Files and windows that are changed behind an honest party's back.

use std::fs::{self, File};
use std::time::Duration;

use keyproof_provers::sealed::{SealedFile, Sources};
use keyproof_provers::{Existing, Output, Proof, Prover, Silent, Verifier};
use rayon::prelude::*;

use crate::dishonest_prover::split_windows;
use crate::handwritten::Sealer;
use crate::{EXCERPT_SETUP, Folder, KEY_SETUP, MEMBER_SETUP, cipher, secret, text};

/// A change is made at each `stride`-th byte, from the last backwards.
fn assert_pins_the_file<'a>(
    verifier: impl Fn() -> Verifier<'a> + Sync,
    proof: &Proof,
    file: &[u8],
    stride: usize,
) {
    let verdict = |bytes: &[u8]| {
        let folder = Folder::new();
        verifier().file(folder.write("s", bytes)).verify(proof)
    };
    verdict(file).unwrap();
    assert!(verdict(&[file, &[0]].concat()).is_err());
    (0..file.len())
        .into_par_iter()
        .rev()
        .step_by(stride)
        .for_each(|at| {
            let mut changed = file.to_vec();
            changed[at] ^= 1 << (at % 8);
            assert!(verdict(&changed).is_err(), "byte {at}");
            assert!(verdict(&file[..at]).is_err(), "cut at {at}");
        });
}

#[test]
fn no_change_to_a_sealed_file_leaves_its_proofs_valid() {
    let (folder, secret) = (Folder::new(), secret(&cipher("mimc5-bn254"), 5));
    let file = folder.seal("s", &secret, &[b"proved", b"not proved"]);
    let (unlocked, bytes) = (
        file.unlock(&secret).unwrap(),
        fs::read(folder.path("s")).unwrap(),
    );
    let prover = |setup| Prover::new().groth16(setup);
    for (setup, proof) in [
        (&*KEY_SETUP, prover(&KEY_SETUP).key(&unlocked)),
        (&MEMBER_SETUP, prover(&MEMBER_SETUP).member(&unlocked, 0)),
        (
            &EXCERPT_SETUP,
            prover(&EXCERPT_SETUP).excerpt(&unlocked, 0, 1..4),
        ),
    ] {
        let key = setup.verifying_key();
        assert_pins_the_file(|| Verifier::new().groth16(&key), &proof.unwrap(), &bytes, 1);
    }
}

#[test]
fn no_change_to_a_sealed_file_leaves_its_halo2_proof_valid() {
    let (folder, secret) = (Folder::new(), secret(&cipher("mimc5-pallas"), 5));
    let file = folder.seal("s", &secret, &[b"x"]);
    let proof = Prover::new().key(&file.unlock(&secret).unwrap()).unwrap();
    assert_pins_the_file(
        Verifier::new,
        &proof,
        &fs::read(folder.path("s")).unwrap(),
        9,
    );
}

#[test]
fn a_window_cannot_come_from_another_member_file_or_challenge() {
    let (folder, mimc, content) = (Folder::new(), cipher("mimc5-bn254"), text(640));
    // One salt and one key, so that the two files differ in nothing but a third member.
    let files = [b"x", b"y"].map(|last| {
        let bytes = Sealer::new(&mimc, 5).seal(&[(b"a", &content), (b"a", &content), (b"c", last)]);
        folder.write(str::from_utf8(last).unwrap(), &bytes)
    });
    let windows = |file: usize, member: usize, challenge: &[u8]| {
        let file = SealedFile::open(&files[file]).unwrap();
        let prover = Prover::new().groth16(&EXCERPT_SETUP).challenge(challenge);
        let proof = prover.excerpt(&file.unlock(&secret(&mimc, 5)).unwrap(), member, 0..640);
        split_windows(&proof.unwrap(), &content)
    };
    let ((front, own), key) = (windows(0, 0, b"now"), EXCERPT_SETUP.verifying_key());
    let verdict = |last: &[u8]| {
        let proof = Proof::from_bytes(&[&front, &own[0], last].concat()).unwrap();
        Verifier::new().groth16(&key).file(&files[0]).verify(&proof)
    };
    verdict(&own[1]).unwrap();
    for (_, other) in [
        windows(0, 1, b"now"),
        windows(1, 0, b"now"),
        windows(0, 0, b"old"),
    ] {
        // As it came, and with its points behind this claim's copy of the signals.
        let points = own[1].len() - 128;
        for last in [
            &other[1],
            &[&own[1][..points], &other[1][points..]].concat(),
        ] {
            assert!(
                verdict(last)
                    .unwrap_err()
                    .to_string()
                    .contains("does not hold")
            );
        }
    }
}

#[cfg(unix)]
#[test]
fn a_file_of_the_same_length_and_time_is_not_the_one_that_was_listed() {
    let (folder, secret) = (Folder::new(), secret(&cipher("aes-128"), 5));
    let (path, private) = (folder.path("listed"), folder.write("private", b"xyz"));
    let rewrite = || fs::write(&path, b"xyz").unwrap();
    let link = || {
        fs::remove_file(&path).unwrap();
        std::os::unix::fs::symlink(&private, &path).unwrap();
    };
    for change in [&rewrite as &dyn Fn(), &link] {
        let sources = Sources::collect(&[folder.write("listed", b"abc")]).unwrap();
        let modified = path.metadata().unwrap().modified().unwrap();
        // A file's times move by ticks of up to 10 ms.
        std::thread::sleep(Duration::from_millis(30));
        change();
        File::open(&path).unwrap().set_modified(modified).unwrap();
        let output = Output::create(folder.path("s"), Existing::Refuse).unwrap();
        let refusal = sources.seal(&secret, output, &Silent).unwrap_err();
        assert!(refusal.to_string().contains("changed while"));
        assert_eq!(folder.path("").read_dir().unwrap().count(), 2);
    }
}
