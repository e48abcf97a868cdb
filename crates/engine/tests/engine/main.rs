//! Mapping and sample in, rows and diagnostics out.

mod yaml;
