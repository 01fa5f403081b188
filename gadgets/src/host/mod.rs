//! What keyproof's crates share in dealing with the operating system.

mod input;
mod processes;
mod unfinished;

pub use input::{STANDARD_INPUT, open};
pub use processes::kill_descendants;
pub use unfinished::{Unfinished, abandon_all, scratch_folder, uninterrupted};
