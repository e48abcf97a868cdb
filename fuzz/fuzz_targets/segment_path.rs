//! An X12 or HL7v2 path either has an error that points into its text, or can be read from a record.
#![no_main]

use bumpalo::Bump;
use fieldloom_formats::{Content, Format, Input, Locator, Selector, Settings, Usage, check_path, open};

const SAMPLES: [(Format, &str); 2] = [
    (Format::X12, include_str!("../../public/examples/837p-to-claim/sample.edi")),
    (Format::Hl7, include_str!("../../public/examples/dft-to-charge/sample.hl7")),
];

fn read(sample: &str, selector: Selector) {
    let mut reader = open(Input::memory(sample), &Settings::default(), &[selector]).unwrap();
    let Content::Tree(tree) = reader.next_record().unwrap().unwrap().content else { unreachable!() };
    let mut nodes = vec![tree.root()];
    tree.nodes(0, tree.root(), &mut nodes);
    for node in nodes {
        tree.values(0, node, &Bump::new(), &mut Vec::new());
    }
}

libfuzzer_sys::fuzz_target!(|path: &str| {
    for (format, sample) in SAMPLES {
        for usage in [Usage::Required, Usage::Each] {
            match check_path(format, path, usage) {
                Ok(()) => read(sample, Selector { name: path.into(), locator: Locator::Name(path.into()), usage }),
                Err(error) => assert!(path.get(error.span).is_some()),
            }
        }
    }
});
