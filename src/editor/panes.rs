//! The three panes: side by side, each hideable and resizable, or as tabs in a narrow window.

use leptos::prelude::*;
use web_sys::Event;

use crate::browser::listen;
use crate::browser::storage::preference;
use crate::mapper::Mapper;
use crate::preview::PreviewPane;
use crate::ui::{Axis, Segmented, Splitter};
use crate::yaml_pane::YamlPane;

const NARROWEST_SIDE_BY_SIDE: f64 = 1024.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Pane {
    Visual,
    Yaml,
    Preview,
}

#[derive(Clone, Copy)]
pub struct Panes {
    shown: RwSignal<[bool; 3]>,
    tab: RwSignal<Pane>,
    is_narrow: Memo<bool>,
}

impl Panes {
    pub fn new() -> Self {
        let resized = Trigger::new();
        listen(&window(), "resize", move |_: &Event| resized.notify());
        let is_narrow = Memo::new(move |_| {
            resized.track();
            window().inner_width().ok().and_then(|width| width.as_f64()) < Some(NARROWEST_SIDE_BY_SIDE)
        });
        Self { shown: preference("panes", [true; 3]), tab: RwSignal::new(Pane::Visual), is_narrow }
    }

    pub fn is_shown(self, pane: Pane) -> bool {
        if self.is_narrow.get() { self.tab.get() == pane } else { self.shown.get()[pane as usize] }
    }

    pub fn show(self, pane: Pane) {
        if !untrack(|| self.is_shown(pane)) {
            self.toggle(pane);
        }
    }

    fn toggle(self, pane: Pane) {
        if self.is_narrow.get_untracked() {
            return self.tab.set(pane);
        }
        let mut shown = self.shown.get_untracked();
        shown[pane as usize] ^= true;
        if shown.contains(&true) {
            self.shown.set(shown);
        }
    }

    pub fn switch(self) -> impl IntoView {
        let options = vec![(Pane::Visual, "Visual"), (Pane::Yaml, "YAML"), (Pane::Preview, "Preview")];
        view! { <Segmented label="Panes" options is_on=move |pane| self.is_shown(pane) on_press=move |pane| self.toggle(pane) /> }
    }

    pub fn view(self) -> impl IntoView {
        let (across, down) = (preference("visual-share", 760), preference("editors-share", 620));
        let [visual, yaml, preview] =
            [Pane::Visual, Pane::Yaml, Pane::Preview].map(|pane| Memo::new(move |_| self.is_shown(pane)));
        let editors = move || visual.get() || yaml.get();
        let before = |share: RwSignal<i32>| move || share.get().to_string();
        let after = |share: RwSignal<i32>| move || (1000 - share.get()).to_string();
        view! {
            <main class="panes">
                <div class="editors" hidden=move || !editors() style:flex-grow=before(down)>
                    <div class="pane" hidden=move || !visual.get() style:flex-grow=before(across)><Mapper /></div>
                    <Show when=move || visual.get() && yaml.get()>
                        <Splitter label="Width of the Visual pane" axis=Axis::Across share=across />
                    </Show>
                    <div class="pane" hidden=move || !yaml.get() style:flex-grow=after(across)><YamlPane /></div>
                </div>
                <Show when=move || editors() && preview.get()>
                    <Splitter label="Height above the Preview" axis=Axis::Down share=down />
                </Show>
                <div class="pane" hidden=move || !preview.get() style:flex-grow=after(down)><PreviewPane /></div>
            </main>
        }
    }
}
