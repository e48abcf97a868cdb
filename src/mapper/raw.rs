//! The selected record as the file has it. Each value names itself, and can be dragged.

use std::sync::Arc;

use fieldloom_assist::outline::SourceRow;
use fieldloom_assist::profile::SourceField;
use fieldloom_formats::{Description, Element};
use leptos::prelude::*;
use requests::DescribeRecords;

use super::drag::{self, Cargo};
use super::menus;
use super::state::State;
use crate::ask;
use crate::browser::today;

/// More would make the page slow to draw, and the tree has every field.
const MOST_VALUES: usize = 3000;
const MOST_TRAILING_CHARACTERS: usize = 20_000;

pub fn view(state: State, query: RwSignal<String>) -> impl IntoView {
    let record = ask::live(move || {
        let replayed = state.editor.results.page.get().and_then(|_| state.editor.selected_row()?.0.replayed);
        let first = if replayed.is_some() { 0 } else { state.editor.row_index() };
        Some(DescribeRecords {
            file: state.file.get()?,
            source: state.reading.get(),
            records: first..first + 1,
            replayed,
            today: today(),
        })
    });
    let named = RwSignal::new(None::<Arc<SourceRow>>);
    let caption = move || match named.get() {
        Some(row) => {
            view! { <span class="clip">{row.title()}</span> " " <code class="clip">{row.key.clone()}</code> }.into_any()
        }
        None => view! { <span class="muted">"Point at a value to name it. Drag it to map it."</span> }.into_any(),
    };
    let text = move || record.with(|records| records.first().map(|record| pieces(state, record, named, query)));
    view! {
        <pre class="raw-record" role="group" aria-label="Raw record" tabindex="0">{text}</pre>
        <p class="raw-caption" role="status">{caption}</p>
    }
}

fn pieces(
    state: State,
    record: &Description,
    named: RwSignal<Option<Arc<SourceRow>>>,
    query: RwSignal<String>,
) -> Vec<AnyView> {
    let mut elements: Vec<&Element> = record.elements.iter().filter(|element| !element.span.is_empty()).collect();
    elements.sort_by_key(|element| element.span.start);
    let (mut pieces, mut passed) = (Vec::new(), 0);
    for element in elements.into_iter().take(MOST_VALUES) {
        let (Some(before), Some(text)) =
            (record.text.get(passed..element.span.start), record.text.get(element.span.clone()))
        else {
            continue;
        };
        pieces.extend([before.to_owned().into_any(), value(state, element.clone(), text, named, query)]);
        passed = element.span.end;
    }
    pieces.push(record.text[passed..].chars().take(MOST_TRAILING_CHARACTERS).collect::<String>().into_any());
    pieces
}

fn value(
    state: State,
    element: Element,
    text: &str,
    named: RwSignal<Option<Arc<SourceRow>>>,
    query: RwSignal<String>,
) -> AnyView {
    let (lower, element) = (text.to_lowercase(), StoredValue::new(element));
    // A record past those that were profiled may hold a field that the tree lacks.
    let row = move || {
        let element = element.read_value();
        let listed = state.sources.read_untracked().get(&element.path).filter(|row| !row.is_extra);
        listed.unwrap_or_else(|| Arc::new(SourceRow::of(&Arc::new(SourceField::from(&*element)))))
    };
    view! {
        <span
            class="raw-value grip"
            class:found=move || !query.read().is_empty() && lower.contains(&*query.read())
            on:pointerenter=move |_| named.set(Some(row()))
            on:pointerdown=move |event| drag::press(state, &event, Cargo::Source(row()))
            on:click=move |event| menus::open_for_source(state, &row(), event_target(&event))
        >
            {text.to_owned()}
        </span>
    }
    .into_any()
}
