//! `fieldloom check`

use crate::arguments::MappingOptions;
use crate::stop::{Outcome, Stop};
use crate::terminal::{self, counted};
use crate::workspace::Workspace;

pub fn check(workspace: &Workspace, options: &MappingOptions) -> Result<Outcome, Stop> {
    let loaded = workspace.load(options)?;
    // Without tests, the linked files need not be at hand.
    let results = if loaded.mapping.has_tests() { loaded.job(String::new())?.run_tests() } else { Vec::new() };
    let tests = counted(results.len() as u64, "test");
    let failures: Vec<_> = results.iter().filter_map(|result| result.failure.clone()).collect();
    loaded.document.report(&failures);
    let (verdict, outcome) = match (failures.len(), results.len()) {
        (0, 0) => ("no errors, and no tests".into(), Outcome::Clean),
        (0, _) => (format!("no errors, and {tests} passed"), Outcome::Clean),
        (failed, _) => (format!("{failed} of {tests} failed"), Outcome::Failures),
    };
    terminal::say(&format!("{}: {verdict}", loaded.document.name));
    Ok(outcome)
}
