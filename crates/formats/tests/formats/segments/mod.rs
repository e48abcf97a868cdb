//! X12 and HL7v2.
#![allow(clippy::unwrap_used)]

mod described;
mod hl7;
mod paths;
mod properties;
mod x12;

use bumpalo::Bump;
use fieldloom_formats::{Cell, Content, Format, Input, Locator, NodeId, Reader, Selector, Settings, Tree, Usage, open};

const ENROLMENT: &str = include_str!("../../../../../public/examples/834-to-eligibility/sample.edi");
const CLAIMS: &str = include_str!("../../../../../public/examples/837p-to-claim/sample.edi");
const ADMISSIONS: &str = include_str!("../../../../../public/examples/adt-to-member/sample.hl7");
const CHARGES: &str = include_str!("../../../../../public/examples/dft-to-charge/sample.hl7");

fn settings(record: &str) -> Settings {
    Settings { record: (!record.is_empty()).then(|| record.into()), ..Settings::default() }
}

/// A query is a path, after any number of `each > `.
fn selectors(queries: &[&str]) -> Vec<Selector> {
    let selector = |path: &str, usage| Selector { name: path.into(), locator: Locator::Name(path.into()), usage };
    let steps = queries.iter().flat_map(|query| {
        let last = query.matches(" > ").count();
        query
            .split(" > ")
            .enumerate()
            .map(move |(at, path)| (path, if at < last { Usage::Each } else { Usage::Required }))
    });
    steps.map(|(path, usage)| selector(path, usage)).collect()
}

fn values(tree: &dyn Tree, selector: usize, from: NodeId) -> Vec<String> {
    let (arena, mut cells) = (Bump::new(), Vec::new());
    tree.values(selector, from, &arena, &mut cells);
    let shown = cells.iter().map(|cell| match cell {
        Cell::Absent => String::new(),
        Cell::Null => "null".into(),
        Cell::Text(text) => text.trim().into(),
        Cell::Error(_) => "error".into(),
    });
    shown.collect()
}

fn nodes(tree: &dyn Tree, selector: usize, from: NodeId) -> Vec<NodeId> {
    let mut nodes = Vec::new();
    tree.nodes(selector, from, &mut nodes);
    nodes
}

fn answer(tree: &dyn Tree, selector: usize, depth: usize, from: NodeId) -> String {
    if depth == 0 {
        return values(tree, selector, from).join(",");
    }
    let items = nodes(tree, selector, from).into_iter();
    items.map(|item| format!("({})", answer(tree, selector + 1, depth - 1, item))).collect()
}

/// The queries' answers with `|` between them, or `!rule` for a record that fails as a whole.
fn show(content: &Content<'_>, queries: &[&str]) -> String {
    let tree = match content {
        Content::Tree(tree) => *tree,
        Content::Broken(fault, _) => return format!("!{}", fault.rule),
        Content::Row(_) => unreachable!("segments are never flat"),
    };
    let mut next = 0;
    let answers = queries.iter().map(|query| {
        let depth = query.matches(" > ").count();
        next += depth + 1;
        answer(tree, next - depth - 1, depth, tree.root())
    });
    answers.collect::<Vec<_>>().join("|")
}

fn drain(reader: &mut dyn Reader, queries: &[&str]) -> Vec<String> {
    std::iter::from_fn(|| reader.next_record().unwrap().map(|record| show(&record.content, queries))).collect()
}

fn reader(text: impl AsRef<[u8]>, settings: &Settings, queries: &[&str]) -> Box<dyn Reader> {
    open(Input::memory(text.as_ref()), settings, &selectors(queries)).unwrap()
}

fn rows(text: impl AsRef<[u8]>, record: &str, queries: &[&str]) -> Vec<String> {
    drain(&mut *reader(text, &settings(record), queries), queries)
}

fn notices(text: &str) -> Vec<String> {
    let mut reader = reader(text, &Settings::default(), &[]);
    drain(&mut *reader, &[]);
    reader.take_notices().into_iter().map(|notice| notice.message).collect()
}

/// The error that opening or reading ends in, with its hint.
fn refusal(text: impl AsRef<[u8]>, format: Format, record: &str) -> String {
    let settings = Settings { format: Some(format), ..settings(record) };
    let read = open(Input::memory(text.as_ref()), &settings, &[]).and_then(|mut reader| {
        while reader.next_record()?.is_some() {}
        Ok(())
    });
    let error = read.unwrap_err();
    format!("{}; {}", error.message, error.hint.unwrap_or_default())
}

/// An interchange around segments that have white space between them.
fn interchange(set: &str, guide: &str, body: &str) -> String {
    let segments: Vec<_> = body.split_whitespace().collect();
    let header = ENROLMENT.lines().next().unwrap();
    let (body, count) = (segments.join("~"), segments.len() + 2);
    format!(
        "{header}GS*HC*A*B*20250106*0900*7*X*005010{guide}~ST*{set}*01~{body}~SE*{count}*01~GE*1*7~IEA*1*000000101~"
    )
}

/// A message of segments that have white space between them.
fn message(kind: &str, body: &str) -> String {
    let segments: String = body.split_whitespace().flat_map(|segment| [segment, "\r"]).collect();
    format!("MSH|^~\\&|A|B|||20250106||{kind}|7|T|2.5\r{segments}")
}

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}
