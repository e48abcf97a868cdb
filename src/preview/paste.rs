use leptos::prelude::*;

use crate::editor::Editor;
use crate::ui::Dialog;

#[component]
pub fn PasteDialog(#[prop(into)] on_close: UnsyncCallback<()>) -> impl IntoView {
    let editor: Editor = expect_context();
    let text = RwSignal::new(String::new());
    let submit = move || {
        editor.open_pasted(&text.get());
        on_close.run(());
    };
    view! {
        <Dialog title="Paste rows" action="Preview" disabled=Signal::derive(move || text.read().trim().is_empty()) on_submit=submit on_close>
            <div class="field">
                <label for="pasted-rows">"Rows, a message or a record"</label>
                <textarea id="pasted-rows" class="input mono" rows="8" wrap="off" spellcheck="false" autocomplete="off" data-autofocus bind:value=text />
                <p class="muted">"Rows with no header are read by the last sample's columns. Pasting anywhere on the page works too."</p>
            </div>
        </Dialog>
    }
}
