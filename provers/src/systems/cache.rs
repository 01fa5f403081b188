//! The user's cache folder. Everything works without it, only more slowly.

use std::io::Write;
use std::path::PathBuf;

/// Where an entry is or would be.
pub(crate) fn path(name: &str) -> Option<PathBuf> {
    let chosen = std::env::var_os("KEYPROOF_CACHE").filter(|folder| !folder.is_empty());
    let folder = chosen
        .map(PathBuf::from)
        .or_else(|| Some(dirs::cache_dir()?.join("keyproof")))?;
    Some(folder.join(name))
}

/// Stores an entry if it can. The rename is atomic, so two runs at once do not collide.
pub(crate) fn store(name: &str, bytes: &[u8]) -> Option<()> {
    let path = path(name)?;
    let folder = path.parent()?;
    std::fs::create_dir_all(folder).ok()?;
    let mut file = tempfile::NamedTempFile::new_in(folder).ok()?;
    file.write_all(bytes).ok()?;
    file.persist(&path).ok().map(drop)
}
