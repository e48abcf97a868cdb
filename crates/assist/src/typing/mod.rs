//! Help for someone who types a mapping: what can go at the cursor, and what a word means.
//!
//! The text is read by [`loose`], which makes a tree of anything. The way from its root to the cursor is followed
//! through the language's declarations to a [`slot`], and [`names`] lists what the mapping and the sample have for it.

mod help;
mod loose;
mod names;
mod slot;
mod snippets;
mod spot;

use fieldloom_engine::{Library, Span};
use fieldloom_formats::Input;
use names::{Name, Names};
use serde::{Deserialize, Serialize};
use slot::Context;
use spot::Spot;

use crate::edit::Data;

/// What there is to know besides the text.
pub struct Surroundings<'s> {
    pub library: &'s Library,
    /// Opens the sample or, given a link's name, that link's file.
    pub open: &'s dyn Fn(Option<&str>) -> Option<Input>,
    /// The columns of the last sample, for when none is open.
    pub remembered: &'s [String],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Completions {
    /// The word at the cursor, with its quotes. Each item replaces it.
    pub span: Span,
    /// The likeliest first.
    pub items: Vec<Completion>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Completion {
    pub label: String,
    pub role: Role,
    /// A few words beside the label, such as an example value. Plain text.
    pub detail: String,
    /// Markdown.
    pub help: String,
    /// What typing is matched against.
    pub filter: String,
    /// In the Language Server Protocol's snippet syntax.
    pub snippet: String,
    /// Whether it leaves the cursor where something else has to be chosen.
    pub continues: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    Key,
    Step,
    Check,
    Source,
    Target,
    Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hover {
    pub span: Span,
    /// Markdown.
    pub help: String,
}

pub fn complete(text: &str, cursor: usize, surroundings: &Surroundings<'_>) -> Option<Completions> {
    let marked = format!("{}{}{}", text.get(..cursor)?, loose::CURSOR, text.get(cursor..)?);
    let root = loose::parse(&marked);
    let spot = Spot::at(&marked, &root, cursor)?;
    let context = Context::of(&root, &spot)?;
    let names = Names { document: &Data::from(&root), root: &root, spot: &spot, context: &context, surroundings };
    let keys = names.keys().into_iter().filter(|key| !context.has(&key.name));
    let keys = keys.flat_map(|key| snippets::for_key(&key, &spot, &context));
    let values = names.values().into_iter().map(|name| snippets::for_value(name, &spot, &context));
    let items = values.chain(keys).collect();
    Some(Completions { span: spot.span.start..spot.span.end - loose::CURSOR.len_utf8(), items })
}

pub fn hover(text: &str, byte: usize, surroundings: &Surroundings<'_>) -> Option<Hover> {
    let root = loose::parse(text);
    let spot = Spot::at(text, &root, byte)?;
    let context = Context::of(&root, &spot)?;
    let names = Names { document: &Data::from(&root), root: &root, spot: &spot, context: &context, surroundings };
    let key = || names.keys().into_iter().find(|key| key.name == spot.word).map(|key| key.help);
    let help = names.meaning().map(|name: Name| name.help).or_else(key).filter(|help| !help.is_empty())?;
    Some(Hover { span: spot.span.clone(), help })
}
