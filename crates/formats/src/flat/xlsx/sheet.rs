//! Streams a sheet as comma-separated lines, one for each of its rows.

use std::io::{self, Read};

use calamine::{Cell, CellErrorType, DataRef, XlsxCellReader, XlsxError};
use self_cell::{MutBorrow, self_cell};

use super::archive::{Tracked, Workbook, damaged};
use super::cell::{digit_pattern, write_cell};
use crate::ReadError;
use crate::flat::sample::MOST_COLUMNS;

const MOST_ROWS: u32 = 1 << 20;
const NO_RESULT: &str = "#NO RESULT (a formula that was never calculated: open and save the workbook in Excel)";

type CellReader<'w> = XlsxCellReader<'w, Tracked>;

self_cell!(
    struct OpenSheet {
        owner: MutBorrow<Workbook>,
        #[not_covariant]
        dependent: CellReader,
    }
);

pub(super) struct SheetLines {
    sheet: OpenSheet,
    lines: Lines,
}

#[derive(Default)]
struct Lines {
    /// For each style, up to the last that has one, the number format that adds leading zeros.
    patterns: Vec<Option<String>>,
    text: String,
    /// How much of the text has been handed on.
    given: usize,
    /// The row and column of the last cell written.
    last: Option<(u32, u32)>,
    is_finished: bool,
}

impl SheetLines {
    pub fn new(workbook: Workbook, name: &str) -> Result<Self, ReadError> {
        let sheet =
            OpenSheet::try_new(MutBorrow::new(workbook), |workbook| workbook.borrow_mut().worksheet_cells_reader(name))
                .map_err(damaged)?;
        let mut patterns: Vec<_> = sheet.with_dependent(|_, cells| {
            cells.styles().iter().map(|style| digit_pattern(&style.number_format.as_ref()?.format_code)).collect()
        });
        while patterns.pop_if(|pattern| pattern.is_none()).is_some() {}
        Ok(Self { sheet, lines: Lines { patterns, ..Lines::default() } })
    }
}

impl Read for SheetLines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let lines = &mut self.lines;
        if lines.given == lines.text.len() {
            lines.text.clear();
            lines.given = 0;
            self.sheet.with_dependent_mut(|_, cells| lines.write(cells, buffer.len()))?;
        }
        let read = (&lines.text.as_bytes()[lines.given..]).read(buffer)?;
        lines.given += read;
        Ok(read)
    }
}

impl Lines {
    fn write(&mut self, cells: &mut CellReader<'_>, length: usize) -> io::Result<()> {
        while self.text.len() < length && !self.is_finished {
            match self.next_cell(cells).map_err(|error| io::Error::other(damaged(error)))? {
                None => self.is_finished = true,
                Some((cell, _)) if matches!(cell.get_value(), DataRef::Empty | DataRef::SharedString("")) => {}
                Some((cell, style)) => {
                    self.move_to(cell.get_position())?;
                    write_cell(cell.get_value(), self.patterns.get(style).and_then(Option::as_deref), &mut self.text);
                }
            }
        }
        Ok(())
    }

    /// A cell and its style. The library gives the style or the formula, not both, and styles matter only for patterns.
    fn next_cell<'w>(&self, cells: &mut CellReader<'w>) -> Result<Option<(Cell<DataRef<'w>>, usize)>, XlsxError> {
        if !self.patterns.is_empty() {
            return cells.next_cell_with_style_id();
        }
        Ok(cells.next_cell_with_formula_metadata()?.map(|cell| match (cell.value, cell.formula) {
            (DataRef::Empty, Some(_)) => {
                (Cell::new(cell.pos, DataRef::Error(CellErrorType::Other(NO_RESULT.into()))), 0)
            }
            (value, _) => (Cell::new(cell.pos, value), 0),
        }))
    }

    fn move_to(&mut self, (row, column): (u32, u32)) -> io::Result<()> {
        if self.last >= Some((row, column)) || row >= MOST_ROWS || column as usize >= MOST_COLUMNS {
            return Err(io::Error::other(damaged("a cell is out of order, or outside a sheet's bounds")));
        }
        let (last_row, last_column) = self.last.replace((row, column)).unwrap_or_default();
        let commas = if row == last_row { column - last_column } else { column };
        self.text.extend(std::iter::repeat_n('\n', (row - last_row) as usize));
        self.text.extend(std::iter::repeat_n(',', commas as usize));
        Ok(())
    }
}
