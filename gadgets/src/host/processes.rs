//! Ends the programs that a process started.

use std::process::{Command, Stdio};

/// Ends its children and theirs. A process group of their own would be simpler, but would shield
/// them from the user's Ctrl-C.
pub fn kill_descendants(process: u32) {
    let mut stopped = Vec::new();
    let mut generation = vec![process.to_string()];
    // Each generation is stopped before the next is listed, so that it starts no more.
    while !generation.is_empty() {
        generation = children(&generation.join(","));
        signal("STOP", &generation);
        stopped.extend_from_slice(&generation);
    }
    signal("KILL", &stopped);
}

fn children(parents: &str) -> Vec<String> {
    let listing = Command::new("pgrep").args(["-P", parents]).output();
    let listing = listing.map(|listing| listing.stdout).unwrap_or_default();
    let listing = String::from_utf8_lossy(&listing);
    listing.split_whitespace().map(Into::into).collect()
}

/// It fails only for a process that has already gone.
fn signal(name: &str, processes: &[String]) {
    if !processes.is_empty() {
        let mut kill = Command::new("kill");
        _ = (kill
            .args(["-s", name])
            .args(processes)
            .stderr(Stdio::null()))
        .status();
    }
}
