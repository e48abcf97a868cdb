//! Rows in the target's shape: a column for each target, and a table inside a cell for each `each`.

use std::collections::BTreeMap;

use fieldloom_engine::{Failure, MappedRow, Value};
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
}

pub(super) fn columns(targets: &[String]) -> Vec<Column> {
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
    pub(super) fn new(row: &MappedRow<'_>, columns: &[Column], with_json: bool) -> Self {
        let text = |text: &str| match text.char_indices().nth(LONGEST_CELL) {
            Some((cut, _)) => Cell::Text(format!("{}…", &text[..cut])),
            None if text.is_empty() => Cell::Absent,
            None => Cell::Text(text.into()),
        };
        let failed =
            row.failures.iter().filter_map(|failure| Some((failure.field.clone()?, text(failure.fault.value()))));
        let written = |(field, value): (String, Value<'_>)| {
            (field, if value == Value::Null { Cell::Null } else { text(&value.to_string()) })
        };
        let mut values = failed.chain(row.fields().into_iter().map(written)).collect();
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
            cells: cells(columns, "", &mut values),
            findings: row.failures.iter().map(|failure| finding(failure, false)).chain(warnings).collect(),
            json: if with_json { indent(&row.to_json()) } else { String::new() },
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

fn cells(columns: &[Column], prefix: &str, values: &mut BTreeMap<String, Cell>) -> Vec<Cell> {
    let cell = |column: &Column| {
        let field = format!("{prefix}{}", column.name);
        match if column.inner.is_empty() { 0 } else { item_count(&field, values) } {
            0 => values.remove(&field).unwrap_or(Cell::Absent),
            count => Cell::Items(
                (0..count).map(|index| cells(&column.inner, &format!("{field}[{index}]."), values)).collect(),
            ),
        }
    };
    columns.iter().map(cell).collect()
}

fn item_count(list: &str, values: &BTreeMap<String, Cell>) -> usize {
    let start = format!("{list}[");
    let inside = values.range(start.clone()..).map_while(|(field, _)| field.strip_prefix(&start));
    inside.filter_map(|rest| rest.split_once(']')?.0.parse::<usize>().ok()).max().map_or(0, |last| last + 1)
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
