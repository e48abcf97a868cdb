//! FHIR, JSON and XML.
#![allow(clippy::unwrap_used, clippy::panic)]

mod descriptions;
mod files;
mod paths;
mod properties;
mod references;

use bumpalo::Bump;
use fieldloom_formats::{
    Cell, Content, Input, Locator, NodeId, ReadError, Record, Selector, Settings, Tree, Usage, open, replay,
};

const STARTER: &str = include_str!("../../../../../public/examples/fhir-to-member/sample.json");

fn record(path: &str) -> Settings {
    Settings { record: Some(path.into()), ..Settings::default() }
}

/// A path that starts with `each ` is the scope of those after it.
fn selectors(paths: &[impl AsRef<str>]) -> Vec<Selector> {
    let selector = |path: &str| {
        let (path, usage) = path.strip_prefix("each ").map_or((path, Usage::Required), |path| (path, Usage::Each));
        Selector { name: path.into(), locator: Locator::Name(path.into()), usage }
    };
    paths.iter().map(|path| selector(path.as_ref())).collect()
}

fn values(tree: &dyn Tree, selector: usize, from: NodeId) -> Vec<String> {
    let (arena, mut cells) = (Bump::new(), Vec::new());
    tree.values(selector, from, &arena, &mut cells);
    let show = |cell: &Cell<'_>| match cell {
        Cell::Text(text) => text.trim().to_owned(),
        Cell::Error(message) => format!("<{message}>"),
        Cell::Absent | Cell::Null => String::new(),
    };
    cells.iter().map(show).collect()
}

fn nodes(tree: &dyn Tree, selector: usize, from: NodeId) -> Vec<NodeId> {
    let mut nodes = Vec::new();
    tree.nodes(selector, from, &mut nodes);
    nodes
}

fn show_from(tree: &dyn Tree, selectors: &[Selector], first: usize, from: NodeId) -> String {
    let mut shown = Vec::new();
    for (index, selector) in selectors.iter().enumerate().skip(first) {
        if selector.usage == Usage::Each {
            let item = |node| format!("({})", show_from(tree, selectors, index + 1, node));
            shown.push(nodes(tree, index, from).into_iter().map(item).collect());
            break;
        }
        shown.push(values(tree, index, from).join(","));
    }
    shown.join("|")
}

/// Each selector's values with `|` between selectors and an item of an `each` in parentheses, or `!` and the fault.
fn show(record: &Record<'_>, selectors: &[Selector]) -> String {
    match record.content {
        Content::Tree(tree) => show_from(tree, selectors, 0, tree.root()),
        Content::Broken(fault, _) => format!("!{}", fault.rule),
        Content::Row(_) => panic!("a nested file gave a row"),
    }
}

/// Every record, each also checked to read the same when replayed alone.
fn try_rows(bytes: impl AsRef<[u8]>, settings: &Settings, paths: &[&str]) -> Result<Vec<String>, ReadError> {
    let selectors = selectors(paths);
    let mut reader = open(Input::memory(bytes.as_ref()), settings, &selectors)?;
    let (format, mut rows) = (reader.layout().format, Vec::new());
    while let Some(record) = reader.next_record()? {
        let row = show(&record, &selectors);
        // The engine keeps these faults itself, as a reject's text cannot show them.
        if !["!encoding", "!truncated", "!size"].contains(&&*row) && rows.len() % 5000 < 100 {
            let context = record.origin.context();
            let mut again = replay(format, &context, &record.origin.raw(), settings, &selectors).unwrap();
            assert_eq!(show(&again.next_record().unwrap().unwrap(), &selectors), row, "in {context}");
            assert!(again.next_record().unwrap().is_none());
        }
        rows.push(row);
    }
    Ok(rows)
}

fn rows(bytes: impl AsRef<[u8]>, settings: &Settings, paths: &[&str]) -> Vec<String> {
    try_rows(bytes, settings, paths).unwrap()
}

/// What one path gives for a document's only record.
fn read(text: &str, path: &str) -> String {
    let [row] = rows(text, &Settings::default(), &[path]).try_into().unwrap();
    row
}

fn refusal(bytes: impl AsRef<[u8]>, settings: &Settings, paths: &[&str]) -> ReadError {
    try_rows(bytes, settings, paths).unwrap_err()
}

fn bundle(entries: &[(&str, &str)]) -> String {
    let entry = |(url, resource): &(&str, &str)| format!(r#"{{"fullUrl":"{url}","resource":{resource}}}"#);
    format!(r#"{{"resourceType":"Bundle","entry":[{}]}}"#, Vec::from_iter(entries.iter().map(entry)).join(",\n"))
}

const PATIENT_JSON: &str = r#"{"resourceType":"Patient","id":"p",
  "contained":[{"resourceType":"Organization","id":"o","name":"Larkspur"}],
  "extension":[{"url":"race","extension":[{"url":"text","valueString":"Mixed"}]},{"url":"age","valueAge":{"value":1.50}}],
  "name":[{"use":"maiden","family":"Devereux"},{"use":"official","family":"O'Hara & Co","given":["Ada","Rae"]},{"family":"Nick"}],
  "birthDate":"1974-12-25","_birthDate":{"extension":[{"url":"time","valueDateTime":"1974-12-25T14:35:00Z"}]},
  "_gender":{"extension":[{"url":"absent","valueCode":"masked"}]},
  "deceasedBoolean":false,"subscriberId":"S1","managingOrganization":{"reference":"\u0023o"}}"#;

const PATIENT_XML: &str = r##"<Patient xmlns="http://hl7.org/fhir"><id value="p"/>
  <contained><Organization><id value="o"/><name value="Larkspur"/></Organization></contained>
  <extension url="race"><extension url="text"><valueString value="Mixed"/></extension></extension>
  <extension url="age"><valueAge><value value="1.50"/></valueAge></extension>
  <name><use value="maiden"/><family value="Devereux"/></name>
  <name><use value="official"/><family value="O'Hara &amp; Co"/><given value="Ada"/><given value="Rae"/></name>
  <name><family value="Nick"/></name>
  <birthDate value="1974-12-25"><extension url="time"><valueDateTime value="1974-12-25T14:35:00Z"/></extension></birthDate>
  <gender><extension url="absent"><valueCode value="masked"/></extension></gender>
  <deceasedBoolean value="false"/><subscriberId value="S1"/>
  <managingOrganization><reference value="#o"/></managingOrganization></Patient>"##;

const ORDERS_JSON: &str = r#"{"batch":"B7","orders":[
  {"id":1,"Unit Price":1.10,"tags":["a",null,"b"],"lines":[{"type":"fee","n":2},{"type":"tax","n":3}]},
  null,
  {"id":2,"note":"\"\u00e9\ud83d\ude00\n!","grid":[[1,null,3]],"lines":[]}],"sender":{"name":"Acme"}}"#;

const ORDERS_XML: &str = r#"<?xml version="1.0"?><!-- start -->
<Batch xmlns="urn:a" xmlns:b="urn:b" id="B7"><Sender>Acme</Sender><Orders>
  <Order id="1"><b:Note>other</b:Note><Note>a &lt; <![CDATA[<b>]]>&#233;</Note><Line type="fee">2</Line><Line type="tax">3</Line></Order>
  <Order id="2"><Note>very <i>late</i></Note><first-name/></Order>
</Orders></Batch>
<!-- end -->"#;
