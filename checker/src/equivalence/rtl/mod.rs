//! Hardware cores: how to describe one, and how to run it under a simulator.

mod core;
mod names;
mod reference;
mod simulation;
mod verilog;
mod vhdl;

pub use self::core::{Clock, Core};
pub use names::{Ports, Setting};
pub use reference::{Reference, reference_verilog};
pub use simulation::{Simulation, Simulator};
pub use verilog::{in_either_language, parameter_overrides};
