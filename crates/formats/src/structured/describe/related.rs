//! The values outside a record that belong to it: one reference away in FHIR, or in the objects around it.

use super::super::document::{Id, Kind, Syntax};
use super::super::fhir::references::{self, Target};
use super::super::fhir::{self, types};
use super::super::path::quote_name;
use super::trail::Hop;
use super::{Walk, members, words};

/// Of the resources that point at a record in the same way, this many are shown.
const MOST_REFERRERS: usize = 20;
/// The elements that say whom a resource is about, and so need no mention in its label.
const MAIN_RELATIONS: [&str; 3] = ["beneficiary", "patient", "subject"];

impl Walk<'_> {
    /// If this node is a Reference, visits the resource that it points to.
    pub(super) fn visit_target(&mut self, reference: Id) {
        let document = self.document;
        let pointer = document.child(reference, "reference").filter(|&it| !document.node(it).is_container());
        let Some(Target::One(node)) = pointer.map(|it| self.speller.memory.references.target(document, it)) else {
            return;
        };
        let labels = vec![words::label(fhir::resource_type(document, node).unwrap_or("Resource"))];
        self.visit_resource(Hop { step: "resolve()".into(), node, labels, ..Hop::default() });
    }

    fn visit_resource(&mut self, hop: Hop) {
        if hop.node != self.record && !self.document.node(hop.node).is_open() {
            self.printer.add(hop.node, false);
            // A member's policy is of little use without its payer, which is one reference further.
            let is_policy = hop.is_group && fhir::resource_type(self.document, hop.node) == Some("Coverage");
            let followed = std::mem::replace(&mut self.follows_references, is_policy);
            self.enter(hop);
            self.follows_references = followed;
        }
    }

    pub(super) fn visit_referrers(&mut self) {
        let mut relations: Vec<(&str, Vec<String>, Vec<Id>)> = Vec::new();
        for pointer in self.speller.memory.references.candidates(self.document, self.record) {
            let Some((referrer, names)) = self.relation(pointer) else { continue };
            let kind = fhir::resource_type(self.document, referrer).filter(|kind| types::is_resource_name(kind));
            let Some(kind) = kind else { continue };
            match relations.iter_mut().find(|(other, known, _)| *other == kind && *known == names) {
                Some((.., referrers)) => referrers.extend((referrers.last() != Some(&referrer)).then_some(referrer)),
                None => relations.push((kind, names, vec![referrer])),
            }
        }
        let is_main = |names: &[String]| matches!(names, [name] if MAIN_RELATIONS.contains(&name.as_str()));
        relations.sort_by_key(|(kind, names, _)| (*kind != "Coverage", *kind, !is_main(names)));
        for (kind, names, referrers) in relations {
            let step = format!("referencedBy({kind}.{})", names.join("."));
            let role = words::label(&names.join(" ")).to_lowercase();
            let label =
                if is_main(&names) { words::label(kind) } else { format!("{} (as {role})", words::label(kind)) };
            for node in referrers.into_iter().take(MOST_REFERRERS) {
                self.visit_resource(Hop {
                    step: step.clone(),
                    node,
                    labels: vec![label.clone()],
                    is_group: true,
                    ..Hop::default()
                });
            }
        }
    }

    /// The resource that points at the record with this `reference`, and the names that lead to it there.
    fn relation(&self, pointer: Id) -> Option<(Id, Vec<String>)> {
        let document = self.document;
        let target = self.speller.memory.references.target(document, pointer);
        if !matches!(target, Target::One(_)) || !references::leads_to(document, pointer, target, self.record) {
            return None;
        }
        let referrer = fhir::owner(document, pointer)?;
        let holders = std::iter::successors(document.parent(pointer), |&inner| document.parent(inner));
        let mut names: Vec<_> =
            holders.take_while(|&it| it != referrer).map(|it| quote_name(&document.name(it), true)).collect();
        names.reverse();
        names.last().is_some_and(|last| last != "reference").then_some((referrer, names))
    }

    /// What the objects around the record hold, apart from its siblings and other lists.
    pub(super) fn visit_inherited(&mut self) {
        let (document, mut inner) = (self.document, self.record);
        while let Some(outer) = document.parent(inner) {
            self.trail.iter_mut().for_each(|hop| hop.labels.clear());
            let name = document.name(outer);
            let label = if name.is_empty() { "Document".into() } else { words::label(&name) };
            self.trail.push(Hop { step: "%parent".into(), node: outer, labels: vec![label], ..Hop::default() });
            for member in members(document, outer) {
                let is_open = document.node(member.first).is_open();
                let is_placeholder = document.node(member.first).kind == Kind::Null;
                if member.name != document.name(inner) && !self.repeats(&member) && !is_open && !is_placeholder {
                    self.printer.add(member.first, document.syntax == Syntax::Json);
                    self.visit_member(&member);
                }
            }
            inner = outer;
        }
    }
}
