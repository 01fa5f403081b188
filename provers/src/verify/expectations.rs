//! Holds what a proof says against what the verifier expects, before any long work.

use keyproof_ciphers::Value;

use super::{Verifier, reject};
use crate::{Claim, Error, Proof, StatementKind, System};

impl Verifier<'_> {
    /// All that can be checked with no file and no circuit, so that a false claim costs nothing.
    pub(super) fn check_expectations(&self, proof: &Proof) -> Result<(), Error> {
        use StatementKind::{Aead, Block, Circuit, Excerpt, Mac, Member, Openssl};
        let (kind, cipher) = (proof.statement.kind(), proof.statement.cipher());
        if let Some(expected) = self.kind.filter(|&expected| expected != kind) {
            return reject(format!(
                "it proves the `{kind}` statement, not `{expected}`"
            ));
        }
        let discloses = matches!(kind, Member | Excerpt | Openssl);
        let (tagged, has_file) = (matches!(kind, Mac | Aead), !matches!(kind, Block | Circuit));
        let groth16 = proof.system != System::Halo2;
        // Such a key would pass a proof of its own circuit as one of any other with as many signals.
        let unnamed = self.groth16.is_some_and(|key| !key.knows_its_circuit());
        // A message with leading zeros in its last chunk has the signals of a shorter one.
        if unnamed && tagged {
            return Err(Error::Usage(format!(
                "a verification_key.json does not say what lengths its `{kind}` circuit takes; give the .zkey as --vk"
            )));
        }
        // Each option: whether it was given, whether the proof bears on it, and whether it is needed.
        let options = [
            (
                "--cipher",
                self.cipher.is_some(),
                cipher.is_some(),
                unnamed && cipher.is_some() || matches!(kind, Block | Mac),
            ),
            (
                "--statement",
                self.kind.is_some(),
                true,
                unnamed && has_file,
            ),
            (
                "--plaintext",
                self.plaintext.is_some(),
                kind == Block,
                kind == Block,
            ),
            (
                "--ciphertext",
                self.ciphertext.is_some(),
                kind == Block,
                kind == Block,
            ),
            ("--tag", self.tag.is_some(), tagged, tagged),
            ("--nonce", self.nonce.is_some(), kind == Aead, kind == Aead),
            ("--ad", self.associated_data.is_some(), kind == Aead, false),
            (
                "--public",
                !self.public_inputs.is_empty(),
                kind == Circuit,
                false,
            ),
            (
                "--output",
                !self.circuit_outputs.is_empty(),
                kind == Circuit,
                false,
            ),
            (
                "a circuit (--file)",
                self.circuit.is_some(),
                kind == Circuit,
                kind == Circuit,
            ),
            ("--mode", self.mode.is_some(), kind == Mac, false),
            ("--text", self.text.is_some(), discloses, false),
            ("-o", self.output.is_some(), discloses, false),
            ("--file", self.file.is_some(), has_file, has_file),
            ("--vk", self.groth16.is_some(), groth16, groth16),
        ];
        let system = proof.system;
        if let Some((name, ..)) = options.iter().find(|(_, given, bears, _)| *given && !bears) {
            return reject(format!(
                "a `{kind}` proof on {system} has no bearing on {name}"
            ));
        }
        let missing = options
            .iter()
            .filter(|(_, given, _, needed)| *needed && !given);
        let missing: Vec<&str> = missing.map(|(name, ..)| *name).collect();
        if !missing.is_empty() {
            return Err(Error::Usage(format!(
                "a `{kind}` proof on {system} needs {}: the verifier states the claim, and takes \
                 none of it from the proof",
                missing.join(", ")
            )));
        }
        if let Some((expected, cipher)) = self.cipher.as_ref().zip(cipher)
            && expected != cipher
        {
            return reject(format!("it is about the cipher {cipher}, not {expected}"));
        }
        if self
            .challenge
            .as_ref()
            .is_some_and(|challenge| *challenge != proof.challenge)
        {
            return reject("it does not answer this challenge");
        }
        let mode = self.mode.unwrap_or_default();
        if let Some((proved, _)) = proof
            .statement
            .mac_parameters()
            .filter(|(proved, _)| *proved != mode)
        {
            return reject(format!("it is about the mode {proved}, not {mode}"));
        }
        let differs = |expected: &Option<Value>, claimed| expected.as_ref() != Some(claimed);
        match &proof.claim {
            Claim::Block { plaintext, .. } if differs(&self.plaintext, plaintext) => {
                reject("it is about another plaintext")
            }
            Claim::Block { ciphertext, .. } if differs(&self.ciphertext, ciphertext) => {
                reject("it is about another ciphertext")
            }
            Claim::Aead { nonce, .. } if differs(&self.nonce, nonce) => {
                reject("it is about another nonce")
            }
            Claim::Mac { tag } | Claim::Aead { tag, .. } if differs(&self.tag, tag) => {
                reject("it is about another tag")
            }
            _ => Ok(()),
        }
    }
}
