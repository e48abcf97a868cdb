//! Steps that take parts out of text.

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use regex_automata::Input;

use super::LARGEST_POSITION;
use super::other::{OTHERWISE, Otherwise};
use crate::vocabulary::{
    ArgumentError, Arguments, Example, Gives, Outcome, Parameter, ParameterKind, Step, StepDeclaration, StepGroup,
    Takes, on_text,
};
use crate::{Fault, Value, pattern};

pub(super) const STEPS: &[StepDeclaration] = &[
    StepDeclaration {
        name: "substring",
        group: StepGroup::Text,
        summary: "Takes the characters from a position on.",
        details: "Text that ends sooner gives what there is.",
        parameters: &[
            Parameter::optional("start", ParameterKind::Integer, "The first character to keep, counting from 1."),
            Parameter::optional("length", ParameterKind::Integer, "How many to keep. By default all the rest."),
        ],
        takes: Takes::Item,
        gives: Gives::Text,
        examples: &[
            Example::gives("{substring: {start: 1, length: 5}}", &["02134-0001"], "02134"),
            Example::gives("{substring: 3}", &["Zoë Quill"], "ë Quill"),
        ],
        build: substring,
    },
    StepDeclaration {
        name: "extract",
        group: StepGroup::Text,
        summary: "Takes the part that a pattern finds.",
        details: "It gives the first group of the first match, or the whole match if the pattern has no group.",
        parameters: &[Parameter::required("pattern", ParameterKind::Pattern, "What to look for."), OTHERWISE],
        takes: Takes::Item,
        gives: Gives::Text,
        examples: &[
            Example::gives(r"{extract: 'Rm (\d+)'}", &["Ward B Rm 012"], "012"),
            Example::fails(r"{extract: 'Rm (\d+)'}", &["corridor"]),
            Example::gives(r"{extract: {pattern: 'Rm (\d+)', otherwise: empty}}", &["corridor"], ""),
        ],
        build: extract,
    },
    StepDeclaration {
        name: "split",
        group: StepGroup::Text,
        summary: "Cuts text into a list at a separator.",
        details: "The parts are trimmed. Empty ones keep their place for `item` and `template`.",
        parameters: &[Parameter::required("on", ParameterKind::Text, "The separator, as plain text.")],
        takes: Takes::Item,
        gives: Gives::List,
        examples: &[
            Example::gives("{split: \";\"}", &["falls; diet;;latex"], "falls, diet, latex"),
            Example::gives("[{split: \",\"}, {item: 2}]", &["Venn, Orla"], "Orla"),
        ],
        build: |arguments| {
            let separator = arguments.filled("on")?;
            Ok(match separator.parse::<char>() {
                Ok(single) => on_text(single, |single, text, arena| list(text.split(*single), arena)),
                Err(_) => on_text(separator, |separator, text, arena| list(text.split(separator.as_str()), arena)),
            })
        },
    },
];

fn list<'a>(parts: impl Iterator<Item = &'a str>, arena: &'a Bump) -> Outcome<'a> {
    let mut items = ArenaVec::with_capacity_in(4, arena);
    items.extend(parts.map(|part| Value::text(part.trim())));
    Ok(Value::List(items.into_bump_slice()))
}

fn substring(arguments: &Arguments) -> Result<Box<dyn Step>, ArgumentError> {
    let start = arguments.within("start", 1..=LARGEST_POSITION)?;
    let length = arguments.within("length", 0..=LARGEST_POSITION)?;
    if start.is_none() && length.is_none() {
        return Err(ArgumentError::new("start", "`substring` needs `start` or `length`")
            .hint("for the first five characters, write `substring: {start: 1, length: 5}`"));
    }
    Ok(on_text((), move |_, text, _| {
        let rest = &text[byte_offset(text, start.unwrap_or(1) - 1)..];
        Ok(Value::text(length.map_or(rest, |length| &rest[..byte_offset(rest, length)])))
    }))
}

fn byte_offset(text: &str, characters: usize) -> usize {
    text.char_indices().nth(characters).map_or(text.len(), |(at, _)| at)
}

fn extract(arguments: &Arguments) -> Result<Box<dyn Step>, ArgumentError> {
    let written = arguments.filled("pattern")?;
    let regex = pattern::searcher(&written)?;
    let group = usize::from(regex.captures_len() > 1);
    let otherwise = Otherwise::new(arguments);
    Ok(on_text((regex, written), move |(regex, written), text, _| {
        let mut slots = [None; 4];
        if regex.search_slots(&Input::new(text), &mut slots).is_none() {
            return otherwise.outcome(Value::Text(text), |value| {
                Fault::new(value, "holds nothing that the pattern finds")
                    .detail(format!("the pattern is {written}; to allow this, add `otherwise: empty`"))
            });
        }
        let found = slots[2 * group].zip(slots[2 * group + 1]);
        Ok(found.map_or(Value::Absent, |(start, end)| Value::text(&text[start.get()..end.get()])))
    }))
}
