//! Steps and checks whose arguments come from sources. Each is built again when those values change.

use super::fit::one_value;
use super::{Evaluated, Evaluator, Frame};
use crate::plan::VariableCall;
use crate::vocabulary::{Arguments, Check, ParameterKind, Step};
use crate::{Constant, Fault, Value};

type Cached<T> = Option<(Arguments, Box<T>)>;

#[derive(Default)]
pub(super) struct CallCache {
    steps: Vec<Cached<dyn Step>>,
    checks: Vec<Cached<dyn Check>>,
}

impl CallCache {
    pub fn new(calls: usize) -> Self {
        Self { steps: (0..calls).map(|_| None).collect(), checks: (0..calls).map(|_| None).collect() }
    }
}

impl<'m: 'a, 'a> Evaluator<'_, 'm, 'a> {
    pub(super) fn variable_step(
        &mut self,
        call: &'m VariableCall<dyn Step>,
        value: Value<'a>,
        frame: &Frame<'_, 'm, 'a>,
    ) -> Evaluated<Value<'a>> {
        let Some(arguments) = self.arguments(call, frame)? else {
            return Ok(if value.is_empty() { value } else { Value::Absent });
        };
        let step = built(&mut self.memory.calls.steps[call.id], call, arguments)?;
        // The result may borrow from the step, which the next item can replace.
        Ok(step.apply(value, self.arena)?.copied_to(self.arena))
    }

    pub(super) fn variable_check(
        &mut self,
        call: &'m VariableCall<dyn Check>,
        frame: &Frame<'_, 'm, 'a>,
    ) -> Evaluated<Option<&dyn Check>> {
        let Some(arguments) = self.arguments(call, frame)? else { return Ok(None) };
        Ok(Some(built(&mut self.memory.calls.checks[call.id], call, arguments)?))
    }

    /// `None` if one that cannot be empty is.
    fn arguments<T: ?Sized>(
        &mut self,
        call: &'m VariableCall<T>,
        frame: &Frame<'_, 'm, 'a>,
    ) -> Evaluated<Option<Arguments>> {
        let mut given = Vec::with_capacity(call.arguments.len());
        for (parameter, source) in &call.arguments {
            let value = self.untraced(|evaluator| evaluator.source(source, frame))?;
            let value = if parameter.kind.takes_list() { value } else { one_value(value.items())? };
            let may_be_empty =
                matches!(parameter.kind, ParameterKind::Text | ParameterKind::Texts | ParameterKind::Value);
            if value.is_empty() && !may_be_empty {
                return Ok(None);
            }
            if let Some(expected) = parameter.kind.mismatch(value) {
                return Err(Some(unusable(value, format!("`{}` takes {expected}", parameter.name))));
            }
            given.push((parameter.name, value.items().iter().copied().map(Constant::new).collect()));
        }
        Ok(Some(Arguments { given, table: call.table.clone(), are_variable: true }))
    }
}

fn built<'c, T: ?Sized>(
    cached: &'c mut Cached<T>,
    call: &VariableCall<T>,
    arguments: Arguments,
) -> Result<&'c T, Fault> {
    let kept = match cached.take().filter(|(before, _)| before.is_spelt_like(&arguments)) {
        Some(kept) => kept,
        None => {
            let fresh =
                (call.build)(&arguments).map_err(|error| unusable(arguments.value(error.parameter), error.message))?;
            (arguments, fresh)
        }
    };
    Ok(&cached.insert(kept).1)
}

fn unusable(value: Value<'_>, detail: String) -> Fault {
    Fault::new(value, "cannot be used as an argument").detail(detail)
}
