//! A workbook's texts and errors as cells of a line, and back.
//!
//! A line is CSV with two additions. A row stays on one line, because line breaks and backslashes are escaped with a
//! backslash. An error cell is its code without quotes, so text that starts with `#` is always quoted.

use crate::flat::row::Cells;

const HOLDS_ERROR: &str = "the cell holds the spreadsheet error ";
pub(super) const NO_RESULT: &str =
    "#NO RESULT (a formula that was never calculated: open and save the workbook in Excel)";

#[inline]
pub(super) fn write_text(text: &[u8], out: &mut Vec<u8>) {
    let is_special = |byte: &u8| matches!(byte, b',' | b'"' | b'\\' | ..b' ');
    if !text.starts_with(b"#") && !text.starts_with("\u{feff}".as_bytes()) && !text.iter().any(is_special) {
        return out.extend_from_slice(text);
    }
    out.push(b'"');
    for &byte in text {
        match byte {
            b'"' | b'\\' => out.extend([byte, byte]),
            b'\n' => out.extend(b"\\n"),
            b'\r' => out.extend(b"\\r"),
            other => out.push(other),
        }
    }
    out.push(b'"');
}

pub(super) fn write_error(code: &[u8], out: &mut Vec<u8>) {
    out.push(b'#');
    out.extend(code.iter().filter(|byte| !b"#,\"\r\n".contains(byte)));
}

/// Undoes what is added to CSV.
pub(in crate::flat) fn restore_cells(line: &str, cells: &mut Cells) {
    if memchr::memchr2(b'#', b'\\', line.as_bytes()).is_none() {
        return;
    }
    for column in 0..cells.len() {
        let Some(range) = cells.range(column) else { break };
        let written = &line[range.clone()];
        if written.starts_with('#') && !line[..range.start].ends_with('"') {
            cells.rewrite(column, true, |out| out.extend([HOLDS_ERROR, written]));
        } else if written.contains('\\') {
            cells.rewrite(column, false, |out| restore_text(written, out));
        }
    }
}

fn restore_text(written: &str, out: &mut String) {
    let mut rest = written.chars();
    while let Some(character) = rest.next() {
        out.push(match character {
            '"' | '\\' => match rest.next() {
                Some('n') => '\n',
                Some('r') => '\r',
                other => other.unwrap_or(character),
            },
            other => other,
        });
    }
}

/// What kind of fault a workbook's [`Cell::Error`](crate::Cell::Error) is, in words with nothing from the file.
pub fn spreadsheet_error_cause(message: &str) -> Option<&'static str> {
    Some(match message.strip_prefix(HOLDS_ERROR)? {
        NO_RESULT => "is a formula with no saved result",
        _ => "holds a spreadsheet error",
    })
}
