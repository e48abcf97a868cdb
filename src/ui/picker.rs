//! A type-ahead list of things to do.

use std::rc::Rc;

use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent};

use super::{Keys, Popover};
use crate::browser::reveal;

const MOST_SHOWN: usize = 80;

#[derive(Clone)]
pub struct Choice {
    pub group: String,
    pub label: String,
    pub detail: String,
    /// Its shortcut.
    pub keys: Option<&'static str>,
    pub action: Rc<dyn Fn()>,
}

impl Choice {
    pub fn new(group: &str, label: impl Into<String>, detail: impl Into<String>, action: impl Fn() + 'static) -> Self {
        Self { group: group.into(), label: label.into(), detail: detail.into(), keys: None, action: Rc::new(action) }
    }

    pub fn keys(self, keys: &'static str) -> Self {
        Self { keys: Some(keys), ..self }
    }

    /// Lower is better, and `None` is no match.
    fn rank(&self, query: &str) -> Option<u8> {
        let (label, detail) = (self.label.to_lowercase(), self.detail.to_lowercase());
        let name = label.rsplit(['.', '›']).next().unwrap_or_default().trim();
        let has_words = |text: &str| query.split_whitespace().all(|word| text.contains(word));
        let tests = [
            label == query,
            name == query,
            name.starts_with(query),
            has_words(&label),
            has_words(&format!("{} {label} {detail}", self.group.to_lowercase())),
        ];
        tests.iter().position(|passes| *passes).map(|rank| rank as u8)
    }
}

type FromTyped = dyn Fn(&str) -> Choice;

#[derive(Clone, Default)]
pub struct Picker {
    pub title: String,
    /// Shown above the list.
    pub note: String,
    pub query: String,
    pub choices: Vec<Choice>,
    /// Makes a last choice out of whatever is typed.
    pub typed: Option<Rc<FromTyped>>,
}

impl Picker {
    fn matches(&self, query: &str) -> Vec<Choice> {
        let lower = query.trim().to_lowercase();
        let mut ranked: Vec<_> =
            self.choices.iter().filter_map(|choice| Some((choice.rank(&lower)?, choice))).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        let is_new = !lower.is_empty() && ranked.first().is_none_or(|(rank, _)| *rank > 0);
        let typed = self.typed.as_ref().filter(|_| is_new).map(|typed| typed(query.trim()));
        ranked.into_iter().map(|(_, choice)| choice.clone()).take(MOST_SHOWN).chain(typed).collect()
    }

    pub fn view(self, anchor: Element, close: impl Fn() + Copy + Send + Sync + 'static) -> AnyView {
        let (query, active) = (RwSignal::new(self.query.clone()), RwSignal::new(0));
        let (title, note) = (self.title.clone(), self.note.clone());
        let picker = StoredValue::new_local(self);
        let matches = move || picker.read_value().matches(&query.read());
        let choose = move |index: usize| {
            let Some(choice) = untrack(matches).into_iter().nth(index) else { return };
            close();
            // The picker gives the focus back first, so that what opens next knows where to return it.
            set_timeout(move || (choice.action)(), std::time::Duration::ZERO);
        };
        let steer = move |event: KeyboardEvent| {
            let count = untrack(matches).len().max(1);
            match event.key().as_str() {
                "ArrowDown" => active.update(|active| *active = (*active + 1) % count),
                "ArrowUp" => active.update(|active| *active = (*active + count - 1) % count),
                "Enter" => choose(active.get_untracked()),
                "Tab" => close(),
                _ => return,
            }
            event.prevent_default();
            let chosen = format!("#choice-{}", active.get_untracked());
            _ = document().get_element_by_id("choices").map(|list| reveal(&list, &chosen));
        };
        let options = move || {
            let (matches, is_grouped) = (matches(), query.read().is_empty());
            let option = |(index, choice): (usize, &Choice)| {
                let starts_group =
                    is_grouped && index.checked_sub(1).is_none_or(|it| matches[it].group != choice.group);
                view! {
                    {starts_group.then(|| view! { <div class="picker-group" aria-hidden="true">{choice.group.clone()}</div> })}
                    <div
                        id=format!("choice-{index}")
                        class="picker-choice"
                        role="option"
                        aria-selected=move || (active.get() == index).to_string()
                        on:pointermove=move |_| active.set(index)
                        on:click=move |_| choose(index)
                    >
                        <span class="clip">{choice.label.clone()}</span>
                        " "
                        <span class="clip muted" title=choice.detail.clone()>{choice.detail.replace('`', "")}</span>
                        {choice.keys.map(|keys| view! { <Keys keys /> })}
                    </div>
                }
            };
            matches.iter().enumerate().map(option).collect_view()
        };
        let is_empty = Memo::new(move |_| matches().is_empty());
        view! {
            <Popover anchor label=title.clone() on_close=close>
                <div class="picker">
                    {(!note.is_empty()).then(|| view! { <p class="picker-note">{note}</p> })}
                    <input
                        class="input"
                        role="combobox"
                        aria-label=title.clone()
                        placeholder=title.clone()
                        aria-expanded=move || (!is_empty.get()).to_string()
                        aria-controls="choices"
                        aria-activedescendant=move || (!is_empty.get()).then(|| format!("choice-{}", active.get()))
                        autocomplete="off"
                        spellcheck="false"
                        prop:value=query
                        on:input=move |event| {
                            query.set(event_target_value(&event));
                            active.set(0);
                        }
                        on:keydown=steer
                    />
                    <div id="choices" class="picker-choices" role="listbox" aria-label=title hidden=is_empty>{options}</div>
                    <p class="picker-note" hidden=move || !is_empty.get()>"Nothing matches."</p>
                </div>
            </Popover>
        }
        .into_any()
    }
}
