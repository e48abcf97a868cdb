//! What all readers of dates share: a cursor over the text, and the ways in which it can be wrong.

use crate::date::digits;
use crate::{Date, DateTime, Fault, Offset, Value};

pub(super) const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub(super) const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Misread {
    /// It is not spelled as expected.
    Shape,
    NoSuchDay {
        year: u16,
        month: u8,
    },
    NoSuchTime,
    OtherWeekday,
}

pub(super) type Read<T> = Result<T, Misread>;

impl Misread {
    /// `misshapen` words the fault for text that is not spelled as expected.
    #[cold]
    pub(super) fn fault<'a>(self, value: Value<'a>, misshapen: impl FnOnce(Value<'a>) -> Fault) -> Fault {
        match self {
            Self::Shape => misshapen(value),
            Self::NoSuchTime => Fault::new(value, "is not a real time of day"),
            Self::OtherWeekday => Fault::new(value, "names another weekday than its date has"),
            Self::NoSuchDay { year, month } => {
                let first = Date::new(year.into(), month.into(), 1).and_then(Date::to_civil);
                Fault::new(value, "is not a real date").detail(match first {
                    Some(first) => {
                        format!("{} {year} has {} days", MONTHS[usize::from(month) - 1], first.days_in_month())
                    }
                    None if year == 0 => "there is no year 0; if this stands for no date, add `emptyIf` first".into(),
                    None => format!("there is no month {month}"),
                })
            }
        }
    }
}

#[inline]
pub(super) fn real_date(year: u32, month: u32, day: u32) -> Read<Date> {
    Date::new(year, month, day).ok_or(Misread::NoSuchDay { year: year as u16, month: month as u8 })
}

pub(super) fn partial_date(year: u32, month: Option<u32>) -> Read<Date> {
    Date::partial(year, month).ok_or(Misread::NoSuchDay { year: year as u16, month: month.unwrap_or(1) as u8 })
}

/// A time of day as it was written.
#[derive(Clone, Copy)]
pub(super) struct Clock<'t> {
    pub hour: u32,
    pub minute: u32,
    pub second: u32,
    pub fraction: &'t [u8],
    pub is_afternoon: Option<bool>,
    pub offset: Offset,
}

impl Clock<'_> {
    pub(super) const MIDNIGHT: Self =
        Self { hour: 0, minute: 0, second: 0, fraction: &[], is_afternoon: None, offset: Offset::None };

    pub(super) fn on(self, date: Date) -> Read<DateTime> {
        let hour = match self.is_afternoon {
            None => self.hour,
            Some(is_afternoon) if (1..=12).contains(&self.hour) => self.hour % 12 + 12 * u32::from(is_afternoon),
            Some(_) => return Err(Misread::NoSuchTime),
        };
        let time = DateTime::new(date, hour, self.minute, self.second).ok_or(Misread::NoSuchTime)?;
        let time = DateTime { offset: self.offset, ..time };
        if self.fraction.is_empty() { Ok(time) } else { time.with_fraction(self.fraction).ok_or(Misread::Shape) }
    }
}

/// The bytes that are still to be read. A method that fails leaves them alone, unless it says otherwise.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'t>(pub &'t [u8]);

impl<'t> Cursor<'t> {
    pub(super) fn is_done(self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn end(self) -> Read<()> {
        if self.is_done() { Ok(()) } else { Err(Misread::Shape) }
    }

    #[inline]
    pub(super) fn skip(&mut self, wanted: u8) -> bool {
        let Some((_, rest)) = self.0.split_first().filter(|(byte, _)| byte.eq_ignore_ascii_case(&wanted)) else {
            return false;
        };
        self.0 = rest;
        true
    }

    #[inline]
    pub(super) fn expect(&mut self, wanted: u8) -> Read<()> {
        if self.skip(wanted) { Ok(()) } else { Err(Misread::Shape) }
    }

    pub(super) fn skip_word(&mut self, word: &str) -> bool {
        let is_next = self.0.get(..word.len()).is_some_and(|next| next.eq_ignore_ascii_case(word.as_bytes()));
        self.0 = &self.0[if is_next { word.len() } else { 0 }..];
        is_next
    }

    /// Also the no-break spaces that some systems put before AM and PM.
    pub(super) fn skip_spaces(&mut self) -> bool {
        let before = self.0.len();
        while let [b' ' | b'\t', rest @ ..] | [0xc2, 0xa0, rest @ ..] | [0xe2, 0x80, 0xaf, rest @ ..] = self.0 {
            self.0 = rest;
        }
        self.0.len() < before
    }

    #[inline]
    pub(super) fn exactly<const WIDTH: usize>(&mut self) -> Read<u32> {
        let (written, rest) = self.0.split_first_chunk::<WIDTH>().ok_or(Misread::Shape)?;
        let number = digits(written).ok_or(Misread::Shape)?;
        self.0 = rest;
        Ok(number)
    }

    #[inline]
    pub(super) fn one_or_two(&mut self) -> Read<u32> {
        self.exactly::<2>().or_else(|_| self.exactly::<1>())
    }

    pub(super) fn count_digits(self) -> usize {
        self.0.iter().take_while(|byte| byte.is_ascii_digit()).count()
    }

    pub(super) fn digit_run(&mut self) -> Read<&'t [u8]> {
        let run;
        (run, self.0) = self.0.split_at(self.count_digits());
        if run.is_empty() { Err(Misread::Shape) } else { Ok(run) }
    }

    /// The place, from 1, of a name given whole or by its first three letters.
    pub(super) fn name(&mut self, names: &[&str]) -> Read<u32> {
        let short = self.0.first_chunk::<3>().ok_or(Misread::Shape)?.map(|byte| byte | 0x20);
        let place = names.iter().position(|name| {
            name.as_bytes().first_chunk::<3>().is_some_and(|start| [start[0] | 0x20, start[1], start[2]] == short)
        });
        let place = place.ok_or(Misread::Shape)?;
        if !self.skip_word(names[place]) && !self.skip_word("Sept") {
            self.0 = &self.0[3..];
        }
        Ok(place as u32 + 1)
    }

    /// Whether it says PM, if AM or PM comes next.
    pub(super) fn half_of_day(&mut self) -> Option<bool> {
        let mut ahead = *self;
        ahead.skip_spaces();
        let is_afternoon = ahead.skip_word("pm") || ahead.skip_word("p.m.");
        (is_afternoon || ahead.skip_word("am") || ahead.skip_word("a.m.")).then(|| {
            *self = ahead;
            is_afternoon
        })
    }

    /// `Z`, `UTC`, `-05`, `-0500` or `-05:00`. The cursor is of no use after a failure.
    pub(super) fn offset(&mut self) -> Read<Offset> {
        if self.skip(b'Z') || self.skip_word("UTC") || self.skip_word("GMT") {
            return Ok(Offset::Utc);
        }
        let sign = [b'+', b'-'].into_iter().find(|sign| self.skip(*sign)).ok_or(Misread::Shape)?;
        let hours = self.exactly::<2>()?;
        let minutes = if self.skip(b':') { self.exactly::<2>()? } else { self.exactly::<2>().unwrap_or(0) };
        Offset::new(sign, hours, minutes).ok_or(Misread::NoSuchTime)
    }
}
