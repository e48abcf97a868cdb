//! The word at a place in the text, and how it stands there.

use fieldloom_engine::Span;
use fieldloom_engine::yaml::{Kind, Node};

use crate::edit::{Part, Path};

pub struct Spot {
    /// To the word or, if it is a key, to its map.
    pub path: Path,
    pub span: Span,
    pub word: String,
    /// The quote that it starts with, or nothing.
    pub quote: &'static str,
    pub stance: Stance,
    pub in_flow: bool,
    /// How far dashes move its line's first key from the line's indentation.
    pub inset: usize,
    /// Whether it stands where a list's dash should.
    pub lacks_dash: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    Key {
        has_colon: bool,
    },
    /// It starts a line or a block list's item, so it may yet become a key.
    Open,
    /// It follows its key on the same line, or is in brackets, so a map in its place needs braces.
    Inline,
}

impl Spot {
    pub fn at(text: &str, root: &Node, byte: usize) -> Option<Self> {
        let (mut node, mut path, mut in_flow) = (root, Path::default(), false);
        let (span, word, is_key) = loop {
            match &node.kind {
                Kind::Scalar { text, .. } => break (&node.span, text, false),
                Kind::List { items, flow } => {
                    let index = items.iter().position(|item| item.span.contains(&byte))?;
                    (node, path, in_flow) = (&items[index], path.join(index), *flow);
                }
                Kind::Map { entries, flow } => {
                    in_flow = *flow;
                    if let Some(entry) = entries.iter().find(|entry| entry.key_span.contains(&byte)) {
                        break (&entry.key_span, &entry.key, true);
                    }
                    let entry = entries.iter().find(|entry| entry.value.span.contains(&byte))?;
                    (node, path) = (&entry.value, path.join(entry.key.as_str()));
                }
            }
        };
        let before = text[..span.start].rsplit(['\r', '\n', '\u{feff}']).next()?.trim_start();
        let is_first = !in_flow && before.chars().all(|character| matches!(character, '-' | ' '));
        let stance = match (is_key, is_first) {
            (true, _) => Stance::Key { has_colon: text[span.end..].starts_with(':') },
            (false, true) => Stance::Open,
            (false, false) => Stance::Inline,
        };
        let is_item = matches!(path.0.last(), Some(Part::Index(_)));
        Some(Self {
            lacks_dash: stance == Stance::Open && is_item && before.is_empty(),
            quote: ["\"", "'"].into_iter().find(|quote| text[span.start..].starts_with(quote)).unwrap_or_default(),
            inset: before.len() - before.trim_start_matches(['-', ' ']).len(),
            span: span.clone(),
            word: word.clone(),
            path,
            stance,
            in_flow,
        })
    }

    pub fn is_key(&self) -> bool {
        matches!(self.stance, Stance::Key { .. })
    }
}
