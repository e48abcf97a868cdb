//! Seeds: `public/examples/*/sample.edi`.
#![no_main]

mod segments;

use fieldloom_formats::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    segments::check(Format::X12, &[None, Some("ST"), Some("2300"), Some("2400"), Some("LX")], bytes);
});
