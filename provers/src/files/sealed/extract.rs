//! Opens a sealed file into a folder.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Body, Directory, Folder, Part, Unlocked};
use crate::{Error, Existing, Output, Progress};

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
        let members = self.chosen(options, progress)?;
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

    /// Writes the content of the one member that the options choose. None of it is seen before the
    /// whole body has passed its check.
    #[doc(hidden)]
    pub fn extract_one(
        &self,
        output: Output,
        options: &ExtractOptions,
        progress: &dyn Progress,
    ) -> Result<(), Error> {
        let members = self.chosen(options, progress)?;
        let [(member, _)] = members[..] else {
            return Err(Error::Usage(format!(
                "a stream can hold one member, and not {}; name one, or write to a folder",
                members.len()
            )));
        };
        let (mut output, stream) = (
            output.held_back()?,
            self.file.stream(member, Part::Content)?,
        );
        let mut body = Body::open(self.file, "opening", progress)?;
        body.decrypt(&stream, &self.member_cipher(member)?, |piece| {
            output.append(piece)
        })?;
        body.finish()?;
        output.commit()
    }

    /// Each one's number and name.
    fn chosen(
        &self,
        options: &ExtractOptions,
        progress: &dyn Progress,
    ) -> Result<Vec<(usize, Vec<u8>)>, Error> {
        let names = self.names(progress)?;
        let mut chosen = vec![options.only.is_empty(); names.len()];
        if !options.only.is_empty() {
            let directory = Directory::new(&names);
            for name in &options.only {
                for member in directory.members(name)? {
                    chosen[member] = true;
                }
            }
        }
        let members = names.into_iter().enumerate();
        Ok(members.filter(|(member, _)| chosen[*member]).collect())
    }
}
