//! `fieldloom feed`

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use fieldloom_engine::{Link, Summary};
use fieldloom_formats::Input;
use fieldloom_workspace::{Batch, Counts, Ending, Feed, FileRecord, Name, paths};

use crate::arguments::RunOptions;
use crate::fingerprint::{self, Fingerprint};
use crate::folder::{Folder, open_log};
use crate::load::Loaded;
use crate::run::{self, Witness, file_name};
use crate::stop::{Outcome, Stop};
use crate::terminal;
use crate::versions::now;

/// Enough of a hash to tell files apart by eye.
const SHOWN_DIGITS: usize = 12;

pub fn bind(folder: &Folder, name: &Name, mapping: &Name) -> Result<Outcome, Stop> {
    let feed = Feed { name: name.clone(), mapping: mapping.clone() };
    let before = folder.change(|workspace| Ok((workspace.feed(name).ok(), workspace.bind(&feed)?)))?;
    let before = before.filter(|before| *before != feed).map(|before| format!(" in place of {}", before.mapping));
    terminal::say(&format!("{name} is bound to {mapping}{}", before.unwrap_or_default()));
    if let Err(error) = folder.workspace()?.active(mapping) {
        terminal::warning(&format!("{name} cannot run yet: {error}"));
    }
    Ok(Outcome::Clean)
}

pub fn list(folder: &Folder) -> Result<Outcome, Stop> {
    let workspace = folder.workspace()?;
    let row = |Feed { name, mapping }| {
        let active = workspace.active(&mapping).and_then(|number| workspace.version(&mapping, number).map(|_| number));
        [
            name.to_string(),
            mapping.to_string(),
            active.map_or_else(|error| error.to_string(), |number| number.to_string()),
        ]
    };
    terminal::table(["Feed", "Mapping", "Active version"], workspace.feeds()?.into_iter().map(row).collect())?;
    Ok(Outcome::Clean)
}

pub fn batches(folder: &Folder, feed: Option<&Name>) -> Result<Outcome, Stop> {
    let workspace = folder.workspace()?;
    let mut rows = Vec::new();
    for batch in workspace.batches()? {
        match batch {
            Ok(batch) if feed.is_none_or(|feed| *feed == batch.feed) => rows.push(batch_row(batch)),
            Ok(_) => {}
            Err(error) => terminal::warning(&error.to_string()),
        }
    }
    // A feed that has been removed still has its batches; a misspelled one has neither.
    if let Some(feed) = feed.filter(|_| rows.is_empty()) {
        workspace.feed(feed)?;
    }
    terminal::table(
        ["Time", "Feed", "Version", "File", "SHA-256", "Read", "Passed", "Failed", "Skipped", "End"],
        rows,
    )?;
    Ok(Outcome::Clean)
}

fn batch_row(batch: Batch) -> [String; 10] {
    let Counts { read, passed, failed, skipped } = batch.counts;
    let [read, passed, failed, skipped] = [read, passed, failed, skipped].map(|count| count.to_string());
    let version = batch.version.map_or(batch.mapping.to_string(), |number| format!("{}@{number}", batch.mapping));
    let file = if batch.file.name.is_empty() { "(standard input)".into() } else { batch.file.name };
    let hash = batch.file.sha256.unwrap_or("-".into()).chars().take(SHOWN_DIGITS).collect();
    [
        batch.time,
        batch.feed.to_string(),
        version,
        file,
        hash,
        read,
        passed,
        failed,
        skipped,
        batch.ending.describe().into(),
    ]
}

pub fn run(folder: &Folder, name: &Name, options: &RunOptions) -> Result<Outcome, Stop> {
    let workspace = folder.workspace()?;
    let Feed { name: feed, mapping } = workspace.feed(name)?;
    let today = options.setting.today()?;
    // No row may leave in a batch that cannot be logged.
    let log = folder.path(paths::BATCHES);
    open_log(&log).map_err(|error| Stop::cannot_write(&log, error))?;
    let active = workspace.active(&mapping);
    let batch = Batch {
        time: now(),
        feed,
        mapping: mapping.clone(),
        version: active.clone().ok(),
        today: today.to_string(),
        file: FileRecord { name: file_name(options.file()), sha256: None },
        links: BTreeMap::new(),
        ending: Ending::VersionUnusable,
        counts: Counts::default(),
    };
    let mut clerk = Clerk { folder, batch, input: Fingerprint::default(), links: Vec::new() };
    let outcome = active.map_err(Stop::from).and_then(|number| {
        if !options.quiet {
            terminal::say(&format!("{name} runs {mapping}@{number}"));
        }
        run::map(folder, &Loaded::version(folder, &mapping, number)?, options, today, &mut clerk)
    });
    if outcome.is_err() && clerk.log(clerk.batch.ending).is_err() {
        terminal::warning(&format!("this batch could not be logged in {}", log.display()));
    }
    outcome
}

/// Keeps a batch's entry up to date as it runs.
struct Clerk<'f> {
    folder: &'f Folder,
    batch: Batch,
    input: Fingerprint,
    /// Each link's name, and its file's.
    links: Vec<(String, String, Fingerprint)>,
}

impl Clerk<'_> {
    fn log(&self, ending: Ending) -> Result<(), Stop> {
        let record = |name: &str, hash: &Fingerprint| FileRecord { name: name.into(), sha256: hash.get().cloned() };
        let batch = Batch {
            ending,
            file: record(&self.batch.file.name, &self.input),
            links: self.links.iter().map(|(link, file, hash)| (link.clone(), record(file, hash))).collect(),
            ..self.batch.clone()
        };
        self.folder.change(|workspace| Ok(((), workspace.log(&batch))))
    }
}

impl Witness for Clerk<'_> {
    fn open(&mut self, link: Option<&Link>, path: Option<&Path>) -> io::Result<Input> {
        let Some(link) = link else { return fingerprint::open(path, &self.input) };
        let hash = Fingerprint::default();
        self.links.push((link.name.clone(), file_name(path), hash.clone()));
        fingerprint::open(path, &hash)
    }

    fn risks(&mut self, ending: Ending) {
        self.batch.ending = ending;
    }

    fn counts(&mut self, summary: &Summary) {
        self.batch.counts = summary.into();
    }

    fn completes(&mut self) -> Result<(), Stop> {
        self.log(Ending::Finished)
    }
}
