//! One record of a document, as the engine and the editor see it.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};

use bumpalo::Bump;

use super::batches::{FIRST_BATCH_BYTES, invalid_bytes};
use super::describe::Described;
use super::document::{Document, Id, Kind, Span, Syntax, TOP};
use super::evaluate::{Evaluator, Fault, Memory, Touch};
use super::path::{Expression, quote_name};
use super::replay::Context;
use super::selection::Selection;
use super::text::Unreadable;
use super::{excerpt, fhir};
use crate::{Cell, Content, Description, Encoding, NodeId, Origin, Record, RecordFault, Tree};

/// Marks a [`NodeId`] as an index into the faults: an item of an `each` that could not be trusted.
const FAULTY: u64 = 1 << 32;

pub(super) struct View {
    pub document: Document,
    selections: Vec<Option<Selection>>,
    pub memory: RefCell<Memory>,
    each_faults: RefCell<Vec<Fault>>,
    /// `None` for text that did not parse.
    record: Option<Id>,
    span: Span,
    fault: Option<RecordFault>,
    /// The batch's text in the document's, and that text with all its nodes.
    batch: Span,
    described: OnceCell<Described>,
}

impl View {
    pub fn new(document: Document, selections: Vec<Option<Selection>>) -> Self {
        Self {
            document,
            selections,
            memory: RefCell::default(),
            each_faults: RefCell::default(),
            record: None,
            span: Span::default(),
            fault: None,
            batch: Span::default(),
            described: OnceCell::new(),
        }
    }

    /// To be called when the document has new nodes, which were made from this part of its text.
    #[inline]
    pub fn start_batch(&mut self, batch: Span) {
        self.batch = batch;
        self.memory.get_mut().forget_document();
        if self.described.get().is_some() {
            self.described.take();
        }
    }

    #[inline]
    pub fn show(&mut self, record: Id, encoding: &'static Encoding) {
        let document = &self.document;
        (self.record, self.span) = (Some(record), document.node(record).span);
        self.each_faults.get_mut().clear();
        self.fault = if !document.invalid_in(self.span).is_empty() {
            Some(invalid_bytes(encoding))
        } else if document.is_fhir && fhir::type_node(document, record).is_none() {
            let message = "it has no `resourceType`, or two, so it is not a FHIR resource".into();
            Some(RecordFault { rule: "syntax", cause: "is not a FHIR resource", message })
        } else {
            None
        };
    }

    pub fn show_broken(&mut self, span: Span, fault: RecordFault) {
        (self.record, self.span, self.fault) = (None, span, Some(fault));
    }

    pub fn fail(&mut self, fault: RecordFault) {
        self.fault.get_or_insert(fault);
    }

    pub fn start(&self) -> usize {
        self.span.start as usize
    }

    pub fn record(&self, line: u64) -> Record<'_> {
        let content = self.fault.as_ref().map_or(Content::Tree(self), |fault| Content::Broken(fault, None));
        Record { line, content, origin: self }
    }

    pub fn selections(&self) -> impl Iterator<Item = &Selection> {
        self.selections.iter().flatten()
    }

    /// The nodes outside the record that the chosen selectors depend on. Nothing says inside which `each` a selector
    /// is read, so each is tried from every node that the `each` selectors can reach.
    pub fn touched(&self, record: Id, is_chosen: impl Fn(&Selection) -> bool) -> Vec<Touch> {
        if self.selections().all(|selection| selection.outward_part().is_none()) {
            return Vec::new();
        }
        let (mut memory, mut touched) = (self.memory.borrow_mut(), Vec::new());
        let (mut seen, mut scopes) = (foldhash::HashSet::from_iter([record]), vec![record]);
        for _ in 0..=self.selections().filter(|selection| selection.is_each).count() {
            for scope in std::mem::take(&mut scopes) {
                for selection in self.selections() {
                    let mut evaluator = Evaluator::new(&self.document, &mut memory);
                    evaluator.touched = Some(Vec::new());
                    match &selection.expression {
                        Expression::Path(path) => evaluator.path(path, scope),
                        condition => drop(evaluator.truth(condition, scope)),
                    }
                    let (found, mut touches) = (&evaluator.memory.stack, evaluator.touched.unwrap_or_default());
                    if selection.is_each {
                        scopes.extend(found.iter().filter(|&&node| seen.insert(node)));
                    } else {
                        touches.extend(found.iter().map(|&node| (node, true)));
                    }
                    let is_outside = |(node, _): &Touch| !self.document.contains(record, *node);
                    touched.extend(touches.into_iter().filter(is_outside).filter(|_| is_chosen(selection)));
                }
            }
        }
        touched
    }

    #[cold]
    fn error<'a>(&self, fault: Fault, arena: &'a Bump) -> Cell<'a> {
        let document = &self.document;
        let name = |id| match document.name(id) {
            name if name.is_empty() => "the document".into(),
            name => format!("`{}`", quote_name(&name, false).trim_matches('`')),
        };
        Cell::Error(arena.alloc_str(&match fault {
            Fault::Duplicate(id) => format!("the key {} comes twice in one object, with different values", name(id)),
            Fault::Ambiguous(id) => {
                format!(
                    "the reference \"{}\" fits several different resources",
                    document.trimmed(id).unwrap_or_default()
                )
            }
            Fault::Unreadable(id, Unreadable::Container) => {
                format!("{} holds other values, and is not one itself; add the name of the one to read", name(id))
            }
            Fault::Unreadable(id, Unreadable::InvalidBytes) => {
                format!("{} has bytes that are not valid in the file's encoding; set `source.encoding`", name(id))
            }
            Fault::Unreadable(id, Unreadable::Escape) if document.syntax == Syntax::Json => {
                format!("{} has a `\\u` escape that is half of a character", name(id))
            }
            Fault::Unreadable(id, Unreadable::Escape) => format!(
                "{} has an `&` that starts none of XML's own entities; those that a DTD declares are never expanded",
                name(id)
            ),
        }))
    }

    /// An array in an array gives its items.
    fn push_cells<'a>(&'a self, id: Id, scratch: &mut String, arena: &'a Bump, out: &mut Vec<Cell<'a>>) {
        if self.document.node(id).kind == Kind::Array {
            return self.document.items(id).for_each(|item| self.push_cells(item, scratch, arena, out));
        }
        out.push(match self.document.value(id, scratch) {
            Ok(text) => Cell::Text(arena.alloc_str(text)),
            Err(unreadable) => self.error(Fault::Unreadable(id, unreadable), arena),
        });
    }
}

impl Tree for View {
    fn root(&self) -> NodeId {
        NodeId(self.record.unwrap_or_default().into())
    }

    fn values<'a>(&'a self, selector: usize, from: NodeId, arena: &'a Bump, out: &mut Vec<Cell<'a>>) {
        let Some(selection) = &self.selections[selector] else { return };
        if from.0 >= FAULTY {
            return out.push(self.error(self.each_faults.borrow()[(from.0 - FAULTY) as usize], arena));
        }
        let mut memory = self.memory.borrow_mut();
        let mut evaluator = Evaluator::new(&self.document, &mut memory);
        let truth = match &selection.expression {
            Expression::Path(path) => {
                evaluator.path(path, from.0 as Id);
                None
            }
            condition => evaluator.truth(condition, from.0 as Id),
        };
        if let Some(fault) = evaluator.fault {
            return out.push(self.error(fault, arena));
        }
        if let Some(truth) = truth {
            return out.push(Cell::Text(if truth { "true" } else { "false" }));
        }
        let Memory { stack, scratch, .. } = &mut *memory;
        for &id in stack.iter() {
            match self.document.plain_value(id) {
                Some(text) => out.push(Cell::Text(text)),
                None => self.push_cells(id, scratch, arena, out),
            }
        }
    }

    fn nodes(&self, selector: usize, from: NodeId, out: &mut Vec<NodeId>) {
        let Some(Selection { expression: Expression::Path(path), .. }) = &self.selections[selector] else { return };
        if from.0 >= FAULTY {
            return out.push(from);
        }
        let (mut memory, mut faults) = (self.memory.borrow_mut(), self.each_faults.borrow_mut());
        let mut evaluator = Evaluator::new(&self.document, &mut memory);
        evaluator.path(path, from.0 as Id);
        match evaluator.fault {
            None => out.extend(memory.stack.iter().map(|&id| NodeId(id.into()))),
            Some(fault) => {
                out.push(NodeId(FAULTY + faults.len() as u64));
                faults.push(fault);
            }
        }
    }
}

impl Origin for View {
    fn raw(&self) -> Cow<'_, str> {
        self.document.shown(self.span)
    }

    fn context(&self) -> Cow<'_, str> {
        let Some(record) = self.record.filter(|record| *record != TOP) else {
            return if self.document.syntax == Syntax::Xml { super::replay::TOP_ELEMENT } else { "" }.into();
        };
        let (before, after) = excerpt::around(&self.document, record, self.touched(record, |_| true));
        let paths = self.selections().filter_map(Selection::outward_part).map(Into::into).collect();
        serde_json::to_string(&Context { before, after, paths }).unwrap_or_default().into()
    }

    /// The nodes in hand are only those that the selectors need, so the text is parsed again.
    fn describe(&self) -> Description {
        let document = &self.document;
        let Some(record) = self.record else { return Description { text: self.raw().into(), elements: Vec::new() } };
        if self.batch.range().len() <= 2 * FIRST_BATCH_BYTES {
            let described = self.described.get_or_init(|| Described::new(document, document.slice(self.batch).into()));
            return described.record_at((self.span.start - self.batch.start) as usize);
        }
        let (before, after) = excerpt::around(document, record, self.touched(record, |_| true));
        Described::new(document, [&before, document.raw(record), &after].concat()).record_at(before.len())
    }
}
