//! The rows as the output will hold them.

use fieldloom_assist::preview::Row;
use leptos::prelude::*;

use super::Focus;
use super::grid::verdict;
use crate::editor::Editor;

#[component]
pub fn JsonRows() -> impl IntoView {
    let (editor, focus): (Editor, Focus) = (expect_context(), expect_context());
    let item = move |(index, row): (usize, &Row)| {
        view! {
            <li class:selected=move || editor.row_index() == index class:failed=!row.passed()>
                <button type="button" class="row-number" on:click=move |_| focus.pick_row(index)>{verdict(row)}</button>
                <pre>{row.json.clone()}</pre>
            </li>
        }
    };
    view! {
        <ol class="json-rows" aria-label="Rows as JSON" tabindex="0">
            {move || editor.results.with(|preview| preview.rows.iter().enumerate().map(item).collect_view())}
        </ol>
    }
}
