//! The counts of a file so far, by verdict and by cause.

use fieldloom_engine::{Cause, Failure, Summary, Warning};
use serde::{Deserialize, Serialize};

use super::{Accepted, Bookmark, Found, Frequent};
use crate::preview::Preview;

/// How many offending values are kept for each cause.
pub(super) const MOST_OFFENDERS: usize = 32;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    pub passed: u64,
    pub failed: u64,
    pub skipped: u64,
    /// Of failures, the commonest first.
    pub causes: Vec<CountedCause>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CountedCause {
    pub cause: Cause,
    pub offenders: Frequent,
    /// At or before its first row.
    pub bookmark: Bookmark,
}

/// What tells one [`Cause`] from the others.
#[derive(Serialize, Deserialize)]
pub struct Kind {
    start: usize,
    field: Option<String>,
    rule: String,
    cause: String,
}

type Key<'k> = (usize, Option<&'k str>, &'k str, &'k str);

impl Kind {
    pub(super) fn of(failure: &Failure<'_>) -> Self {
        let (start, field, rule, cause) = Self::key_of(failure);
        Self { start, field: field.map(String::from), rule: rule.into(), cause: cause.into() }
    }

    pub(super) fn key_of<'k>(failure: &Failure<'k>) -> Key<'k> {
        (failure.span().start, failure.cause_field(), failure.fault.rule(), failure.cause())
    }

    pub(super) fn key(&self) -> Key<'_> {
        (self.start, self.field.as_deref(), &self.rule, &self.cause)
    }

    fn is(&self, cause: &Cause) -> bool {
        self.key() == (cause.span.start, cause.field.as_deref(), &cause.rule, &cause.cause)
    }
}

impl Tally {
    pub fn read(&self) -> u64 {
        self.passed + self.failed + self.skipped
    }

    /// Adds a piece of a [`super::Purpose::Check`]. `summary` already counts it.
    pub fn add(&mut self, Accepted { found, bookmark }: Accepted, summary: &Summary) {
        let mut found = if let Found::Offenders(offenders) = found { offenders } else { Vec::new() };
        let mut known = std::mem::take(&mut self.causes);
        for cause in summary.failures() {
            let (mut offenders, bookmark) = match known.iter().position(|own| own.cause.is_same(cause)) {
                Some(index) => {
                    let own = known.swap_remove(index);
                    (own.offenders, own.bookmark)
                }
                None => (Frequent::default(), bookmark.clone()),
            };
            if let Some(index) = found.iter().position(|(kind, _)| kind.is(cause)) {
                offenders.add(found.swap_remove(index).1, MOST_OFFENDERS);
            }
            self.causes.push(CountedCause { cause: cause.clone(), offenders, bookmark });
        }
        (self.passed, self.failed, self.skipped) = (summary.passed, summary.failed, summary.skipped);
        self.warnings = summary.warnings();
    }

    /// The cause that this one has become, after any edit to the mapping.
    pub fn find(&self, cause: &Cause) -> Option<&CountedCause> {
        let is_alike = |own: &Cause| (&own.field, &own.rule, &own.cause) == (&cause.field, &cause.rule, &cause.cause);
        let alike = self.causes.iter().filter(|own| is_alike(&own.cause));
        alike.min_by_key(|own| own.cause.span.start.abs_diff(cause.span.start))
    }
}

impl From<&Preview> for Tally {
    fn from(preview: &Preview) -> Self {
        let counted = |cause: &Cause| CountedCause {
            cause: cause.clone(),
            offenders: Frequent::default(),
            bookmark: Bookmark::default(),
        };
        Self {
            passed: preview.passed,
            failed: preview.failed,
            skipped: preview.skipped,
            causes: preview.causes.iter().map(counted).collect(),
            warnings: preview.warnings.clone(),
        }
    }
}
