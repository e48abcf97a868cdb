//! What the draft does to the sample's real values.

use fieldloom_assist::before_after::{BeforeAfter, Case};
use leptos::prelude::*;
use requests::TryOut;

use crate::ask::Live;
use crate::ui::Prose;
use crate::wording::number;

const MOST_FAILING: usize = 3;
const MOST_SHOWN: usize = 6;

pub fn view(trial: Live<TryOut>) -> impl IntoView {
    view! { <div class="trial" role="status" aria-label="On the sample">{move || trial.with(outcome)}</div> }
}

fn outcome(trial: &BeforeAfter) -> AnyView {
    if !trial.problems.is_empty() {
        let problem = |text: &String| view! { <p class="fail"><Prose text=text.clone() /></p> };
        return trial.problems.iter().take(MOST_FAILING).map(problem).collect_view().into_any();
    }
    let (failing, others): (Vec<_>, Vec<_>) = trial.cases.iter().partition(|case| case.after.is_err());
    let failing = &failing[..failing.len().min(MOST_FAILING)];
    let cases = others.iter().take(MOST_SHOWN - failing.len()).chain(failing).map(|case| line(case)).collect_view();
    let table = view! {
        <table>
            <thead><tr><th>"Before"</th><th>"After"</th><th class="count">"Times"</th></tr></thead>
            <tbody>{cases}</tbody>
        </table>
    };
    view! { <p class="muted"><Prose text=trial.summary.clone() /></p> {(!trial.cases.is_empty()).then_some(table)} }
        .into_any()
}

fn line(case: &Case) -> AnyView {
    let shown = |text: &str| match text {
        "" => view! { <span class="muted">"(empty)"</span> }.into_any(),
        _ => text.to_owned().into_any(),
    };
    let after = match &case.after {
        Ok(value) => view! { <td class="mono">{shown(value)}</td> }.into_any(),
        Err(message) => view! { <td class="fail">"✕ " <Prose text=message.clone() /></td> }.into_any(),
    };
    view! { <tr><td class="mono">{shown(&case.before)}</td>{after}<td class="count">{number(case.count.into())}</td></tr> }.into_any()
}
