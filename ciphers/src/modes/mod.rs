//! Modes of operation over bytes.
//!
//! A message is cut into chunks of [`Domain::chunk_bytes`](crate::Domain::chunk_bytes). Each is
//! padded with zeros on the right and read as a big-endian integer.

mod counter;
mod mac;

pub use counter::Counter;
pub use mac::{Mac, MacMode};

use crate::{Cipher, Error};

fn chunk_bytes(cipher: &Cipher) -> Result<usize, Error> {
    match cipher.block_domain().chunk_bytes() {
        0 => Err(Error::Mode(format!(
            "a block of {cipher} cannot hold a byte"
        ))),
        bytes => Ok(bytes),
    }
}
