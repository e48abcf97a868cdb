//! The menu that says what one row of a nested file is.

use fieldloom_assist::edit::{Change, Data};
use fieldloom_assist::path;
use fieldloom_formats::RecordChoice;
use leptos::prelude::*;
use requests::ListRecords;

use super::state::State;
use crate::ask;
use crate::ui::{Glyph, Icon, Menu, MenuItem};
use crate::wording::counted;

pub fn view(state: State) -> impl IntoView {
    let listed = ask::live(move || {
        let source = state.reading.get().with("record", None).with("fields", None).with("where", None);
        Some(ListRecords { file: state.file.get().filter(|_| !state.format.get().is_flat())?, source })
    });
    let choices = Memo::new(move |_| listed.with(|listed| listed.choices.clone()).unwrap_or_default());
    let label = move |choice: &RecordChoice| {
        let more = if listed.with(|listed| listed.is_partial) == Some(true) { "at least " } else { "" };
        format!("{} · {more}{}", choice.label, counted(choice.rows, "row"))
    };
    let record = move || {
        let written = state.reading.read().text_of("record").map(String::from);
        // The default record of a 270 or a 271 is chosen by leaving the key out.
        let has_default = choices.read().iter().any(|choice| choice.record.is_none());
        let in_force = || state.with_profile(|profile| profile.layout.record.clone()).flatten();
        written.or_else(|| in_force().filter(|_| !has_default))
    };
    let current = move || {
        let (record, choices) = (record(), choices.read());
        choices.iter().find(|choice| choice.record == record).map(label).or(record).unwrap_or("Choose…".into())
    };
    let item = move |choice: RecordChoice| {
        let change = [Change::set_or_remove(path!["source", "record"], choice.record.clone().map(Data::from))];
        MenuItem::new((choice.record == record()).then_some(Glyph::Check), label(&choice), move || {
            _ = state.change(&change)
        })
    };
    let items = move || choices.get().into_iter().map(item).collect::<Vec<_>>();
    view! {
        <Show when=move || !choices.read().is_empty()>
            <div class="list-tools record-menu">
                <span class="muted">"One row is"</span>
                <Menu label="What one row is" class="button" items>
                    <span class="clip">{current}</span>
                    <Icon glyph=Glyph::ChevronDown />
                </Menu>
            </div>
        </Show>
    }
}
