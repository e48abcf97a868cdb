//! The Fieldloom mapping language.

mod checks;
mod date;
mod diagnostic;
mod pattern;
mod steps;
mod text_map;
mod value;
pub mod vocabulary;
pub mod yaml;

pub use date::{Date, DateTime, Offset};
pub use diagnostic::{Diagnostic, Fix, Severity, Span, TextEdit, nearest};
pub use steps::{DateFormat, NumberFormat};
pub use value::{Constant, Fault, Value};
