//! The top of `--help`, with the commands grouped by the job that they serve.

use std::fmt::Write;

#[rustfmt::skip]
const JOBS: [(&str, &[&str]); 5] = [
    ("Disclose and verify", &["keygen", "seal", "challenge", "disclose", "verify", "prove", "open", "inspect", "file-key", "windows"]),
    ("Use a gadget in circom, arkworks or halo2", &["export", "setup", "audit", "encrypt", "decrypt", "mac"]),
    ("Check a core", &["check"]),
    ("Count and compare ciphers", &["ciphers", "count", "sbox", "rounds"]),
    ("Other", &["completions"]),
];

/// clap can put options under headings, but not commands.
pub fn grouped(all: clap::Command) -> clap::Command {
    let mut text = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for (job, names) in JOBS {
        _ = writeln!(text, "\n{job}:");
        for name in names {
            let about = all.find_subcommand(name).and_then(clap::Command::get_about);
            _ = writeln!(text, "  {name:12} {}", about.expect("it is a command"));
        }
    }
    all.help_template(text + "\nOptions:\n{options}{after-help}")
}
