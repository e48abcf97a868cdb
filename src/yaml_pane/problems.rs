//! The mapping's problems as a list, each with its line and its fix.

use std::sync::Arc;

use fieldloom_assist::lines::Lines;
use fieldloom_engine::Diagnostic;
use leptos::prelude::*;

use crate::editor::{Editor, Pane};
use crate::ui::{Button, Look, Prose};

const MOST_LISTED: usize = 50;

/// What is wrong with a text: in itself, in its tests, and against the sample's columns.
pub struct Problems {
    pub text: Arc<str>,
    pub all: Vec<Diagnostic>,
}

impl Problems {
    pub fn of(editor: Editor) -> Option<Self> {
        let checked = editor.problems.latest.get()?;
        let (text, mut all) = (checked.request.mapping.clone(), checked.answer.clone());
        let tried = editor.results.shown.get().filter(|shown| shown.setup().mapping == text);
        let obstacle = tried.as_ref().and_then(|shown| shown.preview()?.obstacle.as_ref());
        all.extend(obstacle.into_iter().flat_map(|obstacle| obstacle.places.clone()));
        Some(Self { text, all })
    }
}

#[component]
pub fn ProblemList(#[prop(optional)] errors_only: bool) -> impl IntoView {
    let editor: Editor = expect_context();
    let items = move || {
        let Problems { text, all } = Problems::of(editor)?;
        let lines = Lines::new(&text);
        let listed = all.iter().filter(|problem| problem.is_error() || !errors_only).take(MOST_LISTED);
        let line = |problem: &Diagnostic| lines.region(&problem.span).start_line_number;
        Some(listed.map(|problem| item(editor, text.clone(), line(problem), problem.clone())).collect_view())
    };
    view! { <ul class="problems" aria-label="Problems">{items}</ul> }
}

fn item(editor: Editor, text: Arc<str>, line: usize, problem: Diagnostic) -> impl IntoView {
    let is_error = problem.is_error();
    let Diagnostic { span, message, hint, fix, .. } = problem;
    let show = move |_| {
        editor.panes.show(Pane::Yaml);
        editor.selection.text.set(Some(span.clone()));
    };
    let fix = fix.map(|fix| {
        view! { <Button look=Look::Link on_press=move || _ = editor.document.apply(&text, fix.edits.clone())>{fix.title}</Button> }
    });
    view! {
        <li>
            <button type="button" class="line-link" class:warning=!is_error on:click=show>"Line " {line}</button>
            <p><Prose text=message />" "{hint.map(|text| view! { <span class="muted"><Prose text /></span> })}" "{fix}</p>
        </li>
    }
}
