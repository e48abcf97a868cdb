//! How a command ends.

use std::fmt::Display;
use std::io;
use std::path::Path;

use fieldloom_formats::ReadError;

/// A command ran to its end.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Clean,
    /// Rows or tests failed, or two mappings differ.
    Failures,
}

/// A command could not run or finish.
pub enum Stop {
    Error {
        message: String,
        place: Option<String>,
        hints: Vec<String>,
    },
    /// The reasons are already on standard error.
    Reported,
    /// Whoever read the output has had enough, as `head` does.
    ClosedPipe,
}

impl Stop {
    pub fn new(message: impl Into<String>) -> Self {
        Self::Error { message: message.into(), place: None, hints: Vec::new() }
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        if let Self::Error { hints, .. } = &mut self {
            hints.push(hint.into());
        }
        self
    }

    pub fn cannot_read(path: &Path, error: impl Display) -> Self {
        Self::new(format!("cannot read {}: {error}", path.display()))
    }

    pub fn cannot_write(path: &Path, error: impl Display) -> Self {
        Self::new(format!("cannot write {}: {error}", path.display()))
    }

    pub fn in_file(name: &str, error: ReadError) -> Self {
        let place = Some(error.line.map_or(name.into(), |line| format!("{name}:{line}")));
        Self::Error { message: error.message, place, hints: Vec::from_iter(error.hint) }
    }
}

impl From<fieldloom_workspace::Error> for Stop {
    fn from(error: fieldloom_workspace::Error) -> Self {
        Self::Error { message: error.to_string(), place: None, hints: Vec::from_iter(error.hint().map(String::from)) }
    }
}

/// For standard output, and for writers that name their file in their errors.
impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe { Self::ClosedPipe } else { Self::new(error.to_string()) }
    }
}
