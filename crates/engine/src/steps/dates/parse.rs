//! Makes steps of the readers of dates, and words their failures.

use super::DateFormat;
use super::scan::Misread;
use super::spellings::{self, Reading};
use crate::vocabulary::{ArgumentError, Arguments, Outcome, Step, on_value};
use crate::{Fault, Value};

/// How much of a date-time a step gives.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    Date,
    Time,
}

impl Keep {
    #[inline]
    fn of(self, value: Value<'_>) -> Value<'_> {
        match value {
            Value::DateTime(time) if self == Self::Date => Value::Date(time.date),
            _ => value,
        }
    }
}

/// A step that reads text. What is a date already stays one.
fn parser<State: Send + Sync + 'static>(
    keep: Keep,
    state: State,
    read: impl Fn(&State, &str) -> Outcome<'static> + Send + Sync + 'static,
) -> Box<dyn Step> {
    on_value(state, move |state, value, arena| match value {
        Value::Date(_) | Value::DateTime(_) => Ok(keep.of(value)),
        _ => read(state, value.to_text(arena)).map(|read| keep.of(read)),
    })
}

pub(super) fn by_spelling(
    keep: Keep,
    read: impl Fn(&str) -> Reading + Send + Sync + 'static,
    cause: &'static str,
) -> Box<dyn Step> {
    parser(keep, (), move |_, text| {
        read(text)
            .map_err(|misread| misread.fault(Value::Text(text), |value| Fault::new(value, cause).detail(advice(text))))
    })
}

pub(super) fn by_arguments(keep: Keep, arguments: &Arguments) -> Result<Box<dyn Step>, ArgumentError> {
    let first_year = arguments.within("firstYear", 1000..=9900)?.map(|year| year as u32);
    let written = arguments.texts("format");
    if written.is_empty() {
        return Ok(by_spelling(keep, spellings::unambiguous, "is not a date with only one reading"));
    }
    let formats: Vec<_> = written.iter().map(|format| DateFormat::new(format, first_year)).collect::<Result<_, _>>()?;
    if keep == Keep::Time && !formats.iter().any(DateFormat::has_time) {
        return Err(ArgumentError::new("format", "this format has no time of day")
            .hint("add one, such as `%H:%M`, or use `parseDate`"));
    }
    Ok(parser(keep, Formats { formats, written, keep }, Formats::read))
}

struct Formats {
    formats: Vec<DateFormat>,
    written: Vec<String>,
    keep: Keep,
}

impl Formats {
    #[inline]
    fn read(&self, text: &str) -> Outcome<'static> {
        let only = if let [only] = &self.formats[..] { only.read_by_position(text) } else { None };
        only.map_or_else(|| self.read_by_each(text), |date| Ok(Value::Date(date)))
    }

    #[inline(never)]
    fn read_by_each(&self, text: &str) -> Outcome<'static> {
        let mut best = Err(Misread::Shape);
        for format in &self.formats {
            match (best, format.reading(text).map(|read| self.keep.of(read))) {
                (Ok(one), Ok(other)) if one != other => return Err(two_readings(text, one, other)),
                (Err(_), read @ Ok(_)) | (Err(Misread::Shape), read) => best = read,
                _ => {}
            }
        }
        best.map_err(|misread| misread.fault(Value::Text(text), |value| self.mismatch(value, text)))
    }

    fn mismatch(&self, value: Value<'_>, text: &str) -> Fault {
        let expected = self.written.join(" or ");
        let advice = spelling_advice(text).map(|advice| format!("; {advice}")).unwrap_or_default();
        Fault::new(value, "does not match the date format").detail(format!("expected {expected}{advice}"))
    }
}

#[cold]
fn two_readings(text: &str, one: Value<'_>, other: Value<'_>) -> Fault {
    Fault::new(Value::Text(text), "can be read as two different dates")
        .detail(format!("{one} or {other}; keep only the format that the sender uses"))
}

fn advice(text: &str) -> &'static str {
    spelling_advice(text)
        .unwrap_or("for other spellings, give `parseDate` a format such as \"%m/%d/%Y\" or \"%d/%m/%Y\"")
}

/// What has likely happened to a date on its way through a spreadsheet.
fn spelling_advice(text: &str) -> Option<&'static str> {
    let lengths = || text.split(['/', '-', '.']).map(str::len);
    if text.bytes().all(|byte| byte == b'#') {
        Some("a spreadsheet saved this in place of a date that it could not show")
    } else if text.len() == 5 && text.bytes().all(|byte| byte.is_ascii_digit()) {
        Some("if it is a spreadsheet's day number, use `excelDate`")
    } else if lengths().count() == 3 && lengths().all(|length| length < 4) && lengths().next_back() == Some(2) {
        Some("a two-digit year needs `parseDate` with `%y` and `firstYear`")
    } else if crate::Date::from_plain(text).is_some() {
        Some("to take this spelling too, give `parseDate` a list of formats with \"%Y-%m-%d\" in it")
    } else {
        None
    }
}
