//! Streams a sheet as comma-separated lines, one for each of its rows.

use std::io::{self, Read};

use self_cell::{MutBorrow, self_cell};

use super::archive::{Archive, Part, damaged};
use super::book::Book;
use super::cell::{NO_RESULT, write_error, write_text};
use super::dates::{DateSystem, write_iso};
use super::escapes::{code, decode_underscores};
use super::numbers::write_number;
use super::strings::{SharedStrings, read_rich_text};
use super::styles::NumberFormat;
use crate::ReadError;
use crate::flat::sample::MOST_COLUMNS;

const MOST_ROWS: u32 = 1 << 20;

self_cell!(
    struct OpenSheet {
        owner: MutBorrow<Archive>,
        #[not_covariant]
        dependent: Part,
    }
);

pub(super) struct SheetLines {
    sheet: OpenSheet,
    lines: Lines,
}

struct Lines {
    strings: SharedStrings,
    styles: Vec<NumberFormat>,
    dates: DateSystem,
    has_placeholder_results: bool,
    within: Within,
    /// The row and column, from 1, of the last cell read and the last written.
    place: (u32, u32),
    written: (u32, u32),
    /// The value saved in the cell being read.
    saved: Vec<u8>,
    text: Vec<u8>,
    /// How much of the text has been handed on.
    given: usize,
}

enum Within {
    Sheet,
    Rows,
    Row,
    Nothing,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number,
    SharedText,
    Text,
    Boolean,
    Error,
    IsoDate,
}

impl SheetLines {
    pub fn new(mut archive: Archive, book: &Book, path: &str) -> Result<Self, ReadError> {
        let lines = Lines {
            strings: book.strings(&mut archive)?,
            styles: book.styles(&mut archive)?,
            dates: book.dates,
            has_placeholder_results: book.has_placeholder_results,
            within: Within::Sheet,
            place: (0, 0),
            written: (1, 0),
            saved: Vec::new(),
            text: Vec::new(),
            given: 0,
        };
        let sheet = OpenSheet::try_new(MutBorrow::new(archive), |archive| archive.borrow_mut().stream(path))?;
        Ok(Self { sheet, lines })
    }
}

impl Read for SheetLines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let lines = &mut self.lines;
        if lines.given == lines.text.len() {
            lines.text.clear();
            lines.given = 0;
            let written = self.sheet.with_dependent_mut(|_, xml| lines.write(xml, buffer.len()));
            written
                .map_err(|error| io::Error::other(damaged(format!("{error}, near row {}", lines.place.0.max(1)))))?;
        }
        let read = (&lines.text[lines.given..]).read(buffer)?;
        lines.given += read;
        Ok(read)
    }
}

impl Lines {
    fn write(&mut self, xml: &mut Part<'_>, length: usize) -> io::Result<()> {
        while self.text.len() < length {
            match self.within {
                Within::Row if !xml.child()? => self.within = Within::Rows,
                Within::Row if xml.name() == b"c" => self.copy_cell(xml)?,
                Within::Row => xml.skip()?,
                Within::Rows if xml.child_named(b"row")? => self.start_row(xml)?,
                Within::Rows => self.within = Within::Sheet,
                Within::Sheet if xml.child_named(b"sheetData")? => self.within = Within::Rows,
                Within::Sheet => {
                    xml.finish()?;
                    self.within = Within::Nothing;
                }
                Within::Nothing => break,
            }
        }
        Ok(())
    }

    fn start_row(&mut self, xml: &Part<'_>) -> io::Result<()> {
        let row = match xml.attributes().find(|(name, _)| name == b"r") {
            Some((_, number)) => code(number, 10).ok_or_else(misplaced)?,
            None => self.place.0.saturating_add(1),
        };
        (self.place, self.within) = ((row, 0), Within::Row);
        Ok(())
    }

    #[inline]
    fn copy_cell(&mut self, xml: &mut Part<'_>) -> io::Result<()> {
        let (mut kind, mut style) = (Kind::Number, 0);
        self.place.1 = self.place.1.saturating_add(1);
        for attribute in xml.attributes() {
            match attribute {
                (b"r", reference) => self.place = place_of(reference, self.place.0).ok_or_else(misplaced)?,
                (b"s", index) => style = code(index.trim_ascii(), 10).unwrap_or(0) as usize,
                (b"t", name) => kind = Kind::named(name)?,
                _ => {}
            }
        }
        let (mut is_formula, mut has_value, mut is_inline) = (false, false, false);
        self.saved.clear();
        while xml.child()? {
            match xml.name() {
                b"v" if !is_inline => {
                    has_value = true;
                    xml.text(&mut self.saved)?;
                }
                b"is" => {
                    (has_value, is_inline) = (true, true);
                    self.saved.clear();
                    read_rich_text(xml, &mut self.saved)?;
                }
                name => {
                    is_formula |= name == b"f";
                    xml.skip()?;
                }
            }
        }
        if is_inline {
            kind = Kind::Text;
        } else if kind == Kind::Text {
            decode_underscores(&mut self.saved, 0);
        }
        if is_formula && !(has_value && self.is_result(kind)) {
            self.move_to_place()?;
            self.text.extend(NO_RESULT.as_bytes());
            return Ok(());
        }
        self.write_saved(kind, style)
    }

    fn is_result(&self, kind: Kind) -> bool {
        match (kind, self.saved.trim_ascii()) {
            (Kind::Text, _) => true,
            (Kind::Number, b"0") => !self.has_placeholder_results,
            (_, saved) => !saved.is_empty(),
        }
    }

    #[inline]
    fn write_saved(&mut self, kind: Kind, style: usize) -> io::Result<()> {
        if self.saved.is_empty() {
            return Ok(());
        }
        self.move_to_place()?;
        let (saved, out) = (self.saved.trim_ascii(), &mut self.text);
        match kind {
            Kind::Text => write_text(&self.saved, out),
            _ if saved.is_empty() => {}
            Kind::SharedText => {
                let text = code(saved, 10).and_then(|index| self.strings.get(index as usize));
                out.extend_from_slice(text.ok_or_else(|| io::Error::other("a cell's text is missing"))?);
            }
            Kind::Number => {
                write_number(saved, self.styles.get(style).unwrap_or(&NumberFormat::Plain), self.dates, out)
            }
            Kind::Boolean if saved == b"0" || saved.eq_ignore_ascii_case(b"false") => out.extend(b"false"),
            Kind::Boolean => out.extend(b"true"),
            Kind::Error => write_error(saved, out),
            Kind::IsoDate => write_iso(&String::from_utf8_lossy(saved), out).unwrap_or_else(|| write_text(saved, out)),
        }
        Ok(())
    }

    #[inline]
    fn move_to_place(&mut self) -> io::Result<()> {
        let (row, column) = self.place;
        if self.written >= self.place || row > MOST_ROWS || column as usize > MOST_COLUMNS {
            return Err(misplaced());
        }
        let (last_row, last_column) = std::mem::replace(&mut self.written, self.place);
        let first_column = if row == last_row { last_column.max(1) } else { 1 };
        (last_row..row).for_each(|_| self.text.push(b'\n'));
        (first_column..column).for_each(|_| self.text.push(b','));
        Ok(())
    }
}

impl Kind {
    #[inline]
    fn named(name: &[u8]) -> io::Result<Self> {
        Ok(match name {
            b"s" => Self::SharedText,
            b"n" | b"" => Self::Number,
            b"str" | b"inlineStr" => Self::Text,
            b"b" => Self::Boolean,
            b"e" => Self::Error,
            b"d" => Self::IsoDate,
            _ => return Err(io::Error::other("a cell is of an unknown type")),
        })
    }
}

/// The row and column of a reference such as `AB12`. One with no digits is in the current row.
#[inline]
fn place_of(reference: &[u8], current_row: u32) -> Option<(u32, u32)> {
    let (letters, digits) = reference.split_at(reference.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    let column = matches!(letters.len(), 1..=3)
        .then(|| letters.iter().fold(0, |sum, letter| sum * 26 + u32::from(letter.to_ascii_uppercase() - b'A' + 1)))?;
    Some((if digits.is_empty() { current_row } else { code(digits, 10)? }, column))
}

fn misplaced() -> io::Error {
    io::Error::other("a cell is out of order, or outside a sheet's bounds")
}
