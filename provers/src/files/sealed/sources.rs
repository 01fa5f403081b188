//! Finds the files that are to be sealed, and reads them.

use std::collections::HashSet;
use std::fmt;
use std::fs::{self, File, Metadata};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use keyproof_ciphers::Cipher;
use walkdir::WalkDir;

use super::header::MAX_NAME_BYTES;
use super::{MAX_MEMBERS, body};
use crate::Error;

/// Something under a folder that a sealed file cannot hold, or a document that gave no text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Skipped {
    /// Where it is.
    pub path: PathBuf,
    /// What it is, such as "a symbolic link".
    pub reason: &'static str,
}

pub(super) struct Source {
    pub(super) name: Vec<u8>,
    pub(super) path: PathBuf,
    pub(super) content: Content,
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.path).finish()
    }
}

pub(super) enum Content {
    File(Stamp),
    #[cfg(feature = "text-versions")]
    Version(Box<super::versions::Version>),
}

/// What shows that a path still leads to the file that was listed, and that nothing wrote to it.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// The inode, and the time of its last change, which a writer cannot set back.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl From<Metadata> for Stamp {
    fn from(about: Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            length: about.len(),
            modified: about.modified().ok(),
            #[cfg(unix)]
            inode: (about.ino(), about.ctime(), about.ctime_nsec()),
        }
    }
}

/// The files that are to be sealed, in the order of their members.
#[derive(Debug)]
pub struct Sources {
    pub(super) files: Vec<Source>,
    pub(super) cipher: Option<Cipher>,
    pub(super) shuffle: bool,
    skipped: Vec<Skipped>,
    #[cfg(feature = "text-versions")]
    pub(super) without_text: Vec<Skipped>,
}

impl Sources {
    /// Lists files and folders. A member's name is its path from its argument's parent.
    ///
    /// A link that is named here is followed. One found inside a folder is skipped, so that sealing
    /// a folder never takes in a file from outside it.
    pub fn collect(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        let mut sources = Self {
            files: Vec::new(),
            cipher: None,
            shuffle: false,
            skipped: Vec::new(),
            #[cfg(feature = "text-versions")]
            without_text: Vec::new(),
        };
        for path in paths {
            sources.add(path.as_ref())?;
        }
        let mut names = HashSet::new();
        if let Some(second) = sources.files.iter().find(|file| !names.insert(&file.name)) {
            let name = String::from_utf8_lossy(&second.name);
            return Err(Error::Usage(format!(
                "two members would both be named {name}"
            )));
        }
        if sources.files.is_empty() {
            return Err(Error::Usage("there are no files to seal".into()));
        }
        Ok(sources)
    }

    fn add(&mut self, root: &Path) -> Result<(), Error> {
        let real = root.canonicalize().map_err(Error::io(root))?;
        let top = PathBuf::from(root.file_name().or(real.file_name()).unwrap_or_default());
        for entry in WalkDir::new(&real).sort_by_file_name() {
            let entry = entry.map_err(|error| {
                let path = error.path().unwrap_or(root).to_owned();
                Error::io(&path)(error.into())
            })?;
            let (path, kind) = (entry.path(), entry.file_type());
            let reason = if kind.is_file() {
                self.add_file(&top.join(path.strip_prefix(&real).unwrap_or(path)), path)?;
                continue;
            } else if kind.is_symlink() {
                "a symbolic link"
            } else if !kind.is_dir() {
                "not a plain file"
            } else if fs::read_dir(path)
                .map_err(Error::io(path))?
                .next()
                .is_none()
            {
                "an empty folder"
            } else {
                continue;
            };
            let path = entry.into_path();
            self.skipped.push(Skipped { path, reason });
        }
        Ok(())
    }

    fn add_file(&mut self, name: &Path, path: &Path) -> Result<(), Error> {
        let refuse = |why: &str| Error::Usage(format!("cannot seal {}: {why}", path.display()));
        let parts: Option<Vec<&str>> = name.iter().map(|part| part.to_str()).collect();
        let name = parts
            .ok_or_else(|| refuse("its name is not UTF-8"))?
            .join("/");
        if name.len() as u64 > MAX_NAME_BYTES {
            return Err(refuse(&format!(
                "a name is limited to {MAX_NAME_BYTES} bytes"
            )));
        }
        if self.files.len() as u64 == MAX_MEMBERS {
            return Err(refuse(&format!(
                "a sealed file is limited to {MAX_MEMBERS} members"
            )));
        }
        self.files.push(Source {
            name: name.into_bytes(),
            path: path.to_owned(),
            content: Content::File(fs::symlink_metadata(path).map_err(Error::io(path))?.into()),
        });
        Ok(())
    }

    /// Whether this file is among them, under any spelling of its path.
    pub fn contains(&self, path: impl AsRef<Path>) -> bool {
        let real = path.as_ref().canonicalize();
        real.is_ok_and(|real| self.files.iter().any(|file| file.path == real))
    }

    /// What was left out. Tell the user.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }
}

impl Source {
    pub(super) fn length(&self) -> u64 {
        match &self.content {
            Content::File(stamp) => stamp.length,
            #[cfg(feature = "text-versions")]
            Content::Version(version) => version.length,
        }
    }

    /// Hands over the content in pieces, and fails if the file changes meanwhile.
    pub(super) fn read_pieces(
        &self,
        cipher: &Cipher,
        piece: &mut Vec<u8>,
        mut take: impl FnMut(u64, &mut Vec<u8>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let failed = Error::io(&self.path);
        let changed = || {
            Error::Usage(format!(
                "{} changed while it was sealed",
                self.path.display()
            ))
        };
        let mut read = |from: &mut dyn Read| -> Result<(), Error> {
            let (length, size) = (self.length(), body::piece_bytes(cipher));
            for start in (0..length).step_by(size as usize) {
                piece.resize(size.min(length - start) as usize, 0);
                from.read_exact(piece).map_err(|error| match error.kind() {
                    std::io::ErrorKind::UnexpectedEof => changed(),
                    _ => failed(error),
                })?;
                take(start / cipher.block_domain().chunk_bytes() as u64, piece)?;
            }
            Ok(())
        };
        match &self.content {
            Content::File(stamp) => {
                let mut file = File::open(&self.path).map_err(&failed)?;
                read(&mut file)?;
                let at_end = file.read(&mut [0]).map_err(&failed)? == 0;
                match at_end && *stamp == file.metadata().map_err(&failed)?.into() {
                    true => Ok(()),
                    false => Err(changed()),
                }
            }
            #[cfg(feature = "text-versions")]
            Content::Version(version) => {
                read(&mut version.text(&self.path).ok_or_else(changed)?.as_bytes())
            }
        }
    }
}
