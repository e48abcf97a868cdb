//! Writes a document out again with only some of its nodes, and those around them.

use std::collections::BTreeMap;

use super::document::{DOCUMENT, Document, Id, Kind, Span, Syntax, TOP};
use super::evaluate::Touch;
use super::{fhir, parse};

/// The text before a record and after it, in a document that holds just that record and the nodes touched.
pub(super) fn around(document: &Document, record: Id, touched: Vec<Touch>) -> (String, String) {
    let mut writer = Writer::write(document, touched.into_iter().chain([(record, true)]), document.node(record).span);
    writer.close_down_to(DOCUMENT);
    (writer.before, writer.out)
}

/// Text that opens this node and those around it, and leaves a parser expecting what follows a value.
pub(super) fn openings(document: &Document, open: Id) -> String {
    let mut writer = Writer::write(document, [(open, false)].into_iter(), Span::default());
    writer.close_down_to(open);
    if document.syntax == Syntax::Json {
        writer.separate();
        writer.out.push_str(if document.node(open).kind == Kind::Object { "\"\":null" } else { "null" });
    }
    writer.out
}

struct Writer<'d> {
    document: &'d Document,
    /// The text that is left out. What was written before it moves from `out` to `before`.
    hole: Span,
    before: String,
    out: String,
    /// Whether the last thing written opens a JSON value.
    is_first: bool,
    open: Vec<Id>,
}

impl<'d> Writer<'d> {
    fn write(document: &'d Document, touched: impl Iterator<Item = Touch>, hole: Span) -> Self {
        let mut writer =
            Self { document, hole, before: String::new(), out: String::new(), is_first: true, open: Vec::new() };
        let mut written_up_to = 0;
        for (id, is_whole) in with_ancestors(document, touched) {
            if id >= written_up_to && !document.node(id).is_in_tag() {
                let node = document.node(id);
                let is_whole = !node.is_open() && (is_whole || !node.is_container() || node.span.end == node.value.end);
                writer.node(id, is_whole);
                written_up_to = if is_whole { node.after } else { id };
            }
        }
        writer
    }

    fn node(&mut self, id: Id, is_whole: bool) {
        let (document, node) = (self.document, self.document.node(id));
        self.close_down_to(node.parent);
        if document.syntax == Syntax::Json {
            self.separate();
            if document.node(node.parent).kind == Kind::Object {
                self.out.extend(["\"", document.slice(node.name), "\":"]);
            }
        }
        self.copy(match document.syntax {
            _ if is_whole => node.span,
            Syntax::Json => Span { end: node.span.start + 1, ..node.span },
            Syntax::Xml => parse::start_tag(document, id),
        });
        self.is_first = !is_whole;
        self.open.extend((!is_whole).then_some(id));
    }

    fn separate(&mut self) {
        self.out.extend((!self.is_first).then_some(','));
    }

    fn copy(&mut self, mut span: Span) {
        if span.start <= self.hole.start && self.hole.start < span.end && self.hole.start < self.hole.end {
            self.out.push_str(&self.document.shown(Span { end: self.hole.start, ..span }));
            self.before = std::mem::take(&mut self.out);
            span.start = self.hole.end.min(span.end);
        }
        self.out.push_str(&self.document.shown(span));
    }

    fn close_down_to(&mut self, parent: Id) {
        while let Some(id) = self.open.pop_if(|id| *id != parent) {
            self.out.push_str(&closing(self.document, id));
            self.is_first = false;
        }
    }
}

/// The bracket or end tag of a container.
pub(super) fn closing(document: &Document, id: Id) -> String {
    let node = document.node(id);
    match (document.syntax, node.kind) {
        (Syntax::Xml, _) => format!("</{}>", document.slice(Span { start: node.span.start + 1, end: node.name.end })),
        (_, Kind::Array) => "]".into(),
        _ => "}".into(),
    }
}

/// The nodes to write, in file order. A resource keeps its type.
fn with_ancestors(document: &Document, touched: impl Iterator<Item = Touch>) -> BTreeMap<Id, bool> {
    let mut nodes = BTreeMap::new();
    for (id, is_whole) in touched {
        let id = id.max(TOP);
        for outer in std::iter::once(id).chain(document.ancestors(id)) {
            if nodes.contains_key(&outer) {
                break;
            }
            nodes.insert(outer, false);
            if document.is_fhir && document.node(outer).kind == Kind::Object {
                nodes.extend(fhir::type_node(document, outer).map(|name| (name, true)));
            }
        }
        nodes.entry(id).and_modify(|whole| *whole |= is_whole);
    }
    nodes
}
