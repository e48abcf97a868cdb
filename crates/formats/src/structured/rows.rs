//! Which nodes of a document are records, and so where it may be divided.

use super::batches::Division;
use super::document::{DOCUMENT, Document, Id, Kind, Syntax, TOP};
use super::evaluate::{Evaluator, Memory};
use super::fhir;
use super::path::{Expression, Path, Step, quote_name};
use super::selection::{self, Reach};
use crate::{Format, Notice, ReadError, Settings, Usage};

pub(super) enum Rule {
    /// Each top-level value, or each item of a top-level array.
    Top,
    Path(Expression),
    /// The resources of one type. If the mapping names none, it is the first one's, and no other may come.
    Resources {
        of_type: Option<String>,
        is_named: bool,
    },
    AnyResource,
}

pub(super) struct Rows {
    pub rule: Rule,
    reach: Reach,
    has_found_any: bool,
    /// The resource types that were passed over before any record was found.
    other_types: Vec<String>,
    pub has_empty_entry: bool,
}

impl Rows {
    pub fn new(rule: Rule, reach: Reach) -> Self {
        Self { rule, reach, has_found_any: false, other_types: Vec::new(), has_empty_entry: false }
    }

    /// `reach` is that of the selectors.
    pub fn of(format: Format, settings: &Settings, reach: Reach) -> Result<Self, ReadError> {
        let rule = match settings.record.as_deref().map(str::trim) {
            Some(name)
                if format == Format::Fhir && (name.is_empty() || !name.bytes().all(|it| it.is_ascii_alphabetic())) =>
            {
                return Err(ReadError::new(format!("`record: {name}` is not a resource type"))
                    .hint("for FHIR, `record` is a type such as Patient; `where` and `each` go further"));
            }
            name if format == Format::Fhir => {
                Rule::Resources { of_type: name.map(Into::into), is_named: name.is_some() }
            }
            Some(text) => Rule::Path(selection::parse(text, Usage::Each, format, settings)?),
            None => Rule::Top,
        };
        let mut rows = Self::new(rule, reach);
        let is_positional = rows.steps().iter().any(Step::is_positional);
        if is_positional || rows.expression().is_some_and(|path| selection::reach(path) > Reach::Record) {
            rows.reach = Reach::Document;
        }
        Ok(rows)
    }

    pub fn expression(&self) -> Option<&Expression> {
        if let Rule::Path(expression) = &self.rule { Some(expression) } else { None }
    }

    fn path(&self) -> Option<&Path> {
        if let Expression::Path(path) = self.expression()? { Some(path) } else { None }
    }

    fn steps(&self) -> &[Step] {
        self.path().map_or(&[], |path| &path.steps)
    }

    /// Appends the records that end in this batch.
    pub fn find(&mut self, document: &Document, memory: &mut Memory, out: &mut Vec<Id>) -> Result<(), ReadError> {
        if document.is_fhir {
            document.items(TOP).try_for_each(|top| self.find_resources(document, top, out))?;
        } else if let Some(path) = self.path() {
            self.check_root(document)?;
            let mut evaluator = Evaluator::new(document, memory);
            match document.syntax {
                Syntax::Xml => evaluator.path(path, DOCUMENT),
                // A position counts among all the items of a top-level array.
                Syntax::Json => evaluator.path_from_all(path, document.items(TOP)),
            }
            let chooses = path.steps.iter().any(|step| step.is_positional() || matches!(step, Step::Where(_)));
            if chooses && evaluator.fault.is_some() {
                return Err(ReadError::new(
                    "`record` chooses by a key that comes twice, or by a value that cannot be read",
                )
                .hint("move the condition to `source.where`, so that only that record fails"));
            }
            out.extend(evaluator.memory.stack.iter().map(|&id| id.max(TOP)));
        } else {
            out.extend(document.items(TOP));
        }
        out.retain(|&id| !document.node(id).is_open() && document.node(id).kind != Kind::Null);
        self.has_found_any |= !out.is_empty();
        Ok(())
    }

    fn check_root(&self, document: &Document) -> Result<(), ReadError> {
        let (Syntax::Xml, Some(Step::Child(first)), Some(path)) = (document.syntax, self.steps().first(), self.path())
        else {
            return Ok(());
        };
        if first.matches(document, TOP) {
            return Ok(());
        }
        let root = quote_name(&document.name(TOP), false);
        let error = ReadError::new(format!("`record` starts with `{}`, but the root element is `{root}`", first.text))
            .hint("`record` is a path that starts with the root element's name, in its namespace if it has a prefix");
        let is_inside = document.children(TOP).any(|child| first.matches(document, child));
        Err(if is_inside { error.setting("record", format!("{root}.{}", path.text)) } else { error })
    }

    fn opens_bundles(&self) -> bool {
        !matches!(&self.rule, Rule::Resources { of_type: Some(name), .. } if name.eq_ignore_ascii_case("Bundle"))
    }

    fn find_resources(&mut self, document: &Document, id: Id, out: &mut Vec<Id>) -> Result<(), ReadError> {
        let found = fhir::resource_type(document, id);
        if found.is_none_or(|name| name == "Bundle") && self.opens_bundles() && fhir::is_bundle(document, id) {
            for entry in document.members(id, "entry") {
                self.has_empty_entry |= document.child(entry, "resource").is_none() && !document.node(entry).is_open();
                document.members(entry, "resource").try_for_each(|inner| self.find_resources(document, inner, out))?;
            }
            return Ok(());
        }
        // What has no type is a record, so that it fails and is not lost.
        let (Some(found), Rule::Resources { of_type, is_named }) = (found, &mut self.rule) else {
            out.push(id);
            return Ok(());
        };
        let wanted = of_type.get_or_insert_with(|| found.into());
        if wanted.eq_ignore_ascii_case(found) {
            out.push(id);
        } else if !*is_named {
            return Err(ReadError::new(format!(
                "the file has several types of resource, such as {wanted} and {found}"
            ))
            .hint(format!("say which one a row is in `source.record`, as in `record: {wanted}`"))
            .setting("record", wanted.clone())
            .setting("record", found));
        } else if !self.has_found_any && self.other_types.len() < 8 && !self.other_types.iter().any(|it| it == found) {
            self.other_types.extend(fhir::types::is_resource_name(found).then(|| found.into()));
        }
        Ok(())
    }

    /// Whether the rest of the file can be read without knowing what came before.
    pub fn is_settled(&self) -> bool {
        self.has_found_any || matches!(self.rule, Rule::Top)
    }

    /// What to say of a file that has ended without a record.
    pub fn notice_of_none(&self) -> Option<Notice> {
        let message = match &self.rule {
            _ if self.has_found_any => return None,
            Rule::Path(_) => "`record` matches nothing in this file".into(),
            Rule::Resources { of_type: Some(name), .. } if !self.other_types.is_empty() => {
                format!("the file has no {name} resource; among those it has are {}", self.other_types.join(", "))
            }
            _ => return None,
        };
        Some(Notice { message, line: None })
    }

    /// Only a Bundle may be divided, and only between its entries.
    fn divisible_in_fhir(&self, document: &Document, open: &[Id]) -> usize {
        let is_resource = |id| {
            let holder = document.node(id).parent;
            let is_top = holder == DOCUMENT || holder == TOP && document.node(TOP).kind == Kind::Array;
            let is_held = document.is_named(if document.syntax == Syntax::Xml { holder } else { id }, "resource");
            is_held || is_top && (id != TOP || document.node(id).kind != Kind::Array)
        };
        let is_list = |id: &Id| document.node(*id).kind == Kind::Array;
        let mut divisible = usize::from(is_list(&TOP));
        for (depth, &id) in open.iter().enumerate().filter(|(_, id)| is_resource(**id)) {
            if !self.opens_bundles() || !fhir::is_bundle(document, id) {
                break;
            }
            divisible = depth + 1 + usize::from(open.get(depth + 1).is_some_and(is_list));
        }
        divisible
    }

    /// What the names that start the path lead to stays whole, as the rest of the path reads inside it.
    fn divisible_by_path(&self, document: &Document, open: &[Id]) -> usize {
        let names = self.steps().iter().map_while(|step| if let Step::Child(name) = step { Some(name) } else { None });
        let mut names = names.peekable();
        for (depth, &id) in open.iter().enumerate() {
            let holder = document.node(document.node(id).parent).kind;
            let is_named = document.syntax == Syntax::Xml || holder == Kind::Object;
            if is_named && names.next().is_some_and(|name| !name.matches(document, id)) {
                break;
            }
            if names.peek().is_none() && (document.node(id).kind != Kind::Array || holder == Kind::Array) {
                return depth;
            }
        }
        open.len()
    }
}

impl Division for Rows {
    fn divisible(&self, document: &Document, open: &[Id]) -> usize {
        match self.reach {
            Reach::Document => 0,
            Reach::Enclosure => usize::from(document.node(TOP).kind == Kind::Array),
            Reach::Record if document.is_fhir => self.divisible_in_fhir(document, open),
            Reach::Record => self.divisible_by_path(document, open),
        }
    }

    fn holds(&self) -> bool {
        self.reach > Reach::Record || self.steps().iter().any(|step| !matches!(step, Step::Child(_)))
    }
}
