//! Proofs about tags and files that other tools made. Only VOLE proves them.

use super::Prover;
use crate::files::gcm::{MAX_CIPHERTEXT_BYTES, Message};
use crate::files::sealed::Passage;
use crate::statements::{gcm, hmac};
use crate::{Error, Plan, Proof, Source, Statement};

impl Prover<'_> {
    /// Proves knowledge of a secret, of any length, that gives `message` the claim's tag under
    /// HMAC-SHA-256. The message has at most [`Statement::MAX_HMAC_BYTES`].
    pub fn hmac(&self, secret: &[u8], message: &[u8]) -> Result<Proof, Error> {
        let statement = Statement::hmac(message.len() as u64)?;
        self.plan(statement, |form| hmac::request(form, secret, message))?
            .prove()
    }

    /// Plans a proof of a key, of 16 or 32 bytes, under which AES-GCM accepts this message, and
    /// discloses any `passage` of its plaintext. The nonce has 12 bytes and the tag 16.
    pub fn plan_gcm(
        &self,
        key: &[u8],
        nonce: &[u8],
        associated_data: &[u8],
        ciphertext: &Source,
        tag: &[u8],
        passage: Option<&Passage>,
    ) -> Result<Plan<'_>, Error> {
        let values = gcm::nonce_and_tag(nonce, tag)?;
        let message = Message::new(associated_data.to_vec(), ciphertext, MAX_CIPHERTEXT_BYTES)?;
        let data_bytes = associated_data.len() as u64;
        let statement = Statement::gcm(key.len(), data_bytes, message.ciphertext_bytes)?;
        self.plan(statement, |form| {
            gcm::request(form, key, values, message, passage, self.progress)
        })
    }

    /// Plans a proof of an age file's key, and discloses any `passage` of its plaintext. It shows
    /// neither the secret nor which recipient that is.
    #[cfg(feature = "age-identities")]
    pub fn plan_age(
        &self,
        file: &Source,
        secret: &crate::age::Secret,
        passage: Option<&Passage>,
    ) -> Result<Plan<'_>, Error> {
        self.plan(Statement::age(), |form| {
            let opened = crate::age::opened::Opened::read(file, secret, passage, self.progress)?;
            Ok(crate::statements::age::request(form, opened))
        })
    }
}
