//! Cipher gadgets for R1CS and Plonkish circuits.
