//! Finds the text edits that make a node mean something else, leaving alone all that stays the same.

use std::collections::HashMap;
use std::ops::Range;

use fieldloom_engine::yaml::{Entry, Kind, Node};
use fieldloom_engine::{Span, TextEdit};

use super::data::{Data, Part};
use super::layout::Layout;
use super::render::{self, Place};

/// A node with what surrounds it.
#[derive(Clone, Copy)]
pub(super) struct Site<'n> {
    pub node: &'n Node,
    entry: Option<&'n Entry>,
    place: Place<'n>,
}

impl<'n> Site<'n> {
    pub fn root(node: &'n Node) -> Self {
        Self { node, entry: None, place: Place::default() }
    }

    pub fn find(self, part: &Part) -> Option<Self> {
        match part {
            Part::Key(key) => self.node.entry(key).map(|entry| self.value(entry)),
            Part::Index(index) => self.node.items()?.get(*index).map(|item| self.item(item)),
        }
    }

    fn value(self, entry: &'n Entry) -> Self {
        Self { node: &entry.value, entry: Some(entry), place: self.inner().child(Some(&entry.key)) }
    }

    fn item(self, node: &'n Node) -> Self {
        Self { node, entry: None, place: self.inner().child(None) }
    }

    fn inner(self) -> Place<'static> {
        Place { depth: self.place.depth, key: None, in_flow: self.place.in_flow || is_flow(self.node) }
    }
}

fn is_flow(node: &Node) -> bool {
    matches!(node.kind, Kind::List { flow: true, .. } | Kind::Map { flow: true, .. })
}

/// A new item of a list, or a new entry of a map.
pub(super) type Child<'d> = (Option<&'d str>, &'d Data);

pub(super) struct Patch<'t> {
    layout: Layout<'t>,
    edits: Vec<TextEdit>,
}

impl<'t> Patch<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { layout: Layout::new(text), edits: Vec::new() }
    }

    pub fn finish(mut self) -> Vec<TextEdit> {
        self.edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        self.edits
    }

    fn put(&mut self, span: Span, text: impl Into<String>) {
        self.edits.push(TextEdit { span, text: text.into() });
    }

    pub fn set(&mut self, site: Site, wanted: &Data) {
        let held = Data::from(site.node);
        if held == *wanted {
            return;
        }
        match (&site.node.kind, wanted) {
            _ if !held.has_children() || !wanted.has_children() => self.replace(site, wanted),
            (Kind::List { items, .. }, Data::List(new)) => self.set_items(site, items, held.items(), new),
            (Kind::Map { entries, .. }, Data::Map(new)) => self.set_entries(site, entries, new),
            _ => self.replace(site, wanted),
        }
    }

    fn set_items(&mut self, site: Site, nodes: &[Node], old: &[Data], new: &[Data]) {
        let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(old, new)| old == new).count();
        let (old_end, new_end) = (old.len() - tail, new.len() - tail);
        let paired = old_end.min(new_end);
        for index in head..paired {
            self.set(site.item(&nodes[index]), &new[index]);
        }
        let added: Vec<Child> = new[paired..new_end].iter().map(|item| (None, item)).collect();
        self.splice(site, paired..old_end, &added);
    }

    fn set_entries(&mut self, site: Site, old: &[Entry], new: &[(String, Data)]) {
        let positions: HashMap<&str, usize> = old.iter().zip(0..).map(|(entry, at)| (entry.key.as_str(), at)).collect();
        let kept: Vec<usize> = new.iter().filter_map(|(key, _)| positions.get(key.as_str()).copied()).collect();
        // In `[upper, join: x]` the map has no braces, and so no room for a second key.
        let is_bare_pair = site.place.in_flow && !is_flow(site.node);
        if !kept.is_sorted() || is_bare_pair && new.len() > 1 {
            return self.replace(site, &Data::Map(new.to_vec()));
        }
        let children = self.layout.children(site.node);
        let (mut next, mut added) = (0, Vec::new());
        for (key, value) in new {
            let Some(&at) = positions.get(key.as_str()) else {
                added.push((Some(key.as_str()), value));
                continue;
            };
            self.splice_among(site, &children, next..at, &std::mem::take(&mut added));
            self.set(site.value(&old[at]), value);
            next = at + 1;
        }
        self.splice_among(site, &children, next..old.len(), &added);
    }

    fn replace(&mut self, site: Site, wanted: &Data) {
        let (layout, span) = (self.layout, site.node.span.clone());
        let stays_flow = is_flow(site.node) && Data::from(site.node).has_children() && wanted.has_children();
        let place = Place { in_flow: site.place.in_flow || stays_flow, ..site.place };
        let lines = render::lines(wanted, place);
        match site.entry {
            Some(entry) if !site.place.in_flow => self.replace_value(entry, &lines, place.wants_block(wanted)),
            None if place.depth == 0 && span.is_empty() => {
                let is_open = !layout.text.trim_start_matches('\u{feff}').is_empty() && !layout.text.ends_with('\n');
                let lead = if is_open { layout.line_break } else { "" };
                let body = lines.join(layout.line_break);
                self.put(layout.text.len()..layout.text.len(), format!("{lead}{body}{}", layout.line_break));
            }
            _ => {
                let gap = if span.is_empty() { " " } else { "" };
                let body = lines.join(&layout.new_line(layout.column(span.start) + gap.len()));
                self.put(span, format!("{gap}{body}"));
            }
        }
    }

    /// Replaces a value in a block map. It may move onto or off its key's line, and its comments stay.
    fn replace_value(&mut self, entry: &Entry, lines: &[String], is_block: bool) {
        let (layout, span) = (self.layout, entry.value.span.clone());
        let after_colon = (layout.next_token(entry.key_span.end) + 1).min(span.start);
        let comments = layout.comments_in(&entry.value);
        let below = comments.into_iter().chain(lines.iter().map(String::as_str).filter(|_| is_block));
        let new_line = layout.new_line(layout.column(entry.key_span.start) + 2);
        let below: String = below.flat_map(|line| [new_line.as_str(), line]).collect();
        let beside = if is_block { String::new() } else { format!(" {}", lines.concat()) };
        let end = layout.line_end(span.end);
        if let Some(above) = layout.break_before(span.start) {
            let last_comment = Some(layout.text[span.end..end].trim()).filter(|rest| !rest.is_empty());
            self.put(after_colon..after_colon, beside);
            self.put(above..end, last_comment.map_or(String::new(), |rest| format!("{new_line}{rest}")) + &below);
        } else {
            let keeps_gap = !is_block && !span.is_empty();
            self.put(if keeps_gap { span.start - 1 } else { after_colon }..span.end, beside);
            self.put(end..end, below);
        }
    }

    /// Puts new children in place of some, possibly none, of a list's or map's. Some child must result.
    pub fn splice(&mut self, site: Site, gone: Range<usize>, added: &[Child]) {
        self.splice_among(site, &self.layout.children(site.node), gone, added);
    }

    fn splice_among(&mut self, site: Site, children: &[Span], mut gone: Range<usize>, added: &[Child]) {
        let in_flow = site.inner().in_flow;
        if !added.is_empty() {
            let neighbour = children[gone.start.saturating_sub(1)].clone();
            let separator = self.separator(&neighbour, in_flow, gone.start > 1);
            let texts = added.iter().map(|child| self.child_text(site, *child, gone.start, &neighbour));
            let text = texts.collect::<Vec<_>>().join(&separator);
            match gone.next() {
                Some(replaced) => self.put(children[replaced].clone(), text),
                None if gone.start == 0 => {
                    let start = neighbour.start;
                    let at = if site.place.depth == 0 { start } else { self.layout.with_comments_above(start) };
                    self.put(at..at, text + &separator);
                }
                None => self.insert_after(&neighbour, in_flow, separator + &text),
            }
        }
        match (gone.is_empty(), in_flow) {
            (true, _) => {}
            (false, true) => self.remove_from_flow(children, gone),
            (false, false) => self.remove_from_block(&children[gone]),
        }
    }

    /// What stands between two children, going by one of them.
    fn separator(&self, neighbour: &Span, in_flow: bool, may_be_spaced: bool) -> String {
        let layout = self.layout;
        let new_line = layout.new_line(layout.column(neighbour.start));
        match in_flow {
            true if layout.break_before(neighbour.start).is_some() => format!(",{new_line}"),
            true => ", ".into(),
            false if may_be_spaced && layout.follows_empty_line(neighbour.start) => layout.new_line(0) + &new_line,
            false => new_line,
        }
    }

    fn child_text(&self, site: Site, (key, data): Child, index: usize, neighbour: &Span) -> String {
        let place = site.inner().child(key);
        if place.in_flow && key.is_none() {
            return render::flow(data);
        }
        let follows_flow = site.node.items().is_some_and(|items| is_flow(&items[index.saturating_sub(1)]));
        let place = Place { in_flow: place.in_flow || follows_flow && data.has_children(), ..place };
        render::child_lines(data, place).join(&self.layout.new_line(self.layout.column(neighbour.start)))
    }

    /// `text` starts with its separator.
    fn insert_after(&mut self, child: &Span, in_flow: bool, text: String) {
        let layout = self.layout;
        if !in_flow {
            let at = layout.with_comments_below(child.end, layout.column(child.start));
            return self.put(at..at, text);
        }
        let Some(line) = self.own_lines(child) else { return self.put(child.end..child.end, text) };
        let has_comma = layout.text[layout.next_token(child.end)..].starts_with(',');
        if !has_comma {
            self.put(child.end..child.end, ",");
        }
        self.put(line.end..line.end, format!("{}{}", &text[1..], if has_comma { "," } else { "" }));
    }

    /// The lines of a child in brackets, with the break before them, if it shares them only with its comma.
    fn own_lines(&self, child: &Span) -> Option<Span> {
        let (layout, end) = (self.layout, self.layout.line_end(child.end));
        let token = layout.next_token(child.end);
        let has_comma = layout.text[token..].starts_with(',');
        let is_alone = if has_comma { token < end && layout.next_token(token + 1) >= end } else { token >= end };
        layout.break_before(child.start).filter(|_| is_alone).map(|start| start..end)
    }

    fn remove_from_block(&mut self, gone: &[Span]) {
        let layout = self.layout;
        let lines = |child: &Span| Some(layout.break_before(child.start)?..layout.line_end(child.end));
        match (gone.iter().map(lines).collect::<Option<Vec<_>>>(), gone) {
            (Some(lines), _) => lines.into_iter().for_each(|span| self.put(span, "")),
            // The first shares its line with a dash, so what follows moves up.
            (None, _) => self.put(gone[0].start..layout.next_visible(layout.line_end(gone[gone.len() - 1].end)), ""),
        }
    }

    fn remove_from_flow(&mut self, children: &[Span], gone: Range<usize>) {
        let layout = self.layout;
        let lines: Option<Vec<Span>> = children[gone.clone()].iter().map(|child| self.own_lines(child)).collect();
        if let Some(lines) = lines {
            return lines.into_iter().for_each(|span| self.put(span, ""));
        }
        let (start, end) = (children[gone.start].start, children[gone.end - 1].end);
        let before = children[..gone.start].last().map(|child| child.end);
        let token = layout.next_token(end);
        match before.filter(|before| !layout.text[*before..start].contains(['#', '\n'])) {
            Some(before) => self.put(before..end, ""),
            None if layout.text[token..].starts_with(',') => self.put(start..layout.next_visible(token + 1), ""),
            None => self.put(start..end, ""),
        }
    }

    /// Moves a list's item. In a block list, its comments go with it.
    pub fn reorder(&mut self, site: Site, from: usize, to: usize) {
        let layout = self.layout;
        let mut slots = layout.children(site.node)[from.min(to)..=from.max(to)].to_vec();
        if !site.inner().in_flow {
            for slot in &mut slots {
                *slot = layout.with_comments_above(slot.start)
                    ..layout.with_comments_below(slot.end, layout.column(slot.start));
            }
        }
        let mut moved = slots.clone();
        if from < to {
            moved.rotate_left(1)
        } else {
            moved.rotate_right(1)
        }
        for (slot, source) in slots.into_iter().zip(moved) {
            self.put(slot, &layout.text[source]);
        }
    }
}
