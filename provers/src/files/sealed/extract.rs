//! Opens a sealed file into a folder.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Body, Directory, Folder, Part, Unlocked};
use crate::{Error, Existing, Progress};

/// A member whose name was unsafe or repeated.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Renamed {
    /// Its number.
    pub member: usize,
    /// The name that the sealer gave it.
    pub name: Vec<u8>,
    /// Where it was put, from the top of the folder.
    pub path: String,
}

/// Which members [`Unlocked::extract`] writes, and what it may do to a folder that holds files.
#[derive(Clone, Debug, Default)]
pub struct ExtractOptions {
    pub(super) existing: Existing,
    pub(super) protected: Vec<PathBuf>,
    only: Vec<String>,
}

impl ExtractOptions {
    /// Replaces nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Writes this member, or the members in this folder, and only those that are so named.
    pub fn only(mut self, name: impl Into<String>) -> Self {
        self.only.push(name.into());
        self
    }

    /// What to do when a member's path is taken.
    pub fn existing(mut self, existing: Existing) -> Self {
        self.existing = existing;
        self
    }

    /// Never replaces this file, such as the one that the secret came from. The sealed file
    /// itself and key files are always safe.
    pub fn protect(mut self, path: impl AsRef<Path>) -> Self {
        self.protected.push(path.as_ref().to_owned());
        self
    }
}

impl Unlocked<'_> {
    /// Writes the members under `folder`, which is made if need be, and nothing outside it.
    /// Returns those that could not have their own names.
    ///
    /// No content is decrypted until the whole body has passed its check, and none appears in the
    /// folder until it has passed again as it was decrypted.
    pub fn extract(
        &self,
        folder: impl AsRef<Path>,
        options: &ExtractOptions,
        progress: &dyn Progress,
    ) -> Result<Vec<Renamed>, Error> {
        Ok(self.extract_counted(folder.as_ref(), options, progress)?.1)
    }

    /// The same, after the number of members written.
    #[doc(hidden)]
    pub fn extract_counted(
        &self,
        folder: &Path,
        options: &ExtractOptions,
        progress: &dyn Progress,
    ) -> Result<(usize, Vec<Renamed>), Error> {
        let mut members: Vec<_> = self.names(progress)?.into_iter().enumerate().collect();
        if !options.only.is_empty() {
            let names: Vec<_> = members.iter().map(|(_, name)| name.clone()).collect();
            let (directory, mut chosen) = (Directory::new(&names), vec![false; names.len()]);
            for name in &options.only {
                for member in directory.members(name)? {
                    chosen[member] = true;
                }
            }
            members.retain(|(member, _)| chosen[*member]);
        }
        let options =
            (self.file.source.on_disk().into_iter()).fold(options.clone(), ExtractOptions::protect);
        let mut staged = Folder::stage(folder, &members, &options)?;
        let mut body = Body::open(self.file, "opening", progress)?;
        for &(member, _) in &members {
            let mut file = staged.create_next(member)?;
            let stream = self.file.stream(member, Part::Content)?;
            body.decrypt(&stream, &self.member_cipher(member)?, |piece| {
                file.write_all(piece).map_err(Error::io(folder))
            })?;
        }
        body.finish()?;
        let (count, placed) = (members.len(), members.into_iter().zip(staged.commit()?));
        let renamed = placed.filter(|((_, name), path)| name != path.as_bytes());
        let renamed = renamed.map(|((member, name), path)| Renamed { member, name, path });
        Ok((count, renamed.collect()))
    }
}
