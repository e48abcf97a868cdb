//! A mapping with all that it needs besides its input.

use fieldloom_formats::{Input, ReadError};

use super::links::LinkTable;
use crate::Date;
use crate::plan::{Link, Mapping};

/// What the host tells a run. The engine has no clock and no file system.
#[derive(Clone, Debug)]
pub struct Facts {
    pub today: Date,
    pub file_name: String,
    /// For provenance, as is `version`.
    pub mapping_name: String,
    pub version: Option<u32>,
}

impl Facts {
    pub fn new(today: Date) -> Self {
        Self { today, file_name: String::new(), mapping_name: String::new(), version: None }
    }
}

/// Threads can share a job, each with a [`crate::Run`] of its own.
pub struct Job<'m> {
    pub(crate) mapping: &'m Mapping,
    pub(crate) facts: Facts,
    pub(crate) links: Vec<LinkTable>,
}

impl<'m> Job<'m> {
    /// Loads each of [`Mapping::links`] from what `open_link` gives for it.
    pub fn new(
        mapping: &'m Mapping,
        facts: Facts,
        mut open_link: impl FnMut(&Link) -> Result<Input, ReadError>,
    ) -> Result<Self, ReadError> {
        let mut load = |link: &Link| {
            let table = if link.is_read() {
                open_link(link).and_then(|input| LinkTable::load(link, input))
            } else {
                Ok(LinkTable::default())
            };
            table.map_err(|error| {
                let message = format!("in the linked file {}: {error}", link.file);
                ReadError { hint: error.hint, ..ReadError::new(message) }
            })
        };
        Ok(Self { mapping, facts, links: mapping.links.iter().map(&mut load).collect::<Result<_, _>>()? })
    }

    /// For a host that has no linked files to give. It is an error if the mapping reads one.
    pub fn without_links(mapping: &'m Mapping, facts: Facts) -> Result<Self, ReadError> {
        Self::new(mapping, facts, |_| Err(ReadError::new("it was not given")))
    }

    pub fn mapping(&self) -> &'m Mapping {
        self.mapping
    }
}

impl Link {
    pub(crate) fn is_read(&self) -> bool {
        self.columns.len() > self.key_columns
    }
}
