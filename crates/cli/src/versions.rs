//! `fieldloom publish`, `history` and `activate`

use std::env;
use std::path::Path;

use fieldloom_workspace::{Contents, Name, Publication, Signature, paths};

use crate::arguments::{Setting, Signing};
use crate::check::check;
use crate::folder::Folder;
use crate::load::{Loaded, named_version};
use crate::stop::{Outcome, Stop};
use crate::terminal;

pub fn now() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}

impl Signing {
    fn sign(&self) -> Signature {
        let user = || ["USER", "USERNAME"].iter().find_map(|variable| env::var(variable).ok());
        let publisher = self.publisher.clone().or_else(user).unwrap_or("unknown".into());
        Signature { publisher, time: now(), note: self.note.clone().unwrap_or_default() }
    }
}

pub fn publish(folder: &Folder, mapping: &Path, setting: &Setting, signing: &Signing) -> Result<Outcome, Stop> {
    let loaded = Loaded::named(folder, mapping)?;
    let name: Name = loaded.name.parse()?;
    if check(&loaded, setting)? == Outcome::Failures {
        terminal::say(&format!("{name} was not published"));
        return Ok(Outcome::Failures);
    }
    let link_folder = path_from_workspace(folder, &loaded.link_folder);
    if link_folder.is_none() && loaded.mapping.links().next().is_some() {
        let drafts = paths::DRAFTS;
        terminal::warning(&format!(
            "the mapping is outside the workspace, so its linked files are sought in {drafts}/"
        ));
    }
    let publication = Publication {
        contents: Contents::gather(&loaded.document.text, &loaded.definitions),
        signature: signing.sign(),
        link_folder: link_folder.unwrap_or(paths::DRAFTS.into()),
    };
    let number = folder.change(|workspace| workspace.publish(&name, &publication))?;
    terminal::say(&format!("{name}@{number} is published and active"));
    name_feeds(folder, &name);
    Ok(Outcome::Clean)
}

/// `None` if it is outside, where another copy of the workspace would not have it.
fn path_from_workspace(folder: &Folder, path: &Path) -> Option<String> {
    let (root, path) = (folder.path(".").canonicalize().ok()?, path.join(".").canonicalize().ok()?);
    let parts = path.strip_prefix(root).ok()?.iter().map(|part| part.to_str());
    Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
}

pub fn activate(folder: &Folder, version: &str, signing: &Signing) -> Result<Outcome, Stop> {
    let (name, number) = named_version(folder, version)?
        .ok_or_else(|| Stop::new(format!("`{version}` names no version")).hint("write it like roster@2"))?;
    Loaded::version(folder, &name, number)?;
    let signature = signing.sign();
    folder.change(|workspace| Ok(((), workspace.activate(&name, number, &signature)?)))?;
    terminal::say(&format!("{name}@{number} is active"));
    name_feeds(folder, &name);
    Ok(Outcome::Clean)
}

/// The change has been made, so trouble here is only a warning.
fn name_feeds(folder: &Folder, name: &Name) {
    let feeds = match folder.workspace().and_then(|workspace| workspace.feeds()) {
        Ok(feeds) => feeds,
        Err(error) => return terminal::warning(&error.to_string()),
    };
    let bound: Vec<_> = feeds.iter().filter(|feed| feed.mapping == *name).map(|feed| feed.name.as_str()).collect();
    terminal::say(&match bound.as_slice() {
        [] => format!("No feed runs it. Bind one with: fieldloom feed bind FEED {name}"),
        _ => format!("Feeds that run it: {}", bound.join(", ")),
    });
}

pub fn history(folder: &Folder, name: &Name) -> Result<Outcome, Stop> {
    let workspace = folder.workspace()?;
    let (numbers, active) = (workspace.version_numbers(name)?, workspace.active(name).ok());
    // Each row with its place: an activation follows the version that was the newest then.
    let mut rows = Vec::new();
    let row = |number: u32, state: &str, Signature { publisher, time, note }| {
        [format!("{name}@{number}"), state.into(), time, publisher, note]
    };
    for number in numbers {
        let state = if active == Some(number) { "published, active" } else { "published" };
        let signature = match workspace.version(name, number) {
            Ok(version) => version.signature,
            Err(error) => Signature { publisher: "-".into(), time: "-".into(), note: error.to_string() },
        };
        rows.push((number, row(number, state, signature)));
    }
    for activation in workspace.activations(name)? {
        match activation {
            Ok(activation) => {
                rows.push((activation.newest, row(activation.version, "activated", activation.signature)))
            }
            Err(error) => terminal::warning(&error.to_string()),
        }
    }
    rows.sort_by_key(|(place, _)| *place);
    terminal::table(["Version", "State", "Time", "By", "Note"], rows.into_iter().rev().map(|(_, row)| row).collect())?;
    Ok(Outcome::Clean)
}
