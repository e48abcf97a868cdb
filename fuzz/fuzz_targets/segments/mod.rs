//! What must hold for X12 and HL7v2, whatever the bytes.

use bumpalo::Bump;
use fieldloom_formats::{
    Cell, Content, Element, Format, Input, Locator, Record, Selector, Settings, Usage, open, record_choices, replay,
};

/// Rows past these repeat the same code, only more slowly.
const CHECKED_ROWS: usize = 4;

/// The file's length picks what a row is, so that samples serve as seeds unchanged.
pub fn check(format: Format, records: &[Option<&str>], bytes: &[u8]) {
    let record = records[bytes.len() % records.len()].map(String::from);
    let settings = Settings { format: Some(format), record, ..Settings::default() };
    let _ = record_choices(Input::memory(bytes), &settings);
    let Ok(mut reader) = open(Input::memory(bytes), &settings, &[]) else { return };
    let mut rows = 0;
    while let Ok(Some(record)) = reader.next_record() {
        rows += 1;
        if rows <= CHECKED_ROWS {
            check_replay(format, &settings, &record);
        }
    }
}

/// A replayed record fails as the original did, or else has each described value at its path.
fn check_replay(format: Format, settings: &Settings, record: &Record<'_>) {
    let elements = record.origin.describe().elements;
    let selectors: Vec<_> = elements.iter().map(selector).collect();
    let mut reader = replay(format, &record.origin.context(), &record.origin.raw(), settings, &selectors).unwrap();
    let again = reader.next_record().unwrap().unwrap();
    let is_broken = |record: &Record<'_>| matches!(record.content, Content::Broken(..));
    assert_eq!(is_broken(record), is_broken(&again));
    let Content::Tree(tree) = again.content else { return };
    let arena = Bump::new();
    for (index, Element { path, value, .. }) in elements.iter().enumerate() {
        let mut cells = Vec::new();
        tree.values(index, tree.root(), &arena, &mut cells);
        let is_described = |cell: &Cell<'_>| match cell {
            Cell::Text(text) => text.trim() == value,
            other => *other == Cell::Null && value.is_empty(),
        };
        assert!(cells.iter().any(is_described), "{path} gives {cells:?}, not {value:?}");
    }
}

fn selector(element: &Element) -> Selector {
    Selector { name: element.path.clone(), locator: Locator::Name(element.path.clone()), usage: Usage::Required }
}
