//! What gates read and define.

use std::ops::Not;

/// A bit of a netlist, or its negation: `!bit` is free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bit(u32);

impl Bit {
    /// The constant 0.
    pub const ZERO: Self = Self(0);
    /// The constant 1.
    pub const ONE: Self = Self(1);

    pub(crate) fn at(index: usize) -> Self {
        Self(u32::try_from(2 * index).expect("a netlist has fewer than 2^31 bits"))
    }

    /// Which of the netlist's bits this is. The constants have index 0.
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize / 2
    }

    /// Whether it stands for the negation.
    #[inline]
    pub(crate) fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }

    /// The XOR with a constant.
    pub fn flip_if(self, flip: bool) -> Self {
        Self(self.0 ^ u32::from(flip))
    }
}

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        self.flip_if(true)
    }
}

/// A field element of a netlist.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Element(pub(crate) usize);

/// A block, a key or any other port of a netlist.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Word {
    /// Bits, least significant first.
    Bits(Vec<Bit>),
    /// One field element.
    Element(Element),
}

impl Word {
    /// Its bits, which are none for a field element.
    pub fn bits(&self) -> &[Bit] {
        match self {
            Self::Bits(bits) => bits,
            Self::Element(_) => &[],
        }
    }

    /// Its field element, if it is one.
    pub fn element(&self) -> Option<Element> {
        match self {
            Self::Bits(_) => None,
            Self::Element(element) => Some(*element),
        }
    }

    pub(crate) fn map(&self, renaming: &mut impl Renaming) -> Self {
        match self {
            Self::Bits(bits) => Self::Bits(bits.iter().map(|&b| renaming.bit(b)).collect()),
            Self::Element(element) => Self::Element(renaming.element(*element)),
        }
    }
}

/// Carries the operands of one netlist over to another.
pub(crate) trait Renaming {
    fn bit(&mut self, bit: Bit) -> Bit;

    fn element(&mut self, element: Element) -> Element;
}
