use std::ops::ControlFlow;

use fieldloom_engine::{Job, Library, Run, TraceKind};
use fieldloom_formats::Input;

use super::{compile, facts, run, run_with};

#[test]
fn the_first_rule_that_applies_decides_even_if_it_gives_nothing() {
    let ran = run(
        "target: {title: t}
mappings:
  - {target: phone, source: work, when: {source: plan, rule: equals, value: PPO}}
  - {target: phone, source: home}
  - {target: plan, source: plan}",
        "plan,work,home\nPPO,1,2\nPPO,,2\nHMO,1,2\n",
    );
    assert_eq!(ran.rows(), [r#"{"phone":"1","plan":"PPO"}"#, r#"{"plan":"PPO"}"#, r#"{"phone":"2","plan":"HMO"}"#]);
}

#[test]
fn a_later_item_with_empty_sources_is_dropped_with_its_constants() {
    let ran = run(
        "target: {title: t}
mappings:
  - {target: 'plans[0].rank', value: first}
  - {target: 'plans[0].code', source: a}
  - {target: 'plans[1].rank', value: second}
  - {target: 'plans[1].code', source: b, transform: {default: none}}
  - {target: 'plans[2].code', source: c}",
        "id,a,b,c\n1,,,C\n2,A,B,\n",
    );
    assert_eq!(
        ran.rows(),
        [
            r#"{"plans":[{"rank":"first"},{"code":"C"}]}"#,
            r#"{"plans":[{"rank":"first","code":"A"},{"rank":"second","code":"B"}]}"#
        ]
    );
}

#[test]
fn a_failed_field_is_not_reported_again_by_what_reads_it() {
    let ran = run(
        "target: {title: t, required: [born]}
mappings:
  - {target: born, source: dob, transform: parseIsoDate}
  - {target: adult, source: {field: born}, transform: {addDays: 6570}}
  - {target: known, value: yes, when: {field: born, rule: required}}
validations:
  - {field: born, rule: required}
  - {field: adult, rule: required}
  - {field: born, rule: notFuture}",
        "dob\nsoon\n",
    );
    assert_eq!(ran.failures(), ["1 born parseIsoDate"]);
}

#[test]
fn any_argument_can_come_from_a_source() {
    let ran = run(
        "target: {title: t}
mappings:
  - {target: due, source: day, transform: [parseIsoDate, {addDays: {source: terms}}]}
  - {target: name, source: nick, transform: {default: {source: name, transform: upper}}}
  - {target: fee, source: fee, transform: [parseNumber, {default: {source: usual, transform: parseNumber}}]}",
        "day,terms,nick,name,fee,usual\n2020-01-01,30,,ivy,,1.5\n2020-01-01,,Al,x,,1.50\n2020-01-01,net,,,,\n",
    );
    assert_eq!(ran.rows(), [r#"{"due":"2020-01-31","name":"IVY","fee":1.5}"#, r#"{"name":"Al","fee":1.50}"#]);
    assert_eq!(ran.failures(), ["3 due addDays"]);
}

#[test]
fn a_skipped_target_needs_none_of_its_columns() {
    let ran = run(
        "target: member
mappings:
  - {target: externalId, source: id}
  - {target: address.city, source: gone}
  - {target: address, skip: true}",
        "id\n1\n",
    );
    assert_eq!(ran.rows(), [r#"{"externalId":"1"}"#]);
}

#[test]
fn a_rule_starts_from_a_standard_rule_and_overrides_its_keys() {
    let mut library = Library::default();
    let rules = "rules:
  surname: {target: lastName, source: surname, transform: upper}
  given: {use: surname, target: firstName, source: forename}";
    assert_eq!(library.set_rules(rules), []);
    let mapping = compile(
        "target: member
mappings:
  - {target: externalId, source: [{use: surname}, id], transform: {join: '-'}}
  - {use: surname, source: family}
  - {use: given}
  - {use: surname, target: language, value: en}",
        &library,
    );
    let ran = run_with(&mapping, b"id,surname,family,forename\n1,a,venn,orla\n", "");
    assert_eq!(ran.rows(), [r#"{"externalId":"A-1","lastName":"VENN","firstName":"ORLA","language":"EN"}"#]);
}

#[test]
fn a_schema_is_followed_through_references_and_nullable_types() {
    let ran = run(
        "target:
  title: order
  $defs:
    place: {type: object, required: [zip], properties: {zip: {type: string}, floor: {type: [integer, 'null']}}}
  properties:
    to: {$ref: '#/$defs/place'}
    size: {anyOf: [{type: number, enum: [1.5, 2]}, {type: 'null'}]}
mappings:
  - {target: to.zip, source: zip}
  - {target: to.floor, source: floor}
  - {target: size, source: size}",
        "zip,floor,size\n02134,3,1.50\n,,2\n,3,3\n",
    );
    assert_eq!(ran.rows(), [r#"{"to":{"zip":"02134","floor":3},"size":1.50}"#, r#"{"size":2}"#]);
    assert_eq!(ran.failures(), ["3 size enum", "3 to.zip required"]);
}

#[test]
fn a_number_that_a_spreadsheet_rounded_passes_only_to_parse_number() {
    let ran = run(
        "target: {title: t}
mappings:
  - {target: amount, source: [a, b], transform: [coalesce, parseNumber]}
  - {target: id, source: id, transform: [digits, parseNumber]}",
        "a,b,id\n,4E+11,12E345\n1,,1.23e+11\n",
    );
    assert_eq!(ran.rows(), [r#"{"amount":400000000000,"id":12345}"#]);
    assert_eq!(ran.failures(), ["2 id source"]);
}

#[test]
fn a_link_joins_on_every_part_of_its_key() {
    let text = "target: {title: t}
links: {plans: {file: plans.csv, on: {payer: payer, code: {source: code, transform: upper}}}}
mappings:
  - {target: row, source: {meta: row}}
  - {target: plan, source: {link: plans, column: name}}";
    let mapping = compile(text, &Library::default());
    let ran = run_with(&mapping, b"payer,code\nA,bc\nAB,c\nA,\n", "payer;code;name\nA;BC;Gold\nAB;C;Silver\nA;;None\n");
    assert_eq!(ran.rows(), [r#"{"row":1,"plan":"Gold"}"#, r#"{"row":2,"plan":"Silver"}"#, r#"{"row":3}"#]);
    let ran = run_with(&mapping, b"payer,code\nA,B\n", "payer,code,name\nA,B,Gold\nA,B,Silver\n");
    assert_eq!(ran.error.unwrap(), "in the linked file plans.csv: line 3: the key \"A, B\" is also on line 2");
}

#[test]
fn a_mapping_tests_itself() {
    let mapping = compile(
        "target: member
mappings:
  - {target: externalId, source: id}
  - {target: dateOfBirth, source: dob, transform: {parseDate: '%m/%d/%Y'}}
validations:
  - {field: dateOfBirth, rule: notFuture}
tests:
  - {field: dateOfBirth, given: {dob: 02/16/1987}, expect: 1987-02-16}
  - {field: dateOfBirth, given: {dob: 02/16/2187}, fails: true}
  - {field: dateOfBirth, given: {}, expect: ''}
  - {field: dateOfBirth, given: {dob: 02/03/1987}, expect: 1987-03-02}
  - {field: externalId, given: {id: 7}, fails: true}",
        &Library::default(),
    );
    let results = Job::without_links(&mapping, facts()).unwrap().run_tests();
    let messages: Vec<_> = results.iter().map(|result| result.failure.as_ref().map(|f| f.message.as_str())).collect();
    assert_eq!(
        messages,
        [
            None,
            None,
            None,
            Some(r#"the test of `dateOfBirth` expected "1987-03-02", and got "1987-02-03""#),
            Some(r#"the test of `externalId` expected a failure, and got "7""#),
        ]
    );
}

#[test]
fn a_trace_shows_the_value_after_each_step() {
    let mapping = compile(
        "target: {title: t}
mappings:
  - {target: code, value: none, when: {source: a, rule: empty}}
  - {target: code, source: [a, b], transform: [upper, {join: '-'}]}
validations:
  - {field: code, rule: length, max: 2}",
        &Library::default(),
    );
    let job = Job::without_links(&mapping, facts()).unwrap();
    let mut run = Run::open(&job, Input::memory("a,b\nx,y\n")).unwrap();
    run.set_tracing(true);
    let mut steps = Vec::new();
    run.each_row(|row| {
        steps.extend(
            row.trace.iter().map(|step| (step.kind, step.name.clone(), step.value.clone(), step.failure.is_some())),
        );
        ControlFlow::Continue(())
    })
    .unwrap();
    let step = |kind, name: &str, value: Option<&str>, failed| (kind, name.to_owned(), value.map(String::from), failed);
    assert_eq!(
        steps,
        [
            step(TraceKind::NotApplied, "when", None, false),
            step(TraceKind::Source, "a", Some("x"), false),
            step(TraceKind::Source, "b", Some("y"), false),
            step(TraceKind::Step, "upper", Some("X, Y"), false),
            step(TraceKind::Step, "join", Some("X-Y"), false),
            step(TraceKind::Result, "", Some("X-Y"), false),
            step(TraceKind::Check, "length", None, true),
        ]
    );
}
