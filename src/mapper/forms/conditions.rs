//! Checks, alone as validations or joined by "all" and "any" into conditions.

use fieldloom_assist::edit::Data;
use fieldloom_assist::outline::new_check;
use leptos::prelude::*;

use super::Draft;
use super::controls::{labelled, options, own_words, repeated, select};
use super::settings::{arguments, plain_source, section, source};
use super::slot::Slot;

/// The keys of a check that are not its arguments.
const OWN_KEYS: [&str; 7] = ["field", "source", "rule", "not", "when", "message", "severity"];

pub fn condition(slot: Slot) -> AnyView {
    let parts_of = |condition: &Data| Data::List(condition.get("any").unwrap_or(condition).items().to_vec());
    let parts = slot.adapt(
        move |condition| Some(parts_of(condition)),
        |old, parts| match parts.as_ref().map(Data::items) {
            _ if old.get("any").is_some() => parts.map(|parts| Data::map([("any", parts)])),
            Some([only]) if !matches!(old, Data::List(_)) => Some(only.clone()),
            _ => parts,
        },
    );
    let mode = slot.adapt(
        |condition| condition.get("any").map(|_| "any".into()),
        move |old, any| Some(if any.is_some() { Data::map([("any", parts_of(&old))]) } else { parts_of(&old) }),
    );
    let is_several = parts.shape(|parts| parts.items().len() > 1);
    let modes = move || select(mode, "Join with", options(&[("", "All of these (and)"), ("any", "Any of these (or)")]));
    let group = Data::map([("any", Data::list([new_check(), new_check()]))]);
    let additions = vec![("Add a condition".into(), new_check()), ("Add a group".into(), group)];
    view! { <div class="condition">{move || is_several.get().then(|| untrack(modes))} {repeated(parts, "condition", additions, part)}</div> }
        .into_any()
}

fn part(slot: Slot) -> AnyView {
    let is_group = slot.shape(|part| matches!(part, Data::List(_)) || part.get("any").is_some());
    let group = move || view! { <div class="subform">{condition(slot)}</div> }.into_any();
    let check = move || view! { {subject(slot)} {test(slot, true)} {test_arguments(slot)} }.into_any();
    (move || if is_group.get() { untrack(group) } else { untrack(check) }).into_any()
}

pub fn validation(slot: Slot) -> AnyView {
    let inline = |controls| view! { <div class="inline">{controls}</div> }.into_any();
    let subject = slot.now().get("field").is_none().then(|| labelled("Of", "", inline(subject(slot))));
    view! {
        {subject}
        {labelled("Check", "", inline(test(slot, false)))}
        <div class="arguments">{test_arguments(slot)}</div>
        {section(slot, "validation", &["when", "message", "severity"])}
    }
    .into_any()
}

/// What a check looks at, as a source. A target, which has a key of its own, reads as `{field: name}`.
fn subject(check: Slot) -> AnyView {
    let subject = check.adapt(
        |check| check.get("field").map(|field| Data::map([("field", field.clone())])).or(check.get("source").cloned()),
        |check, subject| {
            let subject = subject.unwrap_or("".into());
            let first = match subject.entries() {
                [(key, field)] if key == "field" => (key.clone(), field.clone()),
                _ => ("source".into(), subject),
            };
            let rest = check.with("field", None).with("source", None);
            Some(Data::Map(std::iter::once(first).chain(rest.entries().iter().cloned()).collect()))
        },
    );
    source(subject, "Source field", move || plain_source(subject))
}

fn test(check: Slot, as_condition: bool) -> AnyView {
    let catalog = expect_context::<Draft>().mapper.catalog.get_untracked();
    let names = catalog.checks.iter().filter(|it| it.is_condition || !as_condition).map(|it| it.name.clone());
    let names = own_words(names);
    // Arguments that the new check does not take go with the old one.
    let name = check.adapt(
        |check| check.get("rule").cloned(),
        move |check, name| {
            let takes = catalog.check(name.as_ref()?.text()?).map(|it| it.setting_names()).unwrap_or_default();
            let kept =
                check.entries().iter().filter(|(key, _)| OWN_KEYS.contains(&key.as_str()) || takes.contains(key));
            Some(Data::Map(kept.cloned().collect()).with("rule", name))
        },
    );
    let not = check.key("not").adapt(|not| Some(not.clone()), |_, not| not.map(|_| true.into()));
    view! { {select(not, "Holds or not", options(&[("", "meets"), ("true", "fails")]))} {select(name, "Check", names)} }
        .into_any()
}

fn test_arguments(check: Slot) -> AnyView {
    let catalog = expect_context::<Draft>().mapper.catalog.get_untracked();
    let name = check.key("rule");
    (move || catalog.check(&name.text()).map(|declaration| untrack(|| arguments(check, declaration)))).into_any()
}
