//! Rows in the target's shape: a column for each target, and a table inside a cell for each `each`.

use std::iter::Peekable;
use std::vec;

use fieldloom_engine::{Failure, MappedRow, Reject, Value};
use serde::{Deserialize, Serialize};

/// The trace shows a longer value whole.
const LONGEST_CELL: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// The target's path from the row, or from the item that holds it.
    pub name: String,
    /// The columns of its items, if it is filled by `each`.
    pub inner: Vec<Column>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    Absent,
    Null,
    /// For a target that failed, the value that it failed on.
    Text(String),
    Items(Vec<Vec<Cell>>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// With its indexes. `None` for the record as a whole.
    pub field: Option<String>,
    pub cause: String,
    pub message: String,
    pub is_warning: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub number: u64,
    pub line: u64,
    pub cells: Vec<Cell>,
    /// The failures, then the warnings.
    pub findings: Vec<Finding>,
    pub json: String,
    /// For a row from anywhere in the file: what it takes to run it again.
    pub reject: Option<Reject>,
}

pub(crate) fn clipped(text: &str) -> String {
    text.char_indices().nth(LONGEST_CELL).map_or_else(|| text.into(), |(cut, _)| format!("{}…", &text[..cut]))
}

pub(crate) fn columns(targets: &[String]) -> Vec<Column> {
    let mut top = Vec::new();
    targets.iter().for_each(|target| add_column(&mut top, target));
    top
}

/// A list comes just before the targets of its items.
fn add_column(columns: &mut Vec<Column>, target: &str) {
    match (target.split_once("[*]."), columns.last_mut()) {
        (Some((_, rest)), Some(list)) => add_column(&mut list.inner, rest),
        _ => columns.push(Column { name: target.into(), inner: Vec::new() }),
    }
}

impl Row {
    pub(crate) fn new(row: &MappedRow<'_>, columns: &[Column], with_json: bool) -> Self {
        let mut values = Values { written: row.fields().into_iter().peekable(), failures: row.failures };
        let finding = |failure: &Failure<'_>, is_warning| Finding {
            field: failure.field.clone(),
            cause: failure.cause().into(),
            message: failure.fault.message().into(),
            is_warning,
        };
        let warnings = row.warnings.iter().map(|warning| finding(warning, true));
        Self {
            number: row.number,
            line: row.line,
            cells: values.cells(columns, ""),
            findings: row.failures.iter().map(|failure| finding(failure, false)).chain(warnings).collect(),
            json: if with_json { indent(&row.to_json()) } else { String::new() },
            reject: None,
        }
    }

    pub fn passed(&self) -> bool {
        self.findings.iter().all(|finding| finding.is_warning)
    }

    /// The gravest finding on a field, or on anything inside it.
    pub fn finding(&self, field: &str) -> Option<&Finding> {
        let is_within =
            |own: &str| own.strip_prefix(field).is_some_and(|rest| rest.is_empty() || rest.starts_with(['[', '.']));
        self.findings.iter().find(|finding| finding.field.as_deref().is_some_and(is_within))
    }

    /// The cell of a field. `[*]` stands for the first item.
    pub fn cell(&self, columns: &[Column], field: &str) -> Option<&Cell> {
        find(columns, &self.cells, field)
    }
}

fn find<'c>(columns: &[Column], cells: &'c [Cell], field: &str) -> Option<&'c Cell> {
    columns.iter().zip(cells).find_map(|(column, cell)| match (field.strip_prefix(&column.name)?, cell) {
        ("", _) => Some(cell),
        (rest, Cell::Items(items)) => {
            let (index, rest) = rest.strip_prefix('[')?.split_once("].")?;
            find(&column.inner, items.get(index.parse().unwrap_or(0))?, rest)
        }
        _ => None,
    })
}

/// A row's values, which come in the order of the columns.
struct Values<'r> {
    written: Peekable<vec::IntoIter<(String, Value<'r>)>>,
    failures: &'r [Failure<'r>],
}

impl Values<'_> {
    fn cells(&mut self, columns: &[Column], prefix: &str) -> Vec<Cell> {
        columns.iter().map(|column| self.items(column, prefix).unwrap_or_else(|| self.leaf(column, prefix))).collect()
    }

    fn leaf(&mut self, column: &Column, prefix: &str) -> Cell {
        let is_its = |field: &str| field.strip_prefix(prefix) == Some(&column.name);
        let failure = self.failures.iter().find(|failure| failure.field.as_deref().is_some_and(is_its));
        let text = match self.written.next_if(|(field, _)| is_its(field)) {
            Some((_, Value::Null)) => return Cell::Null,
            Some((_, value)) => value.to_string(),
            None => failure.map(|failure| failure.fault.value().into()).unwrap_or_default(),
        };
        if text.is_empty() { Cell::Absent } else { Cell::Text(clipped(&text)) }
    }

    /// The items up to the last that has a value or a failure.
    fn items(&mut self, column: &Column, prefix: &str) -> Option<Cell> {
        let is_whole = |(field, _): &(String, _)| field.strip_prefix(prefix) == Some(&column.name);
        if column.inner.is_empty() || self.written.peek().is_some_and(is_whole) {
            return None;
        }
        let list = format!("{prefix}{}[", column.name);
        let index = |field: &str| field.strip_prefix(&list)?.split_once(']')?.0.parse::<usize>().ok();
        let last_failed = self.failures.iter().filter_map(|failure| index(failure.field.as_ref()?)).max();
        let mut items = Vec::new();
        while Some(items.len()) <= last_failed.max(self.written.peek().and_then(|(field, _)| index(field))) {
            items.push(self.cells(&column.inner, &format!("{list}{}].", items.len())));
        }
        (!items.is_empty()).then_some(Cell::Items(items))
    }
}

/// Lays compact JSON out on lines. Parsing it instead would lose its numbers' decimal places.
fn indent(json: &str) -> String {
    let (mut out, mut depth, mut in_string, mut is_escaped) = (String::new(), 0, false, false);
    let new_line = |out: &mut String, depth: usize| out.extend(["\n", &"  ".repeat(depth)]);
    for character in json.chars() {
        if !in_string && matches!(character, '}' | ']') {
            depth -= 1;
            new_line(&mut out, depth);
        }
        out.push(character);
        match character {
            '"' if !is_escaped => in_string = !in_string,
            _ if in_string => {}
            ':' => out.push(' '),
            ',' | '{' | '[' => {
                depth += usize::from(character != ',');
                new_line(&mut out, depth);
            }
            _ => {}
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    out
}
