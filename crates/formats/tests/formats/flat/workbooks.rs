use std::io::{Cursor, Write};

use fieldloom_formats::Header;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;

const RELATIONSHIP: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

fn archive(parts: &[(&str, String)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// A hidden sheet, then one with these rows. Styles 1 to 3 are a date, `00000` and a duration.
fn workbook(rows: &[String]) -> Vec<u8> {
    let link =
        |id, kind, target| format!(r#"<Relationship Id="{id}" Type="{RELATIONSHIP}/{kind}" Target="{target}"/>"#);
    let sheet = |rows: String| format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
    let sheets = r#"<sheet name="Old" state="hidden" r:id="a"/><sheet name="Roster" r:id="b"/>"#;
    let zeros = if rows.concat().contains(r#"s="2""#) { 164 } else { 0 };
    let styles = [0, 14, zeros, 46].map(|id| format!(r#"<xf numFmtId="{id}"/>"#)).concat();
    let links = link("a", "worksheet", "worksheets/a.xml") + &link("b", "worksheet", "worksheets/b.xml");
    archive(&[
        ("_rels/.rels", format!("<Relationships>{}</Relationships>", link("w", "officeDocument", "xl/workbook.xml"))),
        ("xl/workbook.xml", format!(r#"<workbook xmlns:r="{RELATIONSHIP}"><sheets>{sheets}</sheets></workbook>"#)),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
        (
            "xl/styles.xml",
            format!(
                r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs>{styles}</cellXfs></styleSheet>"#
            ),
        ),
        ("xl/worksheets/a.xml", sheet(String::new())),
        ("xl/worksheets/b.xml", sheet(rows.iter().map(|cells| format!("<row>{cells}</row>")).collect())),
    ])
}

fn text(value: &str) -> String {
    format!(r#"<c t="inlineStr"><is><t>{value}</t></is></c>"#)
}

fn number(value: &str, style: u8) -> String {
    format!(r#"<c s="{style}"><v>{value}</v></c>"#)
}

#[test]
fn cells_read_as_the_sheet_shows_them() {
    let (cells, shown): (Vec<_>, Vec<_>) = [
        (number("15", 0), "15"),
        (number("0.30000000000000004", 0), "0.3"),
        (number("1E-7", 0), "0.0000001"),
        (number("123456789012", 0), "123456789012"),
        (number("1.23456789012345E+18", 0), "1.23456789012345E+18"),
        (number("2134", 2), "02134"),
        (number("44197", 1), "2021-01-01"),
        (number("44197.999999999", 1), "2021-01-02"),
        (number("44197.5", 1), "2021-01-01T12:00:00"),
        (number("0.25", 1), "06:00:00"),
        (number("1.5", 3), "36:00:00"),
        (number("19870216", 1), "<the cell holds the spreadsheet error ########>"),
        (r#"<c t="b"><v>1</v></c>"#.into(), "true"),
        (r#"<c t="e"><v>#N/A</v></c>"#.into(), "<the cell holds the spreadsheet error #N/A>"),
        (text("#4"), "#4"),
        (text("=\"007\""), "=\"007\""),
        (text("a, \"b\"\nC:\\new"), "a, \"b\"\nC:\\new"),
    ]
    .into_iter()
    .unzip();
    let settings = Settings { header: Header::None, ..Settings::default() };
    assert_eq!(rows(workbook(&cells), &settings, &positions(1)), shown);
}

#[test]
fn a_formula_with_no_saved_result_is_an_error_cell() {
    let formulas = r#"<c><f>1+1</f><v>2</v></c><c t="str"><f>""</f><v></v></c><c><f>1+1</f><v/></c>"#;
    let settings = Settings { header: Header::None, ..Settings::default() };
    let read = rows(workbook(&[formulas.into()]), &settings, &positions(3));
    assert!(read[0].starts_with("2||<") && read[0].contains("never calculated"), "{read:?}");
}

#[test]
fn the_header_and_footer_go_by_the_sheets_rows() {
    let bytes = workbook(&[
        text("Two\nlines"),
        String::new(),
        text("id") + &text("name"),
        number("1", 0),
        text("Total\nrows") + &number("1", 0),
    ]);
    for header in [Header::Find, Header::Line(3)] {
        let settings = Settings { header, footer_lines: 1, ..Settings::default() };
        assert_eq!(rows(&bytes, &settings, &named(&["id", "name"])), ["1|-"]);
    }
    let layout = open(Input::stream(Cursor::new(bytes)), &Settings::default(), &[]).unwrap().layout();
    assert_eq!((layout.header_line, layout.sheet.unwrap(), layout.sheets.len()), (Some(3), "Roster".into(), 2));
}

#[test]
fn what_cannot_be_read_says_why() {
    let bytes = workbook(&[text("id")]);
    let settings = Settings { sheet: Some("Members".into()), ..Settings::default() };
    assert_eq!(offers(&refusal(&bytes, &settings, &[])), ["sheet: Old", "sheet: Roster"]);
    assert!(refusal(&bytes[..bytes.len() / 2], &settings, &[]).message.contains("cut short"));
    assert!(refusal(archive(&[("roster.csv", "id".into())]), &settings, &[]).message.contains("ZIP archive"));
}

#[test]
fn a_workbook_that_expands_too_far_is_refused_whatever_size_it_declares() {
    let mut bytes = workbook(&[text(&"x".repeat(17 << 20))]);
    assert!(refusal(&bytes, &Settings::default(), &[]).message.contains("200 times"));
    let last_entry = bytes.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
    bytes[last_entry + 24..][..4].copy_from_slice(&1000_u32.to_le_bytes());
    let message = refusal(&bytes, &Settings::default(), &[]).message;
    assert!(message.contains("damaged"), "{message}");
}
