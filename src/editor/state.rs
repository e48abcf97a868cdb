//! What the panes share. The text, the samples and the selection are stored; the rest follows from them.

use std::sync::Arc;

use fieldloom_assist::edit::Data;
use fieldloom_engine::Span;
use leptos::prelude::*;
use requests::Check;
use web_sys::File;

use super::document::Document;
use super::panes::Panes;
use crate::ask::{self, Live};
use crate::drafts::{Drafts, Notes};
use crate::samples::{Sample, SampleShelf, Samples};

#[derive(Clone, Copy)]
pub struct Selection {
    /// A target as rules name it, with `[*]` for the items of an `each`.
    pub target: RwSignal<Option<String>>,
    /// Which of the Preview's rows the live values come from, counted from 0.
    pub row: RwSignal<usize>,
    /// Setting it puts the YAML pane's cursor there.
    pub text: RwSignal<Option<Span>>,
}

#[derive(Clone, Copy)]
pub struct Editor {
    pub name: StoredValue<String>,
    pub document: Document,
    /// Of the last text that parsed.
    pub outline: Memo<Option<Arc<Outline>>>,
    /// Whether the text does not parse, so that `outline` is behind it.
    pub is_broken: Memo<bool>,
    pub selection: Selection,
    pub samples: RwSignal<Samples>,
    /// What is remembered of the last sample, for when none is open.
    pub notes: Memo<Notes>,
    pub problems: Live<Check>,
    pub panes: Panes,
}

impl Editor {
    pub fn new(name: String, text: &str) -> Self {
        let drafts: Drafts = expect_context();
        let samples = expect_context::<SampleShelf>().of(&name).into();
        let name = StoredValue::new(name);
        let document = Document::new(text);
        let parsed = Memo::new_with_compare(move |_| Outline::of(&document.text.get()).map(Arc::new), |_, _| true);
        let outline = Memo::new(move |last: Option<&Option<_>>| parsed.get().or_else(|| last.cloned().flatten()));
        Self {
            name,
            document,
            outline,
            is_broken: Memo::new(move |_| parsed.read().is_none()),
            selection: Selection { target: RwSignal::new(None), row: RwSignal::new(0), text: RwSignal::new(None) },
            samples,
            notes: Memo::new(move |_| Notes { edited: 0, ..drafts.notes(&name.read_value()) }),
            problems: ask::live(move || Some(Check { mapping: document.text.get() })),
            panes: Panes::new(),
        }
    }

    pub fn open_sample(self, file: &File, is_pasted: bool) {
        self.samples.write().add(Sample { file: ask::share(file), is_pasted });
        self.selection.row.set(0);
    }

    pub fn open_link(self, link: String, file: &File) {
        self.samples.write().links.insert(link, ask::share(file));
    }

    /// The link that names a file like this one, if any does.
    pub fn link_for(self, file: &File) -> Option<String> {
        let outline = self.outline.get_untracked()?;
        let is_it =
            |path: &str| path.rsplit(['/', '\\']).next().is_some_and(|name| name.eq_ignore_ascii_case(&file.name()));
        let mut links = outline.document.get("links")?.entries().iter();
        links.find(|(_, link)| link.text_of("file").is_some_and(is_it)).map(|(name, _)| name.clone())
    }
}

#[derive(PartialEq)]
pub struct Outline {
    pub document: Data,
}
pub struct Rule {
    pub field: String,
    pub span: Span,
}
impl Outline {
    fn of(text: &str) -> Option<Self> {
        Some(Self { document: Data::parse(text)? })
    }
    pub fn rule_at(&self, _: usize) -> Option<&Rule> {
        None
    }
    pub fn rule_for(&self, _: &str) -> Option<&Rule> {
        None
    }
}
