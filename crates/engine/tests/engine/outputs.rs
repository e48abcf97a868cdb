//! The CSV and XML writers, read back by other parsers.

use crate::cells::written;

const ONE_FIELD: &str = "
source: {format: CSV, fields: [{name: c1, trim: false}]}
target: {title: t}
mappings: [{target: v, source: c1}]
";

const NESTED: &str = "
target: {title: person}
mappings:
  - {target: id, source: c1}
  - {target: home.city, source: c2}
  - {target: 'phones[0].number', source: c3}
  - {target: tags, source: c4, transform: {split: ;}}
  - {target: 'grid[0]', source: c4, transform: {split: ;}}
  - {target: gone, value: null}
  - {target: '2nd <name>', source: c1, transform: parseNumber}
";

fn csv_cells(text: &str) -> Vec<Vec<String>> {
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    reader.into_records().map(|row| row.unwrap().iter().map(String::from).collect()).collect()
}

fn one_field(format: &str, value: &str) -> String {
    written(&format!("{ONE_FIELD}output: {{format: {format}}}"), &[&[value]])
}

#[test]
fn csv_has_a_column_for_each_target() {
    let output = written(&format!("{NESTED}output: {{format: CSV}}"), &[&["-1.50", "Salem, MA", "", "a;b"]]);
    let header = "id,home.city,phones[0].number,tags,grid[0],gone,2nd <name>";
    assert_eq!(output, format!("{header}\n-1.50,\"Salem, MA\",,{0},{0},\"\",-1.50\n", r#""[""a"",""b""]""#));
}

#[test]
fn csv_runs_no_formula_and_changes_nothing_else() {
    for formula in ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "\r\n-A1", "＝1", "=\"a\"&B1"] {
        assert_eq!(csv_cells(&one_field("CSV", formula))[1], [format!("'{formula}")]);
    }
    for text in ["-12.50", "+15550100142", "-1,234.5", "-", "a=b", "say \"hi\"", "two\r\nlines", " padded ", "a;=1", ""]
    {
        assert_eq!(csv_cells(&one_field("CSV", text))[1], [text]);
    }
    assert_eq!(one_field("CSV", "a;=1"), "v\n\"a;=1\"\n");
    assert!(
        written("{target: {title: t}, mappings: [{target: =x, source: c1}], output: {format: CSV}}", &[&["1"]])
            .starts_with("\"'=x\"")
    );
}

#[test]
fn csv_gives_each_part_of_the_envelope_a_column() {
    let mapping = "
target: {title: t}
mappings: [{target: headers, source: c1, transform: parseNumber}]
output: {format: CSV, onInvalid: accept, headers: {vendor: acme}, collections: [a]}";
    let rows = csv_cells(&written(mapping, &[&["1"], &["x"]]));
    assert_eq!(rows[0], ["headers", "headers_2", "collections", "failures"]);
    assert_eq!(rows[1], ["1", r#"{"vendor":"acme"}"#, r#"["a"]"#, ""]);
    assert!(rows[2][0].is_empty() && rows[2][3].contains("is not a number"));
}

#[test]
fn xml_nests_objects_and_repeats_lists() {
    let output =
        written(&format!("{NESTED}output: {{format: XML, namespace: 'urn:a&\"b'}}"), &[&["7", "Salem", "555", "a;b"]]);
    let document = roxmltree::Document::parse(&output).unwrap();
    assert!(document.root_element().has_tag_name(("urn:a&\"b", "rows")));
    let name = "_x0032_nd_x0020__x003C_name_x003E_";
    let row = format!(
        "<person><id>7</id><home><city>Salem</city></home><phones><number>555</number></phones><tags>a</tags>\
         <tags>b</tags><grid><item>a</item><item>b</item></grid><gone xsi:nil=\"true\"/><{name}>7</{name}></person>"
    );
    assert_eq!(output.lines().nth(2), Some(row.as_str()));
}

#[test]
fn xml_keeps_every_value_that_it_can_hold() {
    for text in ["<a href=\"x\">&amp;</a>", "]]>", "a\r\nb\tc", " é😀\u{fffd} "] {
        let output = one_field("XML", text);
        let document = roxmltree::Document::parse(&output).unwrap();
        assert_eq!(document.descendants().find(|node| node.has_tag_name("v")).unwrap().text(), Some(text));
    }
}

#[test]
fn xml_fails_a_value_that_it_cannot_hold_and_stays_well_formed() {
    for text in ["bell\u{7}", "\u{ffff}"] {
        let output = written(
            &format!("{ONE_FIELD}output: {{format: XML, onInvalid: accept, rawtext: true, provenance: fine}}"),
            &[&[text]],
        );
        let document = roxmltree::Document::parse(&output).unwrap();
        let text_of = |name| document.descendants().find(|node| node.has_tag_name(name)).and_then(|node| node.text());
        assert_eq!((text_of("instance"), text_of("row")), (None, Some("1")));
        assert!(text_of("message").unwrap().contains("XML forbids") && text_of("c1").unwrap().contains('\u{fffd}'));
    }
}
