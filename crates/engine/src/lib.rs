//! The Fieldloom mapping language.

mod checks;
mod date;
mod diagnostic;
mod steps;
mod value;
pub mod vocabulary;
pub mod yaml;

pub use date::{Date, DateTime, Offset};
pub use diagnostic::{Diagnostic, Fix, Severity, Span, TextEdit, nearest};
pub use value::{Constant, Fault, Value};
