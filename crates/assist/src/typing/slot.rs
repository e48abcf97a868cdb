//! What the language expects at a place, found by following the way there through its declarations.

use fieldloom_engine::vocabulary::keys::{self, KeyKind, Section};
use fieldloom_engine::vocabulary::{self, Parameter, ParameterKind, StepDeclaration};
use fieldloom_engine::yaml::Node;
use fieldloom_formats::Format;

use super::help;
use super::spot::Spot;
use crate::edit::Part;

const BOOLEANS: &[&str] = &["true", "false"];

#[derive(Clone, Copy)]
pub enum Slot {
    /// Text of the user's own.
    Free,
    Choice(&'static [&'static str]),
    Section(&'static Section),
    List(&'static Section),
    Named(&'static KeyKind),
    /// A link's `on`, and a test's `given`.
    LinkKeys,
    Given,
    Condition,
    CheckName {
        in_validation: bool,
    },
    Transform,
    Arguments(&'static StepDeclaration),
    Argument(ParameterKind),
    Source,
    /// A source with no braces.
    SourceName,
    /// A header or path as the file has it, whatever fields are declared.
    FileField,
    Each,
    Record,
    Sheet,
    Entity,
    Target,
    /// A target that a rule has set.
    Field,
    Constant,
    Link,
    LinkColumn,
    StandardRule,
}

/// A key that a map may have.
pub struct Member {
    pub name: String,
    pub slot: Slot,
    /// Plain text.
    pub summary: String,
    /// Markdown.
    pub help: String,
    /// The formats that it applies to; empty for all.
    pub formats: &'static [Format],
}

impl Member {
    fn new(name: &str, slot: Slot, help: &str) -> Self {
        Self { name: name.into(), slot, summary: help::gist(help), help: help.into(), formats: &[] }
    }

    fn of_parameter(parameter: &Parameter) -> Self {
        Self::new(parameter.name, Slot::Argument(parameter.kind), parameter.help)
    }
}

impl Slot {
    /// Some keys are declared as text, and name something all the same.
    fn of_key(section: &Section, name: &str, kind: KeyKind) -> Self {
        match (section.name, name, kind) {
            (_, "each", _) => Self::Each,
            (_, "use", _) => Self::StandardRule,
            (_, "link", _) => Self::Link,
            (_, "field", _) | ("output", "key", _) => Self::Field,
            ("rule", "value", _) | ("test", "expect", _) => Self::Constant,
            ("source", "record", _) => Self::Record,
            ("source", "sheet", _) => Self::Sheet,
            ("source", "groupBy" | "count", _) => Self::SourceName,
            ("field", "name" | "column" | "path", _) => Self::FileField,
            (_, "column", _) => Self::LinkColumn,
            (_, "encoding", _) => Self::Choice(&["utf-8", "windows-1252", "utf-16le", "utf-16be", "shift_jis"]),
            ("link", "on", _) => Self::LinkKeys,
            ("test", "given", _) => Self::Given,
            (section, _, KeyKind::CheckName) => Self::CheckName { in_validation: section == "validation" },
            _ => Self::of_kind(kind),
        }
    }

    fn of_kind(kind: KeyKind) -> Self {
        match kind {
            KeyKind::Boolean => Self::Choice(BOOLEANS),
            KeyKind::Choice(choices) => Self::Choice(choices),
            KeyKind::HeaderLine => Self::Choice(&["false"]),
            KeyKind::Entity => Self::Entity,
            KeyKind::TargetPath => Self::Target,
            KeyKind::Source => Self::Source,
            KeyKind::Transform => Self::Transform,
            KeyKind::Condition => Self::Condition,
            KeyKind::Section(section) => Self::Section(section),
            KeyKind::List(section) => Self::List(section),
            KeyKind::Named(kind) => Self::Named(kind),
            _ => Self::Free,
        }
    }

    /// The declared keys of the `map` in this slot.
    pub fn members(self, map: &Node) -> Vec<Member> {
        match self {
            Self::Section(section) | Self::List(section) => section_members(section, map),
            Self::Condition => {
                let any = Member::new("any", self, "Holds if one of these conditions does.");
                section_members(&keys::CHECK, map).into_iter().chain([any]).collect()
            }
            Self::Source | Self::Argument(_) => section_members(&keys::INLINE_SOURCE, map),
            Self::Transform => vocabulary::steps()
                .map(|step| Member {
                    help: help::step(step),
                    ..Member::new(step.name, Self::Arguments(step), step.summary)
                })
                .collect(),
            Self::Arguments(step) => {
                let is_own = |key: &str| step.parameters.iter().any(|parameter| parameter.name == key);
                let is_source = |key: &str| !is_own(key) && keys::INLINE_SOURCE.key(key).is_some();
                if map.entries().unwrap_or_default().iter().any(|entry| is_source(&entry.key)) {
                    return Self::Source.members(map);
                }
                step.parameters.iter().map(Member::of_parameter).collect()
            }
            _ => Vec::new(),
        }
    }

    fn under(self, map: &Node, key: &str) -> Option<Self> {
        match self {
            Self::Named(kind) => Some(Self::of_kind(*kind)),
            Self::LinkKeys => Some(Self::Source),
            _ => self.members(map).into_iter().find(|member| member.name == key).map(|member| member.slot),
        }
    }

    /// What one value without braces is here: a step's first argument needs no name.
    pub fn bare(self) -> Self {
        match self {
            Self::Arguments(step) => {
                step.parameters.first().map_or(Self::Free, |first| Self::Argument(first.kind).bare())
            }
            Self::Argument(ParameterKind::Boolean) => Self::Choice(BOOLEANS),
            Self::Argument(ParameterKind::Choice(choices)) => Self::Choice(choices),
            _ => self,
        }
    }

    fn item(self) -> Self {
        match self {
            Self::List(section) => Self::Section(section),
            _ => self.bare(),
        }
    }
}

/// A check's parameters stand beside its `rule`.
fn section_members(section: &Section, map: &Node) -> Vec<Member> {
    let own = section.keys.iter().map(|key| Member {
        formats: key.formats,
        ..Member::new(key.name, Slot::of_key(section, key.name, key.kind), key.help)
    });
    let rule = section.key("rule").and_then(|key| map.get(key.name)?.text());
    let parameters = vocabulary::checks().filter(|check| Some(check.name) == rule).flat_map(|check| check.parameters);
    parameters.map(Member::of_parameter).chain(own).collect()
}

/// A spot's slot, with what lies around it.
pub struct Context<'n> {
    pub slot: Slot,
    /// The node in the slot: the word or, if that is a key, its map.
    pub node: &'n Node,
    /// The maps on the way, outermost first.
    pub maps: Vec<&'n Node>,
    /// The `each` of those whose items the spot is inside.
    pub scope: Vec<String>,
}

impl<'n> Context<'n> {
    pub fn of(root: &'n Node, spot: &Spot) -> Option<Self> {
        let mut context = Self { slot: Slot::Section(&keys::MAPPING), node: root, maps: Vec::new(), scope: Vec::new() };
        for part in &spot.path.0 {
            let Self { slot, node, .. } = context;
            (context.slot, context.node) = match part {
                Part::Index(index) => (slot.item(), node.items()?.get(*index)?),
                Part::Key(key) => {
                    let each = node.get("each").and_then(Node::text).filter(|_| !matches!(&**key, "each" | "when"));
                    context.scope.extend(each.map(String::from));
                    context.maps.push(node);
                    // A key that comes twice is an error of its own, and no reason to stop helping.
                    let mut values = node.entries()?.iter().filter(|entry| entry.key == *key).map(|entry| &entry.value);
                    (slot.under(node, key)?, values.find(|value| value.span.contains(&spot.span.start))?)
                }
            };
        }
        Some(context)
    }

    /// Whether the map in the slot has this key already.
    pub fn has(&self, key: &str) -> bool {
        self.node.get(key).is_some()
    }

    /// The value of a key in the innermost map on the way that has it.
    pub fn nearest(&self, key: &str) -> Option<&'n str> {
        self.maps.iter().skip(1).rev().find_map(|map| map.get(key))?.text()
    }
}
