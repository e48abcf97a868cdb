//! Runs a mapping's own `tests`.

use bumpalo::Bump;
use fieldloom_formats::Format;
use serde::{Deserialize, Serialize};

use super::Job;
use crate::evaluate::{Evaluator, Memory, Scope, Slots};
use crate::plan::Test;
use crate::{Constant, Diagnostic, Span, Value};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    pub field: String,
    pub span: Span,
    /// The field's values in their plain spelling, `None` for null; or why the field failed.
    pub got: Result<Vec<Option<String>>, String>,
    /// `None` if the test passed.
    pub failure: Option<Diagnostic>,
}

impl Job<'_> {
    pub fn run_tests(&self) -> Vec<TestResult> {
        self.mapping.tests.iter().map(|test| self.run_test(test)).collect()
    }

    fn run_test(&self, test: &Test) -> TestResult {
        let (arena, mut memory) = (Bump::new(), Memory::new(self));
        let is_csv = self.mapping.source.settings.format.is_none_or(|format| format == Format::Csv);
        let mut evaluator = Evaluator::new(self, &mut memory, &arena, 1, is_csv);
        let slots = evaluator.row(&Scope::Given(&test.given));
        let value = evaluator.gather(&test.place, &self.mapping.level, Slots::all(slots));
        let is_tested = |field: &String| names(&test.field, field);
        let got = match memory.failures.iter().find(|failure| failure.field.as_ref().is_some_and(is_tested)) {
            Some(failure) => Err(failure.fault.message()),
            None if value.items().contains(&Value::Failed) => Err("a field that it reads has failed"),
            None => Ok(written(value.items())),
        };
        let report = |found| Diagnostic::error(&test.span, format!("the test of `{}` {found}", test.field));
        let spell = |value: Value<'_>| (value != Value::Null).then(|| value.to_string());
        TestResult {
            field: test.field.clone(),
            span: test.span.clone(),
            failure: difference(test, got.as_deref().map_err(|message| *message)).map(report),
            got: got.map(|values| values.into_iter().map(spell).collect()).map_err(String::from),
        }
    }
}

fn difference(test: &Test, got: Result<&[Value<'_>], &str>) -> Option<String> {
    let Some(expected) = &test.expected else {
        return got.ok().map(|got| format!("expected a failure, and got {}", shown(got)));
    };
    let wanted = written(&expected.iter().map(Constant::value).collect::<Vec<_>>());
    match got {
        Err(message) => Some(format!("expected {}, and the field failed: {message}", shown(&wanted))),
        Ok(got) if got.len() == wanted.len() && got.iter().zip(&wanted).all(|(got, wanted)| is_same(*got, *wanted)) => {
            None
        }
        Ok(got) => Some(format!("expected {}, and got {}", shown(&wanted), shown(got))),
    }
}

/// Whether a test's path, which may have `[*]`, takes in a failure's field.
fn names(path: &str, field: &str) -> bool {
    use crate::target_path::{Part, parse};
    let (Ok(path), Ok(field)) = (parse(path), parse(field)) else { return false };
    path.iter().zip(&field).all(|(own, other)| own == other || *own == Part::Every)
}

fn written<'v>(values: &[Value<'v>]) -> Vec<Value<'v>> {
    values.iter().copied().filter(Value::is_written).collect()
}

fn is_same(got: Value<'_>, wanted: Value<'_>) -> bool {
    match got {
        Value::Number(number) if wanted.to_number() == Some(number) => true,
        _ => got.to_string() == wanted.to_string(),
    }
}

fn shown(values: &[Value<'_>]) -> String {
    let show = |value: &Value<'_>| if *value == Value::Null { "null".into() } else { value.quoted() };
    match written(values).iter().map(show).collect::<Vec<_>>().join(", ") {
        nothing if nothing.is_empty() => "no value".into(),
        shown => shown,
    }
}
