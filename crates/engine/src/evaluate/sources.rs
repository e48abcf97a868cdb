//! The value of a source, and of the chain after it.

use bumpalo::collections::Vec as ArenaVec;
use fieldloom_formats::Cell;

use super::fit::one_value;
use super::{Evaluated, Evaluator, Frame, Scope};
use crate::plan::{Callee, Each, EachBody, Expression, Reading, Source};
use crate::{Fault, Value};

impl<'m: 'a, 'a> Evaluator<'_, 'm, 'a> {
    #[inline(always)]
    pub(super) fn expression(&mut self, expression: &'m Expression, frame: &Frame<'_, 'm, 'a>) -> Evaluated<Value<'a>> {
        let mut value = self.source(&expression.source, frame)?;
        for step in &expression.steps {
            let outcome = match &step.callee {
                Callee::Built(built) => built.apply(value, self.arena).map_err(Some),
                Callee::Variable(call) => self.variable_step(call, value, frame),
            };
            if self.memory.trace.is_some() {
                self.trace_step(step, &outcome);
            }
            value = outcome.map_err(|stop| stop.map(|fault| fault.in_rule(step.name)))?;
        }
        Ok(value)
    }

    #[inline(always)]
    pub(super) fn source(&mut self, source: &'m Source, frame: &Frame<'_, 'm, 'a>) -> Evaluated<Value<'a>> {
        let outcome = match (source, &frame.scope) {
            (Source::Selector(reading), Scope::Row(row)) => self.cell(row.cell(reading.selector), *reading),
            _ => self.other_source(source, frame),
        };
        if self.memory.trace.is_some() {
            self.trace_source(source, &outcome);
        }
        outcome
    }

    fn other_source(&mut self, source: &'m Source, frame: &Frame<'_, 'm, 'a>) -> Evaluated<Value<'a>> {
        match source {
            Source::Selector(reading) => self.read(*reading, frame.scope),
            Source::Constant(constant) => Ok(constant.value()),
            Source::Field { levels_out, place, .. } => {
                let outward = std::iter::successors(Some(frame), |frame| Some(frame.outer?.0)).nth(*levels_out);
                self.field(place, outward.unwrap_or(frame))
            }
            Source::Link { link, column, keys, takes_exponent } => {
                self.linked(*link, *column, keys, *takes_exponent, frame)
            }
            Source::FileName => Ok(Value::text(&self.job.facts.file_name)),
            Source::RowNumber => Ok(Value::Number(self.row_number.into())),
            Source::Today => Ok(Value::Date(self.job.facts.today)),
            Source::Several(sources) => {
                let mut items = ArenaVec::with_capacity_in(sources.len(), self.arena);
                for source in sources {
                    match self.source(source, frame)? {
                        Value::List(more) => items.extend_from_slice(more),
                        value => items.push(value),
                    }
                }
                Ok(Value::List(items.into_bump_slice()))
            }
            Source::Inline { when: Some(when), .. } if !self.condition(when, frame)? => Ok(Value::Absent),
            Source::Inline { expression, .. } => self.expression(expression, frame),
            Source::Each(each) => self.each(each, frame),
        }
    }

    pub(crate) fn read(&mut self, reading: Reading, scope: Scope<'a>) -> Evaluated<Value<'a>> {
        match scope {
            Scope::Row(row) => self.cell(row.cell(reading.selector), reading),
            Scope::Cells(cells) => self.cell(cells[reading.selector], reading),
            Scope::Group(rows) => self.shared_cell(rows, reading),
            Scope::Node(tree, node) => {
                self.cells.clear();
                tree.values(reading.selector, node, self.arena, &mut self.cells);
                self.gathered_cells(reading)
            }
            Scope::Given(given) => {
                self.cells.clear();
                self.cells.extend(given[reading.selector].iter().map(|constant| match constant.value() {
                    Value::Null => Cell::Null,
                    value => Cell::Text(value.to_text(self.arena)),
                }));
                self.gathered_cells(reading)
            }
        }
    }

    fn gathered_cells(&mut self, reading: Reading) -> Evaluated<Value<'a>> {
        if self.cells.len() <= 1 {
            return self.cell(self.cells.first().copied().unwrap_or(Cell::Absent), reading);
        }
        let arena = self.arena;
        Ok(Value::List(arena.alloc_slice_try_fill_with(self.cells.len(), |at| self.cell(self.cells[at], reading))?))
    }

    /// The one value that a group's rows have, empty cells aside.
    fn shared_cell(&mut self, rows: &[&[Cell<'a>]], reading: Reading) -> Evaluated<Value<'a>> {
        let mut shared = Value::Absent;
        for cells in rows {
            let value = self.cell(cells[reading.selector], reading)?;
            if shared.is_empty() {
                shared = value;
            } else if !value.is_empty() && value != shared {
                let detail = format!("another row has {}; to keep both, read it inside `each: rows`", value.quoted());
                return Err(Some(
                    Fault::new(shared, "is not the same in all of the group's rows").detail(detail).in_rule("groupBy"),
                ));
            }
        }
        Ok(shared)
    }

    #[inline(always)]
    fn cell(&mut self, cell: Cell<'a>, reading: Reading) -> Evaluated<Value<'a>> {
        let value = cell_value(cell, reading.trim, self.is_csv && !reading.takes_exponent)?;
        self.memory.seen[reading.selector][usize::from(!matches!(value, Value::Absent))] = true;
        Ok(value)
    }

    fn linked(
        &mut self,
        link: usize,
        column: usize,
        keys: &'m [Source],
        takes_exponent: bool,
        frame: &Frame<'_, 'm, 'a>,
    ) -> Evaluated<Value<'a>> {
        let mut parts = ArenaVec::with_capacity_in(keys.len(), self.arena);
        for key in keys {
            let key = self.source(key, frame)?;
            parts.push(one_value(key.items())?.to_text(self.arena));
        }
        let table = &self.job.links[link];
        Ok(cell_value(table.cell(&parts, column), true, table.is_csv && !takes_exponent)?)
    }

    fn each(&mut self, each: &'m Each, frame: &Frame<'_, 'm, 'a>) -> Evaluated<Value<'a>> {
        let mut items = ArenaVec::new_in(self.arena);
        for scope in self.matches(each.over, frame.scope) {
            let matched = Frame { scope: *scope, ..*frame };
            if let Some(filter) = &each.filter
                && !self.condition(filter, &matched)?
            {
                continue;
            }
            match &each.body {
                EachBody::Values(source) => items.extend_from_slice(self.source(source, &matched)?.items()),
                EachBody::Items { slot, rules } => {
                    let target = &frame.level.targets[*slot];
                    let Some(level) = &target.items else { continue };
                    let outer = Some((frame, target.path.as_str(), items.len()));
                    let slots = self.fill(rules, level, *scope, outer);
                    self.require(&level.requirements, &Frame { scope: *scope, level, slots, outer });
                    items.push(Value::Item(slots));
                }
            }
        }
        Ok(Value::List(items.into_bump_slice()))
    }

    fn matches(&self, over: Option<usize>, scope: Scope<'a>) -> &'a [Scope<'a>] {
        match (scope, over) {
            (Scope::Group(rows), _) => self.arena.alloc_slice_fill_iter(rows.iter().map(|cells| Scope::Cells(cells))),
            (Scope::Node(tree, from), Some(selector)) => {
                let mut nodes = Vec::new();
                tree.nodes(selector, from, &mut nodes);
                self.arena.alloc_slice_fill_iter(nodes.into_iter().map(|node| Scope::Node(tree, node)))
            }
            _ => std::slice::from_ref(self.arena.alloc(scope)),
        }
    }
}

#[inline(always)]
fn cell_value(cell: Cell<'_>, trims: bool, refuses_exponent: bool) -> Result<Value<'_>, Fault> {
    match cell {
        Cell::Text(text) => {
            let text = if trims { trim(text) } else { text };
            if refuses_exponent && looks_rounded(text) { Err(rounded(text)) } else { Ok(Value::text(text)) }
        }
        Cell::Absent => Ok(Value::Absent),
        Cell::Null => Ok(Value::Null),
        Cell::Error(message) => Err(unreadable(message)),
    }
}

#[cold]
fn unreadable(message: &str) -> Fault {
    Fault::new(Value::Absent, "cannot be read as a value").worded(message.into()).in_rule("source")
}

#[cold]
pub(crate) fn rounded(text: &str) -> Fault {
    let detail = "its last digits are lost, so ask for the file as it was before it was opened; if it is a quantity, add `parseNumber`";
    Fault::new(Value::Text(text), "has been rounded by a spreadsheet").detail(detail).in_rule("source")
}

#[inline(always)]
pub(crate) fn trim(text: &str) -> &str {
    match text.as_bytes() {
        [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => text,
        _ => text.trim(),
    }
}

/// Whether this is a long number as a spreadsheet saves it: `1.23E+11`, `1,23E+11` or `4E+11`.
#[inline(always)]
pub(crate) fn looks_rounded(text: &str) -> bool {
    #[cold]
    fn has_exponent_form(text: &str) -> bool {
        let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        text.split_once("E+").or_else(|| text.split_once("e+")).is_some_and(|(mantissa, exponent)| {
            is_digits(exponent) && mantissa.trim_start_matches('-').splitn(2, ['.', ',']).all(is_digits)
        })
    }
    matches!(text.as_bytes(), [.., a, b, c, _] if (*a == b'+') | (*b == b'+') | (*c == b'+')) && has_exponent_form(text)
}
