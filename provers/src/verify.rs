//! The public face of verifying. Each statement's own file does the work.

use std::ops::Range;
use std::path::Path;

use keyproof_ciphers::modes::MacMode;
use keyproof_ciphers::{Cipher, Primitive, Value};
use keyproof_gadgets::boolean::Circuit;

use crate::files::sealed::Documents;
#[cfg(feature = "groth16")]
use crate::groth16::VerifyingKey;
use crate::statements::expectations::{Examination, Expectations, reject};
use crate::statements::windows::Windows;
use crate::systems::job::{Feed, Job, Verifies};
use crate::{CircuitVersion, Disclosed, Error, Output, Progress, Proof, ProofHead, ProofReader};
use crate::{Silent, Source, StatementKind, System};

/// States a claim, and checks that a proof supports it.
///
/// Every public signal is computed from the verifier's own file and expectations. An expectation
/// that a proof does not bear on fails it. For a disclosure, one member must meet all of
/// [`name`](Self::name), [`member`](Self::member), [`range`](Self::range) and [`text`](Self::text)
/// that are given.
///
/// With its files in a [`Source`], it needs no file system, clock, thread or randomness, but for
/// the randomness of Groth16's batches.
#[derive(Default)]
pub struct Verifier<'a> {
    expected: Expectations<'a>,
    challenge: Option<Vec<u8>>,
    system: Option<System>,
    version: Option<CircuitVersion>,
    #[cfg(feature = "groth16")]
    groth16: Option<&'a VerifyingKey>,
    progress: Option<&'a dyn Progress>,
}

/// The result of a valid proof. Its [`Claim`](crate::Claim) now holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verified {
    /// Whether it answered a challenge from this verifier. If not, it could be any age.
    pub fresh: bool,
    /// What a `member`, `excerpt`, `openssl`, `age` or `aead` proof disclosed.
    pub disclosed: Option<Disclosed>,
    /// What a `disclosure`, `member` or `excerpt` proof disclosed of a sealed file.
    pub documents: Option<Documents>,
}

macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($argument:ident: $type:ty) => $($field:ident).+ = $value:expr;)*) => {$(
        $(#[$doc])*
        pub fn $name(mut self, $argument: $type) -> Self {
            self.$($field).+ = Some($value);
            self
        }
    )*};
}

impl<'a> Verifier<'a> {
    /// A verifier that expects nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// 128 random bits in hex, to give a prover as a challenge and then to expect.
    pub fn fresh_challenge() -> String {
        hex::encode(rand::Rng::r#gen::<[u8; 16]>(&mut rand::rngs::OsRng))
    }

    setters! {
        /// The sealed, OpenSSL or age file, MAC message or AEAD ciphertext that the proof is about.
        file(path: impl AsRef<Path>) => expected.file.value = Source::path(path);
        /// The same, from bytes or from any reader too.
        source(source: Source) => expected.file.value = source;
        /// The challenge that the proof must answer.
        challenge(challenge: &[u8]) => challenge = challenge.to_vec();
        /// The only proof system to accept. [`System::Vole`] stands for both its sizes.
        system(system: System) => system = system;
        /// The only circuit version to accept. Under a key that names no circuit it is 1 unless given.
        circuit_version(version: CircuitVersion) => version = version;
        /// The kind of statement.
        statement(kind: StatementKind) => expected.kind.value = kind;
        /// The cipher, which `block` and `mac` require.
        cipher(cipher: &Cipher) => expected.cipher.value = cipher.clone();
        /// The mode of a `mac`, if it is not the default.
        mode(mode: MacMode) => expected.mode.value = mode;
        /// The plaintext, which `block` requires.
        plaintext(plaintext: Value) => expected.plaintext.value = plaintext;
        /// The ciphertext, which `block` requires.
        ciphertext(ciphertext: Value) => expected.ciphertext.value = ciphertext;
        /// The circuit, which `circuit` requires.
        circuit(circuit: &'a Circuit) => expected.circuit.value = circuit;
        /// The nonce, which `aead` requires.
        nonce(nonce: Value) => expected.nonce.value = nonce;
        /// The associated data of an `aead`, if there is any.
        associated_data(data: &[u8]) => expected.associated_data.value = data.to_vec();
        /// The tag, which `mac` and `aead` require.
        tag(tag: Value) => expected.tag.value = tag;
        /// The member's name, which an `excerpt` does not prove.
        name(name: &[u8]) => expected.name.value = name.to_vec();
        /// The member's number.
        member(member: usize) => expected.member.value = member;
        /// Exactly the bytes that the proof must disclose, or those of one part of a disclosure.
        range(range: Range<u64>) => expected.range.value = range;
        /// All the bytes that the proof must disclose, or all those of one part of a disclosure.
        text(text: &[u8]) => expected.text.value = text.to_vec();
        /// Where the disclosed bytes go, once the proof has passed. For a disclosure, use
        /// [`Verified::documents`].
        disclose_to(output: Output) => expected.output.value = output;
        /// Reports on long work.
        progress(progress: &'a dyn Progress) => progress = progress;
    }

    /// As [`cipher`](Self::cipher), for any name, such as `hmac-sha256` or `aes-256-gcm`.
    pub fn primitive(mut self, primitive: &Primitive) -> Self {
        match primitive.cipher() {
            Some(cipher) => self.expected.cipher.value = Some(cipher.clone()),
            None => self.expected.algorithm.value = Some(primitive.to_string()),
        }
        self
    }

    /// The key of the Groth16 setup that this verifier trusts.
    #[cfg(feature = "groth16")]
    pub fn groth16(mut self, key: &'a VerifyingKey) -> Self {
        (self.groth16, self.expected.setup.value) = (Some(key), Some(()));
        self
    }

    /// Expects this input of a circuit to be public, and to have this value.
    pub fn public_input(mut self, index: usize, value: Value) -> Self {
        let inputs = self.expected.public_inputs.value.get_or_insert_default();
        inputs.push((index, value));
        self
    }

    /// Expects this output of a circuit to have this value.
    pub fn circuit_output(mut self, index: usize, value: Value) -> Self {
        let outputs = self.expected.circuit_outputs.value.get_or_insert_default();
        outputs.push((index, value));
        self
    }

    /// Checks the proof. A false one gives an error for which [`Error::is_verdict`] holds.
    pub fn verify(self, proof: &Proof) -> Result<Verified, Error> {
        let mut windows = proof.windows.iter().cloned();
        self.examine(&proof.head, &mut || {
            Ok(windows.next().expect("no system asks for more windows"))
        })
    }

    /// The same, reading the proof as it goes.
    pub fn verify_reader(self, mut proof: ProofReader) -> Result<Verified, Error> {
        self.examine(&proof.head().clone(), &mut || proof.next_window())
    }

    fn examine(mut self, head: &ProofHead, feed: &mut Feed) -> Result<Verified, Error> {
        self.check_head(head)?;
        let mut expected = std::mem::take(&mut self.expected);
        expected.output.value = (expected.output.value.map(Output::held_back)).transpose()?;
        if let System::Groth16(_) = head.system() {
            expected.setup.require();
        }
        let (circuit, progress) = (expected.circuit.value, self.progress.unwrap_or(&Silent));
        let check = |windows: &dyn Windows| {
            // By now the statement has found the verifier's circuit to be its own.
            let statement = &head.statement().with_gates(circuit);
            let job = Job {
                statement,
                ..head.job(windows, progress)
            };
            match (
                self.backend(head.system())?.verify(&job, feed)?,
                head.system(),
            ) {
                (true, _) => Ok(()),
                (false, System::Groth16(_)) => {
                    reject("it does not hold for this claim under this verifying key")
                }
                (false, System::Halo2 | System::Vole | System::VoleSmall) => {
                    reject("it does not hold for this claim")
                }
            }
        };
        let examination = Examination {
            expected,
            kind: head.statement().kind(),
            system: head.system().to_string(),
            anonymous_key: self.has_anonymous_key(),
            answers_challenge: (self.challenge.as_ref()).is_none_or(|own| own == head.challenge()),
            progress,
            check: Box::new(check),
        };
        let findings = head.assertion.verify(head.form(), examination)?;
        Ok(Verified {
            // A challenge that was merely read from the proof shows nothing about its age.
            fresh: self.challenge.is_some_and(|own| !own.is_empty()),
            disclosed: findings.disclosed,
            documents: findings.documents,
        })
    }

    /// The expectations that every proof bears on.
    fn check_head(&self, head: &ProofHead) -> Result<(), Error> {
        let (kind, system, version) = (
            head.statement().kind(),
            head.system(),
            head.statement().version(),
        );
        if let Some(expected) = self.expected.kind.value.filter(|&own| own != kind) {
            return reject(format!(
                "it proves the `{kind}` statement, not `{expected}`"
            ));
        }
        if let Some(expected) = self.system.filter(|own| !own.admits(system)) {
            return reject(format!("it is a proof on {system}, not on {expected}"));
        }
        let implied = self.has_anonymous_key().then(CircuitVersion::default);
        match self.version.or(implied).filter(|&own| own != version) {
            Some(expected) => reject(format!(
                "it is of circuit version {version}, not {expected}"
            )),
            None => Ok(()),
        }
    }

    fn has_anonymous_key(&self) -> bool {
        #[cfg(feature = "groth16")]
        if let Some(key) = self.groth16 {
            return !key.knows_its_circuit();
        }
        false
    }

    fn backend(&self, system: System) -> Result<Box<dyn Verifies + 'a>, Error> {
        match system {
            #[cfg(feature = "halo2")]
            System::Halo2 => Ok(Box::new(crate::systems::halo2::Batches)),
            #[cfg(feature = "groth16")]
            System::Groth16(_) => {
                let key = self.groth16.expect("it was required");
                Ok(Box::new(crate::systems::groth16::Under(key, system)))
            }
            #[cfg(feature = "vole")]
            System::Vole | System::VoleSmall => {
                Ok(Box::new(crate::systems::vole::Vole::of(system)))
            }
            #[cfg(not(feature = "halo2"))]
            System::Halo2 => Err(system.left_out()),
            #[cfg(not(feature = "groth16"))]
            System::Groth16(_) => Err(system.left_out()),
            #[cfg(not(feature = "vole"))]
            System::Vole | System::VoleSmall => Err(system.left_out()),
        }
    }
}
