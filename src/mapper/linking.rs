//! Joins another file to the sample. The user picks the file, and confirms the two columns that match.

use fieldloom_assist::edit::Data;
use fieldloom_assist::links::{declare, likely_key, repeated_value};
use fieldloom_assist::profile::SourceField;
use leptos::prelude::*;
use requests::{FileRef, ProfileSample};
use web_sys::File;

use super::state::State;
use crate::ask;
use crate::ui::{Dialog, FileButton, Glyph, Look, Prose};

pub fn button(state: State) -> impl IntoView {
    let on_files = move |files: Vec<File>| {
        if let Some(file) = files.first().map(ask::share) {
            state.show(move || dialog(state, file.clone()));
        }
    };
    view! { <div class="source-foot"><FileButton look=Look::Link glyph=Glyph::Plus on_files>"Link another file"</FileButton></div> }
}

fn dialog(state: State, file: FileRef) -> AnyView {
    let (title, their_label) = (format!("Link {}", file.name), format!("Column of {}", file.name));
    let file = StoredValue::new(file);
    let profile = ask::live(move || Some(ProfileSample { file: file.get_value(), source: Data::BLANK }));
    let theirs =
        Memo::new(move |_| profile.with(|it| it.clone().map(|it| it.fields).ok()).flatten().unwrap_or_default());
    let ours = Memo::new(move |_| -> Vec<SourceField> {
        let sources = state.sources.read();
        sources.all.iter().filter_map(|row| row.field.as_deref()).filter(|it| it.linked.is_none()).cloned().collect()
    });
    let (our_key, their_key) = (RwSignal::new(None), RwSignal::new(None));
    Effect::new(move || {
        let (own, other) = likely_key(&ours.read(), &theirs.read()).unzip();
        our_key.set(own);
        their_key.set(other);
    });
    let their_column = move || theirs.read().get(their_key.get()?).cloned();
    let keys = move || Some((ours.read().get(our_key.get()?)?.path.clone(), their_column()?.path));
    let problem = Memo::new(move |_| {
        let unread = profile.with(|it| it.as_ref().err().map(ToString::to_string)).flatten();
        unread.or_else(|| {
            let column = their_column()?;
            Some(format!("this column holds “{}” twice, and a key must lead to one row", repeated_value(&column)?))
        })
    });
    let on_submit = move || {
        let (Some((our_source, their_column)), file) = (keys(), file.get_value()) else { return };
        let (name, change) = declare(&state.now().document, &file.name, &our_source, &their_column);
        if state.change(&[change]) {
            state.editor.samples.write().links.insert(name, file);
            state.close();
        }
    };
    let disabled = Signal::derive(move || keys().is_none() || problem.read().is_some());
    view! {
        <Dialog title action="Link" disabled on_submit on_close=move || state.close()>
            <p class="muted">"Each record takes the row whose column equals its field. The file's columns then join the source list."</p>
            {key_menu("Field of the sample".into(), ours, our_key)}
            {key_menu(their_label, theirs, their_key)}
            {move || problem.get().map(|text| view! { <p class="fail" role="alert"><Prose text /></p> })}
        </Dialog>
    }
    .into_any()
}

fn key_menu(label: String, fields: Memo<Vec<SourceField>>, chosen: RwSignal<Option<usize>>) -> impl IntoView {
    let option = move |(index, field): (usize, &SourceField)| {
        let words = format!("{} · {}", field.path, field.example());
        view! { <option value=index prop:selected=move || chosen.get() == Some(index)>{words}</option> }
    };
    view! {
        <label class="field">
            <span>{label}</span>
            <select class="input" on:change=move |event| chosen.set(event_target_value(&event).parse().ok())>
                <option value="">"Choose…"</option>
                {move || fields.read().iter().enumerate().map(option).collect_view()}
            </select>
        </label>
    }
}
