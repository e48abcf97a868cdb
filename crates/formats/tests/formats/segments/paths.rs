use fieldloom_formats::{Format, Usage, check_path};

#[test]
fn a_faulty_path_gets_its_place_and_a_hint() {
    let cases = [
        (Format::Hl7, "PID.5.1", ".", "write `PID-5.1`"),
        (Format::Hl7, "PID-3[0].1", "0", "count from 1"),
        (Format::Hl7, "PID-3[5=MR.1", "[5=MR.1", "add `]`"),
        (Format::Hl7, "PID", "PID", "`PID-1`"),
        (Format::Hl7, "birth_date", "birth", "look like `PID-5.1`"),
        (Format::X12, "2010BZ/NM1-3", "2010BZ", "`2010BA`"),
        (Format::X12, "CLM/REF-2", "CLM", "`2300`"),
        (Format::X12, "NM109[8=XX]", "NM109[8=XX]", "`NM1[8=XX]-9`"),
        (Format::X12, "2320/2330B/NM1-3", "2320/2330B/", "innermost"),
        (Format::X12, "2400", "2400", "`each`"),
    ];
    for (format, path, place, hint) in cases {
        let error = check_path(format, path, Usage::Required).unwrap_err();
        assert_eq!(&path[error.span], place);
        assert!(error.hint.as_ref().unwrap().contains(hint), "{path}: {:?}", error.hint);
    }
}

#[test]
fn each_takes_what_repeats() {
    for path in ["2400", "2300[HD03=HLT]", "2110/CAS", "EB-3[*]"] {
        assert_eq!(check_path(Format::X12, path, Usage::Each), Ok(()));
    }
    assert!(check_path(Format::Hl7, "PID-3.1", Usage::Each).unwrap_err().hint.unwrap().contains("PID-3[*]"));
}
