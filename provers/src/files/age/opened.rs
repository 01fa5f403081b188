//! An age file as its prover reads it, with the file key.

use chacha20poly1305::{AeadInOut, ChaCha20Poly1305, KeyInit};
use hkdf::Hkdf;
use hmac::{Hmac, Mac};
use sha2::Sha256;
use zeroize::Zeroizing;

use super::Secret;
use super::file::{CHUNK_BYTES, File, Outline, chunk_nonce};
use crate::files::quote::{Quote, Quoter};
use crate::files::sealed::Passage;
use crate::{Error, FileKind, Progress, Source};

pub(crate) struct Opened {
    pub(crate) outline: Outline,
    pub(crate) file_key: Zeroizing<[u8; 16]>,
    pub(crate) mac_key: Zeroizing<[u8; 32]>,
    pub(crate) quote: Option<Quote>,
}

impl Opened {
    /// Checks the header's MAC, and the tag of each chunk that it decrypts: those of a range, or all
    /// in a search.
    pub(crate) fn read(
        source: &Source,
        secret: &Secret,
        passage: Option<&Passage>,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let mut quoter = Quoter::new(passage).map_err(Error::Usage)?;
        let file = File::open(source, progress)?;
        let file_key = secret.unwrap(&file.header.stanzas)?;
        let mac_key = derive(&file_key, &[], b"header");
        let mac = Hmac::<Sha256>::new_from_slice(&*mac_key).expect("HMAC takes any key");
        (mac.chain_update(&file.header.text))
            .verify_slice(&file.header.mac)
            .map_err(|_| FileKind::Age.malformed("its header does not match its MAC"))?;

        let payload = ChaCha20Poly1305::new((&*derive(&file_key, &file.nonce, b"payload")).into());
        let mut buffer = Zeroizing::new(vec![0; CHUNK_BYTES]);
        let outline = file.read(|chunk| {
            if !quoter.wants(chunk.start, chunk.ciphertext.len()) {
                return Ok(());
            }
            let text = &mut buffer[..chunk.ciphertext.len()];
            text.copy_from_slice(chunk.ciphertext);
            let nonce = chunk_nonce(chunk.start, chunk.is_last).into();
            let tag = chunk.tag.into();
            if (payload.decrypt_inout_detached(&nonce, &[], (&mut *text).into(), tag)).is_err() {
                return Err(FileKind::Age.malformed(format!(
                    "the chunk from byte {} fails its check, so the file is damaged or cut short",
                    chunk.start
                )));
            }
            quoter.take(chunk.start, text, chunk.ciphertext);
            Ok(())
        })?;
        Ok(Self {
            quote: quoter.finish(outline.length).map_err(Error::Usage)?,
            outline,
            file_key,
            mac_key,
        })
    }
}

fn derive(file_key: &[u8; 16], salt: &[u8], info: &[u8]) -> Zeroizing<[u8; 32]> {
    let mut key = Zeroizing::new([0; 32]);
    let expanded = Hkdf::<Sha256>::new(Some(salt), file_key).expand(info, &mut *key);
    expanded.expect("HKDF gives one digest");
    key
}
