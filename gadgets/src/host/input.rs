//! Opens input files, of which standard input is one.

use std::fs::File;
use std::io;
use std::path::Path;

/// The path of standard input, on every system.
pub const STANDARD_INPUT: &str = "/dev/stdin";

/// As [`File::open`]. Standard input is taken over, since Windows has no path for it and a socket
/// cannot be opened by its path.
pub fn open(path: &Path) -> io::Result<File> {
    #[cfg(any(unix, windows))]
    if path == Path::new(STANDARD_INPUT) {
        #[cfg(unix)]
        let own = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
        #[cfg(windows)]
        let own = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
        let mut file = File::from(own?);
        if file.metadata()?.is_file() {
            io::Seek::rewind(&mut file)?;
        }
        return Ok(file);
    }
    File::open(path)
}
