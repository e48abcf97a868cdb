//! A row for an editor: a segment a line, and each value with its name and the path that reads it.

mod elements;
mod labels;
mod route;

pub use labels::Labels;

use super::document::Document;
use crate::Description;
use elements::SegmentWriter;
use route::Router;

pub fn describe(document: &Document) -> Description {
    let mut description = Description::default();
    let router = Router::new(document);
    for segment in 0..document.segments.len() {
        let routes = router.routes(segment);
        if routes.is_empty() && !document.row.segments.contains(&segment) {
            continue;
        }
        if !description.text.is_empty() {
            description.text.push('\n');
        }
        let line_start = description.text.len();
        description.text += document.segment_text(segment);
        for route in routes {
            SegmentWriter::new(document, segment, route, line_start).write(&mut description.elements);
        }
    }
    description
}

/// A code that can stand in a filter as it is.
fn is_plain_code(code: &str) -> bool {
    (1..=40).contains(&code.len()) && code.chars().all(|c| c.is_alphanumeric() || "-_.:/ ".contains(c))
}
