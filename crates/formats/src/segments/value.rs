//! The values inside one segment, found only when they are asked for.

use bumpalo::Bump;

use super::Dialect;
use super::document::Document;
use super::escape::{INVALID_BYTES, unescape};
use super::name::Name;
use super::path::{Field, Part, Repetitions, Sieve, Test};
use super::split::{Delimiter, Delimiters, Span, may_hold, part, parts};
use crate::Cell;

/// A field of a segment, with the means to take it apart.
#[derive(Clone, Copy)]
pub struct FieldText<'d> {
    document: &'d Document,
    pub span: Span,
    pub delimiters: &'d Delimiters,
    /// It has at most components: no repetition, subcomponent or escape need be looked for.
    is_simple: bool,
}

/// For fields that hold delimiters as data: all of ISA, MSH-1 and MSH-2.
static UNSPLIT: Delimiters = Delimiters::NONE;

impl Document {
    /// A field, counted from 1. It is empty if the segment stops before it.
    #[inline]
    pub fn field(&self, segment: usize, number: usize) -> FieldText<'_> {
        let (id, span, delimiters) =
            (self.segments[segment].id, self.segments[segment].span, self.delimiters_of(segment));
        let declares = self.dialect == Dialect::Hl7 && id.declares_delimiters();
        let found = if declares && number == 1 {
            Some(Span { start: span.start + 3, end: span.end.min(span.start + 3 + delimiters.field.len()) })
        } else {
            part(self.text.as_bytes(), span, delimiters.field, number - usize::from(declares))
        };
        self.field_at(segment, number, found.unwrap_or_default())
    }

    #[inline]
    fn field_at(&self, segment: usize, number: usize, span: Span) -> FieldText<'_> {
        let id = self.segments[segment].id;
        let unsplit = match self.dialect {
            Dialect::X12 => id == Name::ISA,
            Dialect::Hl7 => number <= 2 && id.declares_delimiters(),
        };
        let delimiters = if unsplit { &UNSPLIT } else { self.delimiters_of(segment) };
        let finer = [delimiters.repetition, delimiters.subcomponent, delimiters.escape];
        FieldText { document: self, span, delimiters, is_simple: !may_hold(self.text.as_bytes(), span, finer) }
    }

    /// Every field with its number.
    pub fn fields(&self, segment: usize) -> impl Iterator<Item = (usize, FieldText<'_>)> {
        let declares = self.dialect == Dialect::Hl7 && self.segments[segment].id.declares_delimiters();
        let separator = declares.then(|| self.field(segment, 1).span);
        let rest = parts(self.text.as_bytes(), self.segments[segment].span, self.delimiters_of(segment).field).skip(1);
        (1..)
            .zip(separator.into_iter().chain(rest))
            .map(move |(number, span)| (number, self.field_at(segment, number, span)))
    }

    /// A value of the first repetition as it is written, trimmed: for codes and counts.
    pub fn code(&self, segment: usize, number: usize, part: Part) -> &str {
        let field = self.field(segment, number);
        field.code(field.first_repetition(), part)
    }

    pub fn segment_passes(&self, segment: usize, test: &Test) -> bool {
        let field = self.field(segment, test.field);
        let considered = if test.any_repetition { usize::MAX } else { 1 };
        field.repetitions().take(considered).any(|repetition| field.passes(repetition, test))
    }
}

impl<'d> FieldText<'d> {
    #[inline]
    fn part(&self, span: Span, delimiter: Delimiter, number: usize) -> Span {
        part(self.document.text.as_bytes(), span, delimiter, number - 1).unwrap_or_default()
    }

    pub fn split(&self, span: Span, delimiter: Delimiter) -> impl Iterator<Item = Span> + use<'d> {
        parts(self.document.text.as_bytes(), span, delimiter)
    }

    #[inline]
    pub fn first_repetition(&self) -> Span {
        if self.is_simple { self.span } else { self.part(self.span, self.delimiters.repetition, 1) }
    }

    #[inline]
    pub fn repetitions(&self) -> impl Iterator<Item = Span> + use<'d> {
        self.split(self.span, self.delimiters.repetition)
    }

    /// Visits the repetitions that a path chooses. Whatever it chooses of a null field is null.
    #[inline]
    pub fn choose(&self, field: &Field, mut visit: impl FnMut(Span)) {
        match &field.repetitions {
            Repetitions::Passing(filters) if !self.is_null(self.span) => {
                let mut sieve = Sieve::new(filters);
                self.repetitions().filter(|&span| sieve.passes(|test| self.passes(span, test))).for_each(visit);
            }
            _ => visit(self.first_repetition()),
        }
    }

    #[inline]
    pub fn is_null(&self, span: Span) -> bool {
        let bytes = span.bytes(self.document.text.as_bytes());
        bytes.first() == Some(&b'"') && self.document.dialect == Dialect::Hl7 && bytes.trim_ascii_end() == b"\"\""
    }

    /// Stops early at a null, which stands for every part below it.
    #[inline]
    fn locate(&self, repetition: Span, part: Part) -> Span {
        if self.is_null(repetition) {
            return repetition;
        }
        let component = self.part(repetition, self.delimiters.component, part.component);
        if self.document.dialect == Dialect::X12 || self.is_null(component) || self.is_simple && part.subcomponent == 1
        {
            return component;
        }
        self.part(component, self.delimiters.subcomponent, part.subcomponent)
    }

    pub fn code(&self, repetition: Span, part: Part) -> &'d str {
        self.locate(repetition, part).text(&self.document.text).trim()
    }

    #[inline]
    fn has_escape(&self, span: Span) -> bool {
        !self.is_simple && self.document.dialect == Dialect::Hl7 && self.part(span, self.delimiters.escape, 1) != span
    }

    #[inline]
    pub fn read(&self, repetition: Span, part: Part, arena: &'d Bump) -> Cell<'d> {
        self.cell(self.locate(repetition, part), arena)
    }

    /// The value of a span that has no parts.
    #[inline]
    pub fn cell(&self, span: Span, arena: &'d Bump) -> Cell<'d> {
        match span.text(&self.document.text) {
            "" => Cell::Absent,
            _ if self.is_null(span) => Cell::Null,
            text if self.has_escape(span) => self.unescaped(text, arena),
            text => Cell::Text(text),
        }
    }

    #[cold]
    fn unescaped(&self, text: &str, arena: &'d Bump) -> Cell<'d> {
        let mut plain = bumpalo::collections::String::with_capacity_in(text.len(), arena);
        match unescape(text, self.delimiters, self.document.escape_encoding, |piece| plain.push_str(piece)) {
            Some(()) => Cell::Text(plain.into_bump_str()),
            None => Cell::Error(INVALID_BYTES),
        }
    }

    pub fn passes(&self, repetition: Span, test: &Test) -> bool {
        let accepts = |text: &str| test.values.iter().any(|value| value == text.trim());
        let span = self.locate(repetition, test.part);
        let text = span.text(&self.document.text);
        if self.has_escape(span) {
            return matches!(self.unescaped(text, &Bump::new()), Cell::Text(plain) if accepts(plain));
        }
        accepts(text)
    }
}
