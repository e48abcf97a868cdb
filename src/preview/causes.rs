//! Failures grouped by cause and, apart from them, the warnings.

use fieldloom_assist::outline::covers;
use fieldloom_assist::preview::Finding;
use fieldloom_engine::{Cause, Warning};
use leptos::prelude::*;

use super::Focus;
use crate::editor::Editor;
use crate::ui::Prose;
use crate::wording::number;

pub fn is_of(cause: &Cause, finding: &Finding) -> bool {
    let is_same_field =
        covers(cause.field.as_deref().unwrap_or_default(), finding.field.as_deref().unwrap_or_default());
    is_same_field && cause.cause == finding.cause && !finding.is_warning
}

#[component]
pub fn Causes() -> impl IntoView {
    let (editor, focus): (Editor, Focus) = (expect_context(), expect_context());
    let causes = Memo::new(move |_| editor.results.with(|preview| preview.causes.clone()).unwrap_or_default());
    let warnings = Memo::new(move |_| editor.results.with(|preview| preview.warnings.clone()).unwrap_or_default());
    view! {
        <div class="causes" tabindex="0" hidden=move || causes.read().is_empty() && warnings.read().is_empty()>
            <ul aria-label="Failures">{move || causes.get().into_iter().map(|cause| failure(editor, focus, cause)).collect_view()}</ul>
            <Show when=move || !warnings.read().is_empty()>
                <h3 class="warn">"Warnings"</h3>
                <ul aria-label="Warnings">{move || warnings.get().into_iter().map(warning).collect_view()}</ul>
            </Show>
        </div>
    }
}

fn failure(editor: Editor, focus: Focus, cause: Cause) -> impl IntoView {
    let (title, words, rows) = (cause.field.clone().unwrap_or("The record".into()), cause.cause.clone(), cause.rows);
    let cause = StoredValue::new(cause);
    let is_this = move |finding: &Finding| is_of(&cause.read_value(), finding);
    let is_current = move || {
        let field = focus.field.get();
        focus
            .row
            .read()
            .as_ref()
            .is_some_and(|row| row.findings.iter().any(|finding| finding.field == field && is_this(finding)))
    };
    let show_next = move |_| {
        let after = is_current().then(|| editor.row_index());
        let found = editor.results.with(|preview| {
            let rows = preview.rows.iter().enumerate();
            let mut places = rows.filter_map(|(index, row)| {
                Some((index, row.findings.iter().find(|finding| is_this(finding))?.field.clone()))
            });
            places.clone().find(|(index, _)| Some(*index) > after).or_else(|| places.next())
        });
        _ = found.flatten().map(|(row, field)| focus.pick(row, field));
    };
    view! {
        <li>
            <button type="button" class="cause" class:selected=is_current title="Show the next such row" on:click=show_next>
                <span><strong class="clip">{title}</strong>" "<span class="muted">{words}</span></span>" "
                <strong class="fail">{number(rows)}</strong>
            </button>
        </li>
    }
}

fn warning(Warning { message, count, line }: Warning) -> impl IntoView {
    view! {
        <li class="cause">
            <p class="muted">{line.map(|line| format!("Line {}: ", number(line)))}<Prose text=message /></p>" "
            {(count > 1).then(|| view! { <strong class="warn">{number(count)}</strong> })}
        </li>
    }
}
