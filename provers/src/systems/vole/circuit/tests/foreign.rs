//! A prover who holds the key of an age file, an HMAC or a GCM message, and lies. It is given the
//! verifier's own circuits and public values, and its self-check is off.

use std::cell::RefCell;

use aes_gcm::aead::{Aead, Payload};
use aes_gcm::{Aes128Gcm, KeyInit};

use super::*;
use crate::files::encoding::{Reader, Writer};
use crate::files::gcm::{Aes, Block, product};
use crate::sealed::Passage;
use crate::statements::expectations::{Examination, Expectations};
use crate::statements::windows::{self, Windows};
use crate::{FileKind, Plan, Prover, Silent, Source, Statement, System, Verifier};

struct Window(Program, windows::Instance);

impl Window {
    fn witness(&self, secret: &[Value]) -> Vec<u8> {
        let secret = &secret[..self.0.secret_inputs()];
        honest_witness(&self.0, &[&self.1.inputs, secret].concat())
    }

    fn instance(&self) -> Instance<'_> {
        Instance::of(&self.0, &self.1).unwrap()
    }

    fn holds(&self, witness: &[u8]) -> bool {
        self.instance().first_failure(witness).is_none()
    }

    fn passes(&self, witness: &[u8]) -> bool {
        let proof = (self.instance()).prove(Size::Fast, CONTEXT, witness, RANDOMNESS);
        (self.instance().accepts(Size::Fast, CONTEXT, &proof)).unwrap()
    }

    fn refuses_flips(&self, secret: &[Value], places: impl Iterator<Item = usize>) {
        let witness = self.witness(secret);
        assert!(self.passes(&witness));
        for place in places {
            let mut forged = witness.clone();
            forged[place / 8] ^= 1 << (place % 8);
            assert!(!self.holds(&forged), "witness bit {place}");
        }
    }
}

/// The windows that a verifier asks for, unless it refuses the claim at once.
fn stated(statement: &Statement, claim: &[u8], expected: Expectations) -> Option<Vec<Window>> {
    thread_local!(static LOWERING: Lowering = Lowering::default());
    let file = [&Writer::new(FileKind::Proof).0, claim].concat();
    let mut reader = Reader::new(&file[..], FileKind::Proof, "".as_ref()).unwrap();
    let assertion = statement.relation.read_claim(&mut reader).ok()?;
    let found = RefCell::new(Vec::new());
    let check = |windows: &dyn Windows| {
        for at in 0..windows.count() {
            let program = LOWERING.with(|own| own.compile(&windows.netlist(at).unwrap()));
            (found.borrow_mut()).push(Window(program.unwrap(), windows.instance(at)));
        }
        Ok(())
    };
    let examination = Examination {
        expected,
        kind: statement.kind(),
        system: String::new(),
        anonymous_key: false,
        answers_challenge: true,
        progress: &Silent,
        check: Box::new(check),
    };
    let form = statement.form(System::Vole.edge());
    assertion.verify(form, examination).ok()?;
    Some(found.take())
}

fn all_hold(windows: Option<Vec<Window>>, secret: &[Value]) -> bool {
    windows.is_some_and(|all| all.iter().all(|own| own.holds(&own.witness(secret))))
}

fn claim_of(plan: &Plan) -> Vec<u8> {
    let mut writer = Writer::default();
    plan.head().assertion.write(&mut writer);
    writer.0
}

fn with_file(file: &[u8]) -> Expectations<'static> {
    let mut expected = Expectations::default();
    expected.file.value = Some(Source::bytes(file.to_vec()));
    expected
}

fn with_bit_flipped(bytes: &[u8], at: usize) -> Vec<u8> {
    let mut lie = bytes.to_vec();
    lie[at] ^= 1 << (at % 8);
    lie
}

#[cfg(feature = "age-identities")]
mod age {
    use super::*;
    use crate::age::{Secret, summary};

    const CHUNK_AND_TAG: usize = 65_552;

    fn case(name: &str) -> Vec<u8> {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/cases/age");
        std::fs::read(format!("{folder}/{name}")).unwrap()
    }

    /// The claim about `numbers.age`, and the file key.
    fn honest(identity: &str, passage: Option<Passage>) -> (Vec<u8>, Vec<Value>) {
        let secret = Secret::identities(&case(identity), || unreachable!()).unwrap();
        let (prover, file) = (Prover::new(), Source::bytes(case("numbers.age")));
        let plan = prover.plan_age(&file, &secret, passage.as_ref()).unwrap();
        (claim_of(&plan), plan.request.secret)
    }

    /// The liar gives the claim the identity of `file`.
    fn windows(claim: &[u8], file: &[u8]) -> Option<Vec<Window>> {
        let identity = summary(&Source::bytes(file.to_vec()), &Silent)
            .unwrap()
            .identity;
        let claim = [&identity, &claim[32..]].concat();
        stated(&Statement::age(), &claim, with_file(file))
    }

    #[test]
    fn every_recipient_has_the_same_claim_and_witness() {
        assert_eq!(honest("first.txt", None), honest("second.txt", None));
    }

    #[test]
    fn no_changed_byte_of_a_claim_can_be_proved() {
        let (claim, key) = honest("first.txt", Some((65_533..65_539).into()));
        let file = case("numbers.age");
        assert!(all_hold(windows(&claim, &file), &key));
        // The inner hash value, the range's start and the text.
        for at in [32, 47, 63, 70, 71, 72].into_iter().chain(77..claim.len()) {
            assert!(
                !all_hold(windows(&with_bit_flipped(&claim, at), &file), &key),
                "byte {at}"
            );
        }
    }

    #[test]
    fn no_other_key_or_witness_gives_a_proof() {
        let (claim, key) = honest("first.txt", Some((3..70).into()));
        let window = &windows(&claim, &case("numbers.age")).unwrap()[0];
        assert!(!window.passes(&window.witness(&[7.into()])));
        window.refuses_flips(&key, (0..window.0.witness_bits()).step_by(9_973));
    }

    #[test]
    fn the_key_does_not_serve_for_a_changed_header_or_a_truncated_file() {
        let ((alone, key), file) = (honest("first.txt", None), case("numbers.age"));
        let lines: Vec<&[u8]> = file.split_inclusive(|&byte| byte == b'\n').collect();
        let one_recipient = [&lines[..3], &lines[5..]].concat().concat();
        assert!(all_hold(windows(&alone, &file), &key));
        assert!(!all_hold(windows(&alone, &one_recipient), &key));

        // The first chunk is now the last, and so has another nonce.
        let cut = &file[..lines[..6].concat().len() + 16 + CHUNK_AND_TAG];
        let (excerpt, _) = honest("first.txt", Some((0..20).into()));
        assert!(all_hold(windows(&excerpt, &file), &key));
        assert!(!all_hold(windows(&excerpt, cut), &key));
    }

    #[test]
    fn the_last_tag_is_not_text() {
        let (mut claim, _) = honest("first.txt", Some((65_999..66_000).into()));
        assert!(windows(&claim, &case("numbers.age")).is_some());
        claim[72] += 1;
        assert!(windows(&claim, &case("numbers.age")).is_none());
    }
}

#[test]
fn no_other_secret_or_witness_gives_an_hmac() {
    // Case 2 of RFC 4231.
    let tag = hex::decode("5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
    let (message, tag) = (b"what do ya want for nothing?", tag.unwrap());
    let mut expected = with_file(message);
    expected.tag.value = Some(Value::from_be_bytes(&tag));
    expected.algorithm.value = Some("hmac-sha256".into());
    let window = &stated(&Statement::hmac(28).unwrap(), &tag, expected).unwrap()[0];
    let block = |start: &[u8]| [Value::from_be_bytes(&[start, &[0; 60]].concat())];
    assert!(!window.passes(&window.witness(&block(b"Jeff"))));
    window.refuses_flips(&block(b"Jefe"), (0..window.0.witness_bits()).step_by(997));
}

const NONCE: [u8; 12] = [9; 12];
const DATA: &[u8] = b"associated data of 27 bytes";

/// The ciphertext and the tag, by RustCrypto.
fn seal(key: &Block, msg: &[u8]) -> (Vec<u8>, Block) {
    let aead = Aes128Gcm::new(key.into());
    let sealed = aead.encrypt(&NONCE.into(), Payload { msg, aad: DATA });
    let sealed = sealed.unwrap();
    let (ciphertext, tag) = sealed.split_last_chunk().unwrap();
    (ciphertext.to_vec(), *tag)
}

/// The claim, and the secret inputs.
fn honest_gcm(
    key: &Block,
    (ciphertext, tag): &(Vec<u8>, Block),
    passage: Option<Passage>,
) -> (Vec<u8>, Vec<Value>) {
    let (prover, file) = (Prover::new(), Source::bytes(ciphertext.clone()));
    let plan = prover.plan_gcm(key, &NONCE, DATA, &file, tag, passage.as_ref());
    let plan = plan.unwrap();
    (claim_of(&plan), plan.request.secret)
}

/// The verifier expects whatever nonce and tag are claimed.
fn gcm_windows(claim: &[u8], ciphertext: &[u8]) -> Option<Vec<Window>> {
    let mut expected = with_file(ciphertext);
    expected.nonce.value = Some(Value::from_be_bytes(&claim[..12]));
    expected.tag.value = Some(Value::from_be_bytes(&claim[12..28]));
    expected.associated_data.value = Some(DATA.into());
    let statement = Statement::gcm(16, DATA.len() as u64, ciphertext.len() as u64);
    stated(&statement.unwrap(), claim, expected)
}

fn sum(left: &Block, right: &Block) -> Block {
    std::array::from_fn(|at| left[at] ^ right[at])
}

#[test]
fn gcm_of_any_length_agrees_with_rustcrypto() {
    // Each count of blocks up to past 4^3, and then lengths across a piece and a window.
    for length in (0..1100).step_by(15).chain([65_536, 70_001]) {
        let plaintext: Vec<u8> = (0..length).map(|at| (at % 251) as u8).collect();
        let sealed = seal(&[length as u8; 16], &plaintext);
        let passage = (length == 70_001).then(|| (61_431..65_540).into());
        let (claim, secret) = honest_gcm(&[length as u8; 16], &sealed, passage);
        assert!(
            all_hold(gcm_windows(&claim, &sealed.0), &secret),
            "{length}"
        );
        if length == 70_001 {
            assert_eq!(claim[73..claim.len() - 32], plaintext[61_431..65_540]);
        }
    }
}

#[test]
fn no_changed_byte_of_a_gcm_claim_can_be_proved() {
    let sealed = seal(b"a key for a test", &Vec::from_iter(0..200));
    let (claim, secret) = honest_gcm(b"a key for a test", &sealed, Some((13..19).into()));
    assert!(all_hold(gcm_windows(&claim, &sealed.0), &secret));
    // Bytes 60 and 69..73 say how much follows.
    for at in (0..60).chain(61..69).chain(73..claim.len()) {
        let windows = gcm_windows(&with_bit_flipped(&claim, at), &sealed.0);
        assert!(!all_hold(windows, &secret), "byte {at}");
    }
}

#[test]
fn no_flipped_mask_subkey_or_power_satisfies_gcm() {
    let sealed = seal(b"a key for a test", &[5; 200]);
    let (claim, secret) = honest_gcm(b"a key for a test", &sealed, None);
    let window = &gcm_windows(&claim, &sealed.0).unwrap()[0];
    window.refuses_flips(&secret, 0..128 * secret.len());
}

/// A false tag makes GHASH miss by `error`, which the liar then moves to one secret or another.
#[test]
fn a_false_gcm_tag_is_not_made_up_for_by_a_false_mask_or_power() {
    let (key, mut error) = (b"a key for a test", [0; 16]);
    let sealed = seal(key, b"");
    let (mut claim, secret) = honest_gcm(key, &sealed, None);
    let block = |value: &Value| -> Block { value.to_be_bytes(16).try_into().unwrap() };
    let plus = |port: usize, change: &Block| {
        let mut forged = secret.clone();
        forged[port] = Value::from_be_bytes(&sum(&block(&secret[port]), change));
        forged
    };
    // The terms are A_1 H^2 H + A_2 H^2 + L H + T, and H^2 is the last secret.
    let mut second = [0; 16];
    second[..11].copy_from_slice(&DATA[16..]);
    let weight = sum(
        &product(&DATA.as_chunks().0[0], &block(&secret[2])),
        &second,
    );
    error[3] = 1;
    let miss = product(&weight, &error);
    claim[12..28].copy_from_slice(&sum(&sealed.1, &miss));
    let window = &gcm_windows(&claim, &[]).unwrap()[0];
    let (sum_at, first_own) = (window.0.constraints() + 1, window.0.constraints());
    for (forged, failure) in [
        (secret.clone(), sum_at),
        (plus(3, &error), first_own),
        (plus(1, &miss), first_own - 1),
    ] {
        let witness = window.witness(&forged);
        assert_eq!(window.instance().first_failure(&witness), Some(failure));
        assert!(!window.passes(&witness));
    }
}

/// A ciphertext of one block, and the tag that it has under both keys.
fn under_two_keys(keys: &[Block; 2]) -> (Vec<u8>, Block) {
    let tag = |key: &Block, ciphertext: &Block| {
        let keystream = seal(key, &[0; 16]).0;
        seal(key, &sum(ciphertext, &keystream.as_chunks().0[0])).1
    };
    let subkeys = keys.map(|key| Aes::new(&key).unwrap().subkey_and_mask(&NONCE)[0]);
    // The block is multiplied by H^2, and the inverse of an element is its power 2^128 - 2.
    let difference = sum(&subkeys[0], &subkeys[1]);
    let mut square = product(&difference, &difference);
    let mut block = sum(&tag(&keys[0], &[0; 16]), &tag(&keys[1], &[0; 16]));
    for _ in 1..128 {
        square = product(&square, &square);
        block = product(&block, &square);
    }
    assert_eq!(tag(&keys[0], &block), tag(&keys[1], &block));
    (block.into(), tag(&keys[0], &block))
}

#[test]
fn a_gcm_message_with_two_keys_has_two_proofs_but_none_that_mixes_them() {
    let keys = [[1; 16], [2; 16]];
    let sealed = under_two_keys(&keys);
    let [first, second] = keys.map(|key| honest_gcm(&key, &sealed, Some((0..16).into())));
    for (claim, secret) in [&first, &second] {
        assert!(all_hold(gcm_windows(claim, &sealed.0), secret));
    }
    let key_tag = first.0.len() - 32;
    let mixed = [&second.0[..key_tag], &first.0[key_tag..]].concat();
    let windows = gcm_windows(&mixed, &sealed.0).unwrap();
    assert!(windows[0].passes(&windows[0].witness(&first.1)));
    for secret in [&first.1, &second.1] {
        assert!(!windows[1].passes(&windows[1].witness(secret)));
    }
}

/// Gives other bytes from its second pass on.
struct Changing(std::io::Cursor<Vec<u8>>, usize);

impl std::io::Read for Changing {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let read = self.0.read(buffer)?;
        buffer[0] ^= u8::from(self.1 > 0);
        self.1 += 1;
        Ok(read)
    }
}

impl std::io::Seek for Changing {
    fn seek(&mut self, to: std::io::SeekFrom) -> std::io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn a_gcm_ciphertext_that_changes_between_passes_is_an_error() {
    let (key, prover) = ([1; 16], Prover::new());
    let (ciphertext, tag) = seal(&key, &[5; 40]);
    let changing = || Source::reader(Changing(std::io::Cursor::new(ciphertext.clone()), 0));
    let prove = |file| {
        prover
            .plan_gcm(&key, &NONCE, DATA, &file, &tag, None)?
            .prove()
    };
    let proof = prove(Source::bytes(ciphertext.clone())).unwrap();
    let verifier = Verifier::new().source(changing()).associated_data(DATA);
    let verifier = (verifier.nonce(Value::from_be_bytes(&NONCE))).tag(Value::from_be_bytes(&tag));
    for error in [
        prove(changing()).unwrap_err(),
        verifier.verify(&proof).unwrap_err(),
    ] {
        assert!(error.to_string().contains("changed while"), "{error}");
    }
}
