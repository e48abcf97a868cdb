//! Which groups and segments a path finds. A search goes in steps, and ends with the first that finds something.

use std::iter::once;

use super::Dialect;
use super::document::{Document, Group, Place};
use super::name::Name;
use super::path::{Filter, Scope, Sieve, Step, Test};
use super::x12::Trait;

/// What a search is for, once its scope has given it groups to look in.
pub struct Search<'s, V> {
    pub document: &'s Document,
    /// Without one, the groups themselves are wanted.
    pub segment: Option<(Name, &'s [Filter])>,
    /// Takes each segment found; for a group, its first.
    pub visit: V,
}

impl<V: FnMut(usize)> Search<'_, V> {
    #[inline]
    pub fn run(&mut self, scope: Option<&Scope>, from: Place) -> bool {
        match (scope, self.document.dialect) {
            (None, _) => self.outwards(from),
            (Some(Scope::Patient), _) => self.in_groups(&[], self.document.patient(from.group).into_iter()),
            (Some(Scope::Group(step)), Dialect::X12) => self.in_loop(step, from.group),
            (Some(Scope::Group(step)), Dialect::Hl7) => self.in_owner(step, from.group),
        }
    }

    /// A bare segment: here, then among the own segments of each enclosing group.
    #[inline]
    fn outwards(&mut self, from: Place) -> bool {
        let document = self.document;
        let found = match from.segment {
            // The group's other segments of this id are its siblings.
            Some(current) if self.segment.is_some_and(|(id, _)| id == document.segments[current].id) => {
                self.among(once(current))
            }
            None if document.dialect == Dialect::Hl7 => self.among(document.segments_in(from.group)),
            _ => self.among(document.own_segments(from.group)),
        };
        found || document.outwards(from.group).skip(1).any(|group| self.among(document.own_segments(group)))
    }

    /// An X12 loop: this one, those below it, an enclosing one, or a direct child of an enclosing one.
    fn in_loop(&mut self, step: &Step, from: usize) -> bool {
        let document = self.document;
        let named = |group: &usize| step.name.covers(document.groups[*group].name);
        let (filters, path) = (&step.filters, document.outwards(from));
        (named(&from) && self.in_groups(filters, once(from)))
            || self.in_groups(filters, document.groups_below(from).filter(named))
            || path.clone().skip(1).filter(named).any(|enclosing| self.in_groups(filters, once(enclosing)))
            || path.clone().zip(path.skip(1)).filter(|(inner, _)| !named(inner)).any(|(inner, enclosing)| {
                let wanted = |child: &Group| step.name.covers(child.name) && !document.is_rival(child, inner, from);
                self.in_groups(filters, document.children(enclosing, wanted))
            })
    }

    /// An HL7 group: the one that encloses this place, else those below it.
    fn in_owner(&mut self, step: &Step, from: usize) -> bool {
        let document = self.document;
        let named = |group: &usize| step.name == document.groups[*group].name;
        match document.outwards(from).find(named) {
            Some(enclosing) => self.in_groups(&step.filters, once(enclosing)),
            None => self.in_groups(&step.filters, document.groups_below(from).filter(named)),
        }
    }

    #[inline]
    pub fn in_groups(&mut self, filters: &[Filter], groups: impl Iterator<Item = usize>) -> bool {
        let document = self.document;
        let (mut sieve, mut segment_sieve, mut found) = (Sieve::new(filters), self.sieve(), false);
        for group in groups.filter(|&group| sieve.passes(|test| document.group_passes(group, test))) {
            found |= match (self.segment, document.dialect) {
                (None, _) => {
                    (self.visit)(document.groups[group].head);
                    true
                }
                (_, Dialect::X12) => self.sift(&mut segment_sieve, document.own_segments(group)),
                (_, Dialect::Hl7) => self.sift(&mut segment_sieve, document.segments_in(group)),
            };
        }
        found
    }

    #[inline]
    fn among(&mut self, segments: impl Iterator<Item = usize>) -> bool {
        self.sift(&mut self.sieve(), segments)
    }

    #[inline]
    fn sift(&mut self, sieve: &mut Sieve<'_>, segments: impl Iterator<Item = usize>) -> bool {
        let (document, Some((id, _))) = (self.document, self.segment) else { return false };
        let mut found = false;
        for segment in segments {
            if document.segments[segment].id == id && sieve.passes(|test| document.segment_passes(segment, test)) {
                (self.visit)(segment);
                found = true;
            }
        }
        found
    }
}

impl<'s, V> Search<'s, V> {
    #[inline]
    fn sieve(&self) -> Sieve<'s> {
        Sieve::new(self.segment.map_or(&[], |(_, filters)| filters))
    }
}

impl Document {
    fn group_passes(&self, group: usize, test: &Test) -> bool {
        let Some(id) = test.segment else { return self.segment_passes(self.groups[group].head, test) };
        self.own_segments(group).any(|segment| self.segments[segment].id == id && self.segment_passes(segment, test))
    }

    /// Whether a loop beside `inner` is another of something that the search started in, or could have found there:
    /// the subscriber's claim, seen from a dependent.
    fn is_rival(&self, other: &Group, inner: usize, from: usize) -> bool {
        other.definition.is_some_and(|other| other.parents.contains(&self.groups[inner].name))
            || self.outwards(from).any(|group| self.groups[group].name == other.name)
    }

    /// The name loop of the nearest dependent or subscriber. It is chosen once, never field by field.
    pub fn patient(&self, from: usize) -> Option<usize> {
        let person = self.outwards(from).find(|&group| self.groups[group].is(Trait::Person))?;
        self.children(person, |child| child.is(Trait::Identity)).next()
    }
}

impl Group {
    pub fn is(&self, wanted: Trait) -> bool {
        self.definition.is_some_and(|definition| definition.is(wanted))
    }
}
