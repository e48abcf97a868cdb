//! The interface that every format's reader has.

use serde::{Deserialize, Serialize};

use crate::{Layout, Notice, ReadError, Record};

pub trait Reader {
    /// The next record, or `None` at the end of the file or of the part being read.
    fn next_record(&mut self) -> Result<Option<Record<'_>>, ReadError>;

    /// What was settled when the file was opened.
    fn layout(&self) -> Layout;

    /// The irregularities met since the last call.
    fn take_notices(&mut self) -> Vec<Notice>;

    /// Where the first unread record starts. For a reader that is not divisible, only the progress made.
    fn position(&self) -> Position;

    /// Whether [`Reader::read_part`] works, so that several readers can share this file.
    fn is_divisible(&self) -> bool {
        false
    }

    /// Moves to `start`, counts lines from 1 there, and stops at the first boundary at or past the byte `end`.
    /// Returns where it started. A part is right only if that is where the part before it stopped.
    fn read_part(&mut self, _start: Start, _end: u64) -> Result<Position, ReadError> {
        Err(ReadError::new("this file cannot be read in parts"))
    }
}

/// A boundary between records.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub byte: u64,
    /// Lines passed since the start of the file or of the part.
    pub lines: u64,
    /// Whatever else the reader carries across the boundary, such as an open batch's count.
    pub state: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Start {
    /// Where a reader of this file stopped.
    At(Position),
    /// The first likely boundary at or past this byte. A line break inside quotes makes the guess wrong.
    Near(u64),
}
