//! Modes of operation over bytes.
//!
//! A message is cut into chunks of [`Domain::chunk_bytes`](crate::Domain::chunk_bytes). Each is
//! padded with zeros on the right and read as a big-endian integer.
//!
//! ```
//! use keyproof_ciphers::modes::{Counter, Mac, MacMode};
//! use keyproof_ciphers::{Cipher, Key};
//!
//! let aes: Cipher = "aes-128".parse()?;
//! let key = Key::new(aes.key_domain().parse("2b7e151628aed2a6abf7158809cf4f3c")?);
//! let tag = Mac::tag(&aes.with_key(&key)?, MacMode::Cmac, b"")?;
//! assert_eq!(aes.block_domain().format(&tag), "bb1d6929e95937287fa37d129b756746");
//!
//! let keyed = aes.with_key(&Key::new(0x5ec2e7.into()))?;
//! let counter = Counter::new(&keyed, 0.into())?;
//! let mut data = b"the board was told".to_vec();
//! counter.encrypt(0, &mut data);
//!
//! // Any part decrypts alone. Here it is the two bytes of chunk 1.
//! let mut tail = data.split_off(16);
//! counter.decrypt(1, &mut tail, 2);
//! assert_eq!(tail, b"ld");
//! # Ok::<(), keyproof_ciphers::Error>(())
//! ```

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
