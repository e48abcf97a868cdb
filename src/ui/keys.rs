//! Shortcuts, written as `Ctrl+Shift+Z`. Command serves for Ctrl.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

/// The shortcut that a key press is, if it could be one.
pub fn pressed(event: &KeyboardEvent) -> Option<String> {
    let has_control = event.ctrl_key() || event.meta_key();
    // With Shift, a digit's key gives a sign that differs from one keyboard to the next.
    let key = event.code().strip_prefix("Digit").map_or_else(|| event.key().to_uppercase(), String::from);
    let is_function_key = key.len() > 1 && key.starts_with('F');
    let prefix = |is_held, name| if is_held { name } else { "" };
    (!event.alt_key() && (has_control || is_function_key))
        .then(|| [prefix(has_control, "Ctrl+"), prefix(event.shift_key(), "Shift+"), &key].concat())
}

#[component]
pub fn Keys(keys: &'static str) -> impl IntoView {
    view! { <span class="keys">{keys.split('+').map(|key| view! { <kbd>{key}</kbd> }).collect_view()}</span> }
}
