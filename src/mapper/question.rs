//! A question that must be answered before a change is made. No answer is chosen beforehand.

use leptos::prelude::*;

use super::state::State;
use crate::ui::{Choice, Dialog};

pub fn ask(state: State, title: String, text: String, answers: Vec<Choice>) {
    state.show(move || {
        let chosen = RwSignal::new(None::<usize>);
        let answer = |(index, answer): (usize, &Choice)| {
            view! {
                <label class="choice">
                    <input type="radio" name="answer" data-autofocus on:change=move |_| chosen.set(Some(index)) />
                    <strong>{answer.label.clone()}</strong>
                    <span class="muted">{answer.detail.clone()}</span>
                </label>
            }
        };
        let (shown, text, answers) =
            (answers.iter().enumerate().map(answer).collect_view(), text.clone(), answers.clone());
        let on_submit = move || {
            let Some(answer) = chosen.get().and_then(|index| answers.get(index)).cloned() else { return };
            state.close();
            set_timeout(move || (answer.action)(), std::time::Duration::ZERO);
        };
        let disabled = Signal::derive(move || chosen.get().is_none());
        view! {
            <Dialog title=title.clone() action="Apply" disabled on_submit on_close=move || state.close()>
                <fieldset class="choices answers"><legend>{text}</legend>{shown}</fieldset>
            </Dialog>
        }
        .into_any()
    });
}
