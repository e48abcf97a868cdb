use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{DomRect, Element, Event, HtmlElement};

use crate::browser::{focus_first, listen, on_resize};

const GAP: f64 = 4.0;
const MARGIN: f64 = 8.0;

/// A panel beside an element, open for as long as it is mounted. Escape or a click elsewhere calls `on_close`.
/// Focus starts on the element marked `data-autofocus`, else on the first control, and goes back afterwards.
#[component]
pub fn Popover(
    anchor: Element,
    #[prop(into)] label: String,
    #[prop(into)] on_close: UnsyncCallback<()>,
    #[prop(default = "dialog")] role: &'static str,
    children: Children,
) -> impl IntoView {
    let panel = NodeRef::<Div>::new();
    // Measured now, because an edit made in the panel may redraw the anchor.
    let anchor = anchor.get_bounding_client_rect();
    let focused = StoredValue::new_local(document().active_element());
    Effect::new(move || {
        let Some(panel) = panel.get() else { return };
        _ = panel.show_popover();
        place(&panel, &anchor);
        _ = focus_first(&panel, "[data-autofocus]") || focus_first(&panel, "input, select, textarea, button");
        listen(&panel.clone(), "toggle", {
            let panel = panel.clone();
            move |_: &Event| {
                if panel.matches(":popover-open") != Ok(true) {
                    on_close.try_run(());
                }
            }
        });
        let anchor = anchor.clone();
        on_resize(&panel.clone(), move || place(&panel, &anchor));
    });
    on_cleanup(move || {
        let is_ours = document().active_element().is_none_or(|now| now.matches("body, .popover *") == Ok(true));
        if let Some(element) = focused.try_get_value().flatten().filter(|_| is_ours) {
            _ = element.unchecked_into::<HtmlElement>().focus();
        }
    });
    view! { <div node_ref=panel class="popover" popover="auto" role=role aria-label=label>{children()}</div> }
}

/// Below the anchor if there is room, else above it, and always inside the window.
fn place(panel: &HtmlElement, anchor: &DomRect) {
    let Some(page) = document().document_element() else { return };
    let (width, height) = (f64::from(panel.offset_width()), f64::from(panel.offset_height()));
    let last_left = f64::from(page.client_width()) - MARGIN - width;
    let last_top = f64::from(page.client_height()) - MARGIN - height;
    let left = if anchor.left() <= last_left { anchor.left() } else { anchor.right() - width };
    let (below, above) = (anchor.bottom() + GAP, anchor.top() - GAP - height);
    let top = if below > last_top && above >= MARGIN { above } else { below };
    for (side, wanted, last) in [("left", left, last_left), ("top", top, last_top)] {
        _ = HtmlElement::style(panel).set_property(side, &format!("{}px", wanted.min(last).max(MARGIN) as i32));
    }
}
