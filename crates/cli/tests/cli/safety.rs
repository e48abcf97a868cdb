use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::{PermissionsExt, symlink};

use super::*;

fn many_rows() -> String {
    format!("id,dob\n{}", "007,1987-02-16\n".repeat(50_000))
}

#[test]
fn no_file_that_the_run_uses_is_written_over() {
    let folder = Folder::new();
    symlink("in.csv", folder.path("soft")).unwrap();
    fs::hard_link(folder.path("in.csv"), folder.path("hard")).unwrap();
    for option in ["-o ./in.csv", "-o soft", "--rejects hard", "--summary m.yaml", "-o new --rejects ./new"] {
        folder.call(&format!("run m.yaml in.csv {option}")).ends(2, &["cannot be written there"]);
    }
    let input = || File::options().read(true).append(true).open(folder.path("in.csv")).unwrap();
    finish(folder.command("run m.yaml -o in.csv").stdin(input())).ends(2, &["is the input"]);
    finish(folder.command("run m.yaml in.csv").stdout(input())).ends(2, &["is the input"]);
    assert_eq!([folder.read("in.csv"), folder.read("m.yaml")], [ROSTER, MAPPING]);
}

#[test]
fn an_error_leaves_no_new_file_and_spares_an_earlier_one() {
    let folder = Folder::new();
    folder.write("in.csv", many_rows() + "dob,id\n");
    folder.write("out", "earlier");
    folder.call("run m.yaml in.csv -o out --rejects rejects --summary summary").ends(2, &["in.csv:50002"]);
    assert_eq!(folder.names(), ["in.csv", "m.yaml", "out"]);
    assert_eq!(folder.read("out"), "earlier");
}

#[test]
fn a_killed_run_leaves_no_output() {
    let folder = Folder::new();
    let mut child = folder.command("run m.yaml -o out").stdin(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so the run is well under way.
    child.stdin.as_mut().unwrap().write_all(many_rows().as_bytes()).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(!folder.path("out").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let folder = Folder::new();
    folder.call("run m.yaml in.csv -o out --rejects /dev/full").ends(2, &["cannot write /dev/full"]);
    assert_eq!(folder.names(), ["in.csv", "m.yaml"]);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new();
    folder.write("in.csv", many_rows());
    let mut child = folder.command("run m.yaml in.csv").spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn devices_are_written_in_place() {
    let folder = Folder::new();
    assert_eq!(folder.call("run m.yaml in.csv -o /dev/stdout --rejects /dev/null --summary /dev/null").out, FIRST_ROW);
    folder.write("log", "earlier\n");
    let log = File::options().append(true).open(folder.path("log")).unwrap();
    finish(folder.command("run m.yaml in.csv -o /dev/stdout").stdout(log)).ends(1, &[]);
    assert_eq!(folder.read("log"), format!("earlier\n{FIRST_ROW}"));
}

#[test]
fn a_replaced_file_keeps_its_link_and_its_permissions() {
    let folder = Folder::new();
    folder.write("private", "");
    fs::set_permissions(folder.path("private"), fs::Permissions::from_mode(0o600)).unwrap();
    symlink("private", folder.path("out")).unwrap();
    folder.call("run m.yaml in.csv -o out").ends(1, &[]);
    assert_eq!(folder.read("private"), FIRST_ROW);
    assert_eq!(folder.path("out").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn control_characters_from_files_are_shown_and_not_sent() {
    let folder = Folder::new();
    let call = |words| finish(folder.command(words).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR"));
    folder.write("in.csv", "id,do\u{1b}[2J\u{9b}\n");
    let refused = call("run m.yaml in.csv");
    refused.ends(2, &["do\\u{1b}[2J\\u{9b}"]);
    folder.write("m.yaml", "target: x\u{1b}[2J\u{9b}\n");
    for said in [refused.said, call("check m.yaml").said] {
        assert!(!said.contains("\u{1b}[2J") && !said.contains('\u{9b}'), "{said}");
    }
}
