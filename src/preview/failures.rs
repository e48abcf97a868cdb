//! The Failures view: a page of failing rows from anywhere in the file, and why a check stopped short.

use leptos::prelude::*;

use super::causes::is_of;
use super::{Focus, Grid};
use crate::editor::Editor;
use crate::ui::{Button, Glyph, Icon, IconButton, Look, Prose};
use crate::whole_file::{Halt, Progress};
use crate::wording::{counted, number, sentence};

#[component]
pub fn FailingRows() -> impl IntoView {
    let (editor, focus): (Editor, Focus) = (expect_context(), expect_context());
    let (results, failures) = (editor.results, editor.results.failures);
    let has_rows = Memo::new(move |_| results.page.read().is_some());
    // Each page opens on its first failure. An edit does not empty the page, and so leaves the selection alone.
    Effect::new(move || {
        if has_rows.get() {
            untrack(|| pick_failure(editor, focus, 0));
        }
    });
    let place = move || {
        let page = results.page.get()?;
        let (last, total) = (page.before + page.preview.rows.len() as u64, failures.total());
        let so_far = if matches!(results.check.progress(), Some(Progress::Running(_))) { " so far" } else { "" };
        Some(format!("{}–{} of {}{so_far}", number(page.before + 1), number(last), number(total.max(last))))
    };
    let title = move || match failures.cause.get() {
        Some(cause) => view! {
            <span class="clip"><strong>{cause.field.unwrap_or("The record".into())}</strong>" "{cause.cause}</span>
            <Button look=Look::Link on_press=move || failures.choose(None)>"Show all"</Button>
        }
        .into_any(),
        None => view! { <strong>"All failing rows"</strong> }.into_any(),
    };
    let nothing = move || match failures.progress() {
        Some(Progress::Done) if results.check.progress() == Some(Progress::Done) => "No row fails.".into(),
        Some(Progress::Done) => "None of the rows that were read fails.".into(),
        Some(Progress::Halted(halt)) => sentence(&halt.message()),
        _ => "Looking for failing rows…".into(),
    };
    let is_first = move || results.page.read().as_ref().is_none_or(|page| page.before == 0);
    view! {
        <div class="failing-rows">
            <nav class="pager" aria-label="Failing rows">
                {title}<span class="spacer" />" "<span class="muted">{place}</span>
                <IconButton glyph=Glyph::ChevronLeft label="Earlier rows" disabled=Signal::derive(is_first) on_press=move || failures.previous() />
                <IconButton glyph=Glyph::ChevronRight label="Later rows" disabled=Signal::derive(move || !failures.has_next()) on_press=move || failures.next() />
            </nav>
            <Show when=move || has_rows.get() fallback=move || view! { <div class="empty delayed"><p role="status">{nothing}</p></div> }>
                <Grid />
            </Show>
        </div>
    }
}

/// Selects the cell of a listed row that fails for the open cause.
pub fn pick_failure(editor: Editor, focus: Focus, index: usize) {
    let cause = editor.results.failures.cause.get();
    let finding = editor.results.with(|preview| {
        let mut findings = preview.rows.get(index)?.findings.iter();
        findings.find(|finding| cause.as_ref().is_none_or(|cause| is_of(cause, finding))).cloned()
    });
    focus.pick(index, finding.flatten().and_then(|finding| finding.field));
}

/// Unless the first rows already tell of it.
#[component]
pub fn HaltNotice() -> impl IntoView {
    let results = expect_context::<Editor>().results;
    let halt = Memo::new(move |_| {
        let Progress::Halted(halt) = results.check.progress()? else { return None };
        let told = results.shown.get()?.preview()?.obstacle.as_ref().map(|obstacle| obstacle.message.clone());
        (told != Some(halt.message())).then_some((halt, results.check.with(|tally| tally.read())?))
    });
    move || {
        let (halt, read) = halt.get()?;
        let next_step = match &halt {
            Halt::File(error) => error.hint.clone().map(|text| view! { <Prose text /> }).into_any(),
            Halt::WorkerStopped => {
                view! { <Button on_press=move || results.check.retry()>"Try again"</Button> }.into_any()
            }
        };
        Some(view! {
            <div class="banner bad" role="alert">
                <Icon glyph=Glyph::Warning />
                <p><strong>"The run stops after " {counted(read, "row")} "."</strong>" "<Prose text=halt.message() />" "{next_step}</p>
            </div>
        })
    }
}
