//! The statements that can be proved, one a file. `list` names them all.

pub(crate) mod aead;
pub(crate) mod block;
pub(crate) mod circuit;
pub(crate) mod claim;
pub(crate) mod disclosure;
pub(crate) mod excerpt;
pub(crate) mod expectations;
pub(crate) mod key;
pub(crate) mod list;
pub(crate) mod mac;
pub(crate) mod member;
pub(crate) mod openssl;
pub(crate) mod parts;
mod permutation;
pub(crate) mod relation;
pub(crate) mod version;
pub(crate) mod windows;
