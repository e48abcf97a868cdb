//! Names every value of a record, with those one reference away and those that it inherits.

mod print;
mod qualify;
mod related;
mod trail;
pub(super) mod words;

use std::borrow::Cow;
use std::cell::RefCell;

use foldhash::{HashMap, HashSet};

use super::document::{Document, Id, Kind, Syntax, TOP};
use super::evaluate::Memory;
use super::parse;
use super::path::quote_name;
use crate::{Description, Element, ValueHint};
use print::Printer;
use trail::{Hop, Speller};

/// Values further in than this are shown in the text, but not named.
const MOST_HOPS: usize = 32;
const MOST_ELEMENTS: usize = 10_000;
const LONGEST_PATH: usize = 2000;
const FHIR_CODES: [&str; 7] = ["code", "gender", "language", "status", "system", "use", "valueCode"];

/// A document with all its nodes.
pub(super) struct Described {
    document: Document,
    memory: RefCell<Memory>,
    /// XML does not mark what repeats: these pairs of a parent's name and a child's do, somewhere in the document.
    repeating: HashSet<(String, String)>,
}

impl Described {
    pub fn new(like: &Document, text: String) -> Self {
        let mut document = Document { text, ..Document::new(like.syntax, like.is_fhir) };
        parse::all(&mut document, 0);
        let mut repeating = HashSet::default();
        let elements = (TOP..document.nodes.len() as Id).filter(|_| document.syntax == Syntax::Xml);
        for parent in elements.filter(|&id| document.node(id).kind == Kind::Object) {
            let (outer, members) = (document.name(parent), members(&document, parent));
            let is_list = |name: &str| members.len() == 1 && !document.is_fhir && words::is_plural_of(&outer, name);
            let repeated = members.iter().filter(|member| member.items.len() > 1 || is_list(&member.name));
            repeating.extend(repeated.map(|member| (outer.to_string(), member.name.to_string())));
        }
        Self { document, memory: RefCell::default(), repeating }
    }

    /// Describes the record that starts at this byte.
    pub fn record_at(&self, byte: usize) -> Description {
        let Some(record) = self.document.node_from(byte) else { return Description::default() };
        let mut memory = self.memory.borrow_mut();
        let mut walk = Walk {
            document: &self.document,
            repeating: &self.repeating,
            speller: Speller::new(&self.document, &mut memory),
            printer: Printer::new(&self.document),
            record,
            trail: Vec::new(),
            follows_references: self.document.is_fhir,
            elements: Vec::new(),
        };
        walk.printer.add(record, false);
        walk.visit(record);
        if self.document.is_fhir {
            walk.visit_referrers()
        } else {
            walk.visit_inherited()
        }
        Description { text: walk.printer.text, elements: walk.elements }
    }
}

/// The items that one name leads to.
struct Member<'d> {
    name: Cow<'d, str>,
    first: Id,
    items: Vec<Id>,
}

/// In the order in which their names first come.
fn members(document: &Document, id: Id) -> Vec<Member<'_>> {
    let (mut members, mut places) = (Vec::new(), HashMap::default());
    for child in document.children(id).filter(|&child| document.node(child).kind != Kind::Namespace) {
        let name = document.name(child);
        let place = *places.entry((name.clone(), document.node(child).is_in_tag())).or_insert(members.len());
        if place == members.len() {
            members.push(Member { name, first: child, items: Vec::new() });
        }
        members[place].items.extend(document.items(child));
    }
    members
}

struct Walk<'w> {
    document: &'w Document,
    repeating: &'w HashSet<(String, String)>,
    speller: Speller<'w>,
    printer: Printer<'w>,
    record: Id,
    trail: Vec<Hop>,
    follows_references: bool,
    elements: Vec<Element>,
}

impl Walk<'_> {
    fn enter(&mut self, hop: Hop) {
        let node = hop.node;
        if self.trail.len() < MOST_HOPS && self.elements.len() < MOST_ELEMENTS && !self.document.node(node).is_open() {
            self.trail.push(hop);
            self.visit(node);
            self.trail.pop();
        }
    }

    fn visit(&mut self, id: Id) {
        let document = self.document;
        if document.node(id).kind == Kind::Array {
            for (index, node) in document.children(id).enumerate() {
                self.enter(Self::cell(node, index));
            }
            return;
        }
        self.add_value(id);
        members(document, id).iter().for_each(|member| self.visit_member(member));
        if self.follows_references {
            self.visit_target(id);
        }
    }

    /// An array that is itself an item has cells, which only their place tells apart.
    fn cell(node: Id, index: usize) -> Hop {
        Hop {
            step: "children()".into(),
            position: Some(index),
            node,
            labels: vec![format!("Item {}", index + 1)],
            ..Hop::default()
        }
    }

    fn repeats(&self, member: &Member<'_>) -> bool {
        let (document, first) = (self.document, self.document.node(member.first));
        let is_known_list = || qualify::fhir_element(&member.name).is_some_and(|element| element.is_list);
        match document.syntax {
            Syntax::Json => first.kind == Kind::Array,
            _ if first.is_in_tag() => false,
            _ if document.is_fhir && first.is_container() && is_known_list() => true,
            _ => self.repeating.contains(&(document.name(first.parent).into(), member.name.to_string())),
        }
    }

    fn visit_member(&mut self, member: &Member<'_>) {
        let (document, is_fhir) = (self.document, self.document.is_fhir);
        // What `_birthDate` holds is read through `birthDate.extension`.
        let is_shadow = |rest: &&str| {
            is_fhir && member.items.iter().all(|&it| document.child(it, "id").is_none()) && !rest.starts_with('_')
        };
        let name = member.name.strip_prefix('_').filter(is_shadow).unwrap_or(&member.name);
        if is_fhir && name == "resourceType" {
            return;
        }
        let known = qualify::fhir_element(name).filter(|_| is_fhir);
        let is_attribute = document.node(member.first).kind == Kind::Attribute && !is_fhir;
        let step = format!("{}{}", if is_attribute { "@" } else { "" }, quote_name(name, is_fhir));
        let label = known.as_ref().map_or_else(|| words::label(name), |element| element.label.into());
        let (repeats, is_extension) = (self.repeats(member), is_fhir && name == "extension");
        let is_ordered = known.is_some_and(|element| element.is_ordered) && name == member.name;
        let qualifiers = qualify::qualify(document, name, &member.items, repeats);
        for (index, (&node, qualifier)) in member.items.iter().zip(qualifiers).enumerate() {
            let mut hop = Hop { step: step.clone(), node, labels: vec![label.clone()], ..Hop::default() };
            if is_ordered && document.children(node).next().is_none() {
                hop.position = Some(index);
                hop.labels = vec![if index == 0 { label.clone() } else { format!("{label} {}", index + 1) }];
            } else {
                hop.is_group = repeats && name == member.name && !is_extension && !(is_fhir && name == "coding");
            }
            if let Some(qualifier) = qualifier {
                hop.labels.truncate(usize::from(!is_extension));
                hop.labels.push(qualifier.label);
                hop.filter = qualifier.filter;
            }
            self.enter(hop);
        }
    }

    fn add_value(&mut self, id: Id) {
        let (document, node) = (self.document, self.document.node(id));
        let (Some(span), Some(value)) = (self.printer.span(id), document.trimmed(id)) else { return };
        let is_extension_url = document.is_fhir
            && self.trail.iter().rev().nth(1).is_some_and(Hop::is_extension)
            && document.is_named(id, "url");
        if is_extension_url || value.is_empty() && (node.is_container() || document.children(id).next().is_some()) {
            return;
        }
        let path = self.speller.path(self.record, &self.trail);
        if path.len() > LONGEST_PATH {
            return;
        }
        let mut labels: Vec<_> = self.trail.iter().flat_map(|hop| hop.labels.iter().cloned()).collect();
        labels.extend(labels.is_empty().then(|| words::label(&document.name(id))));
        let hint = match node.kind {
            Kind::Literal if !value.starts_with(['t', 'f']) => Some(ValueHint::Number),
            _ if document.is_fhir && FHIR_CODES.contains(&&*document.name(id)) => Some(ValueHint::Code),
            _ => None,
        };
        self.elements.push(Element {
            path,
            labels,
            value: value.into(),
            span,
            groups: self.speller.groups(self.record, &self.trail),
            hint,
        });
    }
}
