use fieldloom_formats::{Description, record_choices};

use super::*;

fn descriptions(text: &str, settings: &Settings) -> Vec<Description> {
    let mut reader = open(Input::memory(text), settings, &[]).unwrap();
    std::iter::from_fn(|| reader.next_record().unwrap().map(|record| record.origin.describe())).collect()
}

/// Every described path yields its value, from the record and from inside each of its groups.
pub(super) fn assert_paths_read_back(text: &str, settings: &Settings) {
    for (index, description) in descriptions(text, settings).into_iter().enumerate() {
        let mut paths = Vec::new();
        for element in &description.elements {
            paths.push(element.path.clone());
            paths.extend(element.groups.iter().flat_map(|it| [format!("each {}", it.each), it.path.clone()]));
        }
        let mut reader = open(Input::memory(text), settings, &selectors(&paths)).unwrap();
        (0..index).for_each(|_| drop(reader.next_record()));
        let Content::Tree(tree) = reader.next_record().unwrap().unwrap().content else { panic!("a broken record") };
        let mut selector = 0;
        for element in &description.elements {
            let yields = |scopes: &[NodeId], selector| {
                scopes.iter().any(|&it| values(tree, selector, it).contains(&element.value))
            };
            let mut scopes = vec![tree.root()];
            assert!(yields(&scopes, selector), "{element:?}");
            for group in &element.groups {
                scopes = scopes.iter().flat_map(|&scope| nodes(tree, selector + 1, scope)).collect();
                selector += 2;
                assert!(yields(&scopes, selector) && group.depth <= element.labels.len(), "{element:?}");
            }
            selector += 1;
            let written = &description.text[element.span.clone()];
            assert!(
                written.trim() == element.value || written.contains(['\\', '&', '<', '\r']),
                "{written} for {element:?}"
            );
        }
    }
}

#[test]
fn described_paths_read_back() {
    for (text, path) in [
        (STARTER, "Patient"),
        (STARTER, "Coverage"),
        (ORDERS_JSON, "orders"),
        (ORDERS_JSON, "orders.lines"),
        (ORDERS_XML, "Batch.Orders.Order"),
    ] {
        assert_paths_read_back(text, &record(path));
    }
    for text in [PATIENT_JSON, PATIENT_XML, ORDERS_JSON, ORDERS_XML] {
        assert_paths_read_back(text, &Settings::default());
    }
}

fn named(description: &Description, value: &str) -> String {
    let element = description.elements.iter().find(|element| element.value == value).unwrap();
    format!("{}: {}", element.labels.join(" > "), element.path)
}

#[test]
fn values_are_named_in_words_and_found_by_what_they_are() {
    for text in [PATIENT_JSON, PATIENT_XML] {
        let patient = &descriptions(text, &Settings::default())[0];
        assert_eq!(named(patient, "Ada"), "Name > Official > Given name: name.where(use='official').given.first()");
        assert_eq!(named(patient, "Nick"), "Name > Other > Family name: name.where(use.empty()).family");
        assert_eq!(named(patient, "masked"), "Gender > Absent > Value code: gender.extension('absent').valueCode");
    }
    let order = &descriptions(ORDERS_XML, &record("Batch.Orders.Order"))[0];
    assert_eq!(named(order, "3"), "Line > Tax: Line.where(@type='tax')");
    assert_eq!(named(order, "Acme"), "Batch > Sender: %parent.%parent.Sender");
}

#[test]
fn a_patients_coverages_are_a_group() {
    let patient = &descriptions(STARTER, &record("Patient"))[0];
    assert_eq!(named(patient, "S704139"), "Coverage > Subscriber ID: referencedBy(Coverage.beneficiary).subscriberId");
    assert!(named(patient, "Tidewell Mutual").ends_with("referencedBy(Coverage.beneficiary).payor.resolve().name"));
    let group = &patient.elements.iter().find(|element| element.value == "S704139").unwrap().groups[0];
    assert_eq!((&*group.each, group.depth, &*group.path), ("referencedBy(Coverage.beneficiary)", 1, "subscriberId"));
}

#[test]
fn choices_count_what_repeats_and_suggest_one() {
    let choices = |text: &str| {
        let choices = record_choices(Input::memory(text), &Settings::default()).unwrap();
        let show = |it: fieldloom_formats::RecordChoice| {
            format!("{} {}{}", it.record.unwrap_or("-".into()), it.rows, if it.suggested { "*" } else { "" })
        };
        Vec::from_iter(choices.into_iter().map(show)).join(", ")
    };
    assert_eq!(choices(STARTER), "Patient 12*, Coverage 13, Organization 2");
    assert_eq!(choices(ORDERS_JSON), "- 1, orders 2*, orders.lines 2, orders.grid 1");
    assert_eq!(choices(ORDERS_XML), "- 1, Batch.Orders.Order 2*, Batch.Orders.Order.Note 3");
    assert_eq!(choices(r#"[{"a":[{"b":1}]},{"a":[{"b":2},{"b":3}]},{"a"#), "- 2*, a 3");
}
