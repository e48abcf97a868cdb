use std::rc::Rc;

use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};

use super::{Commands, Glyph, Icon, Popover, Topic};

pub struct MenuItem {
    label: String,
    glyph: Option<Glyph>,
    action: Rc<dyn Fn()>,
}

impl MenuItem {
    pub fn new(glyph: impl Into<Option<Glyph>>, label: impl Into<String>, action: impl Fn() + 'static) -> Self {
        Self { label: label.into(), glyph: glyph.into(), action: Rc::new(action) }
    }
}

/// A button that opens a list of actions. The children are the button's face.
#[component]
pub fn Menu(
    #[prop(into)] label: String,
    #[prop(into)] items: UnsyncCallback<(), Vec<MenuItem>>,
    #[prop(default = "button square")] class: &'static str,
    /// Offers the items as commands too.
    #[prop(optional_no_strip, into)]
    topic: Option<Topic>,
    children: Children,
) -> impl IntoView {
    if let Some(topic) = topic {
        let command = move |MenuItem { label, action, .. }| topic.command(label, move || action());
        Commands::offer(move || items.run(()).into_iter().map(command).collect());
    }
    let button = NodeRef::<html::Button>::new();
    let is_open = RwSignal::new(false);
    // A press on the button first dismisses the open menu, and must not then open it again.
    let was_open = StoredValue::new(false);
    let toggle = move |_| is_open.set(!std::mem::take(&mut *was_open.write_value()));
    let entry = move |MenuItem { label, glyph, action }| {
        let choose = move |_| {
            is_open.set(false);
            action();
        };
        view! {
            <button type="button" role="menuitem" class="menu-item" tabindex="-1" on:click=choose on:keydown=move |event| steer(&event, is_open)>
                <span class="menu-glyph">{glyph.map(|glyph| view! { <Icon glyph /> })}</span>
                <span class="clip">{label}</span>
            </button>
        }
    };
    let menu_label = label.clone();
    let menu = move || {
        let anchor = button.get().filter(|_| is_open.get())?.into();
        Some(view! {
            <Popover anchor role="menu" label=menu_label.clone() on_close=move || is_open.set(false)>
                {untrack(|| items.run(())).into_iter().map(entry).collect_view()}
            </Popover>
        })
    };
    view! {
        <button
            node_ref=button
            type="button"
            class=class
            aria-label=label.clone()
            title=label
            aria-haspopup="menu"
            aria-expanded=move || is_open.get().to_string()
            on:pointerdown=move |_| was_open.set_value(is_open.get())
            on:click=toggle
        >
            {children()}
        </button>
        {menu}
    }
}

fn steer(event: &KeyboardEvent, is_open: RwSignal<bool>) {
    let item: Element = event_target(event);
    let Some(menu) = item.parent_element() else { return };
    let next = match event.key().as_str() {
        "ArrowDown" => item.next_element_sibling().or_else(|| menu.first_element_child()),
        "ArrowUp" => item.previous_element_sibling().or_else(|| menu.last_element_child()),
        "Home" => menu.first_element_child(),
        "End" => menu.last_element_child(),
        "Tab" => {
            is_open.set(false);
            None
        }
        _ => return,
    };
    event.prevent_default();
    _ = next.map(|next| next.unchecked_into::<HtmlElement>().focus());
}
