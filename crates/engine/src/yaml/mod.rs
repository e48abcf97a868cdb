//! A mapping's text as a tree that knows where each part stands. Scalars stay the text that was typed.

mod parse;

pub use parse::{MAX_DEPTH, MAX_LENGTH, parse};

use crate::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// From its first character to its last, with quotes and brackets but no comment or line end.
    /// A block list starts at its first dash. A value left out has an empty span.
    pub span: Span,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Scalar { text: String, style: Style },
    List { items: Vec<Node>, flow: bool },
    Map { entries: Vec<Entry>, flow: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Block,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub key: String,
    pub key_span: Span,
    pub value: Node,
}

impl Node {
    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<&[Node]> {
        match &self.kind {
            Kind::List { items, .. } => Some(items),
            _ => None,
        }
    }

    pub fn entries(&self) -> Option<&[Entry]> {
        match &self.kind {
            Kind::Map { entries, .. } => Some(entries),
            _ => None,
        }
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries()?.iter().find(|entry| entry.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// A list's items, none for a value left out, or else the node itself.
    pub fn one_or_many(&self) -> &[Node] {
        if self.is_blank() { &[] } else { self.items().unwrap_or(std::slice::from_ref(self)) }
    }

    /// Whether nothing was typed, as after `mappings:`.
    pub fn is_blank(&self) -> bool {
        self.plain() == Some("")
    }

    /// Whether this is an unquoted `null`.
    pub fn is_null(&self) -> bool {
        self.plain() == Some("null")
    }

    fn plain(&self) -> Option<&str> {
        match &self.kind {
            Kind::Scalar { text, style: Style::Plain } => Some(text),
            _ => None,
        }
    }
}

/// A name as a scalar that reads back the same in block and flow style.
pub fn spell(name: &str) -> String {
    let is_plain = name.starts_with(char::is_alphabetic)
        && name != "null"
        && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | '/'));
    if is_plain { name.to_owned() } else { serde_json::Value::from(name).to_string() }
}
