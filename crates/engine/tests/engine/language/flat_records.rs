use super::run;

const BATCHES: &str = "
source:
  format: FIXED_WIDTH
  where: {source: kind, rule: equals, value: D}
  count: total
  fields:
    - {name: kind, width: 1}
    - {name: id, width: 3}
    - {name: batch, start: 2, width: 3, when: {source: kind, rule: equals, value: H}}
    - {name: total, start: 2, width: 4, when: {source: kind, rule: equals, value: T}}
target: {title: t}
mappings:
  - {target: id, source: id, transform: parseNumber}
  - {target: batch, source: batch}
";

#[test]
fn details_take_the_fields_of_the_last_header_record() {
    let ran = run(BATCHES, "D000\nHAAA\nD001\nD002\nH\nD003\nHBBB\nD004\nT0005\n");
    assert_eq!(ran.error, None);
    assert_eq!(
        ran.rows(),
        [
            r#"{"id":0}"#,
            r#"{"id":1,"batch":"AAA"}"#,
            r#"{"id":2,"batch":"AAA"}"#,
            r#"{"id":3}"#,
            r#"{"id":4,"batch":"BBB"}"#
        ]
    );
    assert_eq!((ran.summary.read, ran.summary.skipped), (9, 4));
}

#[test]
fn a_count_that_is_wrong_or_missing_ends_the_run_in_an_error() {
    assert_eq!(
        run(BATCHES, "HAAA\nD001\nT0002\n").error.unwrap(),
        "the file's count in `total` is 2, but it has 1 rows"
    );
    assert!(run(BATCHES, "HAAA\nD001\n").error.unwrap().contains("missing"));
    assert!(run(BATCHES, "HAAA\nD001\nTmany\n").error.unwrap().contains("not a number"));
}

#[test]
fn details_under_a_broken_header_record_do_not_take_the_one_before() {
    let ran = run(
        "source:
  where: {source: kind, rule: equals, value: D}
  fields: [{name: kind}, {name: batch, column: x, when: {source: kind, rule: equals, value: H}}]
target: {title: t}
mappings: [{target: batch, source: batch}]",
        "kind,x\nH,one\nD,\nH,two,extra\nD,\nH,three\nD,\n",
    );
    assert_eq!(ran.rows(), [r#"{"batch":"one"}"#, r#"{"batch":"three"}"#]);
    assert_eq!(ran.failures(), ["3 - cells", "4 batch source"]);
}

const CLAIMS: &str = "
source: {groupBy: claim, where: {source: code, rule: equals, value: skip, not: true}}
target: {title: t}
mappings:
  - {target: row, source: {meta: row}}
  - {target: codes, each: rows, source: code, transform: parseNumber}
";

#[test]
fn a_skipped_row_does_not_split_its_group() {
    let ran = run(CLAIMS, "claim,code\nA,1\nX,skip\nA,2\nB,3\n");
    assert_eq!(ran.rows(), [r#"{"row":1,"codes":[1,2]}"#, r#"{"row":3,"codes":[3]}"#]);
}

#[test]
fn a_malformed_row_inside_a_group_fails_it_whatever_its_key() {
    let ran = run(CLAIMS, "claim,code\nA,1\ngarbled\nA,2\nB,3\nC\nD\nD,4\nE,5\n");
    assert_eq!(ran.failures(), ["1 - cells", "3 - cells", "4 - cells"]);
    assert_eq!(ran.rows(), [r#"{"row":2,"codes":[3]}"#, r#"{"row":5,"codes":[5]}"#]);
}

#[test]
fn keys_that_a_spreadsheet_rounded_do_not_merge_records() {
    let ran = run(CLAIMS, "claim,code\n1.23E+11,1\n1.23E+11,2\nB,3\n");
    assert_eq!(ran.rows(), [r#"{"row":2,"codes":[3]}"#]);
}

#[test]
fn rejects_run_again_with_their_numbers_groups_and_carried_fields() {
    let first = run(CLAIMS, "claim;code\nA;1\nB;2\nB;x\nC;y\n");
    assert_eq!(run(CLAIMS, &first.rejects).rejects, first.rejects);
    let mended = run(&CLAIMS.replace(", transform: parseNumber", ""), &first.rejects);
    assert_eq!(mended.rows(), [r#"{"row":2,"codes":["2","x"]}"#, r#"{"row":3,"codes":["y"]}"#]);

    let first = run(BATCHES, "HAAA\nD001\nHBBB\nDxyz\nT0002\n");
    let mended = run(&BATCHES.replace(", transform: parseNumber", ""), &first.rejects);
    assert_eq!((mended.rows(), mended.error.as_deref()), (vec![r#"{"id":"xyz","batch":"BBB"}"#], None));
}
