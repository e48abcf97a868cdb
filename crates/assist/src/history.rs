//! A text with one undo history, whichever pane changes it.

use std::sync::Arc;

use fieldloom_engine::TextEdit;

pub struct History {
    text: Arc<str>,
    /// The edits that lead back, and forward again; the nearest last.
    undo: Vec<TextEdit>,
    redo: Vec<TextEdit>,
}

impl History {
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), undo: Vec::new(), redo: Vec::new() }
    }

    pub fn text(&self) -> &Arc<str> {
        &self.text
    }

    /// How many times it can be undone.
    pub fn steps(&self) -> usize {
        self.undo.len()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// Moves to a new text in one step.
    pub fn record(&mut self, text: &str) {
        if *self.text != *text {
            self.undo.push(difference(text, &self.text));
            self.redo.clear();
            self.text = text.into();
        }
    }

    /// Moves to a new text as part of the last step, as the letters of a word do.
    pub fn amend(&mut self, text: &str) {
        self.undo();
        self.redo.clear();
        self.record(text);
    }

    pub fn undo(&mut self) {
        step(&mut self.text, &mut self.undo, &mut self.redo);
    }

    pub fn redo(&mut self) {
        step(&mut self.text, &mut self.redo, &mut self.undo);
    }
}

fn step(text: &mut Arc<str>, from: &mut Vec<TextEdit>, to: &mut Vec<TextEdit>) {
    if let Some(edited) = from.pop().and_then(|edit| apply(text, vec![edit])) {
        to.push(difference(&edited, text));
        *text = edited.into();
    }
}

/// Makes edits whose spans all lie in `text`. `None` if any is out of place, or two overlap.
pub fn apply(text: &str, mut edits: Vec<TextEdit>) -> Option<String> {
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    let (mut edited, mut copied) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        edited.push_str(text.get(copied..edit.span.start)?);
        edited.push_str(&edit.text);
        copied = edit.span.end;
    }
    Some(edited + text.get(copied..)?)
}

/// The smallest single edit from one text to another that cuts no character and no CRLF.
pub fn difference(before: &str, after: &str) -> TextEdit {
    let can_cut = |text: &str, at: usize| {
        text.split_at_checked(at).is_some_and(|(head, tail)| !(head.ends_with('\r') && tail.starts_with('\n')))
    };
    let alike = |(a, b): &(u8, u8)| a == b;
    let head = before.bytes().zip(after.bytes()).take_while(alike).count();
    let head = (0..=head).rfind(|at| can_cut(before, *at) && can_cut(after, *at)).unwrap_or(0);
    let tail = before[head..].bytes().rev().zip(after[head..].bytes().rev()).take_while(alike).count();
    let can_keep = |tail: &usize| can_cut(before, before.len() - tail) && can_cut(after, after.len() - tail);
    let tail = (0..=tail).rfind(can_keep).unwrap_or(0);
    TextEdit { span: head..before.len() - tail, text: after[head..after.len() - tail].into() }
}
