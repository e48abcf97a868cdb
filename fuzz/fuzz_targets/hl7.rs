//! Seeds: `public/examples/*/sample.hl7`.
#![no_main]

mod segments;

use fieldloom_formats::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    segments::check(Format::Hl7, &[None, Some("PID"), Some("FT1"), Some("IN1"), Some("PV1")], bytes);
});
