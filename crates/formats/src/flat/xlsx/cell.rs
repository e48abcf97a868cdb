//! A workbook's cell as text in a line, and back.
//!
//! A line is CSV with two additions. A row stays on one line, because line breaks and backslashes are escaped with a
//! backslash. An error cell is its code without quotes, so text that starts with `#` is always quoted.

use std::fmt::{self, Write};

use calamine::{DataRef, ExcelDateTime};

use crate::flat::row::Cells;

/// Excel keeps fifteen digits of a number.
const LEAST_ROUNDED: f64 = 1e15;
const MOST_EXACT_FLOAT: f64 = (1_u64 << 53) as f64;
/// The serial number of 1 January 10000.
const END_OF_DATES: f64 = 2_958_466.0;
const MILLISECONDS_A_DAY: f64 = 86_400_000.0;

pub(super) fn write_cell(value: &DataRef<'_>, pattern: Option<&str>, out: &mut String) {
    // Writing to a string cannot fail.
    let _ = match value {
        DataRef::Empty => Ok(()),
        DataRef::SharedString(text) => write_text(text, out),
        DataRef::String(text) | DataRef::DurationIso(text) => write_text(text, out),
        DataRef::DateTimeIso(text) => write_text(text.strip_suffix("T00:00:00").unwrap_or(text), out),
        DataRef::Bool(value) => write!(out, "{value}"),
        DataRef::Int(number) => write!(out, "{number}"),
        DataRef::Float(number) => write_number(*number, pattern, out),
        DataRef::DateTime(time) => write_time(time, out),
        DataRef::Error(error) => write!(out, "#{}", error.to_string().replace(['#', ',', '"', '\r', '\n'], "")),
    };
}

/// Undoes what [`write_cell`] adds to CSV.
pub(in crate::flat) fn restore_cells(line: &str, cells: &mut Cells) {
    if memchr::memchr2(b'#', b'\\', line.as_bytes()).is_none() {
        return;
    }
    for column in 0..cells.len() {
        let Some(range) = cells.range(column) else { break };
        let written = &line[range.clone()];
        if written.starts_with('#') && !line[..range.start].ends_with('"') {
            cells.rewrite(column, true, |out| out.extend(["the cell holds the spreadsheet error ", written]));
        } else if written.contains('\\') {
            let pieces = cells.shown(line, column).split("\\\\");
            let pieces: Vec<_> = pieces.map(|piece| piece.replace("\\n", "\n").replace("\\r", "\r")).collect();
            cells.rewrite(column, false, |out| out.push_str(&pieces.join("\\")));
        }
    }
}

fn write_text(text: &str, out: &mut String) -> fmt::Result {
    let is_special = |byte: u8| matches!(byte, b',' | b'"' | b'\\' | ..b' ');
    if !text.starts_with(['#', '\u{feff}']) && !text.bytes().any(is_special) {
        return out.write_str(text);
    }
    out.push('"');
    for character in text.chars() {
        match character {
            '"' => out.push_str("\"\""),
            '\\' => out.push_str("\\\\"),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            other => out.push(other),
        }
    }
    out.write_char('"')
}

/// A number format such as `00000` or `000-00-0000`, by which a sheet shows an identifier's leading zeros.
pub(super) fn digit_pattern(format: &str) -> Option<String> {
    let pattern = format.replace(['\\', '"'], "");
    (pattern.starts_with("00") && pattern.bytes().all(|byte| matches!(byte, b'0' | b'-' | b' '))).then_some(pattern)
}

fn write_number(number: f64, pattern: Option<&str>, out: &mut String) -> fmt::Result {
    let size = number.abs();
    if !number.is_finite() {
        return out.write_str("#NUM!");
    }
    // Sixteen digits that end in 0, or more, may have lost their last ones: they read as a spreadsheet shows them.
    if size >= LEAST_ROUNDED && (size >= MOST_EXACT_FLOAT || size % 10.0 == 0.0) {
        return out.write_str(&format!("{number:E}").replace('E', "E+"));
    }
    if number.fract() != 0.0 {
        return write_fraction(number, out);
    }
    let Some(pattern) = pattern.filter(|_| number >= 0.0) else { return write!(out, "{}", number as i64) };
    let places = pattern.matches('0').count();
    let digits = format!("{:0places$}", number as i64);
    let (extra, digits) = digits.split_at(digits.len() - places);
    let mut digits = digits.chars();
    out.push_str(extra);
    out.extend(pattern.chars().filter_map(|mark| if mark == '0' { digits.next() } else { Some(mark) }));
    Ok(())
}

/// To the fifteen digits that Excel shows: 0.1 + 0.2 is stored as 0.30000000000000004.
fn write_fraction(number: f64, out: &mut String) -> fmt::Result {
    let start = out.len();
    write!(out, "{number}")?;
    if out.len() - start <= 16 {
        return Ok(());
    }
    out.truncate(start);
    write!(out, "{}", format!("{number:.14e}").parse().unwrap_or(number))
}

fn write_time(time: &ExcelDateTime, out: &mut String) -> fmt::Result {
    let days = time.as_f64();
    if time.is_duration() || (0.0..1.0).contains(&days) {
        let milliseconds = (days.abs() * MILLISECONDS_A_DAY).round() as u64;
        out.push_str(if days < 0.0 { "-" } else { "" });
        return write_clock(milliseconds, out);
    }
    if !(0.0..END_OF_DATES).contains(&days) {
        // What Excel shows for a date that cannot be.
        return out.write_str("########");
    }
    let (year, month, day, hour, minute, second, millisecond) = time.to_ymd_hms_milli();
    write!(out, "{year:04}-{month:02}-{day:02}")?;
    match ((u64::from(hour) * 60 + u64::from(minute)) * 60 + u64::from(second)) * 1000 + u64::from(millisecond) {
        0 => Ok(()),
        milliseconds => {
            out.push('T');
            write_clock(milliseconds, out)
        }
    }
}

fn write_clock(milliseconds: u64, out: &mut String) -> fmt::Result {
    let seconds = milliseconds / 1000;
    write!(out, "{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)?;
    match milliseconds % 1000 {
        0 => Ok(()),
        fraction => write!(out, ".{fraction:03}"),
    }
}
