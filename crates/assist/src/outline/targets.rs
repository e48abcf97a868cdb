//! The target's tree as rows, each with the rules and checks that the mapping has for it.

use std::collections::HashMap;

use fieldloom_engine::entity::{Field, FieldKind, Scalar};
use fieldloom_engine::target_path::{self, Part};

use super::covers;
use crate::edit::{Data, Path};
use crate::path;

/// A rule or a validation, with its place in the document.
#[derive(Clone, Debug, PartialEq)]
pub struct Placed {
    pub path: Path,
    pub data: Data,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// Takes a value, or a list of them.
    #[default]
    Value,
    Object,
    /// One item of a list of objects, mapped by its index.
    Item(usize),
    /// A list of objects that a rule fills with `each`.
    Each,
    /// A rule with no target, or a validation of no mapped field.
    Loose,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TargetRow {
    /// Unique among the rows, and the same from one edit to the next.
    pub key: String,
    /// From the top of the entity, with `[*]` for the items of an `each`.
    pub field: String,
    pub name: String,
    pub depth: usize,
    pub role: Role,
    pub scalar: Option<Scalar>,
    pub is_list: bool,
    pub required: bool,
    pub allowed: Vec<String>,
    pub description: String,
    /// The `mappings` that hold its rules, and its `target` there.
    pub list: Path,
    pub target: String,
    /// The `each` of the rules around it, outermost first.
    pub scope: Vec<String>,
    pub rules: Vec<Placed>,
    pub checks: Vec<Placed>,
}

impl TargetRow {
    pub fn type_name(&self) -> &'static str {
        match self.scalar {
            _ if self.is_list => "list",
            _ if !self.allowed.is_empty() => "enum",
            None => "",
            Some(Scalar::Text) => "text",
            Some(Scalar::Number) => "number",
            Some(Scalar::Integer) => "integer",
            Some(Scalar::Boolean) => "boolean",
            Some(Scalar::Date) => "date",
            Some(Scalar::DateTime) => "date-time",
        }
    }

    pub fn is_skipped(&self) -> bool {
        self.rules.iter().any(|rule| rule.data.flag("skip"))
    }

    /// For an item, the `target` of its list.
    pub fn list_target(&self) -> &str {
        match self.role {
            Role::Item(_) => self.target.rsplit_once('[').map_or(&self.target, |(list, _)| list),
            _ => &self.target,
        }
    }
}

/// `opened` names further list items and untyped fields to show, though nothing is mapped to them yet.
pub fn target_rows(entity: &Field, document: &Data, opened: &[String]) -> Vec<TargetRow> {
    let mut builder = Builder { document, opened, rows: Vec::new() };
    builder.level(entity, &TargetRow { list: path!["mappings"], ..TargetRow::default() });
    let mut rows = builder.rows;
    let exact: HashMap<String, usize> = rows.iter().enumerate().map(|(at, row)| (row.field.clone(), at)).collect();
    for check in placed(document, &path!["validations"]) {
        let field = check.data.text_of("field").unwrap_or_default();
        let covering = || rows.iter().position(|row| row.role != Role::Loose && covers(&row.field, field));
        match exact.get(field).copied().or_else(covering).filter(|_| !field.is_empty()) {
            Some(at) => rows[at].checks.push(check),
            None => rows.push(TargetRow {
                key: format!("{:?}", check.path),
                field: check.data.text_of("source").unwrap_or(field).into(),
                name: check.data.get("source").map_or(field.into(), super::source_label),
                role: Role::Loose,
                checks: vec![check],
                ..TargetRow::default()
            }),
        }
    }
    rows
}

fn placed(document: &Data, list: &Path) -> Vec<Placed> {
    let Some(Data::List(items)) = document.at(list) else { return Vec::new() };
    items.iter().enumerate().map(|(index, data)| Placed { path: list.join(index), data: data.clone() }).collect()
}

struct Builder<'b> {
    document: &'b Data,
    opened: &'b [String],
    rows: Vec<TargetRow>,
}

/// The rules of one `mappings` that no row has taken yet.
struct Level<'l> {
    outer: &'l TargetRow,
    rules: HashMap<String, Vec<Placed>>,
    /// In the order of the text.
    targets: Vec<String>,
}

impl Level<'_> {
    fn row(&mut self, target: &str, name: &str, depth: usize, field: &Field) -> TargetRow {
        let outer = self.outer;
        let (item, is_list) = if let FieldKind::List(item) = &field.kind { (&**item, true) } else { (field, false) };
        TargetRow {
            key: format!("{}{target}", outer.key),
            field: format!("{}{target}", outer.field),
            name: name.into(),
            depth,
            scalar: if let FieldKind::Scalar(scalar) = item.kind { Some(scalar) } else { None },
            is_list,
            allowed: item.allowed.clone(),
            description: field.description.clone(),
            target: target.into(),
            rules: self.rules.remove(target).unwrap_or_default(),
            ..outer.clone()
        }
    }

    fn indexes_of(&self, list: &str) -> Vec<usize> {
        let index = |target: &String| target.strip_prefix(list)?.strip_prefix('[')?.split(']').next()?.parse().ok();
        let mut indexes: Vec<usize> = self.targets.iter().filter_map(index).chain([0]).collect();
        indexes.sort_unstable();
        indexes.dedup();
        indexes
    }
}

impl Builder<'_> {
    /// `outer` holds what the level's rows share, and the start of their keys and fields.
    fn level(&mut self, object: &Field, outer: &TargetRow) {
        let mut level = Level { outer, rules: HashMap::new(), targets: Vec::new() };
        let mut loose = Vec::new();
        for rule in placed(self.document, &outer.list) {
            match rule.data.text_of("target").filter(|target| !target.is_empty()) {
                Some(target) => {
                    level.targets.push(target.into());
                    level.rules.entry(target.into()).or_default().push(rule);
                }
                None => loose.push(rule),
            }
        }
        let opened = self.opened.iter().filter_map(|key| key.strip_prefix(&outer.key)).filter(|key| !key.contains('*'));
        for target in opened {
            level.targets.push(target.into());
            level.rules.entry(target.into()).or_default();
        }
        self.properties(&mut level, object, "", outer.depth);
        for target in level.targets.clone() {
            if level.rules.contains_key(&target) {
                self.field(&mut level, &Field::default(), (&target, &target), outer.depth, false);
            }
        }
        for rule in loose {
            let key = format!("{:?}", rule.path);
            self.rows.push(TargetRow {
                key,
                name: "Rule".into(),
                role: Role::Loose,
                rules: vec![rule],
                ..outer.clone()
            });
        }
    }

    fn properties(&mut self, level: &mut Level, object: &Field, parent: &str, depth: usize) {
        for (name, field) in object.properties() {
            let target = target_path::join(parent, Part::Name(name));
            self.field(level, field, (&target, name), depth, object.required.contains(name));
        }
    }

    fn field(&mut self, level: &mut Level, field: &Field, (target, name): (&str, &str), depth: usize, required: bool) {
        let row = TargetRow { required, ..level.row(target, name, depth, field) };
        let item = if let FieldKind::List(item) = &field.kind { item } else { field };
        if row.rules.iter().any(|rule| rule.data.get("mappings").is_some()) {
            self.each_rows(row, item);
        } else if item.properties().is_empty() {
            self.rows.push(row);
        } else if row.is_list {
            let mut list_rules = row.rules;
            for index in level.indexes_of(target) {
                let (target, name) = (format!("{target}[{index}]"), format!("{name}[{index}]"));
                let mut row =
                    TargetRow { role: Role::Item(index), required, ..level.row(&target, &name, depth, field) };
                row.rules.append(&mut list_rules);
                self.rows.push(row);
                self.properties(level, item, &target, depth + 1);
            }
        } else {
            self.rows.push(TargetRow { role: Role::Object, ..row });
            self.properties(level, field, target, depth + 1);
        }
    }

    /// A heading for each of the list's rules, with the item's fields below those that have `mappings`.
    fn each_rows(&mut self, list: TargetRow, item: &Field) {
        for (position, rule) in list.rules.iter().enumerate() {
            let key = format!("{}{}", list.key, "'".repeat(position));
            self.rows.push(TargetRow { key: key.clone(), role: Role::Each, rules: vec![rule.clone()], ..list.clone() });
            if rule.data.get("mappings").is_some() {
                let each = rule.data.text_of("each").unwrap_or_default().to_owned();
                let inner = TargetRow {
                    key: format!("{key}[*]."),
                    field: format!("{}[*].", list.field),
                    depth: list.depth + 1,
                    list: rule.path.join("mappings"),
                    scope: list.scope.iter().cloned().chain([each]).collect(),
                    ..TargetRow::default()
                };
                self.level(item, &inner);
            }
        }
    }
}
