//! Tests of the equivalence checker. They need the tools of `scripts/install-hdl-tools`.

mod circuits;
mod cores;
mod differential;
mod errors;
mod faults;
mod formal;
mod meaning;
mod probe;
mod random_module;
mod references;
mod styles;
mod support;
mod vectors;
