//! The lowering to halo2.
