//! Light or dark: the system's choice, until the user makes one.

use gloo::events::EventListener;
use leptos::prelude::*;

use crate::browser::storage::preference;
use crate::ui::{Commands, Glyph, IconButton, Topic};

#[derive(Clone, Copy)]
pub struct Theme {
    chosen_dark: RwSignal<Option<bool>>,
    pub is_dark: Memo<bool>,
}

impl Theme {
    pub fn new() -> Self {
        let system = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
        let system_dark = RwSignal::new(system.as_ref().is_some_and(|query| query.matches()));
        if let Some(query) = system {
            EventListener::new(&query.clone(), "change", move |_| system_dark.set(query.matches())).forget();
        }
        let chosen_dark = preference("dark", None);
        let is_dark = Memo::new(move |_| chosen_dark.get().unwrap_or_else(|| system_dark.get()));
        Effect::new(move || {
            let theme = if is_dark.get() { "dark" } else { "light" };
            _ = document().document_element().map(|root| root.set_attribute("data-theme", theme));
        });
        Self { chosen_dark, is_dark }
    }
}

#[component]
pub fn ThemeButton() -> impl IntoView {
    let Theme { chosen_dark, is_dark } = expect_context();
    Commands::offer(move || {
        let themes = [("Light theme", Some(false)), ("Dark theme", Some(true)), ("Theme of the system", None)];
        let others = themes.into_iter().filter(|(_, dark)| *dark != chosen_dark.get());
        others.map(|(label, dark)| Topic::View.command(label, move || chosen_dark.set(dark))).collect()
    });
    view! {
        <IconButton
            glyph=Glyph::Contrast
            label="Switch between light and dark"
            on_press=move || chosen_dark.set(Some(!is_dark.get()))
        />
    }
}
