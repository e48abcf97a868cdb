//! Runs a mapping's own `tests`.

use bumpalo::Bump;
use fieldloom_formats::Format;
use serde::{Deserialize, Serialize};

use super::Job;
use crate::evaluate::{Evaluator, Memory, Scope};
use crate::plan::Test;
use crate::{Diagnostic, Span, Value};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    pub field: String,
    pub span: Span,
    /// `None` if the test passed.
    pub failure: Option<Diagnostic>,
}

impl Job<'_> {
    pub fn run_tests(&self) -> Vec<TestResult> {
        let result = |test: &Test| TestResult {
            field: test.field.clone(),
            span: test.span.clone(),
            failure: self
                .difference(test)
                .map(|found| Diagnostic::error(&test.span, format!("the test of `{}` {found}", test.field))),
        };
        self.mapping.tests.iter().map(result).collect()
    }

    fn difference(&self, test: &Test) -> Option<String> {
        let (arena, mut memory) = (Bump::new(), Memory::new(self));
        let is_csv = self.mapping.source.settings.format.is_none_or(|format| format == Format::Csv);
        let mut evaluator = Evaluator::new(self, &mut memory, &arena, 1, is_csv);
        let slots = evaluator.row(Scope::Given(&test.given));
        let value = evaluator.gather(&test.place, &self.mapping.level, slots);
        let failure = memory
            .failures
            .iter()
            .find(|failure| failure.field.as_ref().is_some_and(|field| names(&test.field, field)));
        let failure = failure.map(|failure| failure.fault.message());
        let failure = failure.or(value.items().contains(&Value::Failed).then_some("a field that it reads has failed"));
        let Some(expected) = &test.expected else {
            return failure.is_none().then(|| format!("expected a failure, and got {}", shown(value.items())));
        };
        let expected: Vec<Value<'_>> = expected.iter().map(|constant| constant.value()).collect();
        let (got, wanted) = (written(value.items()), written(&expected));
        match failure {
            Some(message) => Some(format!("expected {}, and the field failed: {message}", shown(&wanted))),
            None if got.len() == wanted.len()
                && got.iter().zip(&wanted).all(|(got, wanted)| is_same(*got, *wanted)) =>
            {
                None
            }
            None => Some(format!("expected {}, and got {}", shown(&wanted), shown(&got))),
        }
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
