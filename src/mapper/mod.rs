//! The Visual pane.

use leptos::prelude::*;

#[component]
pub fn Mapper() -> impl IntoView {
    view! { <section class="card" aria-label="Visual" /> }
}
