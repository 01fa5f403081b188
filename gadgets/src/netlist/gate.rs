//! A netlist's gates, as the lowerings see them.

use std::ops::Range;
use std::sync::Arc;

use keyproof_ciphers::{BitMatrix, Value};

use super::{Bit, Element, Netlist, Renaming, Table, Word};

/// One term of a [`Gate::Sum`]: plus or minus 2^`shift` times an element.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summand {
    pub(crate) element: Element,
    pub(crate) shift: usize,
    pub(crate) negative: bool,
}

impl Summand {
    pub(crate) fn factor<F: ark_ff::Field>(&self) -> F {
        let magnitude = (0..self.shift).fold(F::ONE, |x, _| x.double());
        if self.negative { -magnitude } else { magnitude }
    }
}

/// An operation. Lists of bits are least significant first.
#[derive(Clone, Debug)]
pub(crate) enum Gate {
    /// One bit: the XOR of two or more distinct bits, none negated or constant.
    Xor(Vec<Bit>),
    /// One bit for each row: the product over GF(2).
    Matrix(Arc<BitMatrix>, Vec<Bit>),
    /// The bits of a table's entry.
    Table(Arc<Table>, Vec<Bit>),
    /// This many bits of an element, which must have no more.
    Unpack(Element, usize),
    /// The element that has these bits.
    Pack(Vec<Bit>),
    /// A linear combination and a constant.
    Sum(Vec<Summand>, Value),
    /// The product of two elements.
    Product(Element, Element),
    /// An element to a power above 1.
    Power(Element, u64),
    /// The outputs of another netlist.
    Call(Arc<Netlist>, Vec<Word>),
}

impl Gate {
    /// The bits that it reads.
    pub(crate) fn bit_operands(&self) -> impl Iterator<Item = Bit> + '_ {
        let (bits, words): (&[Bit], &[Word]) = match self {
            Self::Xor(bits) | Self::Matrix(_, bits) | Self::Table(_, bits) | Self::Pack(bits) => {
                (bits, &[])
            }
            Self::Call(_, words) => (&[], words),
            _ => (&[], &[]),
        };
        bits.iter()
            .chain(words.iter().flat_map(Word::bits))
            .copied()
    }

    pub(crate) fn element_operands(&self) -> Vec<Element> {
        match self {
            Self::Unpack(element, _) | Self::Power(element, _) => vec![*element],
            Self::Sum(summands, _) => summands.iter().map(|s| s.element).collect(),
            Self::Product(left, right) => vec![*left, *right],
            Self::Call(_, words) => words.iter().filter_map(Word::element).collect(),
            _ => Vec::new(),
        }
    }

    /// How many bits and how many elements it defines.
    pub(super) fn result_counts(&self) -> (usize, usize) {
        match self {
            Self::Xor(_) => (1, 0),
            Self::Matrix(matrix, _) => (matrix.rows(), 0),
            Self::Table(table, _) => (table.output_bits(), 0),
            Self::Unpack(_, width) => (*width, 0),
            Self::Pack(_) | Self::Sum(..) | Self::Product(..) | Self::Power(..) => (0, 1),
            Self::Call(callee, _) => {
                let outputs = callee.outputs().iter();
                let bits = outputs.clone().map(|word| word.bits().len()).sum();
                (bits, outputs.filter_map(Word::element).count())
            }
        }
    }

    pub(crate) fn map(&self, renaming: &mut impl Renaming) -> Self {
        let mut bits = |bits: &[Bit]| bits.iter().map(|&bit| renaming.bit(bit)).collect();
        match self {
            Self::Xor(terms) => Self::Xor(bits(terms)),
            Self::Matrix(matrix, inputs) => Self::Matrix(Arc::clone(matrix), bits(inputs)),
            Self::Table(table, inputs) => Self::Table(Arc::clone(table), bits(inputs)),
            Self::Pack(inputs) => Self::Pack(bits(inputs)),
            Self::Unpack(element, width) => Self::Unpack(renaming.element(*element), *width),
            Self::Sum(summands, constant) => {
                let rename = |summand: &Summand| Summand {
                    element: renaming.element(summand.element),
                    ..*summand
                };
                Self::Sum(summands.iter().map(rename).collect(), constant.clone())
            }
            Self::Product(a, b) => Self::Product(renaming.element(*a), renaming.element(*b)),
            Self::Power(base, exponent) => Self::Power(renaming.element(*base), *exponent),
            Self::Call(callee, words) => {
                let words = words.iter().map(|word| word.map(renaming));
                Self::Call(Arc::clone(callee), words.collect())
            }
        }
    }
}

/// Where in a cipher a gate, and each constraint made from it, belongs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Label {
    /// The cipher or statement, as a path such as `excerpt/block 2/speedy-7-192`.
    pub(crate) part: Arc<str>,
    /// The round, numbered as in the cipher's paper.
    pub(crate) round: Option<usize>,
    /// The step, in the paper's words.
    pub(crate) step: &'static str,
}

impl std::fmt::Display for Label {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.round {
            Some(round) => write!(f, "{}/round {round}/{}", self.part, self.step),
            None => write!(f, "{}/{}", self.part, self.step),
        }
    }
}

/// A gate in its place.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    /// What it computes.
    pub(crate) gate: Gate,
    /// Where it belongs.
    pub(crate) label: Label,
    /// The [indices](Bit::index) of the bits that it defines.
    pub(crate) bits: Range<usize>,
    pub(crate) elements: Range<usize>,
}
