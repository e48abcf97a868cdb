//! Local storage, under one prefix. A browser may deny it altogether, or refuse any write.

use leptos::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use web_sys::Storage;

const PREFIX: &str = "fieldloom/";

fn storage() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

pub fn read(path: &str) -> Option<String> {
    storage()?.get_item(&format!("{PREFIX}{path}")).ok().flatten()
}

/// An error is the reason, as a sentence.
pub fn write(path: &str, text: &str) -> Result<(), &'static str> {
    let storage = storage().ok_or("This browser does not let the page store anything.")?;
    storage.set_item(&format!("{PREFIX}{path}"), text).map_err(|_| "The browser's storage for this site is full.")
}

pub fn remove(path: &str) {
    _ = storage().map(|storage| storage.remove_item(&format!("{PREFIX}{path}")));
}

pub fn paths() -> Vec<String> {
    let Some(storage) = storage() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok().flatten());
    keys.filter_map(|key| key.strip_prefix(PREFIX).map(str::to_owned)).collect()
}

/// A setting of this browser. If it cannot be stored, it lasts as long as the page.
pub fn preference<T>(name: &str, default: T) -> RwSignal<T>
where
    T: Serialize + DeserializeOwned + Send + Sync + 'static,
{
    let path = format!("local/preferences/{name}.json");
    let value = RwSignal::new(read(&path).and_then(|json| serde_json::from_str(&json).ok()).unwrap_or(default));
    let json = move || value.with(|value| serde_json::to_string(value).unwrap_or_default());
    Effect::watch(json, move |json, _, _| _ = write(&path, json), false);
    value
}
