//! The command palette, the shortcuts of its commands, and the list of every key.

use leptos::html::Span;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use crate::browser::{is_in_text_box, is_within, listen_first};
use crate::ui::{Commands, Glyph, Icon, Keys, Picker, Popover, Topic, pressed};

const PALETTE_KEYS: &str = "Ctrl+K";
/// A text box has its own meaning for these.
const TEXT_KEYS: [&str; 3] = ["Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+Y"];

/// The keys that work only in one place, and so are no commands.
const LOCAL_KEYS: [(&str, &[(&str, &str)]); 3] = [
    (
        "Visual",
        &[
            ("Next or previous row", "↓+↑"),
            ("Map a source, or add to a target", "Enter"),
            ("On a target, search as you type", "A…Z"),
            ("Move a step in its chain", "Alt+←+→"),
            ("Remove a chip", "Delete"),
        ],
    ),
    (
        "YAML",
        &[
            ("Complete", "Ctrl+Space"),
            ("Fix the problem at the cursor", "Ctrl+."),
            ("Next problem", "F8"),
            ("Find", "Ctrl+F"),
            ("Comment out", "Ctrl+/"),
        ],
    ),
    ("Preview", &[("Move between cells", "←+↑+↓+→"), ("Open or close a list", "Enter")]),
];

#[derive(Clone, Copy, PartialEq)]
enum Open {
    Palette,
    Keys,
}

#[component]
pub fn Palette() -> impl IntoView {
    let commands: Commands = expect_context();
    let (open, anchor) = (RwSignal::new(None), NodeRef::<Span>::new());
    Commands::offer(move || {
        vec![Topic::View.command("Keyboard shortcuts", move || open.set(Some(Open::Keys))).keys("F1")]
    });
    listen_first(&window(), "keydown", move |event: &KeyboardEvent| {
        let Some(keys) = pressed(event).filter(|_| !is_within(event, "dialog")) else { return };
        let keys = if keys == "Ctrl+Y" { "Ctrl+Shift+Z" } else { &keys };
        if TEXT_KEYS.contains(&keys) && is_in_text_box(event) {
            return;
        } else if keys == PALETTE_KEYS {
            open.update(|open| *open = (*open != Some(Open::Palette)).then_some(Open::Palette));
        } else if let Some(command) = commands.all().into_iter().find(|command| command.keys == Some(keys)) {
            (command.action)();
        } else {
            return;
        }
        event.prevent_default();
        event.stop_propagation();
    });
    let close = move || open.set(None);
    let panel = move || {
        let (shown, anchor) = (open.get()?, anchor.get()?.into());
        Some(untrack(|| match shown {
            Open::Palette => Picker { title: "Type a command".into(), choices: commands.all(), ..Picker::default() }
                .view(anchor, close),
            Open::Keys => {
                view! { <Popover anchor label="Keyboard shortcuts" on_close=close>{key_list(commands)}</Popover> }
                    .into_any()
            }
        }))
    };
    view! {
        <button type="button" class="button palette-button" aria-keyshortcuts="Control+K" aria-haspopup="dialog" on:click=move |_| open.set(Some(Open::Palette))>
            <Icon glyph=Glyph::Search />
            <span class="palette-label">"Commands"</span>
            <span aria-hidden="true"><Keys keys=PALETTE_KEYS /></span>
        </button>
        <div class="palette"><span node_ref=anchor />{panel}</div>
    }
}

fn key_list(commands: Commands) -> impl IntoView {
    let group = |title: &'static str, keys: Vec<(String, &'static str)>| {
        let row = |(label, keys): (String, _)| view! { <div><dt>{label}</dt><dd><Keys keys /></dd></div> };
        view! { <div><h2>{title}</h2><dl>{keys.into_iter().map(row).collect_view()}</dl></div> }
    };
    let global = commands.all().into_iter().filter_map(|command| Some((command.label, command.keys?)));
    let local = LOCAL_KEYS
        .map(|(title, keys)| group(title, keys.iter().map(|(label, keys)| ((*label).into(), *keys)).collect()));
    view! {
        <div class="key-list" tabindex="0" data-autofocus>
            {group("Anywhere", [("All commands".into(), PALETTE_KEYS)].into_iter().chain(global).collect())}
            {local}
        </div>
    }
}
