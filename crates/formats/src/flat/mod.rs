//! Files of rows and columns.

use crate::Cell;
use crate::format::{Driver, UNSUPPORTED};

pub(crate) const CSV: Driver = UNSUPPORTED;
pub(crate) const FIXED_WIDTH: Driver = UNSUPPORTED;
pub(crate) const XLSX: Driver = UNSUPPORTED;

/// The cells of one flat record.
#[derive(Clone, Copy)]
pub struct Row<'r> {
    cells: &'r [Cell<'r>],
}

impl<'r> Row<'r> {
    /// The cell that a selector reads.
    #[inline]
    pub fn cell(&self, selector: usize) -> Cell<'r> {
        self.cells.get(selector).copied().unwrap_or(Cell::Absent)
    }

    /// The cell in a column, counted from 0.
    pub fn column(&self, column: usize) -> Cell<'r> {
        self.cell(column)
    }
}
