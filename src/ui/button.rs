use leptos::html::Input;
use leptos::prelude::*;
use web_sys::File;

use super::{Commands, Glyph, Icon, Topic};
use crate::browser::files;

#[derive(Clone, Copy, Default)]
pub enum Look {
    #[default]
    Plain,
    Primary,
    Link,
}

#[component]
pub fn Button(
    #[prop(into)] on_press: UnsyncCallback<()>,
    #[prop(optional)] look: Look,
    #[prop(optional_no_strip, into)] glyph: Option<Glyph>,
    #[prop(optional, into)] disabled: Signal<bool>,
    children: Children,
) -> impl IntoView {
    let class = match look {
        Look::Plain => "button",
        Look::Primary => "button primary",
        Look::Link => "link",
    };
    view! {
        <button type="button" class=class disabled=disabled on:click=move |_| on_press.run(())>
            {glyph.map(|glyph| view! { <Icon glyph /> })}
            {children()}
        </button>
    }
}

#[component]
pub fn IconButton(
    glyph: Glyph,
    #[prop(into)] label: String,
    #[prop(into)] on_press: UnsyncCallback<()>,
    #[prop(optional)] shortcut: Option<&'static str>,
    #[prop(optional, into)] disabled: Signal<bool>,
) -> impl IntoView {
    let title = shortcut.map_or_else(|| label.clone(), |keys| format!("{label} ({keys})"));
    view! {
        <button type="button" class="button square" aria-label=label title=title disabled=disabled on:click=move |_| on_press.run(())>
            <Icon glyph />
        </button>
    }
}

#[component]
pub fn FileButton(
    #[prop(into)] on_files: UnsyncCallback<(Vec<File>,)>,
    #[prop(optional)] look: Look,
    #[prop(optional_no_strip, into)] glyph: Option<Glyph>,
    /// Whether it is the page's own, which Ctrl+O presses.
    #[prop(optional)]
    is_main: bool,
    children: Children,
) -> impl IntoView {
    let input = NodeRef::<Input>::new();
    let choose = move || _ = input.get_untracked().map(|input| input.click());
    if is_main {
        Commands::offer(move || vec![Topic::Sample.command("Open a file…", choose).keys("Ctrl+O")]);
    }
    let chosen = move |event| on_files.run((files::take_chosen(&event),));
    view! {
        <Button look glyph on_press=choose>{children()}</Button>
        <input node_ref=input type="file" multiple hidden on:change=chosen />
    }
}
