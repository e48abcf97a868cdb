//! What the mapping makes of the active sample: the rows that every pane takes its live values from, and the counts.

use std::sync::Arc;

use fieldloom_assist::preview::Preview;
use leptos::prelude::*;
use requests::{FirstRows, Setup};

use crate::ask::{self, Answered, Live};
use crate::whole_file::{Failures, Page, WholeCheck};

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

#[derive(Clone, Copy, PartialEq)]
pub enum Listing {
    FirstRows,
    Failures,
    Json,
}

#[derive(Clone, Copy)]
pub struct Results {
    pub setup: Memo<Option<Setup>>,
    pub asked: Live<FirstRows>,
    /// The last run of a mapping with no errors on the active sample.
    pub shown: Memo<Option<Shown>>,
    /// Whether the mapping has errors, so that `shown` is behind it.
    pub is_stale: Memo<bool>,
    pub listing: RwSignal<Listing>,
    pub check: WholeCheck,
    pub failures: Failures,
    /// The failing rows, while they are listed in place of the first ones.
    pub page: Memo<Option<Arc<Page>>>,
}

impl Results {
    pub fn new(setup: Memo<Option<Setup>>) -> Self {
        let listing = RwSignal::new(Listing::FirstRows);
        let with_json = Memo::new(move |_| listing.get() == Listing::Json);
        let asked = ask::live(move || Some(FirstRows { setup: setup.get()?, with_json: with_json.get() }));
        let shown = Memo::new(move |last: Option<&Option<Shown>>| {
            let latest = Shown(asked.latest.get()?);
            let shown = if latest.preview().is_some() { latest } else { last?.clone()? };
            (shown.setup().sample == setup.read().as_ref()?.sample).then_some(shown)
        });
        let check = WholeCheck::new(setup, shown);
        let lists_failures = Signal::derive(move || listing.get() == Listing::Failures);
        let failures = Failures::new(check, shown, lists_failures);
        let page = Memo::new(move |_| {
            let page = failures.page.get().filter(|page| lists_failures.get() && !page.preview.rows.is_empty())?;
            (page.setup.sample == check.checked.read().as_ref()?.setup.sample).then_some(page)
        });
        let is_stale = Memo::new(move |_| asked.with(Option::is_none) == Some(true));
        Self { setup, asked, shown, is_stale, listing, check, failures, page }
    }

    /// The rows that are listed, with their columns. The counts are in `check`.
    pub fn with<T>(self, read: impl FnOnce(&Preview) -> T) -> Option<T> {
        match self.page.get() {
            Some(page) => Some(read(&page.preview)),
            None => self.shown.get().as_ref().and_then(Shown::preview).map(read),
        }
    }
}
