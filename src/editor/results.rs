//! The mapping's first rows on the active sample, which every pane takes its live values from.

use std::sync::Arc;

use fieldloom_assist::preview::Preview;
use leptos::prelude::*;
use requests::{FirstRows, Setup};

use crate::ask::{self, Answered, Live};

/// A run that gave a preview.
#[derive(Clone)]
pub struct Shown(Arc<Answered<FirstRows>>);

impl Shown {
    pub fn setup(&self) -> &Setup {
        &self.0.request.setup
    }

    pub fn preview(&self) -> Option<&Preview> {
        self.0.answer.as_ref()
    }
}

impl PartialEq for Shown {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Clone, Copy)]
pub struct Results {
    pub asked: Live<FirstRows>,
    /// The last run of a mapping with no errors on the active sample.
    pub shown: Memo<Option<Shown>>,
    /// Whether the mapping has errors, so that `shown` is behind it.
    pub is_stale: Memo<bool>,
    pub with_json: RwSignal<bool>,
}

impl Results {
    pub fn new(setup: Memo<Option<Setup>>) -> Self {
        let with_json = RwSignal::new(false);
        let asked = ask::live(move || Some(FirstRows { setup: setup.get()?, with_json: with_json.get() }));
        let shown = Memo::new(move |last: Option<&Option<Shown>>| {
            let latest = Shown(asked.latest.get()?);
            let shown = if latest.preview().is_some() { latest } else { last?.clone()? };
            (shown.setup().sample == setup.read().as_ref()?.sample).then_some(shown)
        });
        Self { asked, shown, is_stale: Memo::new(move |_| asked.with(Option::is_none) == Some(true)), with_json }
    }

    pub fn with<T>(self, read: impl FnOnce(&Preview) -> T) -> Option<T> {
        self.shown.get().as_ref().and_then(Shown::preview).map(read)
    }
}
