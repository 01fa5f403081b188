mod function;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use keyproof_ciphers::modes::{Counter, Mac, MacMode};
use keyproof_ciphers::{Cipher, Key, Value};
use keyproof_gadgets::signals;

use crate::binding::{Binding, Evidence};
use crate::files::openssl;
use crate::files::sealed::{Located, Member, Part, Passage, Unlocked, keys};
use crate::proof::{MAX_CHALLENGE_BYTES, Window};
use crate::systems::groth16::ProvingKey;
use crate::systems::halo2;
use crate::{Claim, Error, Progress, Proof, Silent, Statement, StatementKind, System, Unit};
pub use function::Input;

/// Makes proofs: with halo2 and no setup, unless it is given a Groth16 key.
///
/// The last circuit stays compiled, so keep a prover or its key to prove it again.
///
/// ```
/// use keyproof_provers::{KeyFile, Prover, Verifier};
///
/// let cipher = "mimc5-pallas".parse()?;
/// let key = KeyFile::generate(&cipher);
/// let (key, plaintext) = (key.user_key()?, 7.into());
/// let proof = Prover::new().challenge(b"today").block(&cipher, key, &plaintext)?;
///
/// let ciphertext = cipher.with_key(key)?.encrypt(&plaintext)?;
/// let verifier = Verifier::new().cipher(&cipher).plaintext(plaintext).ciphertext(ciphertext);
/// verifier.challenge(b"today").verify(&proof)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Prover<'a> {
    groth16: Option<&'a ProvingKey>,
    halo2: halo2::Keys,
    challenge: Vec<u8>,
    progress: &'a dyn Progress,
}

enum Backend<'a> {
    Groth16(&'a ProvingKey),
    Halo2(Arc<halo2::Key>),
}

impl Default for Prover<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a> Prover<'a> {
    /// A halo2 prover with no challenge.
    pub fn new() -> Self {
        Self {
            groth16: None,
            halo2: halo2::Keys::default(),
            challenge: Vec::new(),
            progress: &Silent,
        }
    }

    /// Proves with Groth16, under this key.
    pub fn groth16(mut self, key: &'a ProvingKey) -> Self {
        self.groth16 = Some(key);
        self
    }

    /// Binds the proofs to the verifier's challenge.
    pub fn challenge(mut self, challenge: &[u8]) -> Self {
        self.challenge = challenge.to_vec();
        self
    }

    /// Reports on long work.
    pub fn progress(mut self, progress: &'a dyn Progress) -> Self {
        self.progress = progress;
        self
    }

    /// Proves knowledge of a key that encrypts `plaintext` to the claim's ciphertext.
    pub fn block(&self, cipher: &Cipher, key: &Key, plaintext: &Value) -> Result<Proof, Error> {
        let claim = Claim::Block {
            ciphertext: cipher.with_key(key)?.encrypt(plaintext)?,
            plaintext: plaintext.clone(),
        };
        self.prove(
            Statement::new(StatementKind::Block, cipher)?,
            claim,
            Evidence::None,
            key,
        )
    }

    /// Proves knowledge of a key that gives `message` the claim's tag.
    pub fn mac(
        &self,
        cipher: &Cipher,
        key: &Key,
        mode: MacMode,
        message: &[u8],
    ) -> Result<Proof, Error> {
        let statement = Statement::mac(cipher, mode, message.len() as u64)?;
        let tag = Mac::tag(&cipher.with_key(key)?, mode, message)?;
        self.prove(
            statement,
            Claim::Mac { tag },
            Evidence::Message(message),
            key,
        )
    }

    /// Proves knowledge of a sealed file's key, and nothing about what is inside.
    pub fn key(&self, sealed: &Unlocked) -> Result<Proof, Error> {
        let statement = self.statement(StatementKind::Key, sealed.file.cipher())?;
        sealed.file.check(self.progress)?;
        let claim = Claim::Key {
            identity: sealed.file.identity(),
        };
        self.prove(
            statement,
            claim,
            Evidence::Sealed(sealed.file, &[]),
            &sealed.key,
        )
    }

    /// Discloses one whole member, name and content, at the same cost whatever its size.
    pub fn member<'m>(
        &self,
        sealed: &Unlocked,
        member: impl Into<Member<'m>>,
    ) -> Result<Proof, Error> {
        let statement = self.statement(StatementKind::Member, sealed.file.cipher())?;
        let member = sealed.find(member.into(), self.progress)?;
        let claim = Claim::Member {
            identity: sealed.file.identity(),
            member,
            key: sealed.member_key(member)?,
        };
        self.prove(
            statement,
            claim,
            Evidence::Sealed(sealed.file, &[]),
            &sealed.key,
        )
    }

    /// Discloses exactly these bytes of a member, and not its name.
    pub fn excerpt<'m>(
        &self,
        sealed: &Unlocked,
        member: impl Into<Member<'m>>,
        passage: impl Into<Passage<'m>>,
    ) -> Result<Proof, Error> {
        let file = sealed.file;
        let statement = self.statement(StatementKind::Excerpt, file.cipher())?;
        let Located {
            member,
            range,
            ciphertext,
        } = sealed.locate(member.into(), &passage.into(), self.progress)?;
        let stream = file.stream(member, Part::Content)?;

        let size = file.cipher().block_domain().chunk_bytes() as u64;
        let (first, mut plaintext) = (range.start / size, ciphertext.clone());
        let member_key = sealed.member_cipher(member)?;
        let counter = Counter::new(&member_key, stream.nonce)?;
        counter.decrypt(first, &mut plaintext, usize::MAX);
        let mut again = plaintext.clone();
        counter.encrypt(first, &mut again);
        if again != ciphertext {
            return Err(Error::Usage(
                "this part of the file was not written as keyproof seals: a chunk holds more than \
                 31 bytes. It opens, and its whole member can be proved, but an excerpt cannot"
                    .into(),
            ));
        }
        let claim = Claim::Excerpt {
            identity: file.identity(),
            member,
            start: range.start,
            bytes: plaintext[(range.start % size) as usize..][..(range.end - range.start) as usize]
                .to_vec(),
        };
        self.prove(
            statement,
            claim,
            Evidence::Sealed(file, &ciphertext),
            &sealed.key,
        )
    }

    /// Discloses whole blocks of a file that `openssl enc` wrote in CBC mode.
    ///
    /// Such a file cannot confirm its key, so look at the claim's bytes before passing the proof on.
    pub fn openssl(
        &self,
        path: impl AsRef<Path>,
        cipher: &Cipher,
        secret: &openssl::Secret,
        range: Range<u64>,
    ) -> Result<Proof, Error> {
        let statement = self.statement(StatementKind::Openssl, cipher)?;
        let extract = openssl::Extract::read(path.as_ref(), &range, self.progress, Error::Usage)?;
        let key = secret.key_for(cipher, &extract)?;
        let keyed = cipher.with_key(&key)?;
        let claim = Claim::Openssl {
            identity: extract.identity,
            key_tag: keys::encrypt_all(
                &keyed,
                &openssl::key_tag_inputs(cipher, &extract.identity),
            )?,
            start: range.start,
            bytes: extract.decrypt(&keyed)?,
        };
        self.prove(statement, claim, Evidence::Openssl(&extract), &key)
    }

    fn system(&self) -> System {
        self.groth16
            .map_or(System::Halo2, |key| System::Groth16(key.curve()))
    }

    /// A statement that this prover can prove, so that a mismatch comes before any long work.
    fn statement(&self, kind: StatementKind, cipher: &Cipher) -> Result<Statement, Error> {
        let statement = Statement::new(kind, cipher)?;
        self.check(&statement).map(|()| statement)
    }

    fn check(&self, statement: &Statement) -> Result<(), Error> {
        if self.challenge.len() > MAX_CHALLENGE_BYTES {
            return Err(Error::Usage(format!(
                "a challenge is limited to {MAX_CHALLENGE_BYTES} bytes"
            )));
        }
        self.system().check(statement)?;
        self.groth16
            .map_or(Ok(()), |key| key.check_is_for(statement))
    }

    pub(crate) fn prove(
        &self,
        statement: Statement,
        claim: Claim,
        evidence: Evidence,
        key: &Key,
    ) -> Result<Proof, Error> {
        let secret = signals::split(statement.known_cipher().key_domain(), key.expose());
        self.prove_with(statement, claim, evidence, &secret)
    }

    /// `secret` is the private signals.
    fn prove_with(
        &self,
        statement: Statement,
        claim: Claim,
        evidence: Evidence,
        secret: &[Value],
    ) -> Result<Proof, Error> {
        self.check(&statement)?;
        let binding = Binding {
            statement: &statement,
            claim: &claim,
            evidence,
            challenge: &self.challenge,
        };
        let chunks = claim.windows(&statement);
        let backend = match self.groth16 {
            Some(key) => Backend::Groth16(key),
            None => Backend::Halo2(self.halo2.get(&statement, self.progress)?),
        };
        self.progress
            .begin("proving", chunks.len() as u64, Unit::Steps);
        let mut windows = Vec::new();
        for (index, window) in chunks.iter().enumerate() {
            let instance = binding.instance(index, window);
            windows.push(match &backend {
                Backend::Groth16(key) => Window {
                    bytes: key.prove(&statement, &instance, secret)?,
                    signals: instance.signals(),
                },
                Backend::Halo2(key) => Window {
                    bytes: key.prove(&instance, secret)?,
                    signals: Vec::new(),
                },
            });
            self.progress.advance(1);
        }
        self.groth16.inspect(|key| key.expect_proofs(1));
        Ok(Proof {
            system: self.system(),
            challenge: self.challenge.clone(),
            statement,
            claim,
            windows,
        })
    }
}
