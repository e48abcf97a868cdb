use leptos::prelude::*;

#[component]
pub fn NameField(name: RwSignal<String>, problem: Signal<Option<&'static str>>) -> impl IntoView {
    view! {
        <div class="field">
            <label for="mapping-name">"Name"</label>
            <input
                id="mapping-name"
                class="input"
                autocomplete="off"
                spellcheck="false"
                data-autofocus
                aria-describedby="mapping-name-problem"
                aria-invalid=move || problem.get().is_some().to_string()
                bind:value=name
            />
            <p id="mapping-name-problem" class="fail" role="status">{move || problem.get()}</p>
        </div>
    }
}
