//! What tells an item from its siblings on any file: its `use`, `system`, `url` or type, and not its place.

use std::borrow::Cow;

use super::super::document::{Document, Id, Kind};
use super::super::path::{quote_name, quote_text};
use super::words;

const FHIR_ELEMENTS: &str = include_str!("fhir.tsv");
/// In plain JSON and XML, the names of qualifiers, and how long a value may be and still be a code.
const PLAIN_QUALIFIERS: [&str; 7] = ["use", "type", "kind", "system", "qualifier", "role", "category"];
const LONGEST_CODE: usize = 40;

/// A row of the table.
pub(super) struct FhirElement {
    pub label: &'static str,
    pub is_list: bool,
    pub is_ordered: bool,
    qualifiers: &'static str,
}

pub(super) fn fhir_element(name: &str) -> Option<FhirElement> {
    let row = FHIR_ELEMENTS.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('\t'))?;
    let [label, repeats, qualifiers] = row.split('\t').collect::<Vec<_>>().try_into().ok()?;
    Some(FhirElement { label, is_list: repeats == "list", is_ordered: repeats == "ordered", qualifiers })
}

pub(super) struct Qualifier {
    /// What follows the name in a path: `.where(use='home')`.
    pub filter: String,
    pub label: String,
}

/// A qualifier, or none, for each of the items that share a name.
pub(super) fn qualify(document: &Document, name: &str, items: &[Id], repeats: bool) -> Vec<Option<Qualifier>> {
    if !document.is_fhir {
        return items.iter().map(|&item| plain(document, item, repeats)).collect();
    }
    let keys = match name {
        "extension" | "modifierExtension" => "url",
        "contained" => "resourceType",
        _ => fhir_element(name).map_or("-", |element| element.qualifiers),
    };
    let is_used = |key: &&str| items.iter().any(|&item| value_at(document, item, key).is_some());
    let used: Vec<_> = keys.split(['|', '+']).filter(is_used).collect();
    items.iter().map(|&item| by_keys(document, item, &used, keys.contains('+'))).collect()
}

fn value_at<'d>(document: &'d Document, item: Id, key: &str) -> Option<Cow<'d, str>> {
    let found = key.split('.').try_fold(item, |node, name| document.members(node, name).next())?;
    document.trimmed(found).filter(|text| !text.is_empty())
}

/// A key that siblings have and this item lacks is part of its filter too, or that would match them as well.
fn by_keys(document: &Document, item: Id, keys: &[&str], uses_all: bool) -> Option<Qualifier> {
    let (mut tests, mut labels) = (Vec::new(), Vec::new());
    for key in keys {
        let Some(value) = value_at(document, item, key) else {
            tests.push(format!("{key}.empty()"));
            continue;
        };
        tests.push(format!("{key}={}", quote_text(&value)));
        labels.push(label_of(document, item, key, &value));
        if !uses_all {
            break;
        }
    }
    let label = if labels.is_empty() { "Other".into() } else { labels.join(", ") };
    (!tests.is_empty()).then(|| Qualifier { filter: format!(".where({})", tests.join(" and ")), label })
}

/// The file's own words for a code come first. An identifier's type says more than its system's URL.
fn label_of(document: &Document, item: Id, key: &str, value: &str) -> String {
    let concept = key.strip_suffix(".coding.code").or(document.is_named(item, "identifier").then_some("type"));
    let said = concept.and_then(|concept| {
        let at = |rest| value_at(document, item, &format!("{concept}.{rest}"));
        let code = || at("coding.code").map(|code| words::of_code(&code));
        at("coding.display").or_else(|| at("text")).filter(|text| text.len() <= 60).map(Cow::into_owned).or_else(code)
    });
    said.unwrap_or_else(|| words::of_code(value))
}

fn plain(document: &Document, item: Id, repeats: bool) -> Option<Qualifier> {
    let code = |child: Id| {
        let (name, is_attribute) = (document.name(child), document.node(child).kind == Kind::Attribute);
        let is_qualifier =
            (repeats || is_attribute) && PLAIN_QUALIFIERS.iter().any(|it| it.eq_ignore_ascii_case(&name));
        // `xsi:type` says how a value is written, not what it is.
        let is_qualifier = is_qualifier && !(is_attribute && document.namespace(child).is_some());
        let value = is_qualifier.then(|| document.trimmed(child))??;
        let key = format!("{}{}", if is_attribute { "@" } else { "" }, quote_name(&name, false));
        (1..=LONGEST_CODE).contains(&value.len()).then(|| Qualifier {
            filter: format!(".where({key}={})", quote_text(&value)),
            label: words::of_code(&value),
        })
    };
    document.children(item).filter(|_| document.node(item).kind != Kind::Array).find_map(code)
}
