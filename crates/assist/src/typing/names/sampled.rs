//! The names that come from reading the sample or a linked file.

use std::collections::HashSet;
use std::sync::Arc;

use fieldloom_engine::DateFormat;
use fieldloom_formats::{Format, Input};

use super::{Name, Names, Role, Slot, help};
use crate::edit::Data;
use crate::outline::{SourceRow, each_in_scope, source_in_scope, source_rows};
use crate::profile::{Profile, SourceField};
use crate::{links, sample};

const DATE_FORMATS: [&str; 14] = [
    "%m/%d/%Y",
    "%d/%m/%Y",
    "%m-%d-%Y",
    "%d-%m-%Y",
    "%d.%m.%Y",
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y%m%d",
    "%m%d%Y",
    "%d%m%Y",
    "%d-%b-%Y",
    "%b %d, %Y",
    "%m/%d/%Y %H:%M",
    "%d/%m/%Y %H:%M",
];

/// The fields that a source can name.
struct Readable {
    rows: Vec<SourceRow>,
    format: Format,
    records: u32,
}

impl Names<'_> {
    fn sample(&self) -> Option<Input> {
        (self.surroundings.open)(None)
    }

    /// The `source` section without some keys, and without what is not typed yet.
    fn reading(&self, without: &[&str]) -> Data {
        let entries = self.document.get("source").map_or(&[][..], Data::entries).iter();
        Data::map(entries.filter(|(key, value)| !value.is_blank() && !without.contains(&key.as_str())).cloned())
    }

    /// A declared field that the file lacks refuses it, and the user may be on the way to mend just that.
    fn profile(&self) -> Option<Profile> {
        [&[][..], &["fields"]].into_iter().find_map(|without| Profile::of(&self.reading(without), self.sample()?).ok())
    }

    fn readable(&self, document: &Data) -> Readable {
        let (fields, format, records) = match self.profile() {
            Some(Profile { fields, layout, records }) => (fields, Some(layout.format), records),
            None => {
                (self.surroundings.remembered.iter().map(|name| SourceField::named(name)).collect(), self.format(), 0)
            }
        };
        let (fields, format): (Vec<_>, _) = (fields.into_iter().map(Arc::new).collect(), format.unwrap_or(Format::Csv));
        let targets = crate::outline::target_rows(&Default::default(), document, &[]);
        let mut rows = source_rows(&fields, document, &targets.into_iter().map(Arc::new).collect::<Vec<_>>(), format);
        // In a flat file, a name that the sample lacks is a slip, and not to be spread.
        rows.retain(|row| !(row.is_extra && (row.name.is_empty() || format.is_flat() && records > 0)));
        Readable { rows, format, records }
    }

    /// Inside an `each`, its item's own fields come first.
    fn fields_in_scope(&self, readable: &Readable) -> Vec<(String, Arc<SourceField>)> {
        let scope = &self.context.scope;
        let fields = readable.rows.iter().filter_map(|row| row.field.clone());
        let mut fields: Vec<_> =
            fields.filter_map(|field| Some((source_in_scope(&field, scope, readable.format)?, field))).collect();
        let mut met = HashSet::new();
        fields.retain(|(path, _)| met.insert(path.clone()));
        let is_walked = |each: &String| scope.last().is_some_and(|own| own.ends_with(each));
        fields.sort_by_key(|(_, field)| !field.groups.iter().any(|group| is_walked(&group.each)));
        fields
    }

    pub(super) fn sources(&self) -> Vec<Name> {
        self.sources_of(self.document)
    }

    pub(super) fn file_fields(&self) -> Vec<Name> {
        self.sources_of(&Data::BLANK)
    }

    fn sources_of(&self, document: &Data) -> Vec<Name> {
        let readable = self.readable(document);
        self.fields_in_scope(&readable).iter().map(|(path, field)| source(path, field, readable.records)).collect()
    }

    /// A header in another spelling than the file's.
    pub(super) fn unlisted_source(&self) -> Option<Name> {
        let likeness = |name: &str| name.trim().to_lowercase().replace(['_', '-'], " ");
        let is_source = matches!(self.context.slot, Slot::Source | Slot::SourceName | Slot::FileField);
        let is_header = is_source && self.format().is_some_and(Format::is_flat);
        is_header.then(|| self.values())?.into_iter().find(|name| likeness(&name.text) == likeness(&self.spot.word))
    }

    pub(super) fn groups(&self) -> Vec<Name> {
        let Readable { rows, format, .. } = self.readable(self.document);
        let name = |row: &SourceRow| Name {
            detail: row.name.clone(),
            help: help::escaped(&row.title()),
            also: row.title(),
            ..Name::new(Role::Source, &each_in_scope(&row.each, &self.context.scope, format))
        };
        rows.iter().filter(|row| !row.each.is_empty()).map(name).collect()
    }

    pub(super) fn records(&self) -> Vec<Name> {
        // Without its size a file is read in part, which is enough to find the choices.
        let choices = |input| sample::record_choices(&self.reading(&["record"]), input, u64::MAX).ok();
        let choices = self.sample().and_then(choices).unwrap_or_default().choices;
        let name = |record: &str, label: &String| Name {
            detail: label.clone(),
            help: format!("One row for each: {}", help::escaped(label)),
            also: label.clone(),
            ..Name::value(record)
        };
        choices.iter().filter_map(|choice| Some(name(choice.record.as_ref()?, &choice.label))).collect()
    }

    pub(super) fn sheets(&self) -> Vec<Name> {
        self.profile().iter().flat_map(|profile| &profile.layout.sheets).map(|sheet| Name::value(sheet)).collect()
    }

    pub(super) fn link_columns(&self, link: Option<&str>) -> Vec<Name> {
        let profile = |link: &str| {
            let settings = self.document.get("links")?.get(link).map(links::reading)?;
            Profile::of(&settings, (self.surroundings.open)(Some(link))?).ok()
        };
        let Some(Profile { fields, records, .. }) = link.and_then(profile) else { return Vec::new() };
        fields.iter().map(|field| source(&field.path, field, records)).collect()
    }

    /// The values of the source that the spot's rule or check reads.
    fn values_read(&self) -> Vec<(String, u32)> {
        let Some(source) = self.context.nearest("source") else { return Vec::new() };
        let found = self.fields_in_scope(&self.readable(self.document)).into_iter().find(|(path, _)| path == source);
        found.map(|(_, field)| field.values.clone()).unwrap_or_default()
    }

    pub(super) fn source_values(&self) -> Vec<Name> {
        let name = |(value, count): &(String, u32)| Name { detail: format!("×{count}"), ..Name::value(value) };
        self.values_read().iter().map(name).collect()
    }

    /// Those that read the most of the source's values first.
    pub(super) fn date_formats(&self) -> Vec<Name> {
        let values = self.values_read();
        let reads = |format: DateFormat| values.iter().filter(|(value, _)| format.read(value).is_some()).count();
        let mut formats = DATE_FORMATS.map(|format| (format, DateFormat::new(format, None).map_or(0, reads)));
        formats.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        let detail = |count| if count == 0 { String::new() } else { format!("reads {count} of {}", values.len()) };
        formats.into_iter().map(|(format, count)| Name { detail: detail(count), ..Name::value(format) }).collect()
    }
}

fn source(path: &str, field: &SourceField, records: u32) -> Name {
    let label = field.labels.last().filter(|label| !path.contains(label.as_str()));
    let words: Vec<_> = label.cloned().into_iter().chain([field.example()]).filter(|it| !it.is_empty()).collect();
    Name {
        detail: help::brief(&words.join(" · ")),
        help: help::source(field, records),
        also: label.cloned().unwrap_or_default(),
        ..Name::new(Role::Source, path)
    }
}
