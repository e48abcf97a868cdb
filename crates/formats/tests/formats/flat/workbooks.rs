use std::io::{Cursor, Write};

use fieldloom_formats::Header;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;

const RELATIONSHIP: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const SHARED: &str = r#"<si/><si><t>Lee, Ann</t></si>
    <si><r><rPr><b/></rPr><t xml:space="preserve">山田 </t></r> <r><t>太郎</t></r><rPh><t>ヤマダ</t></rPh></si>"#;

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
    archive(&parts(rows))
}

fn parts(rows: &[String]) -> Vec<(&'static str, String)> {
    let link =
        |id, kind, target| format!(r#"<Relationship Id="{id}" Type="{RELATIONSHIP}/{kind}" Target="{target}"/>"#);
    let sheet = |rows: String| format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
    let sheets = r#"<sheet name="Old" state="hidden" r:id="a"/><sheet name="Roster" r:id="b"/>"#;
    let styles = [0, 14, 164, 46].map(|id| format!(r#"<xf numFmtId="{id}"/>"#)).concat();
    let links = link("a", "worksheet", "worksheets/a.xml") + &link("b", "worksheet", "worksheets/b.xml");
    vec![
        ("_rels/.rels", format!("<Relationships>{}</Relationships>", link("w", "officeDocument", "xl/workbook.xml"))),
        ("xl/workbook.xml", format!(r#"<workbook xmlns:r="{RELATIONSHIP}"><sheets>{sheets}</sheets></workbook>"#)),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
        (
            "xl/styles.xml",
            format!(
                r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs>{styles}</cellXfs></styleSheet>"#
            ),
        ),
        ("xl/sharedStrings.xml", format!("<sst>{SHARED}</sst>")),
        ("xl/worksheets/a.xml", sheet(String::new())),
        ("xl/worksheets/b.xml", sheet(rows.iter().map(|cells| format!("<row>{cells}</row>")).collect())),
    ]
}

/// The first three columns of a workbook, after some replacements in its XML.
fn edited(cells: &[String], edits: &[(&str, &str)]) -> Vec<String> {
    let settings = Settings { header: Header::None, ..Settings::default() };
    rows(edited_workbook(cells, edits), &settings, &positions(3))
}

fn edited_workbook(cells: &[String], edits: &[(&str, &str)]) -> Vec<u8> {
    let mut parts = parts(cells);
    for (from, to) in edits {
        assert!(parts.iter().any(|(_, xml)| xml.contains(from)), "{from}");
        parts.iter_mut().for_each(|(_, xml)| *xml = xml.replace(from, to));
    }
    archive(&parts)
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
        (number("2.134E3", 2), "02134"),
        (number("1234567", 2), "1234567"),
        (number("-2.5", 2), "-2.5"),
        (number("649.67999999999995", 0), "649.68"),
        (number(" 15.0 ", 0), "15"),
        (number("-0", 0), "0"),
        (number("59", 1), "1900-02-28"),
        (number("61", 1), "1900-03-01"),
        (number("2958465", 1), "9999-12-31"),
        (number("1E300", 1), "<the cell holds the spreadsheet error ########>"),
        (r#"<c t="d"><v>2021-01-01T00:00:00.000Z</v></c>"#.into(), "2021-01-01"),
        (r#"<c t="d"><v>10:10:09.99999999999787</v></c>"#.into(), "10:10:10"),
        (r#"<c t="d"><v>2021-01-01</v></c>"#.into(), "2021-01-01"),
        (r#"<c t="b"><v>false</v></c>"#.into(), "false"),
        (r#"<c t="s"><v>1</v></c>"#.into(), "Lee, Ann"),
        (r#"<c t="s"><v>2</v></c>"#.into(), "山田 太郎"),
        (r#"<c t="str"><f>A1&amp;"x"</f><v>a_x0009_b</v></c>"#.into(), "a\tb"),
        (text("&lt;&amp;amp;&#233;&#x1F600;"), "<&amp;é😀"),
        (text("a_x000D_\r\nb _x005F_x000D_ _xD83D__xDE00_ _x12_"), "a\r\nb _x000D_ 😀 _x12_"),
        (text("a<![CDATA[<b>&amp;]]><!-- > -->c"), "a<b>&amp;c"),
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
fn xlsxwriters_zero_is_no_result() {
    let cells = [r#"<c><f>1+1</f><v>0</v></c><c><f>1+1</f><v>2</v></c><c><v>0</v></c>"#.into()];
    assert_eq!(edited(&cells, &[]), ["0|2|0"]);
    let read = edited(&cells, &[("</sheets>", r#"</sheets><calcPr calcId="124519" fullCalcOnLoad="1"/>"#)]);
    assert!(read[0].contains("never calculated") && read[0].ends_with(">|2|0"), "{read:?}");
}

#[test]
fn a_number_format_decides_what_a_number_is() {
    for (code, shown) in [
        (r"000\-00\-0000", "000-04-4197"),
        (r"[$-409]d\-mmm\-yy;@", "2021-01-01"),
        ("YYYY-MM-DD HH:MM:SS.000", "2021-01-01"),
        ("[hh]:mm", "1060728:00:00"),
        ("[Red]General&quot; days&quot;", "44197"),
        ("0.00 USD", "44197"),
        ("0.00E+00", "44197"),
    ] {
        assert_eq!(edited(&[number("44197", 2)], &[("00000", code)]), [format!("{shown}|-|-")], "{code}");
    }
}

#[test]
fn each_writers_spelling_reads_the_same() {
    let cells = [number("44197", 1) + r#"<c t="s"><v>1</v></c>"# + &text("x")];
    let spellings: [&[(&str, &str)]; _] = [
        &[("<", "<x:"), ("<x:/", "</x:")],
        &[("\"", "'"), ("=", " = "), ("><", ">\r\n  <")],
        &[("<worksheet>", "\u{feff}<?xml version='1.0'?><!-- <row> --><worksheet a='/>'>")],
        &[(RELATIONSHIP, "http://purl.oclc.org/ooxml/officeDocument/relationships")],
        &[("worksheets/b", "/XL/Worksheets/B"), ("worksheets/a", "../xl/worksheets/a")],
        &[(r#"<c t="s">"#, r#"<c t="s" xmlns:r="u" r="B1">"#), ("</row>", "<extLst><c/></extLst></row><row/>")],
        &[("<sheets>", r#"<workbookPr date1904="true"/><sheets>"#), ("44197", "42735")],
        &[(r#"<xf numFmtId="0"/>"#, "<Alternate><Choice><xf/></Choice><Fallback><xf/></Fallback></Alternate>")],
    ];
    for edits in spellings {
        assert_eq!(edited(&cells, edits), ["2021-01-01|Lee, Ann|x"], "{edits:?}");
    }
}

#[test]
fn cells_keep_their_columns_in_sparse_rows() {
    let cells = [r#"<c r="B1"><v>1</v></c><c><v>2</v></c>"#.into(), r#"<c s="1"/><c/><c><v>3</v></c>"#.into()];
    assert_eq!(edited(&cells, &[]), ["|1|2", "||3"]);
}

#[test]
fn a_sheet_reads_the_same_wherever_its_chunks_end() {
    let row = text("a<![CDATA[>]]>&amp;<!-- > -->é") + r#"<c s='1'/><c t="s"><v>1</v></c>"#;
    let cells = [row];
    for shift in 0..160 {
        let padding = " ".repeat(64 * 1024 - shift);
        assert_eq!(edited(&cells, &[("<sheetData>", &format!("<sheetData>{padding}"))]), ["a>&é||Lee, Ann"], "{shift}");
    }
}

#[test]
fn a_damaged_sheet_is_refused_and_not_cut_short() {
    for edit in [
        ("</sheetData></worksheet>", ""),
        ("</row>", "</row></row>"),
        ("<v>1<", "<v>9<"),
        ("<c t", r#"<c r="XFE1" t"#),
        ("<c t", r#"<c r="B1"><v>1</v></c><c r="A1" t"#),
    ] {
        let bytes = edited_workbook(&[r#"<c t="s"><v>1</v></c>"#.into()], &[edit]);
        assert!(refusal(bytes, &Settings::default(), &[]).message.contains("damaged"), "{edit:?}");
    }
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
