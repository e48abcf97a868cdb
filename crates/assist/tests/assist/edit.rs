use fieldloom_assist::edit::{self, Change, Data, EditError};
use fieldloom_assist::path;

#[track_caller]
fn check(before: &str, change: Change, after: &str) {
    assert_eq!(edit::apply(before, std::slice::from_ref(&change)).unwrap().text, after);
    let crlf = |text: &str| text.replace('\n', "\r\n");
    if before.contains('\n') {
        assert_eq!(edit::apply(&crlf(before), &[change]).unwrap().text, crlf(after));
    }
}

fn rule(target: &str, source: &str) -> Data {
    Data::map([("target", target), ("source", source)])
}

#[test]
fn a_new_rule_takes_its_neighbours_style() {
    let add = || Change::append(path!["mappings"], rule("b[0]", "PID-3[2]"));
    check("mappings: []\n", add(), "mappings:\n  - target: b[0]\n    source: PID-3[2]\n");
    check("mappings: # none\n", add(), "mappings: # none\n  - target: b[0]\n    source: PID-3[2]\n");
    check(
        "mappings:\n- {target: a} # why\n# end\n",
        add(),
        "mappings:\n- {target: a} # why\n- {target: \"b[0]\", source: \"PID-3[2]\"}\n# end\n",
    );
    check(
        "mappings: [\n  {target: a} # why\n]\n",
        add(),
        "mappings: [\n  {target: a}, # why\n  {target: \"b[0]\", source: \"PID-3[2]\"}\n]\n",
    );
}

#[test]
fn missing_keys_are_made_in_their_usual_place() {
    check(
        "target: member\n",
        Change::set(path!["source", "format"], "CSV"),
        "source:\n  format: CSV\ntarget: member\n",
    );
    check("# Notes", Change::set(path!["target"], "member"), "# Notes\ntarget: member\n");
    check(
        "mappings:\n  - target: a\n    when: x\n",
        Change::set(path!["mappings", 0, "source"], "%root"),
        "mappings:\n  - target: a\n    source: \"%root\"\n    when: x\n",
    );
}

#[test]
fn one_value_grows_into_a_list_and_keeps_its_comment() {
    check(
        "mappings:\n  - transform: trim # keep\n",
        Change::append(path!["mappings", 0, "transform"], Data::map([("join", ", ")])),
        "mappings:\n  - transform: # keep\n      - trim\n      - join: \", \"\n",
    );
    check(
        "mappings:\n  - source: a # keep\n",
        Change::append(path!["mappings", 0, "source"], "01"),
        "mappings:\n  - source: [a, \"01\"] # keep\n",
    );
}

#[test]
fn removing_leaves_other_comments() {
    check("a:\n  # one\n  - x\n  # two\n  - x\n", Change::Remove(path!["a", 0]), "a:\n  # one\n  # two\n  - x\n");
    check("- a: 1\n  b: 2 # keep\n", Change::Remove(path![0, "a"]), "- b: 2 # keep\n");
    check("a: [x, y, z]\n", Change::Remove(path!["a", 0]), "a: [y, z]\n");
    check("a:\n  - x\nb: 1\n", Change::Remove(path!["a", 0]), "a: []\nb: 1\n");
}

#[test]
fn a_moved_item_takes_its_comments_along() {
    check(
        "a:\n  # one\n  - x # 1\n  - y\n  - z\n",
        Change::Move { list: path!["a"], from: 0, to: 2 },
        "a:\n  - y\n  - z\n  # one\n  - x # 1\n",
    );
}

#[test]
fn setting_a_map_touches_only_what_differs() {
    check(
        "t: {F: 'female',  M: male, U: x}\n",
        Change::set(path!["t"], Data::map([("F", "female"), ("M", "man"), ("é", "")])),
        "t: {F: 'female',  M: man, é: \"\"}\n",
    );
}

#[test]
fn broken_yaml_and_wrong_paths_are_refused() {
    assert_eq!(edit::apply("a: [", &[Change::set(path!["b"], "x")]), Err(EditError::BrokenYaml));
    assert_eq!(edit::apply("a: 1\na: 2", &[Change::set(path!["b"], "x")]), Err(EditError::BrokenYaml));
    assert_eq!(edit::apply("a: text", &[Change::set(path!["a", "b"], "x")]), Err(EditError::NoSuchPlace));
}

#[test]
fn a_new_document_is_written_in_block_style() {
    let document = Data::map([("source", Data::map([("format", "CSV")])), ("mappings", Data::list([rule("a", "b")]))]);
    assert_eq!(edit::write(&document), "source:\n  format: CSV\nmappings:\n  - target: a\n    source: b\n");
}
