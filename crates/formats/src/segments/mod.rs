//! X12 and HL7v2: files of delimited segments.

use crate::format::{Driver, UNSUPPORTED};

pub(crate) const X12: Driver = UNSUPPORTED;
pub(crate) const HL7: Driver = UNSUPPORTED;
