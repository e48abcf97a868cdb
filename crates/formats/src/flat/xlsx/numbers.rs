//! A workbook's numbers as text.

use std::io::{self, Write};

use super::cell::write_text;
use super::dates::{DateSystem, write_duration, write_serial};
use super::styles::NumberFormat;

/// Excel keeps this many digits of a number.
const DIGITS: usize = 15;
const LEAST_ROUNDED: f64 = 1e15;
const MOST_EXACT_FLOAT: f64 = (1_u64 << 53) as f64;

#[inline]
pub(super) fn write_number(saved: &[u8], format: &NumberFormat, dates: DateSystem, out: &mut Vec<u8>) {
    let start = out.len();
    if matches!(format, NumberFormat::Plain | NumberFormat::Digits(_)) && is_as_shown(saved) {
        out.extend_from_slice(saved);
    } else {
        match (str::from_utf8(saved).ok().and_then(|text| text.parse::<f64>().ok()), format) {
            (None, _) => return write_text(saved, out),
            (Some(number), _) if !number.is_finite() => return out.extend(b"#NUM!"),
            (Some(days), NumberFormat::Date) => write_serial(days, dates, out),
            (Some(days), NumberFormat::Duration) => write_duration(days, out),
            // Writing to memory cannot fail.
            (Some(number), _) => _ = write_float(number, out),
        }
    }
    if let NumberFormat::Digits(pattern) = format
        && out[start..].iter().all(u8::is_ascii_digit)
    {
        fit_to_pattern(pattern.as_bytes(), start, out);
    }
}

/// Whether it is short and has no exponent or idle zeros, as most are.
#[inline]
fn is_as_shown(saved: &[u8]) -> bool {
    let unsigned = saved.strip_prefix(b"-").unwrap_or(saved);
    let (whole, fraction) = unsigned.split_at(unsigned.iter().take_while(|byte| byte.is_ascii_digit()).count());
    unsigned.len() <= DIGITS
        && matches!(whole, [b'1'..=b'9', ..] | [b'0'])
        && match fraction {
            [] => saved != b"-0",
            [b'.', digits @ .., b'1'..=b'9'] => digits.iter().all(u8::is_ascii_digit),
            _ => false,
        }
}

fn write_float(number: f64, out: &mut Vec<u8>) -> io::Result<()> {
    let (start, size) = (out.len(), number.abs());
    // Sixteen digits that end in 0, or more, may have lost their last ones: they read as a spreadsheet shows them.
    if size >= LEAST_ROUNDED && (size >= MOST_EXACT_FLOAT || size % 10.0 == 0.0) {
        write!(out, "{number:E}")?;
        out.insert(memchr::memrchr(b'E', out).map_or(start, |at| at + 1), b'+');
        return Ok(());
    }
    if number.fract() == 0.0 {
        return write!(out, "{}", number as i64);
    }
    write!(out, "{number}")?;
    if out.len() - start <= DIGITS + 1 {
        return Ok(());
    }
    // To the digits that Excel shows: 0.1 + 0.2 is stored as 0.30000000000000004.
    out.truncate(start);
    write!(out, "{number:.*e}", DIGITS - 1)?;
    let rounded = String::from_utf8_lossy(&out[start..]).parse().unwrap_or(number);
    out.truncate(start);
    write!(out, "{rounded}")
}

/// Spreads the digits from `start` on over the pattern's zeros, from the right. Any left over stay in front.
fn fit_to_pattern(pattern: &[u8], start: usize, out: &mut Vec<u8>) {
    let end = out.len();
    let mut unplaced = end;
    out.extend_from_slice(pattern);
    for at in (end..out.len()).rev() {
        if out[at] == b'0' && unplaced > start {
            unplaced -= 1;
            out[at] = out[unplaced];
        }
    }
    out.drain(unplaced..end);
}
