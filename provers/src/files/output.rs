use std::fs;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, FileKind};

/// What to do when an output is already there. A key file is never replaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Existing {
    /// Fail.
    #[default]
    Refuse,
    /// Replace it, once the new one is whole.
    Replace,
}

impl Existing {
    /// Refuses a path that may not be written.
    pub(crate) fn check(self, path: &Path) -> Result<(), Error> {
        let refuse = |what: &str| Err(Error::Usage(format!("{} {what}", path.display())));
        match fs::symlink_metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            Err(error) => Err(Error::io(path)(error)),
            Ok(found) if !found.is_file() => refuse("already exists and is not a plain file"),
            Ok(_) if matches!(FileKind::of(path), Ok(Some(FileKind::Key))) => {
                refuse("already exists and is a key file, which is never replaced")
            }
            Ok(_) if self == Self::Refuse => Err(Error::Exists(path.to_owned())),
            Ok(_) => Ok(()),
        }
    }
}

/// A file that appears whole or not at all. Dropping it before [`commit`](Self::commit) leaves
/// nothing behind. A process that is killed leaves `.keyproof-*.partial` beside it.
///
/// ```
/// use keyproof_provers::{Existing, Output};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("result");
/// let mut output = Output::create(&path, Existing::Refuse)?;
/// output.append(b"whole")?;
/// assert!(!path.exists());
/// output.commit()?;
/// assert_eq!(std::fs::read(&path)?, b"whole");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Output {
    file: NamedTempFile,
    path: PathBuf,
    existing: Existing,
}

impl Output {
    /// Starts a file. Call it before long work, so that a refusal comes first.
    pub fn create(path: impl AsRef<Path>, existing: Existing) -> Result<Self, Error> {
        Self::with_mode(path.as_ref(), existing, 0o666)
    }

    /// Starts a file that only its owner may read.
    pub fn create_private(path: impl AsRef<Path>, existing: Existing) -> Result<Self, Error> {
        Self::with_mode(path.as_ref(), existing, 0o600)
    }

    fn with_mode(path: &Path, existing: Existing, mode: u32) -> Result<Self, Error> {
        existing.check(path)?;
        let folder = parent(path);
        fs::metadata(folder).map_err(Error::io(folder))?;
        Ok(Self {
            file: temporary(mode)
                .tempfile_in(folder)
                .map_err(Error::io(path))?,
            path: path.to_owned(),
            existing,
        })
    }

    /// Where the file will appear.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Appends bytes.
    pub fn append(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.file
            .as_file()
            .write_all(bytes)
            .map_err(Error::io(&self.path))
    }

    /// Appends whatever `write` writes, through a buffer.
    #[doc(hidden)]
    pub fn append_with(
        &mut self,
        write: impl FnOnce(&mut io::BufWriter<&fs::File>) -> io::Result<()>,
    ) -> Result<(), Error> {
        let mut buffered = io::BufWriter::new(self.file.as_file());
        write(&mut buffered)
            .and_then(|()| buffered.flush())
            .map_err(Error::io(&self.path))
    }

    pub(crate) fn rewind(&mut self) -> Result<(), Error> {
        self.file.rewind().map_err(Error::io(&self.path))
    }

    pub(crate) fn sync(&self) -> Result<(), Error> {
        self.file
            .as_file()
            .sync_all()
            .map_err(Error::io(&self.path))
    }

    /// Puts the file in its place.
    pub fn commit(self) -> Result<(), Error> {
        self.existing.check(&self.path)?;
        let placed = match self.existing {
            Existing::Refuse => self.file.persist_noclobber(&self.path),
            Existing::Replace => self.file.persist(&self.path),
        };
        placed
            .map(drop)
            .map_err(|failure| Error::io(&self.path)(failure.error))
    }
}

/// Names temporary files and folders so that one left by a kill does not look like a result.
pub(crate) fn temporary(mode: u32) -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".keyproof-").suffix(".partial");
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    #[cfg(not(unix))]
    let _ = mode;
    builder
}

pub(crate) fn parent(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}
