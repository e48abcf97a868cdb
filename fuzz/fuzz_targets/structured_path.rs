//! A FHIR, JSON or XML path either has an error that points into its text, or can be read, also as `record`.
//! Seeds: `fuzz/seeds/structured_path`.
#![no_main]

use bumpalo::Bump;
use fieldloom_formats::{Content, Format, Input, Locator, Selector, Settings, Usage, check_path, open};

const SAMPLES: [(Format, &str, &str); 4] = [
    (Format::Fhir, "Patient", include_str!("../seeds/structured/bundle.json")),
    (Format::Fhir, "Claim", include_str!("../seeds/structured/bundle.xml")),
    (Format::Json, "b", include_str!("../seeds/structured/plain.json")),
    (Format::Xml, "r.b", include_str!("../seeds/structured/plain.xml")),
];

fn read(format: Format, record: &str, sample: &str, selector: &Selector) {
    let settings = Settings { format: Some(format), record: Some(record.into()), ..Settings::default() };
    let Ok(mut reader) = open(Input::memory(sample), &settings, std::slice::from_ref(selector)) else { return };
    let Ok(Some(record)) = reader.next_record() else { return };
    let Content::Tree(tree) = record.content else { return };
    let mut nodes = vec![tree.root()];
    tree.nodes(0, tree.root(), &mut nodes);
    nodes.into_iter().for_each(|node| tree.values(0, node, &Bump::new(), &mut Vec::new()));
    record.origin.context();
}

libfuzzer_sys::fuzz_target!(|path: &str| {
    let selector = Selector { name: path.into(), locator: Locator::Name(path.into()), usage: Usage::Required };
    for (format, record, sample) in SAMPLES {
        match check_path(format, path, selector.usage) {
            Ok(()) => [record, path].into_iter().for_each(|record| read(format, record, sample, &selector)),
            Err(error) => assert!(path.get(error.span).is_some()),
        }
    }
});
