//! Lines, columns and comments around the nodes of a text.

use fieldloom_engine::Span;
use fieldloom_engine::yaml::{Kind, Node};

#[derive(Clone, Copy)]
pub(super) struct Layout<'t> {
    pub text: &'t str,
    pub line_break: &'static str,
}

impl<'t> Layout<'t> {
    pub fn new(text: &'t str) -> Self {
        let is_crlf = text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
        Self { text, line_break: if is_crlf { "\r\n" } else { "\n" } }
    }

    fn line_start(self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |newline| newline + 1)
    }

    /// Before the line break.
    pub fn line_end(self, at: usize) -> usize {
        self.text[at..].find(['\r', '\n']).map_or(self.text.len(), |offset| at + offset)
    }

    pub fn column(self, at: usize) -> usize {
        self.text[self.line_start(at)..at].trim_start_matches('\u{feff}').chars().count()
    }

    /// The end of the line before, if only indentation stands between.
    pub fn break_before(self, at: usize) -> Option<usize> {
        let before = self.text[..at].trim_end_matches([' ', '\t']).strip_suffix('\n')?;
        Some(before.strip_suffix('\r').unwrap_or(before).len())
    }

    pub fn follows_empty_line(self, at: usize) -> bool {
        self.break_before(self.with_comments_above(at)).and_then(|end| self.break_before(end)).is_some()
    }

    /// A line break and the indentation up to `column`.
    pub fn new_line(self, column: usize) -> String {
        format!("{}{}", self.line_break, " ".repeat(column))
    }

    /// Where the comments start that stand right above this, in its column.
    pub fn with_comments_above(self, mut at: usize) -> usize {
        let column = self.column(at);
        while let Some(end) = self.break_before(at) {
            let line = &self.text[self.line_start(end)..end];
            if indentation_of_comment(line) != Some(column) {
                break;
            }
            at = end - line.len() + column;
        }
        at
    }

    /// The end of this line, or of the comments below it that are indented past `column`.
    pub fn with_comments_below(self, at: usize, column: usize) -> usize {
        let mut end = self.line_end(at);
        while let Some(start) = self.text[end..].find('\n').map(|offset| end + offset + 1) {
            let next_end = self.line_end(start);
            if indentation_of_comment(&self.text[start..next_end]) <= Some(column) {
                break;
            }
            end = next_end;
        }
        end
    }

    /// The first character from here that is not white space or in a comment.
    pub fn next_token(self, mut at: usize) -> usize {
        loop {
            at = self.next_visible(at);
            if !self.text[at..].starts_with('#') {
                return at;
            }
            at = self.line_end(at);
        }
    }

    pub fn next_visible(self, at: usize) -> usize {
        self.text.len() - self.text[at..].trim_start_matches([' ', '\t', '\r', '\n']).len()
    }

    /// Each child of a list or map, with its key or its dash.
    pub fn children(self, node: &Node) -> Vec<Span> {
        match &node.kind {
            Kind::Map { entries, .. } => {
                entries.iter().map(|entry| entry.key_span.start..entry.value.span.end.max(entry.key_span.end)).collect()
            }
            Kind::List { items, flow: true } => items.iter().map(|item| item.span.clone()).collect(),
            Kind::List { items, flow: false } => {
                let ends_before = std::iter::once(node.span.start).chain(items.iter().map(|item| item.span.end));
                ends_before.zip(items).map(|(before, item)| self.next_token(before)..item.span.end).collect()
            }
            Kind::Scalar { .. } => Vec::new(),
        }
    }

    pub fn comments_in(self, node: &Node) -> Vec<&'t str> {
        let mut scalars = Vec::new();
        scalar_spans(node, &mut scalars);
        let starts = std::iter::once(node.span.start).chain(scalars.iter().map(|span| span.end));
        let ends = scalars.iter().map(|span| span.start).chain([node.span.end]);
        let gaps = starts.zip(ends).filter_map(|(start, end)| self.text.get(start..end));
        gaps.flat_map(str::lines).filter_map(|line| line.find('#').map(|hash| line[hash..].trim_end())).collect()
    }
}

fn indentation_of_comment(line: &str) -> Option<usize> {
    let rest = line.trim_start_matches(' ');
    rest.starts_with('#').then_some(line.len() - rest.len())
}

fn scalar_spans(node: &Node, spans: &mut Vec<Span>) {
    match &node.kind {
        Kind::Scalar { .. } => spans.push(node.span.clone()),
        Kind::List { items, .. } => items.iter().for_each(|item| scalar_spans(item, spans)),
        Kind::Map { entries, .. } => {
            for entry in entries {
                spans.push(entry.key_span.clone());
                scalar_spans(&entry.value, spans);
            }
        }
    }
}
