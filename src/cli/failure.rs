use std::fmt::Display;
use std::io::ErrorKind::BrokenPipe;

use keyproof::{ciphers, gadgets, provers};

pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a command did not succeed.
pub struct Failure {
    pub status: Status,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    /// Something was found false or undecided.
    Verdict = 1,
    Unusable = 2,
    /// Nobody reads the output any more. A shell gives this status for SIGPIPE.
    ClosedPipe = 141,
}

impl Failure {
    pub fn usage(message: impl Display) -> Self {
        Self {
            status: Status::Unusable,
            message: message.to_string(),
        }
    }

    pub fn verdict(message: impl Display) -> Self {
        Self {
            status: Status::Verdict,
            message: message.to_string(),
        }
    }

    /// Names the file that a reader's complaint is about.
    pub fn reading(path: &std::path::Path) -> impl Fn(provers::Error) -> Self + '_ {
        move |error| match error {
            provers::Error::Malformed { .. } | provers::Error::Newer(_) => {
                Self::usage(format!("{}: {error}", path.display()))
            }
            other => other.into(),
        }
    }
}

impl From<provers::Error> for Failure {
    fn from(error: provers::Error) -> Self {
        Self {
            status: match &error {
                provers::Error::Io { source, .. } if source.kind() == BrokenPipe => {
                    Status::ClosedPipe
                }
                _ if error.is_verdict() => Status::Verdict,
                _ => Status::Unusable,
            },
            message: error.to_string(),
        }
    }
}

impl From<ciphers::Error> for Failure {
    fn from(error: ciphers::Error) -> Self {
        Self::usage(error)
    }
}

impl From<gadgets::Error> for Failure {
    fn from(error: gadgets::Error) -> Self {
        Self::usage(error)
    }
}
