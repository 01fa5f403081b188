//! Named functions of byte strings that are neither block ciphers nor permutations: hashes, MACs,
//! stream ciphers and AEADs. They are here to be counted, exported and checked.

mod software;

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// The most bytes in all of a function's inputs, and in its output.
const MAX_BYTES: usize = 4096;

/// A function, chosen by name with [`str::parse`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    /// `tinyjambu-init`: the state after the key and the nonce.
    TinyJambuInit,
    /// `sha256`.
    Sha256,
    /// `hmac-sha256`.
    HmacSha256,
    /// `hkdf-sha256`: extraction and then expansion.
    HkdfSha256,
    /// `chacha20`: one block of key stream.
    ChaCha20,
    /// `ghash`, on whole blocks.
    Ghash,
    /// `aes-128-gcm`: the ciphertext and then the tag, for a 96-bit nonce.
    Aes128Gcm,
    /// `aes-256-gcm`.
    Aes256Gcm,
}

/// What sets the length of a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// It always has this many bytes.
    Fixed(usize),
    /// It is a big-endian number of 32 bits.
    Counter,
    /// It is the message.
    Message,
    /// It is a key of any length.
    Secret,
    /// It is associated data.
    Data,
    /// It is a salt.
    Salt,
}

/// An input: its name in a file of vectors, and its length.
pub type Port = (&'static str, Length);

impl Function {
    /// Every function.
    pub const ALL: [Self; 8] = [
        Self::TinyJambuInit,
        Self::Sha256,
        Self::HmacSha256,
        Self::HkdfSha256,
        Self::ChaCha20,
        Self::Ghash,
        Self::Aes128Gcm,
        Self::Aes256Gcm,
    ];

    #[rustfmt::skip]
    fn facts(self) -> (&'static str, &'static [Port], &'static [&'static str]) {
        use Length::{Counter, Data, Fixed, Message, Salt, Secret};
        const NONCE: Port = ("nonce", Fixed(12));
        const SEALED: &[&str] = &["ciphertext", "tag"];
        match self {
            Self::TinyJambuInit => ("tinyjambu-init", &[("key", Fixed(16)), NONCE], &["output"]),
            Self::Sha256 => ("sha256", &[("message", Message)], &["digest"]),
            Self::HmacSha256 => ("hmac-sha256", &[("key", Secret), ("message", Message)], &["tag"]),
            Self::HkdfSha256 => ("hkdf-sha256", &[("key", Secret), ("salt", Salt), ("info", Data)], &["output"]),
            Self::ChaCha20 => ("chacha20", &[("key", Fixed(32)), ("counter", Counter), NONCE], &["block"]),
            Self::Ghash => ("ghash", &[("key", Fixed(16)), ("message", Message)], &["output"]),
            Self::Aes128Gcm => ("aes-128-gcm", &[("key", Fixed(16)), NONCE, ("ad", Data), ("plaintext", Message)], SEALED),
            Self::Aes256Gcm => ("aes-256-gcm", &[("key", Fixed(32)), NONCE, ("ad", Data), ("plaintext", Message)], SEALED),
        }
    }

    /// The full name.
    pub fn name(self) -> &'static str {
        self.facts().0
    }

    /// The inputs in order. The first is the secret.
    pub fn inputs(self) -> &'static [Port] {
        self.facts().1
    }

    /// The names of the strings that, one after another, are the output.
    pub fn outputs(self) -> &'static [&'static str] {
        self.facts().2
    }

    /// The function for inputs of these lengths. Only HKDF reads `derived`, the bytes that it gives.
    pub fn shape(self, lengths: &[usize], derived: usize) -> Result<Shape, Error> {
        assert_eq!(lengths.len(), self.inputs().len());
        let refuse = |reason: String| Err(Error::Parameters(format!("{self} {reason}")));
        for (&(name, length), &given) in self.inputs().iter().zip(lengths) {
            match length {
                Length::Fixed(bytes) if given != bytes => {
                    return refuse(format!("takes a {name} of {bytes} bytes, not {given}"));
                }
                Length::Counter if given != 4 => return refuse("has a 32-bit counter".into()),
                _ => {}
            }
        }
        let total = lengths.iter().fold(0usize, |sum, &n| sum.saturating_add(n));
        if total > MAX_BYTES {
            return refuse(format!("is limited here to {MAX_BYTES} bytes of input"));
        }
        let output = match self {
            Self::Ghash if lengths[1] == 0 || !lengths[1].is_multiple_of(16) => {
                return refuse("takes one or more whole blocks of 16 bytes".into());
            }
            Self::HkdfSha256 if !(1..=MAX_BYTES).contains(&derived) => {
                return refuse(format!("gives 1 to {MAX_BYTES} bytes here"));
            }
            Self::TinyJambuInit | Self::Ghash => 16,
            Self::Sha256 | Self::HmacSha256 => 32,
            Self::HkdfSha256 => derived,
            Self::ChaCha20 => 64,
            Self::Aes128Gcm | Self::Aes256Gcm => lengths[3] + 16,
        };
        Ok(Shape {
            function: self,
            inputs: lengths.to_vec(),
            output,
        })
    }

    /// The shape in which each string that may have any length has the one that `chosen` gives.
    /// HKDF's output counts as its message.
    pub fn shape_with(self, chosen: impl Fn(Length) -> usize) -> Result<Shape, Error> {
        let bytes = |&(_, length): &Port| match length {
            Length::Fixed(bytes) => bytes,
            Length::Counter => 4,
            free => chosen(free),
        };
        let lengths: Vec<usize> = self.inputs().iter().map(bytes).collect();
        self.shape(&lengths, chosen(Length::Message))
    }

    /// Whether [`shape_with`](Self::shape_with) makes use of this length.
    pub fn has(self, length: Length) -> bool {
        self.inputs().iter().any(|port| port.1 == length)
            || (self, length) == (Self::HkdfSha256, Length::Message)
    }
}

/// A function with the lengths, in bytes, that fix its circuit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    function: Function,
    inputs: Vec<usize>,
    output: usize,
}

impl Shape {
    /// The function.
    pub fn function(&self) -> Function {
        self.function
    }

    /// The length of each input.
    pub fn inputs(&self) -> &[usize] {
        &self.inputs
    }

    /// The length of the output.
    pub fn output(&self) -> usize {
        self.output
    }

    /// The width in bits of each input of the gadget. An empty input has no port, and so 0, except
    /// that a circuit needs a secret: an empty one is a bit that nothing reads.
    pub fn port_widths(&self) -> Vec<usize> {
        let mut widths: Vec<usize> = self.inputs.iter().map(|bytes| 8 * bytes).collect();
        widths[0] = widths[0].max(1);
        widths
    }

    /// The output, in software.
    ///
    /// # Panics
    ///
    /// If the inputs do not have this shape's lengths.
    pub fn apply(&self, inputs: &[Vec<u8>]) -> Vec<u8> {
        assert!(inputs.iter().map(Vec::len).eq(self.inputs.iter().copied()));
        software::apply(self.function, inputs, self.output)
    }
}

impl FromStr for Function {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = match text.trim().to_ascii_lowercase() {
            name if name == "hkdf" => Self::HkdfSha256.name().into(),
            name => name.replace("sha-256", "sha256"),
        };
        let found = Self::ALL.into_iter().find(|known| known.name() == name);
        found.ok_or_else(|| Error::UnknownCipher(text.chars().take(60).collect()))
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// As in `hmac-sha256 (bytes: key 32, message 5, output 32)`.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (bytes: ", self.function)?;
        for ((name, _), bytes) in self.function.inputs().iter().zip(&self.inputs) {
            write!(f, "{name} {bytes}, ")?;
        }
        write!(f, "output {})", self.output)
    }
}
