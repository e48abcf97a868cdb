//! Help in Markdown. Whatever comes from a mapping, a schema or a file goes through [`escaped`] or [`verbatim`].

use fieldloom_engine::vocabulary::{CheckDeclaration, Example, Parameter, StepDeclaration};

use crate::outline::TargetRow;
use crate::profile::SourceField;

const MOST_VALUES: usize = 8;
const LONGEST_VALUE: usize = 60;
const MOST_EXAMPLES: usize = 3;

/// Prose that shows as it is typed.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in one_line(text).trim().chars() {
        escaped.extend(character.is_ascii_punctuation().then_some('\\').into_iter().chain([character]));
    }
    escaped
}

/// Lines in a code block that none of them can close: a closing fence stands alone, and is as long as the opening one.
pub fn verbatim(lines: impl IntoIterator<Item = String>) -> String {
    let lines: Vec<_> = lines.into_iter().map(|line| one_line(&line)).collect();
    let ticks = lines.iter().map(|line| line.matches('`').count()).max();
    let Some(fence) = ticks.map(|ticks| "`".repeat(ticks + 3)) else { return String::new() };
    format!("{fence}text\n{}\n{fence}", lines.join("\n"))
}

fn one_line(text: &str) -> String {
    text.replace(|character: char| character.is_control() || matches!(character, '\u{2028}' | '\u{2029}'), " ")
}

/// A value on one line, and cut if it is long.
pub fn brief(value: &str) -> String {
    match value.char_indices().nth(LONGEST_VALUE) {
        Some((cut, _)) => one_line(&value[..cut]) + "…",
        None => one_line(value),
    }
}

/// The first sentence of our own help, as plain text.
pub fn gist(help: &str) -> String {
    help.split(". ").next().unwrap_or_default().trim_end_matches('.').replace('`', "")
}

pub fn paragraphs<const N: usize>(parts: [&str; N]) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn heading<const N: usize>(name: &str, facts: [&str; N]) -> String {
    let facts = facts.into_iter().filter(|fact| !fact.is_empty()).map(|fact| format!(" · {}", escaped(fact)));
    format!("**{}**{}", escaped(name), facts.collect::<String>())
}

pub fn step(step: &StepDeclaration) -> String {
    let examples = examples(step.examples, |output| output.unwrap_or("fails"));
    paragraphs([step.summary, &examples, &parameters(step.parameters), step.details])
}

pub fn check(check: &CheckDeclaration) -> String {
    let examples = examples(check.examples, |output| output.map_or("fails", |_| "passes"));
    paragraphs([check.summary, &examples, &parameters(check.parameters), check.details])
}

fn parameters(parameters: &[Parameter]) -> String {
    let line = |Parameter { name, required, help, .. }: &Parameter| {
        format!("- `{name}`{}: {help}", if *required { "" } else { " (optional)" })
    };
    parameters.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn examples(examples: &[Example], outcome: fn(Option<&str>) -> &str) -> String {
    let lines = |example: &Example| {
        let outcome = Some(outcome(example.output)).filter(|outcome| !outcome.is_empty()).unwrap_or("absent");
        [example.yaml.to_owned(), format!("  {} → {outcome}", example.input.join(", "))]
    };
    verbatim(examples.iter().take(MOST_EXAMPLES).flat_map(lines))
}

/// `records` is how many the field's figures cover.
pub fn source(field: &SourceField, records: u32) -> String {
    let filled = if records == 0 { String::new() } else { format!("filled in {} of {records} records", field.filled) };
    let repeats = if field.repeats { "repeats" } else { "" };
    let value = |(value, count): &(String, u32)| match count {
        1 => brief(value),
        _ => format!("{}  ×{count}", brief(value)),
    };
    let heading = heading(&field.labels.join(" › "), [&field.likely_type, &filled, repeats]);
    paragraphs([&heading, &listed(field.values.iter().map(value))])
}

pub fn target(row: &TargetRow) -> String {
    let heading = heading(&row.field, [row.type_name(), if row.required { "required" } else { "" }]);
    let allowed = if row.allowed.is_empty() { String::new() } else { format!("One of: {}", row.allowed.join(", ")) };
    paragraphs([&heading, &escaped(&row.description), &escaped(&allowed)])
}

/// The first few of some values.
pub fn listed(values: impl ExactSizeIterator<Item = String>) -> String {
    let more = (values.len() > MOST_VALUES).then(|| "…".into());
    verbatim(values.take(MOST_VALUES).chain(more))
}
