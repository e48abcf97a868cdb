//! Where things are. Paths use `/` on every system.

use crate::Name;

pub const FORMAT: &str = "format";
pub const DRAFTS: &str = "mappings";
pub const VERSIONS: &str = "versions";
pub const ENTITIES: &str = "entities";
pub const RULES: &str = "rules.yaml";
pub const FEEDS: &str = "feeds.yaml";
pub const BATCHES: &str = "batches.ndjson";

/// In a version's folder, as are the next two and [`RULES`].
pub const VERSION_TEXT: &str = "mapping.yaml";
pub(crate) const VERSION_ENTITY: &str = "entity.schema.json";
pub(crate) const VERSION_MANIFEST: &str = "version.json";

pub fn draft(name: &Name) -> String {
    format!("{DRAFTS}/{name}.yaml")
}

pub(crate) fn history(name: &Name) -> String {
    format!("{VERSIONS}/{name}")
}

pub fn version(name: &Name, number: u32) -> String {
    format!("{}/{number}", history(name))
}

pub(crate) fn activations(name: &Name) -> String {
    format!("{}/activations", history(name))
}

/// The entity that a file in [`ENTITIES`] defines, if any: `member` for `member.json` and for `member.schema.json`.
pub fn entity_name(file: &str) -> Option<&str> {
    let (stem, ending) = file.rsplit_once('.').filter(|_| !file.starts_with('.'))?;
    ["json", "yaml", "yml"].contains(&ending).then(|| stem.strip_suffix(".schema").unwrap_or(stem))
}
