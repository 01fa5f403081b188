//! MiMC: the block cipher, the compression function of its hash, and the Feistel permutation.

use ark_ff::PrimeField;
use keyproof_ciphers::Value;
use keyproof_ciphers::mimc::Instance;

use crate::netlist::{Element, Netlist, Word};

/// An exponent and round constants, in their field.
#[derive(Clone, Debug)]
pub(crate) struct Rounds {
    exponent: u64,
    constants: Vec<Value>,
    modulus: Value,
}

impl Rounds {
    /// Those of a named instance.
    pub(super) fn named(instance: &Instance) -> Self {
        Self {
            exponent: instance.exponent(),
            constants: instance.constants(),
            modulus: instance.field().modulus(),
        }
    }

    pub(crate) fn new<F: PrimeField>(exponent: u64, constants: &[F]) -> Self {
        Self {
            exponent,
            constants: constants.iter().copied().map(Value::from_field).collect(),
            modulus: Value::from(&F::MODULUS.into()),
        }
    }

    /// F_i(x) = (x + k + c_i)^e.
    fn round(&self, net: &mut Netlist, i: usize, key: Element, x: Element) -> Element {
        net.require_modulus(self.modulus.clone());
        net.begin_round(i);
        let base = net.step("power").sum(&[x, key], &self.constants[i]);
        net.power(base, self.exponent)
    }

    /// E_k(x): every round in turn, then the key once more.
    pub(crate) fn encrypt(&self, net: &mut Netlist, key: Element, plaintext: Element) -> Element {
        let mut x = plaintext;
        for i in 0..self.constants.len() {
            x = self.round(net, i, key, x);
            net.end_round(Word::Element(x));
        }
        add(net.step("key addition"), &[x, key])
    }

    /// One step of the Miyaguchi-Preneel hash: h + x + E_h(x).
    pub(crate) fn compress(&self, net: &mut Netlist, h: Element, x: Element) -> Element {
        let encrypted = self.encrypt(net, h, x);
        add(net.step("feed forward"), &[h, x, encrypted])
    }

    /// (xL, xR) <- (xR + F_i(xL), xL) for each round, with no swap in the last.
    pub(crate) fn feistel(
        &self,
        net: &mut Netlist,
        key: Element,
        state: [Element; 2],
    ) -> [Element; 2] {
        let [mut left, mut right] = state;
        for i in 0..self.constants.len() {
            let f = self.round(net, i, key, left);
            [left, right] = [add(net, &[right, f]), left];
            net.end_round(Word::Element(left));
        }
        [right, left]
    }
}

fn add(net: &mut Netlist, elements: &[Element]) -> Element {
    net.sum(elements, &Value::default())
}
