//! The circom templates, for a build script to embed.

/// Where they are while the build runs.
#[doc(hidden)]
pub const FOLDER: &str = env!("CARGO_MANIFEST_DIR");
