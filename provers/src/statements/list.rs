//! The list of statements, and the public type that stands for any of them.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use keyproof_ciphers::modes::MacMode;
use keyproof_ciphers::{Cipher, Permutation, Shape};
use keyproof_gadgets::boolean::Circuit;
use keyproof_gadgets::edge::Edge;
use keyproof_gadgets::netlist::Netlist;

use super::circuit::{self, Imported, Interface};
use super::claim::StatementKind;
use super::computation::{self, Computation};
use super::parts::bits_only;
use super::relation::{About, Relation};
use super::version::CircuitVersion;
use super::windows::Form;
use super::{
    aead, age, block, disclosure, excerpt, gcm, hmac, key, mac, member, openssl, permutation,
};
use crate::Error;
use crate::files::encoding::{AnyReader, Writer};

type Made = Result<Arc<dyn Relation>, Error>;

/// How a kind of statement is made.
enum Maker {
    /// From a cipher alone, which is all that a file says of it.
    Cipher(fn(&Cipher) -> Made),
    /// From fields of its own in a file. With it goes what a cipher alone lacks.
    Fields(fn(&mut AnyReader) -> Made, &'static str),
}

fn maker(kind: StatementKind) -> Maker {
    const NO_CIPHER: &str = "does not take a block cipher";
    match kind {
        StatementKind::Block => Maker::Cipher(block::relation),
        StatementKind::Mac => Maker::Fields(mac::read, "needs the message's length: --bytes"),
        StatementKind::Key => Maker::Cipher(key::relation),
        StatementKind::Member => Maker::Cipher(member::relation),
        StatementKind::Excerpt => Maker::Cipher(excerpt::relation),
        StatementKind::Openssl => Maker::Cipher(openssl::relation),
        StatementKind::Circuit => Maker::Fields(circuit::read, NO_CIPHER),
        StatementKind::Aead => Maker::Fields(aead::read, NO_CIPHER),
        StatementKind::Permutation => Maker::Fields(permutation::read, NO_CIPHER),
        StatementKind::Function => Maker::Fields(computation::read, NO_CIPHER),
        StatementKind::Age => Maker::Fields(age::read, NO_CIPHER),
        StatementKind::Disclosure => Maker::Cipher(disclosure::relation),
    }
}

/// A kind of statement about one cipher or circuit. It fixes a circuit, and so a Groth16 setup.
#[derive(Clone)]
pub struct Statement {
    kind: StatementKind,
    version: CircuitVersion,
    about: Arc<About>,
    pub(crate) relation: Arc<dyn Relation>,
}

impl Statement {
    /// The most bytes of associated data and ciphertext, together, whose tag can be proved.
    pub const MAX_AEAD_BYTES: u64 = aead::MAX_BYTES;
    /// The most bytes of associated data under AES-GCM. Its ciphertext may have any length.
    pub const MAX_GCM_DATA_BYTES: u64 = gcm::MAX_DATA_BYTES;
    /// The longest message whose tag under HMAC-SHA-256 can be proved.
    pub const MAX_HMAC_BYTES: u64 = hmac::MAX_BYTES;

    fn of(kind: StatementKind, relation: Arc<dyn Relation>) -> Self {
        Self {
            kind,
            version: CircuitVersion::default(),
            about: Arc::new(relation.about()),
            relation,
        }
    }

    /// A block cipher's statement, other than [`mac`](Self::mac). Those about files take only the
    /// ciphers that such files may have.
    pub fn new(kind: StatementKind, cipher: &Cipher) -> Result<Self, Error> {
        match maker(kind) {
            Maker::Cipher(make) => Ok(Self::of(kind, make(cipher)?)),
            Maker::Fields(_, lack) => Err(Error::Usage(format!("the {kind} statement {lack}"))),
        }
    }

    /// The `mac` statement for messages of `bytes` bytes.
    pub fn mac(cipher: &Cipher, mode: MacMode, bytes: u64) -> Result<Self, Error> {
        let mac = mac::Mac::new(cipher, mode, bytes)?;
        Ok(Self::of(StatementKind::Mac, Arc::new(mac)))
    }

    /// The `circuit` statement. The inputs with these numbers are secret, and the rest public.
    pub fn circuit(circuit: &Circuit, secret: &[usize]) -> Result<Self, Error> {
        Ok(Self::imported(Imported::new(circuit, secret)?))
    }

    pub(crate) fn imported(imported: Imported) -> Self {
        Self::of(StatementKind::Circuit, Arc::new(imported))
    }

    /// The `aead` statement of Ascon-AEAD128, for associated data and ciphertexts of these lengths.
    pub fn aead(data_bytes: u64, ciphertext_bytes: u64) -> Result<Self, Error> {
        let aead = aead::Aead::new(data_bytes, ciphertext_bytes)?;
        Ok(Self::of(StatementKind::Aead, Arc::new(aead)))
    }

    /// The `mac` statement of HMAC-SHA-256, for messages of `bytes` bytes.
    #[doc(hidden)]
    pub fn hmac(bytes: u64) -> Result<Self, Error> {
        let mac = hmac::HmacSha256::new(bytes)?;
        Ok(Self::of(StatementKind::Mac, Arc::new(mac)))
    }

    /// The `aead` statement of AES-GCM, for keys, associated data and ciphertexts of these lengths.
    #[doc(hidden)]
    pub fn gcm(key_bytes: usize, data_bytes: u64, ciphertext_bytes: u64) -> Result<Self, Error> {
        let gcm = gcm::Gcm::new(key_bytes, data_bytes, ciphertext_bytes)?;
        Ok(Self::of(StatementKind::Aead, Arc::new(gcm)))
    }

    /// The `age` statement.
    #[doc(hidden)]
    pub fn age() -> Self {
        Self::of(StatementKind::Age, Arc::new(age::Age))
    }

    /// A permutation with a secret input and a public output, to count, export or audit. There is
    /// no proof of it, since anyone can compute the input.
    pub fn permutation(permutation: Permutation) -> Self {
        let keyless = permutation::Keyless(permutation);
        Self::of(StatementKind::Permutation, Arc::new(keyless))
    }

    /// A named function with its first input secret, to count, export or audit.
    #[doc(hidden)]
    pub fn computation(shape: &Shape) -> Self {
        Self::of(
            StatementKind::Function,
            Arc::new(Computation(shape.clone())),
        )
    }

    /// The same statement, with the circuit of another version.
    pub fn with_circuit_version(self, version: CircuitVersion) -> Self {
        Self { version, ..self }
    }

    /// The longest message whose tag can be proved.
    pub fn max_mac_bytes(cipher: &Cipher) -> u64 {
        mac::max_bytes(cipher)
    }

    /// Its kind.
    pub fn kind(&self) -> StatementKind {
        self.kind
    }

    /// Its block cipher, which `circuit`, `aead` and `permutation` do not have.
    pub fn cipher(&self) -> Option<&Cipher> {
        self.about.cipher.as_ref()
    }

    /// The full name of its cipher or permutation, or its circuit's digest in hex.
    pub fn subject_name(&self) -> String {
        self.about.name.clone()
    }

    /// The version of its circuit.
    pub fn circuit_version(&self) -> u16 {
        self.version.number()
    }

    fn as_kind<R: Relation>(&self) -> Option<&R> {
        (&*self.relation as &dyn Any).downcast_ref()
    }

    /// The mode and the message's length, for `mac`.
    pub fn mac_parameters(&self) -> Option<(MacMode, u64)> {
        self.as_kind().map(|mac: &mac::Mac| (mac.mode, mac.bytes))
    }

    /// The lengths of the associated data and of the ciphertext, for `aead`.
    pub fn aead_lengths(&self) -> Option<(u64, u64)> {
        let lengths = |aead: &aead::Aead| (aead.data_bytes, aead.ciphertext_bytes);
        let of_gcm = |gcm: &gcm::Gcm| (gcm.data_bytes, gcm.ciphertext_bytes);
        self.as_kind().map(lengths).or(self.as_kind().map(of_gcm))
    }

    /// The message's length, for `mac` under HMAC-SHA-256.
    #[doc(hidden)]
    pub fn hmac_bytes(&self) -> Option<u64> {
        self.as_kind().map(|mac: &hmac::HmacSha256| mac.bytes)
    }

    /// Whether it is about a tag or a file of another tool's that only VOLE proves.
    pub(crate) fn needs_vole(&self) -> bool {
        self.kind == StatementKind::Age
            || self.as_kind::<hmac::HmacSha256>().is_some()
            || self.as_kind::<gcm::Gcm>().is_some()
    }

    /// Refuses such a statement, for a system that computes in a prime field.
    pub(crate) fn check_has_field_circuit(&self) -> Result<(), Error> {
        match self.needs_vole() {
            true => Err(bits_only::refusal(&self.about.name)),
            false => Ok(()),
        }
    }

    /// The circuit's digest and ports, for `circuit`.
    pub fn interface(&self) -> Option<&Interface> {
        self.as_kind()
            .map(|imported: &Imported| &imported.interface)
    }

    /// The user's circuit, unless this statement was read from a file.
    #[doc(hidden)]
    pub fn gates(&self) -> Option<&Circuit> {
        self.as_kind::<Imported>()?.gates.as_deref()
    }

    /// Gives a `circuit` statement that was read from a file the verifier's own gates, which must
    /// be known to have its digest.
    pub(crate) fn with_gates(&self, gates: Option<&Circuit>) -> Self {
        let imported = self
            .interface()
            .zip(gates)
            .map(|(interface, gates)| Imported {
                interface: interface.clone(),
                gates: Some(Arc::new(gates.clone())),
            });
        let own = imported.map_or_else(|| self.clone(), Self::imported);
        own.with_circuit_version(self.version)
    }

    /// The gadget inside the circuit, before any packing: one encryption, the permutation or the
    /// user's circuit. For `aead` it gives the tag from the key, the nonce, the associated data and
    /// the ciphertext, of which an empty one is left out.
    #[doc(hidden)]
    pub fn function(&self) -> Result<Netlist, Error> {
        self.relation.function(self.form(Edge::Packed))
    }

    /// The circuit. Its last public input is the context, and its private inputs are the secret.
    pub fn netlist(&self) -> Result<Netlist, Error> {
        self.relation.netlist(self.form(Edge::Packed))
    }

    pub(crate) fn version(&self) -> CircuitVersion {
        self.version
    }

    pub(crate) fn form(&self, edge: Edge) -> Form {
        let version = self.version;
        Form { version, edge }
    }

    /// What a context binds of it.
    pub(crate) fn fields(&self) -> impl Iterator<Item = String> {
        let first = [
            self.kind.to_string(),
            self.version.to_string(),
            self.subject_name(),
        ];
        first.into_iter().chain(self.about.parameters.clone())
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        writer.integer::<2>(self.version.number().into());
        writer
            .string(self.kind.to_string())
            .bytes(&self.about.bytes);
    }

    /// A statement that a caller would be refused makes the file malformed.
    pub(crate) fn read(reader: &mut AnyReader) -> Result<Self, Error> {
        Self::read_fields(reader).map_err(|error| reader.blame(error))
    }

    fn read_fields(reader: &mut AnyReader) -> Result<Self, Error> {
        let version = CircuitVersion::new(reader.version(CircuitVersion::latest().number())?)?;
        let kind = reader.name("the statement's name")?;
        let relation = match maker(kind) {
            Maker::Cipher(make) => make(&reader.cipher()?)?,
            Maker::Fields(read, _) => read(reader)?,
        };
        Ok(Self::of(kind, relation).with_circuit_version(version))
    }
}

impl PartialEq for Statement {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, self.version) == (other.kind, other.version)
            && self.about.bytes == other.about.bytes
    }
}

impl Eq for Statement {}

impl fmt::Debug for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Statement({self})")
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` {}", self.kind, self.about.words)?;
        match self.version == CircuitVersion::default() {
            true => Ok(()),
            false => write!(f, ", circuit version {}", self.version),
        }
    }
}
