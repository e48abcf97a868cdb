use std::cell::Cell;
use std::io::Read;
use std::rc::Rc;

use fieldloom_formats::{Encoding, Format};

use super::*;

fn format(format: Format) -> Settings {
    Settings { format: Some(format), ..Settings::default() }
}

#[test]
fn the_format_is_told_from_the_start() {
    for (text, expected) in [
        (PATIENT_JSON, Format::Fhir),
        (PATIENT_XML, Format::Fhir),
        (r#"{"entry":[{"resource":{"id":"cut"#, Format::Fhir),
        (r#"{"data":[{"resourceType":"Patient"}]}"#, Format::Json),
        (ORDERS_JSON, Format::Json),
        (ORDERS_XML, Format::Xml),
        ("[id],[name]\n1,a\n", Format::Csv),
    ] {
        assert_eq!(Format::of(&mut Input::memory(text), &Settings::default()), Ok(expected), "{text}");
    }
}

#[test]
fn a_file_of_another_kind_is_named() {
    assert_eq!(refusal(ORDERS_JSON, &format(Format::Fhir), &[]).settings[0].value, "JSON");
    assert_eq!(refusal(ORDERS_XML, &format(Format::Json), &[]).settings[0].value, "XML");
    assert_eq!(refusal("id,name\n1,a\n", &format(Format::Json), &[]).settings[0].value, "CSV");
    assert!(refusal(b"\x1f\x8b\x08\0\0", &format(Format::Json), &[]).message.contains("gzip"));
    assert_eq!(refusal(STARTER, &Settings::default(), &[]).settings[0].key, "record");
}

#[test]
fn a_broken_line_fails_alone() {
    let text = b"{\"a\":\n{\"a\":1}\r\n\n{\"a\":02}\n{\"a\":2}}\n{\"a\":\"\xe9\"}\n[{\"a\":3},{\"a\":4}]\n{\"a\":5";
    let expected = ["!syntax", "1", "!syntax", "!syntax", "!encoding", "3", "4", "!truncated"];
    assert_eq!(rows(text, &Settings::default(), &["a"]), expected);
}

#[test]
fn a_document_cut_anywhere_is_refused() {
    let xml = ORDERS_XML.trim_end_matches("\n<!-- end -->");
    for (text, kind, path) in [(ORDERS_JSON, Format::Json, "orders"), (xml, Format::Xml, "Batch.Orders.Order")] {
        for end in 0..text.len() {
            let settings = Settings { format: Some(kind), ..record(path) };
            assert!(try_rows(&text.as_bytes()[..end], &settings, &["id"]).is_err(), "cut at {end}");
        }
    }
}

#[test]
fn a_malformed_document_is_refused_with_its_place() {
    let error = refusal("[\n{\"a\":1},\n{\"a\" 2}\n]", &Settings::default(), &[]);
    assert_eq!(error.to_string(), "line 3: not valid JSON at column 6: a `:` should follow the key");
    let error = refusal("<a>\n<b></a>", &Settings::default(), &[]);
    assert_eq!(error.to_string(), "line 2: not valid XML at column 4: `</b>` should come before this end tag");
}

#[test]
fn encodings_come_from_the_mark_the_setting_or_the_declaration() {
    let wide: Vec<_> = "\u{feff}{\"a\":\"é\"}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin = Settings { encoding: Encoding::for_label(b"latin1"), ..Settings::default() };
    assert_eq!(rows(wide, &latin, &["a"]), ["é"]);
    assert_eq!(rows(b"{\"a\":\"\xe9\"}", &latin, &["a"]), ["é"]);
    assert_eq!(rows(b"<?xml version='1.0' encoding='ISO-8859-1'?><r a='\xe9'/>", &Settings::default(), &["@a"]), ["é"]);
    assert_eq!(rows(b"[{\"a\":\"\xe9\"},{\"a\":1}]", &Settings::default(), &["a"]), ["!encoding", "1"]);
}

#[test]
fn a_dtd_is_never_expanded() {
    let text =
        r#"<!DOCTYPE r [<!ENTITY x "inner>"><!ENTITY y SYSTEM "other.txt">]><r><a>&x;</a><b c="&y;"/><d>1</d></r>"#;
    assert!(read(text, "a").contains("never expanded"));
    assert!(read(text, "b.@c").contains("never expanded"));
    assert_eq!(read(text, "d"), "1");
}

#[test]
fn nesting_and_size_are_limited() {
    assert_eq!(read(&format!("{}1{}", "{\"a\":".repeat(256), "}".repeat(256)), "descendants().last()"), "1");
    assert!(refusal("[".repeat(100_000), &format(Format::Json), &[]).message.contains("256 levels"));
    assert!(refusal("<a>".repeat(100_000), &format(Format::Xml), &[]).message.contains("256 levels"));
    let endless = Input::stream(b"{\"a\":\"".chain(std::io::repeat(b'x')));
    assert!(open(endless, &Settings::default(), &[]).err().unwrap().message.contains("64 MB"));
}

struct Counted(std::io::Cursor<String>, Rc<Cell<usize>>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer).inspect(|read| self.1.set(self.1.get() + read))
    }
}

#[test]
fn a_large_document_is_read_a_part_at_a_time() {
    const ROWS: usize = 6000;
    let pad = "x".repeat(1000);
    for (start, item, between, end, path) in [
        ("[", r#"{"id":"N","pad":"P"}"#, ",\n", "]", None),
        (r#"{"other":[1],"a":{"rows":["#, r#"{"id":N,"pad":["P"]}"#, ",\n", r#"]},"z":1}"#, Some("a.rows")),
        (
            r#"{"entry":["#,
            r#"{"resource":{"id":"N","pad":"P","resourceType":"Patient"}}"#,
            ",\n",
            r#"],"resourceType":"Bundle"}"#,
            None,
        ),
        ("<p:a xmlns:p='u'><b>", "<p:c><pad>P</pad><id>N</id></p:c>", "\n", "</b></p:a>", Some("a.b.q:c")),
        (
            "<Bundle xmlns='http://hl7.org/fhir'>",
            "<entry><resource><Claim><pad value='P'/><id value='N'/></Claim></resource></entry>",
            "\n",
            "</Bundle>",
            None,
        ),
    ] {
        let items: Vec<_> = (1..=ROWS)
            .map(|n| {
                item.replace('N', &n.to_string())
                    .replace("P\"", &format!("{pad}\""))
                    .replace("P<", &format!("{pad}<"))
                    .replace("P'", &format!("{pad}'"))
            })
            .collect();
        let (text, taken) = ([start, &items.join(between), end].concat(), Rc::new(Cell::new(0)));
        let settings = Settings {
            record: path.map(Into::into),
            namespaces: vec![("q".into(), "u".into())],
            ..Settings::default()
        };
        assert_eq!(rows(&text, &settings, &["id"]).len(), ROWS, "{start}");

        let (input, ids) = (Input::stream(Counted(std::io::Cursor::new(text), taken.clone())), selectors(&["id"]));
        let mut reader = open(input, &settings, &ids).unwrap();
        for n in 1..=ROWS {
            let record = reader.next_record().unwrap().unwrap();
            assert_eq!((show(&record, &ids), record.line), (n.to_string(), n as u64), "{start}");
            assert!(taken.get() < (n * 1100).max(4 << 20) + (256 << 10), "{start}");
        }
    }
}
