use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why a file that ends too soon is malformed.
pub(crate) const CUT_SHORT: &str = "it is cut short";

/// The kinds of file that keyproof reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// A user's key or a file key.
    Key,
    /// A sealed file.
    Sealed,
    /// A proof.
    Proof,
    /// A Groth16 proving key.
    ProvingKey,
    /// A Groth16 verifying key.
    VerifyingKey,
    /// A file from `openssl enc`.
    Openssl,
    /// A file from `age`.
    Age,
    /// A [`WindowJob`](crate::WindowJob).
    Job,
    /// Some windows of a job, proved.
    Part,
}

impl FileKind {
    pub(crate) fn malformed(self, reason: impl Into<String>) -> Error {
        Error::Malformed {
            kind: self,
            reason: reason.into(),
        }
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Key => "key file",
            Self::Sealed => "sealed file",
            Self::Proof => "proof file",
            Self::ProvingKey => "proving key",
            Self::VerifyingKey => "verifying key",
            Self::Openssl => "OpenSSL file",
            Self::Age => "age file",
            Self::Job => "job file",
            Self::Part => "part of a proof",
        })
    }
}

/// Why something was refused. No message holds a key. Messages may hold file names as they came,
/// so escape them before they reach a terminal.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// A cipher, value or message was refused.
    #[error(transparent)]
    Cipher(#[from] keyproof_ciphers::Error),
    /// A circuit could not be built.
    #[error(transparent)]
    Circuit(#[from] keyproof_gadgets::Error),
    /// A file is not what it should be.
    #[error("not a valid {kind}: {reason}")]
    #[non_exhaustive]
    Malformed {
        /// What it should be.
        kind: FileKind,
        /// What is wrong with it.
        reason: String,
    },
    /// A file comes from a later release.
    #[error("this {0} was made by a newer keyproof; upgrade keyproof to read it")]
    Newer(FileKind),
    /// An output would replace a file.
    #[error("{} already exists; pass --force to replace it", .0.display())]
    Exists(PathBuf),
    /// The request makes no sense, or is past a stated limit.
    #[error("{0}")]
    Usage(String),
    /// The key or passphrase is not the right one.
    #[error("wrong key: {0}")]
    WrongKey(String),
    /// A sealed file's body does not have the digest in its header.
    #[error("the sealed file is damaged: its body does not match the digest in its header")]
    Damaged,
    /// A proof does not support what the verifier claims.
    #[error("the proof is not valid: {0}")]
    Rejected(String),
}

impl Error {
    /// Whether this is a verdict (a false proof, a wrong key, a failed check) and not bad input.
    pub fn is_verdict(&self) -> bool {
        matches!(self, Self::WrongKey(_) | Self::Damaged | Self::Rejected(_))
    }

    /// Whether a proof or a sealed file ends too soon, as a broken download does.
    #[doc(hidden)]
    pub fn is_cut_short(&self) -> bool {
        matches!(self, Self::Malformed { reason, .. } if reason == CUT_SHORT)
    }

    /// Names the file that an I/O error is about.
    #[doc(hidden)]
    pub fn io(path: &Path) -> impl Fn(io::Error) -> Self + '_ {
        move |source| Self::Io {
            path: path.to_owned(),
            source,
        }
    }
}
