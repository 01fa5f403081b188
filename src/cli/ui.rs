//! Results go to standard output, and messages and progress to standard error. All text passes
//! through [`escape`] on the way.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use keyproof::provers::{Existing, Progress, Unit};
use serde_json::json;
use zeroize::Zeroizing;

use super::failure::Status;
use super::{Failure, Outcome, escape};

pub struct Ui {
    json: bool,
    force: bool,
    reported: AtomicBool,
    stdout_is_taken: AtomicBool,
    last_warning: Mutex<String>,
    bar: Mutex<Option<ProgressBar>>,
}

impl Ui {
    pub fn new(json: bool, force: bool) -> Self {
        Self {
            json,
            force,
            reported: AtomicBool::new(false),
            stdout_is_taken: AtomicBool::new(false),
            last_warning: Mutex::default(),
            bar: Mutex::new(None),
        }
    }

    /// Prints a command's result, once: the lines, or the JSON object.
    pub fn report(
        &self,
        lines: impl IntoIterator<Item: AsRef<str>>,
        json: impl serde::Serialize,
    ) -> Outcome {
        let mut printer = self.printer();
        match self.json {
            true => printer.json(&escape::json(&json)),
            false => (lines.into_iter()).for_each(|line| printer.line(line.as_ref())),
        }
        printer.finish()
    }

    pub fn wants_json(&self) -> bool {
        self.json
    }

    /// In place of [`report`](Self::report), for a result that may be too long for memory.
    pub fn printer(&self) -> Printer {
        self.set_bar(None);
        self.reported.store(true, Ordering::Relaxed);
        let out: Box<dyn Write> = match self.stdout_is_taken.load(Ordering::Relaxed) {
            true => Box::new(io::stderr().lock()),
            false => Box::new(io::stdout().lock()),
        };
        Printer {
            out: io::BufWriter::new(out),
            written: Ok(()),
        }
    }

    /// Tells the user something beside the result, unless it has just been said.
    pub fn warn(&self, message: impl AsRef<str>) {
        self.set_bar(None);
        if let Ok(mut last) = self.last_warning.lock()
            && *last != message.as_ref()
        {
            message.as_ref().clone_into(&mut last);
            say("warning", &last);
        }
    }

    pub fn existing(&self) -> Existing {
        if self.force {
            Existing::Replace
        } else {
            Existing::Refuse
        }
    }

    /// Gives standard output to a file's bytes. The report then goes to standard error.
    pub fn give_up_stdout(&self) -> Outcome {
        match self.stdout_is_taken.swap(true, Ordering::Relaxed) {
            true => Err(Failure::usage("only one output can be standard output")),
            false => Ok(()),
        }
    }

    /// Asks for a passphrase, on a terminal only.
    pub fn ask_secret(&self, prompt: &str) -> Outcome<Zeroizing<String>> {
        if !io::stdin().is_terminal() {
            return Err(Failure::usage(
                "--passphrase needs a terminal; use --passphrase-file",
            ));
        }
        self.set_bar(None);
        rpassword::prompt_password(prompt)
            .map(Zeroizing::new)
            .map_err(Failure::usage)
    }

    pub fn finish(self, outcome: Outcome) -> ExitCode {
        self.set_bar(None);
        let Err(failure) = outcome else {
            return ExitCode::SUCCESS;
        };
        if failure.status == Status::ClosedPipe {
            return ExitCode::from(failure.status as u8);
        }
        if self.json && !self.reported.load(Ordering::Relaxed) {
            _ = self.report([""; 0], json!({ "error": failure.message }));
        }
        say("error", &failure.message);
        ExitCode::from(failure.status as u8)
    }

    fn set_bar(&self, bar: Option<ProgressBar>) {
        if let Ok(mut current) = self.bar.lock()
            && let Some(old) = std::mem::replace(&mut *current, bar)
        {
            old.finish_and_clear();
        }
    }
}

pub struct Printer {
    out: io::BufWriter<Box<dyn Write>>,
    written: io::Result<()>,
}

impl Printer {
    pub fn line(&mut self, line: &str) {
        self.json(&escape::line(line));
    }

    /// Lines of JSON, from [`escape::json`].
    pub fn json(&mut self, lines: &str) {
        if self.written.is_ok() {
            self.written = writeln!(self.out, "{lines}");
        }
    }

    pub fn finish(mut self) -> Outcome {
        match self.written.and_then(|()| self.out.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure::usage(format!("standard output: {error}")))
            }
            _ => Ok(()),
        }
    }
}

impl Progress for Ui {
    fn begin(&self, stage: &'static str, total: u64, unit: Unit) {
        self.set_bar(None);
        if !io::stderr().is_terminal() {
            return;
        }
        let template = match unit {
            Unit::Bytes => "{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left",
            _ if total > 1 => "{msg} {wide_bar} {pos}/{len}, {eta} left",
            _ => "{msg} {spinner} {elapsed}",
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = ProgressBar::new(total)
            .with_style(style)
            .with_message(stage);
        bar.enable_steady_tick(Duration::from_millis(120));
        self.set_bar(Some(bar));
    }

    fn advance(&self, amount: u64) {
        if let Ok(bar) = self.bar.lock()
            && let Some(bar) = &*bar
        {
            bar.inc(amount);
        }
    }
}

fn say(kind: &str, message: &str) {
    _ = writeln!(io::stderr(), "{kind}: {}", escape::line(message));
}

/// Whether the complaint is about a stray value, which may be what someone typed after `--passphrase`.
fn may_quote_a_passphrase(error: &clap::Error) -> bool {
    use clap::error::{ContextKind, ErrorKind};
    let blamed = error.get(ContextKind::InvalidArg).map(ToString::to_string);
    let blamed = blamed.unwrap_or_default();
    match error.kind() {
        ErrorKind::TooManyValues => blamed == "--passphrase",
        ErrorKind::UnknownArgument => {
            !blamed.starts_with('-') && std::env::args_os().any(|word| word == "--passphrase")
        }
        _ => false,
    }
}

/// Prints clap's complaint, which may quote an argument.
pub fn usage_error(error: &clap::Error, json: bool) -> ExitCode {
    let text = match may_quote_a_passphrase(error) {
        true => "error: there is an argument too many. --passphrase takes no value, since others can see \
                 arguments: it asks for one, and --passphrase-file reads one".to_owned(),
        false => error.render().to_string(),
    };
    let complaint = text.split("\n\n").next().unwrap_or_default();
    _ = Ui::new(json, false).report(
        [""; 0],
        json!({ "error": complaint.trim_start_matches("error: ") }),
    );
    for line in text.lines() {
        _ = writeln!(io::stderr(), "{}", escape::line(line));
    }
    ExitCode::from(2)
}
