//! `fieldloom check`

use crate::arguments::Setting;
use crate::load::{Loaded, open_input};
use crate::stop::{Outcome, Stop};
use crate::terminal::{self, counted};

pub fn check(loaded: &Loaded, setting: &Setting) -> Result<Outcome, Stop> {
    setting.check_links(&[loaded])?;
    let job = || loaded.job(loaded.facts(setting.today()?, String::new()), setting, |_, path| open_input(path));
    // Without tests, the linked files need not be at hand.
    let results = if loaded.mapping.has_tests() { job()?.run_tests() } else { Vec::new() };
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
