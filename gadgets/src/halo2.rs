//! Ciphers inside your own halo2 circuit, with assigned cells in and out.
//!
//! The field is `pasta::Fp`, so every bit cipher works, and of the MiMC instances `mimc5-pallas`.
//!
//! ```
//! use std::sync::LazyLock;
//!
//! use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
//! use halo2_proofs::plonk::{Advice, Circuit, Column, ConstraintSystem, Error, Instance};
//! use halo2_proofs::{dev::MockProver, pasta::Fp};
//! use keyproof_ciphers::{Cipher, Key};
//! use keyproof_gadgets::halo2::{CipherChip, CipherConfig, to_field};
//!
//! static MIMC: LazyLock<Cipher> = LazyLock::new(|| "mimc5-pallas".parse().unwrap());
//! static CHIP: LazyLock<CipherChip> = LazyLock::new(|| CipherChip::new(&MIMC, 1).unwrap());
//!
//! /// "I know a key that takes the first public value to the second."
//! struct KnownKey(Value<Fp>);
//!
//! impl Circuit<Fp> for KnownKey {
//!     type Config = (CipherConfig, Column<Advice>, Column<Instance>);
//!     type FloorPlanner = SimpleFloorPlanner;
//!
//!     fn without_witnesses(&self) -> Self {
//!         Self(Value::unknown())
//!     }
//!
//!     fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
//!         let (advice, public) = (meta.advice_column(), meta.instance_column());
//!         meta.enable_equality(advice);
//!         meta.enable_equality(public);
//!         (CHIP.configure(meta), advice, public)
//!     }
//!
//!     fn synthesize(&self, config: Self::Config, mut out: impl Layouter<Fp>) -> Result<(), Error> {
//!         let (cipher, advice, public) = config;
//!         let (key, block) = out.assign_region(|| "inputs", |mut region| {
//!             let key = region.assign_advice(|| "key", advice, 0, || self.0)?;
//!             Ok((key, region.assign_advice_from_instance(|| "block", public, 0, advice, 1)?))
//!         })?;
//!         cipher.load_tables(&mut out)?;
//!         let ciphertext = cipher.encrypt(&mut out, &[key], &[block])?;
//!         out.constrain_instance(ciphertext[0].cell(), public, 1)
//!     }
//! }
//!
//! let ciphertext = MIMC.with_key(&Key::new(7.into()))?.encrypt(&2026.into())?;
//! let public = vec![Fp::from(2026), to_field(&ciphertext)];
//! let circuit = KnownKey(Value::known(Fp::from(7)));
//! MockProver::run(CHIP.k(), &circuit, vec![public])?.assert_satisfied();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[doc(inline)]
pub use crate::lowering::plonkish::chip::{CipherChip, CipherConfig};
#[doc(inline)]
pub use crate::lowering::plonkish::{from_field, to_field};
