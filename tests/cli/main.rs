//! The command line as a user meets it: what it prints, its exit status and the files it leaves.

mod age;
mod audit;
mod blocks;
mod check;
mod counts;
mod dapp;
mod disclose;
mod expectations;
mod files;
mod fixtures;
mod json;
mod lightweight;
mod masked;
mod openssl;
mod proofs;
mod research;
mod sandbox;
mod sealing;
mod shell;
mod tags;
mod text_versions;
mod vole;
mod windows;
