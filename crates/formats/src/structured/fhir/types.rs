//! FHIR's data types, and the elements whose names end in one.

const CHOICES: &str = include_str!("choices.txt");
/// Types that are also of the type `Quantity`.
const QUANTITIES: [&str; 4] = ["Age", "Count", "Distance", "Duration"];

fn choices() -> impl Iterator<Item = (&'static str, &'static str)> {
    CHOICES.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '))
}

/// Every data type, spelt as it ends a name.
pub(in super::super) fn all() -> impl Iterator<Item = &'static str> {
    choices().filter(|(name, _)| *name == "value").flat_map(|(_, types)| types.split(' '))
}

fn expand(types: &'static str) -> Vec<&'static str> {
    if types == "*" { all().collect() } else { types.split(' ').collect() }
}

/// The types that may follow this name: none, unless it is a choice element's.
pub(in super::super) fn of_choice(name: &str) -> Vec<&'static str> {
    choices().find(|(choice, _)| *choice == name).map(|(_, types)| expand(types)).unwrap_or_default()
}

/// The full names of all choice elements of a data type, sorted.
pub(in super::super) fn choices_of_type(wanted: &str) -> Vec<String> {
    let is_wanted =
        |name: &&str| name.eq_ignore_ascii_case(wanted) || wanted == "Quantity" && QUANTITIES.contains(name);
    let full_names =
        |(name, types)| expand(types).into_iter().filter(is_wanted).map(move |kind| format!("{name}{kind}"));
    let mut names: Vec<_> = choices().flat_map(full_names).collect();
    names.sort_unstable();
    names
}

/// Resource types come and go between versions, so any name of the right form is one.
pub(in super::super) fn is_resource_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_uppercase()) && name.bytes().all(|byte| byte.is_ascii_alphabetic())
}
