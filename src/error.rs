//! Why there is no grade. A wrong answer is never an error.

use std::fmt::Display;
use std::path::Path;

/// A value, or the reason why the grader can't give it.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a command or a grading could not be done.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The command, or what it was pointed at, can't be used.
    #[error("{0}")]
    Usage(String),
    /// The grader, the kata or the toolchain is at fault.
    #[error("{0}")]
    Fault(String),
    /// A newer save made the check needless.
    #[error("the check was cancelled")]
    Cancelled,
}

impl Error {
    /// The error that is shown in place of a panic.
    pub(crate) fn bug() -> Error {
        Error::Fault("the grader has a bug, which is not your fault; run it with RUST_BACKTRACE=1 and report what it prints".to_owned())
    }

    /// The exit code of a command that ends with this error.
    pub(crate) fn exit_code(&self) -> u8 {
        match self {
            Error::Usage(_) => 2,
            Error::Fault(_) | Error::Cancelled => 3,
        }
    }
}

/// Turns a failed file operation into an error that has its path and says what to do.
pub(crate) trait AtPath<T> {
    /// For a file that the user named.
    fn reading(self, path: &Path) -> Result<T>;
    /// For a file that the grader wrote itself.
    fn reading_back(self, path: &Path) -> Result<T>;
    fn writing(self, path: &Path) -> Result<T>;
}

impl<T, E: Display> AtPath<T> for std::result::Result<T, E> {
    fn reading(self, path: &Path) -> Result<T> {
        self.map_err(|why| {
            Error::Usage(format!("can't read {}: {why}; check the path and its permissions", path.display()))
        })
    }

    fn reading_back(self, path: &Path) -> Result<T> {
        self.reading(path).map_err(|error| Error::Fault(error.to_string()))
    }

    fn writing(self, path: &Path) -> Result<T> {
        self.map_err(|why| {
            let path = path.display();
            Error::Fault(format!("can't write {path}: {why}; check the permissions and the free disk space"))
        })
    }
}
