//! What a file's start says of its format, its encoding and its lines.

use encoding_rs::UTF_8;
use quick_xml::Reader;
use quick_xml::events::Event;

use super::document::{Document, Syntax, TOP};
use super::fhir;
use super::parse::{self, Halt};
use crate::{Encoding, Format, Input, ReadError, Settings};

const SAMPLE_BYTES: usize = 256 << 10;
const SAMPLE_LINES: usize = 20;

pub(super) struct Start {
    pub syntax: Syntax,
    pub encoding: &'static Encoding,
    pub is_lines: bool,
    pub line_end: u8,
}

/// Which of the three formats a file that starts with these bytes is in.
pub(super) fn format(bytes: &[u8], settings: &Settings) -> Option<Format> {
    let (text, ..) = settings.encoding.unwrap_or(UTF_8).decode(bytes);
    let text = text.trim_start();
    match syntax(text)? {
        Syntax::Xml => {
            let document = parse_start(text, Syntax::Xml)?;
            let is_page = document.name(TOP).eq_ignore_ascii_case("html");
            let has_tags = text.starts_with("<?xml") || text.contains("</") || text.contains("/>");
            let is_fhir = document.namespace(TOP) == Some(fhir::NAMESPACE);
            (has_tags && !is_page).then_some(if is_fhir { Format::Fhir } else { Format::Xml })
        }
        Syntax::Json => {
            // The first line of NDJSON may be the broken one.
            let second = text.split_once('\n').map(|(_, rest)| rest).filter(|_| is_lines(text));
            let mut starts = [text].into_iter().chain(second).filter_map(|start| parse_start(start, Syntax::Json));
            let is_fhir = |document: Document| document.items(TOP).take(1).any(|top| fhir::is_resource(&document, top));
            Some(if starts.any(is_fhir) { Format::Fhir } else { Format::Json })
        }
    }
}

fn parse_start(text: &str, syntax: Syntax) -> Option<Document> {
    let mut document = Document { text: text.into(), ..Document::new(syntax, false) };
    parse::all(&mut document, 0);
    (document.nodes.len() > 1).then_some(document)
}

fn syntax(text: &str) -> Option<Syntax> {
    let mut marks = text.chars().filter(|character| !character.is_whitespace());
    match (marks.next()?, marks.next()) {
        ('<', Some('?' | '!' | '_' | 'A'..='Z' | 'a'..='z' | '\u{80}'..)) => Some(Syntax::Xml),
        ('{', None | Some('"' | '}')) | ('[', None | Some('{' | '[' | ']' | '"')) => Some(Syntax::Json),
        _ => (is_lines(text) && text.contains("{\"")).then_some(Syntax::Json),
    }
}

/// Whether at least half of the first lines, of which there are several, look like whole values, and are not the
/// inside of one value.
fn is_lines(text: &str) -> bool {
    let lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    let lines: Vec<_> = lines.take(SAMPLE_LINES).collect();
    let is_whole = |line: &&&str| matches!(line.as_bytes(), [b'{', .., b'}'] | [b'[', .., b']']);
    let is_array = lines.first() == Some(&"[");
    lines.len() > 1 && !is_array && 2 * lines.iter().filter(is_whole).count() >= lines.len() && !spans_lines(text)
}

/// Whether the first value goes on past its line, and is well formed as far as the text goes.
fn spans_lines(text: &str) -> bool {
    let mut document = Document { text: text.into(), ..Document::new(Syntax::Json, false) };
    match parse::all(&mut document, 0) {
        Halt::Closed => document.raw(TOP).contains(['\n', '\r']),
        halt => matches!(halt, Halt::Starved),
    }
}

/// Settles how to read a file, and refuses one that is plainly something else.
pub(super) fn start(format: Format, input: &mut Input, settings: &Settings) -> Result<Start, ReadError> {
    let bytes = input.peek(SAMPLE_BYTES)?;
    let encoding = match Encoding::for_bom(bytes).map(|(marked, _)| marked).or(settings.encoding) {
        Some(encoding) => encoding,
        None => declared_encoding(bytes)?,
    };
    let (text, _) = encoding.decode_with_bom_removal(bytes);
    let text = text.trim_start();
    if text.is_empty() && bytes.len() < SAMPLE_BYTES {
        return Err(ReadError::new("the file is empty"));
    }
    let is_wide = text.chars().take(8).any(|character| character == '\0');
    let found = syntax(text).filter(|_| !is_wide);
    let syntax = match format {
        Format::Xml => Syntax::Xml,
        Format::Fhir => found.unwrap_or(Syntax::Json),
        _ => Syntax::Json,
    };
    let line_end = if text.contains('\r') && !text.contains('\n') { b'\r' } else { b'\n' };
    let start = Start { syntax, encoding, is_lines: syntax == Syntax::Json && is_lines(text), line_end };
    // Text that opens like this syntax is left to the parser, which says where it goes wrong.
    let may_be = text.starts_with(if syntax == Syntax::Xml { &['<'][..] } else { &['{', '['] }) && !is_wide;
    if found == Some(syntax) || may_be {
        return Ok(start);
    }
    // The reader of whatever it looks like knows the files that are nothing readable: archives, PDF, unmarked UTF-16.
    let guessed = Settings { encoding: settings.encoding, ..Settings::default() };
    let mut sample = Input::memory(bytes);
    let likely = Format::of(&mut sample, &guessed)?;
    match (likely == Format::Csv).then(|| crate::open(sample, &guessed, &[])).transpose()? {
        Some(table) if table.layout().headers.len() < 2 || text.contains(['{', '<']) => Ok(start),
        _ if likely == format => Ok(start),
        _ => Err(wrong_format(&format!("the file looks like {}, not {}", likely.name(), format.name()), likely)),
    }
}

pub(super) fn wrong_format(message: &str, likely: Format) -> ReadError {
    ReadError::new(message)
        .hint(format!("set `source.format: {}`, or check that this is the right file", likely.name()))
        .setting("format", likely.name())
}

/// What an XML declaration says, else UTF-8.
fn declared_encoding(bytes: &[u8]) -> Result<&'static Encoding, ReadError> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(512)]);
    let Ok(Event::Decl(declaration)) = Reader::from_str(start.trim_start()).read_event() else { return Ok(UTF_8) };
    let Some(Ok(label)) = declaration.encoding() else { return Ok(UTF_8) };
    // A declaration that reads as ASCII is not in UTF-16, whatever it says.
    Encoding::for_label_no_replacement(label.as_bytes()).map(Encoding::output_encoding).ok_or_else(|| {
        ReadError::new(format!("the file declares the encoding `{label}`, which is not known"))
            .hint("set `source.encoding`")
            .line(1)
    })
}
