//! Plain words for segments, their parts and their codes, from the tables in `tables/`.
//!
//! A table is a list of blocks. The first line of one is `ID Label #flag`, for a segment or an HL7 data type; several
//! ids may share a block, and an id may have several. Its indented lines hold entries with `;` between them:
//! `3 Label #flag` for a field, `3.1 Label` for a component, `*.2 Label` for that component of every field, and
//! `1=IL|74 Label` for codes in field 1.
//!
//! | Flag | Meaning |
//! |---|---|
//! | `#key=1` | The field (or, of a type, the component) whose code tells one from another |
//! | `#many` | A repeating group; of a field, one whose repetitions are a list |
//! | `#choice` | Offered as a record |
//! | `#unique` | An X12 segment that only one loop has, so that its path needs none |
//! | `#shared` | An HL7 segment that is the patient's, wherever it stands |
//! | `#value` | The field that its segment's key names |
//! | `#by=8` | The field that this other field's code names |
//! | `#date`, `#time`, `#number`, `#code` | Hints |
//! | `#CX` | The field's data type |

use std::sync::LazyLock;

use crate::ValueHint;
use crate::segments::name::Name;
use crate::segments::path::Part;
use crate::segments::{Dialect, table_lines};

static X12: LazyLock<Vec<Labels>> = LazyLock::new(|| parse(include_str!("../tables/x12-labels.txt")));
static HL7: LazyLock<Vec<Labels>> = LazyLock::new(|| parse(include_str!("../tables/hl7-labels.txt")));
static UNKNOWN: LazyLock<Labels> = LazyLock::new(Labels::default);

/// A field, with a component of it or else 0. Field 0 is every field.
pub type Address = (usize, usize);

#[derive(Default)]
pub struct Labels {
    id: Name,
    pub label: &'static str,
    pub key: Option<Address>,
    pub repeats: bool,
    pub is_choice: bool,
    pub is_unique: bool,
    pub is_shared: bool,
    entries: Vec<Entry>,
    codes: Vec<Code>,
}

#[derive(Clone, Copy, Default)]
pub struct Entry {
    address: Address,
    pub label: &'static str,
    pub hint: Option<ValueHint>,
    pub is_value: bool,
    pub is_list: bool,
    pub named_by: Option<usize>,
    pub data_type: Option<Name>,
}

#[derive(Clone, Copy)]
pub struct Code {
    address: Address,
    /// With `|` between those that mean the same.
    pub codes: &'static str,
    pub label: &'static str,
}

impl Labels {
    fn all(dialect: Dialect) -> &'static [Self] {
        match dialect {
            Dialect::X12 => &X12,
            Dialect::Hl7 => &HL7,
        }
    }

    /// Empty for an unknown id.
    pub fn of(dialect: Dialect, id: Name) -> &'static Self {
        Self::all(dialect).iter().find(|labels| labels.id == id).unwrap_or(&UNKNOWN)
    }

    pub fn choices(dialect: Dialect) -> impl Iterator<Item = Name> {
        Self::all(dialect).iter().filter(|labels| labels.is_choice).map(|labels| labels.id)
    }

    pub fn entry(&self, address: Address) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.address == address)
    }

    pub fn has_value(&self) -> bool {
        self.entries.iter().any(|entry| entry.is_value)
    }

    pub fn code(&self, address: Address, code: &str) -> Option<&Code> {
        self.codes.iter().find(|known| known.address == address && known.codes.split('|').any(|it| it == code))
    }

    fn add_heading(&mut self, heading: &'static str) {
        let (label, flags) = split_flags(heading);
        self.label = if label.is_empty() { self.label } else { label };
        for flag in flags {
            match flag {
                "many" => self.repeats = true,
                "choice" => self.is_choice = true,
                "unique" => self.is_unique = true,
                "shared" => self.is_shared = true,
                key => self.key = key.strip_prefix("key=").map(parse_address),
            }
        }
    }

    fn add_entry(&mut self, text: &'static str) {
        let (place, rest) = text.split_once(' ').unwrap_or((text, ""));
        let (label, flags) = split_flags(rest);
        if let Some((address, codes)) = place.split_once('=') {
            return self.codes.push(Code { address: parse_address(address), codes, label });
        }
        let mut entry = Entry { address: parse_address(place), label, ..Entry::default() };
        for flag in flags {
            match flag {
                "date" => entry.hint = Some(ValueHint::X12Date),
                "time" => entry.hint = Some(ValueHint::Hl7Time),
                "number" => entry.hint = Some(ValueHint::Number),
                "code" => entry.hint = Some(ValueHint::Code),
                "value" => entry.is_value = true,
                "many" => entry.is_list = true,
                other => match other.strip_prefix("by=") {
                    Some(field) => entry.named_by = field.parse().ok(),
                    None => entry.data_type = Some(Name::new(other)),
                },
            }
        }
        self.entries.push(entry);
    }
}

/// The place of a component within its repetition; for a whole field, the first.
pub fn part_at(component: usize) -> Part {
    Part::component(component.max(1))
}

fn split_flags(text: &'static str) -> (&'static str, impl Iterator<Item = &'static str>) {
    let mut pieces = text.split('#').map(str::trim);
    (pieces.next().unwrap_or_default(), pieces)
}

fn parse_address(text: &str) -> Address {
    let (field, component) = text.split_once('.').unwrap_or((text, ""));
    (field.parse().unwrap_or(0), component.parse().unwrap_or(0))
}

fn parse(table: &'static str) -> Vec<Labels> {
    let (mut all, mut block) = (Vec::<Labels>::new(), Vec::<usize>::new());
    for line in table_lines(table) {
        if line.starts_with(' ') {
            for &index in &block {
                line.split(';').for_each(|entry| all[index].add_entry(entry.trim()));
            }
            continue;
        }
        let (ids, heading) = line.split_once(' ').unwrap_or((line, ""));
        block.clear();
        for id in ids.split(',').map(Name::new) {
            let index = all.iter().position(|known| known.id == id).unwrap_or(all.len());
            all.resize_with(all.len().max(index + 1), || Labels { id, ..Labels::default() });
            all[index].add_heading(heading);
            block.push(index);
        }
    }
    all
}
