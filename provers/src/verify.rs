mod expectations;
mod function;

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use keyproof_ciphers::modes::MacMode;
use keyproof_ciphers::{Cipher, Key, Value};
use keyproof_gadgets::boolean::Circuit;

use crate::binding::{Binding, Evidence};
use crate::claim;
use crate::files::openssl;
use crate::files::sealed::{Body, Part, SealedFile};
use crate::systems::groth16::VerifyingKey;
use crate::systems::halo2;
use crate::{Claim, Error, Output, Progress, Proof, Silent, StatementKind};

/// How much of a member is kept in memory.
const PREVIEW_BYTES: usize = 1 << 16;

/// States a claim, and checks that a proof supports it.
///
/// Every public signal is computed from the verifier's own file and expectations. An expectation
/// that a proof does not bear on fails it.
#[derive(Default)]
pub struct Verifier<'a> {
    file: Option<PathBuf>,
    challenge: Option<Vec<u8>>,
    groth16: Option<&'a VerifyingKey>,
    kind: Option<StatementKind>,
    cipher: Option<Cipher>,
    mode: Option<MacMode>,
    plaintext: Option<Value>,
    ciphertext: Option<Value>,
    tag: Option<Value>,
    text: Option<Vec<u8>>,
    circuit: Option<&'a Circuit>,
    public_inputs: Vec<(usize, Value)>,
    circuit_outputs: Vec<(usize, Value)>,
    nonce: Option<Value>,
    associated_data: Option<Vec<u8>>,
    output: Option<Output>,
    progress: Option<&'a dyn Progress>,
}

/// What a valid proof disclosed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Disclosed {
    /// The member's name, if it was proved. It is a label of the sealer's, and may be any bytes.
    pub name: Option<Vec<u8>>,
    /// Where the bytes lie in the member or the file.
    pub range: Range<u64>,
    /// The bytes: all of an excerpt, and the first 64 KiB of a member.
    pub bytes: Vec<u8>,
}

/// The result of a valid proof. Its [`Claim`] now holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verified {
    /// Whether it answered a challenge from this verifier. If not, it could be any age.
    pub fresh: bool,
    /// What it disclosed.
    pub disclosed: Option<Disclosed>,
}

macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($argument:ident: $type:ty) => $field:ident = $value:expr;)*) => {$(
        $(#[$doc])*
        pub fn $name(mut self, $argument: $type) -> Self {
            self.$field = Some($value);
            self
        }
    )*};
}

fn reject<T>(reason: impl Into<String>) -> Result<T, Error> {
    Err(Error::Rejected(reason.into()))
}

impl<'a> Verifier<'a> {
    /// A verifier that expects nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// The sealed file, OpenSSL file, MAC message or AEAD ciphertext that the proof is about.
        file(path: impl AsRef<Path>) => file = path.as_ref().to_owned();
        /// The challenge that the proof must answer.
        challenge(challenge: &[u8]) => challenge = challenge.to_vec();
        /// The key of the Groth16 setup that this verifier trusts.
        groth16(key: &'a VerifyingKey) => groth16 = key;
        /// The kind of statement.
        statement(kind: StatementKind) => kind = kind;
        /// The cipher, which `block` and `mac` require.
        cipher(cipher: &Cipher) => cipher = cipher.clone();
        /// The mode of a `mac`, if it is not the default.
        mode(mode: MacMode) => mode = mode;
        /// The plaintext, which `block` requires.
        plaintext(plaintext: Value) => plaintext = plaintext;
        /// The ciphertext, which `block` requires.
        ciphertext(ciphertext: Value) => ciphertext = ciphertext;
        /// The circuit, which `circuit` requires.
        circuit(circuit: &'a Circuit) => circuit = circuit;
        /// The nonce, which `aead` requires.
        nonce(nonce: Value) => nonce = nonce;
        /// The associated data of an `aead`, if there is any.
        associated_data(data: &[u8]) => associated_data = data.to_vec();
        /// The tag, which `mac` and `aead` require.
        tag(tag: Value) => tag = tag;
        /// All the bytes that the proof must disclose.
        text(text: &[u8]) => text = text.to_vec();
        /// Where the disclosed bytes go, once the proof has passed.
        disclose_to(output: Output) => output = output;
        /// Reports on long work.
        progress(progress: &'a dyn Progress) => progress = progress;
    }

    /// Checks the proof. A false one gives an error for which [`Error::is_verdict`] holds.
    pub fn verify(mut self, proof: &Proof) -> Result<Verified, Error> {
        self.check_expectations(proof)?;
        let disclosed = match &proof.claim {
            Claim::Block { .. } => self.check_windows(proof, Evidence::None).map(|()| None)?,
            Claim::Mac { .. } => {
                let (_, length) = proof.statement.mac_parameters().unwrap_or_default();
                let message = self.read_message(length)?;
                self.check_windows(proof, Evidence::Message(&message))
                    .map(|()| None)?
            }
            Claim::Openssl { start, bytes, .. } => Some(self.verify_openssl(proof, *start, bytes)?),
            Claim::Circuit { .. } => self.verify_circuit(proof).map(|()| None)?,
            Claim::Aead { .. } => self.verify_aead(proof).map(|()| None)?,
            _ => self.verify_sealed(proof)?,
        };
        self.output.map(Output::commit).transpose()?;
        Ok(Verified {
            fresh: self
                .challenge
                .is_some_and(|challenge| !challenge.is_empty()),
            disclosed,
        })
    }

    fn path(&self) -> &Path {
        self.file.as_deref().unwrap_or(Path::new(""))
    }

    fn reporter(&self) -> &'a dyn Progress {
        self.progress.unwrap_or(&Silent)
    }

    fn check_windows(&self, proof: &Proof, evidence: Evidence) -> Result<(), Error> {
        let Proof {
            statement,
            claim,
            challenge,
            windows,
            ..
        } = proof;
        let binding = Binding {
            statement,
            claim,
            evidence,
            challenge,
        };
        let chunks = claim.windows(statement);
        assert!(
            !chunks.is_empty() && chunks.len() == windows.len(),
            "a proof has all its windows"
        );
        let instances = chunks
            .iter()
            .enumerate()
            .map(|(index, chunks)| binding.instance(index, chunks));
        let valid = match self.groth16 {
            Some(key) => key.verify(proof.system, statement, instances.zip(windows))?,
            None => halo2::verify(statement, instances.zip(windows), self.reporter())?,
        };
        match valid {
            true => Ok(()),
            false if self.groth16.is_some() => {
                reject("it does not hold for this claim under this verifying key")
            }
            false => reject("it does not hold for this claim"),
        }
    }

    fn read_message(&self, length: u64) -> Result<Vec<u8>, Error> {
        let mut message = Vec::new();
        let read = File::open(self.path())
            .and_then(|file| file.take(length + 1).read_to_end(&mut message));
        match read.map_err(Error::io(self.path()))? as u64 == length {
            true => Ok(message),
            false => reject(format!(
                "it is about a message of {length} bytes, and this is another"
            )),
        }
    }

    fn verify_sealed(&mut self, proof: &Proof) -> Result<Option<Disclosed>, Error> {
        let file = SealedFile::open(self.path())?;
        if proof.claim.identity() != Some(file.identity())
            || proof.statement.cipher() != Some(file.cipher())
        {
            return reject("it is about another sealed file");
        }
        let content = |member| {
            file.stream(member, Part::Content)
                .or_else(|error| reject(error.to_string()))
        };
        match &proof.claim {
            Claim::Member { member, key, .. } => {
                content(*member)?;
                self.check_windows(proof, Evidence::Sealed(&file, &[]))?;
                self.open_member(&file, *member, key).map(Some)
            }
            Claim::Excerpt {
                member,
                start,
                bytes,
                ..
            } => {
                let (stream, range) = (content(*member)?, *start..start + bytes.len() as u64);
                claim::check_range(&range, stream.length).or_else(reject)?;
                let disclosed = self.disclose(*start, bytes)?;
                let mut body = Body::open(&file, "checking", self.reporter())?;
                let ciphertext = body.ciphertext(&stream, &range)?;
                body.finish()?;
                self.check_windows(proof, Evidence::Sealed(&file, &ciphertext))?;
                Ok(Some(disclosed))
            }
            _ => {
                self.check_windows(proof, Evidence::Sealed(&file, &[]))?;
                file.check(self.reporter()).map(|()| None)
            }
        }
    }

    /// Decrypts a member with its proved key, in the pass that checks the file's digest.
    fn open_member(
        &mut self,
        file: &SealedFile,
        member: usize,
        key: &Key,
    ) -> Result<Disclosed, Error> {
        let (keyed, stream) = (
            file.cipher().with_key(key)?,
            file.stream(member, Part::Content)?,
        );
        let mut body = Body::open(file, "checking", self.reporter())?;
        let name = body.name(member, &keyed)?;
        let keep = PREVIEW_BYTES.max(self.text.as_ref().map_or(0, |text| text.len() + 1));
        let mut bytes = Vec::new();
        body.decrypt(&stream, &keyed, |piece| {
            bytes.extend_from_slice(&piece[..piece.len().min(keep - bytes.len())]);
            self.output
                .as_mut()
                .map_or(Ok(()), |output| output.append(piece))
        })?;
        body.finish()?;
        self.check_text(&bytes)?;
        bytes.truncate(PREVIEW_BYTES);
        Ok(Disclosed {
            name: Some(name),
            range: 0..stream.length,
            bytes,
        })
    }

    fn verify_openssl(
        &mut self,
        proof: &Proof,
        start: u64,
        bytes: &[u8],
    ) -> Result<Disclosed, Error> {
        let range = start..start + bytes.len() as u64;
        let extract =
            openssl::Extract::read(self.path(), &range, self.reporter(), Error::Rejected)?;
        if proof.claim.identity() != Some(extract.identity) {
            return reject("it is about another file");
        }
        let Some(text) = extract.without_padding(bytes) else {
            return reject("its last block does not end in padding");
        };
        let disclosed = self.disclose(start, text)?;
        self.check_windows(proof, Evidence::Openssl(&extract))
            .map(|()| disclosed)
    }

    fn check_text(&self, disclosed: &[u8]) -> Result<(), Error> {
        match self.text.as_ref().is_none_or(|text| text == disclosed) {
            true => Ok(()),
            false => reject("what it discloses is not exactly the expected text"),
        }
    }

    fn disclose(&mut self, start: u64, bytes: &[u8]) -> Result<Disclosed, Error> {
        self.check_text(bytes)?;
        self.output
            .as_mut()
            .map(|output| output.append(bytes))
            .transpose()?;
        Ok(Disclosed {
            name: None,
            range: start..start + bytes.len() as u64,
            bytes: bytes.to_vec(),
        })
    }
}
