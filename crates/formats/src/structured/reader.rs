//! The reader of a file: it hands out each batch's records in turn.

use encoding_rs::UTF_8;

use super::batches::{Batch, Batches};
use super::document::{Id, Span, Syntax, TOP};
use super::rows::{Rows, Rule};
use super::selection::{self, Reach};
use super::view::View;
use super::{choices, detect, fhir};
use crate::{Format, Input, Layout, Notice, Position, ReadError, Reader, Record, Selector, Settings, Start};

/// What the batch in hand still has to give.
enum Pending {
    /// The records from this index on.
    Records(usize),
    BrokenLine,
    Error(ReadError),
    Nothing,
}

pub(super) struct Stream {
    format: Format,
    settings: Settings,
    batches: Batches,
    rows: Rows,
    view: View,
    records: Vec<Id>,
    pending: Pending,
    notices: Vec<Notice>,
    /// A part does not know what the rest of the file holds.
    is_part: bool,
}

impl Stream {
    pub fn open(
        format: Format,
        mut input: Input,
        settings: &Settings,
        selectors: &[Selector],
    ) -> Result<Self, ReadError> {
        let start = detect::start(format, &mut input, settings)?;
        let mut stream = Self::unread(format, input, &start, settings, selectors)?;
        stream.read_batch()?;
        let document = &stream.view.document;
        let is_typeless = |top| !fhir::is_resource(document, top) && !document.node(top).is_open();
        let has_nodes = matches!(stream.pending, Pending::Records(_));
        if has_nodes
            && document.is_fhir
            && !stream.batches.is_lines
            && document.items(TOP).all(is_typeless)
            && !stream.records.is_empty()
        {
            let plain = if document.syntax == Syntax::Xml { Format::Xml } else { Format::Json };
            return Err(detect::wrong_format("the file is not FHIR: it names no `resourceType`", plain));
        }
        Ok(stream)
    }

    /// A top-level value or a broken line, which fails alone as it did in its file.
    pub fn of_rejected_line(
        format: Format,
        is_xml: bool,
        raw: &str,
        settings: &Settings,
        selectors: &[Selector],
    ) -> Result<Self, ReadError> {
        let syntax = if is_xml { Syntax::Xml } else { Syntax::Json };
        let start = detect::Start { syntax, encoding: UTF_8, is_lines: !is_xml, line_end: b'\n' };
        // A line that was too long to keep has no text, and must still be a record.
        let text = format!("{}\n", if raw.is_empty() { "?" } else { raw });
        Self::unread(format, Input::memory(text), &start, settings, selectors)
    }

    fn unread(
        format: Format,
        input: Input,
        start: &detect::Start,
        settings: &Settings,
        selectors: &[Selector],
    ) -> Result<Self, ReadError> {
        let selections = selection::bind(format, settings, selectors)?;
        let expressions = || selections.iter().flatten().map(|selection| &selection.expression);
        let rows = Rows::of(format, settings, expressions().map(selection::reach).max().unwrap_or(Reach::Record))?;
        let names = selection::names(format, expressions().chain(rows.expression()));
        let (batches, document) = Batches::new(format, input, start, names);
        Ok(Self {
            format,
            settings: settings.clone(),
            batches,
            rows,
            view: View::new(document, selections),
            records: Vec::new(),
            pending: Pending::Records(0),
            notices: Vec::new(),
            is_part: false,
        })
    }

    fn read_batch(&mut self) -> Result<(), ReadError> {
        self.records.clear();
        self.pending = Pending::Nothing;
        match self.batches.next(&mut self.view.document, &self.rows).map_err(|error| self.offer_record(error))? {
            Batch::Nodes => {
                self.view.start_batch(Span::new(self.batches.start, self.batches.end()));
                let found = self.rows.find(&self.view.document, self.view.memory.get_mut(), &mut self.records);
                self.pending = found.map_or_else(Pending::Error, |()| Pending::Records(0));
                if std::mem::take(&mut self.rows.has_empty_entry) {
                    self.notice_once(Notice {
                        message: "Bundle entries with no resource are not rows".into(),
                        line: None,
                    });
                }
            }
            Batch::Broken(span, fault) => {
                self.view.show_broken(span, fault);
                self.pending = Pending::BrokenLine;
            }
            Batch::End => {
                self.rows.notice_of_none().filter(|_| !self.is_part).into_iter().for_each(|it| self.notice_once(it))
            }
        }
        Ok(())
    }

    fn notice_once(&mut self, notice: Notice) {
        if !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }

    /// A document too large to be one record most likely has its rows inside it.
    #[cold]
    fn offer_record(&self, error: ReadError) -> ReadError {
        let is_whole = matches!(self.rows.rule, Rule::Top) && self.batches.has_refused_size;
        let start = is_whole.then(|| &self.view.document.text[self.batches.start..]);
        match start.and_then(|start| choices::likely_record(self.format, start)) {
            Some(record) => error.setting("record", record),
            None => error,
        }
    }

    /// The place in the text of the first record that is still to be given.
    fn unread_start(&self) -> Option<usize> {
        match self.pending {
            Pending::Records(0) if self.batches.is_lines && !self.records.is_empty() => Some(self.batches.start),
            Pending::Records(next) => self.records.get(next).map(|&id| self.view.document.node(id).span.start as usize),
            Pending::BrokenLine | Pending::Error(_) => Some(self.batches.start),
            Pending::Nothing => None,
        }
    }
}

impl Reader for Stream {
    fn next_record(&mut self) -> Result<Option<Record<'_>>, ReadError> {
        loop {
            match &mut self.pending {
                Pending::Records(next) if *next < self.records.len() => {
                    self.view.show(self.records[*next], self.batches.source.encoding);
                    *next += 1;
                    break;
                }
                Pending::Records(_) => self.read_batch()?,
                Pending::BrokenLine => {
                    self.pending = Pending::Records(0);
                    break;
                }
                Pending::Error(error) => return Err(error.clone()),
                Pending::Nothing => return self.batches.error.clone().map_or(Ok(None), Err),
            }
        }
        Ok(Some(self.view.record(self.batches.line(&self.view.document, self.view.start()))))
    }

    fn layout(&self) -> Layout {
        let record = match &self.rows.rule {
            Rule::Resources { of_type, .. } => of_type.clone(),
            _ => self.settings.record.clone(),
        };
        Layout { record, ..Layout::new(self.format, self.batches.source.encoding.name()) }
    }

    fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    fn position(&self) -> Position {
        self.batches.position(&self.view.document, self.unread_start())
    }

    /// Not until a record has been found: only a single pass can say that there is none, or settle the resource type.
    fn is_divisible(&self) -> bool {
        let is_at_boundary = match self.pending {
            Pending::Records(next) => next == 0 || next == self.records.len(),
            Pending::BrokenLine | Pending::Nothing => true,
            Pending::Error(_) => false,
        };
        is_at_boundary && self.rows.is_settled() && self.batches.is_divisible()
    }

    fn read_part(&mut self, start: Start, end: u64) -> Result<Position, ReadError> {
        self.records.clear();
        (self.pending, self.is_part) = (Pending::Records(0), true);
        self.batches.read_part(&mut self.view.document, &start, end)
    }
}
