//! The block ciphers inside second-round candidates of NIST's lightweight competition, and the
//! inverses that some of their modes need. Keys and blocks are strings of bytes.

use zeroize::Zeroizing;

use super::{saturnin, skinny, spook, tinyjambu, twegift};
use crate::Value;
use crate::keyed::{Engine, Keying};

/// What follows a cipher's name to name its inverse.
const INVERSE_SUFFIX: &str = "-inverse";

/// One of the ciphers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Design {
    /// `twegift-64`.
    TweGift64,
    /// `skinny-128-384`.
    Skinny128,
    /// `clyde-128`.
    Clyde128,
    /// `saturnin`.
    Saturnin,
    /// `tinyjambu-p1024`.
    TinyJambu,
}

/// A design, and the way that it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// The design.
    pub design: Design,
    /// Whether to encrypt is to run the design's decryption.
    pub is_inverse: bool,
}

/// Changes a block in place, under a key.
type Direction = fn(&[u8], &mut [u8]);

impl Design {
    /// The name, the bytes of a block and of a key, and the two directions.
    fn facts(self) -> (&'static str, usize, usize, [Direction; 2]) {
        match self {
            Self::TweGift64 => ("twegift-64", 8, 17, [twegift::encrypt, twegift::decrypt]),
            Self::Skinny128 => ("skinny-128-384", 16, 48, [skinny::encrypt, skinny::decrypt]),
            Self::Clyde128 => ("clyde-128", 16, 32, [spook::encrypt, spook::decrypt]),
            Self::Saturnin => ("saturnin", 32, 32, [saturnin::encrypt, saturnin::decrypt]),
            Self::TinyJambu => (
                "tinyjambu-p1024",
                16,
                16,
                [tinyjambu::encrypt, tinyjambu::decrypt],
            ),
        }
    }
}

impl Candidate {
    /// Every design, and the inverse of each that has a gadget for one.
    pub(crate) const ALL: [Self; 8] = [
        Self::new(Design::TweGift64, false),
        Self::new(Design::TweGift64, true),
        Self::new(Design::Skinny128, false),
        Self::new(Design::Skinny128, true),
        Self::new(Design::Clyde128, false),
        Self::new(Design::Clyde128, true),
        Self::new(Design::Saturnin, false),
        Self::new(Design::TinyJambu, false),
    ];

    const fn new(design: Design, is_inverse: bool) -> Self {
        Self { design, is_inverse }
    }

    /// Also takes the lightweight-circuits paper's `-inv` and `-dec` for an inverse.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let suffixes = [INVERSE_SUFFIX, "-inv", "-dec"];
        let stem = suffixes.iter().find_map(|suffix| name.strip_suffix(suffix));
        let wanted = (stem.unwrap_or(name), stem.is_some());
        let is_wanted = |known: &Self| (known.design.facts().0, known.is_inverse) == wanted;
        Self::ALL.into_iter().find(is_wanted)
    }

    pub(crate) fn name(self) -> String {
        let suffix = if self.is_inverse { INVERSE_SUFFIX } else { "" };
        format!("{}{suffix}", self.design.facts().0)
    }

    /// The bits of a block and of a key.
    pub(crate) fn widths(self) -> (usize, usize) {
        let (_, block, key, _) = self.design.facts();
        (8 * block, 8 * key)
    }

    pub(crate) fn keying(self) -> Keying {
        let (_, block_bytes, key_bytes, mut directions) = self.design.facts();
        directions.rotate_left(self.is_inverse.into());
        Box::new(move |key| {
            Box::new(Keyed {
                key: Zeroizing::new(key.to_be_bytes(key_bytes)),
                block_bytes,
                directions,
            })
        })
    }
}

struct Keyed {
    key: Zeroizing<Vec<u8>>,
    block_bytes: usize,
    directions: [Direction; 2],
}

impl Keyed {
    fn run(&self, direction: Direction, block: &Value) -> Value {
        let mut bytes = Zeroizing::new(block.to_be_bytes(self.block_bytes));
        direction(&self.key, &mut bytes);
        Value::from_be_bytes(&bytes)
    }
}

impl Engine for Keyed {
    fn encrypt(&self, plaintext: &Value) -> Value {
        self.run(self.directions[0], plaintext)
    }

    fn decrypt(&self, ciphertext: &Value) -> Value {
        self.run(self.directions[1], ciphertext)
    }
}
