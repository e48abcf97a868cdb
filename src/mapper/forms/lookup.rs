//! A code table beside the sample's values. A value enters the table only once it is given a result.

use fieldloom_assist::edit::{Change, Data, Path};
use leptos::prelude::*;

use super::Draft;
use super::controls::{as_text, input, options, own_words, paste_box, select};
use super::slot::Slot;
use crate::ask;
use crate::ui::{Glyph, IconButton};
use crate::wording::{counted, number};

const MOST_DRAWN: usize = 200;

/// `name` holds the table's name, and `step` is where the lookup stands.
pub fn view(name: Slot, step: Path, allowed: Vec<String>) -> AnyView {
    let draft: Draft = expect_context();
    let table = draft.root.key("tables").adapt(
        move |tables| tables.get(&name.text()).cloned(),
        move |tables, table| Some(tables.with(&untrack(|| name.text()), table.or(Some(Data::Map(Vec::new()))))),
    );
    // With a step that changes nothing in the lookup's place, its values come out however the table stands.
    let request = untrack(|| draft.try_out(&step, Some(Change::set(step.clone(), "trim"))));
    let sampled = ask::live(move || request.clone());
    let counts = Memo::new(move |_| -> Vec<(String, u32)> {
        let cases = sampled.with(|trial| trial.cases.clone()).unwrap_or_default();
        cases.into_iter().filter(|case| !case.before.is_empty()).map(|case| (case.before, case.count)).collect()
    });
    let added = RwSignal::new(Vec::<String>::new());
    // A code stays in the list when its result is emptied, so that it can be typed again.
    let codes = Memo::new(move |last: Option<&(String, Vec<String>)>| {
        let mut codes = last.filter(|(of, _)| *of == name.text()).map(|(_, codes)| codes.clone()).unwrap_or_default();
        let (counts, table, added) = (counts.read(), table.data.read(), added.read());
        let written = table.iter().flat_map(Data::entries).map(|(code, _)| code);
        for code in counts.iter().map(|(code, _)| code).chain(added.iter()).chain(written) {
            if codes.len() < MOST_DRAWN && !codes.contains(code) {
                codes.push(code.clone());
            }
        }
        (name.text(), codes)
    });
    let status = move || {
        let table = table.data.get().unwrap_or(Data::BLANK);
        let missing = counts.read().iter().filter(|(code, _)| covering(&table, code).is_none()).count();
        let entries = counted(table.entries().len() as u64, "code");
        match missing {
            0 => view! { <p class="muted">{format!("{entries} in the table.")}</p> },
            _ => {
                view! { <p class="warn">{format!("{entries} in the table. {} in the sample not covered.", counted(missing as u64, "value"))}</p> }
            }
        }
    };
    let row = move |code: String| {
        let own = code.clone();
        let count = move || counts.read().iter().find(|(it, _)| *it == own).map(|(_, count)| number((*count).into()));
        entry(table, code, Signal::derive(count), &allowed)
    };
    view! {
        <div class="lookup">
            <div class="lookup-rows">
                <table>
                    <thead><tr><th>"Code"</th><th class="count">"Times"</th><th>"Becomes"</th><td /></tr></thead>
                    <tbody><For each=move || codes.get().1 key=String::clone children=row /></tbody>
                </table>
            </div>
            {status}
            {more_codes(table, added)}
        </div>
    }
    .into_any()
}

/// The result that the table gives for a code: by its own entry, else by one that differs only in case.
fn covering<'t>(table: &'t Data, code: &str) -> Option<&'t Data> {
    let loose = || table.entries().iter().find(|(key, _)| key.to_lowercase() == code.to_lowercase()).map(|(_, it)| it);
    table.get(code).or_else(loose)
}

fn entry(table: Slot, code: String, count: Signal<Option<String>>, allowed: &[String]) -> AnyView {
    let (result, own) = (table.key(&code), code.clone());
    let state = move || {
        let table = table.data.get().unwrap_or(Data::BLANK);
        match (table.get(&own), covering(&table, &own).and_then(Data::text)) {
            (Some(_), Some("")) => ("muted", "left empty".into()),
            (Some(_), _) => ("", String::new()),
            (None, Some(result)) => ("muted", format!("{result}, ignoring case")),
            (None, None) => ("warn", "not covered".into()),
        }
    };
    let state = Memo::new(move |_| state());
    let control = match allowed {
        [] => input(result, &format!("{code} becomes"), None, as_text),
        _ => select(result, &format!("{code} becomes"), [options(&[("", "")]), own_words(allowed.to_vec())].concat()),
    };
    let (empty_label, remove_label) = (format!("Leave {code} empty"), format!("Take {code} out of the table"));
    let button = move || {
        match result.data.read().is_some() {
        true => view! { <IconButton glyph=Glyph::Close label=remove_label.clone() on_press=move || result.put(None) /> }.into_any(),
        false => view! { <button type="button" class="link" aria-label=empty_label.clone() on:click=move |_| result.set("")>"empty"</button> }.into_any(),
    }
    };
    view! {
        <tr>
            <th scope="row" class="mono">{code.clone()}</th>
            <td class="count">{count}</td>
            <td>{control}</td>
            <td><div class="lookup-state"><span class=move || state.read().0>{move || state.get().1}</span>{button}</div></td>
        </tr>
    }
    .into_any()
}

fn more_codes(table: Slot, added: RwSignal<Vec<String>>) -> AnyView {
    paste_box("More codes: type one, or paste two columns from a spreadsheet", "Add codes", move |text| {
        let mut entries = table.now().entries().to_vec();
        for (code, result) in fieldloom_assist::columns::pairs(text) {
            match (entries.iter_mut().find(|(key, _)| *key == code), result) {
                (_, None) => added.write().push(code),
                (Some(entry), Some(result)) => entry.1 = result.into(),
                (None, Some(result)) => entries.push((code, result.into())),
            }
        }
        table.set(Data::Map(entries));
        Ok(())
    })
}
