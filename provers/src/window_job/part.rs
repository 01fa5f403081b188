//! A part's file: its job's digest, the range of its windows, their proofs, and a checksum.

use std::io::BufReader;
use std::ops::Range;

use crate::files::encoding::{Reader, Writer};
use crate::files::source::Pass;
use crate::systems::job::Window;
use crate::{Error, FileKind, Source, System};

fn front(job: &[u8; 32], windows: &Range<usize>) -> Vec<u8> {
    let mut writer = Writer::new(FileKind::Part);
    writer.bytes(job).integer::<4>(windows.start as u64);
    writer.integer::<4>(windows.end as u64);
    writer.0
}

type PartFile = Reader<BufReader<Pass>>;

/// The rest of the file, its job's digest, and its windows.
pub(super) fn read_front(source: &Source) -> Result<(PartFile, [u8; 32], Range<usize>), Error> {
    let pass = BufReader::new(source.open_at(0)?);
    let mut reader = Reader::new(pass, FileKind::Part, source.name())?;
    let job = reader.array()?;
    let windows = reader.integer::<4>()? as usize..reader.integer::<4>()? as usize;
    Ok((reader, job, windows))
}

fn window_bytes(system: System, window: &Window) -> Vec<u8> {
    let mut writer = Writer::default();
    system.write_window(window, &mut writer);
    writer.0
}

type Take<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), Error>;

pub(super) struct PartWriter<'a> {
    checksum: blake3::Hasher,
    take: Take<'a>,
}

impl<'a> PartWriter<'a> {
    pub(super) fn start(
        job: &[u8; 32],
        windows: &Range<usize>,
        take: Take<'a>,
    ) -> Result<Self, Error> {
        let checksum = blake3::Hasher::new();
        let mut part = Self { checksum, take };
        part.append(&front(job, windows)).map(|()| part)
    }

    pub(super) fn add(&mut self, system: System, window: &Window) -> Result<(), Error> {
        self.append(&window_bytes(system, window))
    }

    pub(super) fn finish(self) -> Result<(), Error> {
        (self.take)(self.checksum.finalize().as_bytes())
    }

    fn append(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.checksum.update(bytes);
        (self.take)(bytes)
    }
}

pub(super) struct PartReader<'a> {
    pub(super) windows: Range<usize>,
    source: &'a Source,
    reader: PartFile,
    checksum: blake3::Hasher,
}

impl<'a> PartReader<'a> {
    /// `count` is the number of the job's windows.
    pub(super) fn open(source: &'a Source, job: &[u8; 32], count: usize) -> Result<Self, Error> {
        let open = || {
            let (reader, its_job, windows) = read_front(source)?;
            if its_job != *job {
                return Err(reader.malformed("it belongs to another job"));
            }
            if windows.is_empty() || windows.end > count {
                return Err(reader.malformed("its windows are not among the job's"));
            }
            let mut checksum = blake3::Hasher::new();
            checksum.update(&front(job, &windows));
            Ok(Self {
                windows,
                source,
                reader,
                checksum,
            })
        };
        open().map_err(|error| name_the_part(source, error))
    }

    /// Gives `take` each window's number, and its bytes as a proof file has them.
    pub(super) fn read_windows(
        mut self,
        system: System,
        mut take: impl FnMut(usize, &[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let source = self.source;
        let mut read = || {
            for number in self.windows.clone() {
                let bytes = window_bytes(system, &system.read_window(&mut self.reader)?);
                self.checksum.update(&bytes);
                take(number, &bytes)?;
            }
            match self.reader.array()? == *self.checksum.finalize().as_bytes() {
                true => self.reader.finish(),
                false => Err(self.reader.malformed("it is damaged")),
            }
        };
        read().map_err(|error| name_the_part(source, error))
    }
}

/// There are many parts, so a refusal says which.
fn name_the_part(source: &Source, error: Error) -> Error {
    match error {
        Error::Malformed { kind, reason } if source.on_disk().is_some() => {
            kind.malformed(format!("{}: {reason}", source.name().display()))
        }
        other => other,
    }
}
