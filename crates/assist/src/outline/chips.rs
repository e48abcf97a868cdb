//! Sources, steps and checks in a few words. What has no shorter form is shown as its YAML.

use crate::edit::{Data, flow};

/// One step of a `transform`, in any of its three spellings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Call<'d> {
    pub name: &'d str,
    given: Option<&'d Data>,
}

impl<'d> Call<'d> {
    pub fn read(step: &'d Data) -> Option<Self> {
        match step.entries() {
            [(name, given)] => Some(Self { name, given: Some(given).filter(|given| !given.is_blank()) }),
            _ => step.text().map(|name| Self { name, given: None }),
        }
    }

    /// The arguments by name. The first of the `parameters` may have been given without its own.
    pub fn arguments(self, parameters: &[String]) -> Data {
        match self.given {
            Some(Data::Map(given)) if given.iter().any(|(key, _)| parameters.contains(key)) => Data::Map(given.clone()),
            given => Data::map(parameters.first().zip(given.cloned())),
        }
    }

    /// The shortest spelling of a step.
    pub fn write(name: &str, arguments: Data, parameters: &[String]) -> Data {
        match arguments.entries() {
            [] => name.into(),
            [(key, only)] if parameters.first() == Some(key) && !matches!(only, Data::Map(_)) => {
                Data::map([(name, only.clone())])
            }
            _ => Data::map([(name, arguments)]),
        }
    }

    pub fn label(self) -> String {
        self.given.map_or_else(|| self.name.into(), |given| format!("{} {}", self.name, brief(given)))
    }
}

fn brief(data: &Data) -> String {
    match data {
        Data::Text(text) if text.is_empty() || text.trim() != text => flow(data),
        Data::Text(text) | Data::Literal(text) => text.clone(),
        Data::List(items) => items.iter().map(brief).collect::<Vec<_>>().join(", "),
        Data::Map(entries) => entries.iter().map(|(_, value)| brief(value)).collect::<Vec<_>>().join(" · "),
    }
}

pub fn source_label(source: &Data) -> String {
    match source.entries() {
        [(key, value)] if key == "value" && *value == Data::Literal("null".into()) => "null".into(),
        [(key, value)] if key == "value" => format!("“{}”", value.text().map_or_else(|| brief(value), String::from)),
        [(key, value)] if key == "field" || key == "meta" => format!("{key} {}", brief(value)),
        [(first, link), (second, column)] if first == "link" && second == "column" => {
            format!("{} › {}", brief(link), brief(column))
        }
        _ => source.text().map_or_else(|| flow(source), String::from),
    }
}

/// A check without its subject or arguments: "not oneOf".
pub fn check_label(check: &Data) -> String {
    let not = if check.flag("not") { "not " } else { "" };
    check.text_of("rule").map_or_else(|| flow(check), |rule| format!("{not}{rule}"))
}

pub fn condition_label(condition: &Data) -> String {
    let joined = |parts: &Data, word| {
        let is_group = |part: &Data| part.items().len() > 1 || part.get("any").is_some();
        let label = |part| if is_group(part) { format!("({})", condition_label(part)) } else { condition_label(part) };
        parts.items().iter().map(label).collect::<Vec<_>>().join(word)
    };
    match (condition, condition.get("any"), condition.get("source").or(condition.get("field"))) {
        (Data::List(_), ..) => joined(condition, " and "),
        (_, Some(any), _) => joined(any, " or "),
        (_, _, Some(subject)) => {
            let is_argument = |key: &str| !["source", "field", "rule", "not"].contains(&key);
            let arguments = condition.entries().iter().filter(|(key, _)| is_argument(key)).map(|(_, data)| brief(data));
            [source_label(subject), check_label(condition)].into_iter().chain(arguments).collect::<Vec<_>>().join(" ")
        }
        _ => flow(condition),
    }
}

/// The names and paths that a rule, check or step reads itself, apart from the rules inside it.
pub fn sources_in(data: &Data) -> Vec<&str> {
    match data {
        Data::List(items) => items.iter().flat_map(sources_in).collect(),
        Data::Map(entries) => (entries.iter().filter(|(key, _)| key != "mappings"))
            .flat_map(|(key, value)| {
                let named = if key == "source" || key == "each" { value.items() } else { &[] };
                named.iter().filter_map(Data::text).chain(sources_in(value))
            })
            .collect(),
        _ => Vec::new(),
    }
}
