use std::io::Read;

use keyproof_ciphers::Cipher;
use keyproof_ciphers::modes::Counter;

use super::PassphraseCost;
use crate::files::encoding::{Reader, Writer};
use crate::{Error, FileKind};

pub(crate) const MAX_MEMBERS: u64 = 1_000_000;
pub(super) const MAX_NAME_BYTES: u64 = 4096;
pub(crate) const MAX_BODY_BYTES: u64 = 1 << 50;

/// The lengths of a member's name and content, before encryption.
#[derive(Clone, Copy)]
pub(crate) struct Lengths {
    pub(crate) name: u64,
    pub(crate) content: u64,
}

#[derive(Clone)]
pub(crate) struct Header {
    pub(crate) cipher: Cipher,
    pub(crate) salt: [u8; 32],
    pub(crate) passphrase: Option<PassphraseCost>,
    pub(crate) members: Vec<Lengths>,
    pub(crate) body_digest: [u8; 32],
}

impl Header {
    /// A header has one encoding, so this gives back the very bytes that were read.
    pub(super) fn encode(&self) -> Vec<u8> {
        let mut writer = Writer::new(FileKind::Sealed);
        writer.string(self.cipher.name()).bytes(&self.salt);
        writer.integer::<1>(self.passphrase.is_some().into());
        for cost in self
            .passphrase
            .iter()
            .flat_map(|c| [c.memory_kib, c.passes, c.lanes])
        {
            writer.integer::<4>(cost.into());
        }
        writer.integer::<4>(self.members.len() as u64);
        for member in &self.members {
            writer
                .integer::<2>(member.name)
                .integer::<8>(member.content);
        }
        writer.bytes(&self.body_digest);
        writer.0
    }

    pub(super) fn read(reader: &mut Reader<impl Read>) -> Result<Self, Error> {
        let cipher = reader.cipher()?;
        // A header can be written by hand, so the reader holds to the list as well.
        super::check_may_seal(&cipher).map_err(|error| reader.blame(error))?;
        let salt = reader.array()?;
        let passphrase = match reader.bounded::<1>("the kind of secret", 1)? {
            0 => None,
            _ => Some(PassphraseCost::read(reader)?),
        };
        let mut members = Vec::new();
        for _ in 0..reader.bounded::<4>("the number of members", MAX_MEMBERS)? {
            members.push(Lengths {
                name: reader.bounded::<2>("the length of a name", MAX_NAME_BYTES)?,
                content: reader.bounded::<8>("the length of a member", MAX_BODY_BYTES)?,
            });
        }
        Ok(Self {
            cipher,
            salt,
            passphrase,
            members,
            body_digest: reader.array()?,
        })
    }

    /// Where each member starts in the body, and then where the body ends.
    pub(super) fn offsets(&self) -> Result<Vec<u64>, Error> {
        let stored = |length| Counter::ciphertext_length(self.cipher.block_domain(), length);
        let (mut offsets, mut end) = (vec![0], 0u64);
        for member in &self.members {
            end = end
                .saturating_add(stored(member.name))
                .saturating_add(stored(member.content));
            offsets.push(end);
        }
        match end <= MAX_BODY_BYTES {
            true => Ok(offsets),
            false => Err(FileKind::Sealed.malformed("its members add up to more than 2^50 bytes")),
        }
    }
}
