//! The three panes: side by side, each hideable and resizable, or as tabs in a narrow window.

use leptos::prelude::*;
use web_sys::Event;

use crate::browser::listen;
use crate::browser::storage::preference;
use crate::mapper::Mapper;
use crate::preview::PreviewPane;
use crate::ui::{Axis, Commands, Segmented, Splitter, Topic};
use crate::yaml_pane::YamlPane;

const NARROWEST_SIDE_BY_SIDE: f64 = 1024.0;
const NAMES: [(Pane, &str); 3] = [(Pane::Visual, "Visual"), (Pane::Yaml, "YAML"), (Pane::Preview, "Preview")];
/// In thousandths: the Visual pane's part of the width, and the part of the height above the Preview.
const FIRST_SHARES: (i32, i32) = (760, 620);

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

    /// Whether it is shown, or is a tab.
    pub fn is_within_reach(self, pane: Pane) -> bool {
        self.is_narrow.get() || self.is_shown(pane)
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
        let options = NAMES.to_vec();
        view! { <Segmented label="Panes" options is_on=move |pane| self.is_shown(pane) on_press=move |pane| self.toggle(pane) /> }
    }

    pub fn view(self) -> impl IntoView {
        let (across, down) = (preference("visual-share", FIRST_SHARES.0), preference("editors-share", FIRST_SHARES.1));
        Commands::offer(move || {
            let toggle = |(pane, name): (Pane, &str)| {
                let verb = if self.is_shown(pane) { "Hide" } else { "Show" };
                Topic::View.command(format!("{verb} the {name} pane"), move || self.toggle(pane))
            };
            let share = move |label: &str, shares: (i32, i32)| {
                Topic::View.command(label, move || {
                    self.shown.set([true; 3]);
                    across.set(shares.0);
                    down.set(shares.1);
                })
            };
            let layouts = [share("Make the panes equal", (500, 500)), share("Reset the panes", FIRST_SHARES)];
            NAMES.into_iter().map(toggle).chain(layouts).filter(|_| !self.is_narrow.get()).collect()
        });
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
