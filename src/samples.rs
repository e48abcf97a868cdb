//! The files that are open on each mapping. They last as long as the tab, and are never stored.

use std::collections::BTreeMap;

use leptos::prelude::*;
use requests::FileRef;

#[derive(Clone, PartialEq)]
pub struct Sample {
    pub file: FileRef,
    /// Pasted text may be a few rows with no header.
    pub is_pasted: bool,
}

#[derive(Clone, Default, PartialEq)]
pub struct Samples {
    pub open: Vec<Sample>,
    active: usize,
    /// By the name of the link that reads each.
    pub links: BTreeMap<String, FileRef>,
}

impl Samples {
    /// The one that the Preview shows.
    pub fn active(&self) -> Option<&Sample> {
        self.open.get(self.active)
    }

    /// The one that shows which fields there are: the active one, unless that is pasted and a whole file is open.
    pub fn fullest(&self) -> Option<&FileRef> {
        let whole = self.active().into_iter().chain(self.open.iter().rev()).find(|sample| !sample.is_pasted);
        whole.or(self.active()).map(|sample| &sample.file)
    }

    /// A file takes the place of an open one of its name, as that is most often the same file, saved again.
    pub fn add(&mut self, sample: Sample) {
        self.open.retain(|open| open.file.name != sample.file.name);
        self.active = self.open.len();
        self.open.push(sample);
    }

    pub fn activate(&mut self, index: usize) {
        self.active = index;
    }

    pub fn close_active(&mut self) {
        if self.active < self.open.len() {
            self.open.remove(self.active);
        }
        self.active = self.active.saturating_sub(1);
    }
}

/// Every mapping's samples, by the mapping's name.
#[derive(Clone, Copy)]
pub struct SampleShelf(StoredValue<BTreeMap<String, ArcRwSignal<Samples>>>);

impl SampleShelf {
    pub fn new() -> Self {
        Self(StoredValue::default())
    }

    pub fn of(self, mapping: &str) -> ArcRwSignal<Samples> {
        self.0.write_value().entry(mapping.to_owned()).or_default().clone()
    }

    pub fn take(self, mapping: &str) -> Samples {
        self.0.write_value().remove(mapping).map(|samples| samples.get_untracked()).unwrap_or_default()
    }
}
