use fieldloom_formats::{Encoding, Format, Input, Settings, record_choices};

use super::*;

pub const ORDERS: &str = "PID|1||P1 NTE|||patient ORC|RE|O1 OBR|1 OBX|1||A||5 NTE|||first OBX|2||B||6 ZXT|own SPM|1|S1
    OBR|2 OBX|1||A||7 PID|2||P2 OBR|3 OBX|1||C||8";
const NAMES: [&str; 3] = ["PID-5.2", "PID-3[5=MR].1", "IN1-36"];

#[test]
fn paths_choose_repetitions_and_parts() {
    let text = message("ADT^A01", "PID|1||1^^^H&2.1^AN~2^^^K^MR||Doe&van^Jo");
    let queries =
        ["PID-3", "PID-3[2].4", "PID-3[5=MR|SS].1", "PID-3[*].5", "PID-3.4.2", "PID-5", "PID-3[4.2=2.1]", "PID-30"];
    assert_eq!(rows(&text, "", &queries), ["1|K|2|AN,MR|2.1|Doe|1|"]);
    let queries = ["PID-3[*] > PID-3.5", "PID-3[*] > PID-3[*].1", "PID-3[*] > PID-3[5=MR].1", "PID-3[*] > PID-5.2"];
    assert_eq!(rows(&text, "", &queries), ["(AN)(MR)|(1)(2)|()(2)|(Jo)(Jo)"]);
    assert_eq!(rows(&text, "", &["MSH-1", "MSH-2", "MSH-3", "MSH-9.2"]), ["||^~\\&|A|A01"]);
}

#[test]
fn a_result_inherits_from_its_own_order_and_patient() {
    let text = message("ORU^R01", ORDERS);
    assert_eq!(
        rows(&text, "OBX", &["OBX-5", "PID-3", "ORC-2", "OBR-1", "SPM-2", "ZXT-1", "OBX[3=A]-5", "NTE-3"]),
        ["5|P1|O1|1|S1||5|first", "6|P1|O1|1|S1|own||patient", "7|P1||2|||7|patient", "8|P2||3||||"]
    );
    assert_eq!(
        rows(&text, "", &["OBR > OBX-5", "OBX[2]-5", "OBX[2] > OBX[2]-5", "OBR[1=2]/OBX-5"]),
        ["(5,6)(7)(8)|6|(6)|7"]
    );
    let specimen_first = message("OUL^R22", "PID|1 SPM|1|S1 OBR|1 ORC|RE|O1 OBX|1 SPM|2|S2 OBR|2 OBX|1");
    assert_eq!(rows(specimen_first, "OBX", &["SPM-2", "OBR-1", "ORC-2"]), ["S1|1|O1", "S2|2|"]);
}

#[test]
fn a_charge_has_what_follows_it_and_reaches_insurance_through_its_patient() {
    let text = message("DFT^P03", "PID|1 PV1|1|O OBR|9 FT1|1 DG1|1||A FT1|2 IN1|1|X IN2|Y PID|2 FT1|3");
    let queries = ["DG1-3", "PV1-2", "IN1-2", "PID/IN1-2", "PID/IN1 > IN2-1", "OBR-1"];
    assert_eq!(rows(text, "FT1", &queries), ["A|O||X|(Y)|", "|O|X|X|(Y)|", "|||||"]);
}

#[test]
fn escapes_are_undone_after_splitting() {
    let cases = [
        (r"a\F\b\S\c\T\d\R\e\E\f", r"a|b^c&d~e\f"),
        (r"\H\a\N\\.br\b", "a\nb"),
        (r"\XC3\\XA9\t\XC3A9\", "été"),
        (r"C:\temp\new\T\", r"C:\temp\new&"),
        (r"\XE9\", "error"),
    ];
    for (written, meant) in cases {
        assert_eq!(rows(message("ORU", &format!("NTE|{written}")), "", &["NTE-1"]), [meant]);
    }
    assert_eq!(rows(message("ORU", r"OBX|a\T\b|5"), "", &["OBX[1=a&b]-2"]), ["5"]);
}

#[test]
fn a_null_stands_for_every_part_below_it() {
    let queries = ["PID-1.3", "PID-1[7=H].3", "PID-2.1.2", "PID-2.2", "PID-3"];
    assert_eq!(rows(message("ADT", r#"PID|""|""^x|"#), "", &queries), ["null|null|null|x|"]);
}

#[test]
fn each_message_has_its_own_delimiters_and_character_set() {
    let mut bytes = b"MSH^~|\\&^^^^^^^ADT^1^T^2.5^^^^^^8859/1\rPID^Ren\xe9~a\\F\\b\r".to_vec();
    bytes.extend("MSH|^~&\rPID|René&x^c\r".as_bytes());
    bytes.extend(b"MSH|^~\\&\rPID|Ren\xe9\r");
    assert_eq!(rows(&bytes, "", &["PID-1", "PID-1.2"]), ["René|a^b", "René|c", "!encoding"]);
    let named = Settings { encoding: Encoding::for_label(b"latin1"), ..Settings::default() };
    assert_eq!(drain(&mut *reader(&bytes, &named, &["PID-1"]), &["PID-1"])[2], "René");
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_rows() {
    let clean = rows(ADMISSIONS, "", &NAMES);
    assert_eq!((clean.len(), &*clean[0]), (14, "Marisol|M70010|S48100"));
    let forms = [
        ADMISSIONS.replace('\n', "\r"),
        ADMISSIONS.replace('\n', "\r\n\r\n  "),
        ADMISSIONS.replace("MSH|", "\u{feff}MSH|"),
        ADMISSIONS.replace("\nMSH|", "MSH|"),
        ADMISSIONS.replace("\nMSH|", "\0\0MSH|"),
        ADMISSIONS.replace('\n', "\r").replace("MSH|", "\x1c\r\x0bMSH|") + "\x1c\r",
        format!("Export of 6 January\n{ADMISSIONS}\x0b\r\n\x1a"),
        format!("FHS|^~\\&\nBHS|^~\\&\n{ADMISSIONS}BTS|14\nFTS|1"),
    ];
    for form in forms {
        assert_eq!(rows(&form, "", &NAMES), clean, "{form}");
    }
    assert_eq!(rows(utf16(ADMISSIONS), "", &NAMES), clean);
}

#[test]
fn a_line_break_in_a_value_is_kept_or_fails_the_message() {
    assert_eq!(rows("MSH|^~\\&\rNTE|one\ntwo|x\r", "", &["NTE-1", "NTE-2"]), ["one\ntwo|x"]);
    assert_eq!(rows("MSH|^~\\&\nNTE|one\ntwo|x\nMSH|^~\\&\nNTE|ok", "", &["NTE-1"]), ["!syntax", "ok"]);
}

#[test]
fn what_is_never_closed_or_never_opened_fails_a_record() {
    let one = message("ADT", "PID|1");
    let cases = [
        (format!("BHS|^~\\&\r{one}{one}"), "1 !truncated"),
        (format!("FHS|^~\\&\rBHS|^~\\&\r{one}BTS|1\r"), "1 !truncated"),
        (format!("\x0b{one}\x1c\r\x0b{one}"), "1 !truncated"),
        (format!("\x0b{one}\x0b{one}\x1c\r"), "!truncated 1"),
        (format!("{one}MSH|^~\\&|A"), "1 !truncated"),
        (format!("PID|0|x\r{one}"), "!syntax 1"),
    ];
    for (text, expected) in cases {
        assert_eq!(rows(&text, "PID", &["PID-1"]).join(" "), expected, "{text:?}");
    }
    assert_eq!(rows(format!("BHS|^~\\&\r{one}"), "FT1", &[]), ["!truncated"]);
}

#[test]
fn batches_are_counted_and_can_be_read() {
    let text = format!("FHS|^~\\&\rBHS#^~\\&#SENDER\r{}BTS#2\rFTS|3\r", message("ADT", "PID|1"));
    assert_eq!(rows(&text, "PID", &["BHS-3"]), ["SENDER"]);
    assert_eq!(
        notices(&text),
        ["BTS-1 says 2 messages, and the batch has 1", "FTS-1 says 3 batches, and the file has 1"]
    );
}

#[test]
fn rows_know_their_lines() {
    let mut reader = reader(format!("\n\n{}", message("ORU", ORDERS).replace('\r', "\r\n")), &settings("OBR"), &[]);
    let lines: Vec<_> = std::iter::from_fn(|| reader.next_record().unwrap().map(|record| record.line)).collect();
    assert_eq!(lines, [7, 13, 16]);
}

#[test]
fn refusals_say_what_to_change() {
    assert!(refusal(CHARGES, Format::Hl7, "2300").contains("FT1"));
    assert!(refusal(CLAIMS, Format::Hl7, "").contains("not HL7v2"));
    assert!(refusal("", Format::Hl7, "").contains("empty"));
}

#[test]
fn the_suggested_record_follows_the_kind_of_message() {
    let merge = message("ADT^A40", "PID|1 PID|2");
    for (text, record, count) in [(CHARGES, "FT1", 15), (ADMISSIONS, "MSH", 14), (&merge, "PID", 2)] {
        let choices = record_choices(Input::memory(text), &Settings::default()).unwrap();
        let suggested: Vec<_> =
            choices.iter().filter(|it| it.suggested).map(|it| (it.record.as_deref(), it.rows)).collect();
        assert_eq!(suggested, [(Some(record), count)]);
    }
}
