//! The files that statements are about, and what all our files share.

pub mod age;
pub(crate) mod encoding;
pub(crate) mod gcm;
pub(crate) mod key_file;
mod kind;
pub mod openssl;
pub(crate) mod output;
pub(crate) mod quote;
pub(crate) mod range;
pub mod sealed;
pub(crate) mod secret_text;
pub(crate) mod source;
