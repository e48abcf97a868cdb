//! CSV, fixed width and XLSX.
#![allow(clippy::unwrap_used, clippy::panic)]

mod csv_files;
mod fixed_width;
mod properties;
mod workbooks;

use fieldloom_formats::{
    Cell, Content, Input, Locator, ReadError, Reader, Record, Selector, Settings, Usage, open, replay,
};

fn selector(name: &str, locator: Locator) -> Selector {
    Selector { name: name.into(), locator, usage: Usage::Required }
}

fn named(names: &[&str]) -> Vec<Selector> {
    names.iter().map(|&name| selector(name, Locator::Name(name.into()))).collect()
}

fn positions(count: usize) -> Vec<Selector> {
    (0..count).map(|column| selector(&format!("field{column}"), Locator::Column(column))).collect()
}

/// A record's selected cells with `|` between them, or `!` and its fault's rule.
fn show(record: &Record<'_>, selectors: usize) -> String {
    let show_cell = |cell| match cell {
        Cell::Text(text) => text.to_owned(),
        Cell::Error(message) => format!("<{message}>"),
        Cell::Absent | Cell::Null => "-".into(),
    };
    match record.content {
        Content::Row(row) => Vec::from_iter((0..selectors).map(|selector| show_cell(row.cell(selector)))).join("|"),
        Content::Broken(fault, _) => format!("!{}", fault.rule),
        Content::Tree(_) => panic!("a flat file gave a tree"),
    }
}

fn opened(bytes: impl AsRef<[u8]>, settings: &Settings, selectors: &[Selector]) -> Box<dyn Reader> {
    open(Input::memory(bytes.as_ref()), settings, selectors).unwrap()
}

/// Every record, each also checked to read the same when replayed alone.
fn rows(bytes: impl AsRef<[u8]>, settings: &Settings, selectors: &[Selector]) -> Vec<String> {
    let mut reader = opened(bytes, settings, selectors);
    let format = reader.layout().format;
    let mut rows = Vec::new();
    while let Some(record) = reader.next_record().unwrap() {
        let row = show(&record, selectors.len());
        let mut again = replay(format, &record.origin.context(), &record.origin.raw(), settings, selectors).unwrap();
        let replayed = show(&again.next_record().unwrap().unwrap(), selectors.len());
        assert!(
            replayed == row || (row == "!size" || row == "!quote") && replayed.starts_with('!'),
            "{row} replays as {replayed}"
        );
        rows.push(row);
    }
    rows
}

fn refusal(bytes: impl AsRef<[u8]>, settings: &Settings, selectors: &[Selector]) -> ReadError {
    let read_all = || {
        let mut reader = open(Input::memory(bytes.as_ref()), settings, selectors)?;
        while reader.next_record()?.is_some() {}
        Ok::<(), ReadError>(())
    };
    read_all().unwrap_err()
}

fn offers(error: &ReadError) -> Vec<String> {
    error.settings.iter().map(|setting| format!("{}: {}", setting.key, setting.value)).collect()
}
