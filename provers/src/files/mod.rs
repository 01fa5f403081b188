//! The files that statements are about, and what all our files share.

pub(crate) mod encoding;
pub(crate) mod key_file;
pub mod openssl;
pub(crate) mod output;
pub mod sealed;
