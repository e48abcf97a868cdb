//! Spells a key or a name so that it fits where it is typed, with the cursor left where typing goes on.

use fieldloom_engine::vocabulary::{self, Parameter, ParameterKind, StepDeclaration};

use super::names::Name;
use super::slot::{Context, Member, Slot};
use super::spot::{Spot, Stance};
use super::{Completion, Role};
use crate::edit::{self, Data};

pub fn for_value(name: Name, spot: &Spot, context: &Context<'_>) -> Completion {
    let is_ours = matches!(context.slot.bare(), Slot::Choice(_));
    let mut snippet = spelt(&if is_ours { Data::typed(&name.text) } else { name.text.as_str().into() }, spot.in_flow);
    let check = vocabulary::checks().find(|check| name.role == Role::Check && check.name == name.text);
    let is_missing =
        |own: &&Parameter| own.required && context.maps.last().is_some_and(|it| it.get(own.name).is_none());
    let missing: Vec<_> = check.iter().flat_map(|check| check.parameters).filter(is_missing).collect();
    for argument in arguments(&missing) {
        snippet += &if spot.in_flow { format!(", {argument}") } else { new_line(spot, 0) + &argument };
    }
    Completion {
        filter: format!("{}{} {}", spot.quote, name.text, name.also),
        snippet: dash(spot).to_owned() + &snippet,
        continues: !missing.is_empty(),
        label: name.text,
        role: name.role,
        detail: name.detail,
        help: name.help,
    }
}

/// A step that can go with its arguments or without gives one completion for each.
pub fn for_key(key: &Member, spot: &Spot, context: &Context<'_>) -> Vec<Completion> {
    let completion = |label: String, snippet: String| Completion {
        role: if matches!(key.slot, Slot::Arguments(_)) { Role::Step } else { Role::Key },
        detail: key.summary.clone(),
        help: key.help.clone(),
        filter: format!("{}{}", spot.quote, key.name),
        continues: snippet.contains("$1"),
        label,
        snippet,
    };
    let name = spelt(&key.name.as_str().into(), spot.in_flow);
    if spot.stance == (Stance::Key { has_colon: true }) {
        return vec![completion(key.name.clone(), name)];
    }
    let opens_list = matches!(context.slot, Slot::List(_)) && !spot.is_key();
    let start = if opens_list && spot.stance == Stance::Open { "- " } else { dash(spot) };
    let entry = |value: &str| match spot.stance {
        Stance::Inline if opens_list => format!("[{{{name}:{value}}}]"),
        Stance::Inline => format!("{{{name}:{value}}}"),
        _ => format!("{start}{name}:{value}"),
    };
    let Slot::Arguments(step) = key.slot else {
        let in_flow = spot.in_flow || spot.stance == Stance::Inline;
        let below = new_line(spot, start.len() + 2);
        let value = match key.slot {
            Slot::List(_) if in_flow => " [$1]".into(),
            Slot::Condition if key.name == "any" => " [{$1}]".into(),
            Slot::List(_) => below + "- $1",
            Slot::Section(_) | Slot::Named(_) if !in_flow => below + "$1",
            Slot::Section(_) | Slot::Named(_) | Slot::Condition | Slot::LinkKeys | Slot::Given => " {$1}".into(),
            Slot::Argument(kind) => format!(" {}", blank(kind, 1)),
            _ => " $1".into(),
        };
        return vec![completion(key.name.clone(), entry(&value))];
    };
    let is_whole = step.parameters.is_empty() || step.examples.iter().any(|example| example.yaml == step.name);
    let alone = is_whole.then(|| completion(key.name.clone(), format!("{start}{name}")));
    let label = if is_whole { format!("{name}: …") } else { key.name.clone() };
    alone.into_iter().chain(step_arguments(step).map(|value| completion(label, entry(&format!(" {value}"))))).collect()
}

fn step_arguments(step: &StepDeclaration) -> Option<String> {
    let required: Vec<_> = step.parameters.iter().filter(|parameter| parameter.required).collect();
    let first = step.parameters.first()?;
    let is_the_one = first.required || step.parameters.len() == 1 || first.kind == ParameterKind::DateFormats;
    Some(match required.len() {
        0 | 1 if is_the_one => blank(first.kind, 1),
        0 => "{$1}".into(),
        _ => format!("{{{}}}", arguments(&required).join(", ")),
    })
}

fn arguments(parameters: &[&Parameter]) -> Vec<String> {
    parameters
        .iter()
        .zip(1..)
        .map(|(parameter, stop)| format!("{}: {}", parameter.name, blank(parameter.kind, stop)))
        .collect()
}

/// Where an argument is typed, inside any quotes that its kind tends to need.
fn blank(kind: ParameterKind, stop: usize) -> String {
    match kind {
        ParameterKind::Pattern => format!("'${stop}'"),
        ParameterKind::Text | ParameterKind::DateFormats => format!("\"${stop}\""),
        ParameterKind::Texts => format!("[${stop}]"),
        _ => format!("${stop}"),
    }
}

fn dash(spot: &Spot) -> &'static str {
    if spot.lacks_dash { "- " } else { "" }
}

/// An editor indents a snippet's further lines as far as the line that it starts on.
fn new_line(spot: &Spot, deeper: usize) -> String {
    format!("\n{}", " ".repeat(spot.inset + deeper))
}

/// In quotes if YAML needs them, and with nothing left that a snippet would expand.
fn spelt(scalar: &Data, in_flow: bool) -> String {
    let yaml = if in_flow { edit::flow(scalar) } else { edit::write(scalar) };
    yaml.trim_end().replace('\\', r"\\").replace('$', r"\$").replace('}', r"\}")
}
