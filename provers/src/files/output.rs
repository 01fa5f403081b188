use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use keyproof_gadgets::host::Unfinished;
use tempfile::NamedTempFile;

use crate::{Error, FileKind};

const PREFIX: &str = ".keyproof-";
const SUFFIX: &str = ".partial";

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
    target: Target,
    path: PathBuf,
    existing: Existing,
}

#[derive(Debug)]
enum Target {
    File(Unfinished<NamedTempFile>),
    Standard,
    /// Standard output, for which the bytes wait in a file that has no name.
    HeldBack(File),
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
        let file = Unfinished::new(|| temporary(mode).tempfile_in(folder));
        Ok(Self {
            target: Target::File(file.map_err(Error::io(path))?),
            path: path.to_owned(),
            existing,
        })
    }

    /// Standard output, whose path is `-`.
    #[doc(hidden)]
    pub fn standard() -> Self {
        Self {
            target: Target::Standard,
            path: "-".into(),
            existing: Existing::Refuse,
        }
    }

    /// The files and folders in `folder` that a killed process left.
    #[doc(hidden)]
    pub fn left_in(folder: &Path) -> Vec<PathBuf> {
        let is_ours = |name: &str| name.starts_with(PREFIX) && name.ends_with(SUFFIX);
        let is_left = |entry: &fs::DirEntry| {
            entry.file_name().to_str().is_some_and(is_ours)
                && entry
                    .file_type()
                    .is_ok_and(|kind| kind.is_file() || kind.is_dir())
                && File::open(entry.path()).is_ok_and(|file| file.try_lock_shared().is_ok())
        };
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.filter(is_left).map(|entry| entry.path()).collect()
    }

    /// Lets nothing be seen before [`commit`](Self::commit), even on standard output.
    pub(crate) fn held_back(mut self) -> Result<Self, Error> {
        if let Target::Standard = self.target {
            let file = tempfile::tempfile().map_err(Error::io(&std::env::temp_dir()))?;
            self.target = Target::HeldBack(file);
        }
        Ok(self)
    }

    /// None for standard output, unless it is held back.
    fn file(&self) -> Option<&File> {
        match &self.target {
            Target::File(file) => Some(file.as_file()),
            Target::Standard => None,
            Target::HeldBack(file) => Some(file),
        }
    }

    fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
        let written = match self.file() {
            Some(mut file) => write(&mut file),
            None => write(&mut io::stdout().lock()),
        };
        written.map_err(Error::io(&self.path))
    }

    /// Where the file will appear.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Appends bytes.
    pub fn append(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.write(|out| out.write_all(bytes))
    }

    /// Appends whatever `write` writes, through a buffer.
    #[doc(hidden)]
    pub fn append_with(
        &mut self,
        write: impl FnOnce(&mut io::BufWriter<&mut dyn Write>) -> io::Result<()>,
    ) -> Result<(), Error> {
        self.write(|out| {
            let mut buffered = io::BufWriter::new(out);
            write(&mut buffered).and_then(|()| buffered.flush())
        })
    }

    pub(crate) fn rewind(&mut self) -> Result<(), Error> {
        let mut file = self.file().expect("it is held back");
        file.rewind().map_err(Error::io(&self.path))
    }

    pub(crate) fn sync(&self) -> Result<(), Error> {
        let synced = self.file().map_or(Ok(()), File::sync_all);
        synced.map_err(Error::io(&self.path))
    }

    /// Puts the file in its place.
    pub fn commit(self) -> Result<(), Error> {
        let placed = match self.target {
            Target::File(file) => {
                self.existing.check(&self.path)?;
                let place = |file: NamedTempFile| match self.existing {
                    Existing::Refuse => file.persist_noclobber(&self.path),
                    Existing::Replace => file.persist(&self.path),
                };
                file.finish(place)
                    .map(drop)
                    .map_err(|failure| failure.error)
            }
            Target::Standard => io::stdout().flush(),
            Target::HeldBack(mut file) => (file.rewind())
                .and_then(|()| io::copy(&mut file, &mut io::stdout().lock()))
                .and_then(|_| io::stdout().flush()),
        };
        placed.map_err(Error::io(&self.path))
    }
}

/// Names temporary files and folders so that one left by a kill does not look like a result.
pub(crate) fn temporary(mode: u32) -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(PREFIX).suffix(SUFFIX);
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
