//! Cells that outlive their record.

use fieldloom_formats::Cell;

#[derive(Clone, Copy)]
enum Kind {
    Absent,
    Null,
    Text,
    Error,
}

/// Keeps all their text in one buffer.
#[derive(Default)]
pub(super) struct KeptCells {
    text: String,
    /// Each cell's kind, and where its text ends.
    ends: Vec<(Kind, usize)>,
}

impl KeptCells {
    pub fn push(&mut self, cell: Cell<'_>) {
        let (kind, text) = match cell {
            Cell::Absent => (Kind::Absent, ""),
            Cell::Null => (Kind::Null, ""),
            Cell::Text(text) => (Kind::Text, text),
            Cell::Error(message) => (Kind::Error, message),
        };
        self.text.push_str(text);
        self.ends.push((kind, self.text.len()));
    }

    pub fn get(&self, index: usize) -> Cell<'_> {
        let Some((kind, end)) = self.ends.get(index) else { return Cell::Absent };
        let text = &self.text[index.checked_sub(1).map_or(0, |before| self.ends[before].1)..*end];
        match kind {
            Kind::Absent => Cell::Absent,
            Kind::Null => Cell::Null,
            Kind::Text => Cell::Text(text),
            Kind::Error => Cell::Error(text),
        }
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + size_of_val(self.ends.as_slice())
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
    }
}

/// Joins the parts of a key so that different parts never give the same text.
pub(super) fn join_key<'k>(parts: impl IntoIterator<Item = &'k str>, key: &mut String) {
    key.clear();
    for part in parts {
        key.push_str(itoa::Buffer::new().format(part.len()));
        key.push(':');
        key.push_str(part);
    }
}
