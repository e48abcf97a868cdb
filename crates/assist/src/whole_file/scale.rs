//! A field's range and histogram. Bars widen by whole multiples, so those of two pieces add up exactly.

use fieldloom_engine::Date;
use serde::{Deserialize, Serialize};

use super::frequent::Counter;

const MOST_BARS: i64 = 120;
/// Numbers are placed in ten-thousandths, and dates in a calendar whose months all have 31 days.
const ONE: i64 = 10_000;
const MONTH: i64 = 31;
const YEAR: i64 = 12 * MONTH;

/// A way to put values in order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Unit {
    YearFirst,
    MonthFirst,
    DayFirst,
    Number,
    Length,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scale {
    pub unit: Unit,
    /// How many values can be read in this unit.
    pub count: u64,
    /// Each with its place on the scale.
    least: (i64, String),
    greatest: (i64, String),
    width: i64,
    /// From the one that holds the least value.
    bars: Vec<u64>,
}

#[derive(Debug, PartialEq)]
pub struct Bar {
    pub from: String,
    pub count: u64,
}

impl Scale {
    pub(super) fn of(unit: Unit, values: &Counter) -> Option<Self> {
        let placed: Vec<_> = values.iter().filter_map(|(text, count)| Some((unit.place(text)?, text, count))).collect();
        let named = |&(place, text, _): &(i64, &str, u64)| {
            (place, if unit == Unit::Length { place.to_string() } else { text.into() })
        };
        let (least, greatest) = (named(placed.iter().min()?), named(placed.iter().max()?));
        let is_whole = unit == Unit::Number && placed.iter().all(|(place, ..)| place % ONE == 0);
        let mut scale =
            Self { unit, count: 0, least, greatest, width: if is_whole { ONE } else { 1 }, bars: Vec::new() };
        scale.fill(placed.iter().map(|(place, _, count)| (*place, *count)).collect());
        Some(scale)
    }

    pub(super) fn add(&mut self, other: Self) {
        let counts = self.counts().chain(other.counts()).collect();
        self.width = self.width.max(other.width);
        self.least = other.least.min(std::mem::take(&mut self.least));
        self.greatest = other.greatest.max(std::mem::take(&mut self.greatest));
        self.fill(counts);
    }

    fn fill(&mut self, counts: Vec<(i64, u64)>) {
        while self.bar_at(self.greatest.0) >= MOST_BARS {
            self.width *= match self.width {
                1 if self.unit.is_date() => MONTH,
                MONTH => 12,
                _ => 10,
            };
        }
        self.bars = vec![0; self.bar_at(self.greatest.0) as usize + 1];
        for (place, count) in counts {
            let bar = self.bar_at(place) as usize;
            self.bars[bar] += count;
        }
        self.count = self.bars.iter().sum();
    }

    fn bar_at(&self, place: i64) -> i64 {
        place.div_euclid(self.width) - self.least.0.div_euclid(self.width)
    }

    /// Each bar's start, with its count.
    fn counts(&self) -> impl Iterator<Item = (i64, u64)> {
        let first = self.least.0.div_euclid(self.width);
        (first..).zip(&self.bars).map(|(bar, count)| (bar * self.width, *count))
    }

    /// The least and the greatest value as the file has them, or those lengths.
    pub fn range(&self) -> (&str, &str) {
        (&self.least.1, &self.greatest.1)
    }

    pub fn bars(&self) -> Vec<Bar> {
        self.counts().map(|(place, count)| Bar { from: self.name(place), count }).collect()
    }

    fn name(&self, place: i64) -> String {
        let (year, month, day) = (place / YEAR, place % YEAR / MONTH + 1, place % MONTH + 1);
        match (self.unit, self.width) {
            (Unit::Length, _) => place.to_string(),
            (Unit::Number, _) => {
                let (sign, whole, rest) = (if place < 0 { "-" } else { "" }, place.abs() / ONE, place.abs() % ONE);
                format!("{sign}{whole}.{rest:04}").trim_end_matches('0').trim_end_matches('.').into()
            }
            (_, 1) => format!("{year}-{month:02}-{day:02}"),
            (_, MONTH) => format!("{year}-{month:02}"),
            _ => year.to_string(),
        }
    }
}

impl Unit {
    pub(super) const ALL: [Self; 5] = [Self::YearFirst, Self::MonthFirst, Self::DayFirst, Self::Number, Self::Length];

    pub fn is_date(self) -> bool {
        !matches!(self, Self::Number | Self::Length)
    }

    fn place(self, text: &str) -> Option<i64> {
        let (year, month, day) = match self {
            Self::Length => return Some(text.chars().count() as i64),
            Self::Number => return number_place(text),
            Self::YearFirst => date_parts(text).map(|[year, month, day]| (year, month, day))?,
            Self::MonthFirst => date_parts(text).map(|[month, day, year]| (year, month, day))?,
            Self::DayFirst => date_parts(text).map(|[day, month, year]| (year, month, day))?,
        };
        Date::new(year, month, day).filter(|_| (1800..2400).contains(&year))?;
        Some(i64::from(year) * YEAR + i64::from(month - 1) * MONTH + i64::from(day - 1))
    }
}

/// The three numbers before any time. Eight digits in a row have the year first.
fn date_parts(text: &str) -> Option<[u32; 3]> {
    let mut parts = text.split([' ', 'T']).next()?.split(['-', '/', '.']).map(|part| part.parse::<u32>().ok());
    match (parts.next()??, parts.next(), parts.next(), parts.next()) {
        (digits, None, ..) if text.len() == 8 => Some([digits / 10_000, digits / 100 % 100, digits % 100]),
        (first, Some(second), Some(third), None) => Some([first, second?, third?]),
        _ => None,
    }
}

/// Digits with a zero before them are an identifier.
fn number_place(text: &str) -> Option<i64> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let is_plain = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    if !is_plain || whole.len() > 14 || fraction.len() > 30 || whole.len() > 1 && whole.starts_with('0') {
        return None;
    }
    let fraction = fraction.bytes().chain([b'0'; 4]).take(4).fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0'));
    Some((whole.parse::<i64>().ok()? * ONE + fraction) * if digits.len() < text.len() { -1 } else { 1 })
}
