//! The audit's refusals.

/// Why a file cannot be audited.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file does not start as an `.r1cs` file does.
    #[error("not an .r1cs file: it does not start with \"r1cs\"")]
    NotR1cs,
    /// The file is in this later version of the format.
    #[error("version {0} of the .r1cs format is newer than this keyproof reads; upgrade keyproof")]
    NewerVersion(u32),
    /// The file breaks the format.
    #[error("damaged .r1cs file: {0}")]
    Malformed(String),
    /// The file is past a limit, or uses a feature that the audit does not have.
    #[error("the audit does not take {0}")]
    Unsupported(String),
    /// There is nothing whose uniqueness could be proved.
    #[error(
        "the system has no outputs, so there is nothing to prove; declare its results as output signals"
    )]
    NoOutputs,
}

pub fn malformed<T>(reason: impl Into<String>) -> Result<T, Error> {
    Err(Error::Malformed(reason.into()))
}

pub fn unsupported<T>(what: impl Into<String>) -> Result<T, Error> {
    Err(Error::Unsupported(what.into()))
}
