//! Opens a sealed file into a folder.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::{Body, Part, Unlocked, names};
use crate::files::output;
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

/// What [`Unlocked::extract`] may do to a folder that already holds files.
#[derive(Clone, Debug, Default)]
pub struct ExtractOptions {
    existing: Existing,
    protected: Vec<PathBuf>,
}

impl ExtractOptions {
    /// Replaces nothing.
    pub fn new() -> Self {
        Self::default()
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
    /// Writes every member under `folder`, which is made if need be, and nothing outside it.
    /// Returns the members that could not have their own names.
    ///
    /// No content is decrypted until the whole body has passed its check, and none appears in the
    /// folder until it has passed again as it was decrypted.
    pub fn extract(
        &self,
        folder: impl AsRef<Path>,
        options: &ExtractOptions,
        progress: &dyn Progress,
    ) -> Result<Vec<Renamed>, Error> {
        let folder = folder.as_ref();
        let names = self.names(progress)?;
        let mut paths = names::safe_paths(&names);
        let merging = folder.symlink_metadata().is_ok();
        let keep: Vec<_> = (options.protected.iter().map(PathBuf::as_path))
            .chain(self.file.source.on_disk())
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        let check_targets = |paths: &[String]| {
            paths
                .iter()
                .filter(|_| merging)
                .try_for_each(|path| check_target(folder, path, options.existing, &keep))
        };
        if merging && !folder.is_dir() {
            return Err(Error::Usage(format!(
                "{} exists and is not a folder",
                folder.display()
            )));
        }
        check_targets(&paths)?;

        let home = if merging {
            folder
        } else {
            output::parent(folder)
        };
        fs::create_dir_all(home).map_err(Error::io(home))?;
        let staging = output::temporary(0o700)
            .tempdir_in(home)
            .map_err(Error::io(folder))?;
        let staged = staging.path().join("members");
        fs::create_dir(&staged).map_err(Error::io(folder))?;
        let mut body = Body::open(self.file, "opening", progress)?;
        for (member, path) in paths.iter_mut().enumerate() {
            let mut file = create_member(&staged, member, path).map_err(Error::io(folder))?;
            let (stream, key) = (
                self.file.stream(member, Part::Content)?,
                self.member_cipher(member)?,
            );
            body.decrypt(&stream, &key, |piece| {
                file.write_all(piece).map_err(Error::io(folder))
            })?;
        }
        body.finish()?;

        if merging {
            check_targets(&paths)?;
            for path in &paths {
                let target = folder.join(path);
                let made = fs::create_dir_all(output::parent(&target));
                made.and_then(|()| fs::rename(staged.join(path), &target))
                    .map_err(Error::io(&target))?;
            }
        } else {
            fs::rename(&staged, folder).map_err(Error::io(folder))?;
        }
        let members = names.into_iter().zip(paths).enumerate();
        let renamed = members.filter(|(_, (name, path))| name != path.as_bytes());
        Ok(renamed
            .map(|(member, (name, path))| Renamed { member, name, path })
            .collect())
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
