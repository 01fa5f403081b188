//! The container of iden3's binary `.r1cs` format. Sections are found by seeking, so that a file is refused
//! without being read whole.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use super::error::{Error, malformed, unsupported};

const MAGIC: &[u8] = b"r1cs";
const VERSION: u32 = 1;
const PREAMBLE_BYTES: u64 = 8;
const MAX_FILE_BYTES: u64 = 1 << 29;
const MAX_SECTIONS: usize = 256;

#[derive(Clone, Copy)]
pub enum Kind {
    Header = 1,
    Constraints = 2,
    Labels = 3,
    CustomGateUses = 5,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Header => "header",
            Self::Constraints => "constraint section",
            Self::Labels => "wire-to-label map",
            Self::CustomGateUses => "list of custom gates",
        }
    }
}

/// A file, and where its sections lie. They may come in any order.
pub struct Sections<R> {
    source: R,
    pub file_bytes: u64,
    places: [Option<Range<u64>>; Kind::CustomGateUses as usize + 1],
}

/// What is left to read of one section.
pub struct Section<'a, R> {
    name: &'static str,
    source: &'a mut R,
    left: u64,
}

/// Reads and checks the magic and the version.
fn preamble(source: impl Read) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    source.take(PREAMBLE_BYTES).read_to_end(&mut bytes)?;
    let rest = bytes.strip_prefix(MAGIC).ok_or(Error::NotR1cs)?;
    match rest.try_into().map(u32::from_le_bytes) {
        Ok(VERSION) => Ok(bytes),
        Ok(0) => malformed("the format has no version 0"),
        Ok(newer) => Err(Error::NewerVersion(newer)),
        Err(_) => malformed("the file ends early"),
    }
}

/// Holds a pipe in memory. It stops just past the limit, so an endless one is refused like a large file.
pub fn buffer(mut stream: impl Read) -> Result<Vec<u8>, Error> {
    let mut bytes = preamble(&mut stream)?;
    stream.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl<R: Read + Seek> Sections<R> {
    pub fn find(mut source: R) -> Result<Self, Error> {
        let file_bytes = source.seek(SeekFrom::End(0))?;
        if file_bytes > MAX_FILE_BYTES {
            return unsupported(format!("files over {} MiB", MAX_FILE_BYTES >> 20));
        }
        source.rewind()?;
        preamble(&mut source)?;
        let mut file = Section {
            name: "file",
            source: &mut source,
            left: file_bytes.saturating_sub(PREAMBLE_BYTES),
        };
        let mut places = [const { None }; Kind::CustomGateUses as usize + 1];
        for _ in 0..file.count("sections", MAX_SECTIONS)? {
            let (kind, length) = (file.number(4)?, file.number(8)? as u64);
            let start = file_bytes - file.left;
            file.skip(length)?;
            // The format tells readers to pass over kinds that they do not know.
            if let Some(place) = places.get_mut(kind)
                && place.replace(start..start + length).is_some()
            {
                return malformed(format!("section {kind} appears twice"));
            }
        }
        file.finish()?;
        Ok(Self {
            source,
            file_bytes,
            places,
        })
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.places[kind as usize].is_some()
    }

    pub fn open(&mut self, kind: Kind) -> Result<Section<'_, R>, Error> {
        let name = kind.name();
        let Some(place) = &self.places[kind as usize] else {
            return malformed(format!("the {name} is missing"));
        };
        self.source.seek(SeekFrom::Start(place.start))?;
        Ok(Section {
            name,
            source: &mut self.source,
            left: place.end - place.start,
        })
    }
}

impl<R: Read + Seek> Section<'_, R> {
    fn advance(&mut self, length: u64) -> Result<(), Error> {
        let Some(left) = self.left.checked_sub(length) else {
            return malformed(format!("the {} ends early", self.name));
        };
        self.left = left;
        Ok(())
    }

    pub fn skip(&mut self, length: u64) -> Result<(), Error> {
        self.advance(length)?;
        Ok(self.source.seek_relative(length as i64)?)
    }

    pub fn fill(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        self.advance(bytes.len() as u64)?;
        Ok(self.source.read_exact(bytes)?)
    }

    /// A little-endian number of up to 8 bytes, which saturates if it is too large for this machine.
    pub fn number(&mut self, length: usize) -> Result<usize, Error> {
        let mut bytes = [0; 8];
        self.fill(&mut bytes[..length])?;
        Ok(u64::from_le_bytes(bytes).try_into().unwrap_or(usize::MAX))
    }

    pub fn count(&mut self, what: &str, limit: usize) -> Result<usize, Error> {
        match self.number(4)? {
            count if count <= limit => Ok(count),
            count => unsupported(format!("{count} {what}: the limit is {limit}")),
        }
    }

    pub fn finish(self) -> Result<(), Error> {
        match self.left {
            0 => Ok(()),
            extra => malformed(format!("the {} has {extra} bytes too many", self.name)),
        }
    }
}
