//! The reference page.

use super::SECTIONS;
use crate::vocabulary::keys::{Key, KeyKind};
use crate::vocabulary::{self, Example, Parameter, ParameterKind, StepDeclaration};

const OPENING: &str = "\
<!-- Made from the declarations in crates/engine/src. To write it again: UPDATE_DOCS=1 cargo test -p fieldloom-engine reference -->

# Reference

Every key, transform and check of a mapping file. Each example runs as a test.

For completion and checking in another editor, point it at [mapping.schema.json](mapping.schema.json). With the YAML
language server, make this a mapping's first line: `# yaml-language-server: $schema=path/to/mapping.schema.json`.
";

const ABOUT_STEPS: &str = "\
A step is written `name`, `name: first argument` or `name: {argument: value}`, and a list of steps is a chain. Any
argument but a table may be a source in braces. A step for one value applies to each item of a list. Absent and null
pass through a step unless it says otherwise, and empty text is absent.
";

const ABOUT_CHECKS: &str = "\
The same checks serve `validations`, `when` and `where`. A condition is a check, a list of conditions that must all
hold, or `{any: [conditions]}`. On an empty value, every check but `required` and `empty` passes as a validation and is
false as a condition.
";

/// The text of `docs/reference.md`.
pub fn markdown() -> String {
    let mut blocks = vec![OPENING.to_owned(), contents(), "## Keys".to_owned()];
    for (section, heading) in SECTIONS {
        blocks.extend([format!("### {heading}"), table(["Key", "Takes", "Meaning"], section.keys.iter().map(key_row))]);
    }
    blocks.extend(["## Transforms".to_owned(), ABOUT_STEPS.to_owned()]);
    for step in vocabulary::steps() {
        blocks.extend(entry(step.name, step.summary, step.details, step.parameters));
        blocks.push(table(["Transform", "Input", "Result"], step.examples.iter().map(step_example)));
    }
    blocks.extend(["## Checks".to_owned(), ABOUT_CHECKS.to_owned()]);
    for check in vocabulary::checks() {
        blocks.extend(entry(check.name, check.summary, check.details, check.parameters));
        blocks.push(table(["Check", "Input", "Result"], check.examples.iter().map(check_example)));
    }
    blocks.iter().map(|block| block.trim_end()).filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n\n")
        + "\n"
}

fn contents() -> String {
    let link = |name: &str| format!("[`{name}`](#{})", name.to_lowercase());
    let steps: Vec<&StepDeclaration> = vocabulary::steps().collect();
    let groups = steps.chunk_by(|one, next| one.group == next.group).map(|group| {
        [format!("{:?}", group[0].group), group.iter().map(|step| link(step.name)).collect::<Vec<_>>().join(", ")]
    });
    let checks = vocabulary::checks().map(|check| link(check.name)).collect::<Vec<_>>().join(", ");
    table(["Kind", "Names"], groups.chain([["Checks".to_owned(), checks]]))
}

fn entry(name: &str, summary: &str, details: &str, parameters: &[Parameter]) -> [String; 4] {
    let arguments = table(["Argument", "Takes", "Meaning"], parameters.iter().map(parameter_row));
    [format!("### `{name}`"), summary.to_owned(), details.to_owned(), arguments]
}

/// Empty if there are no rows.
fn table<const WIDTH: usize>(headings: [&str; WIDTH], rows: impl Iterator<Item = [String; WIDTH]>) -> String {
    let rows: String =
        rows.map(|cells| format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))).collect();
    if rows.is_empty() { rows } else { format!("| {} |\n|{}\n{rows}", headings.join(" | "), "---|".repeat(WIDTH)) }
}

fn code(text: &str) -> String {
    match text {
        "" => "absent".to_owned(),
        _ if text.contains('`') => format!("`` {text} ``"),
        _ => format!("`{text}`"),
    }
}

fn codes(texts: &[&str]) -> String {
    texts.iter().map(|text| code(text)).collect::<Vec<_>>().join(", ")
}

fn step_example(example: &Example) -> [String; 3] {
    [code(example.yaml), codes(example.input), example.output.map_or("fails".to_owned(), code)]
}

fn check_example(example: &Example) -> [String; 3] {
    [code(example.yaml), codes(example.input), if example.output.is_some() { "passes" } else { "fails" }.to_owned()]
}

fn key_row(key: &Key) -> [String; 3] {
    let formats: Vec<_> = key.formats.iter().map(|format| format.name()).collect();
    let only = if formats.is_empty() { String::new() } else { format!(" Only for {}.", formats.join(", ")) };
    [code(key.name), key_takes(key.kind), format!("{}{only}", key.help)]
}

fn key_takes(kind: KeyKind) -> String {
    let words = match kind {
        KeyKind::Choice(choices) => return codes(choices),
        KeyKind::Section(section) => return format!("{} keys", section.name),
        KeyKind::List(section) => return format!("a list of {}s", section.name),
        KeyKind::Named(KeyKind::Named(_)) => "names, each with keys and their results",
        KeyKind::Named(inner) => return format!("names, each with {}", key_takes(*inner)),
        KeyKind::Text => "text",
        KeyKind::Texts => "text, or a list",
        KeyKind::Integer => "a whole number",
        KeyKind::Boolean => "`true` or `false`",
        KeyKind::HeaderLine => "a line number, or `false`",
        KeyKind::Column => "text, a number or a list",
        KeyKind::Entity => "a name or a schema",
        KeyKind::TargetPath => "a target's path",
        KeyKind::Source => "a source, or a list",
        KeyKind::Value => "a value, or a list",
        KeyKind::Transform => "[transforms](#transforms)",
        KeyKind::CheckName => "a [check](#checks)",
        KeyKind::Condition => "a [condition](#checks)",
    };
    words.to_owned()
}

fn parameter_row(parameter: &Parameter) -> [String; 3] {
    let takes = match parameter.kind {
        ParameterKind::Text => key_takes(KeyKind::Text),
        ParameterKind::Texts | ParameterKind::DateFormats => key_takes(KeyKind::Texts),
        ParameterKind::Integer => key_takes(KeyKind::Integer),
        ParameterKind::Boolean => key_takes(KeyKind::Boolean),
        ParameterKind::Choice(choices) => codes(choices),
        ParameterKind::Value => "a value".to_owned(),
        ParameterKind::Pattern => "a regular expression".to_owned(),
        ParameterKind::Table => "a table's name".to_owned(),
    };
    let needed = if parameter.required { " (required)" } else { "" };
    [format!("{}{needed}", code(parameter.name)), takes, parameter.help.to_owned()]
}
