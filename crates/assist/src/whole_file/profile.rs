//! What one field holds over a whole file.

use std::fmt::Write;
use std::hash::BuildHasher;

use fieldloom_engine::{Failure, MappedRow, Value};
use foldhash::quality::FixedState;
use serde::{Deserialize, Serialize};

use super::frequent::Counter;
use super::gather::Gather;
use super::{Found, Frequent, Scale, Unit};
use crate::edit::{self, Data};

/// Past this many different values, their number and their counts are estimates.
pub const MOST_DISTINCT: usize = 1000;

/// The one target of the mapping that a source is read through.
const STAND_IN: &str = "value";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    Source(String),
    /// With `[*]` for the items of an `each`.
    Target(String),
}

impl Subject {
    /// A source is read from the lines that `where` keeps, whatever state the rules are in.
    pub(super) fn mapping(&self, text: &str) -> Option<String> {
        let Self::Source(path) = self else { return Some(text.into()) };
        let document = Data::parse(text)?;
        let source = document.get("source").map(|it| it.clone().with("groupBy", None).with("count", None));
        let rule = Data::map([("target", STAND_IN), ("source", path), ("transform", "distinct")]);
        let reading = Data::map([("target", Data::map([("title", "profile")])), ("mappings", Data::list([rule]))]);
        let kept = ["tables", "links"].into_iter().fold(reading, |it, key| it.with(key, document.get(key).cloned()));
        Some(edit::write(&kept.with("source", source)))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FieldProfile {
    pub rows: u64,
    pub filled: u64,
    /// Rows in which the field could not be read or made.
    pub failed: u64,
    /// More than `filled`, where rows have several.
    pub values: u64,
    pub frequent: Frequent,
    /// The smallest hashes of the values. The more values there are, the smaller these.
    hashes: Vec<u64>,
    /// One for each [`Unit`] that some value can be read in.
    scales: Vec<Scale>,
}

impl FieldProfile {
    pub fn add(&mut self, later: Self) {
        self.rows += later.rows;
        self.filled += later.filled;
        self.failed += later.failed;
        self.values += later.values;
        self.frequent.add(later.frequent, MOST_DISTINCT);
        self.add_hashes(later.hashes);
        for scale in later.scales {
            match self.scales.iter_mut().find(|own| own.unit == scale.unit) {
                Some(own) => own.add(scale),
                None => self.scales.push(scale),
            }
        }
    }

    fn add_hashes(&mut self, hashes: Vec<u64>) {
        self.hashes.extend(hashes);
        self.hashes.sort_unstable();
        self.hashes.dedup();
        self.hashes.truncate(MOST_DISTINCT + 1);
    }

    /// Exact up to [`MOST_DISTINCT`]. Past it, to two digits, and usually within a twentieth.
    pub fn distinct(&self) -> u64 {
        let Some(last) = self.hashes.get(MOST_DISTINCT) else { return self.hashes.len() as u64 };
        let estimate = (u64::MAX / (last / MOST_DISTINCT as u64).max(1)).max(MOST_DISTINCT as u64);
        let step = 10_u64.pow(estimate.ilog10() - 1);
        (estimate.saturating_add(step / 2) / step * step).max(MOST_DISTINCT as u64 + 1).min(self.values)
    }

    /// Dates or numbers if nearly all values are such, else lengths. Dates with two readings are not guessed at.
    pub fn scale(&self) -> Option<&Scale> {
        let of = |unit| self.scales.iter().find(|scale| scale.unit == unit);
        let count = |unit| of(unit).map_or(0, |scale| scale.count);
        let order = match count(Unit::MonthFirst).cmp(&count(Unit::DayFirst)) {
            std::cmp::Ordering::Greater => Some(Unit::MonthFirst),
            std::cmp::Ordering::Less => Some(Unit::DayFirst),
            std::cmp::Ordering::Equal => None,
        };
        let units = [Unit::YearFirst].into_iter().chain(order).chain([Unit::Number, Unit::Length]);
        units.filter_map(of).find(|scale| scale.count * 20 >= self.values * 19)
    }
}

pub(super) struct Profiler {
    subject: Subject,
    profile: FieldProfile,
    counter: Counter,
    text: String,
}

impl Profiler {
    pub fn new(subject: Subject) -> Self {
        Self { subject, profile: FieldProfile::default(), counter: Counter::default(), text: String::new() }
    }
}

impl Gather for Profiler {
    fn add(&mut self, row: &MappedRow<'_>) {
        let target = if let Subject::Target(target) = &self.subject { target } else { STAND_IN };
        let before = self.profile.values;
        let mut count = |value: &Value<'_>| {
            self.text.clear();
            _ = write!(self.text, "{value}");
            self.counter.add(&self.text);
            self.profile.values += 1;
        };
        let mut has_value = false;
        row.each_value(target, &mut |value| {
            has_value = true;
            count(value);
        });
        let is_its = |failure: &&Failure<'_>| failure.cause_field().is_none_or(|field| field == target);
        match (row.failures.iter().find(is_its).filter(|_| !has_value), &self.subject) {
            // No rule may read a number that a spreadsheet has rounded, but it is what the file holds.
            (Some(failure), Subject::Source(_)) if failure.field.is_some() && !failure.fault.value().is_empty() => {
                count(&Value::text(failure.fault.value()));
            }
            (Some(failure), _) if failure.fault.rule() != "required" => self.profile.failed += 1,
            _ => {}
        }
        self.profile.rows += 1;
        self.profile.filled += u64::from(self.profile.values > before);
    }

    fn take(&mut self) -> (Found, Vec<u8>) {
        let (counter, mut profile) = (std::mem::take(&mut self.counter), std::mem::take(&mut self.profile));
        profile.frequent = counter.commonest(MOST_DISTINCT);
        profile.add_hashes(counter.iter().map(|(value, _)| FixedState::default().hash_one(value)).collect());
        profile.scales = Unit::ALL.into_iter().filter_map(|unit| Scale::of(unit, &counter)).collect();
        (Found::Profile(profile), Vec::new())
    }
}
