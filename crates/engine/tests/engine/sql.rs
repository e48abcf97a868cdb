//! The SQL writer, proved by running what it writes.

use crate::cells::written;
use crate::databases::{Postgres, sqlite};

const TEXTS: [&str; 9] = [
    "O'Neil",
    r"C:\new\",
    r"\'); DROP TABLE t; --",
    "say \"hi\" :name $$ %s ?",
    "one\r\ntwo\n.quit\n\\q\ngo\n/\nend",
    "~r ~n ~t\n~~n \\000A",
    "tab\tbell\u{7}\u{1a}",
    "Zoë 😀",
    "NULL",
];

/// Every text must come back as the same bytes, by insert and by update, with itself as the key.
fn keeps_texts(dialect: &str, hex: &str, run: &dyn Fn(&str) -> String) {
    let rows: Vec<&[&str]> = TEXTS.iter().map(std::slice::from_ref).collect();
    let load = |rules: &str, key: &str| {
        let output = format!("{{format: SQL, table: 'my \"t', dialect: {dialect}{key}}}");
        written(
            &format!("{{target: {{title: t}}, mappings: [{{target: order, source: c1}}{rules}], output: {output}}}"),
            &rows,
        )
    };
    let (insert, update) = (load("", ""), load(", {target: 'a\"''b', source: c1}", ", key: order"));
    let (table, column) = (r#""my ""t""#, r#""a""'b""#);
    let select = format!("SELECT {} FROM {table};", hex.replace('?', column));
    let found = run(&format!("CREATE TABLE {table} (\"order\" text, {column} text);\n{insert}{update}{select}"));
    let expected = TEXTS.map(|text| text.bytes().map(|byte| format!("{byte:02x}")).collect::<String>());
    assert_eq!(found.to_lowercase().lines().collect::<Vec<_>>(), expected, "{dialect}");
}

const TABLE: &str = r#"
CREATE TABLE visit ("id" text, "site" integer, "name" text NOT NULL, "home_city" text DEFAULT 'unknown', "day" date,
  "plans_0_fee" numeric, "paid" boolean, "tags" text);
"#;

/// Absent leaves a column alone, even a required one, and null clears it. The table has no unique index.
fn upserts(dialect: &str, yes: &str, run: &dyn Fn(&str) -> String) {
    let mapping = format!(
        "
target: {{title: visit}}
mappings:
  - {{target: id, source: c1}}
  - {{target: site, value: 1, transform: parseNumber}}
  - {{target: name, source: c2}}
  - {{target: home.city, source: c3, transform: {{emptyIf: {{values: CLEAR, clear: true}}}}}}
  - {{target: day, source: c4, transform: parseIsoDate}}
  - {{target: 'plans[0].fee', source: c5, transform: parseNumber}}
  - {{target: paid, source: c6, transform: parseBoolean}}
  - {{target: tags, source: c7, transform: {{split: ;}}}}
output: {{format: SQL, dialect: {dialect}, key: [id, site]}}"
    );
    let rows: [&[&str]; 5] = [
        &["007", "Orla", "Salem", "2020-01-31", "-12.5", "Y", "a;b'"],
        &["008", "Tam", "", "", "", "", ""],
        &["007", "", "CLEAR", "2021-02-01", "", "", ""],
        &["008", "", "", "", "", "", ""],
        &["", "No key", "", "", "", "", ""],
    ];
    let select = "SELECT *, CASE WHEN home_city IS NULL THEN 'null' END FROM visit ORDER BY id;";
    let found = run(&format!("{TABLE}{}{select}", written(&mapping, &rows)));
    assert_eq!(
        found,
        format!("007|1|Orla||2021-02-01|-12.5|{yes}|[\"a\",\"b'\"]|null\n008|1|Tam|unknown|||||\n"),
        "{dialect}"
    );
}

/// A failed row that is accepted carries its failures, until a row with its key passes.
fn carries_the_envelope(dialect: &str, run: &dyn Fn(&str) -> String) {
    let mapping = format!(
        "{{target: {{title: t}}, mappings: [{{target: id, source: c1}}, {{target: n, source: c2, transform: parseNumber}}],
          output: {{format: SQL, dialect: {dialect}, key: id, onInvalid: accept, collections: [a]}}}}"
    );
    let load = written(&mapping, &[&["a", "x"], &["a", "12345678901234567.89"], &["nul\0", "1"]]);
    let select = "SELECT id, n, collections, substr(failures, 1, 14) FROM t ORDER BY n DESC;";
    let found = run(&format!("CREATE TABLE t (id text, n text, collections text, failures text);\n{load}{select}"));
    assert_eq!(found, "a|12345678901234567.89|[\"a\"]|\n|1|[\"a\"]|[{\"field\":\"id\"\n", "{dialect}");
}

fn inserts_an_empty_row(dialect: &str, run: &dyn Fn(&str) -> String) {
    let output = format!("{{format: SQL, dialect: {dialect}}}");
    let load = written(
        &format!("{{target: {{title: t}}, mappings: [{{target: v, source: c1}}], output: {output}}}"),
        &[&[""]],
    );
    assert_eq!(run(&format!("CREATE TABLE t (v text DEFAULT 'none');\n{load}SELECT v FROM t;")), "none\n");
}

fn proves(dialect: &str, hex: &str, yes: &str, run: &dyn Fn(&str) -> String) {
    keeps_texts(dialect, hex, run);
    upserts(dialect, yes, run);
    carries_the_envelope(dialect, run);
    inserts_an_empty_row(dialect, run);
}

#[test]
fn runs_in_sqlite() {
    proves("sqlite", "hex(?)", "1", &sqlite);
}

#[test]
fn runs_in_postgres() {
    const HEX: &str = "encode(convert_to(?, 'UTF8'), 'hex')";
    let server = Postgres::start();
    for setting in ["on", "off"] {
        proves("postgres", HEX, "t", &|script| {
            server.run(&format!("SET standard_conforming_strings = {setting};\n{script}"))
        });
    }
    // What is written for Db2 is standard SQL, which PostgreSQL runs from version 15.
    if server.run("SHOW server_version_num;").trim().parse::<u32>().unwrap() >= 150_000 {
        server.run("CREATE SCHEMA sysibm; CREATE VIEW sysibm.sysdummy1 AS SELECT 'Y' AS ibmreqd;");
        proves("db2", HEX, "t", &|script| server.run(script));
    }
}
