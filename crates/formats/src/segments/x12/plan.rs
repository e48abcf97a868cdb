//! What `source.record` means in one kind of transaction set.

use super::table::{Loop, LoopSet, Table, Trait};
use crate::ReadError;
use crate::segments::name::Name;

/// The record of a 270 or 271, which is no single loop.
pub const PATIENT: &str = "patient";

#[derive(Clone, Copy)]
pub struct Plan {
    pub table: &'static Table,
    /// The loops that are rows.
    pub rows: LoopSet,
    /// The loops that no row can see once the next of their kind has begun. Forgetting them keeps memory flat.
    pub transient: LoopSet,
    /// In a set with no loops, the segment that starts each row.
    pub row_segment: Option<Name>,
    /// Whether a subscriber with dependents is a row only if it has benefits of its own.
    pub by_patient: bool,
}

impl Plan {
    pub fn new(table: &'static Table, record: Option<&str>) -> Self {
        let defaults = table.loops.iter().filter(|it| it.is(Trait::Row)).count();
        let record = record.filter(|record| defaults < 2 || !record.eq_ignore_ascii_case(PATIENT));
        let rows = match record.map(|record| Name::new(&record.to_ascii_uppercase())) {
            Some(name) => table.select(|it| name.covers(it.name)),
            None => table.select(|it| it.is(Trait::Row) || defaults == 0),
        };
        let last_row = table.loops.iter().rposition(|it| rows.contains(it)).unwrap_or(0);
        let mut above_rows: Vec<Name> = Vec::new();
        for it in table.loops.iter().rev() {
            if rows.contains(it) || above_rows.contains(&it.name) {
                above_rows.extend(&it.parents);
            }
        }
        Self {
            table,
            rows,
            transient: table.select(|it| it.index > last_row || rows.contains(it) || above_rows.contains(&it.name)),
            row_segment: record.and_then(Name::parse_segment).filter(|&id| id != Name::ST && !table.has_loops()),
            by_patient: record.is_none() && defaults > 1,
        }
    }

    pub fn gives_rows(&self) -> bool {
        self.row_segment.is_some() || self.row_loop().is_some()
    }

    pub fn row_loop(&self) -> Option<&'static Loop> {
        self.table.loops.iter().find(|it| self.rows.contains(it))
    }

    /// The default record, as `source.record` would give it.
    pub fn default_record(&self) -> Option<String> {
        if self.by_patient { Some(PATIENT.into()) } else { self.row_loop().map(|it| it.name.to_string()) }
    }

    /// For a file in none of whose sets the record can occur.
    pub fn refusal(&self, record: &str) -> ReadError {
        if !self.table.has_loops() {
            return ReadError::new(format!("`source.record` is {record}, and this kind of set has no known loops"))
                .hint("use ST for the whole set, or the id of the segment that starts each row")
                .setting("record", "ST");
        }
        let typed = Name::parse_segment(record);
        let mut offered: Vec<_> = self.table.loops.iter().filter(|it| Some(it.trigger) == typed).collect();
        if offered.is_empty() {
            offered.extend(self.table.loops.iter().rev().filter(|it| it.is(Trait::Choice) || it.is(Trait::Row)));
        }
        let named: Vec<_> = offered.iter().map(|it| format!("{} ({})", it.name, it.label.to_lowercase())).collect();
        let error = ReadError::new(format!("`source.record` is {record}, which is no loop of the {}", self.table.set))
            .hint(format!("use {}", named.join(" or ")));
        offered.iter().fold(error, |error, it| error.setting("record", it.name.to_string()))
    }
}
