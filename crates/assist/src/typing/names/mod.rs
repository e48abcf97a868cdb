//! What the language, the mapping and the sample have that can fill a slot.

use fieldloom_engine::entity::{Entity, Field};
use fieldloom_engine::vocabulary::{self, ParameterKind, Subject};
use fieldloom_engine::yaml::Node;
use fieldloom_formats::Format;

use super::slot::{Context, Member, Slot};
use super::spot::{Spot, Stance};
use super::{Role, Surroundings, help};
use crate::edit::{Data, Part, Path};
use crate::outline::{self, Placed, TargetRow, covers, sources_in, target_rows};

mod sampled;

/// One thing that can be typed.
pub struct Name {
    pub text: String,
    pub role: Role,
    /// Plain text.
    pub detail: String,
    /// Markdown.
    pub help: String,
    /// Other words that find it.
    pub also: String,
}

impl Name {
    fn new(role: Role, text: &str) -> Self {
        Self { text: text.into(), role, detail: String::new(), help: String::new(), also: String::new() }
    }

    fn value(text: &str) -> Self {
        Self::new(Role::Value, text)
    }

    fn into_key(self, slot: Slot) -> Member {
        Member { name: self.text, slot, summary: self.detail, help: self.help, formats: &[] }
    }
}

pub struct Names<'n> {
    pub root: &'n Node,
    pub document: &'n Data,
    pub spot: &'n Spot,
    pub context: &'n Context<'n>,
    pub surroundings: &'n Surroundings<'n>,
}

impl Names<'_> {
    /// The keys of the map that is at the spot, or that typing there would start.
    pub fn keys(&self) -> Vec<Member> {
        let (slot, is_key) = (self.context.slot, self.spot.is_key());
        match slot {
            Slot::Argument(_) | Slot::Source if !is_key => Vec::new(),
            Slot::Arguments(_) if self.spot.stance == Stance::Inline => Vec::new(),
            Slot::LinkKeys => {
                let link = self.spot.path.parent();
                self.link_columns(link.key()).into_iter().map(|name| name.into_key(Slot::Source)).collect()
            }
            Slot::Given => self.tested_sources().into_iter().map(|name| name.into_key(Slot::Free)).collect(),
            _ => {
                let mut members = slot.members(self.context.node);
                let is_of_sample = self.spot.path.0.first() == Some(&"source".into());
                if let Some(format) = is_of_sample.then(|| self.format()).flatten() {
                    members.retain(|member| member.formats.is_empty() || member.formats.contains(&format));
                }
                members
            }
        }
    }

    pub fn values(&self) -> Vec<Name> {
        let library = self.surroundings.library;
        match self.context.slot.bare() {
            _ if self.spot.is_key() => Vec::new(),
            Slot::Choice(choices) => choices.iter().copied().map(Name::value).collect(),
            Slot::CheckName { in_validation } => checks(in_validation),
            Slot::Argument(ParameterKind::Table) => self.named("tables", table),
            Slot::Argument(ParameterKind::DateFormats) => self.date_formats(),
            Slot::Argument(ParameterKind::Texts | ParameterKind::Value) if self.is_compared() => self.subject_values(),
            Slot::Source | Slot::SourceName => self.sources(),
            Slot::FileField => self.file_fields(),
            Slot::Each => self.groups(),
            Slot::Record => self.records(),
            Slot::Sheet => self.sheets(),
            Slot::Entity => library.entity_names().map(|name| self.entity_name(name)).collect(),
            Slot::Target => self.targets(),
            Slot::Field => self.earlier_fields(),
            Slot::Constant => self.allowed_values(),
            Slot::Link => self.named("links", link),
            Slot::LinkColumn => self.link_columns(self.context.nearest("link")),
            Slot::StandardRule => library.standard_rules().map(standard_rule).collect(),
            _ => Vec::new(),
        }
    }

    /// What the value at the spot names.
    pub fn meaning(&self) -> Option<Name> {
        let (mut values, word) = (self.values(), &self.spot.word);
        let is_it = |name: &Name| if name.role == Role::Target { covers(&name.text, word) } else { name.text == *word };
        values.iter().position(is_it).map(|at| values.swap_remove(at)).or_else(|| self.unlisted_source())
    }

    fn format(&self) -> Option<Format> {
        let named = self.document.get("source").and_then(|source| source.text_of("format")).and_then(Format::from_name);
        named.or_else(|| Format::of(&mut (self.surroundings.open)(None)?, &Default::default()).ok())
    }

    fn named(&self, key: &str, describe: fn(&str, &Data) -> Name) -> Vec<Name> {
        let entries = self.document.get(key).map_or(&[][..], Data::entries);
        entries.iter().map(|(name, data)| describe(name, data)).collect()
    }

    fn entity_name(&self, name: &str) -> Name {
        let root = self.surroundings.library.entity(name).unwrap_or_default().0.root;
        let fields = root.properties().iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ");
        let help = help::paragraphs([&help::escaped(&root.description), &help::escaped(&fields)]);
        Name { detail: help::brief(&root.description), help, ..Name::new(Role::Target, name) }
    }

    fn entity(&self) -> Field {
        let read = |target: &Node| match target.text() {
            Some(name) => self.surroundings.library.entity(name),
            None => Some(Entity::from_schema(target)),
        };
        self.root.get("target").and_then(read).unwrap_or_default().0.root
    }

    fn target_rows(&self) -> Vec<TargetRow> {
        let mut rows = target_rows(&self.entity(), self.document, &[]);
        rows.retain(|row| row.role != outline::Role::Loose);
        rows
    }

    /// Those of the spot's own `mappings`, the unmapped first.
    fn targets(&self) -> Vec<Name> {
        let list = self.spot.path.parent().parent();
        let mut rows = self.target_rows();
        rows.retain(|row| row.list == list && row.role != outline::Role::Object);
        rows.dedup_by(|one, other| one.target == other.target);
        rows.retain(|row| !matches!(row.role, outline::Role::Item(1..)));
        rows.sort_by_key(|row| !row.rules.is_empty());
        let name = |row: &TargetRow| {
            let state = if row.rules.is_empty() { row.required.then_some("required") } else { Some("mapped") };
            let facts: Vec<_> = [row.type_name()].into_iter().filter(|it| !it.is_empty()).chain(state).collect();
            Name { detail: facts.join(" · "), ..target(row.list_target(), row) }
        };
        rows.iter().map(name).collect()
    }

    /// Inside an `each`, its item's own fields go by their short names.
    fn earlier_fields(&self) -> Vec<Name> {
        let path = &self.spot.path;
        let is_set = |rule: &Placed| match path.0.first() {
            Some(Part::Key(top)) if top == "mappings" => comes_before(&rule.path, path),
            Some(Part::Key(top)) => top != "source",
            _ => false,
        };
        let mut rows = self.target_rows();
        rows.retain(|row| row.rules.iter().any(is_set));
        rows.dedup_by(|one, other| one.field == other.field);
        let is_beside = |row: &TargetRow| path.0.starts_with(&row.list.0);
        rows.iter().map(|row| target(if is_beside(row) { &row.target } else { &row.field }, row)).collect()
    }

    /// The `enum` of the target that the spot's rule, check or test is about.
    fn allowed_values(&self) -> Vec<Name> {
        let (holder, field) = (self.spot.path.parent(), self.context.nearest("field"));
        let is_it = |row: &TargetRow| {
            row.rules.iter().any(|rule| rule.path == holder) || field.is_some_and(|field| covers(&row.field, field))
        };
        let allowed = self.target_rows().into_iter().find(is_it).unwrap_or_default().allowed;
        allowed.iter().map(|value| Name::value(value)).collect()
    }

    fn is_compared(&self) -> bool {
        let key = self.spot.path.0.iter().rev().find(|part| matches!(part, Part::Key(_)));
        let is_check = self.context.maps.last().is_some_and(|map| map.get("rule").is_some());
        is_check && [Part::from("value"), "values".into()].iter().any(|own| Some(own) == key)
    }

    fn subject_values(&self) -> Vec<Name> {
        let is_of_field = self.context.maps.last().is_some_and(|check| check.get("field").is_some());
        if is_of_field { self.allowed_values() } else { self.source_values() }
    }

    fn tested_sources(&self) -> Vec<Name> {
        let (rows, field) = (self.target_rows(), self.context.nearest("field").unwrap_or_default());
        let rules = rows.iter().filter(|row| covers(&row.field, field)).flat_map(|row| &row.rules);
        let mut sources: Vec<_> = rules.flat_map(|rule| sources_in(&rule.data)).collect();
        sources.sort_unstable();
        sources.dedup();
        sources.into_iter().map(|source| Name::new(Role::Source, source)).collect()
    }
}

/// Whether a rule has run to its end before a place inside another.
fn comes_before(rule: &Path, place: &Path) -> bool {
    let parting = rule.0.iter().zip(&place.0).find(|(own, other)| own != other);
    matches!(parting, Some((Part::Index(own), Part::Index(other))) if own < other)
}

fn target(text: &str, row: &TargetRow) -> Name {
    Name { detail: row.type_name().into(), help: help::target(row), ..Name::new(Role::Target, text) }
}

fn checks(in_validation: bool) -> Vec<Name> {
    vocabulary::checks()
        .filter(|check| in_validation || !matches!(check.subject, Subject::EarlierRows))
        .map(|check| Name {
            detail: help::gist(check.summary),
            help: help::check(check),
            ..Name::new(Role::Check, check.name)
        })
        .collect()
}

fn table(name: &str, table: &Data) -> Name {
    let pair = |(key, value): &(String, Data)| help::brief(&format!("{key} → {}", value.text().unwrap_or_default()));
    let detail = table.entries().first().map(pair).unwrap_or_default();
    Name { detail, help: help::listed(table.entries().iter().map(pair)), ..Name::value(name) }
}

fn link(name: &str, link: &Data) -> Name {
    let file = link.text_of("file").unwrap_or_default();
    Name { detail: file.into(), help: help::escaped(file), ..Name::value(name) }
}

fn standard_rule((name, rule): (&str, &Node)) -> Name {
    Name { help: help::verbatim(crate::edit::write(&rule.into()).lines().map(String::from)), ..Name::value(name) }
}
