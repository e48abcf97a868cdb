use fieldloom_assist::edit::{Data, flow};
use fieldloom_assist::profile::SourceField;
use fieldloom_assist::propose::{Proposal, Wanted, propose};
use fieldloom_engine::entity::Scalar;
use fieldloom_formats::ValueHint;

fn proposal(values: &[&str], wanted: Wanted) -> Proposal {
    let field =
        SourceField { values: values.iter().map(|value| ((*value).into(), 1)).collect(), ..SourceField::named("x") };
    propose(&field, &wanted, "2027-01-02".parse().unwrap())
}

/// The steps, or each reading's label.
fn proposed(scalar: Scalar, values: &[&str]) -> String {
    match proposal(values, Wanted { scalar: Some(scalar), ..Wanted::default() }) {
        Proposal::Steps(steps) => flow(&Data::List(steps)),
        Proposal::Ask { readings, .. } => readings.iter().map(|it| it.label.as_str()).collect::<Vec<_>>().join(" | "),
        Proposal::Lookup(_) => "lookup".into(),
    }
}

#[test]
fn the_date_format_is_the_one_that_fits() {
    let cases: [(&[&str], &str); 9] = [
        (&[], "[parseIsoDate]"),
        (&["2020-01-31", "2020-02-01T08:00:00Z"], "[parseIsoDate]"),
        (&["02/16/1987", "11/3/1954", "02/30/1980"], r#"[{parseDate: "%m/%d/%Y"}]"#),
        (&["16.02.1987", "03.11.1954"], r#"[{parseDate: "%d.%m.%Y"}]"#),
        (&["19870216", "20120112"], "[parseIsoDate]"),
        (&["16-FEB-1987"], r#"[{parseDate: "%d-%b-%Y"}]"#),
        (&["2/16/1987 8:05 PM"], r#"[{parseDate: "%m/%d/%Y %I:%M %p"}]"#),
        (&["02/16/1987", "1954-11-03"], r#"[{parseDate: ["%m/%d/%Y", "%Y-%m-%d"]}]"#),
        (&["soon", "later"], "[]"),
    ];
    for (values, steps) in cases {
        assert_eq!(proposed(Scalar::Date, values), steps);
    }
}

#[test]
fn a_doubt_is_a_question() {
    assert_eq!(proposed(Scalar::Date, &["03/04/2020", "05/06/2021"]), "Month first | Day first");
    assert_eq!(proposed(Scalar::Date, &["01/01/2020"]), "Month first | Day first");
    assert_eq!(
        proposed(Scalar::Date, &["02/16/87"]),
        "Month first, years 1928 to 2027 | Month first, years 1958 to 2057"
    );
    assert_eq!(proposed(Scalar::Number, &["1,234"]), "As written, with a decimal point | With a decimal comma");
    assert!(proposed(Scalar::Number, &["0001250"]).ends_with("The last two digits are decimals"));
}

#[test]
fn one_odd_row_does_not_settle_the_order() {
    let days: Vec<String> = (1..=12).map(|day| format!("{day}/01/2020")).chain(["13/01/2020".into()]).collect();
    assert_eq!(proposed(Scalar::Date, &days.iter().map(String::as_str).collect::<Vec<_>>()), "Day first | Month first");
}

#[test]
fn numbers_and_booleans_get_their_steps() {
    assert_eq!(proposed(Scalar::Number, &["$1,234.50", "12"]), "[parseNumber]");
    assert_eq!(proposed(Scalar::Number, &["8.800,19", "12,50"]), r#"[{parseNumber: {decimal: ","}}]"#);
    assert_eq!(proposed(Scalar::Boolean, &["Y", "n"]), "[parseBoolean]");
}

#[test]
fn codes_get_a_table_with_only_the_plain_guesses() {
    let wanted = Wanted { allowed: ["self", "spouse", "child"].map(String::from).into(), ..Wanted::default() };
    assert_eq!(proposal(&["S", "C", "01"], wanted.clone()), Proposal::Lookup(vec![("C".into(), "child".into())]));
    assert_eq!(proposal(&["self"], wanted), Proposal::Steps(Vec::new()));
}

#[test]
fn a_standard_code_brings_its_whole_list() {
    let wanted = Wanted { allowed: ["self", "spouse", "child", "other"].map(String::from).into(), ..Wanted::default() };
    let field = SourceField { values: vec![("19".into(), 1)], hint: Some(ValueHint::Code), ..SourceField::default() };
    let Proposal::Lookup(entries) = propose(&field, &wanted, "2027-01-02".parse().unwrap()) else { panic!() };
    assert_eq!(flow(&Data::map(entries)), r#"{"18": self, "01": spouse, "19": child, G8: other}"#);
    assert_eq!(proposal(&["19"], wanted), Proposal::Lookup(Vec::new()), "a vendor's own 19 may mean anything");
}
