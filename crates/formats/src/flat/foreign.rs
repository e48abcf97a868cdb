//! Says what a file is, when it is not what it was taken for.

use encoding_rs::{UTF_16BE, UTF_16LE};

use crate::{Encoding, Format, Input, ReadError, Settings};

const SNIFFED_BYTES: usize = 512;
const ASK_FOR_DATA: &str = "ask for the data as CSV or XLSX";
const UNPACK: &str = "unpack it first";

/// How a file starts, what that makes it, and what to do.
const SIGNATURES: &[(&[u8], &str, &str)] = &[
    (b"%PDF-", "a PDF document", ASK_FOR_DATA),
    (b"\x1f\x8b", "compressed with gzip", UNPACK),
    (b"\x28\xb5\x2f\xfd", "compressed with Zstandard", UNPACK),
    (b"\xfd7zXZ\0", "compressed with xz", UNPACK),
    (b"BZh91AY", "compressed with bzip2", UNPACK),
    (b"7z\xbc\xaf", "a 7-Zip archive", UNPACK),
    (b"Rar!\x1a", "a RAR archive", UNPACK),
    (
        b"\xd0\xcf\x11\xe0",
        "an old Excel workbook (.xls), or an Office file with a password",
        "save it as .xlsx, with no password, or as CSV",
    ),
    (b"\x89PNG", "a PNG image", ASK_FOR_DATA),
    (b"\xff\xd8\xff", "a JPEG image", ASK_FOR_DATA),
    (b"PAR1\x15", "a Parquet file", ASK_FOR_DATA),
    (b"SQLite format 3\0", "an SQLite database", ASK_FOR_DATA),
    (b"{\\rtf", "a rich-text (RTF) document", "save it as plain text"),
    (b"-----BEGIN PGP", "encrypted with PGP", "decrypt it first"),
    (b"\xff\xfe\0\0", "in the UTF-32 encoding", "save it as UTF-8"),
    (b"\0\0\xfe\xff", "in the UTF-32 encoding", "save it as UTF-8"),
];

/// Refuses a file whose start shows that it is not in the format expected.
pub(super) fn refuse(input: &mut Input, settings: &Settings, expected: Format) -> Result<(), ReadError> {
    let start = input.peek(SNIFFED_BYTES)?;
    let is = |what: &str| ReadError::new(format!("the file is {what}, not {}", expected.name()));
    if let Some((_, what, hint)) = SIGNATURES.iter().find(|(signature, ..)| start.starts_with(signature)) {
        return Err(ReadError::new(format!("the file is {what}, which cannot be read")).hint(*hint));
    }
    let encoding = Encoding::for_bom(start).map(|(encoding, _)| encoding).or(settings.encoding);
    let (text, ..) = encoding.unwrap_or(encoding_rs::UTF_8).decode(start);
    let text = text.trim_start();
    if let Some((format, what)) =
        other_format(text).filter(|(format, _)| *format != expected && settings.skip_lines == 0)
    {
        return Err(is(what)
            .hint(format!("set `source.format: {}`, or check that this is the right file", format.name()))
            .setting("format", format.name()));
    }
    if ["<!doctype html", "<html", "<table"].iter().any(|tag| text.to_ascii_lowercase().starts_with(tag)) {
        return Err(is("a web page (HTML)").hint("if a spreadsheet opens it, save it from there as .xlsx or CSV"));
    }
    if expected == Format::Xlsx || encoding == Some(UTF_16LE) || encoding == Some(UTF_16BE) {
        return Ok(());
    }
    if let Some(label) = unmarked_utf16(start) {
        return Err(ReadError::new(
            "every other byte of the file is NUL: it looks like UTF-16 with no byte-order mark",
        )
        .hint(format!("set `source.encoding: {label}`"))
        .setting("encoding", label));
    }
    // NUL and the ASCII separators do turn up in exported text; the other low bytes do not.
    let controls = start.iter().filter(|byte| matches!(byte, 2..=8 | 14..=25)).count();
    if controls > 4 && controls * 32 > start.len() && settings.delimiter.is_none_or(|mark| !mark.is_control()) {
        return Err(is("binary data").hint("it may be compressed or encrypted; if it is text, set `source.encoding`"));
    }
    Ok(())
}

fn other_format(text: &str) -> Option<(Format, &'static str)> {
    let bytes = text.as_bytes();
    let after = |open: char| text.strip_prefix(open).map(str::trim_start);
    if text.starts_with("PK\u{3}\u{4}") {
        Some((Format::Xlsx, "an Excel workbook or another ZIP archive"))
    } else if text.starts_with("ISA")
        && bytes.len() > 17
        && bytes[3].is_ascii_punctuation()
        && bytes[3] == bytes[6]
        && bytes[3] == bytes[17]
    {
        Some((Format::X12, "an X12 interchange"))
    } else if ["MSH|^~", "FHS|^~", "BHS|^~"].iter().any(|segment| text.starts_with(segment)) {
        Some((Format::Hl7, "an HL7v2 message"))
    } else if after('{').is_some_and(|rest| rest.starts_with('"'))
        || after('[').is_some_and(|rest| rest.starts_with('{'))
    {
        Some(if text.contains("\"resourceType\"") { (Format::Fhir, "FHIR JSON") } else { (Format::Json, "JSON") })
    } else {
        text.starts_with("<?xml").then_some((Format::Xml, "XML"))
    }
}

fn unmarked_utf16(start: &[u8]) -> Option<&'static str> {
    let pairs = start.as_chunks::<2>().0;
    let are_most =
        |high: usize| 2 * pairs.iter().filter(|pair| pair[high] == 0 && pair[1 - high] != 0).count() > pairs.len();
    [("utf-16le", 1), ("utf-16be", 0)].into_iter().find(|&(_, high)| are_most(high)).map(|(label, _)| label)
}
