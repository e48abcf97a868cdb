use std::fs::File;

use serde_json::{Value, json};

use super::*;

#[test]
fn rows_go_to_standard_output_and_the_causes_to_standard_error() {
    let folder = Folder::new();
    let from_file = folder.call("run m.yaml in.csv");
    from_file.ends(1, &["2 records read: 1 passed, 1 failed, 0 skipped", "dateOfBirth", "(row 2; m.yaml:4)"]);
    assert_eq!(from_file.out, FIRST_ROW);
    assert!(!from_file.said.contains("1990"));
    assert_eq!(finish(folder.command("run m.yaml").stdin(File::open(folder.path("in.csv")).unwrap())).out, FIRST_ROW);
}

#[test]
fn rejects_run_again_once_the_mapping_is_mended() {
    let folder = Folder::new();
    assert_eq!(folder.call("run m.yaml in.csv -o out --rejects rejects --summary summary").ends(1, &[]).out, "");
    assert_eq!(folder.read("out"), FIRST_ROW);
    let [reject, summary]: [Value; 2] =
        ["rejects", "summary"].map(|name| serde_json::from_str(&folder.read(name)).unwrap());
    assert_eq!([&reject["row"], &reject["line"], &reject["raw"]], [&json!(2), &json!(3), &json!("008,02/16/1990")]);
    assert_eq!([&summary["read"], &summary["passed"], &summary["failed"]], [2, 1, 1]);

    folder.write("m.yaml", MAPPING.replace("source: dob", "source: dob, transform: {parseDate: '%m/%d/%Y'}"));
    let mended = folder.call("run m.yaml rejects --quiet");
    assert_eq!((mended.status, &*mended.said), (0, ""));
    assert_eq!(mended.out, "{\"externalId\":\"008\",\"dateOfBirth\":\"1990-02-16\"}\n");
}

#[test]
fn swapped_arguments_and_an_input_with_no_records_are_pointed_out() {
    let folder = Folder::new();
    folder.call("run in.csv m.yaml").ends(2, &["swapped"]);
    folder.write("in.csv", "id,dob\n");
    folder.call("run m.yaml in.csv --quiet").ends(0, &["no records"]);
}

#[test]
fn today_can_be_given() {
    let folder = Folder::new();
    folder.call("run m.yaml in.csv --today 1980-01-01").ends(1, &["0 passed"]);
    folder.call("run m.yaml in.csv --today 1980-02-30").ends(2, &["real date"]);
}

#[test]
fn a_linked_file_sits_beside_the_mapping_or_is_named() {
    let folder = Folder::new();
    let mapping = "target: member\nlinks: {names: {file: names.csv, on: {key: id}}}\nmappings:\n  \
                   - {target: externalId, source: id}\n  - {target: lastName, source: {link: names, column: name}}\n";
    folder.write("sub/m.yaml", mapping);
    folder.call("check sub/m.yaml").ends(0, &[]);
    folder.call("run sub/m.yaml in.csv").ends(2, &["--link names=FILE"]);
    folder.write("sub/names.csv", "key,name\n007,Venn\n");
    folder.write("other.csv", "key,name\n007,Reyk\n");
    assert!(folder.call("run sub/m.yaml in.csv").out.contains("Venn"));
    assert!(folder.call("run sub/m.yaml in.csv --link names=other.csv").out.contains("Reyk"));
    folder.call("run sub/m.yaml in.csv --link nmes=other.csv").ends(2, &["`nmes`", "names"]);
    folder.call("run sub/m.yaml in.csv -o sub/names.csv").ends(2, &["a linked file"]);
}

#[test]
fn a_refused_file_is_named_with_its_line_and_what_to_set() {
    let folder = Folder::new();
    folder.write("in.csv", "id~dob\n1~2\n");
    folder.call("run m.yaml in.csv").ends(2, &["in.csv:1", "`source.delimiter: \"~\"`"]);
}
