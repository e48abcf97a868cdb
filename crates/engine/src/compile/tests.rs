//! A mapping's own `tests`.

use super::Compiler;
use crate::Diagnostic;
use crate::plan::Test;
use crate::vocabulary::keys;
use crate::yaml::Node;

impl Compiler<'_> {
    pub(super) fn tests(&mut self, node: Option<&Node>) -> Vec<Test> {
        self.list(node).iter().filter_map(|test| self.test(test)).collect()
    }

    fn test(&mut self, node: &Node) -> Option<Test> {
        let field = self.section(node, &keys::TEST, &[]).then(|| self.needed(node, "field", "a test"))??;
        let place = self.place(field).and_then(|(_, typed)| self.without_objects(typed, &field.span));
        let mut given = vec![Vec::new(); self.source.selectors.len()];
        for entry in self.named(node.get("given")) {
            match self.selector_by_name.get(&entry.key).copied() {
                Some(selector) => given[selector] = self.constants(&entry.value),
                None => {
                    let read = self.source.selectors.iter().map(|selector| selector.name.as_str());
                    self.problems.push(Diagnostic::unknown(&entry.key_span, "source", &entry.key, read));
                }
            }
        }
        let expected = match (node.get("expect"), self.flag_at(node, "fails").unwrap_or(false)) {
            (Some(expected), false) => Some(self.constants(expected)),
            (None, true) => None,
            _ => {
                return self.fail(Diagnostic::error(
                    &self.first_line(&node.span),
                    "a test has either `expect` or `fails: true`",
                ));
            }
        };
        Some(Test { field: field.text()?.into(), place: place?, given, expected, span: node.span.clone() })
    }
}
