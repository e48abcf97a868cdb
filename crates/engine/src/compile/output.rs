//! The `output` section.

use super::Compiler;
use crate::Diagnostic;
use crate::entity::Entity;
use crate::output::{Dialect, OnInvalid, OutputFormat, OutputPlan, Provenance, RawText};
use crate::plan::Place;
use crate::vocabulary::keys::OUTPUT;
use crate::yaml::Node;

/// Keys that only one format reads.
const KEYS_OF_FORMATS: [(&str, &str); 4] = [("namespace", "XML"), ("table", "SQL"), ("dialect", "SQL"), ("key", "SQL")];

impl Compiler<'_> {
    pub(super) fn output(&mut self, node: Option<&Node>, entity: &Entity) -> OutputPlan {
        let Some(node) = node.filter(|node| !node.is_blank() && self.section(node, &OUTPUT, &[])) else {
            return OutputPlan::default();
        };
        let headers = self.named(node.get("headers")).iter();
        OutputPlan {
            format: self.output_format(node, entity),
            on_invalid: match self.choice_at(node, &OUTPUT, "onInvalid") {
                Some("accept") => OnInvalid::Accept,
                Some("ignore") => OnInvalid::Ignore,
                _ => OnInvalid::Reject,
            },
            rawtext: if self.flag_at(node, "rawtext") == Some(true) { RawText::Everything } else { RawText::Off },
            provenance: match self.choice_at(node, &OUTPUT, "provenance") {
                Some("coarse") => Provenance::Coarse,
                Some("fine") => Provenance::Fine,
                _ => Provenance::Off,
            },
            headers: headers.map(|h| (h.key.clone(), self.constants(&h.value), h.value.items().is_some())).collect(),
            collections: node.get("collections").map(|labels| self.constants(labels)).unwrap_or_default(),
        }
    }

    fn output_format(&mut self, node: &Node, entity: &Entity) -> OutputFormat {
        let format = self.choice_at(node, &OUTPUT, "format").unwrap_or("NDJSON");
        for (key, owner) in KEYS_OF_FORMATS.into_iter().filter(|(_, owner)| *owner != format) {
            let warn = |span| Diagnostic::warning(span, format!("`{key}` applies only to `format: {owner}`"));
            self.problems.extend(node.entry(key).map(|entry| warn(&entry.key_span)));
        }
        match format {
            "JSON" => OutputFormat::Json,
            "CSV" => OutputFormat::Csv,
            "XML" => OutputFormat::Xml { namespace: self.name_at(node, "namespace").map(String::from) },
            "SQL" => OutputFormat::Sql {
                table: self.name_at(node, "table").unwrap_or(&entity.title).into(),
                dialect: match self.choice_at(node, &OUTPUT, "dialect") {
                    Some("sqlite") => Dialect::Sqlite,
                    Some("db2") => Dialect::Db2,
                    _ => Dialect::Postgres,
                },
                key: node
                    .get("key")
                    .map_or(&[][..], Node::one_or_many)
                    .iter()
                    .filter_map(|k| self.key_slot(k))
                    .collect(),
            },
            _ => OutputFormat::Ndjson,
        }
    }

    /// A row with no key could not be matched, so the key's fields are required.
    fn key_slot(&mut self, node: &Node) -> Option<usize> {
        let (_, typed) = self.place(node)?;
        let (Place::Slot(slot), false) = (typed.value, typed.is_list) else {
            return self.fail(Diagnostic::error(&node.span, "a key must be a field that holds one value"));
        };
        self.levels.last_mut()?.keys.push((slot, node.span.clone()));
        Some(slot)
    }
}
