//! The temporary files and folders of this process, which an interrupted command must remove.

use std::fs::{self, File};
use std::io;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempDir;

static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn paths() -> MutexGuard<'static, Vec<PathBuf>> {
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A temporary file or folder. It is locked while it lives, which tells it from one that a killed
/// process left.
#[derive(Debug)]
pub struct Unfinished<T> {
    temporary: T,
    _listed: Listed,
}

#[derive(Debug)]
struct Listed {
    path: PathBuf,
    _lock: Option<File>,
}

impl<T: AsRef<Path>> Unfinished<T> {
    /// `make` creates it, and `T` removes it when dropped.
    pub fn new(make: impl FnOnce() -> io::Result<T>) -> io::Result<Self> {
        let mut paths = paths();
        let temporary = make()?;
        let path = temporary.as_ref().to_owned();
        paths.push(path.clone());
        // Elsewhere a lock would bar our own writes.
        let _lock = File::open(&path)
            .ok()
            .filter(|file| cfg!(unix) && file.try_lock().is_ok());
        let _listed = Listed { path, _lock };
        Ok(Self { temporary, _listed })
    }

    /// Puts it in its place, [`uninterrupted`].
    pub fn finish<R>(self, place: impl FnOnce(T) -> R) -> R {
        uninterrupted(|| place(self.temporary))
    }
}

impl<T> Deref for Unfinished<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.temporary
    }
}

impl<T> DerefMut for Unfinished<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.temporary
    }
}

impl Drop for Listed {
    fn drop(&mut self) {
        paths().retain(|path| *path != self.path);
    }
}

/// A folder for outside programs to work in. It is private, since it will hold the user's design.
pub fn scratch_folder() -> io::Result<Unfinished<TempDir>> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    Unfinished::new(|| builder.prefix("keyproof-").tempdir())
}

/// Runs a short step that creates a file or a process, wholly before [`abandon_all`] or never. The
/// step must not make or drop an [`Unfinished`].
pub fn uninterrupted<R>(step: impl FnOnce() -> R) -> R {
    let _paths = paths();
    step()
}

/// For a process that is about to end: ends its children, and removes all that is unfinished. Any
/// thread that would make more then waits for ever.
pub fn abandon_all() {
    let paths = paths();
    super::kill_descendants(std::process::id());
    for path in paths.iter() {
        _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
    }
    std::mem::forget(paths);
}
