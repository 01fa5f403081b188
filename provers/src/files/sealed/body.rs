//! One pass over a sealed file's body, which reads what is wanted and checks the digest of it all.

use std::io::{BufReader, Read};
use std::ops::Range;

use keyproof_ciphers::modes::Counter;
use keyproof_ciphers::{Cipher, KeyedCipher, Value};

use super::SealedFile;
use crate::files::source::Pass;
use crate::{Error, Progress, Unit};

/// The two streams of a member.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Name,
    Content,
}

/// Where a stream lies in the body.
pub(crate) struct Stream {
    offset: u64,
    /// Its length before encryption.
    pub(crate) length: u64,
    pub(crate) nonce: Value,
}

/// The bytes of plaintext handled at a time: whole chunks, and enough to keep all cores busy.
pub(super) fn piece_bytes(cipher: &Cipher) -> u64 {
    let chunk = cipher.block_domain().chunk_bytes() as u64;
    chunk << if cipher.field().is_some() { 13 } else { 16 }
}

/// The shortest piece that repays waking other threads.
pub(super) const PARALLEL_BYTES: usize = 1 << 17;

/// Adds a piece to a digest, on all cores if that pays.
pub(super) fn hash(hasher: &mut blake3::Hasher, piece: &[u8]) {
    match piece.len() >= PARALLEL_BYTES {
        true => hasher.update_rayon(piece),
        false => hasher.update(piece),
    };
}

impl SealedFile {
    pub(crate) fn stream(&self, member: usize, part: Part) -> Result<Stream, Error> {
        let lengths = self.header.members.get(member).ok_or_else(|| {
            let count = self.header.members.len();
            Error::Usage(format!(
                "there is no member {member}: the file has {count}, counted from 0"
            ))
        })?;
        let name = Counter::ciphertext_length(self.cipher().block_domain(), lengths.name);
        let (skip, length) = match part {
            Part::Name => (0, lengths.name),
            Part::Content => (name, lengths.content),
        };
        Ok(Stream {
            offset: self.offsets[member] + skip,
            length,
            nonce: self.header.nonce(member, part),
        })
    }
}

/// Streams must be asked for in the file's order. Nothing read is sound until
/// [`finish`](Self::finish) has passed.
pub(crate) struct Body<'a> {
    file: &'a SealedFile,
    reader: BufReader<Pass>,
    hasher: blake3::Hasher,
    position: u64,
    piece: Vec<u8>,
    progress: &'a dyn Progress,
}

impl<'a> Body<'a> {
    pub(crate) fn open(
        file: &'a SealedFile,
        stage: &'static str,
        progress: &'a dyn Progress,
    ) -> Result<Self, Error> {
        let pass = file.source.open_at(file.body_start)?;
        progress.begin(stage, file.body_length(), Unit::Bytes);
        Ok(Self {
            file,
            reader: BufReader::with_capacity(1 << 16, pass),
            hasher: blake3::Hasher::new(),
            position: 0,
            piece: Vec::new(),
            progress,
        })
    }

    fn read_piece(&mut self, length: u64) -> Result<(), Error> {
        self.piece.resize(length as usize, 0);
        self.reader
            .read_exact(&mut self.piece)
            .map_err(self.file.source.failed())?;
        hash(&mut self.hasher, &self.piece);
        self.position += length;
        self.progress.advance(length);
        Ok(())
    }

    fn skip_to(&mut self, offset: u64) -> Result<(), Error> {
        assert!(
            self.position <= offset,
            "streams are read in the file's order"
        );
        while self.position < offset {
            self.read_piece((offset - self.position).min(1 << 20))?;
        }
        Ok(())
    }

    /// The ciphertext of the chunks that a range of a stream touches.
    pub(crate) fn ciphertext(
        &mut self,
        stream: &Stream,
        range: &Range<u64>,
    ) -> Result<Vec<u8>, Error> {
        let domain = self.file.cipher().block_domain();
        let chunk = domain.chunk_bytes() as u64;
        let plain = [
            range.start / chunk * chunk,
            range.end.next_multiple_of(chunk).min(stream.length),
        ];
        let [start, end] = plain.map(|at| stream.offset + Counter::ciphertext_length(domain, at));
        self.skip_to(start)?;
        self.read_piece(end - start)?;
        Ok(self.piece.clone())
    }

    /// The same for each of some sorted ranges, of which neighbours may touch one chunk.
    pub(crate) fn ciphertexts(
        &mut self,
        stream: &Stream,
        ranges: &[Range<u64>],
    ) -> Result<Vec<Vec<u8>>, Error> {
        let domain = self.file.cipher().block_domain();
        let chunk = domain.chunk_bytes() as u64;
        let mut each = Vec::new();
        for run in ranges.chunk_by(|a, b| (a.end - 1) / chunk == b.start / chunk) {
            let whole = self.ciphertext(stream, &(run[0].start..run[run.len() - 1].end))?;
            let at = |chunks: u64| (chunks - run[0].start / chunk) as usize * domain.bytes();
            each.extend(run.iter().map(|range| {
                let end = at(range.end.div_ceil(chunk)).min(whole.len());
                whole[at(range.start / chunk)..end].to_vec()
            }));
        }
        Ok(each)
    }

    /// Hands a stream's plaintext to `take`, piece by piece.
    pub(crate) fn decrypt(
        &mut self,
        stream: &Stream,
        member_key: &KeyedCipher,
        mut take: impl FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let cipher = self.file.cipher();
        let (domain, size) = (cipher.block_domain(), piece_bytes(cipher));
        let counter = Counter::new(member_key, stream.nonce.clone())?;
        self.skip_to(stream.offset)?;
        for start in (0..stream.length).step_by(size as usize) {
            let length = size.min(stream.length - start);
            self.read_piece(Counter::ciphertext_length(domain, length))?;
            counter.decrypt(
                start / domain.chunk_bytes() as u64,
                &mut self.piece,
                length as usize,
            );
            take(&self.piece)?;
        }
        Ok(())
    }

    pub(crate) fn name(
        &mut self,
        member: usize,
        member_key: &KeyedCipher,
    ) -> Result<Vec<u8>, Error> {
        self.plaintext(&self.file.stream(member, Part::Name)?, member_key)
    }

    /// All of a stream that is known to be short.
    pub(crate) fn plaintext(
        &mut self,
        stream: &Stream,
        member_key: &KeyedCipher,
    ) -> Result<Vec<u8>, Error> {
        let mut plaintext = Vec::new();
        self.decrypt(stream, member_key, |piece| {
            plaintext.extend_from_slice(piece);
            Ok(())
        })?;
        Ok(plaintext)
    }

    pub(crate) fn finish(mut self) -> Result<(), Error> {
        self.skip_to(self.file.body_length())?;
        match self.hasher.finalize() == self.file.header.body_digest {
            true => Ok(()),
            false => Err(Error::Damaged),
        }
    }
}
