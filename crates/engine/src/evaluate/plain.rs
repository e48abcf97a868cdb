//! Most rules take one cell through a few steps, most validations check one field, and nearly all of them succeed.
//! These loops do just that much, with the evaluator's own parts, and stop at anything else. The evaluator then does
//! that rule or validation in full, so every failure is found and worded in one place.

use fieldloom_formats::Row;

use super::Evaluator;
use super::sources::read_cell;
use crate::Value;
use crate::plan::{Callee, Checked, Judge, Level, Place, Rule, Validation};

impl<'m: 'a, 'a> Evaluator<'_, 'm, 'a> {
    /// Gives the rules that are left.
    #[inline(never)]
    pub(super) fn run_plain_rules(
        &mut self,
        mut rules: &'m [Rule],
        level: &Level,
        row: Row<'a>,
        slots: &mut [Value<'a>],
    ) -> &'m [Rule] {
        let (arena, is_csv, seen) = (self.arena, self.is_csv, self.memory.seen.as_mut_slice());
        while let [rule @ Rule { plain: Some(reading), .. }, rest @ ..] = rules {
            let value = &mut slots[rule.slot];
            if read_cell(row.cell(reading.selector), reading.trim, is_csv && !reading.takes_exponent, value).is_err() {
                break;
            }
            seen[reading.selector][usize::from(!matches!(value, Value::Absent))] = true;
            let mut steps = rule.expression.steps.iter();
            let is_made = steps
                .all(|step| matches!(&step.callee, Callee::Built(step) if step.apply_in_place(value, arena).is_ok()));
            if !is_made || !level.targets[rule.slot].takes_as_it_is(value) {
                *value = Value::Absent;
                break;
            }
            rules = rest;
        }
        rules
    }

    /// Gives the validations that are left.
    #[inline(never)]
    pub(super) fn pass_plain_validations(
        &self,
        mut validations: &'m [Validation],
        slots: &[Value<'a>],
    ) -> &'m [Validation] {
        while let [Validation { subject: Checked::Field(Place::Slot(slot)), when: None, test, .. }, rest @ ..] =
            validations
        {
            let passes = match (&test.judge, &slots[*slot]) {
                (_, Value::List(_) | Value::Null | Value::Failed) => false,
                (Judge::Presence { wanted }, value) => (value.is_empty() != *wanted) != test.negated,
                (_, Value::Absent) => true,
                (Judge::Value(Callee::Built(check)), value) => {
                    check.holds(*value, self.job.facts.today, self.arena).is_ok_and(|holds| holds != test.negated)
                }
                _ => false,
            };
            if !passes {
                break;
            }
            validations = rest;
        }
        validations
    }
}
