//! Spells new YAML.

use super::data::{Data, is_literal};

/// The longest list or map that is kept on one line.
const ONE_LINE: usize = 80;

/// Where a value stands, which decides its style.
#[derive(Clone, Copy, Default)]
pub(super) struct Place<'k> {
    pub depth: usize,
    /// `None` for a list's item.
    pub key: Option<&'k str>,
    pub in_flow: bool,
}

impl Place<'_> {
    pub fn child(self, key: Option<&str>) -> Place<'_> {
        Place { depth: self.depth + 1, key, in_flow: self.in_flow }
    }

    pub fn wants_block(self, data: &Data) -> bool {
        let is_map = matches!(data, Data::Map(_));
        let is_roomy = match self.key {
            Some("transform" | "mappings" | "fields") => true,
            Some(_) => self.depth <= 1 || self.depth == 2 && is_map,
            None => is_map,
        };
        !self.in_flow && data.has_children() && (is_roomy || flow(data).len() > ONE_LINE)
    }
}

/// A value's lines, indented from its own first column.
pub(super) fn lines(data: &Data, place: Place) -> Vec<String> {
    match data {
        Data::List(items) if place.wants_block(data) => {
            items.iter().flat_map(|item| child_lines(item, place.child(None))).collect()
        }
        Data::Map(entries) if place.wants_block(data) => {
            entries.iter().flat_map(|(key, value)| child_lines(value, place.child(Some(key)))).collect()
        }
        Data::Text(text) => vec![scalar(text, place.in_flow)],
        _ => vec![flow(data)],
    }
}

/// The lines of an entry with its key, or of a block list's item with its dash.
pub(super) fn child_lines(data: &Data, place: Place) -> Vec<String> {
    let mut body = lines(data, place).into_iter().filter(|line| !line.is_empty());
    let first = match place.key {
        Some(key) if place.wants_block(data) || data.is_blank() && !place.in_flow => format!("{}:", scalar(key, false)),
        Some(key) => format!("{}: {}", scalar(key, place.in_flow), body.next().unwrap_or_default()),
        None => format!("- {}", body.next().unwrap_or_default()),
    };
    std::iter::once(first).chain(body.map(|line| format!("  {line}"))).collect()
}

/// A value on one line, as it may stand between brackets.
pub fn flow(data: &Data) -> String {
    match data {
        Data::Text(text) => scalar(text, true),
        Data::Literal(text) => text.clone(),
        Data::List(items) => format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", ")),
        Data::Map(entries) => {
            let entries = entries.iter().map(|(key, value)| format!("{}: {}", scalar(key, true), flow(value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
    }
}

fn scalar(text: &str, in_flow: bool) -> String {
    let needs_escapes = text.contains(is_unprintable);
    let is_plain = text.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | '$' | '('))
        && !text.ends_with(|c: char| c == ':' || c.is_whitespace())
        && !(text.contains(": ") || text.contains(" #") || needs_escapes || is_literal(text))
        && !(in_flow && text.contains([',', '[', ']', '{', '}', ':', '?']));
    if is_plain {
        text.into()
    } else if text.contains(['\\', '"']) && !needs_escapes {
        format!("'{}'", text.replace('\'', "''"))
    } else {
        format!("\"{}\"", text.chars().map(escaped).collect::<String>())
    }
}

fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn escaped(character: char) -> String {
    match character {
        '"' | '\\' => format!("\\{character}"),
        '\n' => "\\n".into(),
        '\t' => "\\t".into(),
        _ if is_unprintable(character) => format!("\\u{:04x}", u32::from(character)),
        _ => character.into(),
    }
}
