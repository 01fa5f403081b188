//! The public face of proving. Each statement's own file does the work.

mod foreign;

use std::ops::Range;
use std::path::Path;

use keyproof_ciphers::modes::MacMode;
use keyproof_ciphers::{Cipher, Key, Value};
use keyproof_gadgets::boolean::Circuit;
use rand::RngCore;
use rand::rngs::OsRng;

use crate::files::range::MAX_EXCERPT_BYTES;
use crate::files::sealed::{Member, Passage, Shown, Unlocked};
#[cfg(feature = "groth16")]
use crate::groth16::ProvingKey;
use crate::proof::MAX_CHALLENGE_BYTES;
use crate::statements::relation::Request;
use crate::statements::windows::Form;
use crate::statements::{self, aead, block, circuit, disclosure, excerpt, key, mac, member};
use crate::systems::job::Proves;
use crate::{CircuitVersion, Error, Input, Plan, Progress, Proof, ProofHead, Silent, Source};
use crate::{Selected, Statement, StatementKind, System, openssl};

/// Nobody would download more.
const MAX_DISCLOSURE_BYTES: u64 = 1_000_000_000;

/// Makes proofs. Unless it is given a [system](Self::system) or a Groth16 key, disclosures, age
/// files, HMAC and AES-GCM are proved with VOLE where the cipher allows, and all else with halo2.
/// Neither needs a setup.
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
    system: Option<System>,
    version: CircuitVersion,
    #[cfg(feature = "groth16")]
    groth16: Option<&'a ProvingKey>,
    #[cfg(feature = "halo2")]
    halo2: crate::systems::halo2::Keys,
    challenge: Vec<u8>,
    progress: &'a dyn Progress,
}

impl Default for Prover<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a> Prover<'a> {
    /// A prover with no challenge.
    pub fn new() -> Self {
        Self {
            system: None,
            version: CircuitVersion::default(),
            #[cfg(feature = "groth16")]
            groth16: None,
            #[cfg(feature = "halo2")]
            halo2: Default::default(),
            challenge: Vec::new(),
            progress: &Silent,
        }
    }

    /// Proves with this system.
    pub fn system(mut self, system: System) -> Self {
        self.system = Some(system);
        self
    }

    /// Proves with Groth16, under this key.
    #[cfg(feature = "groth16")]
    pub fn groth16(mut self, key: &'a ProvingKey) -> Self {
        self.groth16 = Some(key);
        self
    }

    /// Uses the circuits of this version, unless a Groth16 key names its own.
    pub fn circuit_version(mut self, version: CircuitVersion) -> Self {
        self.version = version;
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
        let statement = Statement::new(StatementKind::Block, cipher)?;
        self.plan(statement, |form| {
            block::request(form, cipher, key, plaintext)
        })?
        .prove()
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
        self.plan(statement, |form| {
            mac::request(form, cipher, key, mode, message)
        })?
        .prove()
    }

    /// Proves knowledge of a sealed file's key, and nothing about what is inside.
    pub fn key(&self, sealed: &Unlocked) -> Result<Proof, Error> {
        let statement = Statement::new(StatementKind::Key, sealed.file.cipher())?;
        self.plan(statement, |form| key::request(form, sealed, self.progress))?
            .prove()
    }

    /// Discloses one whole member, name and content, at the same cost whatever its size.
    pub fn member<'m>(
        &self,
        sealed: &Unlocked,
        member: impl Into<Member<'m>>,
    ) -> Result<Proof, Error> {
        let statement = Statement::new(StatementKind::Member, sealed.file.cipher())?;
        let request = |form| member::request(form, sealed, member.into(), self.progress);
        self.plan(statement, request)?.prove()
    }

    /// Discloses exactly these bytes of a member, and not its name.
    pub fn excerpt<'m>(
        &self,
        sealed: &Unlocked,
        member: impl Into<Member<'m>>,
        passage: impl Into<Passage<'m>>,
    ) -> Result<Proof, Error> {
        self.plan_excerpt(sealed, member.into(), &passage.into())?
            .prove()
    }

    /// As [`excerpt`](Self::excerpt), for a proof that may be too long for memory.
    pub fn plan_excerpt<'p>(
        &'p self,
        sealed: &'p Unlocked,
        member: Member,
        passage: &Passage,
    ) -> Result<Plan<'p>, Error> {
        let statement = Statement::new(StatementKind::Excerpt, sealed.file.cipher())?;
        self.plan(statement, |form| {
            excerpt::request(form, sealed, member, passage, self.progress)
        })
    }

    /// Discloses what [`Unlocked::select`] chose. The key of a member with any hidden byte is never
    /// published.
    pub fn disclose(&self, sealed: &Unlocked, selected: &Selected) -> Result<Proof, Error> {
        self.plan_disclosure(sealed, selected)?.prove()
    }

    /// As [`disclose`](Self::disclose), to see first what will be shown and how large the proof
    /// will be, or for a proof that may be too long for memory.
    pub fn plan_disclosure<'p>(
        &'p self,
        sealed: &'p Unlocked,
        selected: &Selected,
    ) -> Result<Plan<'p>, Error> {
        if selected.identity != sealed.file.identity() {
            return Err(Error::Usage(
                "the selection is of another sealed file".into(),
            ));
        }
        let plan = self.plan_shown(sealed, &selected.members)?;
        match selected.unfinished {
            true => Err(Error::Usage(
                "a member is too large to redact; choose passages with --quote or --range".into(),
            )),
            false => Ok(plan),
        }
    }

    /// `shown` is in the order of the members' numbers.
    pub(crate) fn plan_shown<'p>(
        &'p self,
        sealed: &'p Unlocked,
        shown: &[Shown],
    ) -> Result<Plan<'p>, Error> {
        let statement = Statement::new(StatementKind::Disclosure, sealed.file.cipher())?;
        let system = self.system_for(&statement)?;
        self.plan(statement, |form| {
            self.check_extent(sealed, system, disclosure::extent(form, sealed.file, shown))?;
            disclosure::request(form, sealed, shown, self.progress)
        })
    }

    /// Refuses a disclosure that is too large, before any of it is read.
    fn check_extent(
        &self,
        sealed: &Unlocked,
        system: System,
        (bytes, windows): (u64, u64),
    ) -> Result<(), Error> {
        const ADVICE: &str = "A member that is shown whole, name and all, costs the same whatever \
            its size. Of the others, choose passages with --quote or --range, or make several \
            smaller disclosures";
        if windows.saturating_mul(system.max_window_bytes() as u64) > MAX_DISCLOSURE_BYTES {
            let full = Statement::new(StatementKind::Excerpt, sealed.file.cipher())?;
            let full = full.with_circuit_version(self.version);
            let size = windows.saturating_mul(full.size(system)?.proof_bytes);
            if size > MAX_DISCLOSURE_BYTES {
                return Err(Error::Usage(format!(
                    "this would need about {:.1} GB of proof, and the limit is 1 GB. {ADVICE}",
                    size as f64 / 1e9
                )));
            }
        }
        match bytes <= MAX_EXCERPT_BYTES as u64 {
            true => Ok(()),
            false => Err(Error::Usage(format!(
                "this would prove {bytes} bytes one by one, and the limit is {MAX_EXCERPT_BYTES}. {ADVICE}"
            ))),
        }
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
        self.plan_openssl(&Source::path(path), cipher, secret, range)?
            .prove()
    }

    /// As [`openssl`](Self::openssl), for a proof that may be too long for memory.
    pub fn plan_openssl(
        &self,
        source: &Source,
        cipher: &Cipher,
        secret: &openssl::Secret,
        range: Range<u64>,
    ) -> Result<Plan<'_>, Error> {
        self.plan(Statement::new(StatementKind::Openssl, cipher)?, |form| {
            statements::openssl::request(form, source, cipher, secret, range, self.progress)
        })
    }

    /// Proves knowledge of secret inputs on which, with the public ones, a circuit gives the
    /// claim's outputs.
    pub fn circuit(&self, circuit: &Circuit, inputs: &[Input]) -> Result<Proof, Error> {
        let imported = circuit::Imported::with_inputs(circuit, inputs)?;
        let statement = Statement::imported(imported.clone());
        self.plan(statement, |form| {
            circuit::request(form, imported, circuit, inputs)
        })?
        .prove()
    }

    /// Proves knowledge of a key under which Ascon-AEAD128 accepts this message. Neither the key
    /// nor the plaintext is disclosed.
    pub fn aead(
        &self,
        key: &Key,
        nonce: &Value,
        associated_data: &[u8],
        ciphertext: &[u8],
        tag: &Value,
    ) -> Result<Proof, Error> {
        let statement = Statement::aead(associated_data.len() as u64, ciphertext.len() as u64)?;
        let request = |form| aead::request(form, key, nonce, [associated_data, ciphertext], tag);
        self.plan(statement, request)?.prove()
    }

    /// Any mismatch of statement, system and key comes before `request`, which may be long work.
    fn plan<'p>(
        &'p self,
        statement: Statement,
        request: impl FnOnce(Form) -> Result<Request<'p>, Error>,
    ) -> Result<Plan<'p>, Error> {
        if self.challenge.len() > MAX_CHALLENGE_BYTES {
            return Err(Error::Usage(format!(
                "a challenge is limited to {MAX_CHALLENGE_BYTES} bytes"
            )));
        }
        let system = self.system_for(&statement)?;
        let statement = statement.with_circuit_version(self.version());
        let backend = self.backend(system, &statement)?;
        let request = request(statement.form(system.edge()))?;
        let mut salt = vec![0; system.salt_bytes()];
        OsRng.fill_bytes(&mut salt);
        let (challenge, assertion) = (self.challenge.clone(), request.assertion.clone());
        Ok(Plan {
            head: ProofHead::new(system, statement, challenge, &salt, assertion),
            request,
            system: backend,
            progress: self.progress,
        })
    }

    fn version(&self) -> CircuitVersion {
        #[cfg(feature = "groth16")]
        if let Some(own) = self.groth16.and_then(ProvingKey::statement) {
            return own.version();
        }
        self.version
    }

    fn system_for(&self, statement: &Statement) -> Result<System, Error> {
        let is_new = statement.kind() == StatementKind::Disclosure
            || statement.needs_vole()
            || statement.cipher().is_some_and(Cipher::defaults_to_vole);
        let system = match self.system {
            Some(system) => system,
            None if is_new && System::Vole.check(statement).is_ok() => System::Vole,
            None => System::Halo2,
        };
        #[cfg(feature = "groth16")]
        let system = match self.groth16.map(|key| System::Groth16(key.curve())) {
            Some(own) if self.system.is_some_and(|chosen| chosen != own) => {
                return Err(Error::Usage(format!(
                    "the proving key is for {own}, not {system}"
                )));
            }
            own => own.unwrap_or(system),
        };
        system.check(statement).map(|()| system)
    }

    #[cfg_attr(not(feature = "groth16"), allow(unused_variables))]
    pub(crate) fn backend(
        &self,
        system: System,
        statement: &Statement,
    ) -> Result<&dyn Proves, Error> {
        match system {
            #[cfg(feature = "halo2")]
            System::Halo2 => Ok(&self.halo2),
            #[cfg(feature = "groth16")]
            System::Groth16(_) => match self.groth16 {
                Some(key) => key.check_is_for(statement).map(|()| key as _),
                None => Err(Error::Usage(format!("{system} needs a proving key"))),
            },
            #[cfg(feature = "vole")]
            System::Vole | System::VoleSmall => Ok(crate::systems::vole::Vole::of(system)),
            #[cfg(not(feature = "halo2"))]
            System::Halo2 => Err(system.left_out()),
            #[cfg(not(feature = "groth16"))]
            System::Groth16(_) => Err(system.left_out()),
            #[cfg(not(feature = "vole"))]
            System::Vole | System::VoleSmall => Err(system.left_out()),
        }
    }
}
