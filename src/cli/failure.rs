use std::fmt::Display;

use keyproof::{ciphers, gadgets, provers};

pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a command did not succeed.
pub struct Failure {
    /// Whether something was found false or undecided (status 1), as opposed to unusable (status 2).
    pub is_verdict: bool,
    pub message: String,
}

impl Failure {
    pub fn usage(message: impl Display) -> Self {
        Self {
            is_verdict: false,
            message: message.to_string(),
        }
    }

    pub fn verdict(message: impl Display) -> Self {
        Self {
            is_verdict: true,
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
            is_verdict: error.is_verdict(),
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
