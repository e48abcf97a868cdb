//! Files joined to the sample by key: their columns as sources, and the key that most likely joins them.

use std::cmp::Reverse;

use fieldloom_engine::vocabulary::keys;

use crate::edit::{Change, Data};
use crate::path;
use crate::profile::SourceField;

/// The keys of a link that say how its file is read, as a `source` section.
pub fn reading(link: &Data) -> Data {
    Data::map(link.entries().iter().filter(|(key, _)| keys::SOURCE.key(key).is_some()).cloned())
}

/// A linked file's column, as a field under the link's name.
pub fn column(link: &str, field: SourceField) -> SourceField {
    SourceField {
        path: column_key(link, &field.path),
        labels: vec![link.into(), field.path.clone()],
        linked: Some((link.into(), field.path.clone())),
        ..field
    }
}

fn column_key(link: &str, column: &str) -> String {
    format!("{link} › {column}")
}

/// The paths, as [`column`] gives them, of the linked columns that a rule or a check reads.
pub(crate) fn columns_in(data: &Data) -> Vec<String> {
    if let Some((link, column)) = data.text_of("link").zip(data.text_of("column")) {
        return vec![column_key(link, column)];
    }
    match data {
        Data::List(items) => items.iter().flat_map(columns_in).collect(),
        _ => data.entries().iter().filter(|(key, _)| key != "mappings").flat_map(|(_, it)| columns_in(it)).collect(),
    }
}

/// The indexes of our field and their column: the pair with the most values in common, else with one name.
pub fn likely_key(ours: &[SourceField], theirs: &[SourceField]) -> Option<(usize, usize)> {
    let likeness = |our: &SourceField, their: &SourceField| {
        let is_ours = |(value, _): &&(String, u32)| our.values.iter().any(|(own, _)| own == value);
        (their.values.iter().filter(is_ours).count(), our.path.eq_ignore_ascii_case(&their.path))
    };
    let keys = theirs.iter().enumerate().filter(|(_, their)| repeated_value(their).is_none());
    let pairs =
        keys.flat_map(|(at, their)| ours.iter().zip(0..).map(move |(our, own)| (likeness(our, their), own, at)));
    let best = pairs.filter(|(likeness, ..)| *likeness > (0, false)).min_by_key(|(likeness, ..)| Reverse(*likeness));
    best.map(|(_, own, at)| (own, at))
}

/// A value that the column holds twice, which keeps it from being a key.
pub fn repeated_value(column: &SourceField) -> Option<&str> {
    column.values.iter().find(|(_, count)| *count > 1).map(|(value, _)| value.as_str())
}

/// The name of a new link to this file, and the change that declares it.
pub fn declare(document: &Data, file: &str, our_source: &str, their_column: &str) -> (String, Change) {
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let mut names = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}{number}")));
    let name = names.find(|name| document.at(&path!["links", name.as_str()]).is_none()).unwrap_or_default();
    let link = Data::map([("file", file.into()), ("on", Data::map([(their_column, our_source)]))]);
    let change = Change::Set(path!["links", name.as_str()], link);
    (name, change)
}
