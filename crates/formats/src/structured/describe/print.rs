//! Indents nodes for the raw view, and notes where each value lands.

use std::ops::Range;

use foldhash::HashMap;

use super::super::document::{Document, Id, Kind, Span, Syntax};
use super::super::{excerpt, parse};

/// Past this, the rest of a record is left out of its description.
const MOST_BYTES: usize = 1 << 20;

pub(super) struct Printer<'d> {
    document: &'d Document,
    pub text: String,
    spans: HashMap<Id, Range<usize>>,
    printed: Vec<Id>,
    pub is_full: bool,
}

impl<'d> Printer<'d> {
    pub fn new(document: &'d Document) -> Self {
        Self { document, text: String::new(), spans: HashMap::default(), printed: Vec::new(), is_full: false }
    }

    /// Where a node's value is, if it has been printed.
    pub fn span(&self, id: Id) -> Option<Range<usize>> {
        self.spans.get(&id).cloned()
    }

    /// Adds a node as a paragraph of its own, unless it is part of one already.
    pub fn add(&mut self, id: Id, with_key: bool) {
        if !self.is_full && !self.printed.iter().any(|&outer| self.document.contains(outer, id)) {
            self.text.push_str(if self.printed.is_empty() { "" } else { "\n\n" });
            self.printed.push(id);
            self.node(id, 0, with_key);
        }
    }

    fn node(&mut self, id: Id, depth: usize, with_key: bool) {
        let (document, node) = (self.document, self.document.node(id));
        if self.text.len() > MOST_BYTES {
            self.is_full = true;
            return self.text.push('…');
        }
        let is_json = document.syntax == Syntax::Json;
        if is_json && with_key {
            self.text.extend(["\"", document.slice(node.name), "\": "]);
        }
        let mut inner = document.children(id).filter(|&child| !document.node(child).is_in_tag()).peekable();
        if inner.peek().is_none() || node.is_intricate {
            return self.copy(id, node.span);
        }
        self.copy(
            id,
            if is_json { Span { end: node.span.start + 1, ..node.span } } else { parse::start_tag(document, id) },
        );
        while let Some(child) = inner.next() {
            self.new_line(depth + 1);
            self.node(child, depth + 1, node.kind == Kind::Object);
            if self.is_full {
                return;
            }
            self.text.extend((is_json && inner.peek().is_some()).then_some(','));
        }
        self.new_line(depth);
        self.text.push_str(&excerpt::closing(document, id));
    }

    fn new_line(&mut self, depth: usize) {
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n("  ", depth));
    }

    /// Copies the start of a node, or all of it.
    fn copy(&mut self, first: Id, span: Span) {
        let (document, start) = (self.document, self.text.len());
        let moved = |at: u32| start + (at - span.start) as usize;
        let inside = first..document.node(first).after.min(document.nodes.len() as Id);
        for id in inside.take_while(|&id| document.node(id).span.start < span.end) {
            let value = document.node(id).value;
            if value.end <= span.end {
                self.spans.insert(id, moved(value.start)..moved(value.end));
            }
        }
        self.text.push_str(document.slice(span));
    }
}
