//! What the two lists do alike.

use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent};

use crate::browser::focus_first;

/// Whether a heading's rows are shown, and the action that folds or unfolds them.
pub fn fold_state(folded: RwSignal<Vec<String>>, key: String) -> (Memo<bool>, Callback<()>) {
    let own = key.clone();
    let is_open = Memo::new(move |_| !folded.read().contains(&own));
    let toggle = Callback::new(move |()| {
        if is_open.get_untracked() { folded.write().push(key.clone()) } else { folded.write().retain(|it| *it != key) }
    });
    (is_open, toggle)
}

/// The keys of the rows to show. With a search, those are the matches and their headings; else all that are not folded
/// away. Each row comes as its key, its depth and whether it matches.
pub fn shown_keys<'r>(rows: impl Iterator<Item = (&'r String, usize, bool)>, folded: &[String]) -> Vec<String> {
    let (mut shown, mut waiting, mut folded_at) = (Vec::new(), Vec::<(&String, usize)>::new(), usize::MAX);
    for (key, depth, matches) in rows {
        if depth > folded_at {
            continue;
        }
        folded_at = if folded.contains(key) { depth } else { usize::MAX };
        waiting.retain(|(_, outer)| *outer < depth);
        waiting.push((key, depth));
        if matches {
            shown.extend(waiting.drain(..).map(|(key, _)| key.clone()));
        }
    }
    shown
}

/// Up and down arrows move the focus between the rows of a list, to the control that `selector` finds in each.
pub fn step_focus(event: &KeyboardEvent, selector: &str) -> Option<()> {
    let next = match event.key().as_str() {
        "ArrowDown" => Element::next_element_sibling,
        "ArrowUp" => Element::previous_element_sibling,
        _ => return None,
    };
    event.prevent_default();
    let row = event_target::<Element>(event).closest("[role=listitem]").ok()??;
    std::iter::successors(next(&row), next).find(|row| focus_first(row, selector)).map(drop)
}

pub fn search_box(query: RwSignal<String>, label: &'static str) -> impl IntoView {
    let typed = move |event| query.set(event_target_value(&event).trim().to_lowercase());
    view! { <input type="search" class="input" aria-label=label placeholder=label spellcheck="false" on:input=typed /> }
}
