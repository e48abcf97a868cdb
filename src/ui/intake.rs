use leptos::prelude::*;
use web_sys::{ClipboardEvent, DragEvent, File};

use super::{Glyph, Icon};
use crate::browser::{files, is_in_text_box, is_within, listen};

/// Takes files dropped anywhere on the window, and files or text pasted outside a text box.
#[component]
pub fn Intake(
    /// Shown while files are dragged over the window.
    prompt: &'static str,
    #[prop(into)] on_files: UnsyncCallback<(Vec<File>,)>,
    #[prop(into)] on_text: UnsyncCallback<(String,)>,
) -> impl IntoView {
    let is_over = RwSignal::new(false);
    let carries_files =
        |event: &DragEvent| event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0));
    for name in ["dragenter", "dragover"] {
        listen(&window(), name, move |event: &DragEvent| {
            if carries_files(event) {
                event.prevent_default();
                is_over.set(true);
            }
        });
    }
    listen(&window(), "drop", move |event: &DragEvent| {
        is_over.set(false);
        if carries_files(event) {
            event.prevent_default();
            on_files.run((files::from_list(event.data_transfer().and_then(|data| data.files())),));
        }
    });
    listen(&window(), "dragleave", move |event: &DragEvent| {
        if event.related_target().is_none() {
            is_over.set(false);
        }
    });
    listen(&window(), "paste", move |event: &ClipboardEvent| {
        let is_taken = event.default_prevented() || is_in_text_box(event) || is_within(event, "dialog, .popover");
        let Some(data) = event.clipboard_data().filter(|_| !is_taken) else { return };
        // Otherwise the text would also land in any box that takes the focus now.
        event.prevent_default();
        // A spreadsheet copies a picture of the cells along with their text.
        let (text, files) = (data.get_data("text/plain").unwrap_or_default(), files::from_list(data.files()));
        if files.iter().any(|file| !file.type_().starts_with("image/")) {
            on_files.run((files,));
        } else if !text.trim().is_empty() {
            on_text.run((text,));
        }
    });
    view! {
        <div class="drop-cover" hidden=move || !is_over.get()>
            <p><Icon glyph=Glyph::Upload />{prompt}</p>
        </div>
    }
}
