//! How a file's doubtful bytes read in other encodings, so that the user can see which is right.

use fieldloom_formats::{Encoding, Input};

/// The likeliest first.
const CANDIDATES: [&str; 6] = ["utf-8", "windows-1252", "windows-1250", "macintosh", "windows-1251", "shift_jis"];
const MOST_OFFERED: usize = 3;
const BYTES_SEARCHED: usize = 4 << 20;
const BYTES_EACH_SIDE: usize = 16;

/// Labels, each with a different reading of the first words that are not plain ASCII.
pub(super) fn readings(mut input: Input) -> Vec<(&'static str, String)> {
    let words = doubtful_words(input.peek(BYTES_SEARCHED).unwrap_or_default());
    let mut readings: Vec<(&str, String)> = Vec::new();
    for label in CANDIDATES {
        let decoded = Encoding::for_label(label.as_bytes())
            .and_then(|encoding| encoding.decode_without_bom_handling_and_without_replacement(words));
        let is_new = |text: &str| {
            !text.is_empty() && !text.contains(char::is_control) && readings.iter().all(|(_, other)| other != text)
        };
        readings.extend(decoded.filter(|text| is_new(text)).map(|text| (label, text.into_owned())));
    }
    readings.truncate(MOST_OFFERED);
    readings
}

fn doubtful_words(bytes: &[u8]) -> &[u8] {
    let invalid =
        str::from_utf8(bytes).err().filter(|error| error.error_len().is_some()).map(|error| error.valid_up_to());
    let Some(at) = invalid.or_else(|| bytes.iter().position(|byte| !byte.is_ascii())) else { return &[] };
    let is_of_words = |byte: &&u8| !byte.is_ascii() || byte.is_ascii_alphanumeric() || **byte == b' ';
    let before = bytes[..at].iter().rev().take(BYTES_EACH_SIDE).take_while(is_of_words).count();
    let after = bytes[at..].iter().take(BYTES_EACH_SIDE).take_while(is_of_words).count();
    bytes[at - before..at + after].trim_ascii()
}
