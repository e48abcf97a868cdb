use std::fs::File;

use crate::{Folder, finish};

/// Megabytes of rows, a third of them with line breaks in quotes that look like rows.
fn large_file() -> String {
    let row = |n: usize| match n % 3 {
        0 => format!("{n},1987-02-16,\"{}\"\r\n", "9,2001-01-01,x\n".repeat(20)),
        1 => format!("{n},1987-02-{},plain\r\n", n % 40),
        _ => format!("{n},,\r\n\r\n"),
    };
    format!("id,dob,note\r\n{}", (0..20_000).map(row).collect::<String>())
}

#[test]
fn a_file_shared_among_threads_gives_what_a_pipe_gives() {
    let folder = Folder::new();
    folder.write("in.csv", large_file());
    let shared = folder.call("run m.yaml in.csv --rejects a.rejects --summary a.json");
    let mut piped = folder.command("run m.yaml --rejects b.rejects --summary b.json");
    let piped = finish(piped.stdin(File::open(folder.path("in.csv")).unwrap()));
    shared.ends(1, &["20,000 records read"]);
    assert!(shared.out == piped.out && folder.read("a.rejects") == folder.read("b.rejects"));
    assert_eq!(folder.read("a.json"), folder.read("b.json"));
}

#[test]
fn an_error_late_in_a_shared_file_has_its_true_line() {
    let folder = Folder::new();
    let text = large_file();
    folder.write("in.csv", format!("{text}dob,id,note\r\n{text}"));
    let line = text.matches('\n').count() + 1;
    folder.call("run m.yaml in.csv -o out.ndjson").ends(2, &["another order", &line.to_string()]);
    assert_eq!(folder.names(), ["in.csv", "m.yaml"]);
}
