//! A strftime format, taken apart once for reading or writing.

use crate::vocabulary::ArgumentError;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token {
    /// One byte of the text between directives.
    Byte(u8),
    Number(Unit, Padding),
    MonthName(Name),
    Weekday(Name),
    HalfOfDay {
        is_upper: bool,
    },
    /// The digits of a second's fraction; `has_point` makes it optional, with its point.
    Fraction {
        has_point: bool,
        width: Option<u8>,
    },
    Offset {
        has_colon: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unit {
    Year,
    ShortYear,
    Month,
    Day,
    DayOfYear,
    Hour,
    HourOfHalf,
    Minute,
    Second,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Padding {
    Zeros,
    Spaces,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Name {
    pub is_whole: bool,
    pub is_upper: bool,
}

const DIRECTIVES: &str = "use %Y (year), %m (month), %b (its name), %d (day), %H or %I with %p (hour), %M (minute), \
                          %S (second), %f (fraction) and %z (offset)";

pub(super) fn tokens(format: &str) -> Result<Vec<Token>, ArgumentError> {
    let mut tokens = Vec::new();
    let mut rest = format;
    while let Some((literal, after)) = rest.split_once('%') {
        tokens.extend(literal.bytes().map(Token::Byte));
        let mut letters = after.trim_start_matches(['-', '#', '_', '^', '.', ':', '0', '3', '6', '9']).chars();
        let flags = &after[..after.len() - letters.as_str().len()];
        let letter = letters.next();
        rest = letters.as_str();
        match (flags, letter) {
            ("", Some('F')) => tokens.extend(self::tokens("%Y-%m-%d")?),
            ("", Some('D')) => tokens.extend(self::tokens("%m/%d/%y")?),
            ("", Some('T')) => tokens.extend(self::tokens("%H:%M:%S")?),
            ("", Some('R')) => tokens.extend(self::tokens("%H:%M")?),
            _ => tokens.push(letter.and_then(|letter| directive(flags, letter)).ok_or_else(|| {
                let written = &after[..after.len() - rest.len()];
                ArgumentError::new("format", format!("`%{written}` is not a known directive")).hint(DIRECTIVES)
            })?),
        }
    }
    tokens.extend(rest.bytes().map(Token::Byte));
    if tokens.iter().all(|token| matches!(token, Token::Byte(_))) {
        return Err(
            ArgumentError::new("format", format!("`{format}` has no directive such as %Y")).hint(respelled(format))
        );
    }
    Ok(tokens)
}

fn directive(flags: &str, letter: char) -> Option<Token> {
    let number = |unit, usual| {
        let padding = match flags {
            "" => usual,
            "0" => Padding::Zeros,
            "_" => Padding::Spaces,
            "-" | "#" => Padding::None,
            _ => return None,
        };
        Some(Token::Number(unit, padding))
    };
    let name = |is_whole| matches!(flags, "" | "^").then_some(Name { is_whole, is_upper: flags == "^" });
    match (letter, flags) {
        ('Y', _) => number(Unit::Year, Padding::Zeros),
        ('y', _) => number(Unit::ShortYear, Padding::Zeros),
        ('m', _) => number(Unit::Month, Padding::Zeros),
        ('d', _) => number(Unit::Day, Padding::Zeros),
        ('e', _) => number(Unit::Day, Padding::Spaces),
        ('j', _) => number(Unit::DayOfYear, Padding::Zeros),
        ('H', _) => number(Unit::Hour, Padding::Zeros),
        ('k', _) => number(Unit::Hour, Padding::Spaces),
        ('I', _) => number(Unit::HourOfHalf, Padding::Zeros),
        ('l', _) => number(Unit::HourOfHalf, Padding::Spaces),
        ('M', _) => number(Unit::Minute, Padding::Zeros),
        ('S', _) => number(Unit::Second, Padding::Zeros),
        ('b' | 'h' | 'B', _) => name(letter == 'B').map(Token::MonthName),
        ('a' | 'A', _) => name(letter == 'A').map(Token::Weekday),
        ('p' | 'P', "") => Some(Token::HalfOfDay { is_upper: letter == 'p' }),
        ('f', "" | "3" | "6" | "9" | "." | ".3" | ".6" | ".9") => Some(Token::Fraction {
            has_point: flags.starts_with('.'),
            width: flags.trim_start_matches('.').parse().ok(),
        }),
        ('L', "") => Some(Token::Fraction { has_point: false, width: Some(3) }),
        ('z', "" | ":") => Some(Token::Offset { has_colon: flags == ":" }),
        ('%', "") => Some(Token::Byte(b'%')),
        _ => None,
    }
}

/// The hint for a format such as `MM/DD/YYYY`.
fn respelled(format: &str) -> String {
    const PICTURES: [(&str, &str); 8] = [
        ("YYYY", "%Y"),
        ("CCYY", "%Y"),
        ("YY", "%y"),
        ("MMMM", "%B"),
        ("MMM", "%b"),
        ("MON", "%b"),
        ("MM", "%m"),
        ("DD", "%d"),
    ];
    let respelled =
        PICTURES.iter().fold(format.to_uppercase(), |text, (picture, directive)| text.replace(picture, directive));
    let is_whole = respelled.matches('%').count() == respelled.chars().filter(char::is_ascii_alphabetic).count();
    if is_whole && respelled.contains('%') { format!("write it as \"{respelled}\"") } else { DIRECTIVES.to_owned() }
}

impl Token {
    pub(super) fn is_digits(self) -> bool {
        matches!(self, Self::Number(..) | Self::Fraction { has_point: false, .. } | Self::Byte(b'0'..=b'9'))
    }
}
