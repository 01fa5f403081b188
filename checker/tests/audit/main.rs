//! The audit, through `.r1cs` bytes that these tests write themselves.

mod brute_force;
mod cells;
mod circom;
mod faults;
mod files;
mod netlists;
mod rules;
mod system;
