use zeroize::Zeroizing;

use crate::field::in_field;
use crate::{Error, Field, Value};

/// No value of any cipher has this many digits, so longer text is refused unread.
const MAX_DIGITS: usize = 4096;

/// The set that a cipher's blocks or keys come from. It reads, writes and draws them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Domain {
    /// Strings of this many bits, added by XOR.
    Bits(usize),
    /// Elements of a prime field.
    Field(Field),
}

impl Domain {
    /// The bits of the largest value.
    pub fn bits(self) -> usize {
        match self {
            Self::Bits(width) => width,
            Self::Field(field) => field.modulus().bit_length(),
        }
    }

    /// The bytes that hold any value.
    pub fn bytes(self) -> usize {
        self.bits().div_ceil(8)
    }

    /// The bytes of a message that one value carries.
    pub fn chunk_bytes(self) -> usize {
        match self {
            Self::Bits(width) => width / 8,
            Self::Field(_) => (self.bits() - 1) / 8,
        }
    }

    /// Refuses a value that is too large. Nothing is ever reduced or cut in silence.
    pub fn check(self, value: &Value) -> Result<(), Error> {
        let fits = match self {
            Self::Bits(width) => value.bit_length() <= width,
            Self::Field(field) => value.is_below(&field.modulus()),
        };
        fits.then_some(()).ok_or(Error::OutOfRange(self))
    }

    /// Reads hex for bits and decimal for a field, or `0x` hex for both. Case does not matter, nor
    /// do spaces around the number or between hex digits.
    pub fn parse(self, text: &str) -> Result<Value, Error> {
        let text = text.trim();
        if text.len() > MAX_DIGITS {
            return Err(Error::OutOfRange(self));
        }
        let prefixed = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"));
        let value = match (prefixed, self) {
            (None, Self::Field(_)) => Value::from_digits(text, 10)
                .ok_or(Error::NotANumber("a decimal number, or hex after 0x"))?,
            _ => {
                let mut digits = Zeroizing::new(prefixed.unwrap_or(text).to_owned());
                digits.retain(|c| c != ' ' && c != '\t');
                Value::from_digits(&digits, 16).ok_or(Error::NotANumber("hex digits"))?
            }
        };
        self.check(&value).map(|()| value)
    }

    /// Writes padded lower-case hex for bits, and decimal for a field.
    pub fn format(self, value: &Value) -> String {
        match self {
            Self::Bits(width) => value.to_digits(16, width.div_ceil(4)),
            Self::Field(_) => value.to_digits(10, 1),
        }
    }

    /// Makes a uniform value from the uniform bytes that `fill` supplies. For a field it asks for
    /// 64 and reduces them, which leaves a bias below 2^-256.
    ///
    /// To make a key, fill them from the operating system's generator.
    pub fn sample(self, fill: impl FnOnce(&mut [u8])) -> Value {
        let length = match self {
            Self::Bits(_) => self.bytes(),
            Self::Field(_) => 64,
        };
        let mut bytes = Zeroizing::new(vec![0; length]);
        fill(&mut bytes);
        self.reduce(&Value::from_be_bytes(&bytes))
    }

    /// The integer modulo 2^n, or modulo p.
    #[doc(hidden)]
    pub fn reduce(self, value: &Value) -> Value {
        match self {
            Self::Bits(width) => value.slice(0, width),
            Self::Field(field) => in_field!(field, F => Value::from_field(value.to_field::<F>())),
        }
    }

    /// XOR for bits, addition for a field.
    #[doc(hidden)]
    pub fn add(self, left: &Value, right: &Value) -> Value {
        match self {
            Self::Bits(width) => {
                let limbs = (0..width.div_ceil(64)).map(|i| left.limb(i) ^ right.limb(i));
                Value::from_limbs(limbs.collect())
            }
            Self::Field(field) => {
                in_field!(field, F => Value::from_field(left.to_field::<F>() + right.to_field::<F>()))
            }
        }
    }

    /// XOR for bits, subtraction for a field.
    pub(crate) fn subtract(self, left: &Value, right: &Value) -> Value {
        match self {
            Self::Bits(_) => self.add(left, right),
            Self::Field(field) => {
                in_field!(field, F => Value::from_field(left.to_field::<F>() - right.to_field::<F>()))
            }
        }
    }

    /// Reads up to [`chunk_bytes`](Self::chunk_bytes) bytes, padded with zeros on the right.
    #[doc(hidden)]
    pub fn read_chunk(self, bytes: &[u8]) -> Value {
        let mut padded = Zeroizing::new(vec![0; self.chunk_bytes().max(bytes.len())]);
        padded[..bytes.len()].copy_from_slice(bytes);
        Value::from_be_bytes(&padded)
    }
}
