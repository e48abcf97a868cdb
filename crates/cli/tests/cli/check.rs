use super::*;

#[test]
fn every_problem_is_underlined_with_its_fix() {
    let folder = Folder::new();
    folder.write("m.yaml", MAPPING.replace("externalId", "externalID").replace("notFuture", "notFutur"));
    let phrases = ["m.yaml:3:14", "^^^^^^^^^^", "did you mean `externalId`?", "m.yaml:6:", "`notFuture`", "2 errors"];
    assert_eq!(folder.call("check m.yaml").ends(2, &phrases).out, "");
    folder.call("run m.yaml in.csv").ends(2, &phrases);
}

#[test]
fn the_mappings_tests_decide_the_status() {
    let folder = Folder::new();
    let with_test =
        |expected| format!("{MAPPING}tests:\n  - {{field: externalId, given: {{id: 07}}, expect: {expected}}}\n");
    folder.write("m.yaml", with_test("07"));
    folder.call("check m.yaml").ends(0, &["1 test passed"]);
    folder.write("m.yaml", with_test("7"));
    folder.call("check m.yaml").ends(1, &["m.yaml:8:", "1 of 1 test failed"]);
}

#[test]
fn a_mapping_is_read_as_editors_save_it() {
    let folder = Folder::new();
    let wide = format!("\u{feff}{}", MAPPING.replace('\n', "\r\n"));
    folder.write("m.yaml", Vec::from_iter(wide.encode_utf16().flat_map(u16::to_le_bytes)));
    folder.call("check m.yaml").ends(0, &["no errors"]);
    folder.write("m.yaml", b"target: member\ndescription: Mu\xf1oz\n");
    folder.call("check m.yaml").ends(2, &["m.yaml:2", "UTF-8"]);
    folder.call("check gone.yaml").ends(2, &["cannot read gone.yaml"]);
}

#[test]
fn what_comes_with_pasted_text_is_named() {
    let folder = Folder::new();
    folder.write("m.yaml", MAPPING.replacen(": ", ":\u{a0}", 1));
    folder.call("check m.yaml").ends(2, &["m.yaml:1:8", "no-break space"]);
    folder.write("m.yaml", format!("```yaml\n{MAPPING}```\n"));
    folder.call("check m.yaml").ends(2, &["Markdown"]);
}

#[test]
fn the_workspace_lends_entities_and_standard_rules() {
    let folder = Folder::new();
    folder.write("w/entities/badge.schema.json", r#"{"properties": {"code": {"type": "string"}}}"#);
    folder.write("w/rules.yaml", "rules:\n  padded: {source: id, transform: {padLeft: {width: 5, with: '0'}}}\n");
    folder.write("m.yaml", "target: badge\nmappings:\n  - {target: code, use: padded}\n");
    let rows = "{\"code\":\"00007\"}\n{\"code\":\"00008\"}\n";
    assert_eq!(folder.call("run m.yaml in.csv --workspace w").ends(0, &[]).out, rows);
    assert_eq!(finish(folder.command("run ../m.yaml ../in.csv").current_dir(folder.path("w"))).out, rows);
    folder.call("check m.yaml").ends(2, &["unknown entity `badge`"]);
    folder.write("w/rules.yaml", "rules: [");
    folder.call("check m.yaml --workspace w").ends(2, &["rules.yaml:1"]);
}

#[test]
fn help_has_examples_and_shells_get_completions() {
    let folder = Folder::new();
    assert!(folder.call("run --help").ends(0, &[]).out.contains("fieldloom run roster.yaml"));
    assert!(folder.call("completions bash").ends(0, &[]).out.contains("--rejects"));
}
