//! A file and its records in the terms that an editor shows.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Format;

/// How a file turned out to be laid out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub format: Format,
    pub encoding: String,
    pub delimiter: Option<char>,
    /// Trimmed, in file order.
    pub headers: Vec<String>,
    pub header_line: Option<u64>,
    pub sheets: Vec<String>,
    pub sheet: Option<String>,
    /// The `record` in force, whether given or chosen.
    pub record: Option<String>,
}

impl Layout {
    pub fn new(format: Format, encoding: &str) -> Self {
        Self {
            format,
            encoding: encoding.into(),
            delimiter: None,
            headers: Vec::new(),
            header_line: None,
            sheets: Vec::new(),
            sheet: None,
            record: None,
        }
    }
}

/// One record, laid out for reading, with each of its values named.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Description {
    /// A flat record's line; a segment a line; or indented JSON or XML.
    pub text: String,
    pub elements: Vec<Element>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Element {
    /// The source that reads this value from the record, and stays right on the next file: it goes by qualifier,
    /// type code, `use`, `system` or `url`, not by position.
    pub path: String,
    /// Plain words, outermost first: "Member", "Birth date". A column has only its header.
    pub labels: Vec<String>,
    /// As `path` reads it, trimmed.
    pub value: String,
    /// Bytes of the description's text.
    pub span: Range<usize>,
    /// The repeating groups inside the record that hold it, outermost first.
    pub groups: Vec<Group>,
    pub hint: Option<ValueHint>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Group {
    /// What `each` takes to walk the group, from the group before it or else from the record.
    pub each: String,
    /// How many of the element's labels name the group.
    pub depth: usize,
    /// The source that reads the element inside that `each`.
    pub path: String,
}

/// What the format's standard says that a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ValueHint {
    X12Date,
    Hl7Time,
    Number,
    Code,
}

/// One meaning that a row could have in a nested file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordChoice {
    /// The value for `source.record`; `None` where only leaving it out gives this choice.
    pub record: Option<String>,
    /// "Claim", "Service line".
    pub label: String,
    pub rows: u64,
    /// The choice to start a new mapping with.
    pub suggested: bool,
}
