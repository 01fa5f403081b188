//! Cipher gadgets for R1CS and Plonkish circuits.
//!
//! A gadget in [`ciphers`] says once what a cipher computes, as a [`netlist`]. A lowering such as
//! [`r1cs`] makes any netlist cheap, and knows no cipher by name. To call a cipher inside your
//! own circuit, start from [`arkworks`]. Bristol and Verilog circuits are in [`boolean`].

pub mod arkworks;
pub mod boolean;
pub mod ciphers;
mod error;
pub mod modes;
pub mod netlist;
mod plan;
pub mod plonkish;
pub mod r1cs;
pub mod signals;
pub mod verilog;

pub use error::Error;
