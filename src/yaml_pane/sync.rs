//! Keeps Monaco and the editor's state in step, in both directions.

use std::sync::Arc;

use fieldloom_assist::history;
use fieldloom_assist::lines::Lines;
use fieldloom_engine::{Diagnostic, Fix, TextEdit};
use leptos::prelude::*;
use wasm_bindgen::prelude::Closure;
use web_sys::HtmlElement;

use super::monaco::{Edit, Event, Module, Monaco, Problem, QuickFix, json};
use crate::editor::{Editor, Pane};
use crate::theme::Theme;
use crate::wording::sentence;

struct Mounted(Monaco);

impl Drop for Mounted {
    fn drop(&mut self) {
        self.0.dispose();
    }
}

#[derive(Clone, Copy)]
struct Sync {
    editor: Editor,
    /// The text that Monaco has, with the line ends that the document has.
    shown: StoredValue<Arc<str>>,
}

/// Mounts Monaco for as long as the current owner lives.
pub fn connect(editor: Editor, module: &Module, element: &HtmlElement) {
    let (document, theme): (_, Theme) = (editor.document, expect_context());
    let sync = Sync { editor, shown: StoredValue::new(document.text.get_untracked()) };
    let on_event = Closure::<dyn Fn(String)>::new(move |event: String| {
        _ = serde_json::from_str(&event).map(|event| untrack(|| sync.receive(event)));
    });
    let mounted =
        StoredValue::new_local(Mounted(module.mount(element, &sync.shown.get_value(), on_event.into_js_value())));
    let monaco = move || mounted.read_value().0.clone();

    Effect::new(move || monaco().configure(document.is_editable.get(), theme.is_dark.get()));
    Effect::new(move || {
        sync.catch_up(&monaco());
        let Some(checked) = editor.problems.latest.get() else { return };
        // Until the answer for this text comes, Monaco moves the old markers along with the typing.
        if checked.request.mapping == document.text.get() {
            let lines = Lines::new(&checked.request.mapping);
            monaco()
                .set_problems(&json(&checked.answer.iter().map(|found| problem(&lines, found)).collect::<Vec<_>>()));
        }
    });
    Effect::new(move |last: Option<Option<String>>| {
        let text = sync.catch_up(&monaco());
        let target = editor.selection.target.get().filter(|_| editor.panes.is_shown(Pane::Yaml));
        if let Some(outline) = editor.outline.get().filter(|_| !editor.is_broken.get()) {
            let (lines, rule) = (Lines::new(&text), target.as_deref().and_then(|target| outline.rule_for(target)));
            let regions: Vec<_> = rule.map(|rule| lines.region(&rule.span)).into_iter().collect();
            monaco().highlight(&json(&regions), last.as_ref() != Some(&target));
        }
        target
    });
    Effect::new(move || {
        let Some(span) = editor.selection.text.get() else { return };
        let text = untrack(|| sync.catch_up(&monaco()));
        monaco().go_to(&json(&Lines::new(&text).region(&span)));
    });
}

impl Sync {
    /// Gives Monaco what the other panes have changed, and returns the text.
    fn catch_up(self, monaco: &Monaco) -> Arc<str> {
        let (text, shown) = (self.editor.document.text.get(), self.shown.get_value());
        if text != shown {
            self.shown.set_value(text.clone());
            monaco.replace(&json(&edit(&Lines::new(&shown), &history::difference(&shown, &text))));
        }
        text
    }

    fn receive(self, event: Event) {
        let (Editor { document, outline, selection, is_broken, .. }, shown) = (self.editor, self.shown.get_value());
        let lines = Lines::new(&shown);
        match event {
            Event::Undo => document.undo(),
            Event::Redo => document.redo(),
            Event::Edited(edits) => {
                let line = edits.first().map_or(0, |edit| edit.range.start_line_number);
                let edits: Vec<_> =
                    edits.into_iter().map(|Edit { range, text }| TextEdit { span: lines.span(range), text }).collect();
                let is_keystroke =
                    |edit: &TextEdit| edit.span.len() + edit.text.len() <= 4 && !edit.text.contains('\n');
                let gesture = edits.iter().all(is_keystroke).then(|| format!("typing on line {line}"));
                if let Some(text) = history::apply(&shown, edits) {
                    self.shown.set_value(text.as_str().into());
                    document.set(gesture.as_deref(), &text);
                }
            }
            Event::Moved(cursor) => {
                let Some(outline) = outline.get().filter(|_| !is_broken.get()) else { return };
                let target = outline.rule_at(lines.span(cursor).start).map(|rule| rule.field.clone());
                if target != selection.target.get() {
                    selection.target.set(target);
                }
            }
        }
    }
}

fn edit(lines: &Lines, edit: &TextEdit) -> Edit {
    Edit { range: lines.region(&edit.span), text: edit.text.clone() }
}

fn problem(lines: &Lines, found: &Diagnostic) -> Problem {
    let sentences: Vec<_> =
        [Some(&found.message), found.hint.as_ref()].into_iter().flatten().map(|text| sentence(text)).collect();
    let quick_fix = |fix: &Fix| QuickFix {
        title: fix.title.clone(),
        edits: fix.edits.iter().map(|each| edit(lines, each)).collect(),
    };
    Problem {
        range: lines.region(&found.span),
        is_error: found.is_error(),
        message: sentences.join("\n"),
        fix: found.fix.as_ref().map(quick_fix),
    }
}
