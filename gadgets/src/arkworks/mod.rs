//! Ciphers inside your own arkworks circuit, with `Boolean` or `FpVar` values in and out.
//!
//! Make a gadget once, outside `generate_constraints` if you prove often: that is when the cipher
//! is lowered. Lists of bits are least significant first.
//!
//! ```
//! use ark_bls12_381::Fr;
//! use ark_r1cs_std::prelude::*;
//! use ark_relations::gr1cs::ConstraintSystem;
//! use keyproof_gadgets::arkworks::BitCipherGadget;
//!
//! let gadget = BitCipherGadget::<Fr>::new(&"lowmc-128-128-10-20".parse()?, 1)?;
//! let cs = ConstraintSystem::new_ref();
//! let key = UInt128::new_witness(cs.clone(), || Ok(1))?.to_bits_le()?;
//! let plaintext = UInt128::new_input(cs.clone(), || Ok(0xffd5))?.to_bits_le()?;
//! let ciphertext = gadget.schedule(&key)?.encrypt(&plaintext)?;
//! assert_eq!(UInt128::from_bits_le(&ciphertext).value()?, 0x0ef1b1c43138eee543ab26f9d04e0c70);
//! assert!(cs.is_satisfied()?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod embed;
#[cfg(test)]
mod forgeries;
mod legendre;

use ark_ff::PrimeField;
use ark_r1cs_std::boolean::Boolean;
use ark_r1cs_std::fields::FieldVar;
use ark_r1cs_std::fields::fp::FpVar;
use ark_relations::gr1cs::SynthesisError;
use keyproof_ciphers::Cipher;
use keyproof_ciphers::mimc::{Feistel, Mimc};

use crate::Error;
use crate::ciphers::{self, mimc::Rounds};
use crate::netlist::{Element, Netlist, Word};
use embed::{Embedding, Template};
pub use legendre::legendre_bit;

/// AES, LowMC, SPEEDY or any other cipher over bits.
///
/// A key or a block is the bits of its [`Value`](keyproof_ciphers::Value), least significant
/// first. That integer is big-endian, so AES's last byte comes first.
pub struct BitCipherGadget<F: PrimeField>(Template<F>);

/// A key whose schedule is already in the circuit.
pub struct Schedule<'a, F: PrimeField>(Embedding<'a, F>);

impl<F: PrimeField> BitCipherGadget<F> {
    /// Lowers the cipher to be cheapest when about `blocks_per_key` blocks share a schedule. Any
    /// number of blocks may in fact do so.
    pub fn new(cipher: &Cipher, blocks_per_key: usize) -> Result<Self, Error> {
        if cipher.field().is_some() {
            return Err(Error::Inputs("a field cipher takes MimcGadget"));
        }
        Template::new(
            &ciphers::encryption(cipher)?,
            blocks_per_key.clamp(1, 1 << 20),
        )
        .map(Self)
    }

    /// Adds the constraints that depend on the key alone.
    ///
    /// A key of the wrong length gives `SynthesisError::ArityMismatch`.
    pub fn schedule(&self, key: &[Boolean<F>]) -> Result<Schedule<'_, F>, SynthesisError> {
        self.0.with_key(&to_elements(key)).map(Schedule)
    }
}

impl<F: PrimeField> Schedule<'_, F> {
    /// Adds the constraints of one block, and returns its ciphertext.
    ///
    /// A block of the wrong length gives `SynthesisError::ArityMismatch`.
    pub fn encrypt(&self, plaintext: &[Boolean<F>]) -> Result<Vec<Boolean<F>>, SynthesisError> {
        self.0.bits(&to_elements(plaintext))
    }
}

fn to_elements<F: PrimeField>(bits: &[Boolean<F>]) -> Vec<FpVar<F>> {
    bits.iter().cloned().map(FpVar::from).collect()
}

/// The MiMC cipher and its hash.
///
/// ```
/// use ark_bn254::Fr;
/// use ark_r1cs_std::{fields::fp::FpVar, prelude::*};
/// use ark_relations::gr1cs::ConstraintSystem;
/// use keyproof_ciphers::mimc::Instance;
/// use keyproof_gadgets::arkworks::MimcGadget;
///
/// let mimc = Instance::MIMC5_BN254.over::<Fr>()?;
/// let cs = ConstraintSystem::new_ref();
/// let secret = FpVar::new_witness(cs.clone(), || Ok(Fr::from(7)))?;
/// let digest = MimcGadget::new(&mimc)?.hash(&FpVar::zero(), &[secret])?;
/// assert_eq!(digest.value()?, mimc.hash(0.into(), &[7.into()]));
/// assert!(cs.is_satisfied()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct MimcGadget<F: PrimeField> {
    encrypt: Template<F>,
    compress: Template<F>,
}

impl<F: PrimeField> MimcGadget<F> {
    /// The gadget of `mimc`.
    pub fn new(mimc: &Mimc<F>) -> Result<Self, Error> {
        let rounds = Rounds::new(mimc.exponent(), mimc.constants());
        Ok(Self {
            encrypt: template(|net, [key, x]| [rounds.encrypt(net, key, x)])?,
            compress: template(|net, [h, x]| [rounds.compress(net, h, x)])?,
        })
    }

    /// As [`Mimc::encrypt`].
    pub fn encrypt(
        &self,
        key: &FpVar<F>,
        plaintext: &FpVar<F>,
    ) -> Result<FpVar<F>, SynthesisError> {
        Ok(apply(&self.encrypt, key, std::slice::from_ref(plaintext))?.remove(0))
    }

    /// As [`Mimc::hash`].
    pub fn hash(
        &self,
        initial: &FpVar<F>,
        inputs: &[FpVar<F>],
    ) -> Result<FpVar<F>, SynthesisError> {
        inputs.iter().try_fold(initial.clone(), |h, x| {
            Ok(apply(&self.compress, &h, std::slice::from_ref(x))?.remove(0))
        })
    }
}

/// MiMC's Feistel permutation and its sponge.
pub struct FeistelGadget<F: PrimeField>(Template<F>);

impl<F: PrimeField> FeistelGadget<F> {
    /// The gadget of `feistel`.
    pub fn new(feistel: &Feistel<F>) -> Result<Self, Error> {
        let rounds = Rounds::new(feistel.exponent(), feistel.constants());
        template(|net, [key, left, right]| rounds.feistel(net, key, [left, right])).map(Self)
    }

    /// As [`Feistel::permute`].
    pub fn permute(
        &self,
        key: &FpVar<F>,
        state: &[FpVar<F>; 2],
    ) -> Result<[FpVar<F>; 2], SynthesisError> {
        let outputs = apply(&self.0, key, state)?;
        Ok([outputs[0].clone(), outputs[1].clone()])
    }

    /// As [`Feistel::sponge`].
    pub fn sponge(
        &self,
        key: &FpVar<F>,
        inputs: &[FpVar<F>],
        outputs: usize,
    ) -> Result<Vec<FpVar<F>>, SynthesisError> {
        let mut state = [FpVar::zero(), FpVar::zero()];
        for input in inputs {
            state[0] += input;
            state = self.permute(key, &state)?;
        }
        let squeeze = |index| {
            if index > 0 {
                state = self.permute(key, &state)?;
            }
            Ok(state[0].clone())
        };
        (0..outputs).map(squeeze).collect()
    }
}

fn template<F: PrimeField, const IN: usize, const OUT: usize>(
    gadget: impl Fn(&mut Netlist, [Element; IN]) -> [Element; OUT],
) -> Result<Template<F>, Error> {
    let mut net = Netlist::new("mimc");
    let inputs = std::array::from_fn(|_| net.input_element());
    for output in gadget(&mut net, inputs) {
        net.output(Word::Element(output));
    }
    Template::new(&net, 1)
}

fn apply<F: PrimeField>(
    template: &Template<F>,
    key: &FpVar<F>,
    inputs: &[FpVar<F>],
) -> Result<Vec<FpVar<F>>, SynthesisError> {
    template
        .with_key(std::slice::from_ref(key))?
        .elements(inputs)
}
