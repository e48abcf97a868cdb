//! What can go wrong in reading: with the whole file, with one record, or with a path.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The file cannot be read, or not any further.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ReadError {
    pub message: String,
    pub hint: Option<String>,
    /// Kept out of the message, because a part of a file counts lines from its own start.
    pub line: Option<u64>,
    /// Settings that might each mend it.
    pub settings: Vec<Setting>,
    /// Selectors that the file does not satisfy, each with the nearest headers that it has.
    pub unmatched: Vec<(usize, Vec<String>)>,
}

/// A key under `source` with a value for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    pub key: String,
    pub value: String,
}

impl ReadError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    pub fn line(mut self, line: u64) -> Self {
        self.line = Some(line);
        self
    }

    pub fn setting(mut self, key: &str, value: impl Into<String>) -> Self {
        self.settings.push(Setting { key: key.into(), value: value.into() });
        self
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(out, "line {line}: {}", self.message),
            None => out.write_str(&self.message),
        }
    }
}

impl std::error::Error for ReadError {}

impl From<std::io::Error> for ReadError {
    fn from(error: std::io::Error) -> Self {
        Self::new(format!("the file could not be read: {error}"))
    }
}

/// Why one record fails as a whole. Reading goes on with the next.
#[derive(Clone, Debug, PartialEq)]
pub struct RecordFault {
    /// One word that rejects show as the rule: `encoding`, `quote`, `cells`, `syntax`, `size`, `truncated`.
    pub rule: &'static str,
    /// The kind of fault in a few words, with nothing from the file: "has a quote that is never closed".
    pub cause: &'static str,
    /// The detail and the next step. It names no line.
    pub message: String,
}

/// An irregularity that the reader tolerated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notice {
    /// Goes into the summary, so it holds no value from the file, apart from counts. It names no line.
    pub message: String,
    pub line: Option<u64>,
}

/// A path that is not valid in its format.
#[derive(Clone, Debug, PartialEq)]
pub struct PathError {
    pub message: String,
    pub hint: Option<String>,
    /// Bytes of the path's text.
    pub span: Range<usize>,
}
