//! Tests of the equivalence checker. They need the tools of `scripts/install-hdl-tools`.

mod circuits;
mod cores;
mod errors;
mod faults;
mod formal;
mod references;
mod support;
mod vectors;
