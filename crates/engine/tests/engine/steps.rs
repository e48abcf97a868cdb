//! Each transform's examples, and its edges. An expected value that starts with `!` is part of a failure's message.

use fieldloom_engine::vocabulary;

use crate::cells::{assert_outcome, transformed};

/// An input with `|` in it is several cells.
#[track_caller]
fn gives(transform: &str, cases: &[(&str, &str)]) {
    for (input, expected) in cases {
        assert_outcome(transformed(transform, &input.split('|').collect::<Vec<_>>()), expected, (transform, input));
    }
}

#[test]
fn every_example_holds() {
    for step in vocabulary::steps() {
        assert!(step.examples.iter().any(|example| example.yaml.contains(step.name)), "{} has no example", step.name);
        for example in step.examples {
            let outcome = transformed(example.yaml, example.input);
            assert!(!outcome.as_ref().is_err_and(|error| error.starts_with("mapping:")), "{outcome:?}");
            assert_eq!(outcome.ok().as_deref(), example.output, "{example:?}");
        }
    }
}

#[test]
fn no_example_panics_on_odd_text() {
    let long = "9".repeat(60);
    let texts =
        ["é", "1é", "2020-01-3é", "2020013é", "20200131-2020013é", "-", ".", "(", "$-", "1e99999", "ß'", "_", &long];
    for example in vocabulary::steps().flat_map(|step| step.examples) {
        for text in texts {
            let outcome = transformed(example.yaml, &vec![text; example.input.len()]);
            assert!(outcome.is_ok() || outcome.is_err_and(|message| message.starts_with('"')), "{example:?} on {text}");
        }
    }
}

#[test]
fn unusable_arguments_are_refused_with_a_hint() {
    for (transform, hint) in [
        (r#"{parseDate: "%m/%d/%y"}"#, "firstYear"),
        (r#"{parseDate: "%Y-%M-%d"}"#, "has no month"),
        (r#"{parseDate: "%Y-%m"}"#, "has no day"),
        (r#"{parseDate: "%Y-%m-%d %Q"}"#, "`%Q` is not a known directive"),
        (r#"{parseDate: "%Y-%m-%d%"}"#, "not a known directive"),
        ("{parseDate: MM/DD/YYYY}", "write it as \"%m/%d/%Y\""),
        (r#"{parseDateTime: "%F %H:%m"}"#, "gives the month twice"),
        (r#"{parseDateTime: "%F %I:%M"}"#, "%I with %p"),
        (r#"{parseDateTime: "%F"}"#, "use `parseDate`"),
        ("{padLeft: 99999999999}", "from 1 to 10000"),
        ("{padLeft: {width: 5, with: ab}}", "one character"),
        ("{substring: 0}", "from 1"),
        ("{round: 29}", "from 0 to 28"),
        ("{split: ''}", "is empty"),
        ("{extract: '(a'}", "unclosed group"),
        ("{extract: '(?=a)'}", "second check"),
        (r"{extract: '(\w{999}){999}'}", "too large"),
        ("{replace: {pattern: a, with: $1}}", "no group 1"),
        ("{replace: {text: a, pattern: a}}", "either"),
        ("{template: '{name}'}", "`{1}` for the first"),
    ] {
        let error = transformed(transform, &["x"]).unwrap_err();
        assert!(error.starts_with("mapping:") && error.contains(hint), "{transform}: {error}");
    }
}

#[test]
fn text() {
    gives("upper", &[("straße", "STRASSE"), ("A1", "A1")]);
    gives("lower", &[("ΟΔΟΣ", "οδος")]);
    gives("titleCase", &[("d’arcy (jr)", "D’Arcy (Jr)"), ("I'M", "I'm"), ("RE\u{301}MY", "Re\u{301}my")]);
    gives("digits", &[("nº 12", "12"), ("５５５", "!other than 0 to 9")]);
    gives("collapseSpaces", &[("a\u{a0}\t\nb", "a b")]);
    gives("{padLeft: {width: 3, with: é}}", &[("ü", "ééü")]);
    gives("[parseNumber, {padLeft: {width: 5, with: 0}}]", &[("-12", "-0012")]);
    gives("{substring: {start: 2, length: 2}}", &[("éàüö", "àü"), ("a", "")]);
    gives("{replace: {text: a, with: $1}}", &[("banana", "b$1n$1n$1"), ("x", "x")]);
    gives("{replace: {text: a}}", &[("aab", "b"), ("aa", "")]);
    gives(r"{replace: {pattern: '(?<n>\d)(x)?', with: '$$${n}$2a$'}}", &[("1x2", "$1xa$$2a$"), ("٣", "٣")]);
    gives("{replace: {pattern: 'x*', with: '-'}}", &[("éx", "-é-")]);
    gives(r"{extract: '\d+'}", &[("Rm 12", "12")]);
    gives("{extract: '(a)?b'}", &[("b", "")]);
    gives("[{split: '::'}, {item: 3}]", &[("a:::: c", "c")]);
}

#[test]
fn lists_and_tables() {
    gives(r#"{template: '{"a":{1},{3}}'}"#, &[("1|2", "{\"a\":1,}"), ("|", "")]);
    gives("[parseNumber, distinct]", &[("1.0|1.00|2", "1.0, 2"), (&["7"; 20].join("|"), "7")]);
    gives("[{default: 0}, subtract]", &[("7|", "7")]);
    gives("[parseNumber, {emptyIf: 0}]", &[("0.00", "")]);
    gives("{lookup: cased}", &[("ES", "Estonian"), ("é", "accent"), ("Es", "!differ only in case"), ("q", "!`cased`")]);
    gives("{lookup: {table: sex, exact: true}}", &[("f", "!not in the table")]);
}

#[test]
fn dates_by_format() {
    gives(
        r#"{parseDate: "%m/%d/%Y"}"#,
        &[
            ("2/29/2000", "2000-02-29"),
            ("02/30/1980", "!February 1980 has 29 days"),
            ("16/02/1987", "!no month 16"),
            ("00/00/0000", "!`emptyIf`"),
            ("02/16/87", "!`firstYear`"),
            ("02/16/19877", "!expected %m/%d/%Y"),
            ("31824", "!`excelDate`"),
        ],
    );
    gives(r#"{parseDate: "%m%d%Y"}"#, &[("01112020", "2020-01-11"), ("1112020", "!does not match")]);
    gives(r#"{parseDate: "%d %m %Y"}"#, &[("1  2 2020", "2020-02-01"), ("1122020", "!does not match")]);
    gives(
        r#"{parseDate: "%d%b%Y"}"#,
        &[("1SEPT2020", "2020-09-01"), ("01march2020", "2020-03-01"), ("1Marc2020", "!match")],
    );
    gives(r#"{parseDate: "%Y%j"}"#, &[("2020366", "2020-12-31"), ("2021366", "!match"), ("2021000", "!match")]);
    gives(r#"{parseDate: "%a %F"}"#, &[("Fri 2020-01-31", "2020-01-31"), ("Mon 2020-01-31", "!weekday")]);
    gives(
        r#"{parseDate: ["%m/%d/%Y", "%d/%m/%Y"]}"#,
        &[("03/04/2020", "!2020-03-04 or 2020-04-03"), ("13/4/2020", "2020-04-13")],
    );
    gives(
        r#"{parseDateTime: "%F %I:%M:%S%.f %p"}"#,
        &[
            ("2020-01-31 12:05:00\u{202f}am", "2020-01-31T00:05:00"),
            ("2020-01-31 12:05:00.50PM", "2020-01-31T12:05:00.50"),
            ("2020-01-31 13:05:00 PM", "!not a real time"),
        ],
    );
}

#[test]
fn dates_by_standard() {
    gives(
        "parseDate",
        &[
            ("1987.2.6", "1987-02-06"),
            ("19870216", "1987-02-16"),
            ("Mon, 16th Feb. 1987 8:05 PM", "1987-02-16"),
            ("Feb 1987", "1987-02"),
            ("16/02/1987", "!one reading"),
            ("01021103", "!one reading"),
            ("16-Feb-87", "!`firstYear`"),
            ("Feb 16", "!one reading"),
        ],
    );
    gives(
        "parseIsoDate",
        &[("2020-01-31-05:00", "2020-01-31"), ("2020-01-31T25:00", "!real time"), ("2020-01-31x", "!ISO")],
    );
    gives(
        "parseHl7DateTime",
        &[
            ("20200131080500.1234+0530", "2020-01-31T08:05:00.1234+05:30"),
            ("20200131", "2020-01-31"),
            ("193304", "1933-04"),
            ("20200131080", "!HL7"),
            ("2020-0131", "!HL7"),
        ],
    );
    gives("parseX12Date", &[("202001310805", "2020-01-31"), ("200131", "!X12"), ("20200131-202002", "!X12")]);
    gives(
        "excelDate",
        &[("59", "1900-02-28"), ("60", "!28 days"), ("61.99", "1900-03-01"), ("19870216", "!day number")],
    );
    gives(
        "{addDays: 1}",
        &[("2020-02-28T23:00:00Z", "2020-02-29T23:00:00Z"), ("9999-12-31", "!9999"), ("1933-04", "!partial")],
    );
    gives(
        r#"{formatDate: "%^b %y"}"#,
        &[("1933-04", "APR 33"), ("1933", "!never completed"), ("4/1/1933", "!`parseDate`")],
    );
    gives(
        r#"{formatDate: "%T%.3f%:z"}"#,
        &[("2020-01-31T08:05:00.5-00:30", "08:05:00.500-00:30"), ("2020-01-31", "!no time")],
    );
}

#[test]
fn numbers() {
    gives(
        "parseNumber",
        &[
            ("-0.00", "0.00"),
            ("(0)", "0"),
            ("-$1,234,567.8", "-1234567.8"),
            ("$ (5)", "-5"),
            ("1\u{a0}234", "1234"),
            ("1.23E+11", "123000000000"),
            ("15e-3", "0.015"),
            ("1,23E+11", "!decimal: \",\""),
            ("1,234E+11", "!wrong place"),
            ("0,123", "!wrong place"),
            ("1234,567", "!wrong place"),
            ("1.2.3", "!wrong place"),
            ("(-5)", "!not a number"),
            ("5%", "!not a number"),
            ("12E345", "!28 digits"),
            ("0.12345678901234567890123456789", "!28 digits"),
        ],
    );
    gives(r#"{parseNumber: {decimal: ","}}"#, &[("1,23E+11", "123000000000"), ("1.234", "1234"), ("1.5", "!remove")]);
    gives(
        "{parseNumber: {implied: 2}}",
        &[("000}", "0.00"), ("125-", "-1.25"), ("-12J", "!not a number"), ("1.25", "!implied")],
    );
    gives("{round: 1}", &[("-0.04", "0.0"), ("$1", "!`parseNumber`")]);
    gives("sum", &[("1.50|-1.5", "0.00"), ("1000000000000000000000000000|0.001", "!28 digits")]);
    gives("multiply", &[("-1.5|0.0", "0.00"), ("0.000000000000001|0.000000000000001", "!28 digits")]);
    gives("divide", &[("10.00|4", "2.50"), ("1|8", "0.125"), ("0.0000000000000000000000000001|1000", "!28 digits")]);
}

#[test]
fn clean() {
    for (method, input, expected) in [
        ("name", "fenwick;tam , r.", "FENWICK TAM R"),
        ("nhsnumber", "NHS:999/501/77361", "9995017736"),
        ("postcode", "q1 7zx", "Q1  7ZX"),
        ("get_postcode", "npt 6zz", "NPT 6ZZ"),
        ("postcode", "zz9", "zz9"),
        ("lpi", "kx-55 120", "KX55120"),
        ("hospitalnumber", "kx409cc", "kx409c"),
        ("sex", "F1", "2"),
        ("sex", "other", "0"),
        ("sex_c", "code 1", "M"),
        ("gender", "9", "9"),
        ("ethniccategory", "7", "8"),
        ("ethniccategory", "99", "X"),
        ("code", "E11.X,,i10x", "E11X i10x"),
        ("code_icd", "A g30.1 D - f00", "A G30.1D F00"),
        ("code_opcs", "cz00.1;k-63.4 n/a", "CZ001 K634"),
        ("roman5", "VI, iv, is, vivid, IIIC1", "VI, 4, is, vivid, 3C1"),
        ("tnmcategory", "nx", "X"),
        ("tnmcategory", "T2B", "2b"),
        ("log10", "1_000", "3.0"),
        ("log10", "1.00001", "4.342923104481638e-06"),
        ("log10", "-40", "-40"),
        ("log10", "inf", "inf"),
        ("xmlsafe", "a\u{7}\tb", "a\tb"),
    ] {
        gives(&format!("{{clean: {method}}}"), &[(input, expected)]);
    }
}
