//! Where a file's bytes come from.

use std::fmt;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use keyproof_gadgets::host;
use zeroize::Zeroizing;

use crate::{Error, Progress, Unit};

trait Stream: Read + Seek + Send {}

impl<T: Read + Seek + Send> Stream for T {}

/// A file to read: on disk, in memory, or behind any reader. Clones share the same bytes.
///
/// ```
/// use keyproof_provers::{Source, sealed::SealedFile};
///
/// let downloaded = b"not a sealed file".to_vec();
/// assert!(SealedFile::read(Source::bytes(downloaded)).is_err());
/// ```
#[derive(Clone)]
pub struct Source {
    /// Where it is or, for a stream, what messages call it.
    path: PathBuf,
    stream: Option<Arc<Mutex<dyn Stream>>>,
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.path).finish()
    }
}

impl Source {
    /// The longest key or passphrase file.
    #[doc(hidden)]
    pub const MAX_SECRET_BYTES: usize = 1 << 16;

    /// The file at this path, which is opened when it is read.
    pub fn path(path: impl AsRef<Path>) -> Self {
        Self {
            path: path.as_ref().to_owned(),
            stream: None,
        }
    }

    /// These bytes.
    pub fn bytes(bytes: impl AsRef<[u8]> + Send + 'static) -> Self {
        Self::reader(Cursor::new(bytes))
    }

    /// All that a reader holds, from its start.
    pub fn reader(reader: impl Read + Seek + Send + 'static) -> Self {
        Self {
            path: "the stream".into(),
            stream: Some(Arc::new(Mutex::new(reader))),
        }
    }

    pub(crate) fn name(&self) -> &Path {
        &self.path
    }

    /// Its path, if it is on disk.
    pub(crate) fn on_disk(&self) -> Option<&Path> {
        self.stream.is_none().then_some(&self.path)
    }

    /// Names it in an I/O error.
    pub(crate) fn failed(&self) -> impl Fn(io::Error) -> Error + '_ {
        Error::io(&self.path)
    }

    /// Its first bytes: one more than a secret's file may have. They are read into a buffer that
    /// never moves, so that one wipe removes every copy.
    #[doc(hidden)]
    pub fn start(&self) -> Result<Zeroizing<Vec<u8>>, Error> {
        let mut bytes = Zeroizing::new(Vec::with_capacity(2 * Self::MAX_SECRET_BYTES));
        let mut pass = self.open_at(0)?.take(Self::MAX_SECRET_BYTES as u64 + 1);
        pass.read_to_end(&mut bytes).map_err(self.failed())?;
        Ok(bytes)
    }

    /// Starts a pass from byte `position`. One from byte 0 works on a pipe too.
    pub(crate) fn open_at(&self, position: u64) -> Result<Pass, Error> {
        let open = || match &self.stream {
            Some(stream) => Ok(Pass {
                length: Some(lock(stream).seek(SeekFrom::End(0))?),
                reader: Box::new(Shared(Arc::clone(stream), position)),
            }),
            None => {
                let mut file = host::open(&self.path)?;
                let about = file.metadata()?;
                if position > 0 {
                    file.seek(SeekFrom::Start(position))?;
                }
                Ok(Pass {
                    length: about.is_file().then_some(about.len()),
                    reader: Box::new(file),
                })
            }
        };
        open().map_err(self.failed())
    }
}

/// One reading of a source.
pub(crate) struct Pass {
    /// Of the whole file, unless it is a pipe or a device.
    pub(crate) length: Option<u64>,
    reader: Box<dyn Read + Send>,
}

impl Read for Pass {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer)
    }
}

/// A pass that reports how far it has come.
pub(crate) struct Counted<'a>(Pass, &'a dyn Progress);

impl<'a> Counted<'a> {
    pub(crate) fn new(pass: Pass, progress: &'a dyn Progress) -> Self {
        progress.begin("reading", pass.length.unwrap_or(0), Unit::Bytes);
        Self(pass, progress)
    }
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0
            .read(buffer)
            .inspect(|&read| self.1.advance(read as u64))
    }
}

/// A stream, and this reader's own place in it.
struct Shared(Arc<Mutex<dyn Stream>>, u64);

impl Read for Shared {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut stream = lock(&self.0);
        stream.seek(SeekFrom::Start(self.1))?;
        stream.read(buffer).inspect(|&read| self.1 += read as u64)
    }
}

/// Every read seeks first, so a holder that panicked has left nothing to mend.
fn lock<T: ?Sized>(stream: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    stream.lock().unwrap_or_else(PoisonError::into_inner)
}
