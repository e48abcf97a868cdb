//! Reads half-typed YAML. Indentation decides: an open bracket or quote ends with its lines, and a key may lack its
//! colon. What fits nowhere is passed over.

use fieldloom_engine::yaml::{self, Entry, Kind, MAX_DEPTH, Node, Style};

/// Put at the cursor, it makes a word where none is typed yet. A word that holds it reads as empty.
pub const CURSOR: char = '\u{1}';

pub fn parse(text: &str) -> Node {
    let text = text.trim_end_matches('\u{1a}');
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    let mut reader = Reader { text, at: start, line_start: start, depth: 0 };
    reader.skip_space();
    if reader.rest().starts_with("---") {
        reader.skip_line();
    }
    reader.map(reader.column())
}

#[derive(Clone, Copy)]
struct Reader<'t> {
    text: &'t str,
    at: usize,
    line_start: usize,
    depth: usize,
}

impl<'t> Reader<'t> {
    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    fn line(&self) -> &'t str {
        self.rest().split(['\r', '\n']).next().unwrap_or_default()
    }

    fn column(&self) -> usize {
        self.at - self.line_start
    }

    fn is_within(&self, column: usize) -> bool {
        self.at < self.text.len() && self.column() >= column
    }

    fn is_at(&self, mark: char) -> bool {
        starts_with_mark(self.rest(), mark)
    }

    fn take(&mut self, marks: &[char]) -> bool {
        let is_there = self.rest().starts_with(marks);
        self.at += usize::from(is_there);
        is_there
    }

    /// Passes over white space, line ends and comments.
    fn skip_space(&mut self) {
        loop {
            if self.take(&['\r', '\n']) {
                self.line_start = self.at;
            } else if self.take(&['#']) {
                self.at += self.line().len();
            } else if !self.take(&[' ', '\t']) {
                return;
            }
        }
    }

    fn skip_line(&mut self) {
        self.at += self.line().len();
        self.skip_space();
    }

    /// Goes to the next line that starts at this column or before it.
    fn skip_deeper_than(&mut self, column: usize) {
        self.skip_space();
        while self.is_within(column + 1) {
            self.skip_line();
        }
    }

    fn blank(&self) -> Node {
        Node { span: self.at..self.at, kind: Kind::Scalar { text: String::new(), style: Style::Plain } }
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Node) -> Node {
        if self.depth >= MAX_DEPTH {
            self.at = self.text.len();
            return self.blank();
        }
        self.depth += 1;
        let node = read(self);
        self.depth -= 1;
        node
    }

    /// A node that starts its line, or follows a dash. `outer` is the column of its key or dash.
    fn block(&mut self, outer: usize) -> Node {
        let (column, mut ahead) = (self.column(), *self);
        if self.is_at('-') {
            return self.list(column, column > outer);
        }
        if self.rest().starts_with(['{', '[']) {
            return self.inline(outer, false);
        }
        ahead.scalar(false);
        let has_colon = ahead.is_at(':');
        ahead.skip_space();
        if has_colon || ahead.is_within(column) && ahead.column() == column && !ahead.is_at('-') {
            self.map(column)
        } else if ahead.column() == column && ahead.is_at('-') && self.line().contains(CURSOR) {
            self.list(column, true)
        } else {
            self.scalar(false)
        }
    }

    /// In a list that is indented under its key, a line without a dash can only be an item too.
    fn list(&mut self, column: usize, is_indented: bool) -> Node {
        let (start, mut items) = (self.at, Vec::new());
        while self.is_within(column) && (is_indented || self.is_at('-')) {
            if self.is_at('-') {
                self.at += 1;
                self.skip_space();
                let is_there = self.is_within(column + 1);
                items.push(if is_there { self.nested(|reader| reader.block(column)) } else { self.blank() });
            } else {
                items.push(self.scalar(false));
                self.skip_line();
            }
            self.skip_deeper_than(column);
        }
        Node { span: start..self.at, kind: Kind::List { items, flow: false } }
    }

    fn map(&mut self, column: usize) -> Node {
        let (start, mut entries) = (self.at, Vec::new());
        while self.is_within(column) {
            let key = self.scalar(false);
            let value = if self.take(&[':']) {
                self.nested(|reader| reader.value(column))
            } else {
                let blank = self.blank();
                self.skip_line();
                blank
            };
            entries.push(entry(key, value));
            self.skip_deeper_than(column);
        }
        Node { span: start..self.at, kind: Kind::Map { entries, flow: false } }
    }

    fn value(&mut self, column: usize) -> Node {
        let (blank, line_start) = (self.blank(), self.line_start);
        self.skip_space();
        if self.line_start == line_start {
            self.inline(column, false)
        } else if self.is_within(column + 1) || self.is_within(column) && self.is_at('-') {
            self.block(column)
        } else {
            blank
        }
    }

    fn inline(&mut self, outer: usize, in_flow: bool) -> Node {
        let (start, is_map) = (self.at, self.rest().starts_with('{'));
        if !self.take(&['{', '[']) {
            return self.scalar(in_flow);
        }
        let (mut entries, mut items) = (Vec::new(), Vec::new());
        while self.has_flow_content(outer) {
            if self.take(&[',', ':']) {
                continue;
            }
            let first = self.nested(|reader| reader.inline(outer, true));
            let has_value = self.take(&[':']) && self.has_flow_content(outer);
            let value = has_value.then(|| self.nested(|reader| reader.inline(outer, true)));
            match value {
                _ if is_map => entries.push(entry(first, value.unwrap_or_else(|| self.blank()))),
                None => items.push(first),
                Some(value) => items.push(Node {
                    span: first.span.start..value.span.end,
                    kind: Kind::Map { entries: vec![entry(first, value)], flow: true },
                }),
            }
        }
        self.take(&[if is_map { '}' } else { ']' }]);
        let kind = if is_map { Kind::Map { entries, flow: true } } else { Kind::List { items, flow: true } };
        Node { span: start..self.at, kind }
    }

    fn has_flow_content(&mut self, outer: usize) -> bool {
        self.skip_space();
        self.is_within(outer + 1) && !self.rest().starts_with(['}', ']'])
    }

    fn scalar(&mut self, in_flow: bool) -> Node {
        let rest = self.rest();
        let length = quoted_length(rest).unwrap_or_else(|| plain_length(rest, in_flow));
        let typed = rest[..length].trim_end_matches([' ', '\t']);
        let span = self.at..self.at + typed.len();
        self.at += length;
        let kind = match typed {
            _ if typed.contains(CURSOR) => self.blank().kind,
            _ if typed.starts_with(['"', '\'']) => yaml::parse(typed).0.unwrap_or_else(|| self.blank()).kind,
            _ => Kind::Scalar { text: typed.into(), style: Style::Plain },
        };
        Node { span, kind }
    }
}

fn entry(key: Node, value: Node) -> Entry {
    Entry { key: key.text().unwrap_or_default().into(), key_span: key.span, value }
}

/// Whether a dash or colon stands here as YAML's own, and not as part of a word.
fn starts_with_mark(text: &str, mark: char) -> bool {
    text.strip_prefix(mark).is_some_and(|after| after.chars().next().is_none_or(char::is_whitespace))
}

/// `None` unless a quote opens here and closes on this line.
fn quoted_length(text: &str) -> Option<usize> {
    let mut characters = text.char_indices().take_while(|(_, character)| !matches!(character, '\r' | '\n'));
    let (_, quote) = characters.next().filter(|(_, first)| matches!(first, '"' | '\''))?;
    loop {
        match characters.next()? {
            (_, '\\') if quote == '"' => _ = characters.next(),
            (at, '\'') if quote == '\'' && text[at..].starts_with("''") => _ = characters.next(),
            (at, character) if character == quote => return Some(at + 1),
            _ => {}
        }
    }
}

/// A path that still lacks its quotes keeps its own brackets: `{source: PID-3[2]}`.
fn plain_length(text: &str, in_flow: bool) -> usize {
    let mut open = 0;
    let is_end = |(at, character): &(usize, char)| {
        open += i32::from(*character == '[') - i32::from(*character == ']');
        matches!(character, '\r' | '\n')
            || starts_with_mark(&text[*at..], ':')
            || text[*at..].starts_with(" #")
            || in_flow && (open < 0 || matches!(character, ',' | '}'))
    };
    text.char_indices().find(is_end).map_or(text.len(), |(at, _)| at)
}
