//! The [`Reader`] that both formats share, over whatever cuts their files into rows.

use std::ops::Range;

use encoding_rs::UTF_8;

use super::Dialect;
use super::document::Document;
use super::origin::Context;
use super::record::Current;
use super::source::Source;
use crate::format::Opened;
use crate::{
    Content, Input, Layout, Notice, Position, ReadError, Reader, Record, RecordFault, Selector, Settings, Start,
};

pub trait Rows: Sized + 'static {
    const DIALECT: Dialect;

    /// `replayed` is the lines that hold the one record wanted, in a text that lacks its trailers.
    fn open(
        source: Source,
        settings: &Settings,
        replayed: Option<Range<u64>>,
        document: &mut Document,
    ) -> Result<Self, ReadError>;

    /// Puts the next row in the document, if there is one.
    fn advance(&mut self, document: &mut Document) -> Result<bool, ReadError>;

    fn layout(&self) -> Layout;

    fn take_notices(&mut self) -> Vec<Notice>;

    fn position(&self) -> Position;

    fn is_divisible(&self) -> bool {
        false
    }

    fn read_part(&mut self, _start: Start, _end: u64) -> Result<Position, ReadError> {
        Err(ReadError::new("this file cannot be read in parts"))
    }
}

struct FileReader<R> {
    rows: R,
    current: Current,
}

/// Gives one record, which has been read already.
struct Replayer {
    current: Current,
    layout: Layout,
    unread: bool,
}

pub fn open<R: Rows>(input: Input, settings: &Settings, selectors: &[Selector]) -> Opened {
    let mut current = Current::new(R::DIALECT, selectors)?;
    let rows = R::open(Source::new(input, settings, R::DIALECT)?, settings, None, &mut current.document)?;
    Ok(Box::new(FileReader { rows, current }))
}

pub fn replay<R: Rows>(context: &str, raw: &str, settings: &Settings, selectors: &[Selector]) -> Opened {
    let Context { fault, before, after } = Context::parse(context);
    let (text, lines) = rejoin(before, raw, after, R::DIALECT);
    // Someone may have mended the characters that could not be decoded.
    let fault = fault.filter(|fault| fault.rule != "encoding" || text.contains(char::REPLACEMENT_CHARACTER));
    let decoded = Settings { encoding: Some(UTF_8), ..Settings::default() };
    let source = Source::new(Input::memory(text), &decoded, R::DIALECT)?;
    let mut current = Current::new(R::DIALECT, selectors)?;
    let mut layout = Layout::new(R::DIALECT.format(), UTF_8.name());
    let found = R::open(source, settings, Some(lines), &mut current.document).and_then(|mut rows| {
        layout = rows.layout();
        rows.advance(&mut current.document)
    });
    settle(&mut current.document, found, fault)?;
    Ok(Box::new(Replayer { current, layout, unread: true }))
}

/// The whole text, and the lines that the record takes in it.
fn rejoin(before: &str, raw: &str, after: &str, dialect: Dialect) -> (String, Range<u64>) {
    let mut lines = super::split::LineCount::default();
    let mut text = String::new();
    let [first, end, _] = [before, raw, after].map(|piece| {
        let start = text.len();
        if !piece.is_empty() {
            text.extend([piece, dialect.line_break()]);
        }
        lines.pass_all(&text.as_bytes()[start..]);
        lines.passed + 1
    });
    (text, first..end)
}

/// A record that failed as a whole fails again, even if its text gives no row.
fn settle(
    document: &mut Document,
    found: Result<bool, ReadError>,
    fault: Option<RecordFault>,
) -> Result<(), ReadError> {
    match (found, fault) {
        (Ok(true), None) => {}
        (Ok(true), fault) => document.row.fault = fault,
        (_, Some(fault)) => document.select_fault(fault, 1),
        (Err(error), None) => return Err(error),
        (Ok(false), None) => {
            let error = ReadError::new("the saved record is not of the kind that `source.record` names");
            return Err(error.hint("run the original file instead"));
        }
    }
    Ok(())
}

fn record(current: &Current) -> Record<'_> {
    let row = &current.document.row;
    let content = row.fault.as_ref().map_or(Content::Tree(current), |fault| Content::Broken(fault, None));
    Record { line: row.line, content, origin: current }
}

impl<R: Rows> Reader for FileReader<R> {
    fn next_record(&mut self) -> Result<Option<Record<'_>>, ReadError> {
        self.current.forget_items();
        Ok(self.rows.advance(&mut self.current.document)?.then(|| record(&self.current)))
    }

    fn layout(&self) -> Layout {
        self.rows.layout()
    }

    fn take_notices(&mut self) -> Vec<Notice> {
        self.rows.take_notices()
    }

    fn position(&self) -> Position {
        self.rows.position()
    }

    fn is_divisible(&self) -> bool {
        self.rows.is_divisible()
    }

    fn read_part(&mut self, start: Start, end: u64) -> Result<Position, ReadError> {
        self.rows.read_part(start, end)
    }
}

impl Reader for Replayer {
    fn next_record(&mut self) -> Result<Option<Record<'_>>, ReadError> {
        Ok(std::mem::take(&mut self.unread).then(|| record(&self.current)))
    }

    fn layout(&self) -> Layout {
        self.layout.clone()
    }

    fn take_notices(&mut self) -> Vec<Notice> {
        Vec::new()
    }

    fn position(&self) -> Position {
        Position::default()
    }
}
