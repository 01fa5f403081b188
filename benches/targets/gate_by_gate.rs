//! LowMC and SPEEDY as one would first write them, with ark-r1cs-std's `Boolean`.

use ark_bls12_381::Fr;
use ark_r1cs_std::prelude::*;
use ark_relations::gr1cs::{
    ConstraintSynthesizer, ConstraintSystem, ConstraintSystemRef, SynthesisError,
};
use keyproof::ciphers::lowmc::LowMc;
use keyproof::ciphers::speedy::{BITS, MIX_OFFSETS, Speedy};
use keyproof::ciphers::{Algorithm, BitMatrix, Cipher, Key, Value};

type Bits = Vec<Boolean<Fr>>;

#[derive(Clone, Copy)]
pub struct GateByGate<'a> {
    pub cipher: &'a Cipher,
    pub key: &'a Key,
    pub plaintext: u64,
}

impl GateByGate<'_> {
    /// Its constraints, having made sure that it computes the cipher.
    pub fn checked_size(self) -> usize {
        let cs = ConstraintSystem::new_ref();
        self.generate_constraints(cs.clone()).unwrap();
        assert!(cs.is_satisfied().unwrap());
        cs.num_constraints()
    }
}

impl ConstraintSynthesizer<Fr> for GateByGate<'_> {
    fn generate_constraints(self, cs: ConstraintSystemRef<Fr>) -> Result<(), SynthesisError> {
        let allocate = |value: &Value, width: usize, mode| -> Result<Bits, _> {
            (0..width)
                .map(|i| Boolean::new_variable(cs.clone(), || Ok(value.bit(i)), mode))
                .collect()
        };
        let (width, plaintext) = (
            self.cipher.block_domain().bits(),
            Value::from(self.plaintext),
        );
        let ciphertext = self
            .cipher
            .with_key(self.key)
            .unwrap()
            .encrypt(&plaintext)
            .unwrap();
        let key = allocate(
            self.key.expose(),
            self.cipher.key_domain().bits(),
            AllocationMode::Witness,
        )?;
        let plaintext = allocate(&plaintext, width, AllocationMode::Input)?;
        let computed = match self.cipher.algorithm() {
            Algorithm::LowMc(instance) => lowmc(instance, &key, &plaintext),
            Algorithm::Speedy(instance) => speedy(instance, key, plaintext),
            _ => unimplemented!("only LowMC and SPEEDY are written out"),
        };
        computed.enforce_equal(&allocate(&ciphertext, width, AllocationMode::Input)?)
    }
}

fn xor(left: &Bits, right: &Bits) -> Bits {
    left.iter().zip(right).map(|(a, b)| a ^ b).collect()
}

fn constant(value: &Value, width: usize) -> Bits {
    (0..width)
        .map(|i| Boolean::Constant(value.bit(i)))
        .collect()
}

fn lowmc(lowmc: &LowMc, key: &Bits, plaintext: &Bits) -> Bits {
    let multiply = |matrix: &BitMatrix, bits: &Bits| {
        (0..matrix.rows())
            .map(|row| {
                matrix
                    .ones(row)
                    .fold(Boolean::FALSE, |sum, i| sum ^ &bits[i])
            })
            .collect()
    };
    let mut state = xor(plaintext, &multiply(lowmc.key_matrix(0), key));
    for t in 1..=lowmc.rounds() {
        for sbox in &mut state.as_chunks_mut().0[..lowmc.sboxes()] {
            let [c, b, a] = &*sbox;
            let a_xor_b = a ^ b;
            *sbox = [&a_xor_b ^ c ^ (a & b), &a_xor_b ^ (a & c), a ^ (b & c)];
        }
        state = xor(
            &multiply(lowmc.linear_layer(t), &state),
            &constant(lowmc.round_constant(t), state.len()),
        );
        state = xor(&state, &multiply(lowmc.key_matrix(t), key));
    }
    state
}

/// The paper's disjunctive normal form. A letter is an input, from a for x0, and upper case negates.
const SBOX_TERMS: [&str; 6] = [
    "dF dec Dba feb",
    "fdC FdE fca DAb",
    "Dae dab DEc ACF",
    "AcD ace aCf Adb",
    "aD aEC Aef ECb",
    "cf CBe cba Bad",
];

fn speedy(speedy: &Speedy, mut key: Bits, mut state: Bits) -> Bits {
    let sbox = |row: &[Boolean<Fr>]| {
        let literal = |letter: u8| match &row[usize::from(letter.to_ascii_lowercase() - b'a')] {
            bit if letter.is_ascii_uppercase() => !bit,
            bit => bit.clone(),
        };
        let term = |term: &str| {
            term.bytes()
                .fold(Boolean::TRUE, |all, letter| all & literal(letter))
        };
        SBOX_TERMS.map(|terms| {
            terms
                .split(' ')
                .fold(Boolean::FALSE, |any, letters| any | term(letters))
        })
    };
    let sub_box = |x: &Bits| -> Bits { x.chunks(6).flat_map(sbox).collect() };
    let permute = |x: &Bits, from: fn(usize) -> usize| -> Bits {
        (0..BITS).map(|t| x[from(t) % BITS].clone()).collect()
    };
    let shift_columns = |x: &Bits| permute(x, |t| t + 6 * (t % 6));
    let reversed = |x: &Bits| permute(x, |t| BITS - 1 - t);
    (key, state) = (reversed(&key), reversed(&state));
    for r in 0..speedy.rounds() {
        state = sub_box(&shift_columns(&sub_box(&xor(&state, &key))));
        key = permute(&key, |t| 7 * t + 1);
        if r + 1 < speedy.rounds() {
            let x = shift_columns(&state);
            let mix = |t| {
                MIX_OFFSETS
                    .iter()
                    .fold(Boolean::FALSE, |sum, a| sum ^ &x[(t + 6 * a) % BITS])
            };
            state = xor(
                &(0..BITS).map(mix).collect(),
                &reversed(&constant(speedy.round_constant(r), BITS)),
            );
        }
    }
    reversed(&xor(&state, &key))
}
