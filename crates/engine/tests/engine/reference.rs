//! The generated docs are those that the declarations give. `UPDATE_DOCS=1` writes them again.

use std::{env, fs};

use fieldloom_engine::reference;

fn assert_fresh(name: &str, fresh: &str) {
    let path = format!("{}/../../docs/{name}", env!("CARGO_MANIFEST_DIR"));
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, fresh).unwrap();
    }
    let is_fresh = fs::read_to_string(path).is_ok_and(|text| text.lines().eq(fresh.lines()));
    assert!(is_fresh, "docs/{name} is stale: run `UPDATE_DOCS=1 cargo test -p fieldloom-engine reference`");
}

#[test]
fn the_reference_is_fresh() {
    assert_fresh("reference.md", &reference::markdown());
}

#[test]
fn the_json_schema_is_fresh() {
    let mut schema = reference::json_schema();
    schema.sort_all_objects();
    assert_fresh("mapping.schema.json", &format!("{schema:#}\n"));
}
