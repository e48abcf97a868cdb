use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent, PointerEvent};

const SMALLEST: i32 = 150;
const LARGEST: i32 = 850;
const KEY_STEP: i32 = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    Across,
    Down,
}

/// The bar between two panes. `share` is the thousandths of its parent that lie before it.
#[component]
pub fn Splitter(label: &'static str, axis: Axis, share: RwSignal<i32>) -> impl IntoView {
    let set = move |value: i32| share.set(value.clamp(SMALLEST, LARGEST));
    let grab = |event: PointerEvent| _ = event_target::<Element>(&event).set_pointer_capture(event.pointer_id());
    let drag = move |event: PointerEvent| {
        let bar: Element = event_target(&event);
        let Some(parent) = bar.parent_element().filter(|_| bar.has_pointer_capture(event.pointer_id())) else { return };
        let area = parent.get_bounding_client_rect();
        let fraction = match axis {
            Axis::Across => (f64::from(event.client_x()) - area.left()) / area.width(),
            Axis::Down => (f64::from(event.client_y()) - area.top()) / area.height(),
        };
        set((fraction * 1000.0) as i32);
    };
    let nudge = move |event: KeyboardEvent| match event.key().as_str() {
        "Home" => set(SMALLEST),
        "End" => set(LARGEST),
        "ArrowLeft" | "ArrowUp" => set(share.get() - KEY_STEP),
        "ArrowRight" | "ArrowDown" => set(share.get() + KEY_STEP),
        _ => {}
    };
    view! {
        <div
            class="splitter"
            role="separator"
            tabindex="0"
            aria-label=label
            aria-orientation=if axis == Axis::Across { "vertical" } else { "horizontal" }
            aria-valuemin=SMALLEST / 10
            aria-valuemax=LARGEST / 10
            aria-valuenow=move || share.get() / 10
            on:pointerdown=grab
            on:pointermove=drag
            on:keydown=nudge
        />
    }
}
