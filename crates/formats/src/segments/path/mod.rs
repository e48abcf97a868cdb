//! Paths into segments: `2300[HD-3=HLT]/DTP[1=348]-3`, `PID-3[5=MR].1`.

mod parser;

pub use parser::parse;

use super::name::Name;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    pub scope: Option<Scope>,
    /// Left out only by an `each` that walks loops.
    pub segment: Option<Step>,
    /// Left out only by an `each`.
    pub field: Option<Field>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Scope {
    /// The dependent's name loop, else the subscriber's.
    Patient,
    /// An X12 loop or an HL7 group.
    Group(Step),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub name: Name,
    pub filters: Vec<Filter>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Filter {
    /// Among those that pass the filters before it, from 1. There is at most one.
    Position(usize),
    Test(Test),
}

/// A value that must be one of several.
#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    /// In a loop's filter, the segment to look at; by default its first.
    pub segment: Option<Name>,
    /// Unused in a filter of repetitions.
    pub field: usize,
    pub any_repetition: bool,
    pub part: Part,
    pub values: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// `None` is every field.
    pub number: Option<usize>,
    pub repetitions: Repetitions,
    pub part: Part,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Repetitions {
    First,
    /// With no filter, all.
    Passing(Vec<Filter>),
}

/// A place within one repetition, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub component: usize,
    pub subcomponent: usize,
}

impl Part {
    pub const FIRST: Self = Self::component(1);

    pub const fn component(component: usize) -> Self {
        Self { component, subcomponent: 1 }
    }
}

/// Applies filters to candidates in turn, counting them for a position.
pub struct Sieve<'p> {
    filters: &'p [Filter],
    counted: usize,
}

impl<'p> Sieve<'p> {
    #[inline]
    pub fn new(filters: &'p [Filter]) -> Self {
        Self { filters, counted: 0 }
    }

    #[inline]
    pub fn passes(&mut self, holds: impl Fn(&Test) -> bool) -> bool {
        self.filters.iter().all(|filter| match filter {
            Filter::Test(test) => holds(test),
            Filter::Position(position) => {
                self.counted += 1;
                self.counted == *position
            }
        })
    }
}
