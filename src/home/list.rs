//! The table of drafts, the last edited first.

use std::cmp::Reverse;

use fieldloom_assist::edit::Data;
use leptos::prelude::*;

use super::actions::DraftActions;
use crate::drafts::Drafts;
use crate::route::Route;
use crate::wording::ago;

#[component]
pub fn MappingList() -> impl IntoView {
    let drafts: Drafts = expect_context();
    let names = move || {
        let mut names = drafts.names();
        names.sort_by_cached_key(|name| (Reverse(drafts.notes(name).edited), name.clone()));
        names
    };
    view! {
        <table class="mapping-list" aria-label="Mappings">
            <thead>
                <tr><th>"Name"</th><th>"Source"</th><th>"Target"</th><th>"Last edit"</th><th><span class="visually-hidden">"Actions"</span></th></tr>
            </thead>
            <tbody><For each=names key=String::clone children=|name| view! { <Row name /> } /></tbody>
        </table>
    }
}

#[component]
fn Row(name: String) -> impl IntoView {
    let drafts: Drafts = expect_context();
    let name = StoredValue::new(name);
    let text = Memo::new(move |_| drafts.text(&name.read_value()).unwrap_or_default());
    let document = Memo::new(move |_| Data::parse(&text.read()));
    let format = move || Some(document.read().as_ref()?.get("source")?.text_of("format")?.to_owned());
    let target = move || match document.read().as_ref() {
        Some(document) => document
            .get("target")
            .map(|target| target.text().or(target.text_of("title")).unwrap_or("Own schema").to_owned()),
        None => Some("Unfinished YAML".into()),
    };
    let edited = move || match drafts.refusal(&name.read_value()) {
        Some(reason) => view! { <span class="badge bad" title=reason>"Not saved"</span> }.into_any(),
        None => Some(drafts.notes(&name.read_value()).edited).filter(|time| *time > 0).map(ago).into_any(),
    };
    view! {
        <tr>
            <th scope="row" class="clip"><a href=Route::Mapping(name.get_value()).href()>{name.get_value()}</a></th>
            <td class="muted clip">{format}</td>
            <td class="clip">{target}</td>
            <td class="muted">{edited}</td>
            <td>{DraftActions::new().menu(name.get_value(), None, |_| ())}</td>
        </tr>
    }
}
