//! The named clean-ups of UK health registries, as NDR Import defines them.

use std::borrow::Cow;

use crate::Value;
use crate::vocabulary::{
    ArgumentError, Example, Gives, Parameter, ParameterKind, StepDeclaration, StepGroup, Takes, on_text,
};

type Method = fn(&str) -> Cow<'_, str>;

const METHODS: [(&str, Method); 22] = [
    ("name", name),
    ("nhsnumber", |text| text.chars().filter(char::is_ascii_digit).take(10).collect()),
    ("postcode", postcode),
    ("get_postcode", postcode),
    ("lpi", |text| capitals_and_digits(text).into()),
    ("hospitalnumber", |text| text.strip_suffix(|last: char| !last.is_ascii_digit()).unwrap_or(text).into()),
    ("sex", |text| ["0", "1", "2"][sex(text)].into()),
    ("sex_c", |text| ["", "M", "F"][sex(text)].into()),
    ("gender", |text| [text, "1", "2"][sex_by_initial(text)].into()),
    ("ethniccategory", ethnic_category),
    ("code", |text| tokens(text).map(|token| token.replace('.', "")).collect::<Vec<_>>().join(" ").into()),
    ("code_icd", code_icd),
    ("icd", icd),
    ("code_opcs", code_opcs),
    ("roman5", roman),
    ("tnmcategory", tnm_category),
    ("log10", logarithm),
    ("xmlsafe", xml_safe),
    ("make_xml_safe", xml_safe),
    ("strip", |text| strip(text).into()),
    ("upcase", |text| text.to_uppercase().into()),
    ("itself", |text| text.into()),
];

const NAMES: [&str; METHODS.len()] = {
    let (mut names, mut at) = ([""; METHODS.len()], 0);
    while at < names.len() {
        names[at] = METHODS[at].0;
        at += 1;
    }
    names
};

pub(super) const STEPS: &[StepDeclaration] = &[StepDeclaration {
    name: "clean",
    group: StepGroup::Other,
    summary: "Applies one of NDR Import's clean-ups for UK health data.",
    details: "- `name`: capitals, with no points, commas or semicolons\n\
              - `nhsnumber`: the first ten digits\n\
              - `postcode`, `get_postcode`: a UK postcode in capitals and seven characters; other text is kept\n\
              - `lpi`: only capitals and digits\n\
              - `hospitalnumber`: without its last character, unless that is a digit\n\
              - `sex`: 1, 2 or 0; `sex_c`: M, F or absent; `gender`: 1 or 2 for M or F, and other text is kept\n\
              - `ethniccategory`: the letter for an old numeric category\n\
              - `code`, `code_icd`, `icd`, `code_opcs`: codes with one space between them\n\
              - `roman5`: the numerals I to V as digits, where they stand alone or before a substage's letter\n\
              - `tnmcategory`: without its T, N or M\n\
              - `log10`: the logarithm; other text is kept\n\
              - `xmlsafe`, `make_xml_safe`: without control characters\n\
              - `strip`, `upcase`, `itself`: trimmed, in capitals, unchanged",
    parameters: &[Parameter::required("method", ParameterKind::Choice(&NAMES), "Which clean-up.")],
    takes: Takes::Item,
    gives: Gives::Text,
    examples: &[
        Example::gives("{clean: name}", &["Dr. Isolde o`Varrow"], "DR ISOLDE O'VARROW"),
        Example::gives("{clean: postcode}", &["q4x1zz"], "Q4X 1ZZ"),
        Example::gives("{clean: icd}", &["E11.X,,k57.3"], "E11 K573"),
        Example::gives("{clean: roman5}", &["Stage IIIa, invasive"], "Stage 3a, invasive"),
    ],
    build: |arguments| {
        let found = METHODS.iter().find(|(name, _)| arguments.value("method") == Value::Text(name));
        let (_, method) = found.ok_or_else(|| ArgumentError::new("method", "`clean` needs a method"))?;
        Ok(on_text(*method, |method, text, arena| {
            Ok(match if text.trim().is_empty() { "".into() } else { method(text) } {
                Cow::Borrowed(cleaned) => Value::text(cleaned),
                Cow::Owned(cleaned) => Value::text(arena.alloc_str(&cleaned)),
            })
        }))
    },
}];

fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t'..='\r')
}

fn strip(text: &str) -> &str {
    text.trim_matches(|character| is_space(character) || character == '\0')
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', ',', ';']).filter(|token| !token.trim().is_empty())
}

fn capitals_and_digits(text: &str) -> String {
    let mut capitals = text.to_uppercase();
    capitals.retain(|character| character.is_ascii_alphanumeric());
    capitals
}

fn name(text: &str) -> Cow<'_, str> {
    let mut result = String::with_capacity(text.len());
    for character in text.to_uppercase().chars().filter(|character| *character != '.') {
        let character = match character {
            ',' | ';' => ' ',
            '`' => '\'',
            other => other,
        };
        if is_space(character) && result.ends_with(is_space) {
            result.pop();
            result.push(' ');
        } else {
            result.push(character);
        }
    }
    strip(&result).to_owned().into()
}

fn postcode(text: &str) -> Cow<'_, str> {
    let packed = text.split_whitespace().collect::<String>().to_uppercase();
    let shape_of = |byte: u8| {
        if byte.is_ascii_digit() {
            b'9'
        } else if byte.is_ascii_uppercase() {
            b'A'
        } else {
            b'?'
        }
    };
    let shape: Vec<u8> = packed.bytes().map(shape_of).collect();
    match shape.strip_suffix(b"9AA") {
        Some(b"A9" | b"A99" | b"A9A" | b"AA9" | b"AA99" | b"AA9A") => {}
        Some(b"AAA") if packed.starts_with("NPT") => {}
        _ => return text.into(),
    }
    let (outward, inward) = packed.split_at(packed.len() - 3);
    format!("{outward:4}{inward}").into()
}

/// 1 for male, 2 for female, else 0.
fn sex_by_initial(text: &str) -> usize {
    match text.bytes().next() {
        Some(b'M' | b'm') => 1,
        Some(b'F' | b'f') => 2,
        _ => 0,
    }
}

/// A letter outranks a digit, so that `F1` is female.
fn sex(text: &str) -> usize {
    let by_digit = || ['1', '2'].iter().position(|digit| text.contains(*digit)).map_or(0, |place| place + 1);
    text.lines().map(sex_by_initial).find(|sex| *sex > 0).unwrap_or_else(by_digit)
}

fn ethnic_category(text: &str) -> Cow<'_, str> {
    match text.as_bytes() {
        [digit @ b'0'..=b'7'] => ["0", "M", "N", "H", "J", "K", "R", "8"][usize::from(digit - b'0')].into(),
        b"&" | b"99" => "X".into(),
        _ => text.to_uppercase().into(),
    }
}

fn code_icd(text: &str) -> Cow<'_, str> {
    let mut result = String::with_capacity(text.len());
    for token in tokens(&text.to_uppercase()).filter(|token| token.bytes().any(|byte| byte.is_ascii_alphanumeric())) {
        if !result.is_empty() && !matches!(token, "A" | "D") {
            result.push(' ');
        }
        result.push_str(token);
    }
    result.into()
}

fn icd(text: &str) -> Cow<'_, str> {
    let mut result = String::with_capacity(text.len());
    for token in tokens(&text.to_uppercase()).flat_map(str::split_whitespace) {
        if !result.is_empty() {
            result.push(' ');
        }
        let mut characters = token.chars().peekable();
        while let Some(character) = characters.next() {
            result.push(character);
            if character.is_ascii_digit() {
                characters.next_if_eq(&'.');
                characters.next_if_eq(&'X');
            }
        }
    }
    result.into()
}

fn code_opcs(text: &str) -> Cow<'_, str> {
    let is_code = |code: &String| code.len() == 4 || code.contains("CZ001") || code.contains("CZ002");
    tokens(text).map(capitals_and_digits).filter(is_code).collect::<Vec<_>>().join(" ").into()
}

/// Ordinary words, and numerals past five, are left alone.
fn roman(text: &str) -> Cow<'_, str> {
    const NUMERALS: [(&str, char); 6] = [("I", '1'), ("II", '2'), ("III", '3'), ("IIII", '4'), ("IV", '4'), ("V", '5')];
    let mut result = String::with_capacity(text.len());
    for word in text.split_inclusive(|character: char| !character.is_alphabetic()) {
        let rest = word.trim_start_matches(['I', 'i', 'V', 'v']);
        let numeral = &word[..word.len() - rest.len()];
        let is_substage = match rest.trim_end_matches(|character: char| !character.is_alphabetic()) {
            "" | "S" | "E" => true,
            letter => ["a", "b", "c", "d"].iter().any(|substage| letter.eq_ignore_ascii_case(substage)),
        };
        match NUMERALS.iter().find(|(known, _)| is_substage && known.eq_ignore_ascii_case(numeral)) {
            Some((_, digit)) => result.extend([*digit].into_iter().chain(rest.chars())),
            None => result.push_str(word),
        }
    }
    result.into()
}

fn tnm_category(text: &str) -> Cow<'_, str> {
    match text.strip_prefix(['T', 'N', 'M', 't', 'n', 'm']).unwrap_or(text) {
        "x" | "X" => "X".into(),
        category => category.to_lowercase().into(),
    }
}

/// Read and spelled as Ruby does a float.
fn logarithm(text: &str) -> Cow<'_, str> {
    let bare = strip(text);
    let is_between_digits = |at: usize| {
        bare.as_bytes()
            .get(at.wrapping_sub(1)..at + 2)
            .is_some_and(|around| around[0].is_ascii_digit() && around[2].is_ascii_digit())
    };
    let number = match bare.strip_prefix("0x").or_else(|| bare.strip_prefix("0X")) {
        Some(hex) => u64::from_str_radix(hex, 16).ok().map(|number| number as f64),
        None if bare.match_indices('_').all(|(at, _)| is_between_digits(at)) => bare.replace('_', "").parse().ok(),
        None => None,
    };
    match number.filter(|number: &f64| number.is_finite() && *number >= 0.0) {
        None => text.into(),
        Some(0.0) => "0.0".into(),
        Some(number) => {
            // `libm` gives the same digits on every platform.
            let spelled = format!("{:?}", libm::log10(number));
            let Some((digits, exponent)) = spelled.split_once("e-") else { return spelled.into() };
            format!("{digits}{}e-{exponent:0>2}", if digits.contains('.') { "" } else { ".0" }).into()
        }
    }
}

fn xml_safe(text: &str) -> Cow<'_, str> {
    let is_control = |character| character < ' ' && !matches!(character, '\t' | '\n' | '\r');
    if text.contains(is_control) { text.replace(is_control, "").into() } else { text.into() }
}
