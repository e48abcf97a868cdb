//! FHIR, JSON and XML: documents of nested values.

use crate::format::{Driver, UNSUPPORTED};

pub(crate) const FHIR: Driver = UNSUPPORTED;
pub(crate) const JSON: Driver = UNSUPPORTED;
pub(crate) const XML: Driver = UNSUPPORTED;
