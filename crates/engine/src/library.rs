//! What a workspace lends to its mappings: entities and standard rules.

use crate::Diagnostic;
use crate::entity::{BUILT_IN, Entity};
use crate::yaml::{self, Node};

/// The default has only the built-in entities.
#[derive(Clone, Debug, Default)]
pub struct Library {
    entities: Vec<(String, String)>,
    rules: Option<Node>,
}

impl Library {
    /// Adds a JSON Schema under a name. It hides a built-in entity of that name.
    pub fn add_entity(&mut self, name: &str, schema: &str) {
        self.entities.push((name.into(), schema.into()));
    }

    /// Takes the text of `rules.yaml`: standard rules by name under `rules`, and the approved source field names
    /// under `sourceFields`. A file of rules alone may leave `rules` out. The diagnostics' spans are in that text.
    pub fn set_rules(&mut self, text: &str) -> Vec<Diagnostic> {
        let (root, mut problems) = yaml::parse(text);
        if let Some(root) = root.as_ref().filter(|root| root.entries().is_none() && !root.is_blank()) {
            let error = Diagnostic::error(&root.span, "expected standard rules by name");
            problems.push(error.hint("write `rules:` and, under it, a name for each rule"));
        }
        self.rules = root;
        problems
    }

    pub fn entity_names(&self) -> impl Iterator<Item = &str> {
        self.schemas().map(|(name, _)| name)
    }

    /// The entity of that name, and the problems in its schema.
    pub fn entity(&self, name: &str) -> Option<(Entity, Vec<Diagnostic>)> {
        let (entity, problems) = Entity::parse(self.schemas().find(|(own, _)| *own == name)?.1);
        Some((Entity { title: name.into(), ..entity }, problems))
    }

    fn schemas(&self) -> impl Iterator<Item = (&str, &str)> {
        let own = self.entities.iter().map(|(name, schema)| (name.as_str(), schema.as_str()));
        own.chain(BUILT_IN.into_iter().filter(|(name, _)| self.entities.iter().all(|(own, _)| own != name)))
    }

    pub fn standard_rules(&self) -> impl Iterator<Item = (&str, &Node)> {
        let entries = self.rules.as_ref().and_then(|root| root.get("rules").unwrap_or(root).entries());
        let rules = entries.unwrap_or_default().iter().filter(|entry| entry.value.entries().is_some());
        rules.map(|entry| (entry.key.as_str(), &entry.value))
    }

    /// `None` if any name will do.
    pub(crate) fn approved_fields(&self) -> Option<Vec<&str>> {
        Some(self.rules.as_ref()?.get("sourceFields")?.items()?.iter().filter_map(Node::text).collect())
    }
}
