//! Dragging by pointer events, which mouse, pen and touch all send.

use std::sync::Arc;
use std::time::Duration;

use fieldloom_assist::edit::{Change, Path};
use fieldloom_assist::outline::SourceRow;
use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent, PointerEvent};

use super::dropping;
use super::state::State;
use crate::browser::{is_within, listen};

/// How far a press must travel to be a drag and not a click.
const THRESHOLD: i32 = 5;
/// Within this distance of its top or bottom, a list scrolls.
const EDGE: f64 = 28.0;
const FASTEST_SCROLL: f64 = 40.0;

#[derive(Clone, PartialEq)]
pub enum Cargo {
    Source(Arc<SourceRow>),
    /// One of a chain's steps, or of a rule's sources, with its label.
    Item(Path, String),
}

#[derive(Clone, PartialEq)]
pub struct Drag {
    pub cargo: Cargo,
    from: (i32, i32),
    to: (i32, i32),
    pub is_moving: bool,
    /// The key of the target row, or the index of the item, that would take the drop.
    pub over: Option<String>,
}

/// A finger drags only by a grip, and scrolls anywhere else.
pub fn press(state: State, event: &PointerEvent, cargo: Cargo) {
    if event.button() == 0 && (event.pointer_type() != "touch" || is_within(event, ".grip")) {
        let at = (event.client_x(), event.client_y());
        state.drag.set(Some(Drag { cargo, from: at, to: at, is_moving: false, over: None }));
    }
}

/// Names the list that an item's chip belongs to.
pub fn list_name(item: &Path) -> String {
    format!("{:?}", item.parent())
}

fn under((x, y): (i32, i32), selector: &str) -> Option<Element> {
    document().element_from_point(x as f32, y as f32)?.closest(selector).ok()?
}

fn place_under(state: State, drag: &Drag) -> Option<String> {
    match &drag.cargo {
        Cargo::Source(source) => {
            let key = under(drag.to, "[data-target]")?.get_attribute("data-target")?;
            dropping::takes(&*state.target(&key)?, source).then_some(key)
        }
        Cargo::Item(path, _) => {
            let chip = under(drag.to, "[data-list]")?;
            chip.get_attribute("data-index").filter(|_| chip.get_attribute("data-list") == Some(list_name(path)))
        }
    }
}

fn follow(state: State, to: (i32, i32)) {
    let Some(mut drag) = state.drag.get_untracked() else { return };
    drag.is_moving |= (to.0 - drag.from.0).abs().max((to.1 - drag.from.1).abs()) > THRESHOLD;
    drag.to = to;
    drag.over = place_under(state, &drag).filter(|_| drag.is_moving);
    state.drag.set(Some(drag));
}

fn release(state: State) {
    let Some(drag) = state.drag.get_untracked() else { return };
    state.drag.set(None);
    match (drag.cargo, drag.over) {
        (Cargo::Source(source), Some(key)) => dropping::drop_on(state, &key, &source),
        (Cargo::Item(path, _), Some(to)) => {
            let places = path.index().zip(to.parse().ok());
            state.change(places.map(|(from, to)| Change::Move { list: path.parent(), from, to }).as_slice());
        }
        (_, None) => {}
    }
}

fn scroll_near_edges(state: State) -> Option<()> {
    let (x, y) = state.drag.try_get_untracked()??.to;
    let list = document().query_selector(".target-list").ok()??;
    let (bounds, height) = (list.get_bounding_client_rect(), f64::from(y));
    let past = (height - bounds.bottom() + EDGE).max(0.0) - (bounds.top() + EDGE - height).max(0.0);
    if past != 0.0 && (bounds.left()..bounds.right()).contains(&f64::from(x)) {
        list.scroll_by_with_x_and_y(0.0, (past / 2.0).clamp(-FASTEST_SCROLL, FASTEST_SCROLL));
        follow(state, (x, y));
    }
    Some(())
}

/// Follows the pointer, and draws what is being dragged.
pub fn layer(state: State) -> impl IntoView {
    let cancel = move || _ = state.drag.try_maybe_update(|drag| (drag.take().is_some(), ()));
    listen(&window(), "pointermove", move |at: &PointerEvent| follow(state, (at.client_x(), at.client_y())));
    listen(&window(), "pointerup", move |_: &PointerEvent| release(state));
    listen(&window(), "pointercancel", move |_: &PointerEvent| cancel());
    listen(&window(), "keydown", move |event: &KeyboardEvent| _ = (event.key() == "Escape").then(cancel));
    let label = Memo::new(move |_| {
        state.drag.read().as_ref().filter(|drag| drag.is_moving).map(|drag| match &drag.cargo {
            Cargo::Source(source) => (source.name.clone(), true),
            Cargo::Item(_, label) => (label.clone(), false),
        })
    });
    let ends = move || state.drag.read().as_ref().map_or_else(Default::default, |drag| (drag.from, drag.to));
    move || {
        let (label, is_source) = label.get()?;
        let timer = set_interval_with_handle(move || _ = scroll_near_edges(state), Duration::from_millis(16)).ok()?;
        on_cleanup(move || timer.clear());
        let wire = move || super::wires::curve(ends().0, ends().1);
        Some(view! {
            <div class="drag-layer" aria-hidden="true">
                {is_source.then(|| view! { <svg><path class="wire" d=wire /></svg> })}
                <span class="chip" class:source=is_source style:translate=move || format!("{}px {}px", ends().1.0 + 10, ends().1.1 + 8)>
                    {label}
                </span>
            </div>
        })
    }
}
