//! Writing dates by a strftime format.

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;

use super::scan::{MONTHS, WEEKDAYS};
use super::tokens::{Name, Padding, Token, Unit};
use crate::vocabulary::Outcome;
use crate::{Date, DateTime, Fault, Offset, Value};

/// `value` is a date or a date-time. Nothing that it lacks is made up.
pub(super) fn formatted<'a>(tokens: &[Token], value: Value<'a>, date: Date, arena: &'a Bump) -> Outcome<'a> {
    let time = if let Value::DateTime(time) = value { Some(time) } else { None };
    let mut writer = Writer { out: ArenaVec::with_capacity_in(32, arena), date, time };
    if tokens.iter().any(|token| writer.write(*token).is_none()) {
        return Err(Fault::new(value, "lacks a part that the format writes").detail(match time {
            _ if date.is_partial() => "a partial date is never completed",
            None => "it has no time; for midnight, write 00:00:00 in the format",
            Some(_) => "it has no offset",
        }));
    }
    Ok(Value::text(str::from_utf8(writer.out.into_bump_slice()).unwrap_or_default()))
}

struct Writer<'a> {
    out: ArenaVec<'a, u8>,
    date: Date,
    time: Option<DateTime>,
}

impl Writer<'_> {
    fn write(&mut self, token: Token) -> Option<()> {
        match token {
            Token::Byte(byte) => self.out.push(byte),
            Token::Number(unit, padding) => {
                let (number, width) = self.part(unit)?;
                self.number(number, width, padding);
            }
            Token::MonthName(name) => self.name(MONTHS[usize::from(self.date.month()?) - 1], name),
            Token::Weekday(name) => {
                self.name(WEEKDAYS[self.date.to_civil()?.weekday().to_monday_zero_offset() as usize], name);
            }
            Token::HalfOfDay { is_upper } => {
                self.name(if self.time?.hour < 12 { "am" } else { "pm" }, Name { is_whole: true, is_upper });
            }
            Token::Fraction { has_point, width } => {
                let time = self.time?;
                let width = width.unwrap_or(time.fraction_digits.max(u8::from(!has_point)));
                if width > 0 {
                    self.out.extend(has_point.then_some(b'.'));
                    self.number(time.nanosecond / 10_u32.pow(9 - u32::from(width)), width.into(), Padding::Zeros);
                }
            }
            Token::Offset { has_colon } => {
                let minutes = match self.time?.offset {
                    Offset::None => return None,
                    Offset::Utc => 0,
                    Offset::Minutes(minutes) => minutes,
                };
                self.out.push(if minutes < 0 { b'-' } else { b'+' });
                self.number(u32::from(minutes.unsigned_abs() / 60), 2, Padding::Zeros);
                self.out.extend(has_colon.then_some(b':'));
                self.number(u32::from(minutes.unsigned_abs() % 60), 2, Padding::Zeros);
            }
        }
        Some(())
    }

    /// A part's number and its full width.
    fn part(&self, unit: Unit) -> Option<(u32, usize)> {
        Some(match unit {
            Unit::Year => (self.date.year().into(), 4),
            Unit::ShortYear => ((self.date.year() % 100).into(), 2),
            Unit::Month => (self.date.month()?.into(), 2),
            Unit::Day => (self.date.to_civil()?.day() as u32, 2),
            Unit::DayOfYear => (self.date.to_civil()?.day_of_year() as u32, 3),
            Unit::Hour => (self.time?.hour.into(), 2),
            Unit::HourOfHalf => (((self.time?.hour + 11) % 12 + 1).into(), 2),
            Unit::Minute => (self.time?.minute.into(), 2),
            Unit::Second => (self.time?.second.into(), 2),
        })
    }

    fn number(&mut self, number: u32, width: usize, padding: Padding) {
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(number);
        if padding != Padding::None {
            let filler = if padding == Padding::Zeros { b'0' } else { b' ' };
            (digits.len()..width).for_each(|_| self.out.push(filler));
        }
        digits.bytes().for_each(|digit| self.out.push(digit));
    }

    fn name(&mut self, whole: &str, name: Name) {
        let letters = whole.bytes().take(if name.is_whole { whole.len() } else { 3 });
        self.out.extend(letters.map(|letter| if name.is_upper { letter.to_ascii_uppercase() } else { letter }));
    }
}
