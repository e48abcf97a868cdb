//! `use`: rules that start from one of the workspace's standard rules.

use std::borrow::Cow;

use super::Compiler;
use crate::yaml::{Entry, Kind, Node};
use crate::{Diagnostic, Span};

impl Compiler<'_> {
    /// The rule with the keys of the standard rule that it uses. Problems in those are shown at the `use`.
    pub(super) fn with_standard_rule<'n>(&mut self, node: &'n Node) -> Option<Cow<'n, Node>> {
        let Some(used) = node.get("use") else { return Some(Cow::Borrowed(node)) };
        let (name, library) = (self.name(used)?, self.library);
        let Some((_, standard)) = library.standard_rules().find(|(own, _)| *own == name) else {
            let unknown = Diagnostic::unknown(&used.span, "standard rule", name, library.standard_rules().map(|r| r.0));
            let hint = unknown.hint.clone().unwrap_or("standard rules are kept in the workspace's rules.yaml".into());
            return self.fail(unknown.hint(hint));
        };
        let standard = placed_at(standard, &used.span);
        let standard = self.expanding(&used.span, |compiler| compiler.with_standard_rule(&standard))?;
        let same_role = |a: &str, b: &str| a == b || [a, b].iter().all(|key| ["source", "value"].contains(key));
        let own = node.entries()?.iter().filter(|entry| entry.key != "use");
        let inherited = standard.entries()?.iter().filter(|entry| !own.clone().any(|o| same_role(&o.key, &entry.key)));
        let entries = own.clone().chain(inherited).cloned().collect();
        Some(Cow::Owned(Node { span: node.span.clone(), kind: Kind::Map { entries, flow: false } }))
    }
}

fn placed_at(node: &Node, span: &Span) -> Node {
    let kind = match &node.kind {
        Kind::Scalar { .. } => node.kind.clone(),
        Kind::List { items, flow } => {
            Kind::List { items: items.iter().map(|item| placed_at(item, span)).collect(), flow: *flow }
        }
        Kind::Map { entries, flow } => {
            let place = |entry: &Entry| Entry {
                key: entry.key.clone(),
                key_span: span.clone(),
                value: placed_at(&entry.value, span),
            };
            Kind::Map { entries: entries.iter().map(place).collect(), flow: *flow }
        }
    };
    Node { span: span.clone(), kind }
}
