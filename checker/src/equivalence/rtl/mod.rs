//! Hardware cores: how to describe one, how to run it under a simulator, and how to read its gates.

mod core;
mod gates;
mod names;
mod reference;
mod simulation;
mod translation;
mod verilog;
mod vhdl;
mod vhdl_rules;
mod wiring;

pub use self::core::{Clock, Core};
pub use gates::Gates;
pub use names::{Define, Ports, Setting};
pub use reference::{Reference, reference_verilog};
pub use simulation::{Simulation, Simulator, lateness};
pub use wiring::{Reversal, Role, bits_of, value_of};
