use fieldloom_formats::{Format, check_path};

use super::*;

#[test]
fn fhir_paths_read_json_and_xml_alike() {
    for (path, expected) in [
        ("name.family", "Devereux,O'Hara & Co,Nick"),
        ("Patient.name.where(use='official').given.first()", "Ada"),
        ("name.given.last()", "Rae"),
        ("name[1].given[1]", "Rae"),
        ("name[3].family", ""),
        ("name.where(use!='official').family", "Devereux"),
        ("name.where(use.empty()).family", "Nick"),
        ("name.where(use='maiden' or given='Rae' and family.exists()).use", "maiden,official"),
        ("name.where((use='maiden').not()).use", "official"),
        (r"name.where(family='O\'Hara & Co').given.where($this!='Ada')", "Rae"),
        ("name.exists(use='old')", "false"),
        ("extension('race').extension('text').value", "Mixed"),
        ("extension.value.ofType(Quantity).where(value=1.5).value", "1.50"),
        ("birthDate.extension('time').valueDateTime", "1974-12-25T14:35:00Z"),
        ("birthDate.first().extension.url", "time"),
        ("gender.extension('absent').value", "masked"),
        ("gender", ""),
        ("deceased", "false"),
        ("deceased.ofType(dateTime)", ""),
        ("subscriber", ""),
        ("birth", ""),
        ("resourceType", "Patient"),
        ("contained.ofType(Organization).%parent.id", "p"),
        ("managingOrganization.resolve().name", "Larkspur"),
        ("descendants().ofType(code)", "masked"),
        ("name[0].children()", "maiden,Devereux"),
    ] {
        assert_eq!(read(PATIENT_JSON, path), expected, "{path} in JSON");
        assert_eq!(read(PATIENT_XML, path), expected, "{path} in XML");
    }
}

#[test]
fn json_values_keep_their_text_and_nulls_are_no_items() {
    let paths = ["id", "`Unit Price`", "tags[1]", "note", "grid.children()[2]"];
    assert_eq!(rows(ORDERS_JSON, &record("orders"), &paths), ["1|1.10|b||", "2|||\"é😀\n!|3"]);
}

#[test]
fn paths_climb_to_what_comes_before_and_after_the_record() {
    let paths = ["n", "%parent.id", "%parent.%parent.batch", "%root.sender.name", "%root.orders.last().id"];
    assert_eq!(rows(ORDERS_JSON, &record("orders.lines"), &paths), ["2|1|B7|Acme|2", "3|1|B7|Acme|2"]);
    let paths = ["%root.Batch.@id", "%root.Sender", "each Line", "$this", "%parent.@id"];
    assert_eq!(rows(ORDERS_XML, &record("Batch.Orders.Order"), &paths), ["B7|Acme|(2|1)(3|1)", "B7|Acme|"]);
}

#[test]
fn record_is_a_full_path() {
    assert_eq!(rows(ORDERS_JSON, &record("orders.lines.where(type='tax')"), &["n"]), ["3"]);
    assert_eq!(rows(ORDERS_JSON, &record("orders.last()"), &["id"]), ["2"]);
    assert_eq!(rows(ORDERS_XML, &record("descendants().Line"), &["@type"]), ["fee", "tax"]);
    assert_eq!(refusal(ORDERS_XML, &record("Orders.Order"), &[]).settings[0].value, "Batch.Orders.Order");
}

#[test]
fn xml_names_match_any_namespace_unless_prefixed() {
    let settings = Settings { namespaces: vec![("p".into(), "urn:a".into())], ..record("p:Batch.Orders.p:Order") };
    assert_eq!(rows(ORDERS_XML, &settings, &["Note", "p:Note"]), ["other,a < <b>é|a < <b>é", "very late|very late"]);
    assert!(refusal(ORDERS_XML, &settings, &["q:Note"]).message.contains("`source.namespaces`"));
}

#[test]
fn an_object_is_not_a_value() {
    assert!(read(ORDERS_JSON, "sender").starts_with("<`sender` holds other values"));
    assert!(read(ORDERS_XML, "Orders").starts_with("<`Orders` holds other values"));
}

#[test]
fn a_repeated_key_is_never_picked_from() {
    let text = r#"{"a":1,"\u0061":2,"same":3,"same":3,"items":[{"k":"x","k":"y","v":1}]}"#;
    for path in ["a", "a.first()", "items.where(k='x').v"] {
        assert!(read(text, path).contains("comes twice"), "{path}");
    }
    assert_eq!(read(text, "same"), "3");
    assert!(rows(text, &Settings::default(), &["each items.where(k='y')", "v"])[0].contains("comes twice"));
}

#[test]
fn a_wrong_path_is_marked_and_explained() {
    for (path, marked, hint) in [
        ("name.wher(use='x')", "wher", "where()"),
        ("Unit Price", "Price", "backticks"),
        ("name.where(use=\"x\")", "\"", "single quotes"),
        ("name.where(use=='x')", "=", "one ="),
        ("name[use='x']", "use", "where("),
        ("name/family", "/", "a dot"),
        ("name.count()", "count", "transform"),
        ("value.ofType(Quantty)", "Quantty", "Quantity"),
        ("birthDate.ofType(date)", "date", "leave ofType() out"),
        ("referencedBy(Coverage)", "Coverage", "Coverage.beneficiary"),
        ("`name", "`name", "add a `"),
    ] {
        let error = check_path(Format::Fhir, path, Usage::Required).unwrap_err();
        assert_eq!(&path[error.span], marked, "{path}");
        assert!(error.hint.unwrap().contains(hint), "{path}");
    }
    assert!(check_path(Format::Json, &"(".repeat(3000), Usage::Required).unwrap_err().message.contains("16 levels"));
}
