//! The commonest of any number of values, in bounded memory.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::preview::clipped;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frequent {
    /// The commonest first.
    pub values: Vec<(String, u64)>,
    /// Whether rare values have been let go. Each count is then a least count.
    pub is_estimate: bool,
}

impl Frequent {
    /// Adds the values of another piece of the file, and keeps the `most` commonest.
    pub(super) fn add(&mut self, other: Self, most: usize) {
        let mut counts = BTreeMap::new();
        for (value, count) in self.values.drain(..).chain(other.values) {
            *counts.entry(value).or_default() += count;
        }
        self.values.extend(counts);
        self.values.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        self.is_estimate |= other.is_estimate || self.values.len() > most;
        self.values.truncate(most);
    }
}

/// Counts the values of one piece exactly.
#[derive(Default)]
pub(super) struct Counter(HashMap<Box<str>, u64>);

impl Counter {
    pub fn add(&mut self, value: &str) {
        match self.0.get_mut(value) {
            Some(count) => *count += 1,
            None => _ = self.0.insert(value.into(), 1),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, u64)> {
        self.0.iter().map(|(value, count)| (&**value, *count))
    }

    pub fn commonest(&self, most: usize) -> Frequent {
        let mut values: Vec<_> = self.iter().map(|(value, count)| (std::cmp::Reverse(count), value)).collect();
        let is_estimate = values.len() > most;
        if is_estimate {
            values.select_nth_unstable(most);
            values.truncate(most);
        }
        values.sort_unstable();
        Frequent { values: values.into_iter().map(|(count, value)| (clipped(value), count.0)).collect(), is_estimate }
    }
}
