//! The selected cell. The other panes select a target; the Preview adds which item of a list is meant.

use fieldloom_assist::outline::covers;
use fieldloom_assist::preview::Row;
use leptos::prelude::*;

use crate::editor::Editor;

#[derive(Clone, Copy)]
pub struct Focus {
    editor: Editor,
    picked: RwSignal<Option<String>>,
    /// With its indexes, as in `lines[1].amount`.
    pub field: Memo<Option<String>>,
    pub row: Memo<Option<Row>>,
}

impl Focus {
    pub fn new(editor: Editor) -> Self {
        let picked = RwSignal::new(None::<String>);
        let field = Memo::new(move |_| {
            let target = editor.selection.target.get().filter(|target| !target.is_empty())?;
            picked.get().filter(|picked| covers(&target, picked)).or_else(|| Some(target.replace("[*]", "[0]")))
        });
        let row =
            Memo::new(move |_| editor.results.with(|preview| preview.rows.get(editor.row_index()).cloned()).flatten());
        Self { editor, picked, field, row }
    }

    pub fn pick(self, row: usize, field: Option<String>) {
        let outline = self.editor.outline.get_untracked();
        let target = field.as_ref().map(|field| {
            outline.as_ref().and_then(|outline| outline.rule_for(field)).map_or(field, |rule| &rule.field).clone()
        });
        self.picked.set(field);
        self.editor.selection.row.set(row);
        self.editor.selection.target.set(target);
    }

    /// Goes to the row's first finding, if it has one.
    pub fn pick_row(self, index: usize) {
        let first = self.editor.results.with(|preview| preview.rows.get(index)?.findings.first().cloned()).flatten();
        self.pick(index, first.map_or_else(|| self.field.get_untracked(), |finding| finding.field));
    }
}
