//! The selected cell's story: the record, each step's value, and what failed.

use fieldloom_assist::preview::{Finding, Piece, Stage};
use fieldloom_engine::TraceKind;
use leptos::html::Pre;
use leptos::prelude::*;
use requests::{Explain, OfferTest};

use super::Focus;
use super::causes::is_of;
use super::keep::KeepDialog;
use crate::ask;
use crate::editor::{Editor, Pane};
use crate::ui::{Button, Glyph, Icon, Look, Prose};
use crate::wording::{counted, number};

#[component]
pub fn Trace() -> impl IntoView {
    let (editor, focus): (Editor, Focus) = (expect_context(), expect_context());
    let row_number = move || focus.row.read().as_ref().map(|row| row.number);
    let explained =
        ask::live(move || editor.selected_row().map(|(setup, row)| Explain { setup, row, field: focus.field.get() }));
    let explanation = Memo::new(move |_| explained.with(Clone::clone).flatten());

    let record = NodeRef::<Pre>::new();
    Effect::new(move || {
        explanation.track();
        _ = record.get().map(|record| request_animation_frame(move || centre_mark(&record)));
    });
    let pieces = move || explanation.get().map(|explanation| explanation.record.into_iter().map(piece).collect_view());
    let stages = move || explanation.get().map(|explanation| explanation.stages.into_iter().map(stage).collect_view());
    let findings = move || {
        focus.row.get().map(|row| row.findings.into_iter().map(|each| finding(editor, focus, each)).collect_view())
    };

    // The rule that decided, where a target has several.
    let rule = Memo::new(move |_| {
        let (outline, field) = (editor.outline.get()?, focus.field.get().filter(|_| !editor.results.is_stale.get())?);
        let stages = explanation.get().map(|explanation| explanation.stages).unwrap_or_default();
        let applied = stages.iter().rfind(|stage| !matches!(stage.step.kind, TraceKind::Check | TraceKind::NotApplied));
        let decided = applied.and_then(|stage| outline.rule_at(stage.step.span.start));
        decided.or_else(|| outline.rule_for(&field)).map(|rule| rule.span.clone())
    });
    let go_to_rule = move || {
        editor.panes.show(Pane::Yaml);
        editor.selection.text.set(rule.get());
    };
    let keeping = RwSignal::new(None);
    let keep = move || {
        let seed = (js_sys::Math::random() * f64::from(u32::MAX)) as u32;
        keeping.set(editor.selected_row().zip(focus.field.get()).map(|((setup, row), field)| OfferTest {
            setup,
            row,
            field,
            seed,
        }));
    };
    view! {
        <aside class="trace" aria-label="Trace">
            <h3>
                "Row " {move || row_number().map(number)} {move || focus.field.get().map(|field| format!(" · {field}"))}" "
                <span class="muted">"file line " {move || focus.row.read().as_ref().map(|row| number(row.line))}</span>
            </h3>
            <pre node_ref=record class="record" tabindex="0">{pieces}</pre>
            <ol class="stages">{stages}</ol>
            <ul class="findings">{findings}</ul>
            <Show when=move || focus.field.read().is_none()><p class="muted">"Select a cell to see how its value was made."</p></Show>
            <Show when=move || rule.read().is_some()>
                <div class="actions">
                    <Button on_press=go_to_rule>"Go to rule"</Button>
                    <Button on_press=keep>"Keep as a test"</Button>
                </div>
            </Show>
            {move || keeping.get().map(|request| view! { <KeepDialog request on_close=move || keeping.set(None) /> })}
        </aside>
    }
}

fn centre_mark(record: &web_sys::Element) {
    let Ok(Some(mark)) = record.query_selector("mark") else { return record.scroll_to_with_x_and_y(0.0, 0.0) };
    let (outer, inner) = (record.get_bounding_client_rect(), mark.get_bounding_client_rect());
    let across = inner.left() - outer.left() - ((outer.width() - inner.width()) / 2.0).max(0.0);
    record.scroll_by_with_x_and_y(across, inner.top() - outer.top() - (outer.height() - inner.height()) / 2.0);
}

fn piece(Piece { text, is_source }: Piece) -> AnyView {
    if is_source { view! { <mark>{text}</mark> }.into_any() } else { text.into_any() }
}

fn stage(Stage { label, step }: Stage) -> impl IntoView {
    let (class, label) = match step.kind {
        TraceKind::Source | TraceKind::OtherSource => ("chip source", label),
        TraceKind::Check if step.failure.is_none() => ("chip check", label),
        TraceKind::Result => ("chip", "to the target".into()),
        TraceKind::Check | TraceKind::Step | TraceKind::NotApplied => ("chip", label),
    };
    let outcome = match (step.kind, step.value) {
        _ if step.failure.is_some() => {
            view! { <span class="fail verdict"><Icon glyph=Glyph::Close />"fails"</span> }.into_any()
        }
        (TraceKind::Check, _) => {
            view! { <span class="pass verdict"><Icon glyph=Glyph::Check />"passes"</span> }.into_any()
        }
        (TraceKind::NotApplied, _) => view! { <em class="muted">"does not hold"</em> }.into_any(),
        (_, None) => view! { <em class="muted">"null"</em> }.into_any(),
        (_, Some(value)) if value.is_empty() => view! { <em class="muted">"empty"</em> }.into_any(),
        (_, Some(value)) => view! { <code>"\"" {value} "\""</code> }.into_any(),
    };
    view! { <li><span class=class title=label.clone()>{label.clone()}</span>" "{outcome}</li> }
}

/// The selected cell's findings are told in full, and the row's others lead to their cells.
fn finding(editor: Editor, focus: Focus, finding: Finding) -> impl IntoView {
    let class = if finding.is_warning { "warn" } else { "fail" };
    if let Some(field) = finding.field.clone().filter(|field| focus.field.read().as_ref() != Some(field)) {
        let label = field.clone();
        return view! {
            <li class="other">
                <Button look=Look::Link on_press=move || focus.pick(editor.row_index(), Some(field.clone()))>{label}</Button>" "
                <span class=class>{finding.cause}</span>
            </li>
        }
        .into_any();
    }
    let own = finding.clone();
    let others = move || {
        let rows =
            editor.results.check.with(|tally| Some(tally.causes.iter().find(|it| is_of(&it.cause, &own))?.cause.rows));
        rows.flatten().filter(|rows| *rows > 1).map(|rows| {
            view! { <p class="muted">{counted(rows - 1, "other row")}{if rows == 2 { " fails" } else { " fail" }}" the same way."</p> }
        })
    };
    view! { <li><p class=class><Prose text=finding.message /></p>{others}</li> }.into_any()
}
