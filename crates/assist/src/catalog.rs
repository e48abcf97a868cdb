//! The language's declarations as plain data, so that a page can build forms without linking the engine.

use fieldloom_engine::vocabulary::keys::{self, KeyKind};
use fieldloom_engine::vocabulary::{self, Parameter, ParameterKind, Subject};
use fieldloom_formats::Format;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalog {
    pub steps: Vec<Declaration>,
    pub checks: Vec<Declaration>,
    pub sections: Vec<Declaration>,
}

/// A step, a check, or a kind of map in a mapping file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Declaration {
    pub name: String,
    /// A step's heading in the picker.
    pub group: String,
    pub summary: String,
    pub settings: Vec<Setting>,
    /// Whether a check can serve in `when` and `where`.
    pub is_condition: bool,
}

/// A parameter or a key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    pub name: String,
    pub kind: Kind,
    pub required: bool,
    pub help: String,
    /// The formats that it applies to; empty for all.
    pub formats: Vec<Format>,
}

/// What a form asks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Text,
    Texts,
    /// Text in which numbers and booleans keep their type.
    Value,
    Integer,
    Boolean,
    Choice(Vec<String>),
    Table,
    TargetPath,
    Source,
    Transform,
    CheckName,
    Condition,
    /// These two name one of the catalog's sections.
    Section(String),
    List(String),
    Named(Box<Kind>),
}

impl Catalog {
    pub fn of_language() -> Self {
        use keys::{FIELD, INLINE_SOURCE, LINK, MAPPING, OUTPUT, RULE, SOURCE, TEST, VALIDATION};
        let steps = vocabulary::steps().map(|step| Declaration {
            group: format!("{:?}", step.group),
            ..Declaration::callable(step.name, step.summary, step.parameters)
        });
        let checks = vocabulary::checks().map(|check| Declaration {
            is_condition: !matches!(check.subject, Subject::EarlierRows),
            ..Declaration::callable(check.name, check.summary, check.parameters)
        });
        let sections = [&MAPPING, &SOURCE, &FIELD, &LINK, &RULE, &INLINE_SOURCE, &VALIDATION, &OUTPUT, &TEST];
        let sections = sections.map(|section| Declaration {
            name: section.name.into(),
            settings: section.keys.iter().map(Setting::from).collect(),
            ..Declaration::default()
        });
        Self { steps: steps.collect(), checks: checks.collect(), sections: sections.into() }
    }

    pub fn step(&self, name: &str) -> Option<&Declaration> {
        self.steps.iter().find(|step| step.name == name)
    }

    pub fn check(&self, name: &str) -> Option<&Declaration> {
        self.checks.iter().find(|check| check.name == name)
    }

    pub fn section(&self, name: &str) -> Option<&Declaration> {
        self.sections.iter().find(|section| section.name == name)
    }
}

impl Declaration {
    fn callable(name: &str, summary: &str, parameters: &[Parameter]) -> Self {
        let settings = parameters.iter().map(Setting::from).collect();
        Self { name: name.into(), summary: summary.into(), settings, ..Self::default() }
    }

    pub fn setting_names(&self) -> Vec<String> {
        self.settings.iter().map(|setting| setting.name.clone()).collect()
    }
}

impl From<&Parameter> for Setting {
    fn from(parameter: &Parameter) -> Self {
        let kind = match parameter.kind {
            ParameterKind::Text | ParameterKind::Pattern => Kind::Text,
            ParameterKind::Texts | ParameterKind::DateFormats => Kind::Texts,
            ParameterKind::Value => Kind::Value,
            ParameterKind::Integer => Kind::Integer,
            ParameterKind::Boolean => Kind::Boolean,
            ParameterKind::Choice(choices) => Kind::choice(choices),
            ParameterKind::Table => Kind::Table,
        };
        let Parameter { name, required, help, .. } = *parameter;
        Self { name: name.into(), kind, required, help: help.into(), formats: Vec::new() }
    }
}

impl From<&keys::Key> for Setting {
    fn from(key: &keys::Key) -> Self {
        let (name, help) = (key.name.into(), key.help.into());
        Self { name, kind: Kind::from(&key.kind), required: false, help, formats: key.formats.into() }
    }
}

impl Kind {
    fn choice(choices: &[&str]) -> Self {
        Self::Choice(choices.iter().map(|choice| (*choice).into()).collect())
    }
}

impl From<&KeyKind> for Kind {
    fn from(kind: &KeyKind) -> Self {
        match kind {
            KeyKind::Text | KeyKind::Entity => Self::Text,
            KeyKind::Texts => Self::Texts,
            KeyKind::Integer => Self::Integer,
            KeyKind::Boolean => Self::Boolean,
            KeyKind::Choice(choices) => Self::choice(choices),
            KeyKind::Value | KeyKind::HeaderLine | KeyKind::Column => Self::Value,
            KeyKind::TargetPath => Self::TargetPath,
            KeyKind::Source => Self::Source,
            KeyKind::Transform => Self::Transform,
            KeyKind::CheckName => Self::CheckName,
            KeyKind::Condition => Self::Condition,
            KeyKind::Section(section) => Self::Section(section.name.into()),
            KeyKind::List(section) => Self::List(section.name.into()),
            KeyKind::Named(inner) => Self::Named(Box::new(Self::from(*inner))),
        }
    }
}
