//! Writes members into a folder, under names that a stranger chose.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use keyproof_gadgets::host::{Unfinished, uninterrupted};

use super::{ExtractOptions, names};
use crate::files::output;
use crate::{Error, Existing};

/// Files that appear in a folder once all are written. Dropping it leaves nothing behind.
#[derive(Debug)]
pub struct Folder {
    folder: PathBuf,
    merging: bool,
    existing: Existing,
    keep: Vec<PathBuf>,
    staging: Unfinished<tempfile::TempDir>,
    paths: Vec<String>,
    created: usize,
}

impl Folder {
    /// Gives each member, by its number and its name, a safe path, and refuses if one is taken.
    pub fn stage(
        folder: &Path,
        members: &[(usize, Vec<u8>)],
        options: &ExtractOptions,
    ) -> Result<Self, Error> {
        let merging = folder.symlink_metadata().is_ok();
        if merging && !folder.is_dir() {
            return Err(Error::Usage(format!(
                "{} exists and is not a folder",
                folder.display()
            )));
        }
        let home = if merging {
            folder
        } else {
            output::parent(folder)
        };
        fs::create_dir_all(home).map_err(Error::io(home))?;
        let protected = options.protected.iter();
        let staged = Self {
            folder: folder.to_owned(),
            merging,
            existing: options.existing,
            keep: protected.filter_map(|p| p.canonicalize().ok()).collect(),
            staging: Unfinished::new(|| output::temporary(0o700).tempdir_in(home))
                .map_err(Error::io(folder))?,
            paths: names::safe_paths(members),
            created: 0,
        };
        staged.check_targets()?;
        uninterrupted(|| fs::create_dir(staged.root())).map_err(Error::io(folder))?;
        Ok(staged)
    }

    /// A name as a safe path, with a mark at the start of its last part, where no repair drops it.
    pub fn marked(name: &[u8], mark: &str) -> Vec<u8> {
        let path = names::clean(name);
        let (folders, last) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
        format!("{folders}{mark}{last}").into_bytes()
    }

    fn root(&self) -> PathBuf {
        self.staging.path().join("members")
    }

    fn check_targets(&self) -> Result<(), Error> {
        (self.paths.iter().filter(|_| self.merging))
            .try_for_each(|path| check_target(&self.folder, path, self.existing, &self.keep))
    }

    /// Creates the file of the next member in the list, which has this number.
    pub fn create_next(&mut self, member: usize) -> Result<File, Error> {
        self.created += 1;
        uninterrupted(|| create_member(&self.root(), member, &mut self.paths[self.created - 1]))
            .map_err(Error::io(&self.folder))
    }

    /// Puts the files in their places, and gives their paths from the top of the folder.
    pub fn commit(self) -> Result<Vec<String>, Error> {
        self.check_targets()?;
        uninterrupted(|| self.place())?;
        Ok(self.paths)
    }

    fn place(&self) -> Result<(), Error> {
        if !self.merging {
            return fs::rename(self.root(), &self.folder).map_err(Error::io(&self.folder));
        }
        for path in &self.paths {
            let target = self.folder.join(path);
            let made = fs::create_dir_all(output::parent(&target));
            made.and_then(|()| fs::rename(self.root().join(path), &target))
                .map_err(Error::io(&target))?;
        }
        Ok(())
    }
}

/// Refuses a path that leads through a link or a file, or that ends at something we may not replace.
fn check_target(
    folder: &Path,
    path: &str,
    existing: Existing,
    keep: &[PathBuf],
) -> Result<(), Error> {
    for (end, _) in path.match_indices('/') {
        let step = folder.join(&path[..end]);
        match step.symlink_metadata() {
            Ok(found) if found.is_dir() => {}
            Ok(_) => {
                let step = step.display();
                return Err(Error::Usage(format!(
                    "{step} already exists and is not a plain folder"
                )));
            }
            Err(_) => return Ok(()),
        }
    }
    let target = folder.join(path);
    if target.canonicalize().is_ok_and(|real| keep.contains(&real)) {
        return Err(Error::Usage(format!(
            "a member would replace {}, which is an input",
            target.display()
        )));
    }
    existing.check(&target)
}

/// Creates a member's file. A file system can refuse a name that looked safe, as one that ignores
/// case does, and then the member gets a plain numbered name.
fn create_member(root: &Path, member: usize, path: &mut String) -> std::io::Result<File> {
    let wanted = path.clone();
    for attempt in 0..super::MAX_MEMBERS as usize {
        let target = root.join(&*path);
        match fs::create_dir_all(output::parent(&target)).and_then(|()| File::create_new(&target)) {
            Err(error) if is_about_the_name(&error) => {
                *path = names::numbered(member, attempt, &wanted)
            }
            result => return result,
        }
    }
    Err(ErrorKind::InvalidFilename.into())
}

fn is_about_the_name(error: &std::io::Error) -> bool {
    use ErrorKind::{AlreadyExists, InvalidFilename, InvalidInput, IsADirectory, NotADirectory};
    matches!(
        error.kind(),
        AlreadyExists | InvalidFilename | InvalidInput | IsADirectory | NotADirectory
    )
}
