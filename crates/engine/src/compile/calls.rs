//! Steps and checks with their arguments.

use std::sync::Arc;

use super::Compiler;
use super::expressions::is_inline_source;
use crate::plan::{Build, Callee, Source, StepCall, VariableCall};
use crate::vocabulary::{self, Arguments, Parameter, ParameterKind, StepDeclaration, Table};
use crate::yaml::{Kind, Node};
use crate::{Constant, Diagnostic, Span};

/// A step or check as it is written.
pub(super) struct Call<'n> {
    pub name: &'static str,
    pub name_span: &'n Span,
    pub parameters: &'static [Parameter],
    pub arguments: Vec<(&'static Parameter, &'n Node)>,
    pub table: Option<Arc<Table>>,
}

/// The arguments that a map gives by name.
pub(super) fn named_arguments<'n>(
    map: &'n Node,
    parameters: &'static [Parameter],
) -> Vec<(&'static Parameter, &'n Node)> {
    parameters.iter().filter_map(|parameter| Some((parameter, map.get(parameter.name)?))).collect()
}

impl Compiler<'_> {
    pub(super) fn step(&mut self, node: &Node) -> Option<StepCall> {
        let (name, name_span, argument) = match &node.kind {
            Kind::Scalar { text, .. } => (text, &node.span, None),
            Kind::Map { entries, .. } if entries.len() == 1 => {
                (&entries[0].key, &entries[0].key_span, Some(&entries[0].value).filter(|value| !value.is_blank()))
            }
            _ => {
                let hint = "write `name`, `name: argument` or `name: {argument: value, ...}`, and a list for a chain";
                return self.fail(self.mismatch(node, "one step").hint(hint));
            }
        };
        let Some(declaration) = vocabulary::steps().find(|step| step.name == name) else {
            return self.fail(Diagnostic::unknown(
                name_span,
                "transform",
                name,
                vocabulary::steps().map(|step| step.name),
            ));
        };
        let (name, parameters) = (declaration.name, declaration.parameters);
        let arguments = argument.map_or(Some(Vec::new()), |argument| self.step_arguments(argument, declaration))?;
        let table = self.table(&arguments)?;
        let callee =
            self.callee(&Call { name, name_span, parameters, arguments, table: table.clone() }, declaration.build)?;
        Some(StepCall { declaration, span: node.span.clone(), table, callee })
    }

    fn step_arguments<'n>(
        &mut self,
        node: &'n Node,
        step: &StepDeclaration,
    ) -> Option<Vec<(&'static Parameter, &'n Node)>> {
        let named = named_arguments(node, step.parameters);
        match (node.entries(), step.parameters.first()) {
            (Some([]), _) => Some(Vec::new()),
            (_, None) => self.fail(Diagnostic::error(&node.span, format!("`{}` takes no arguments", step.name))),
            (Some(entries), _) if !named.is_empty() || !is_inline_source(node) => {
                let names = || step.parameters.iter().map(|parameter| parameter.name);
                let unknown = entries.iter().filter(|entry| names().all(|name| name != entry.key));
                self.problems.extend(unknown.map(|e| Diagnostic::unknown(&e.key_span, "argument", &e.key, names())));
                (named.len() == entries.len()).then_some(named)
            }
            (_, Some(first)) => Some(vec![(first, node)]),
        }
    }

    pub(super) fn callee<T: ?Sized>(&mut self, call: &Call<'_>, build: Build<T>) -> Option<Callee<T>> {
        let problems = self.problems.len();
        for parameter in call.parameters.iter().filter(|parameter| parameter.required) {
            if call.arguments.iter().all(|(given, _)| given.name != parameter.name) {
                let error = Diagnostic::error(call.name_span, format!("`{}` needs `{}`", call.name, parameter.name));
                self.problems.push(error.hint(parameter.help));
            }
        }
        let table = call.table.clone();
        let arguments: Vec<_> = call.arguments.iter().map(|(p, node)| (*p, self.argument(p, node))).collect();
        if self.problems[problems..].iter().any(Diagnostic::is_error) {
            return None;
        }
        let Some(given) = arguments.iter().map(|(p, sources)| Some((p.name, constants(sources)?))).collect() else {
            let arguments = arguments.into_iter().map(|(p, sources)| (p, Source::Several(sources))).collect();
            self.variable_calls += 1;
            return Some(Callee::Variable(Box::new(VariableCall {
                id: self.variable_calls - 1,
                build,
                arguments,
                table,
            })));
        };
        match build(&Arguments { given, table, are_variable: false }) {
            Ok(built) => Some(Callee::Built(built)),
            Err(error) => {
                let given = call.arguments.iter().find(|(parameter, _)| parameter.name == error.parameter);
                let span = given.map_or(call.name_span, |(_, node)| &node.span);
                self.fail(Diagnostic { hint: error.hint, ..Diagnostic::error(span, error.message) })
            }
        }
    }

    fn table(&mut self, arguments: &[(&Parameter, &Node)]) -> Option<Option<Arc<Table>>> {
        let Some((_, node)) = arguments.iter().find(|(p, _)| p.kind == ParameterKind::Table) else { return Some(None) };
        let name = self.name(node)?;
        if let Some(table) = self.tables.iter().find(|table| table.name == name) {
            return Some(Some(Arc::clone(table)));
        }
        let unknown = Diagnostic::unknown(&node.span, "table", name, self.tables.iter().map(|t| t.name.as_str()));
        let hint = unknown.hint.clone().unwrap_or("declare it under `tables`".into());
        self.fail(unknown.hint(hint))
    }

    fn argument(&mut self, parameter: &Parameter, node: &Node) -> Vec<Source> {
        let values = match node.items() {
            Some(items) if parameter.kind.takes_list() => items,
            _ => std::slice::from_ref(node),
        };
        values.iter().filter_map(|value| self.argument_value(parameter.kind, value)).collect()
    }

    fn argument_value(&mut self, kind: ParameterKind, node: &Node) -> Option<Source> {
        if node.entries().is_some() {
            return self.value_source(node);
        }
        let constant = match kind {
            ParameterKind::Value => self.constant(node)?,
            _ => Constant::Text(self.text(node)?.into()),
        };
        match (kind, kind.mismatch(constant.value())) {
            (_, None) => Some(Source::Constant(constant)),
            (ParameterKind::Choice(choices), _) => {
                self.fail(Diagnostic::unknown(&node.span, "choice", node.text()?, choices.iter().copied()))
            }
            (_, Some(expected)) => self.fail(self.mismatch(node, &expected)),
        }
    }
}

/// The values, if none of them depends on the row.
fn constants(sources: &[Source]) -> Option<Vec<Constant>> {
    sources
        .iter()
        .map(|source| if let Source::Constant(constant) = source { Some(constant.clone()) } else { None })
        .collect()
}
