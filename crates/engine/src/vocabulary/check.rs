//! A check's declaration. The engine applies `not`, and the rules on lists and empty values.

use bumpalo::Bump;

use super::{ArgumentError, Arguments, Example, Parameter};
use crate::{Date, Fault, Value};

pub struct CheckDeclaration {
    pub name: &'static str,
    /// One sentence, for the picker.
    pub summary: &'static str,
    /// What else the reference and the hover say, in Markdown. May be empty.
    pub details: &'static str,
    pub parameters: &'static [Parameter],
    /// The cause when it does not hold: "does not match the pattern".
    pub unmet: &'static str,
    /// The cause when it holds under `not`: "matches the forbidden pattern".
    pub met: &'static str,
    pub examples: &'static [Example],
    pub subject: Subject,
}

/// What a check looks at.
#[derive(Clone, Copy)]
pub enum Subject {
    /// Whether there is a value: it holds if that equals `wanted`.
    Presence { wanted: bool },
    /// The values of earlier rows that passed.
    EarlierRows,
    /// One value that is not empty.
    Value(fn(&Arguments) -> Result<Box<dyn Check>, ArgumentError>),
}

pub trait Check: Send + Sync {
    /// An error means that the value cannot be judged, and fails the record even in a condition.
    fn holds<'a>(&self, value: Value<'a>, today: Date, arena: &'a Bump) -> Result<bool, Fault>;

    /// What a message adds after the cause, such as the pattern or the bounds.
    fn detail(&self) -> Option<String> {
        None
    }
}
