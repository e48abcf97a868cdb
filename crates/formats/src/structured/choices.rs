//! What one row could be: a resource type, or something that repeats.

use foldhash::HashMap;

use super::batches::{Batch, Batches, Division};
use super::describe::words;
use super::document::{DOCUMENT, Document, Id, Kind, Syntax, TOP};
use super::evaluate::Memory;
use super::parse::Names;
use super::path::quote_name;
use super::rows::{Rows, Rule};
use super::selection::{self, Reach};
use super::{detect, fhir};
use crate::{Format, Input, ReadError, RecordChoice, Settings};

/// The types to start a mapping with, the likeliest first.
const LIKELY_TYPES: [&str; 4] = ["Patient", "Claim", "ExplanationOfBenefit", "Coverage"];
/// An object whose keys are data has as many paths as values.
const MOST_PATHS: usize = 5000;
const MOST_CHOICES: usize = 40;
const SAMPLE_BYTES: usize = 1 << 20;

/// A file that is cut short or malformed is counted up to there: it may be only a file's start.
pub(super) fn count(format: Format, mut input: Input, settings: &Settings) -> Result<Vec<RecordChoice>, ReadError> {
    let start = detect::start(format, &mut input, settings)?;
    let names = if format == Format::Fhir { selection::names(format, std::iter::empty()) } else { Names::ALL };
    let (batches, document) = Batches::new(format, input, &start, names);
    Ok(if format == Format::Fhir { resource_types(batches, document) } else { repeating_paths(batches, document) })
}

/// The `record` to suggest for a document that starts with this text.
pub(super) fn likely_record(format: Format, text: &str) -> Option<String> {
    let sample = Input::memory(&text[..text.floor_char_boundary(SAMPLE_BYTES)]);
    let settings = Settings { encoding: Some(encoding_rs::UTF_8), ..Settings::default() };
    count(format, sample, &settings).ok()?.into_iter().find(|choice| choice.suggested)?.record
}

fn resource_types(mut batches: Batches, mut document: Document) -> Vec<RecordChoice> {
    let (mut rows, mut records) = (Rows::new(Rule::AnyResource, Reach::Record), Vec::new());
    let mut counts: HashMap<String, u64> = HashMap::default();
    while let Ok(batch @ (Batch::Nodes | Batch::Broken(..))) = batches.next(&mut document, &rows) {
        records.clear();
        if matches!(batch, Batch::Nodes) && rows.find(&document, &mut Memory::default(), &mut records).is_ok() {
            let types = records.iter().filter_map(|&id| fhir::resource_type(&document, id));
            for name in types.filter(|name| fhir::types::is_resource_name(name)) {
                *counts.entry(name.into()).or_default() += 1;
            }
        }
    }
    let mut counts = Vec::from_iter(counts);
    let rank = |name: &str| LIKELY_TYPES.iter().position(|likely| *likely == name).unwrap_or(LIKELY_TYPES.len());
    counts.sort_by(|(a, a_rows), (b, b_rows)| (rank(a), b_rows, a).cmp(&(rank(b), a_rows, b)));
    let choice = |(index, (name, rows)): (usize, (String, u64))| RecordChoice {
        label: words::label(&name),
        record: Some(name),
        rows,
        suggested: index == 0,
    };
    counts.into_iter().enumerate().map(choice).collect()
}

/// Counting needs no node whole.
struct Anywhere;

impl Division for Anywhere {
    fn divisible(&self, _: &Document, open: &[Id]) -> usize {
        open.len()
    }

    fn holds(&self) -> bool {
        false
    }
}

/// What a path from the root leads to. The first is the empty path, and each comes after its parent.
#[derive(Default)]
struct Place {
    name: String,
    parent: usize,
    inner: HashMap<String, usize>,
    count: u64,
    /// The values in all of its nodes, at any depth.
    values: u64,
    is_in_array: bool,
    has_members: bool,
}

fn repeating_paths(mut batches: Batches, mut document: Document) -> Vec<RecordChoice> {
    let mut places = vec![Place::default()];
    loop {
        match batches.next(&mut document, &Anywhere) {
            Ok(Batch::Nodes) => document.items(TOP).for_each(|top| tally(&document, top, 0, &mut places)),
            Ok(Batch::Broken(..)) => places[0].count += 1,
            Ok(Batch::End) | Err(_) => break,
        }
    }
    for index in (1..places.len()).rev() {
        let Place { parent, values, .. } = places[index];
        places[parent].values += values;
    }
    let is_xml = document.syntax == Syntax::Xml;
    let repeats = |place: &Place| {
        let parent = &places[place.parent];
        let is_plural = is_xml && parent.inner.len() == 1 && words::is_plural_of(&parent.name, &place.name);
        place.has_members && (place.is_in_array || is_plural || place.count > parent.count.max(1))
    };
    let mut repeating: Vec<_> = (1..places.len()).filter(|&index| repeats(&places[index])).collect();
    repeating.sort_by_key(|&index| (std::cmp::Reverse(places[index].values), index));
    repeating.truncate(MOST_CHOICES);
    // One document that is mostly one list is a file of that list's items.
    let is_bulk = |index: &usize| places[0].count <= 1 && 2 * places[*index].values > places[0].values;
    let suggested = repeating.first().copied().filter(is_bulk);
    repeating.sort_unstable();

    let label = if places[0].count > 1 { "Each top-level item" } else { "The whole document" };
    let whole =
        RecordChoice { record: None, label: label.into(), rows: places[0].count, suggested: suggested.is_none() };
    let root = is_xml.then(|| places[0].name.clone());
    let choice = |index: usize| {
        let outward = std::iter::successors(Some(index), |&inner| Some(places[inner].parent)).take_while(|&it| it != 0);
        let mut names: Vec<_> =
            outward.map(|it| &places[it].name).chain(&root).map(|it| quote_name(it, false)).collect();
        names.reverse();
        let Place { name, count, .. } = &places[index];
        RecordChoice {
            record: Some(names.join(".")),
            label: words::label(name),
            rows: *count,
            suggested: suggested == Some(index),
        }
    };
    [whole].into_iter().chain(repeating.into_iter().map(choice)).collect()
}

/// A node that goes on into the next batch is counted there.
fn tally(document: &Document, id: Id, place: usize, places: &mut Vec<Place>) {
    let node = document.node(id);
    if node.parent == DOCUMENT && places[place].name.is_empty() {
        places[place].name = document.name(id).into();
    }
    places[place].count += u64::from(!node.is_open());
    places[place].values += u64::from(!node.is_container() || node.kind == Kind::Array);
    places[place].is_in_array |= document.node(node.parent).kind == Kind::Array;
    places[place].has_members |= node.is_container() || document.children(id).next().is_some();
    for child in
        document.children(id).filter(|&it| node.kind != Kind::Array && document.node(it).kind != Kind::Namespace)
    {
        let name = document.name(child);
        let inner = match places[place].inner.get(&*name) {
            _ if document.node(child).is_in_tag() => None,
            None if places.len() < MOST_PATHS => {
                let index = places.len();
                places[place].inner.insert(name.to_string(), index);
                places.push(Place { name: name.into(), parent: place, ..Place::default() });
                Some(index)
            }
            known => known.copied(),
        };
        match inner {
            Some(inner) => document.items(child).for_each(|item| tally(document, item, inner, places)),
            None => places[place].values += 1,
        }
    }
}
