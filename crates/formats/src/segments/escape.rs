//! HL7's escape sequences.

use encoding_rs::Encoding;

use super::split::Delimiters;

pub const INVALID_BYTES: &str =
    "a `\\X..\\` escape spells bytes that are not valid in the message's character set; set `source.encoding`";

/// Passes on the text in pieces, with its escapes undone. What is not a known escape stays as it is, since senders
/// write paths such as `C:\temp`. `None` if hexadecimal escapes spell invalid bytes.
pub fn unescape(
    mut text: &str,
    delimiters: &Delimiters,
    encoding: &'static Encoding,
    mut write: impl FnMut(&str),
) -> Option<()> {
    let mark = delimiters.escape.as_str();
    while let Some(start) = text.find(mark).filter(|_| !mark.is_empty()) {
        write(&text[..start]);
        text = &text[start..];
        // Neighbouring escapes may each hold one byte of a character.
        let mut bytes = Vec::new();
        while let Some((spelled, rest)) = sequence(text, mark).and_then(|(code, rest)| Some((hex(code)?, rest))) {
            bytes.extend(spelled);
            text = rest;
        }
        if !bytes.is_empty() {
            write(&encoding.decode_without_bom_handling_and_without_replacement(&bytes)?);
            continue;
        }
        let known = sequence(text, mark).and_then(|(code, rest)| Some((meaning(code, delimiters)?, rest)));
        let (meaning, rest) = known.unwrap_or((mark, &text[mark.len()..]));
        write(meaning);
        text = rest;
    }
    write(text);
    Some(())
}

/// The code between the marks that the text starts with, and what follows it.
fn sequence<'t>(text: &'t str, mark: &str) -> Option<(&'t str, &'t str)> {
    text.strip_prefix(mark)?.split_once(mark)
}

fn hex(code: &str) -> Option<impl Iterator<Item = u8>> {
    let digits = code.strip_prefix('X')?;
    let valid = !digits.is_empty() && digits.len() % 2 == 0 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    valid.then(|| (0..digits.len()).step_by(2).filter_map(|at| u8::from_str_radix(&digits[at..at + 2], 16).ok()))
}

fn meaning<'d>(code: &str, delimiters: &'d Delimiters) -> Option<&'d str> {
    let delimiter = match code {
        "F" => &delimiters.field,
        "S" => &delimiters.component,
        "T" => &delimiters.subcomponent,
        "R" => &delimiters.repetition,
        "E" => &delimiters.escape,
        "P" => &delimiters.truncation,
        "H" | "N" => return Some(""),
        _ => return formatting(code),
    };
    Some(delimiter.as_str()).filter(|declared| !declared.is_empty())
}

/// Commands of formatted text, some of which take a number.
fn formatting(code: &str) -> Option<&'static str> {
    match code.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, ' ' | '+' | '-')) {
        ".br" | ".sp" | ".ce" => Some("\n"),
        ".sk" => Some(" "),
        ".fi" | ".nf" | ".in" | ".ti" => Some(""),
        _ => None,
    }
}
