use fieldloom_formats::{Encoding, Format, Input, Settings, record_choices};

use super::*;

pub const FAMILY: &str = "HL*1**20*1 NM1*85*2*CLINIC HL*2*1*22*1 SBR*P NM1*IL*1*PARENT DMG*D8*19700101 NM1*PR*2*PAYER
    CLM*A*5 REF*D9*FIRST HI*ABK:J1*ABF:J2 NM1*82*1*DOC LX*1 SV1*HC:1*2 NM1*82*1*LOCUM LX*2 SV1*HC:2*3
    HL*3*2*23*0 PAT*19 NM1*QC*1*CHILD CLM*B*7 SBR*S NM1*IL*1*OTHER NM1*PR*2*SECOND LX*1 SV1*HC:3*7
    HL*4*1*22*0 SBR*T NM1*IL*1*SINGLE CLM*C*9";
pub const BENEFITS: &str = "HL*1**20*1 NM1*PR*2*PAYER HL*2*1*21*1 NM1*1P*2*CLINIC
    HL*3*2*22*1 NM1*IL*1*HOLDER HL*4*3*23*0 NM1*03*1*CHILD EB*1**1^33 LS*2120 NM1*P3*1*DOC LE*2120
    HL*5*2*22*1 NM1*IL*1*COVERED EB*B HL*6*5*23*0 NM1*03*1*SPOUSE HL*7*2*22*0 NM1*IL*1*ALONE";
pub const PAYMENT: &str =
    "BPR*I*5 N1*PR*PAYER CLP*A NM1*QC*1*ONE SVC*HC:1 CAS*CO*45*2 CAS*PR*1*3 CLP*B PLB*X*2025*L6*1";
const NAMES: [&str; 2] = ["2100A/NM1-4", "2100A/DMG-2"];

#[test]
fn a_claim_inherits_from_its_own_subscriber_and_patient() {
    let queries = ["CLM01", "2010BA/NM1-3", "patient/NM103", "patient/DMG-2", "2010BB/NM1-3", "SBR-1", "2300/REF-2"];
    assert_eq!(
        rows(interchange("837", "X222", FAMILY), "", &queries),
        ["A|PARENT|PARENT|19700101|PAYER|P|FIRST", "B|PARENT|CHILD||PAYER|P|", "C|SINGLE|SINGLE|||T|"]
    );
}

#[test]
fn a_line_sees_its_claim_and_no_other_line() {
    let (text, queries) = (interchange("837", "X222", FAMILY), ["SV101-2", "2420/NM1-3", "2310B/NM1-3", "HI-*.2"]);
    assert_eq!(rows(&text, "2400", &queries), ["1|LOCUM|DOC|J1,J2", "2||DOC|J1,J2", "3|||"]);
    assert_eq!(rows(&text, "", &["2400 > 2420A/NM1-3", "2400[2]/SV1-2", "SV1-2"]), ["(LOCUM)()|3|", "()||", "||"]);
    assert_eq!(
        rows(&text, "ST", &["2300 > patient/NM1-3", "2300 > 2400 > CLM-1"]),
        ["(PARENT)(CHILD)(SINGLE)|((A)(A))((B))()"]
    );
    assert_eq!(rows(&text, "2000C", &["2300/REF-2"]), [""]);
}

#[test]
fn the_guide_decides_the_letters() {
    for (guide, letter) in [("X222", "2310B"), ("X223", "2310D"), ("X224", "2310B"), ("", "2310B")] {
        assert_eq!(rows(interchange("837", guide, FAMILY), "", &[&format!("{letter}/NM1-3")])[0], "DOC");
    }
}

#[test]
fn a_members_loops_keep_their_segments_apart() {
    let body = "INS*Y NM1*74*1*NEW DMG*D8*2 NM1*70*1*OLD DMG*D8*1 NM1*P5*1*ODD HD*1**HLT DTP*348*D8*3 LX*1 NM1*P3*1*DOC
        HD*1**VIS DTP*348*D8*4 LS*2700 LX*1 N1*75*KIND LE*2700 INS*N";
    let queries = ["2100A/NM1-3", "2100A/DMG-2", "2300[HD-3=VIS]/DTP[1=348]-3", "2310/NM1-3", "2700 > 2750/N1-2"];
    assert_eq!(rows(interchange("834", "X220", body), "", &queries), ["NEW|2|4|DOC|(KIND)", "||||"]);
}

#[test]
fn a_subscriber_with_dependents_is_a_row_only_with_benefits() {
    let queries = ["patient/NM1-3", "2100C/NM1-3", "2110 > EB-3[*]", "2120/NM1-3"];
    assert_eq!(
        rows(interchange("271", "X279", BENEFITS), "", &queries),
        ["CHILD|HOLDER|(1,33)|DOC", "COVERED|COVERED|()|", "SPOUSE|COVERED||", "ALONE|ALONE||"]
    );
}

#[test]
fn a_payment_needs_no_lx_and_keeps_plb_out_of_claims() {
    let text = interchange("835", "X221", PAYMENT);
    assert_eq!(rows(&text, "", &["CLP-1", "PLB-4", "2110/CAS > CAS[1=PR]-3"]), ["A||()(3)", "B||"]);
    assert_eq!(rows(&text, "ST", &["PLB-4", "2100/CLP-1"]), ["1|A,B"]);
}

#[test]
fn in_other_sets_a_segment_starts_each_row() {
    let text = interchange("214", "", "N9*PO*1 N9*PO*2 LX*1 AT7*X LX*2");
    assert_eq!(rows(&text, "LX", &["LX-1", "AT7-1", "N9[2]-2"]), ["1|X|2", "2||2"]);
    assert_eq!(rows(&text, "", &["LX-1"]), ["1,2"]);
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_rows() {
    let (clean, line) = (rows(ENROLMENT, "", &NAMES), ENROLMENT.replace('\n', ""));
    assert_eq!(clean[0], "MARISOL|19870216");
    let mut forms = vec![
        ENROLMENT.replace('\n', "\r\n   "),
        ENROLMENT.replace("~\n", "\r\n"),
        ENROLMENT.replacen("*          *ZZ", "*PASS~WORD *ZZ", 1),
        ENROLMENT.replace('~', "…").replace('*', "§"),
        ENROLMENT.replace('~', "\x1c").replace('*', "\x1d"),
        format!("\u{feff}From the VISA desk\n\n{ENROLMENT}End of mailbox\n\x1a"),
        ENROLMENT.trim_end_matches(['~', '\n']).into(),
        ENROLMENT[ENROLMENT.find("ST*").unwrap()..ENROLMENT.find("GE*1").unwrap()].into(),
    ];
    forms.extend([1, 35, 80, 105].map(|width| {
        line.as_bytes().chunks(width).map(|chunk| str::from_utf8(chunk).unwrap()).collect::<Vec<_>>().join("\r\n")
    }));
    for form in forms {
        assert_eq!(rows(&form, "", &NAMES), clean, "{form}");
    }
    assert_eq!(rows(utf16(ENROLMENT), "", &NAMES), clean);
    let two = format!("{ENROLMENT}{}", ENROLMENT.replace('*', "|").replace('~', "!"));
    assert_eq!(rows(two, "", &NAMES), [clean.clone(), clean].concat());
}

#[test]
fn a_letter_in_isa11_separates_nothing() {
    let text = interchange("271", "X279", BENEFITS).replacen('^', "U", 1);
    assert_eq!(rows(text, "2110", &["patient/NM1-3", "EB-3[*]", "ISA-16", "2100A/NM1-1"])[0], "CHILD|1^33|:|PR");
}

#[test]
fn unsound_text_fails_only_the_rows_that_hold_or_inherit_it() {
    let latin = |name: &str| {
        let text = interchange("837", "X222", FAMILY).replace(name, "\x01");
        text.bytes().map(|byte| if byte == 1 { 0xc9 } else { byte }).collect::<Vec<_>>()
    };
    assert_eq!(rows(latin("LOCUM"), "", &["CLM-1"]), ["!encoding", "B", "C"]);
    assert_eq!(rows(latin("PARENT"), "", &["CLM-1"]), ["!encoding", "!encoding", "C"]);
    let named = Settings { encoding: Encoding::for_label(b"latin1"), ..Settings::default() };
    assert_eq!(drain(&mut *reader(latin("PARENT"), &named, &["patient/NM1-3"]), &["patient/NM1-3"])[0], "É");
    let split = interchange("837", "X222", FAMILY).replace("CHILD", "CH~ild");
    assert_eq!(rows(split, "", &["CLM-1"]), ["A", "!syntax", "C"]);
}

#[test]
fn a_missing_trailer_or_header_fails_a_record() {
    let text = interchange("834", "X220", "INS*A INS*B");
    assert_eq!(
        rows(format!("{}{text}", &text[..text.find("SE*4").unwrap()]), "", &["INS-1"]),
        ["A", "!truncated", "A", "B"]
    );
    assert_eq!(rows(&text[..text.find("GE*").unwrap()], "", &["INS-1"]), ["A", "B", "!truncated"]);
    assert_eq!(rows(text.replace("GE*", "INS*C~GE*"), "", &["INS-1"]), ["A", "B", "!syntax"]);
    assert_eq!(rows(format!("{text}\nISA*00*  "), "", &["INS-1"]), ["A", "B", "!syntax"]);
}

#[test]
fn a_row_that_has_lost_its_parent_fails_and_is_not_dropped() {
    let text = interchange("834", "X220", "N1*P5*SPONSOR HD*030**LOST DTP*348 INS*A HD*030**HLT");
    assert_eq!(rows(&text, "2300", &["HD-3"]), ["!syntax", "HLT"]);
    assert_eq!(rows(&text, "", &["INS-1"]), ["A"]);
}

#[test]
fn a_group_with_no_interchange_is_known_by_the_set_after_it() {
    let text = "GS*be*A*B*20250101*1200*1*X*X220~\nST*834*1~INS*A~SE*3*1~GE*1*1~";
    let settings = Settings { format: Some(Format::X12), ..Settings::default() };
    assert_eq!(drain(&mut *reader(text, &settings, &["GS-1"]), &["GS-1"]), ["be"]);
    let short = text.replace("*20250101*1200*1*X*X220", "");
    assert_eq!(drain(&mut *reader(short, &settings, &["GS-1"]), &["GS-1"]), ["be"]);
}

#[test]
fn a_stray_mark_in_a_bare_st_is_not_taken_for_the_terminator() {
    for end in ["~", "~\n", "\n"] {
        let text = ["ST*834*1*X220_é b", "INS*A", "SE*3*1", ""].join(end);
        assert_eq!(rows(text, "", &["INS-1"]), ["A"]);
    }
}

#[test]
fn trailers_that_disagree_are_named() {
    assert_eq!(notices(CLAIMS), [""; 0]);
    let text = interchange("834", "X220", "INS*A").replace("SE*3*01", "SE*9*02").replace("GE*1", "GE*2");
    let expected = [
        "SE01 says 9 segments, and the transaction set has 3",
        "the control number in SE02 differs from ST02",
        "GE01 says 2 sets, and the functional group has 1",
    ];
    assert_eq!(notices(&text), expected);
}

#[test]
fn refusals_say_what_to_change() {
    assert!(refusal(CLAIMS, Format::X12, "CLM").contains("use 2300 (claim)"));
    assert!(refusal("id,name\n", Format::X12, "").contains("not X12"));
    assert!(refusal(&utf16(CLAIMS)[2..], Format::X12, "").contains("source.encoding"));
    let endless = format!("ST*999*1~{}", "AK~".repeat(2_000_001));
    assert!(refusal(endless, Format::X12, "").contains("limit"));
}

#[test]
fn other_formats_are_not_taken_for_x12() {
    for text in
        ["ST,123,Main\nST,124,High\n".into(), format!("{{\"edi\":\n\"{CLAIMS}\"}}"), format!("id,edi\n1,{CLAIMS}")]
    {
        assert_ne!(Format::of(&mut Input::memory(text), &Settings::default()).unwrap(), Format::X12);
    }
}

#[test]
fn each_choice_of_record_gives_the_rows_that_it_counts() {
    let (benefits, plain) = (interchange("271", "X279", BENEFITS), interchange("214", "", "LX*1 LX*2"));
    let expected = [
        (CLAIMS, "Claim, Service line, Transaction set"),
        (&benefits, "Patient, Benefit, Transaction set"),
        (&plain, "Transaction set, Line"),
    ];
    for (text, labels) in expected {
        let choices = record_choices(Input::memory(text), &Settings::default()).unwrap();
        assert_eq!(choices.iter().map(|choice| &*choice.label).collect::<Vec<_>>().join(", "), labels);
        assert!(choices[0].suggested);
        for choice in choices {
            assert_eq!(rows(text, &choice.record.unwrap_or_default(), &[]).len() as u64, choice.rows);
        }
    }
}
