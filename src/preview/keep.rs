//! Keeps a cell as a test. A sample's values enter the mapping only if the user picks them here.

use fieldloom_assist::edit::{Change, flow};
use fieldloom_assist::path;
use fieldloom_assist::preview::KeptTest;
use leptos::prelude::*;
use requests::OfferTest;

use crate::ask;
use crate::editor::Editor;
use crate::ui::{Dialog, Toasts};

#[component]
pub fn KeepDialog(request: OfferTest, #[prop(into)] on_close: UnsyncCallback<()>) -> impl IntoView {
    let (editor, toasts): (Editor, Toasts) = (expect_context(), expect_context());
    let title = format!("Keep {} as a test", request.field);
    let offered = ask::live(move || Some(request.clone()));
    let offer = Memo::new(move |_| offered.with(Clone::clone).flatten());
    let wants_real = RwSignal::new(false);
    let chosen = Memo::new(move |_| {
        offer.get().and_then(|offer| if wants_real.get() { Some(offer.real) } else { offer.made_up })
    });
    let add = move || {
        if chosen.get().is_some_and(|chosen| editor.document.change(&[Change::append(path!["tests"], chosen.test)])) {
            toasts.say("The test is in the mapping, and runs on every edit.");
        }
        on_close.run(());
    };
    let option = move |is_real: bool, title: &'static str, test: KeptTest| {
        let given = test
            .given
            .into_iter()
            .map(|(name, value)| view! { <dt class="clip">{name}</dt><dd>"\"" {value} "\""</dd> });
        let expected = test.expected.map_or_else(
            || view! { <span class="fail">"a failure"</span> }.into_any(),
            |value| flow(&value).into_any(),
        );
        view! {
            <label class="choice">
                <input type="radio" name="values" prop:checked=move || wants_real.get() == is_real on:change=move |_| wants_real.set(is_real) />
                <strong>{title}</strong>
                <dl class="test-values">{given.collect_view()}<dt>"expects"</dt><dd>{expected}</dd></dl>
            </label>
        }
    };
    let body = move || {
        match offer.get() {
        Some(offer) => view! {
            <p class="muted">"A test is saved with the mapping, so whoever reads the mapping sees its values."</p>
            <fieldset class="choices" aria-label="Values">
                {offer.made_up.map(|test| option(false, "Made up, of the same shape", test))}
                {option(true, "The sample's own", offer.real)}
            </fieldset>
        }
        .into_any(),
        None if offered.is_waiting.get() => view! { <p class="muted" role="status">"Making up values…"</p> }.into_any(),
        None => view! {
            <p role="alert">"A test holds one value for each source, and this cell rests on more: a list's items, other rows, or the file itself."</p>
        }
        .into_any(),
    }
    };
    view! { <Dialog title action="Add the test" disabled=Signal::derive(move || chosen.read().is_none()) on_submit=add on_close>{body}</Dialog> }
}
