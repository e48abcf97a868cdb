//! What happens when a source meets a target, whether by a drag or from a picker.

use std::rc::Rc;
use std::sync::Arc;

use fieldloom_assist::edit::{Change, Data};
use fieldloom_assist::outline::{Placement, Role, SourceRow, TargetRow, each_in_scope, source_label, source_of};
use fieldloom_assist::profile::SourceField;
use fieldloom_assist::propose::{Proposal, Reading, Wanted};
use leptos::prelude::*;
use leptos::task::spawn_local;
use requests::Propose;

use super::forms::open;
use super::question;
use super::state::State;
use crate::ask;
use crate::browser::today;
use crate::ui::Choice;

pub fn takes(target: &TargetRow, source: &SourceRow) -> bool {
    let is_untyped = target.scalar.is_none() && target.allowed.is_empty();
    match target.role {
        Role::Value => source.field.is_some() || !source.each.is_empty() && is_untyped && target.rules.is_empty(),
        Role::Item(_) | Role::Each => !source.each.is_empty(),
        Role::Object | Role::Loose => false,
    }
}

pub fn drop_on(state: State, key: &str, source: &SourceRow) {
    let Some(target) = state.target(key) else { return };
    match &source.field {
        None => fill_list(state, &target, &each_in_scope(&source.each, &target.scope, state.format.get_untracked())),
        Some(field) if target.rules.is_empty() => map(state, key, field, first_placement(state, &target, field)),
        Some(field) => ask_how_to_combine(state, &target, field),
    }
    // Last, so that the row is drawn before the other panes follow the selection.
    state.select(&target);
}

pub fn fill_list(state: State, target: &TargetRow, each: &str) {
    let (list, outline) = (target.list_target(), state.now());
    let changes = target.set_each(&outline.document, each);
    let loss = match (target.role, target.indexed_rules(&outline.document).len() as u64) {
        (Role::Each, _) => "The rules inside stay, and will read from this group.".into(),
        (_, 0) => {
            state.change(&changes);
            return;
        }
        (_, count) => format!("This removes {} for single items.", crate::wording::counted(count, "rule")),
    };
    let answer = Choice::new("", format!("One item for each {each}"), loss, move || _ = state.change(&changes));
    question::ask(state, format!("{list} is already mapped"), "Fill it another way?".into(), vec![answer]);
}

/// The first field dropped into an empty list brings its group along, if the sample shows that group repeating.
fn first_placement(state: State, target: &TargetRow, field: &SourceField) -> Placement {
    let depth = target.scope.len();
    let each = |field: &SourceField| field.groups.get(depth).map(|group| group.each.clone());
    let sources = state.sources.read_untracked();
    let repeats =
        sources.all.iter().filter_map(|row| row.field.as_ref()).any(|it| it.repeats && each(it) == each(field));
    match each(field) {
        Some(each) if repeats && target.starts_a_list(&state.now().document) => Placement::InNewEach(each),
        _ => Placement::New,
    }
}

/// The source that reads a field from inside these `each` rules. If none does, says so.
fn reach(state: State, field: &SourceField, scope: &[String]) -> Option<Data> {
    let source = source_of(field, scope, state.format.get_untracked());
    if source.is_none() {
        state
            .toasts
            .error("This list follows a reference, and its items cannot read fields from the other side of it.");
    }
    source
}

fn ask_how_to_combine(state: State, target: &Arc<TargetRow>, field: &Arc<SourceField>) {
    let Some(rule) = target.rules.last() else { return };
    let Some(source) = reach(state, field, &target.scope) else { return };
    let held = rule.data.get("source").or(rule.data.get("value")).map_or("its rule".into(), source_label);
    let new = source_label(&source);
    let placing = |label: String, detail: &str, placement: Placement| {
        let (key, field) = (target.key.clone(), field.clone());
        Choice::new("", label, detail, move || map(state, &key, &field, placement.clone()))
    };
    let changing = |label: String, detail: &str, changes: Vec<Change>| {
        Choice::new("", label, detail, move || _ = state.change(&changes))
    };
    let mut answers = vec![placing(
        format!("Replace it with {new}"),
        "Its steps go; its checks stay.",
        Placement::Replace(rule.clone()),
    )];
    if rule.data.get("transform").is_some() {
        let changes =
            vec![Change::Remove(rule.path.join("value")), Change::set(rule.path.join("source"), source.clone())];
        answers.push(changing("Change only the source".into(), "Its steps and checks stay.", changes));
    }
    let count = rule.data.items_of("source").len() + usize::from(rule.data.get("value").is_some());
    if count > 1 || count == 1 && target.is_list {
        answers.push(changing(format!("Add {new} to its sources"), "It comes last.", rule.add_source(source, None)));
    } else if count == 1 {
        let join = rule.add_source(source.clone(), Some(Data::map([("join", " ")])));
        answers.push(changing("Join the two".into(), &format!("{held}, a space, then {new}."), join));
        let coalesce = rule.add_source(source, Some("coalesce".into()));
        answers.push(changing("Use it as a fallback".into(), &format!("{new} where {held} is empty."), coalesce));
    }
    answers.push(placing("Use it only when…".into(), "Adds a rule with a condition.", Placement::Conditional));
    question::ask(state, format!("{} is already mapped", target.field), format!("It reads {held} now."), answers);
}

/// Maps a field with the steps that its values need, asking wherever those leave a doubt.
fn map(state: State, key: &str, field: &Arc<SourceField>, placement: Placement) {
    let Some(target) = state.target(key) else { return };
    let mut scope = target.scope.clone();
    if let Placement::InNewEach(each) = &placement {
        scope.push(each.clone());
    }
    let Some(source) = reach(state, field, &scope) else { return };
    let wanted = Wanted::of(&target, field, !scope.is_empty());
    let job = Rc::new(Job { state, target, source, placement });
    if wanted.takes_text() {
        return job.finish(Vec::new());
    }
    let request = Propose { field: (**field).clone(), wanted, today: today() };
    spawn_local(async move {
        match ask::ask(&request).await {
            Ok(Proposal::Steps(steps)) => job.finish(steps),
            Ok(Proposal::Ask { question, readings }) => job.ask(question, readings),
            Ok(Proposal::Lookup(entries)) => job.look_up(entries),
            Err(_) => job.finish(Vec::new()),
        }
    });
}

struct Job {
    state: State,
    /// As it was at the drop.
    target: Arc<TargetRow>,
    source: Data,
    placement: Placement,
}

impl Job {
    /// The target's row now, unless it has been given other rules while the worker was thinking.
    fn row(&self) -> Option<Arc<TargetRow>> {
        self.state.target(&self.target.key).filter(|row| row.rules == self.target.rules)
    }

    fn finish(&self, steps: Vec<Data>) {
        let Some(row) = self.row() else { return };
        let (changes, rule) = row.place(&self.state.now().document, self.source.clone(), steps, &self.placement);
        if self.placement == Placement::Conditional {
            open::rule_keys(self.state, &row, &rule, changes, "Only when", &["when"]);
        } else {
            self.state.change(&changes);
        }
    }

    fn ask(self: Rc<Self>, text: String, readings: Vec<Reading>) {
        let answer = |reading: Reading| {
            let job = self.clone();
            Choice::new("", reading.label, reading.examples.join("\n"), move || job.finish(reading.steps.clone()))
        };
        if self.row().is_some() {
            let title = format!("How should {} be read?", source_label(&self.source));
            question::ask(self.state, title, text, readings.into_iter().map(answer).collect());
        }
    }

    fn look_up(&self, entries: Vec<(String, String)>) {
        let Some(row) = self.row() else { return };
        let outline = self.state.now();
        let (table, step) = row.new_table(&outline.document, Data::map(entries));
        let (mut changes, rule) = row.place(&outline.document, self.source.clone(), vec![step], &self.placement);
        changes.push(table);
        open::step(self.state, &row, &rule.join("transform").join(0), changes);
    }
}
