//! The Preview pane.

use leptos::prelude::*;

#[component]
pub fn PreviewPane() -> impl IntoView {
    view! { <section class="card" aria-label="Preview" /> }
}
