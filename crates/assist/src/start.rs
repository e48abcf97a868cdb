//! The first text of a mapping, from a sample of its file.

use fieldloom_formats::{Format, Input, Layout, ReadError, RecordChoice, Settings, open, record_choices};
use serde::{Deserialize, Serialize};

use crate::edit::{self, Data};

/// Counting the rows of each choice reads the whole file, which a larger one would make the user wait for.
const LARGEST_COUNTED: u64 = 16 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inspection {
    pub layout: Layout,
    pub choices: Vec<RecordChoice>,
}

impl Inspection {
    pub fn suggested_record(&self) -> Option<String> {
        let suggested = self.choices.iter().find(|choice| choice.suggested);
        suggested.map_or_else(|| self.layout.record.clone(), |choice| choice.record.clone())
    }
}

pub fn inspect(input: impl Fn() -> Input, size: u64) -> Result<Inspection, ReadError> {
    let format = Format::of(&mut input(), &Settings::default())?;
    let mut settings = Settings { format: Some(format), ..Settings::default() };
    let is_counted = !format.is_flat() && size <= LARGEST_COUNTED;
    let choices = if is_counted { record_choices(input(), &settings).unwrap_or_default() } else { Vec::new() };
    settings.record = choices.iter().find(|choice| choice.suggested).and_then(|choice| choice.record.clone());
    // A file that a setting would mend still starts a mapping, whose preview then offers that setting.
    let layout = match open(input(), &settings, &[]) {
        Ok(reader) => reader.layout(),
        Err(error) if error.settings.is_empty() && format != Format::FixedWidth => return Err(error),
        Err(_) => Layout::new(format, ""),
    };
    Ok(Inspection { layout, choices })
}

/// The built-in entity that such records most often become.
pub fn likely_entity(format: Format, record: Option<&str>) -> &'static str {
    match (format, record.unwrap_or_default()) {
        (Format::X12, "2300" | "2100") | (Format::Fhir, "Claim" | "ExplanationOfBenefit") => "claim",
        (Format::X12, "2400") | (Format::Hl7, "FT1") | (Format::Fhir, "ChargeItem") => "charge",
        (Format::X12, _) | (Format::Fhir, "Coverage") => "eligibility",
        _ => "member",
    }
}

/// A mapping with no rules yet.
pub fn first_text(format: Option<Format>, record: Option<&str>, entity: &str) -> String {
    let mut source = Vec::new();
    source.extend(format.map(|format| ("format", Data::from(format.name()))));
    source.extend(record.map(|record| ("record", Data::from(record))));
    if format == Some(Format::FixedWidth) {
        source.push(("fields", Data::list([Data::map([("name", Data::from("line")), ("start", Data::from(1))])])));
    }
    let source = (!source.is_empty()).then(|| ("source", Data::map(source)));
    edit::write(&Data::map(source.into_iter().chain([("target", entity.into()), ("mappings", Data::BLANK)])))
}
