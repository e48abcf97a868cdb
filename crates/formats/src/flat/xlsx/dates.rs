//! A workbook's dates, times and durations as ISO 8601 text.

use std::io::Write;

use jiff::SignedDuration;
use jiff::civil::{Date, date};

const MILLISECONDS_A_DAY: u64 = 86_400_000;
/// Excel counts a 29 February 1900, which never was.
const FALSE_LEAP_DAY: u64 = 60;
/// What Excel shows for a date that cannot be.
const IMPOSSIBLE: &[u8] = b"########";

#[derive(Clone, Copy)]
pub(super) enum DateSystem {
    From1900,
    From1904,
}

/// A number below one is a time of day.
pub(super) fn write_serial(days: f64, system: DateSystem, out: &mut Vec<u8>) {
    if (0.0..1.0).contains(&days) {
        return write_duration(days, out);
    }
    let milliseconds = milliseconds_in(days);
    let start = match (system, milliseconds / MILLISECONDS_A_DAY) {
        _ if days < 0.0 => return out.extend(IMPOSSIBLE),
        (DateSystem::From1904, _) => const { date(1904, 1, 1) },
        (DateSystem::From1900, ..FALSE_LEAP_DAY) => const { date(1899, 12, 31) },
        (DateSystem::From1900, FALSE_LEAP_DAY) => return write_day((1900, 2, 29), milliseconds, out),
        (DateSystem::From1900, _) => const { date(1899, 12, 30) },
    };
    write_after(start, milliseconds, out);
}

pub(super) fn write_duration(days: f64, out: &mut Vec<u8>) {
    out.extend((days < 0.0).then_some(b'-'));
    write_clock(milliseconds_in(days), out);
}

/// A date or time saved as text, which may have a `Z` that means nothing, and any number of decimals.
/// Writes nothing if it is in another form.
pub(super) fn write_iso(text: &str, out: &mut Vec<u8>) -> Option<()> {
    let text = text.trim_end_matches('Z');
    let (day, clock) = text.split_once('T').unwrap_or(("", text));
    let mut units = clock.splitn(3, ':');
    let (hours, minutes): (u8, u8) = (units.next()?.parse().ok()?, units.next()?.parse().ok()?);
    let seconds = units.next()?.parse::<f64>().ok().filter(|seconds| (0.0..=60.0).contains(seconds))?;
    let milliseconds = (u64::from(hours) * 60 + u64::from(minutes)) * 60_000 + (seconds * 1000.0).round() as u64;
    match day {
        "" => write_clock(milliseconds, out),
        day => write_after(day.parse().ok()?, milliseconds, out),
    }
    Some(())
}

fn milliseconds_in(days: f64) -> u64 {
    (days.abs() * MILLISECONDS_A_DAY as f64).round() as u64
}

fn write_after(start: Date, milliseconds: u64, out: &mut Vec<u8>) {
    match start.checked_add(SignedDuration::from_hours(24 * (milliseconds / MILLISECONDS_A_DAY) as i64)) {
        Ok(day) => write_day((day.year(), day.month(), day.day()), milliseconds, out),
        Err(_) => out.extend(IMPOSSIBLE),
    }
}

fn write_day((year, month, day): (i16, i8, i8), milliseconds: u64, out: &mut Vec<u8>) {
    let year = u64::from(year.unsigned_abs());
    out.extend(two_digits(year / 100));
    out.extend(two_digits(year));
    write_unit(b'-', month as u64, out);
    write_unit(b'-', day as u64, out);
    if let time @ 1.. = milliseconds % MILLISECONDS_A_DAY {
        out.push(b'T');
        write_clock(time, out);
    }
}

fn write_clock(milliseconds: u64, out: &mut Vec<u8>) {
    let seconds = milliseconds / 1000;
    // Writing to memory cannot fail.
    let _ = write!(out, "{:02}", seconds / 3600);
    write_unit(b':', seconds / 60 % 60, out);
    write_unit(b':', seconds % 60, out);
    if let fraction @ 1.. = milliseconds % 1000 {
        let _ = write!(out, ".{fraction:03}");
    }
}

fn write_unit(separator: u8, number: u64, out: &mut Vec<u8>) {
    out.push(separator);
    out.extend(two_digits(number));
}

fn two_digits(number: u64) -> [u8; 2] {
    [number / 10 % 10, number % 10].map(|digit| b'0' + digit as u8)
}
