//! The columns of a fixed-width file: cut by clicking on its lines, typed, or pasted from the vendor's layout.

use fieldloom_assist::columns::{extents, from_table, toggle_cut};
use fieldloom_assist::edit::Data;
use leptos::html::Div;
use leptos::prelude::*;
use requests::DescribeRecords;
use web_sys::MouseEvent;

use super::Draft;
use super::conditions::condition;
use super::controls::{as_text, as_value, input, paste_box, repeated};
use super::slot::Slot;
use crate::ask;
use crate::browser::today;

const LINES: usize = 6;
const MOST_CHARACTERS: usize = 5000;

pub fn view(source: Slot) -> AnyView {
    let fields = source.key("fields");
    let field = |field: Slot| {
        view! {
            {input(field.key("name"), "Name", None, as_text)}
            <label class="inline narrow">"Start" {input(field.key("start"), "Start", None, as_value)}</label>
            <label class="inline narrow">"Width" {input(field.key("width"), "Width", None, as_value)}</label>
            <details class="field-more" open=field.now().get("when").is_some()>
                <summary>"From some lines only"</summary>
                {condition(field.key("when"))}
            </details>
        }
        .into_any()
    };
    let take = move |text: &str| from_table(text).map(|read| fields.set(Data::List(read)));
    let pasted = paste_box("Or paste a layout table: name, start, and width or end", "Use this layout", take);
    let additions = vec![("Add a field".into(), Data::map([("name", "")]))];
    view! { {ruler(source, fields)} <div class="columns">{repeated(fields, "field", additions, field)}</div> {pasted} }
        .into_any()
}

fn ruler(source: Slot, fields: Slot) -> impl IntoView {
    let file = expect_context::<Draft>().mapper.file;
    let read = ask::live(move || {
        let whole = Data::list([Data::map([("name", "line")])]);
        let source = source.data.get()?.with("fields", Some(whole)).with("where", None).with("groupBy", None);
        Some(DescribeRecords {
            replayed: None,
            file: file.get()?,
            source: source.with("count", None),
            records: 0..LINES,
            today: today(),
        })
    });
    let lines = Memo::new(move |_| -> Vec<String> {
        let line = |text: &str| text.replace('\t', " ").chars().take(MOST_CHARACTERS).collect();
        read.with(|records| records.iter().map(|record| line(&record.text)).collect()).unwrap_or_default()
    });
    let length = Memo::new(move |_| lines.read().iter().map(|line| line.chars().count()).max().unwrap_or(0) + 1);
    let (sheet, pointed) = (NodeRef::<Div>::new(), RwSignal::new(None));
    let boundary = move |event: &MouseEvent| {
        let bounds = sheet.get_untracked()?.get_bounding_client_rect();
        Some(((f64::from(event.client_x()) - bounds.left()) / bounds.width() * length.get_untracked() as f64).round()
            as usize)
    };
    let cut = move |event| _ = boundary(&event).map(|at| fields.edit_items(|items| *items = toggle_cut(items, at)));
    let band = move |(field, (start, width)): (&Data, (usize, Option<usize>))| {
        let width = width.unwrap_or(length.get().saturating_sub(start));
        let name = field.text_of("name").unwrap_or_default().to_owned();
        view! { <div class="ruler-band" style:left=format!("{start}ch") style:width=format!("{width}ch")><span>{name}</span></div> }
    };
    let bands = move || {
        let fields = fields.data.get().unwrap_or(Data::BLANK);
        fields
            .items()
            .iter()
            .zip(extents(fields.items()))
            .filter(|(field, _)| field.get("when").is_none())
            .map(band)
            .collect_view()
    };
    let scale = move || (1..=length.get() / 10).map(|ten| format!("{:·>10}", ten * 10)).collect::<String>();
    view! {
        <p class="muted">
            {move || match file.read().is_some() {
                true => "Click between two characters to cut there. Click a cut to take it away.",
                false => "Open a sample to cut the columns on its lines.",
            }}
        </p>
        <div class="ruler" role="group" aria-label="The first lines" tabindex="0" hidden=move || lines.read().is_empty()>
            <div
                node_ref=sheet
                class="ruler-sheet"
                style:width=move || format!("{}ch", length.get())
                on:mousemove=move |event| pointed.set(boundary(&event))
                on:mouseleave=move |_| pointed.set(None)
                on:click=cut
            >
                {bands}
                {move || pointed.get().map(|at| view! { <div class="ruler-cursor" style:left=format!("{at}ch") /> })}
                <pre class="muted" aria-hidden="true">{scale}</pre>
                <pre>{move || lines.read().join("\n")}</pre>
            </div>
        </div>
    }
}
