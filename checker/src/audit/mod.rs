//! Proves that an R1CS allows at most one value of each output.
