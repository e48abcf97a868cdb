//! The spellings of a number.

use rust_decimal::Decimal;

use super::exact::fitted;
use crate::{Fault, Value};

/// How `parseNumber` finds the decimal places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberFormat {
    /// `1,234.50`
    Point,
    /// `1.234,50`
    Comma,
    /// `123450`, with this many places.
    Implied(u8),
}

#[derive(Clone, Copy, PartialEq)]
enum Misread {
    NoNumber,
    Separator,
    TooLong,
}

const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₹'];
/// What may stand between thousands, whichever the decimal mark.
const GROUP_MARKS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

impl NumberFormat {
    #[inline]
    pub fn read(self, text: &str) -> Result<Decimal, Fault> {
        match self.read_short(text.as_bytes()) {
            Some(number) => Ok(number),
            None => self.read_any(text).map_err(|misread| self.fault(text, misread)),
        }
    }

    fn decimal_mark(self) -> u8 {
        if self == Self::Comma { b',' } else { b'.' }
    }

    /// The usual spelling, `-12.50`, when it fits a machine word.
    #[inline]
    pub(crate) fn read_short(self, text: &[u8]) -> Option<Decimal> {
        let unsigned = text.strip_prefix(b"-").unwrap_or(text);
        if unsigned.len() > 19 || !unsigned.last()?.is_ascii_digit() {
            return None;
        }
        let mut places = if let Self::Implied(places) = self { Some(u32::from(places)) } else { None };
        let mut mantissa = 0_u64;
        for (at, byte) in unsigned.iter().enumerate() {
            if byte.is_ascii_digit() {
                mantissa = mantissa * 10 + u64::from(byte - b'0');
            } else if *byte == self.decimal_mark() && places.is_none() {
                places = Some((unsigned.len() - at - 1) as u32);
            } else {
                return None;
            }
        }
        let (scale, is_negative) = (places.unwrap_or(0), unsigned.len() < text.len() && mantissa != 0);
        (scale <= Decimal::MAX_SCALE)
            .then(|| Decimal::from_parts(mantissa as u32, (mantissa >> 32) as u32, 0, is_negative, scale))
    }

    fn read_any(self, text: &str) -> Result<Decimal, Misread> {
        let (sign, unsigned) = without_sign(text).ok_or(Misread::NoNumber)?;
        let (mantissa, scale) = match self {
            Self::Implied(places) => (overpunched(unsigned, sign.is_some())?, u32::from(places)),
            _ => self.unsigned(unsigned)?,
        };
        fitted(mantissa * sign.unwrap_or(1), scale).ok_or(Misread::TooLong)
    }

    /// The mantissa and scale of digits with separators or an exponent.
    fn unsigned(self, text: &str) -> Result<(i128, u32), Misread> {
        let (text, exponent) = match text.split_once(['E', 'e']) {
            Some((text, exponent)) => (text, Some(exponent.parse::<i16>().map_err(|_| Misread::NoNumber)?)),
            None => (text, None),
        };
        let is_mark = |character| matches!(character, '.' | ',') || GROUP_MARKS.contains(&character);
        let has_digit = text.bytes().any(|byte| byte.is_ascii_digit());
        if !has_digit || !text.chars().all(|character| character.is_ascii_digit() || is_mark(character)) {
            return Err(Misread::NoNumber);
        }
        let (whole, fraction) = text.split_once(char::from(self.decimal_mark())).unwrap_or((text, ""));
        // With an exponent, a separator is another country's decimal mark.
        let is_grouped_well = |mark| exponent.is_none() && is_in_thousands(whole, mark);
        if fraction.contains(is_mark)
            || !whole.chars().find(|character| is_mark(*character)).is_none_or(is_grouped_well)
        {
            return Err(Misread::Separator);
        }
        let mantissa = mantissa(text.bytes().filter(u8::is_ascii_digit))?;
        let scale = fraction.len() as i64 - i64::from(exponent.unwrap_or(0));
        let size = u32::try_from(scale.abs()).map_err(|_| Misread::TooLong)?;
        if scale >= 0 {
            return Ok((mantissa, size));
        }
        10_i128.checked_pow(size).and_then(|power| Some((mantissa.checked_mul(power)?, 0))).ok_or(Misread::TooLong)
    }

    #[cold]
    fn fault(self, text: &str, misread: Misread) -> Fault {
        let value = Value::Text(text);
        let suits = |other: Self| other.read_any(text).is_ok();
        match (misread, self) {
            (Misread::TooLong, _) => Fault::new(value, "has more than the 28 digits that a number can hold"),
            (_, Self::Implied(_)) if suits(Self::Point) || suits(Self::Comma) => {
                Fault::new(value, "has a separator, though its decimals are implied").detail("remove `implied`")
            }
            (Misread::Separator, _) => Fault::new(value, "has a separator in the wrong place").detail(match self {
                Self::Point if suits(Self::Comma) => "if the comma is its decimal mark, add `decimal: \",\"`",
                Self::Comma if suits(Self::Point) => "if the point is its decimal mark, remove `decimal: \",\"`",
                _ => "thousands come in groups of three, before the decimal mark",
            }),
            _ if text.ends_with(['{', '}']) && suits(Self::Implied(0)) => {
                Fault::new(value, "is not a number").detail("if it ends in a signed overpunch, add `implied`")
            }
            _ => Fault::new(value, "is not a number"),
        }
    }
}

/// Takes off one sign and one currency sign, in either order and on either side.
fn without_sign(text: &str) -> Option<(Option<i128>, &str)> {
    let (mut rest, mut sign, mut has_currency) = (text.trim(), None, false);
    loop {
        let around = |marks: &[char]| rest.strip_prefix(marks).or_else(|| rest.strip_suffix(marks));
        let bracketed = || rest.strip_prefix('(')?.strip_suffix(')');
        let (inner, is_second) = if let Some(inner) = around(&CURRENCIES) {
            (inner, std::mem::replace(&mut has_currency, true))
        } else if let Some(inner) = around(&['-', '−']).or_else(bracketed) {
            (inner, sign.replace(-1).is_some())
        } else if let Some(inner) = around(&['+']) {
            (inner, sign.replace(1).is_some())
        } else {
            return Some((sign, rest));
        };
        if is_second {
            return None;
        }
        rest = inner.trim();
    }
}

fn is_in_thousands(whole: &str, mark: char) -> bool {
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = whole.split(mark);
    groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0'))
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// Digits whose last may be a letter or brace that carries the sign too.
fn overpunched(text: &str, has_sign: bool) -> Result<i128, Misread> {
    let (last, leading) = text.as_bytes().split_last().ok_or(Misread::NoNumber)?;
    let (digit, sign) = match *last {
        b'0'..=b'9' => (*last, 1),
        _ if has_sign => return Err(Misread::NoNumber),
        b'{' => (b'0', 1),
        b'}' => (b'0', -1),
        // A letter alone is far more often a code than an amount.
        _ if leading.is_empty() => return Err(Misread::NoNumber),
        b'A'..=b'I' => (last - b'A' + b'1', 1),
        b'J'..=b'R' => (last - b'J' + b'1', -1),
        _ => return Err(Misread::NoNumber),
    };
    if !leading.iter().all(u8::is_ascii_digit) {
        return Err(Misread::NoNumber);
    }
    Ok(mantissa(leading.iter().copied().chain([digit]))? * sign)
}

fn mantissa(mut digits: impl Iterator<Item = u8>) -> Result<i128, Misread> {
    digits
        .try_fold(0_i128, |number, digit| number.checked_mul(10)?.checked_add((digit - b'0').into()))
        .ok_or(Misread::TooLong)
}
