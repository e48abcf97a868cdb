//! Mapping and sample in, rows and diagnostics out.

#![allow(clippy::unwrap_used, clippy::panic)]

mod cells;
mod checks;
#[cfg(unix)]
mod databases;
mod language;
mod outputs;
mod reference;
#[cfg(unix)]
mod sql;
mod steps;
mod yaml;
