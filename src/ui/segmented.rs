use leptos::prelude::*;

/// A row of joined buttons, of which one or several are on.
#[component]
pub fn Segmented<T: Copy + Send + Sync + 'static>(
    label: &'static str,
    options: Vec<(T, &'static str)>,
    is_on: impl Fn(T) -> bool + Copy + Send + Sync + 'static,
    on_press: impl Fn(T) + Copy + 'static,
) -> impl IntoView {
    let segment = move |(value, text): (T, &'static str)| {
        view! { <button type="button" aria-pressed=move || is_on(value).to_string() on:click=move |_| on_press(value)>{text}</button> }
    };
    view! { <div class="segmented" role="group" aria-label=label>{options.into_iter().map(segment).collect_view()}</div> }
}
