//! Cipher gadgets for R1CS and Plonkish circuits.
//!
//! | To | Start from |
//! | --- | --- |
//! | call a cipher inside your own arkworks circuit | [`arkworks`] |
//! | call a cipher inside your own halo2 circuit | [`halo2`] |
//! | describe a function of your own | [`netlist`], with [`ciphers`] and [`signals`] for its parts |
//! | lower it to few constraints, and write `.r1cs` and `.wtns` | [`r1cs`] |
//! | run a cipher on bits of your own type | [`boolean::Evaluator`] |
//! | read a Bristol or Verilog circuit, or write Bristol | [`boolean`] |
//!
//! A gadget says once what a cipher computes, as a netlist. A lowering makes any netlist cheap,
//! and knows no cipher by name.
//!
//! No outside audit has been done.

pub mod arkworks;
pub mod boolean;
pub mod ciphers;
mod error;
#[cfg(feature = "halo2")]
pub mod halo2;
mod lowering;
pub mod netlist;
pub mod signals;

pub use error::Error;
pub use lowering::r1cs;

// What follows is for keyproof's other crates. It is not offered, and may change in any release.
#[doc(hidden)]
pub mod edge;
#[doc(hidden)]
pub mod hdl;
#[doc(hidden)]
pub mod host;
#[doc(hidden)]
pub mod modes;
#[doc(hidden)]
pub mod standard;
#[doc(hidden)]
pub mod tuning;
#[cfg(feature = "halo2")]
#[doc(hidden)]
pub use lowering::plonkish;
#[doc(hidden)]
pub mod verilog;
#[doc(hidden)]
pub use lowering::vole;
