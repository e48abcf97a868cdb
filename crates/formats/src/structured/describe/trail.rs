//! The way from a record to one of its values, spelt as a path and as the `each` of every group on the way.

use super::super::document::{Document, Id};
use super::super::evaluate::{Evaluator, Memory};
use super::super::path::{self, Expression};
use crate::{Format, Group, Usage};

#[derive(Default)]
pub(super) struct Hop {
    /// What leads to this node and its like: a name, `resolve()`, `%parent`.
    pub step: String,
    /// What then leads to this one.
    pub filter: String,
    pub node: Id,
    /// Words for the step, then for the filter.
    pub labels: Vec<String>,
    pub is_group: bool,
    /// The place of a given name or a street line, which is what gives it its meaning.
    pub position: Option<usize>,
}

pub(super) struct Speller<'s> {
    pub document: &'s Document,
    pub memory: &'s mut Memory,
}

impl Speller<'_> {
    pub fn path(&mut self, from: Id, hops: &[Hop]) -> String {
        let [before @ .., Hop { step, position: Some(position), .. }] = hops else { return join(hops) };
        let Some(holder) = before.last() else {
            return if *position == 0 { format!("{step}.first()") } else { format!("{step}[{position}]") };
        };
        // A position counts across all that a path has yielded, so one address is chosen before its second line is.
        let prefix = join(before);
        match (self.rank(&prefix, from, holder.node), position) {
            (0, 0) => format!("{prefix}.{step}.first()"),
            (0, _) => format!("{prefix}.first().{step}[{position}]"),
            (rank, _) => format!("{prefix}[{rank}].{step}[{position}]"),
        }
    }

    /// Where a node comes among those that a path yields.
    fn rank(&mut self, text: &str, from: Id, node: Id) -> usize {
        let Ok(Expression::Path(path)) = path::parse(text, Usage::Each, Format::Fhir, None) else { return 0 };
        Evaluator::new(self.document, self.memory).path(&path, from);
        self.memory.stack.iter().position(|&found| found == node).unwrap_or_default()
    }

    pub fn groups(&mut self, hops: &[Hop]) -> Vec<Group> {
        let (mut groups, mut start, mut labels) = (Vec::new(), 0, 0);
        for (index, hop) in hops.iter().enumerate() {
            if hop.is_group {
                let each = if start == index {
                    hop.step.clone()
                } else {
                    format!("{}.{}", join(&hops[start..index]), hop.step)
                };
                groups.push(Group { each, depth: labels + 1, path: self.path(hop.node, &hops[index + 1..]) });
                start = index + 1;
            }
            labels += hop.labels.len();
        }
        groups
    }
}

fn join(hops: &[Hop]) -> String {
    let spell = |hop: &Hop| match hop.filter.strip_prefix(".where(url=") {
        Some(url) if hop.step == "extension" => format!("extension({url}"),
        _ => format!("{}{}", hop.step, hop.filter),
    };
    if hops.is_empty() { "$this".into() } else { Vec::from_iter(hops.iter().map(spell)).join(".") }
}
