//! A rule's sources, steps and condition, and a target's checks, as chips that open their forms.

use std::sync::Arc;

use fieldloom_assist::edit::{Change, Data, Path, flow};
use fieldloom_assist::outline::{Call, Placed, Role, TargetRow, check_label, condition_label, source_label};
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::drag::{self, Cargo};
use super::forms::open;
use super::state::State;
use super::target_row::focus_row;

#[derive(Clone, Copy)]
enum Form {
    Step,
    Check,
    Rule(&'static str, &'static [&'static str]),
    /// The chip is YAML that no form can draw.
    Text,
}

struct Chip {
    label: String,
    class: &'static str,
    path: Path,
    form: Form,
}

fn of_rule(row: &TargetRow, rule: &Placed) -> Vec<Chip> {
    if row.role == Role::Loose {
        return vec![Chip {
            label: flow(&rule.data),
            class: "chip as-written",
            path: rule.path.clone(),
            form: Form::Text,
        }];
    }
    let whole = Form::Rule("Rule", if row.role == Role::Each { open::LIST_RULE } else { open::WHOLE_RULE });
    let mut chips = Vec::new();
    for (key, data) in rule.data.entries() {
        let chip = |label: String, class, form| Chip { label, class, path: rule.path.join(key.as_str()), form };
        let plain = || source_label(data);
        match key.as_str() {
            "target" | "mappings" => {}
            "source" => chips.extend(rule.parts(key).into_iter().map(|source| Chip {
                path: source.path,
                ..chip(source_label(&source.data), "chip source", Form::Rule("Sources", &["source"]))
            })),
            "transform" => chips.extend(rule.parts(key).into_iter().map(|step| {
                let drawn = Call::read(&step.data).map(|call| chip(call.label(), "chip", Form::Step));
                Chip {
                    path: step.path,
                    ..drawn.unwrap_or_else(|| chip(flow(&step.data), "chip as-written", Form::Text))
                }
            })),
            "value" => {
                let label = source_label(&Data::map([("value", data.clone())]));
                chips.push(chip(label, "chip source", Form::Rule("Constant", &["value", "when"])));
            }
            "when" => {
                let label = format!("when {}", condition_label(data));
                chips.push(chip(label, "chip condition-chip", Form::Rule("Only when", &["when"])));
            }
            "where" => chips.push(chip(format!("where {}", condition_label(data)), "chip condition-chip", whole)),
            "each" => chips.push(chip(format!("each {}", plain()), "chip source", whole)),
            "use" => chips.push(chip(format!("use {}", plain()), "chip source", whole)),
            "skip" if rule.data.flag(key) => chips.push(chip("skipped".into(), "chip condition-chip", whole)),
            _ => chips.push(chip(format!("{key}: {}", flow(data)), "chip as-written", Form::Text)),
        }
    }
    chips
}

pub fn rule(state: State, row: &Arc<TargetRow>, rule: &Placed) -> Vec<AnyView> {
    of_rule(row, rule).into_iter().map(|chip| draw(state, row, rule.path.clone(), chip)).collect()
}

pub fn checks(state: State, row: &Arc<TargetRow>) -> Vec<AnyView> {
    let chip = |check: &Placed| {
        let is_warning = check.data.text_of("severity") == Some("warning");
        let (mark, class) = if is_warning { ("⚠", "chip condition-chip") } else { ("✓", "chip check") };
        let form = if check.data.entries().is_empty() { Form::Text } else { Form::Check };
        let chip =
            Chip { label: format!("{mark} {}", check_label(&check.data)), class, path: check.path.clone(), form };
        draw(state, row, check.path.clone(), chip)
    };
    row.checks.iter().map(chip).collect()
}

/// `holder` is the rule or validation that the chip is a part of.
fn draw(state: State, row: &Arc<TargetRow>, holder: Path, chip: Chip) -> AnyView {
    let Chip { label, class, path, form } = chip;
    let index = path.index().filter(|_| path != holder);
    let list = index.map(|_| drag::list_name(&path));
    let cargo = Cargo::Item(path.clone(), label.clone());
    let (own_list, own_index) = (list.clone(), index.map(|index| index.to_string()));
    let is_over = move || {
        let drag = state.drag.read();
        let is_sibling =
            |cargo: &Cargo| matches!(cargo, Cargo::Item(item, _) if Some(drag::list_name(item)) == own_list);
        drag.as_ref().is_some_and(|drag| drag.over.is_some() && drag.over == own_index && is_sibling(&drag.cargo))
    };
    let (open_row, open_path, row) = (row.clone(), path.clone(), row.clone());
    let open = move |_| match form {
        Form::Step => open::step(state, &open_row, &open_path, Vec::new()),
        Form::Check => open::check(state, &open_row, &open_path, Vec::new()),
        Form::Rule(title, keys) => open::rule_keys(state, &open_row, &holder, Vec::new(), title, keys),
        Form::Text => open::in_yaml(state, &holder),
    };
    let on_key = move |event: KeyboardEvent| {
        let outline = state.now();
        let changes = match event.key().as_str() {
            "Delete" | "Backspace" => row.remove_part(&outline.document, &path),
            "ArrowLeft" | "ArrowRight" if event.alt_key() && index.is_some() => {
                Change::shift(&outline.document, &path, event.key() == "ArrowRight").into_iter().collect()
            }
            _ => return,
        };
        event.prevent_default();
        state.change(&changes);
        focus_row(row.key.clone());
    };
    view! {
        <button
            type="button"
            class=class
            class:grip=index.is_some()
            class:over=is_over
            title=label.clone()
            aria-keyshortcuts=if index.is_some() { "Delete Alt+ArrowLeft Alt+ArrowRight" } else { "Delete" }
            data-list=list
            data-index=index
            on:pointerdown=move |event| _ = index.map(|_| drag::press(state, &event, cargo.clone()))
            on:click=open
            on:keydown=on_key
        >
            {label.clone()}
        </button>
    }
    .into_any()
}
