//! Warnings about rules that are valid, but will fail rows or not mean what they seem to.

use bumpalo::Bump;

use super::Compiler;
use crate::entity::Scalar;
use crate::plan::{Rule, Source, Target};
use crate::vocabulary::Gives;
use crate::yaml::Node;
use crate::{Constant, Diagnostic, Span};

impl Compiler<'_> {
    pub(super) fn warn_of_certain_trouble(&mut self, rule: &Rule, node: &Node) {
        let Some(target) = self.levels.last().map(|open| &open.level.targets[rule.slot]) else { return };
        let warning = misfit_constant(rule, target, node).or_else(|| wrong_kind(rule, target));
        self.problems.extend(warning.or_else(|| self.sum_of_shared_value(rule)));
    }

    /// Outside `each`, a group's column is one value, and two rows of 5 would add up to 5.
    fn sum_of_shared_value(&self, rule: &Rule) -> Option<Diagnostic> {
        let is_of_group = !self.source.group_by.is_empty() && self.levels.len() == 1;
        let mut steps = rule.expression.steps.iter().take_while(|step| step.declaration.gives != Gives::List);
        let step = steps.find(|step| matches!(step.declaration.name, "sum" | "count"))?;
        (is_of_group && matches!(rule.expression.source, Source::Selector(_))).then(|| {
            let message = format!("`{}` gets only the one value that the group's rows share", step.declaration.name);
            Diagnostic::warning(&step.span, message).hint("add `each: rows` to the rule")
        })
    }
}

/// A constant, or a table's result, that the target does not take.
fn misfit_constant(rule: &Rule, target: &Target, node: &Node) -> Option<Diagnostic> {
    let arena = Bump::new();
    let misfit = |constant: &Constant| target.fit(&mut constant.value(), false, &arena).err();
    let warn = |span: &Span, message: String| {
        let allowed =
            (!target.allowed.is_empty()).then(|| format!("`{}` takes {}", target.path, target.allowed.join(", ")));
        Diagnostic { hint: allowed, ..Diagnostic::warning(span, message) }
    };
    match (rule.expression.steps.last(), &rule.expression.source) {
        (None, Source::Constant(constant)) => {
            let fault = misfit(constant)?;
            Some(warn(
                &node.get("value").unwrap_or(node).span,
                format!("{} {}", constant.value().quoted(), fault.cause()),
            ))
        }
        (Some(step), _) => step.table.as_ref()?.entries.iter().find_map(|(key, result)| {
            let (cause, result) = (misfit(result)?.cause(), result.value().quoted());
            Some(warn(&step.span, format!("the table turns `{key}` into {result}, which {cause}")))
        }),
        _ => None,
    }
}

/// A chain whose last step gives a kind of value that never fits the target.
fn wrong_kind(rule: &Rule, target: &Target) -> Option<Diagnostic> {
    let last = rule.expression.steps.last()?;
    let (wanted, step) = match (target.scalar?, last.declaration.gives) {
        (Scalar::Date, Gives::Number | Gives::Boolean) => ("a date", "`parseDate`, or `excelDate` for a day number"),
        (Scalar::DateTime, Gives::Number | Gives::Boolean) => ("a date-time", "`parseDateTime`"),
        (Scalar::Number | Scalar::Integer, Gives::Date | Gives::DateTime | Gives::Boolean) => {
            ("a number", "`parseNumber`")
        }
        (Scalar::Boolean, Gives::Date | Gives::DateTime | Gives::Number) => ("true or false", "`parseBoolean`"),
        _ => return None,
    };
    let message = format!("`{}` takes {wanted}, which `{}` never gives", target.path, last.declaration.name);
    Some(Diagnostic::warning(&last.span, message).hint(format!("end the chain with {step}")))
}
