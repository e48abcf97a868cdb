use leptos::prelude::*;

use crate::wording::sentence;

/// A message from the libraries as a sentence, with what it puts in backticks set as code.
#[component]
pub fn Prose(#[prop(into)] text: String) -> impl IntoView {
    let text = sentence(&text);
    let is_paired = text.matches('`').count().is_multiple_of(2);
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => part.to_owned().into_any(),
        _ => view! { <code>{part.to_owned()}</code> }.into_any(),
    };
    text.split(|character| is_paired && character == '`').enumerate().map(part).collect_view()
}
