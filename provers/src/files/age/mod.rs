//! Files in the age v1 format, binary or armoured. The specification is at c2sp.org/age.

mod armour;
pub(crate) mod file;
mod header;
#[cfg(feature = "age-identities")]
pub(crate) mod opened;
#[cfg(feature = "age-identities")]
mod secret;

pub use file::{Summary, is_age, summary};
#[cfg(feature = "age-identities")]
pub use secret::Secret;

use std::io;

/// An error that readers pass up, and that becomes [`Error::Malformed`](crate::Error).
fn invalid(reason: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, reason.into())
}
