//! The conversions worth trying, the plainest first.

use fieldloom_engine::entity::Scalar;
use fieldloom_engine::{Date, DateFormat};
use fieldloom_formats::ValueHint;

use crate::edit::Data;
use crate::profile::SourceField;

const YEAR_FIRST: &str = "Year, month, day";
const ORDERS: [(&str, [&str; 3]); 7] = [
    (YEAR_FIRST, ["%Y", "%m", "%d"]),
    ("Month first", ["%m", "%d", "%Y"]),
    ("Day first", ["%d", "%m", "%Y"]),
    ("Month first", ["%b", "%d", "%Y"]),
    ("Day first", ["%d", "%b", "%Y"]),
    ("Month first", ["%b", "%d,", "%Y"]),
    (YEAR_FIRST, ["%Y", "%b", "%d"]),
];
const SEPARATORS: [&str; 5] = ["/", "-", ".", " ", ""];
const TIMES: [&str; 8] = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p", "T%H:%M:%S", "%H%M", "%H%M%S"];
/// Two-digit years end with this one, as births do, or this many later, as expiry dates may.
const YEARS_AHEAD: [u32; 2] = [0, 30];

#[derive(Clone)]
pub(super) struct Candidate {
    /// Candidates with the same meaning are spellings of one reading.
    pub meaning: String,
    pub step: Data,
}

fn candidate(meaning: &str, step: impl Into<Data>) -> Candidate {
    Candidate { meaning: meaning.into(), step: step.into() }
}

pub(super) fn for_type(field: &SourceField, scalar: Scalar, today: Date) -> Vec<Candidate> {
    let year_first = |names: &[&str]| names.iter().map(|name| candidate(YEAR_FIRST, *name)).collect::<Vec<_>>();
    match (scalar, field.hint) {
        (Scalar::Date, Some(ValueHint::X12Date)) => {
            [year_first(&["parseX12Date"]), formats(field, "parseDate", today)].concat()
        }
        (Scalar::Date, Some(ValueHint::Hl7Time)) => year_first(&["parseHl7Date"]),
        (Scalar::DateTime, Some(ValueHint::Hl7Time)) => year_first(&["parseHl7DateTime"]),
        (Scalar::Date, _) => {
            [year_first(&["parseIsoDate"]), formats(field, "parseDate", today), serial(field)].concat()
        }
        (Scalar::DateTime, _) => [year_first(&["parseDateTime"]), formats(field, "parseDateTime", today)].concat(),
        (Scalar::Number | Scalar::Integer, _) => numbers(field, scalar),
        (Scalar::Boolean, _) => vec![candidate("Yes or no", "parseBoolean")],
        (Scalar::Text, _) => Vec::new(),
    }
}

/// Each format that reads at least one of the values, alone and then beside the others of its order.
fn formats(field: &SourceField, step: &str, today: Date) -> Vec<Candidate> {
    let first_years = YEARS_AHEAD.map(|ahead| Some((u32::from(today.year()) + ahead).saturating_sub(99)));
    let reading = |parts: [&str; 3], first_year: Option<u32>| -> Vec<String> {
        let spell = |separator| TIMES.map(|time| parts.join(separator) + time);
        let spellings = SEPARATORS.into_iter().flat_map(spell);
        let spellings = spellings.map(|format| if first_year.is_some() { format.replace("%Y", "%y") } else { format });
        let reads = |format: DateFormat| field.values.iter().any(|(value, _)| format.read(value).is_some());
        spellings.filter(|format| DateFormat::new(format, first_year).is_ok_and(reads)).collect()
    };
    let iso = reading(ORDERS[0].1, None).into_iter().filter(|format| format == "%Y-%m-%d").collect::<Vec<_>>();
    let (mut singles, mut mixtures) = (Vec::new(), Vec::new());
    for first_year in [None].into_iter().chain(first_years) {
        for (order, parts) in ORDERS {
            let meaning = first_year.map_or(order.into(), |year| format!("{order}, years {year} to {}", year + 99));
            let with = |format: Data| match first_year {
                Some(year) => {
                    Data::map([(step, Data::map([("format", format), ("firstYear", (year as usize).into())]))])
                }
                None => Data::map([(step, format)]),
            };
            let mut found = reading(parts, first_year);
            singles.extend(found.iter().map(|format| candidate(&meaning, with(format.as_str().into()))));
            if !found.is_empty() && parts != ORDERS[0].1 {
                found.extend(iso.clone());
            }
            mixtures.extend((found.len() > 1).then(|| candidate(&meaning, with(Data::list(found)))));
        }
    }
    [singles, mixtures].concat()
}

fn serial(field: &SourceField) -> Vec<Candidate> {
    let is_serial = |(value, _): &(String, u32)| value.split('.').next().is_some_and(|days| days.len() == 5);
    let fits = field.values.iter().filter(|value| is_serial(value)).count() * 2 > field.values.len();
    fits.then(|| candidate("A spreadsheet's day number", "excelDate")).into_iter().collect()
}

fn numbers(field: &SourceField, scalar: Scalar) -> Vec<Candidate> {
    let with = |key, value: Data| Data::map([("parseNumber", Data::map([(key, value)]))]);
    let mut candidates = vec![candidate("As written, with a decimal point", "parseNumber")];
    if field.hint.is_some() {
        return candidates;
    }
    candidates.push(candidate("With a decimal comma", with("decimal", ",".into())));
    let is_padded = |value: &str| value.len() > 3 && value.starts_with('0') && !value.contains(['.', ',']);
    let is_overpunched = |value: &str| value.ends_with(|last: char| last.is_ascii_uppercase() || "{}".contains(last));
    if field.values.iter().any(|(value, _)| is_padded(value) || is_overpunched(value)) {
        candidates.push(candidate("Whole numbers", with("implied", 0.into())));
        if scalar == Scalar::Number {
            candidates.push(candidate("The last two digits are decimals", with("implied", 2.into())));
        }
    }
    candidates
}
