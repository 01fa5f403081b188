//! The audit, through `.r1cs` bytes that these tests write themselves.

mod arithmetic;
mod brute_force;
mod cells;
mod circom;
mod deep_brute_force;
mod deep_rules;
mod faults;
mod files;
mod netlists;
mod rules;
mod system;
