//! Writes a sealed file.

use keyproof_ciphers::Cipher;
use keyproof_ciphers::modes::Counter;
use rand::RngCore;
use rand::rngs::OsRng;
use rand::seq::SliceRandom;

use super::header::Lengths;
use super::sources::Source;
use super::{Header, Part, PassphraseCost, SealedFile, Secret, Sources, body, keys};
use crate::{Error, Output, Progress, Unit};

/// The cipher of a file that a passphrase seals, unless another is chosen.
const DEFAULT_CIPHER: &str = "aes-256";

impl Sources {
    /// Seals with this cipher. A key must be for it; a passphrase otherwise gets AES-256.
    pub fn cipher(mut self, cipher: &Cipher) -> Self {
        self.cipher = Some(cipher.clone());
        self
    }

    /// Seals the members in a random order. In sorted order, a disclosed name and its number tell
    /// about the hidden names on either side.
    pub fn shuffle(mut self) -> Self {
        self.shuffle = true;
        self
    }

    /// Seals the files. If one has changed since it was listed, or changes as it is read, nothing
    /// is written.
    pub fn seal(
        &self,
        secret: &Secret,
        output: Output,
        progress: &dyn Progress,
    ) -> Result<SealedFile, Error> {
        let cipher = &match (secret, &self.cipher) {
            (Secret::Key(key), Some(cipher)) if cipher != key.cipher() => {
                return Err(Error::Usage(format!(
                    "the key is for {}, not {cipher}",
                    key.cipher()
                )));
            }
            (Secret::Key(key), _) => key.cipher().clone(),
            (_, Some(cipher)) => cipher.clone(),
            (_, None) => DEFAULT_CIPHER.parse()?,
        };
        super::check_may_seal(cipher)?;
        let mut files: Vec<&Source> = self.files.iter().collect();
        if self.shuffle {
            files.shuffle(&mut OsRng);
        }
        let lengths = |file: &&Source| Lengths {
            name: file.name.len() as u64,
            content: file.length(),
        };
        let mut header = Header {
            cipher: cipher.clone(),
            salt: [0; 32],
            passphrase: matches!(secret, Secret::Passphrase(_)).then_some(PassphraseCost::STANDARD),
            members: files.iter().map(lengths).collect(),
            body_digest: [0; 32],
        };
        OsRng.fill_bytes(&mut header.salt);
        header.offsets()?;
        let file_key = cipher.with_key(&match secret {
            Secret::Key(key) => header.file_key_from_key(key.user_key()?),
            Secret::Passphrase(text) => {
                header.file_key_from_passphrase(PassphraseCost::STANDARD, text)?
            }
        })?;

        let mut output = output.held_back()?;
        // Zeros hold the front's place, so that a file left by a kill does not look sealed.
        let blank_tag = vec![Default::default(); keys::tag_blocks(cipher)];
        output.append(&vec![0; SealedFile::front(&header, &blank_tag).len()])?;
        progress.begin(
            "sealing",
            files.iter().map(|file| file.length()).sum(),
            Unit::Bytes,
        );
        let mut writer = BodyWriter {
            output: &mut output,
            hasher: blake3::Hasher::new(),
            gathered: Vec::new(),
        };
        let mut piece = Vec::new();
        for (member, source) in files.iter().enumerate() {
            let key = cipher.with_key(&header.member_key(&file_key, member)?)?;
            let mut emit = |part, first_chunk, data: &mut Vec<u8>| {
                Counter::new(&key, header.nonce(member, part))?.encrypt(first_chunk, data);
                writer.push(data)
            };
            emit(Part::Name, 0, &mut source.name.clone())?;
            source.read_pieces(cipher, &mut piece, |first_chunk, data| {
                progress.advance(data.len() as u64);
                emit(Part::Content, first_chunk, data)
            })?;
        }
        header.body_digest = writer.digest()?;
        let tag = keys::encrypt_all(&file_key, &keys::tag_inputs(cipher, &header.encode()))?;
        output.rewind()?;
        output.append(&SealedFile::front(&header, &tag))?;
        let sealed = SealedFile::new(crate::Source::path(output.path()), header, tag)?;
        output.commit()?;
        Ok(sealed)
    }
}

/// Writes and hashes the body. Short pieces are gathered, so that small members share a write.
struct BodyWriter<'a> {
    output: &'a mut Output,
    hasher: blake3::Hasher,
    gathered: Vec<u8>,
}

impl BodyWriter<'_> {
    fn push(&mut self, piece: &[u8]) -> Result<(), Error> {
        if self.gathered.len() + piece.len() >= body::PARALLEL_BYTES {
            self.flush()?;
        }
        if piece.len() < body::PARALLEL_BYTES {
            self.gathered.extend_from_slice(piece);
            return Ok(());
        }
        let hash = || body::hash(&mut self.hasher, piece);
        rayon::join(|| self.output.append(piece), hash).0
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.hasher.update(&self.gathered);
        self.output.append(&self.gathered)?;
        self.gathered.clear();
        Ok(())
    }

    fn digest(mut self) -> Result<[u8; 32], Error> {
        self.flush().map(|()| self.hasher.finalize().into())
    }
}
