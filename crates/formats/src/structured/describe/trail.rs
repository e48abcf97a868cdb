//! The way from a record to one of its values, spelt as a path and as the `each` of every group on the way.

use foldhash::HashMap;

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
    /// The place of a given name, a street line or a row's cell, which is what gives it its meaning.
    pub position: Option<usize>,
}

pub(super) struct Speller<'s> {
    document: &'s Document,
    pub memory: &'s mut Memory,
    /// What paths that have been spelt yield from a node.
    yields: HashMap<(String, Id), Vec<Id>>,
}

impl<'s> Speller<'s> {
    pub fn new(document: &'s Document, memory: &'s mut Memory) -> Self {
        Self { document, memory, yields: HashMap::default() }
    }

    pub fn path(&mut self, from: Id, hops: &[Hop]) -> String {
        let (mut path, mut holder) = (String::new(), from);
        for hop in hops {
            // A position counts across all that a path has yielded, so one address is chosen before its second line is.
            match hop.position.filter(|_| !path.is_empty()).map(|position| (self.rank(&path, from, holder), position)) {
                None | Some((0, 0)) => {}
                Some((0, _)) => path.push_str(".first()"),
                Some((rank, _)) => path.push_str(&format!("[{rank}]")),
            }
            path.extend((!path.is_empty()).then_some('.'));
            path.push_str(&hop.spelt());
            holder = hop.node;
        }
        if hops.is_empty() { "$this".into() } else { path }
    }

    /// Where a node comes among those that a path yields.
    fn rank(&mut self, text: &str, from: Id, node: Id) -> usize {
        let format = if self.document.is_fhir { Format::Fhir } else { Format::Json };
        let yielded = self.yields.entry((text.into(), from)).or_insert_with(|| {
            let mut evaluator = Evaluator::new(self.document, self.memory);
            if let Ok(Expression::Path(path)) = path::parse(text, Usage::Each, format, None) {
                evaluator.path(&path, from);
            }
            self.memory.stack.clone()
        });
        yielded.iter().position(|&found| found == node).unwrap_or_default()
    }

    pub fn groups(&mut self, record: Id, hops: &[Hop]) -> Vec<Group> {
        let (mut groups, mut from, mut start, mut labels) = (Vec::new(), record, 0, 0);
        for (index, hop) in hops.iter().enumerate() {
            if hop.is_group {
                let way = (start < index).then(|| self.path(from, &hops[start..index]) + ".");
                let each = way.unwrap_or_default() + &hop.step;
                groups.push(Group { each, depth: labels + 1, path: self.path(hop.node, &hops[index + 1..]) });
                (from, start) = (hop.node, index + 1);
            }
            labels += hop.labels.len();
        }
        groups
    }
}

impl Hop {
    pub fn is_extension(&self) -> bool {
        self.step == "extension" && self.filter.starts_with(".where(url=")
    }

    fn spelt(&self) -> String {
        match self.position {
            Some(0) => format!("{}.first()", self.step),
            Some(position) => format!("{}[{position}]", self.step),
            None if self.is_extension() => self.filter.replacen(".where(url=", "extension(", 1),
            None => format!("{}{}", self.step, self.filter),
        }
    }
}
