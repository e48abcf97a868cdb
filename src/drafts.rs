//! The drafts, kept in local storage under the paths that they have in a workspace folder.
//!
//! ```text
//! format                     the version of this layout
//! mappings/NAME.yaml         a draft's text
//! local/mappings/NAME.json   its `Notes`, which belong to this browser and not to the workspace
//! ```

use std::collections::BTreeMap;

use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use web_sys::Event;

use crate::browser::{listen, storage};

const FORMAT: &str = "1";
const LONGEST_NAME: usize = 100;

/// What is remembered beside a draft. It never holds a value from a sample.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    /// Milliseconds since 1970.
    pub edited: u64,
    pub sample_name: Option<String>,
    pub columns: Vec<String>,
    /// The built-in example that it started from, whose sample can be fetched again.
    pub example: Option<String>,
}

/// A draft that the browser refused to store. It lives in this tab, which asks before it closes.
struct Unsaved {
    text: String,
    reason: &'static str,
}

#[derive(Clone, Copy)]
pub struct Drafts {
    unsaved: RwSignal<BTreeMap<String, Unsaved>>,
    /// Fires on a write by any tab.
    changed: Trigger,
}

fn text_path(name: &str) -> String {
    format!("mappings/{name}.yaml")
}

fn notes_path(name: &str) -> String {
    format!("local/mappings/{name}.json")
}

fn store(path: &str, text: &str) -> Result<(), &'static str> {
    match storage::read("format").as_deref() {
        Some(FORMAT) => {}
        Some(_) => return Err("The drafts in this browser were stored by a newer release. Reload the page to get it."),
        None => storage::write("format", FORMAT)?,
    }
    storage::write(path, text)
}

impl Drafts {
    pub fn new() -> Self {
        let drafts = Self { unsaved: RwSignal::default(), changed: Trigger::new() };
        listen(&window(), "storage", move |_: &Event| drafts.changed.notify());
        listen(&window(), "beforeunload", move |event: &Event| {
            if !drafts.unsaved.read_untracked().is_empty() {
                event.prevent_default();
            }
        });
        drafts
    }

    pub fn names(self) -> Vec<String> {
        self.changed.track();
        let paths = storage::paths();
        let stored = paths.iter().filter_map(|path| path.strip_prefix("mappings/")?.strip_suffix(".yaml"));
        let unsaved = self.unsaved.read();
        stored.filter(|name| !unsaved.contains_key(*name)).map(str::to_owned).chain(unsaved.keys().cloned()).collect()
    }

    pub fn text(self, name: &str) -> Option<String> {
        self.changed.track();
        self.unsaved.read().get(name).map(|unsaved| unsaved.text.clone()).or_else(|| storage::read(&text_path(name)))
    }

    pub fn notes(self, name: &str) -> Notes {
        self.changed.track();
        storage::read(&notes_path(name)).and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
    }

    /// Why the latest text is not in storage, if it is not.
    pub fn refusal(self, name: &str) -> Option<&'static str> {
        self.unsaved.read().get(name).map(|unsaved| unsaved.reason)
    }

    pub fn save(self, name: &str, text: &str) {
        let stored = store(&text_path(name), text);
        self.unsaved.update(|unsaved| match stored {
            Ok(()) => _ = unsaved.remove(name),
            Err(reason) => _ = unsaved.insert(name.to_owned(), Unsaved { text: text.to_owned(), reason }),
        });
        self.note(name, |notes| notes.edited = js_sys::Date::now() as u64);
    }

    /// Notes are a convenience, so a refused write of them is let go.
    pub fn note(self, name: &str, change: impl FnOnce(&mut Notes)) {
        let mut notes = untrack(|| self.notes(name));
        change(&mut notes);
        _ = store(&notes_path(name), &serde_json::to_string(&notes).unwrap_or_default());
        self.changed.notify();
    }

    /// Saves a new draft under the nearest free name, and returns that.
    pub fn create(self, wanted: &str, text: &str, notes: Notes) -> String {
        let name = self.free_name(wanted);
        self.note(&name, |stored| *stored = notes);
        self.save(&name, text);
        name
    }

    pub fn delete(self, name: &str) {
        storage::remove(&text_path(name));
        storage::remove(&notes_path(name));
        self.unsaved.write().remove(name);
        self.changed.notify();
    }

    /// The old entry goes only once the new one is stored.
    pub fn rename(self, old: &str, new: &str) -> Result<(), &'static str> {
        let (text, notes) = untrack(|| (self.text(old), self.notes(old)));
        store(&text_path(new), &text.ok_or("This mapping has been deleted.")?)?;
        self.note(new, |stored| *stored = notes);
        self.delete(old);
        Ok(())
    }

    /// Why a mapping cannot have this name, which has to serve as a file's name on any system.
    pub fn name_problem(self, name: &str, own: Option<&str>) -> Option<&'static str> {
        let folded = name.to_lowercase();
        let is_taken = || self.names().iter().any(|other| Some(&**other) != own && other.to_lowercase() == folded);
        if name.is_empty() {
            Some("Give the mapping a name.")
        } else if name.chars().count() > LONGEST_NAME {
            Some("A name has at most 100 characters.")
        } else if name.starts_with('.') || !name.chars().all(is_allowed_in_name) {
            Some("A name cannot start with a dot, or hold any of / \\ : * ? \" < > | @")
        } else {
            is_taken().then_some("Another mapping has this name.")
        }
    }

    pub fn free_name(self, wanted: &str) -> String {
        let allowed = wanted.chars().map(|c| if is_allowed_in_name(c) { c } else { '-' });
        let base: String = allowed.take(LONGEST_NAME - "-999999".len()).collect();
        let base = Some(base.trim_matches(['.', ' '])).filter(|base| !base.is_empty()).unwrap_or("mapping");
        let mut candidates = (1..).map(|number| if number == 1 { base.to_owned() } else { format!("{base}-{number}") });
        untrack(|| candidates.find(|name| self.name_problem(name, None).is_none())).unwrap_or_default()
    }
}

fn is_allowed_in_name(character: char) -> bool {
    !character.is_control() && !"/\\:*?\"<>|@".contains(character)
}
