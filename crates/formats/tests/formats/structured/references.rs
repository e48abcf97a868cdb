use fieldloom_formats::Format;

use super::*;

fn patient(id: &str, family: &str) -> String {
    format!(r#"{{"resourceType":"Patient","id":"{id}","name":[{{"family":"{family}"}}]}}"#)
}

fn coverage(id: &str, reference: &str) -> String {
    format!(r#"{{"resourceType":"Coverage","id":"{id}","beneficiary":{{"reference":"{reference}"}}}}"#)
}

const FAMILY: &str = "beneficiary.resolve().name.family";
const COVERAGES: [&str; 2] = ["each referencedBy(Coverage.beneficiary)", "id"];

#[test]
fn a_reference_stays_on_its_own_server_in_both_directions() {
    let text = bundle(&[
        ("http://a/Coverage/1", &coverage("1", "Patient/7")),
        ("http://b/Coverage/2", &coverage("2", "Patient/7")),
        ("http://c/Coverage/3", &coverage("3", "Patient/7")),
        ("http://c/Coverage/4", &coverage("4", "http://a/Patient/7")),
        ("urn:uuid:5", &coverage("5", "urn:uuid:u")),
        ("urn:uuid:6", &coverage("6", "Patient/8")),
        ("http://a/Patient/7", &patient("7", "A")),
        ("http://b/Patient/7", &patient("7", "B")),
        ("urn:uuid:u", &patient("8", "U")),
    ]);
    assert_eq!(rows(&text, &record("Coverage"), &[FAMILY]), ["A", "B", "", "A", "U", "U"]);
    assert_eq!(rows(&text, &record("Patient"), &COVERAGES), ["(1)(4)", "(2)", "(5)(6)"]);
}

#[test]
fn a_reference_that_fits_different_resources_fails_and_a_repeated_resource_does_not() {
    let with = |family| {
        let (first, second) = (patient("7", "A"), patient("7", family));
        bundle(&[("", &coverage("1", "Patient/7")), ("", &first), ("", &second)])
    };
    assert_eq!(rows(with("A"), &record("Coverage"), &[FAMILY]), ["A"]);
    assert_eq!(rows(with("A"), &record("Patient"), &COVERAGES), ["(1)", "(1)"]);
    assert!(rows(with("B"), &record("Coverage"), &[FAMILY])[0].contains("several different resources"));
    assert!(rows(with("B"), &record("Patient"), &COVERAGES).iter().all(|row| row.contains("several different")));
}

#[test]
fn a_reference_never_leaves_its_bundle() {
    let first = bundle(&[("", &coverage("1", "Patient/7"))]);
    let second = bundle(&[("", &coverage("2", "Patient/7")), ("", &patient("7", "A"))]);
    for text in [format!("{first}\n{second}"), format!("[{first},{second}]"), bundle(&[("", &first), ("", &second)])] {
        assert_eq!(rows(text, &record("Coverage"), &[FAMILY]), ["", "A"]);
    }
}

#[test]
fn an_xml_bundle_joins_like_a_json_one() {
    let text = r#"<Bundle xmlns="http://hl7.org/fhir">
      <entry><resource><Coverage><id value="1"/><beneficiary><reference value="urn:uuid:u"/></beneficiary></Coverage></resource></entry>
      <entry><fullUrl value="urn:uuid:u"/><resource><Patient><name><family value="A"/></name></Patient></resource></entry></Bundle>"#;
    assert_eq!(rows(text, &record("Coverage"), &[FAMILY]), ["A"]);
    assert_eq!(rows(text, &record("Patient"), &["%parent.fullUrl", COVERAGES[0], "id"]), ["urn:uuid:u|(1)"]);
}

#[test]
fn a_reject_holds_what_its_paths_reached_and_fails_paths_that_need_more() {
    let text = bundle(&[("", &coverage("1", "Patient/7")), ("", &patient("7", "A")), ("", &patient("8", "Stranger"))]);
    let settings = record("Coverage");
    let replayed = |first: &str, then: &str| {
        let mut reader = open(Input::memory(&*text), &settings, &selectors(&[first])).unwrap();
        let origin = reader.next_record().unwrap().unwrap().origin;
        assert!(!origin.context().contains("Stranger"));
        let then = selectors(&[then]);
        let mut again = replay(Format::Fhir, &origin.context(), &origin.raw(), &settings, &then).unwrap();
        show(&again.next_record().unwrap().unwrap(), &then)
    };
    assert_eq!(replayed(FAMILY, "beneficiary.resolve().id"), "7");
    assert_eq!(replayed("id", FAMILY), "!context");
}

#[test]
fn xml_that_lacks_the_namespace_is_replayed_as_xml() {
    let settings = Settings { format: Some(Format::Fhir), ..Settings::default() };
    assert_eq!(rows(r#"<Patient><id value="7"/></Patient>"#, &settings, &["id"]), ["7"]);
}
