//! The readers, from bytes in to records out.

mod flat;
mod segments;
mod structured;
