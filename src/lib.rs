//! keyproof.
