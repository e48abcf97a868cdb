//! `‸` marks the cursor.

use fieldloom_assist::typing::{self, Completion, Surroundings};
use fieldloom_engine::{Library, Mapping};
use fieldloom_formats::Input;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const ROSTER: &str =
    "id,Birth Date,sex,% paid,cost $1\n007,02/16/1987,F,1,2\n008,11/30/1954,M,1,2\n009,01/02/2001,F,1,2\n";
const MESSAGE: &str = "MSH|^~\\&|A|B|C|D|20200101||ADT^A01|1|P|2.5\rPID|1||7^^^H^MR~8^^^H^SS||Doe^Jo||19870216|F\r";
const RULES: &str = "target: member\nmappings:\n";

fn with<T>(sample: Option<&str>, marked: &str, ask: impl Fn(&str, usize, &Surroundings) -> T) -> T {
    let open =
        |link: Option<&str>| link.map(|_| "code,payer\n1,Acme\n").or(sample).map(|it| Input::memory(it.to_owned()));
    let surroundings = Surroundings { library: &Library::default(), open: &open, remembered: &["remembered".into()] };
    ask(&marked.replace('‸', ""), marked.find('‸').unwrap(), &surroundings)
}

fn items(sample: &str, marked: &str) -> Vec<Completion> {
    with(Some(sample), marked, typing::complete).unwrap_or_default().items
}

fn labels(sample: &str, marked: &str) -> Vec<String> {
    items(sample, marked).into_iter().map(|item| item.label).collect()
}

/// The text after choosing an item, as an editor expands its snippet.
fn chosen(sample: &str, marked: &str, label: &str) -> String {
    let found = with(Some(sample), marked, typing::complete).unwrap();
    let item = found.items.iter().find(|item| item.label == label).unwrap_or_else(|| panic!("{label} in {marked}"));
    let mut text = marked.replace('‸', "");
    let line = text[..found.span.start].rsplit('\n').next().unwrap();
    let indented = item.snippet.replace('\n', &format!("\n{}", &line[..line.len() - line.trim_start().len()]));
    text.replace_range(found.span, &indented.replace(r"\$", "¤").replace("$1", "‸").replace('¤', "$"));
    text
}

fn hover(sample: &str, marked: &str) -> String {
    with(Some(sample), marked, typing::hover).map(|hover| hover.help).unwrap_or_default()
}

#[test]
fn offers_what_fits_the_place() {
    let cases: [(&str, &[&str], &[&str]); 27] = [
        ("‸", &["source", "mappings"], &["format"]),
        ("target: member\nma‸\ntests: []", &["mappings"], &["target", "tests"]),
        ("source:\n  ‸", &["delimiter", "header"], &["record", "sheet"]),
        ("source:\r\n  ‸\r\n  format: X12\r\n", &["record"], &["delimiter", "format"]),
        ("source: {format: FIXED_WIDTH, fields: [{‸", &["start", "width"], &["column", "path"]),
        ("source:\n  format: ‸", &["CSV", "HL7v2"], &["NDJSON"]),
        ("source:\n  fields:\n    - {name: gone}\n    - {name: dob, column: ‸}", &["Birth Date"], &["dob"]),
        ("\u{feff}target: ‸", &["member", "claim"], &[]),
        ("mappings:\n- target: a\n  ‸\n- target: b", &["source", "transform"], &["target"]),
        ("mappings:\n  - {target: a, source: [id, ‸\n  - target: b", &["sex"], &[]),
        ("mappings:\n  - {target: a, source: \"oops\n  - target: b\n    source: ‸", &["sex"], &[]),
        ("mappings:\n  - {target: a, source: slip}\n  - source: ‸", &["sex"], &["slip"]),
        ("source: {fields: [{name: dob, column: Birth Date}]}\nmappings:\n- source: ‸", &["dob"], &["Birth Date"]),
        ("mappings:\n  - source: {‸}", &["field", "link", "meta"], &["id"]),
        ("mappings:\n  - transform: [upper, {round: {places: 2, ‸}}]", &["mode"], &["places"]),
        ("mappings:\n  - transform:\n      - round:\n          mode: ‸", &["halfEven"], &[]),
        ("mappings:\n  - transform: {addDays: {source: ‸}}", &["id"], &[]),
        ("mappings:\n  - transform: {lookup: ‸}\ntables: {sexes: {F: female}}", &["sexes"], &[]),
        ("mappings:\n  - when: {any: [{source: sex, rule: ‸}]}", &["oneOf"], &["unique"]),
        ("mappings:\n  - when: {source: sex, rule: oneOf, values: [‸]}", &["F", "M"], &["007"]),
        ("validations:\n  - rule: ‸", &["unique", "regex"], &[]),
        ("validations:\n  - rule: range\n    ‸", &["min", "severity"], &["pattern"]),
        ("target: member\nmappings:\n  - target: gender\n    value: ‸", &["female"], &[]),
        ("links: {payers: {file: p.csv}}\nmappings:\n- source: {link: ‸}", &["payers"], &[]),
        ("links: {payers: {file: p.csv}}\nmappings:\n- source: {link: payers, column: ‸}", &["payer"], &["id"]),
        ("links:\n  payers:\n    on: {‸}", &["code"], &["id"]),
        ("mappings: [{target: a, source: sex}]\ntests:\n  - {field: a, given: {‸}}", &["sex"], &["id"]),
    ];
    for (marked, wanted, unwanted) in cases {
        let labels = labels(ROSTER, marked);
        let has = |label: &&str| labels.iter().any(|own| own == label);
        assert!(wanted.iter().all(has) && !unwanted.iter().any(has), "{marked}\n{labels:?}");
    }
}

#[test]
fn offers_nothing_in_the_users_own_words() {
    for marked in ["# ‸", "target: member # ‸", "description: a ‸", "description: |\n  ‸", "tables:\n  sex: {F: ‸}"]
    {
        assert_eq!(labels(ROSTER, marked), [""; 0], "{marked}");
    }
}

#[test]
fn spells_a_choice_for_its_place() {
    let cases = [
        ("  ‸", "target", "  - target: ‸"),
        ("  - target: a\n  ta‸", "target", "  - target: a\n  - target: ‸"),
        ("  - sou‸ce: id", "source", "  - source: id"),
        ("  - ma‸", "mappings", "  - mappings:\n      - ‸"),
        ("  - source: Birth D‸ # why", "Birth Date", "  - source: Birth Date # why"),
        ("  - source: %‸", "% paid", "  - source: \"% paid\""),
        ("  - source: ‸", "cost $1", "  - source: cost $1"),
        ("  - {source: 'se‸'}", "sex", "  - {source: sex}"),
        ("  - target: ‸", "coveragePolicies[0].planCode", "  - target: coveragePolicies[0].planCode"),
        (
            "  - {target: coveragePolicies[0].‸}",
            "coveragePolicies[0].planCode",
            "  - {target: \"coveragePolicies[0].planCode\"}",
        ),
        ("  - transform: up‸", "upper", "  - transform: upper"),
        ("  - transform: ‸", "parseDate: …", "  - transform: {parseDate: \"‸\"}"),
        ("  - transform:\n      - ‸", "lookup", "  - transform:\n      - lookup: ‸"),
        ("  - transform: [trim, ‸]", "extract", "  - transform: [trim, {extract: '‸'}]"),
        ("  - when: ‸", "source", "  - when: {source: ‸}"),
        ("  - when: {rule: ‸}", "oneOf", "  - when: {rule: oneOf, values: [‸]}"),
        ("  - when:\n      - rule: ‸", "regex", "  - when:\n      - rule: regex\n        pattern: '‸'"),
        ("  - skip: ‸", "true", "  - skip: true"),
    ];
    for (marked, label, expected) in cases {
        assert_eq!(chosen(ROSTER, &format!("{RULES}{marked}"), label), format!("{RULES}{expected}"));
    }
}

#[test]
fn sources_come_with_examples_and_are_found_by_their_labels() {
    let birth = |sample, label: &str| items(sample, "mappings:\n- source: ‸").into_iter().find(|it| it.label == label);
    assert_eq!(birth(ROSTER, "Birth Date").unwrap().detail, "02/16/1987");
    assert!(birth(MESSAGE, "PID-7").unwrap().filter.to_lowercase().contains("birth"));
    let without_sample = with(None, "mappings:\n- source: ‸\n- source: used", typing::complete).unwrap();
    assert_eq!(without_sample.items.iter().map(|item| &item.label).collect::<Vec<_>>(), ["remembered", "used"]);
}

#[test]
fn inside_each_targets_and_fields_are_relative_and_every_offer_compiles() {
    let inside = |target: &str, rules: &str| {
        let lines = "- target: lines\n  each: rows\n  mappings:\n  - {target: amount, value: 1}";
        format!(
            "source: {{groupBy: id}}\ntarget: {target}\nmappings:\n- {{target: claimId, source: id}}\n{lines}\n  - {rules}"
        )
    };
    let targets = labels(ROSTER, &inside("claim", "target: ‸"));
    assert!(targets.last().unwrap() == "amount" && !targets.contains(&"claimId".into()), "{targets:?}");

    let read = inside("{title: t}", "{target: units, source: {field: ‸}}\n- {target: later, value: x}");
    assert_eq!(labels(ROSTER, &read), ["claimId", "amount"]);
    let checked = inside("{title: t}", "{target: units, value: 1}\nvalidations:\n- {rule: required, field: ‸}");
    assert_eq!(labels(ROSTER, &checked), ["claimId", "lines", "lines[*].amount", "lines[*].units"]);
    for marked in [read, checked] {
        for label in labels(ROSTER, &marked) {
            let text = chosen(ROSTER, &marked, &label);
            assert_eq!(Mapping::compile(&text, &Library::default()).diagnostics, [], "{text}");
        }
    }
}

#[test]
fn inside_each_its_own_sources_come_first() {
    assert!(labels(MESSAGE, "mappings:\n- each: ‸").contains(&"PID-3[*]".into()));
    let sources = labels(MESSAGE, "mappings:\n- each: PID-3[*]\n  mappings:\n  - source: ‸");
    assert_eq!(sources[..4], ["PID-3[*].1", "PID-3[*].4", "PID-3[*].5", "MSH-1"]);
    let order = r#"[{"id": "7", "items": [{"sku": "A", "price": "1.50"}, {"sku": "B", "price": "2"}]}]"#;
    assert_eq!(labels(order, "mappings:\n- each: items\n  mappings:\n  - source: ‸"), ["sku", "price", "%parent.id"]);
}

#[test]
fn date_formats_that_read_the_values_come_first() {
    let formats = items(ROSTER, "mappings:\n- source: Birth Date\n  transform: {parseDate: \"‸\"}");
    let first: Vec<_> = formats[..2].iter().map(|item| (&*item.label, &*item.detail)).collect();
    assert_eq!(first, [("%m/%d/%Y", "reads 3 of 3"), ("%d/%m/%Y", "reads 1 of 3")]);
}

#[test]
fn hover_explains_keys_steps_checks_sources_and_targets() {
    let cases = [
        ("source:\n  ‸footerLines: 1", "drop at the end"),
        ("mappings:\n- transform: [‸upper]", "→"),
        ("mappings:\n- transform: {‸round: 2}", "`places` (optional)"),
        ("mappings:\n- {source: ‸sex, oops: [", "F  ×2\nM"),
        ("mappings:\n- source: ‸birth_date", "11/30/1954"),
        ("target: member\nmappings:\n- target: ‸gender", "female"),
        ("validations:\n- rule: ‸npi", "passes"),
    ];
    for (marked, expected) in cases {
        assert!(hover(ROSTER, marked).contains(expected), "{marked}: {}", hover(ROSTER, marked));
    }
}

#[test]
fn the_users_text_cannot_become_markup() {
    let sample = "id,![a](b)\n1,\"x\n```\n<img src=c>\"\n2,```\n";
    assert_eq!(
        hover(sample, "mappings:\n- source: ‸'![a](b)'"),
        "**\\!\\[a\\]\\(b\\)** · text · filled in 2 of 2 records\n\n``````text\nx ``` <img src=c>\n```\n``````"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gets_an_answer_within_it(
        [before, after] in proptest::array::uniform2(r#"(mappings:|source: |when:|- |é|\r?\n {0,4}|[-\[\]{},:#"'\\ ]){0,14}"#),
    ) {
        let marked = format!("{before}‸{after}");
        with(Some(ROSTER), &marked, typing::hover);
        if let Some(found) = with(Some(ROSTER), &marked, typing::complete) {
            prop_assert!(found.span.start <= before.len() && before.len() <= found.span.end);
            prop_assert!((before + &after).get(found.span).is_some());
        }
    }
}

#[test]
fn nesting_past_the_limit_is_passed_over() {
    for opener in ["[", "{a: ", "- "] {
        assert_eq!(labels(ROSTER, &format!("mappings:\n  {}‸", opener.repeat(100_000))), [""; 0]);
    }
}
