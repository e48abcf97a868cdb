//! The words and marks of a path.

use std::ops::Range;

use crate::PathError;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Word(String),
    /// A name in backticks.
    Name(String),
    /// Text in single quotes.
    Text(String),
    Number(String),
    /// `$this`, `%root`.
    Variable(String),
    NotEqual,
    Mark(char),
    End,
}

pub(super) fn error(span: Range<usize>, message: impl Into<String>, hint: impl Into<String>) -> PathError {
    PathError { message: message.into(), hint: Some(hint.into()), span }
}

fn is_word_start(character: char) -> bool {
    character.is_alphabetic() || character == '_'
}

/// There is no subtraction, so a hyphen, which XML names often have, needs no backticks.
fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}

/// The tokens of a path, the last of which is [`Token::End`].
pub(super) fn split(path: &str) -> Result<Vec<(Token, Range<usize>)>, PathError> {
    let mut tokens = Vec::new();
    let mut rest = path.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = path.len() - rest.len();
        let run = |is_part: fn(char) -> bool| {
            let after = rest[first.len_utf8()..].trim_start_matches(is_part);
            &rest[..rest.len() - after.len()]
        };
        let (token, length) = match first {
            '`' | '\'' => {
                let (text, length) = unquote(rest, first).ok_or_else(|| {
                    error(
                        start..path.len(),
                        format!("this {first} is never closed"),
                        format!("add a {first} after the text"),
                    )
                })?;
                (if first == '`' { Token::Name(text) } else { Token::Text(text) }, length)
            }
            '$' | '%' => (Token::Variable(run(is_word_part).into()), run(is_word_part).len()),
            '!' if rest.starts_with("!=") => (Token::NotEqual, 2),
            '0'..='9' | '-' => {
                let number = run(|character| character.is_ascii_digit() || character == '.');
                (Token::Number(number.into()), number.len())
            }
            _ if is_word_start(first) => (Token::Word(run(is_word_part).into()), run(is_word_part).len()),
            _ => (Token::Mark(first), first.len_utf8()),
        };
        tokens.push((token, start..start + length));
        rest = rest[length..].trim_start();
    }
    tokens.push((Token::End, path.len()..path.len()));
    Ok(tokens)
}

/// The text between the quote that `rest` starts with and the next, and the length of it all as written.
fn unquote(rest: &str, quote: char) -> Option<(String, usize)> {
    let (mut text, mut characters) = (String::new(), rest[1..].chars());
    loop {
        text.push(match characters.next()? {
            '\\' => match characters.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            },
            character if character == quote => return Some((text, rest.len() - characters.as_str().len())),
            character => character,
        });
    }
}

fn quote(text: &str, mark: char) -> String {
    let escaped = text.replace('\\', "\\\\").replace(mark, &format!("\\{mark}"));
    format!("{mark}{}{mark}", escaped.replace('\n', "\\n").replace('\r', "\\r").replace('\t', "\\t"))
}

pub(in super::super) fn quote_text(text: &str) -> String {
    quote(text, '\'')
}

/// A name as a path spells it. In FHIR, a bare capital would start a resource type.
pub(in super::super) fn quote_name(name: &str, is_fhir: bool) -> String {
    let is_word = name.starts_with(is_word_start) && name.chars().all(is_word_part);
    let is_reserved = matches!(name, "true" | "false") || is_fhir && name.starts_with(char::is_uppercase);
    if is_word && !is_reserved { name.into() } else { quote(name, '`') }
}
