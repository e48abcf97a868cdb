use super::run;

const RULES: &str = "target: {title: t}
mappings:
  - {target: kind, value: child, when: {source: age, rule: range, max: 17}}
  - {target: kind, value: adult}
  - {target: name, source: [first, last], transform: {join: ' '}}
";

const PEOPLE: &str = "first,last,age,note,note\n Orla ,,40,,x\n";

#[test]
fn provenance_names_the_rule_that_decided() {
    let coarse = r#""provenance":{"file":"in.csv","row":1,"mapping":"acme","version":null"#;
    let instance = r#"{"instance":{"kind":"adult","name":"Orla"}"#;
    assert_eq!(
        run(&format!("{RULES}output: {{provenance: coarse}}"), PEOPLE).rows(),
        [format!("{instance},{coarse}}}}}")]
    );
    let fields = r#""fields":{"kind":{"sources":[],"ruleLine":4},"name":{"sources":["first","last"],"ruleLine":5}}"#;
    assert_eq!(
        run(&format!("{RULES}output: {{provenance: fine}}"), PEOPLE).rows(),
        [format!("{instance},{coarse},{fields}}}}}")]
    );
}

#[test]
fn raw_text_keeps_every_column_untouched() {
    let ran = run(&format!("{RULES}output: {{rawtext: true}}"), PEOPLE);
    assert!(
        ran.output.contains(r#""rawtext":{"first":" Orla ","last":"","age":"40","note":"","note (column 5)":"x"}"#),
        "{}",
        ran.output
    );
}

#[test]
fn an_accepted_row_carries_its_failures_and_no_failed_value() {
    let ran = run(&format!("{RULES}output: {{onInvalid: accept}}"), "first,last,age\nOrla,Venn,old\n");
    let row: serde_json::Value = serde_json::from_str(&ran.output).unwrap();
    assert_eq!(row["instance"], serde_json::json!({"name": "Orla Venn"}));
    assert_eq!((&row["failures"][0]["field"], ran.summary.failed), (&"kind".into(), 1));
}

#[test]
fn json_is_one_array_with_or_without_rows() {
    for (input, length) in [("first,last,age\n", 0), ("first,last,age\nA,B,x\nC,D,1\nE,F,2\n", 2)] {
        let ran = run(&format!("{RULES}output: {{format: JSON}}"), input);
        assert_eq!(serde_json::from_str::<Vec<serde_json::Value>>(&ran.output).unwrap().len(), length);
    }
}
