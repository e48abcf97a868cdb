//! Each check's examples, and its edges.

use fieldloom_engine::vocabulary;

use crate::cells::{assert_outcome, checked};

/// Each case is the cells, separated by `|`, and part of the failure's message or nothing if it passes.
#[track_caller]
fn judges(transform: &str, check: &str, cases: &[(&str, &str)]) {
    for (input, failure) in cases {
        let outcome = checked(transform, check, &input.split('|').collect::<Vec<_>>()).map(|_| String::new());
        assert_outcome(
            outcome,
            &if failure.is_empty() { String::new() } else { format!("!{failure}") },
            (check, input),
        );
    }
}

#[test]
fn every_example_holds() {
    for check in vocabulary::checks() {
        assert!(!check.examples.is_empty(), "{} has no example", check.name);
        for example in check.examples {
            let outcome = checked("trim", example.yaml, example.input);
            assert!(!outcome.as_ref().is_err_and(|error| error.starts_with("mapping:")), "{outcome:?}");
            assert_eq!(outcome.ok().as_deref(), example.output, "{example:?}");
        }
    }
}

#[test]
fn patterns_match_the_whole_value() {
    judges(
        "trim",
        r"rule: regex, pattern: '\d|\d\d'",
        &[("12", ""), ("123", "does not match"), ("٣", "does not match")],
    );
    judges("trim", r"rule: regex, pattern: '(?m)^[\d-]+$'", &[("1-2", ""), ("1\nx", "does not match")]);
    judges("trim", r"rule: regex, pattern: '\\d'", &[(r"\d", "")]);
    judges("trim", "rule: regex, pattern: 'a)|(b'", &[("a", "not a valid pattern")]);
    // Neither fits a table.
    judges("trim", r"rule: regex, pattern: '(?i)\bé\w{1,40}'", &[("Élodie", ""), ("Élodie M", "does not match")]);
    judges(
        "trim",
        "rule: regex, pattern: '[ab]*a[ab]{20}'",
        &[(&"a".repeat(21), ""), (&"a".repeat(20), "does not match")],
    );
}

#[test]
fn parsed_numbers_compare_by_value() {
    judges("parseNumber", "rule: equals, value: 10", &[("10.00", ""), ("10.01", "\"10\"")]);
    judges("parseNumber", "rule: oneOf, values: [2, 1, x]", &[("1.0", ""), ("3", "2, 1, x")]);
    judges("trim", "rule: oneOf, values: [1, 2, 3, 4, 5, 6, 7, 8, 9]", &[("9", ""), ("1.0", "not an allowed")]);
}

#[test]
fn ranges() {
    judges("trim", "rule: range, min: -5, max: -1.5", &[("-1.50", ""), ("-1", "-5 to -1.5"), ("$2", "`parseNumber`")]);
    judges("trim", "rule: range, max: 2020-01-31", &[("2020-01-31T23:59:00-08:00", ""), ("1/1/2020", "`parseDate`")]);
    judges(
        "trim",
        "rule: range, min: '2020-01-31T08:00:00Z'",
        &[("2020-01-31T03:00:00-05:00", ""), ("2020-01-31T08:30:00+01:00", "out of range"), ("2020-01-31", "")],
    );
    judges(
        "parseIsoDate",
        "rule: range, min: 1933-06-01",
        &[("1934", ""), ("1933-05", "out of range"), ("1933", "partial")],
    );
    judges("trim", "rule: range, min: {source: c2}", &[("5|", ""), ("5|6", "out of range"), ("5|x", "neither")]);
    judges("trim", "rule: range, min: 9, max: 1", &[("5", "swap them")]);
    judges("trim", "rule: range, min: 1, max: 2020-01-01", &[("5", "two of a kind")]);
    judges("trim", "rule: range", &[("5", "no bound")]);
    judges("trim", "rule: notFuture", &[("2027-01-02T23:00:00", ""), ("2027", ""), ("2027-01-03", "in the future")]);
}
