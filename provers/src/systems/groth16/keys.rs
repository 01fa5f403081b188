//! Proving and verifying keys.

use std::path::Path;
use std::sync::Arc;

use keyproof_ciphers::Value;

use super::prover::Prove;
use super::snarkjs::Zkey;
use super::verifier::Verify;
use super::{BareProof, Curve, evm, key_files};
use crate::files::encoding::Writer;
use crate::statements::windows::Instance;
use crate::systems::job::Window;
use crate::{Error, FileKind, Output, Progress, Source, Statement, System};

/// What a key says about its circuit.
#[derive(Clone)]
pub(super) enum Circuit {
    /// Our own files name the statement.
    Named(Statement),
    /// A `.zkey` holds the matrices A and B, and points that were made from C.
    Zkey(Arc<Zkey>),
    /// A `verification_key.json` says nothing.
    Unknown,
}

impl Circuit {
    fn statement(&self) -> Option<&Statement> {
        match self {
            Self::Named(statement) => Some(statement),
            _ => None,
        }
    }
}

/// The prover's half of a setup for one statement.
pub struct ProvingKey {
    pub(super) circuit: Circuit,
    pub(super) inner: Box<dyn Prove>,
}

/// The verifier's half of a setup for one statement.
pub struct VerifyingKey {
    pub(super) circuit: Circuit,
    pub(super) inner: Box<dyn Verify>,
}

impl ProvingKey {
    /// The statement that it proves. A `.zkey` names none.
    pub fn statement(&self) -> Option<&Statement> {
        self.circuit.statement()
    }

    /// Its curve.
    pub fn curve(&self) -> Curve {
        self.inner.curve()
    }

    /// The other half.
    pub fn verifying_key(&self) -> VerifyingKey {
        VerifyingKey {
            circuit: self.circuit.clone(),
            inner: self.inner.verifying_key(),
        }
    }

    /// The file's bytes. A `.zkey` stays one.
    pub fn to_bytes(&self) -> Vec<u8> {
        let statement = match &self.circuit {
            Circuit::Named(statement) => statement,
            Circuit::Zkey(zkey) => return zkey.bytes.clone(),
            Circuit::Unknown => unreachable!("a proving key knows its circuit"),
        };
        let mut writer = key_files::begin(FileKind::ProvingKey, self.curve(), statement);
        self.inner.write(&mut writer);
        let digest = blake3::hash(&writer.0);
        writer.bytes(digest.as_bytes());
        writer.0
    }

    /// Writes the file. Its points are good, so the cache folder remembers that for [`read`](Self::read).
    pub fn write(&self, output: &mut Output) -> Result<(), Error> {
        let bytes = self.to_bytes();
        output.append(&bytes)?;
        if let (Circuit::Named(_), Some(digest)) = (&self.circuit, bytes.last_chunk()) {
            key_files::remember_as_checked(&blake3::Hash::from(*digest));
        }
        Ok(())
    }

    /// Reads a key of ours or a snarkjs `.zkey`, and checks every point for curve and subgroup.
    /// The cache folder remembers the digest of a key that has passed, so the checks are made once.
    ///
    /// Each proof that such a key makes is verified before it is returned.
    pub fn read(path: impl AsRef<Path>, progress: &dyn Progress) -> Result<Self, Error> {
        Self::from_source(&Source::path(path), progress)
    }

    /// The same, from bytes or from any reader too.
    pub fn from_source(source: &Source, progress: &dyn Progress) -> Result<Self, Error> {
        key_files::read_proving_key(source, progress)
    }

    /// Says that this many proofs are to come. If they will repay it, the next one builds tables
    /// of at most 256 MiB that speed up the rest. Otherwise that happens once enough have been made.
    /// An excerpt counts as one, so that its length does not change the memory that it needs.
    pub fn expect_proofs(&self, proofs: usize) {
        self.inner.count_proofs(proofs);
    }

    /// A `.zkey` is compared with the statement later, once that is compiled.
    pub(crate) fn check_is_for(&self, statement: &Statement) -> Result<(), Error> {
        match self.statement() {
            Some(own) if own != statement => Err(Error::Usage(format!(
                "the proving key is for another circuit: {own}, not {statement}"
            ))),
            _ => Ok(()),
        }
    }

    /// Proves one window.
    pub(crate) fn prove(
        &self,
        statement: &Statement,
        instance: &Instance,
        secret: &[Value],
    ) -> Result<Vec<u8>, Error> {
        self.inner.prove(&self.circuit, statement, instance, secret)
    }
}

impl VerifyingKey {
    /// The statement that it verifies. snarkjs's files name none.
    pub fn statement(&self) -> Option<&Statement> {
        self.circuit.statement()
    }

    /// Whether it can tell its own circuit from another. A `verification_key.json` cannot, so the
    /// verifier must name the statement and the cipher that it was made for.
    #[doc(hidden)]
    pub fn knows_its_circuit(&self) -> bool {
        !matches!(self.circuit, Circuit::Unknown)
    }

    /// Its curve.
    pub fn curve(&self) -> Curve {
        self.inner.curve()
    }

    /// The number of public signals that it takes.
    pub fn public_signals(&self) -> usize {
        self.inner.public_signals()
    }

    /// The hash of its points, by which two parties can tell that they share a setup.
    pub fn fingerprint(&self) -> [u8; 32] {
        let mut writer = Writer::default();
        self.inner.write(&mut writer);
        blake3::derive_key("keyproof 1 setup fingerprint", &writer.0)
    }

    /// The file's bytes: snarkjs's JSON for a key that came from snarkjs.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Some(statement) = self.statement() else {
            return self.to_snarkjs().into_bytes();
        };
        let mut writer = key_files::begin(FileKind::VerifyingKey, self.curve(), statement);
        self.inner.write(&mut writer);
        writer.0
    }

    /// The text of snarkjs's `verification_key.json`.
    pub fn to_snarkjs(&self) -> String {
        self.inner.to_snarkjs()
    }

    /// The Solidity source of a `Groth16Verifier` contract, if the key fits in one.
    pub fn to_solidity(&self) -> Result<String, Error> {
        self.inner.to_solidity()
    }

    /// The same contract under another name, which must be an identifier that is not yet in use.
    pub fn to_solidity_named(&self, name: &str) -> Result<String, Error> {
        evm::renamed(self.curve(), &self.to_solidity()?, name)
    }

    /// Reads a key of ours, a `verification_key.json` or a `.zkey`, and refuses bad points and
    /// degenerate setups.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_source(&Source::path(path))
    }

    /// The same, from bytes or from any reader too.
    pub fn from_source(source: &Source) -> Result<Self, Error> {
        key_files::read_verifying_key(source)
    }

    /// Checks a proof against the signals that came with it. What they mean is not checked: for
    /// that, use a [`Verifier`](crate::Verifier).
    pub fn verify_bare(&self, proof: &BareProof) -> Result<(), Error> {
        let (given, taken) = (proof.signals().len(), self.public_signals());
        let reason = if proof.curve != self.curve() {
            format!("it is on {}, and the key on {}", proof.curve, self.curve())
        } else if given != taken {
            format!("the key takes {taken} public signals, not {given}")
        } else if !self.inner.verify(&[&proof.window])? {
            "it does not hold for these signals under this verifying key".into()
        } else {
            return Ok(());
        };
        Err(Error::Rejected(reason))
    }

    pub(crate) fn verify<'a>(
        &self,
        system: System,
        statement: &Statement,
        mut windows: impl Iterator<Item = (Instance, &'a Window)>,
    ) -> Result<bool, Error> {
        self.check_is_for(system, statement)?;
        let mut batch = Vec::new();
        let as_claimed = windows.all(|(instance, window)| {
            batch.push(window);
            instance.signals() == window.signals
        });
        Ok(as_claimed && self.inner.verify(&batch)?)
    }

    fn check_is_for(&self, system: System, statement: &Statement) -> Result<(), Error> {
        let own = System::Groth16(self.curve());
        let reason = match &self.circuit {
            Circuit::Named(named) if (own, named) != (system, statement) => format!(
                "it proves {statement} with {system}, and the verifying key is for another \
                 circuit: {named} with {own}"
            ),
            _ if own != system => format!("it uses {system}, and the verifying key is for {own}"),
            Circuit::Zkey(zkey) => return zkey.check_is_for(statement),
            _ => return Ok(()),
        };
        Err(Error::Rejected(reason))
    }
}
