//! FHIR, JSON and XML: any bytes give records or an error, and a record reads the same when it is replayed.
//! Seeds: `fuzz/seeds/structured`.
#![no_main]

use bumpalo::Bump;
use fieldloom_formats::{
    Content, Format, Input, Locator, Record, Selector, Settings, Usage, open, record_choices, replay,
};

const PLAIN: [&str; 4] = ["id", "a.where(type='x').descendants()", "%parent.@id", "%root.b.last().id"];
const FHIR: [&str; 4] =
    ["name.given[1].extension.url", "value", "subject.resolve().id", "referencedBy(Claim.subject).id"];

fn read(record: &Record<'_>) -> Option<String> {
    let Content::Tree(tree) = record.content else { return None };
    let (arena, mut cells) = (Bump::new(), Vec::new());
    (0..PLAIN.len()).for_each(|selector| tree.values(selector, tree.root(), &arena, &mut cells));
    Some(format!("{cells:?}"))
}

fn check(settings: &Settings, bytes: &[u8]) {
    let paths = if settings.format == Some(Format::Fhir) { FHIR } else { PLAIN };
    let selectors =
        paths.map(|path| Selector { name: path.into(), locator: Locator::Name(path.into()), usage: Usage::Required });
    let Ok(mut reader) = open(Input::memory(bytes), settings, &selectors) else { return };
    let format = reader.layout().format;
    while let Ok(Some(record)) = reader.next_record() {
        let description = record.origin.describe();
        assert!(description.elements.iter().all(|element| description.text.get(element.span.clone()).is_some()));
        let context = record.origin.context();
        let mut again = replay(format, &context, &record.origin.raw(), settings, &selectors).unwrap();
        let replayed = again.next_record().ok().flatten().and_then(|record| read(&record));
        // In a context, U+FFFD stands for invalid bytes.
        if let Some(first) = read(&record).filter(|_| !context.contains('\u{fffd}')) {
            assert_eq!(Some(first), replayed, "in {context}");
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Format::of(&mut Input::memory(bytes), &Settings::default());
    for format in [Format::Fhir, Format::Json, Format::Xml] {
        let settings = Settings { format: Some(format), ..Settings::default() };
        for choice in record_choices(Input::memory(bytes), &settings).unwrap_or_default().into_iter().take(3) {
            check(&Settings { record: choice.record, ..settings.clone() }, bytes);
        }
    }
});
