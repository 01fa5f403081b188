//! Other tools' files: snarkjs's, circom's and OpenSSL's.

use ark_bn254::{Fq, Fr, G1Affine, G2Affine};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{BigInteger, PrimeField};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use keyproof::checker::audit::audit;
use keyproof::provers::groth16::{BareProof, Curve, ProvingKey, VerifyingKey};
use keyproof::provers::{Proof, Silent, StatementKind, Verifier};

use crate::handwritten::string;
use crate::sample::{Kind, Sample};
use crate::setups::{prove_circuit, ran_with_own_cache, setup};
use crate::{Folder, fuzz, proofs, unless_malformed};

fn compact(json: &str) -> Sample {
    Sample::text(&json.split_whitespace().collect::<String>())
}

#[test]
fn snarkjs_json_is_valid_only_with_the_same_values() {
    let (folder, setup) = (Folder::new(), setup(Curve::Bn254));
    let (key, proof) = (setup.verifying_key(), prove_circuit(&setup).unwrap());
    let bare = BareProof::of(&proof, 0).unwrap();
    let texts = bare.to_snarkjs();
    let good = [folder.write("0", &texts[0]), folder.write("1", &texts[1])];
    fuzz(&texts.map(|text| compact(&text)), |number, bytes| {
        let mut paths = good.clone();
        paths[number] = folder.write("mutant", bytes);
        BareProof::read_snarkjs(&paths[0], &paths[1], Curve::Bn254).is_ok_and(|read| {
            assert!(read == bare || key.verify_bare(&read).is_err());
            read == bare
        })
    });
    key.verify_bare(&bare).unwrap();
}

#[test]
fn a_snarkjs_key_that_is_read_can_be_used() {
    let (folder, setup) = (Folder::new(), setup(Curve::Bn254));
    let bare = BareProof::of(&prove_circuit(&setup).unwrap(), 0).unwrap();
    let key = setup.verifying_key();
    let mut json: serde_json::Value = serde_json::from_str(&key.to_snarkjs()).unwrap();
    // No verifier reads it, so its mutants would only take time.
    json.as_object_mut()
        .unwrap()
        .shift_remove("vk_alphabeta_12");
    fuzz(&[compact(&json.to_string())], |_, bytes| {
        let read = unless_malformed(VerifyingKey::read(folder.write("vk", bytes)));
        read.is_some_and(|read| {
            let same = read.fingerprint() == key.fingerprint();
            assert_eq!(read.verify_bare(&bare).is_ok(), same);
            same
        })
    });
}

#[test]
fn json_of_too_many_values_is_refused_unparsed() {
    let folder = Folder::new();
    for unit in ["0,", "[],", "[", "{\"\":"] {
        let path = folder.write("json", format!("[{}", unit.repeat(1 << 18)));
        let as_key = VerifyingKey::read(&path).err().unwrap();
        let as_proof = BareProof::read_snarkjs(&path, &path, Curve::Bn254).unwrap_err();
        for refusal in [as_key, as_proof] {
            assert!(refusal.to_string().contains("limited to 262144 values"));
        }
    }
}

/// The sections of a `.zkey` for three wires, of which one is public. Its points are arbitrary.
fn zkey_sections() -> Vec<Sample> {
    let mut scalars = (2u64..).map(Fr::from);
    let mut points = |sample: &mut Sample, groups: &[u8]| {
        for (group, scalar) in groups.iter().zip(&mut scalars) {
            let coordinates = match group {
                1 => {
                    let point = (G1Affine::generator() * scalar).into_affine();
                    vec![point.x, point.y]
                }
                _ => {
                    let point = (G2Affine::generator() * scalar).into_affine();
                    vec![point.x.c0, point.x.c1, point.y.c0, point.y.c1]
                }
            };
            // arkworks keeps them in Montgomery form, as the file does.
            let bytes: Vec<u8> = coordinates.iter().flat_map(|c| c.0.to_bytes_le()).collect();
            sample.push(Kind::Bytes, &bytes);
        }
    };
    let mut sections = vec![Sample::default(); 9];
    sections[0].little(4, &[1]);
    for modulus in [Fq::MODULUS, Fr::MODULUS] {
        sections[1]
            .little(4, &[32])
            .push(Kind::Bytes, &modulus.to_bytes_le());
    }
    points(sections[1].little(4, &[3, 1, 2]), &[1, 1, 2, 2, 1, 2]);
    sections[3]
        .little(4, &[1, 0, 0, 1])
        .push(Kind::Bytes, &[1; 32]);
    let lists: [(usize, &[u8]); 6] = [
        (2, &[1; 2]),
        (4, &[1; 3]),
        (5, &[1; 3]),
        (6, &[2; 3]),
        (7, &[1]),
        (8, &[1; 2]),
    ];
    for (section, groups) in lists {
        points(&mut sections[section], groups);
    }
    sections
}

#[test]
fn a_zkey_has_no_spare_bytes_and_proves_no_other_circuit() {
    if ran_with_own_cache("foreign::a_zkey_has_no_spare_bytes_and_proves_no_other_circuit") {
        return;
    }
    let (folder, sections) = (Folder::new(), zkey_sections());
    let read =
        |bytes: &[u8]| unless_malformed(ProvingKey::read(folder.write("zkey", bytes), &Silent));
    for section in 0..sections.len() {
        let mut padded = sections.clone();
        padded[section].push(Kind::Bytes, &[0]);
        assert!(
            read(&Sample::sections(b"zkey", &padded).to_bytes()).is_none(),
            "{section}"
        );
    }
    fuzz(&[Sample::sections(b"zkey", &sections)], |_, bytes| {
        let proving = read(bytes);
        let verifying = unless_malformed(VerifyingKey::read(folder.path("zkey")));
        proving.is_some_and(|key| {
            assert_eq!(
                verifying.unwrap().fingerprint(),
                key.verifying_key().fingerprint()
            );
            assert!(prove_circuit(&key).is_err());
            true
        })
    });
}

#[test]
fn an_r1cs_file_is_audited_or_refused() {
    let (mut header, mut constraints, mut labels) = <(Sample, Sample, Sample)>::default();
    header
        .little(4, &[32])
        .push(Kind::Bytes, &Fr::MODULUS.to_bytes_le());
    header
        .little(4, &[5, 1, 1, 1])
        .little(8, &[5])
        .little(4, &[2]);
    // Wire 4 is the product of the inputs, and the output is its square.
    for wire in [2, 3, 4, 4, 4, 1] {
        constraints
            .little(4, &[1, wire])
            .little(8, &[1])
            .push(Kind::Bytes, &[0; 24]);
    }
    labels.little(8, &[0, 1, 2, 3, 4]);
    let sample = Sample::sections(b"r1cs", &[header, constraints, labels]);
    let whole = sample.to_bytes();
    fuzz(&[sample], |_, bytes| {
        let accepted = audit(bytes).is_ok();
        let cut_or_extended =
            bytes != whole && (whole.starts_with(bytes) || bytes.starts_with(&whole));
        assert!(!(accepted && cut_or_extended));
        accepted
    });
}

/// An OpenSSL file, and a hollow proof about it. Only a key that names no circuit lets a verifier
/// get as far as the signals.
struct Openssl {
    file: Vec<u8>,
    proof: Vec<u8>,
    key: VerifyingKey,
    folder: Folder,
}

impl Openssl {
    fn new() -> Self {
        let (folder, file) = (
            Folder::new(),
            b"Salted__"
                .iter()
                .copied()
                .chain(0..104)
                .collect::<Vec<_>>(),
        );
        let identity = blake3::derive_key("keyproof 1 openssl file identity", &file);
        let claim = [
            &identity[..],
            &[0; 32],
            &32u64.to_be_bytes(),
            &string(&[1; 64]),
        ];
        let json = setup(Curve::Bn254).verifying_key().to_snarkjs();
        Self {
            proof: proofs::hollow("openssl", &string(b"aes-128"), &claim.concat()),
            key: VerifyingKey::read(folder.write("vk", json)).unwrap(),
            file,
            folder,
        }
    }

    /// Whether nothing but the window itself stands in the proof's way.
    fn reaches_the_window(&self, proof: &Proof, file: &[u8]) -> bool {
        let verifier = Verifier::new()
            .groth16(&self.key)
            .statement(StatementKind::Openssl);
        let verifier = verifier.cipher(&"aes-128".parse().unwrap());
        let refusal = verifier.file(self.folder.write("file", file)).verify(proof);
        refusal.unwrap_err().to_string().contains("does not hold")
    }
}

#[test]
fn an_openssl_file_keeps_its_identity_only_if_it_keeps_its_bytes() {
    let openssl = Openssl::new();
    let (proof, encoded) = (
        Proof::from_bytes(&openssl.proof).unwrap(),
        STANDARD.encode(&openssl.file),
    );
    let (mut binary, mut text) = (Sample::default(), Sample::default());
    for block in openssl.file.chunks(8) {
        binary.push(Kind::Bytes, block);
    }
    for line in encoded.as_bytes().chunks(64) {
        text.push(Kind::Bytes, line).push(Kind::Mark, b"\n");
    }
    fuzz(&[binary, text], |_, bytes| {
        let mut bare = bytes
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(bytes)
            .to_vec();
        bare.retain(|byte| !byte.is_ascii_whitespace());
        let same = bytes == openssl.file || bare == encoded.as_bytes();
        assert_eq!(openssl.reaches_the_window(&proof, bytes), same);
        same
    });
}

#[test]
fn an_openssl_claim_is_whole_blocks_inside_the_file_and_after_the_first() {
    let openssl = Openssl::new();
    fuzz(&[proofs::cut(&openssl.proof)], |_, bytes| {
        let proof = proofs::parse(bytes);
        let proof = proof.filter(|proof| openssl.reaches_the_window(proof, &openssl.file));
        proof
            .and_then(|proof| proof.claim().range())
            .is_some_and(|range| {
                assert!(range.start >= 16 && range.end >= range.start + 48 && range.end <= 96);
                assert_eq!((range.start % 16, range.end % 16), (0, 0));
                true
            })
    });
}

#[test]
fn a_zkey_past_the_limit_is_refused_by_its_start_alone() {
    let (folder, mut sections) = (Folder::new(), zkey_sections());
    let wires = &mut sections[1].0[4].bytes;
    *wires = (1u32 << 25).to_le_bytes().into();
    let path = folder.write(
        "zkey",
        &Sample::sections(b"zkey", &sections).to_bytes()[..256],
    );
    let refusals = [
        ProvingKey::read(&path, &Silent).err(),
        VerifyingKey::read(&path).err(),
    ];
    for refusal in refusals {
        assert!(refusal.unwrap().to_string().contains("16777216 wires"));
    }
}
