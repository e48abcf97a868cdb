//! Failures grouped by cause and, apart from them, the warnings.

use fieldloom_assist::outline::covers;
use fieldloom_assist::preview::Finding;
use fieldloom_assist::whole_file::{Frequent, Tally};
use fieldloom_engine::{Cause, Warning};
use leptos::prelude::*;

use super::Focus;
use super::failures::pick_failure;
use crate::editor::{Editor, Listing};
use crate::ui::Prose;
use crate::wording::{counted, number};

const MOST_CAUSES: usize = 100;
const SHOWN_VALUES: usize = 6;

pub fn is_of(cause: &Cause, finding: &Finding) -> bool {
    let is_same_field =
        covers(cause.field.as_deref().unwrap_or_default(), finding.field.as_deref().unwrap_or_default());
    is_same_field && cause.cause == finding.cause && !finding.is_warning
}

#[component]
pub fn Causes() -> impl IntoView {
    let (editor, focus): (Editor, Focus) = (expect_context(), expect_context());
    let check = editor.results.check;
    let count = Memo::new(move |_| check.with(|tally| tally.causes.len()).unwrap_or(0));
    let shown = move || {
        check.with(|tally| tally.causes.iter().take(MOST_CAUSES).map(|it| it.cause.clone()).collect::<Vec<_>>())
    };
    let warnings = Memo::new(move |_| check.with(|tally| tally.warnings.clone()).unwrap_or_default());
    let rest = move || Some(count.get().saturating_sub(MOST_CAUSES) as u64).filter(|rest| *rest > 0);
    view! {
        <div class="causes" tabindex="0" hidden=move || count.get() == 0 && warnings.read().is_empty()>
            <ul aria-label="Failures">
                <For
                    each=move || shown().unwrap_or_default()
                    key=|it| (it.span.start, it.field.clone(), it.rule.clone(), it.cause.clone())
                    children=move |cause| failure(editor, focus, cause)
                />
            </ul>
            {move || rest().map(|rest| view! { <p class="cause muted">{counted(rest, "rarer cause")}", in the exported summary"</p> })}
            <Show when=move || !warnings.read().is_empty()>
                <h3 class="warn">"Warnings"</h3>
                <ul aria-label="Warnings">{move || warnings.get().into_iter().map(warning).collect_view()}</ul>
            </Show>
        </div>
    }
}

fn failure(editor: Editor, focus: Focus, cause: Cause) -> impl IntoView {
    let (title, words) = (cause.field.clone().unwrap_or("The record".into()), cause.cause.clone());
    let (results, cause) = (editor.results, StoredValue::new(cause));
    let counted = Memo::new(move |_| {
        let own = |tally: &Tally| tally.find(&cause.read_value()).map(|it| (it.cause.rows, it.offenders.clone()));
        results.check.with(own).flatten().unwrap_or_default()
    });
    let is_open = Memo::new(move |_| {
        let is_chosen = results.failures.cause.read().as_ref().is_some_and(|open| open.is_same(&cause.read_value()));
        is_chosen && results.listing.get() == Listing::Failures
    });
    let open = move |_| {
        if is_open.get() {
            let rows = results.page.get().map_or(1, |page| page.preview.rows.len());
            pick_failure(editor, focus, (editor.row_index() + 1) % rows);
        } else {
            results.failures.choose(Some(cause.get_value()));
            results.listing.set(Listing::Failures);
        }
    };
    let glimpse = move || {
        let values =
            counted.with(|(_, it)| it.values.iter().take(3).map(|(value, _)| value.clone()).collect::<Vec<_>>());
        (!is_open.get() && !values.is_empty())
            .then(|| view! { <span class="offending clip">{values.join(" · ")}</span> })
    };
    view! {
        <li>
            <button type="button" class="cause" class:selected=is_open aria-expanded=move || is_open.get().to_string() title="Show these rows" on:click=open>
                <span><strong class="clip">{title}</strong>" "<span class="muted">{words}</span>" "{glimpse}</span>" "
                <strong class="fail">{move || number(counted.read().0)}</strong>
            </button>
            {move || counted.with(|(_, it)| (is_open.get() && !it.values.is_empty()).then(|| offenders(it)))}
        </li>
    }
}

fn offenders(Frequent { values, is_estimate }: &Frequent) -> impl IntoView + use<> {
    let item = |(value, count): &(String, u64)| {
        view! { <li><code class="clip" title=value.clone()>{value.clone()}</code>" "<span>{is_estimate.then_some("≥ ")}{number(*count)}</span></li> }
    };
    view! { <ol class="offenders" aria-label="Commonest values">{values.iter().take(SHOWN_VALUES).map(item).collect_view()}</ol> }
}

fn warning(Warning { message, count, line }: Warning) -> impl IntoView {
    view! {
        <li class="cause">
            <p class="muted">{line.map(|line| format!("Line {}: ", number(line)))}<Prose text=message /></p>" "
            {(count > 1).then(|| view! { <strong class="warn">{number(count)}</strong> })}
        </li>
    }
}
