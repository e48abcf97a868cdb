use fieldloom_engine::{Library, Mapping};

/// `underlined text | message | fix` for each problem.
fn problems(text: &str, library: &Library) -> Vec<String> {
    let show = |problem: fieldloom_engine::Diagnostic| {
        let fix = problem.fix.map(|fix| format!(" | {}", fix.edits[0].text)).unwrap_or_default();
        format!("{} | {}{fix}", &text[problem.span], problem.message)
    };
    Mapping::compile(text, library).diagnostics.into_iter().map(show).collect()
}

#[test]
fn all_problems_come_in_one_pass_each_with_its_place_and_fix() {
    let text = "source: {format: cvs, skipLines: two}
target: member
mappings:
  - {target: externalId, sorce: id}
  - {target: city, source: town, transform: [uper, {padLeft: {widht: 5}}]}
  - {target: coveragePolicies.planCode, source: plan}
  - {target: address, source: street}
  - {target: gender, value: Female}
  - {target: gender, source: sex}
  - {target: email, source: a, value: b}
validations:
  - {field: gendr, rule: required}
  - {field: email, rule: regx, pattern: x}
";
    assert_eq!(
        problems(text, &Library::default()),
        [
            "cvs | unknown format `cvs` | CSV",
            "two | expected a whole number from 0 to 1000000, found \"two\"",
            "sorce | unknown key `sorce` | source",
            "city | unknown target `city` | address.city",
            "uper | unknown transform `uper` | upper",
            "widht | unknown argument `widht` | width",
            "coveragePolicies.planCode | `coveragePolicies` is a list | \"coveragePolicies[0].planCode\"",
            "address | `address` has fields of its own",
            "Female | \"Female\" is not a value that the target allows",
            "gender | this rule for `gender` can never be reached",
            "value | give `source` or `value`, not both",
            "gendr | no earlier rule sets `gendr` | gender",
            "regx | unknown check `regx` | regex",
        ]
    );
}

#[test]
fn targets_that_clash_and_fields_read_too_early_are_reported() {
    let text = "target: {title: t}
mappings:
  - {target: a, source: x, when: {source: x, rule: required}}
  - {target: a.b, source: x}
  - {target: c, source: {field: a}}
  - {target: a, value: y}
";
    assert_eq!(
        problems(text, &Library::default()),
        ["a.b | `a.b` clashes with the rule for `a`", "a | `a` is read here before its last rule has run"]
    );
}

#[test]
fn circles_of_standard_rules_and_links_end() {
    let mut library = Library::default();
    library.set_rules("a: {use: b}\nb: {use: a}\nc: {source: [{use: c}, {use: c}, {use: c}, {use: c}]}");
    for rule in ["use: a", "use: c", "source: {link: l, column: x}"] {
        let links = "links: {l: {file: l.csv, on: {k: {link: l, column: y}}}}";
        let found = problems(&format!("target: {{title: t}}\n{links}\nmappings: [{{target: t, {rule}}}]"), &library);
        assert!(found[0].contains("refers to itself"), "{found:?}");
    }
}

#[test]
fn a_source_that_the_workspace_has_not_approved_is_a_warning() {
    let mut library = Library::default();
    library.set_rules("sourceFields: [member_id]");
    let text = "target: member\nmappings: [{target: externalId, source: memberid}]";
    assert_eq!(problems(text, &library), ["memberid | `memberid` is not an approved source field name"]);
    assert!(Mapping::compile(text, &library).mapping.is_some());
}

#[test]
fn rules_that_are_sure_to_go_wrong_draw_a_warning() {
    let text = "source: {groupBy: id}
target: claim
tables: {sex: {F: Female}}
mappings:
  - {target: externalId, source: id}
  - {target: patient.gender, source: sex, transform: {lookup: sex}}
  - {target: patient.dateOfBirth, source: dob, transform: parseNumber}
  - {target: totalAmount, source: amount, transform: [parseNumber, sum]}
  - {target: paidAmount, each: rows, source: paid, transform: [parseNumber, sum]}
";
    assert_eq!(
        problems(text, &Library::default()),
        [
            "{lookup: sex} | the table turns `F` into \"Female\", which is not a value that the target allows",
            "parseNumber | `patient.dateOfBirth` takes a date, which `parseNumber` never gives",
            "sum | `sum` gets only the one value that the group's rows share",
        ]
    );
}
