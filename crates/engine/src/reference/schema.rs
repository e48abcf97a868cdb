//! A JSON Schema for mapping files, in the draft that most editors know.

use serde_json::{Map, Value as Json, json};

use super::SECTIONS;
use crate::vocabulary::keys::{self, KeyKind, Section};
use crate::vocabulary::{self, Parameter, ParameterKind, StepDeclaration};

/// The contents of `docs/mapping.schema.json`.
pub fn json_schema() -> Json {
    let mut definitions: Map<_, _> =
        SECTIONS.iter().map(|(section, _)| (name_of(section), section_schema(section))).collect();
    let condition = json!({"anyOf": [
        reference_to(&keys::CHECK),
        list_of(reference("condition")),
        closed_object([("any".to_owned(), list_of(reference("condition")))], &["any"]),
    ]});
    definitions.extend([
        // A scalar is the text as typed, whatever YAML would make of it.
        ("text".to_owned(), json!({"type": ["string", "number", "boolean", "null"]})),
        ("condition".to_owned(), condition),
        ("checkArguments".to_owned(), check_arguments()),
        ("step".to_owned(), step()),
    ]);
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Fieldloom mapping",
        "allOf": [reference_to(&keys::MAPPING)],
        "definitions": definitions,
    })
}

fn name_of(section: &Section) -> String {
    section.name.replace(' ', "-")
}

fn reference(name: &str) -> Json {
    json!({"$ref": format!("#/definitions/{name}")})
}

fn reference_to(section: &Section) -> Json {
    reference(&name_of(section))
}

fn list_of(item: Json) -> Json {
    json!({"type": "array", "items": item})
}

fn one_or_many(item: Json) -> Json {
    json!({"anyOf": [item, list_of(item)]})
}

/// In this draft, whatever stands beside a `$ref` is ignored.
fn described(schema: Json, description: &str) -> Json {
    let mut schema = if schema.get("$ref").is_some() { json!({"allOf": [schema]}) } else { schema };
    schema["description"] = description.into();
    schema
}

fn closed_object(properties: impl IntoIterator<Item = (String, Json)>, required: &[&str]) -> Json {
    let properties: Map<_, _> = properties.into_iter().collect();
    let mut schema = json!({"type": "object", "properties": properties, "additionalProperties": false});
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    schema
}

fn section_schema(section: &Section) -> Json {
    let keys = section.keys.iter().map(|key| (key.name.to_owned(), described(key_schema(key.kind), key.help)));
    let Some(rule) = section.keys.iter().find(|key| matches!(key.kind, KeyKind::CheckName)) else {
        return closed_object(keys, &[]);
    };
    let arguments = vocabulary::checks().flat_map(|check| check.parameters).map(|p| (p.name.to_owned(), json!(true)));
    let mut schema = closed_object(keys.chain(arguments), &[rule.name]);
    schema["allOf"] = json!([reference("checkArguments")]);
    schema
}

fn key_schema(kind: KeyKind) -> Json {
    match kind {
        KeyKind::Text | KeyKind::TargetPath => reference("text"),
        KeyKind::Texts | KeyKind::Value | KeyKind::Column => one_or_many(reference("text")),
        KeyKind::Integer => json!({"type": "integer", "minimum": 0}),
        KeyKind::Boolean => json!({"type": "boolean"}),
        KeyKind::Choice(choices) => {
            json!({"anyOf": [{"enum": choices}, {"type": "string", "pattern": in_any_case(choices)}]})
        }
        KeyKind::HeaderLine => json!({"type": ["boolean", "integer"], "minimum": 1}),
        KeyKind::Entity => json!({"type": ["string", "object"]}),
        KeyKind::Source => one_or_many(or_source(reference("text"))),
        KeyKind::Transform => one_or_many(reference("step")),
        KeyKind::CheckName => {
            json!({"anyOf": vocabulary::checks().map(|c| named(c.name, c.summary)).collect::<Json>()})
        }
        KeyKind::Condition => reference("condition"),
        KeyKind::Section(section) => json!({"anyOf": [reference_to(section), {"type": "null"}]}),
        KeyKind::List(section) => json!({"type": ["array", "null"], "items": reference_to(section)}),
        KeyKind::Named(inner) => json!({"type": ["object", "null"], "additionalProperties": key_schema(*inner)}),
    }
}

fn named(name: &str, summary: &str) -> Json {
    json!({"const": name, "description": summary})
}

/// JSON Schema's patterns have no flag for it.
fn in_any_case(words: &[&str]) -> String {
    let either_case = |letter: char| match letter.is_ascii_alphabetic() {
        true => format!("[{}{}]", letter.to_ascii_uppercase(), letter.to_ascii_lowercase()),
        false => letter.to_string(),
    };
    let words: Vec<String> = words.iter().map(|word| word.chars().map(either_case).collect()).collect();
    format!("^({})$", words.join("|"))
}

fn or_source(schema: Json) -> Json {
    json!({"anyOf": [schema, reference_to(&keys::INLINE_SOURCE)]})
}

fn argument(parameter: &Parameter) -> Json {
    let schema = match parameter.kind {
        ParameterKind::Text | ParameterKind::Value | ParameterKind::Pattern => or_source(reference("text")),
        ParameterKind::Texts | ParameterKind::DateFormats => one_or_many(or_source(reference("text"))),
        ParameterKind::Integer => or_source(json!({"type": "integer"})),
        ParameterKind::Boolean => or_source(json!({"type": "boolean"})),
        ParameterKind::Choice(choices) => or_source(json!({"enum": choices})),
        ParameterKind::Table => reference("text"),
    };
    described(schema, parameter.help)
}

fn arguments(parameters: &[Parameter]) -> impl Iterator<Item = (String, Json)> {
    parameters.iter().map(|parameter| (parameter.name.to_owned(), argument(parameter)))
}

fn required(parameters: &[Parameter]) -> Vec<&'static str> {
    parameters.iter().filter(|parameter| parameter.required).map(|parameter| parameter.name).collect()
}

/// Each check takes its own arguments, and no other check's.
fn check_arguments() -> Json {
    let cases = vocabulary::checks().map(|check| {
        let refused =
            vocabulary::checks().flat_map(|other| other.parameters).map(|p| (p.name.to_owned(), json!(false)));
        let properties: Map<_, _> = refused.chain(arguments(check.parameters)).collect();
        json!({
            "if": {"properties": {"rule": {"const": check.name}}, "required": ["rule"]},
            "then": {"properties": properties, "required": required(check.parameters)},
        })
    });
    json!({"allOf": cases.collect::<Json>()})
}

fn step() -> Json {
    let bare = vocabulary::steps().filter(|step| required(step.parameters).is_empty());
    let mut with_arguments =
        closed_object(vocabulary::steps().map(|step| (step.name.to_owned(), step_arguments(step))), &[]);
    with_arguments["minProperties"] = 1.into();
    with_arguments["maxProperties"] = 1.into();
    json!({"anyOf": bare.map(|step| named(step.name, step.summary)).chain([with_arguments]).collect::<Json>()})
}

fn step_arguments(step: &StepDeclaration) -> Json {
    let required = required(step.parameters);
    let first = step.parameters.first().map(argument);
    let none = required.is_empty().then(|| json!({"type": "null"}));
    let forms = [closed_object(arguments(step.parameters), &required)].into_iter().chain(first).chain(none);
    described(json!({"anyOf": forms.collect::<Json>()}), step.summary)
}
