//! Proofs of each statement.

use keyproof::ciphers::modes::{Mac, MacMode};
use keyproof::ciphers::{Cipher, Key};
use keyproof::provers::groth16::{self, BareProof, Curve};
use keyproof::provers::sealed::{SealedFile, Secret};
use keyproof::provers::{
    KeyFile, Proof, ProofReader, Prover, Selection, Silent, Source, Statement, StatementKind,
    System, Verifier,
};

use crate::handwritten::{Sealer, string};
use crate::sample::{Cutter, Sample};
use crate::setups::{CIRCUIT, prove_circuit, setup};
use crate::{Folder, fuzz, unless_malformed};

pub fn cut(bytes: &[u8]) -> Sample {
    let mut file = Cutter::new(bytes);
    let (system, kind) = file.statement();
    file.string();
    if system >= 3 {
        file.bytes(16);
    }
    match kind {
        b"block" => _ = (file.bytes(32), file.bytes(32)),
        b"aead" => _ = (file.bytes(16), file.bytes(16)),
        b"circuit" => _ = (file.bytes(1), file.bytes(1)),
        _ => file.bytes(32),
    }
    match kind {
        b"member" => _ = (file.integer(4), file.bytes(32)),
        b"excerpt" => _ = (file.integer(4), file.integer(8), file.string()),
        b"openssl" => _ = (file.bytes(32), file.integer(8), file.string()),
        b"disclosure" => cut_members(&mut file),
        _ => {}
    }
    while file.left() > 0 {
        if matches!(system, 1 | 2) {
            let signals = file.integer(4);
            file.bytes(32 * signals);
        }
        file.string();
    }
    file.finish()
}

/// Of a cipher with 32-byte keys.
fn cut_members(file: &mut Cutter) {
    file.bytes(16);
    for _ in 0..file.integer(4) {
        file.integer(4);
        if file.integer(1) == 0 {
            file.bytes(32);
            continue;
        }
        for _name_then_content in 0..2 {
            for _ in 0..file.integer(4) {
                _ = (file.integer(8), file.string());
            }
        }
    }
}

/// A proof, if these bytes are its one encoding. All that `inspect` and `export` ask of it is asked.
pub fn parse(bytes: &[u8]) -> Option<Proof> {
    let streamed = ProofReader::new(&Source::bytes(bytes.to_vec())).and_then(ProofReader::skip);
    let proof = unless_malformed(Proof::from_bytes(bytes));
    assert_eq!(
        unless_malformed(streamed).as_ref(),
        proof.as_ref().map(Proof::head)
    );
    let proof = proof?;
    assert_eq!(proof.to_bytes(), bytes);
    assert!(!proof.statement().to_string().is_empty() && proof.window_count() > 0);
    if let Ok(bare) = BareProof::of(&proof, 0) {
        assert!(bare.to_calldata().len() > 32 * bare.signals().len());
    }
    Some(proof)
}

/// No mutant but a proof itself satisfies that proof's verifier.
fn fuzz_proofs<'a>(proofs: &[Proof], verifier: impl Fn(usize) -> Verifier<'a>) {
    let samples: Vec<Sample> = proofs.iter().map(|proof| cut(&proof.to_bytes())).collect();
    fuzz(&samples, |number, bytes| {
        parse(bytes).is_some_and(|proof| {
            let reader = ProofReader::new(&Source::bytes(bytes.to_vec())).unwrap();
            let valid = verifier(number).verify_reader(reader).is_ok();
            assert!(!valid || proofs.contains(&proof));
            valid
        })
    });
}

/// MiMC's proofs of these kinds: with Groth16 on `curve`, or else with halo2.
fn fuzz_mimc(cipher: &str, curve: Option<Curve>, kinds: &[StatementKind]) {
    let (folder, cipher): (_, Cipher) = (Folder::new(), cipher.parse().unwrap());
    let (key, plaintext, message, mode) =
        (Key::new(5.into()), 7.into(), [1; 31], MacMode::default());
    let keyed = cipher.with_key(&key).unwrap();
    let members: [(&[u8], &[u8]); 2] = [(b"a", &[2; 700]), (b"b", &[2; 700])];
    let path = folder.write("sealed", Sealer::new(&cipher, 5).seal(&members));
    let (file, secret) = (
        SealedFile::open(&path).unwrap(),
        KeyFile::new(&cipher, key.clone()),
    );
    let unlocked = file.unlock(&Secret::Key(secret.unwrap())).unwrap();
    let message_path = folder.write("message", message);

    let prove = |&kind: &StatementKind| {
        let statement = match kind {
            StatementKind::Mac => Statement::mac(&cipher, mode, message.len() as u64),
            _ => Statement::new(kind, &cipher),
        };
        let setup = curve.map(|curve| groth16::setup(&statement.unwrap(), curve, &Silent).unwrap());
        let prover = setup
            .iter()
            .fold(Prover::new().challenge(b"now"), Prover::groth16);
        let proof = match kind {
            StatementKind::Block => prover.block(&cipher, &key, &plaintext),
            StatementKind::Mac => prover.mac(&cipher, &key, mode, &message),
            StatementKind::Key => prover.key(&unlocked),
            StatementKind::Member => prover.member(&unlocked, 0),
            _ => prover.excerpt(&unlocked, 0, 3..640),
        };
        (
            proof.unwrap(),
            setup.as_ref().map(|setup| setup.verifying_key()),
        )
    };
    let (proofs, keys): (Vec<_>, Vec<_>) = kinds.iter().map(prove).unzip();
    fuzz_proofs(&proofs, |number| {
        let verifier = keys[number].iter().fold(Verifier::new(), Verifier::groth16);
        match kinds[number] {
            StatementKind::Block => verifier
                .cipher(&cipher)
                .plaintext(plaintext.clone())
                .ciphertext(keyed.encrypt(&plaintext).unwrap()),
            StatementKind::Mac => verifier
                .cipher(&cipher)
                .file(&message_path)
                .tag(Mac::tag(&keyed, mode, &message).unwrap()),
            _ => verifier.file(&path),
        }
    });
}

#[test]
fn groth16_proofs_have_one_valid_encoding() {
    use StatementKind::{Block, Excerpt, Key, Mac, Member};
    fuzz_mimc(
        "mimc5-bn254",
        Some(Curve::Bn254),
        &[Block, Mac, Key, Member, Excerpt],
    );
}

/// The other statements differ only in what comes before the transcript, and cost more to verify.
#[test]
fn halo2_proofs_have_one_valid_encoding() {
    fuzz_mimc("mimc5-pallas", None, &[StatementKind::Block]);
}

#[test]
fn vole_proofs_and_disclosures_have_one_valid_encoding() {
    let (cipher, key): (Cipher, _) = ("aes-256".parse().unwrap(), Key::new(5.into()));
    let members: [(&[u8], &[u8]); 2] = [(b"all", b"of this"), (b"Ann's", b"from Ann to Bo")];
    let source = Source::bytes(Sealer::new(&cipher, 5).seal(&members));
    let file = SealedFile::read(source.clone()).unwrap();
    let unlocked = file
        .unlock(&Secret::Key(KeyFile::new(&cipher, key).unwrap()))
        .unwrap();
    let prover = Prover::new().system(System::Vole).challenge(b"now");
    let selection = Selection::new().show("all").show("Ann's").hide("Ann");
    let proofs = [
        prover.member(&unlocked, 0),
        prover.excerpt(&unlocked, 1, 3..9),
        prover.disclose(&unlocked, &unlocked.select(&selection, &Silent).unwrap()),
    ];
    fuzz_proofs(&proofs.map(Result::unwrap), |_| {
        Verifier::new().source(source.clone())
    });
}

#[test]
fn a_circuits_interface_cannot_be_changed() {
    let setup = setup(Curve::Bls12_381);
    let (proof, key) = (prove_circuit(&setup).unwrap(), setup.verifying_key());
    fuzz_proofs(&[proof], |_| {
        Verifier::new().groth16(&key).circuit(&CIRCUIT)
    });
}

/// A proof on BN254 with one window that holds nothing, for statements that are slow to prove.
pub fn hollow(kind: &str, subject: &[u8], claim: &[u8]) -> Vec<u8> {
    let front = [
        b"KEYPROOF-PROOF\0\x01\x02\0\x01",
        &string(kind.as_bytes())[..],
        subject,
    ];
    [
        &front.concat()[..],
        &string(b"now"),
        claim,
        &[0; 4],
        &string(&[0; 128]),
    ]
    .concat()
}

#[test]
fn an_aead_proofs_lengths_are_bounded_and_must_be_the_verifiers() {
    let lengths = [0u64, 5].map(u64::to_be_bytes);
    let (folder, key) = (Folder::new(), setup(Curve::Bn254).verifying_key());
    let path = folder.write("ciphertext", "12345");
    let sample = cut(&hollow("aead", lengths.as_flattened(), &[0; 32]));
    fuzz(&[sample], |_, bytes| {
        parse(bytes).is_some_and(|proof| {
            let verifier = Verifier::new().groth16(&key).file(&path);
            let refusal = verifier
                .nonce(0.into())
                .tag(0.into())
                .verify(&proof)
                .unwrap_err();
            let lengths = proof.statement().aead_lengths();
            assert!(lengths.is_none_or(|(data, text)| data + text <= Statement::MAX_AEAD_BYTES));
            let reached_the_key = refusal.to_string().contains("verifying key");
            assert!(!reached_the_key || lengths == Some((0, 5)));
            reached_the_key
        })
    });
}
