use fieldloom_engine::{Job, Library, Mapping};
use fieldloom_formats::Input;

use super::facts;

#[test]
fn the_manuals_mappings_have_no_problems_and_pass_their_tests() {
    let manual = include_str!("../../../../../docs/language.md");
    let examples: Vec<_> = manual.split("```yaml\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(examples.len() > 3);
    for text in examples {
        let compiled = Mapping::compile(text, &Library::default());
        assert_eq!(compiled.diagnostics, [], "{text}");
        let mapping = compiled.mapping.unwrap();
        let job = Job::new(&mapping, facts(), |_| Ok(Input::memory("code,name\n"))).unwrap();
        assert!(job.run_tests().iter().all(|result| result.failure.is_none()), "{text}");
    }
}
