//! How a block or a key crosses the edge of a circuit, as field elements.
//!
//! A field element, or a string of up to 248 bits, is one signal. A longer string is 128-bit
//! limbs, least significant first.
//!
//! ```
//! use keyproof_ciphers::{Domain, Value};
//! use keyproof_gadgets::signals;
//!
//! let key = Value::from_bits(256, |bit| bit == 1 || bit == 128);
//! assert_eq!(signals::split(Domain::Bits(256), &key), [2.into(), 1.into()]);
//! ```

use std::ops::Range;

use keyproof_ciphers::{Domain, Value};

use crate::netlist::{Element, Netlist, Word};

const MAX_SIGNAL_BITS: usize = 248;
const LIMB_BITS: usize = 128;

/// The bits that each signal of a `width`-bit string holds.
#[doc(hidden)]
pub fn limbs(width: usize) -> impl Iterator<Item = Range<usize>> {
    let size = if width > MAX_SIGNAL_BITS {
        LIMB_BITS
    } else {
        MAX_SIGNAL_BITS
    };
    (0..width)
        .step_by(size)
        .map(move |start| start..width.min(start + size))
}

/// The signals of a value, which must be in the domain: higher bits are left out.
pub fn split(domain: Domain, value: &Value) -> Vec<Value> {
    match domain {
        Domain::Bits(width) => limbs(width)
            .map(|l| value.slice(l.start, l.len()))
            .collect(),
        Domain::Field(_) => vec![value.clone()],
    }
}

/// Adds an input for each signal of a value, and returns the value. Each is held to its width, so
/// limbs cannot overlap. [`split`] gives what to put in them.
pub fn input(net: &mut Netlist, domain: Domain) -> Word {
    let Domain::Bits(width) = domain else {
        return Word::Element(net.input_element());
    };
    let unpack = |limb: Range<usize>| {
        let signal = net.input_element();
        net.unpack(signal, limb.len())
    };
    Word::Bits(limbs(width).flat_map(unpack).collect())
}

/// The signals of a word.
#[doc(hidden)]
pub fn pack(net: &mut Netlist, word: &Word) -> Vec<Element> {
    match word {
        Word::Bits(bits) => limbs(bits.len())
            .map(|limb| net.pack(&bits[limb]))
            .collect(),
        Word::Element(element) => vec![*element],
    }
}

/// Adds an output for each signal of a word.
pub fn output(net: &mut Netlist, word: &Word) {
    for signal in pack(net, word) {
        net.output(Word::Element(signal));
    }
}
