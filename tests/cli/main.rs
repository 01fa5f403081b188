//! The command line as a user meets it: what it prints, its exit status and the files it leaves.

mod audit;
mod check;
mod dapp;
mod research;
mod sandbox;
