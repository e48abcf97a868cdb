//! The character set that a message declares in MSH-18.

use encoding_rs::{BIG5, EUC_JP, EUC_KR, Encoding, GB18030, ISO_2022_JP, SHIFT_JIS, UTF_8, WINDOWS_1252};

use crate::segments::split::{Delimiters, Span, find_control_or, part, parts};

/// UTF-8 if none is declared, or one that is unknown: its text then passes only if it is valid UTF-8.
#[inline]
pub fn declared(message: &[u8], delimiters: &Delimiters) -> &'static Encoding {
    let header = Span { start: 0, end: find_control_or(message, 0, 0).unwrap_or(message.len()) };
    let Some(field) = part(message, header, delimiters.field, 17) else { return UTF_8 };
    // Japanese senders name ASCII first, and then the set that they switch to.
    parts(message, field, delimiters.repetition)
        .find_map(|name| by_name(name.bytes(message).trim_ascii()))
        .unwrap_or(UTF_8)
}

fn by_name(name: &[u8]) -> Option<&'static Encoding> {
    let mut buffer = [0; 24];
    let upper = buffer.get_mut(..name.len())?;
    upper.copy_from_slice(name);
    upper.make_ascii_uppercase();
    match &*upper {
        b"" | b"ASCII" | b"US-ASCII" | b"ISO IR6" => None,
        b"UNICODE UTF-8" | b"UNICODE" => Some(UTF_8),
        b"ISO IR100" => Some(WINDOWS_1252),
        b"ISO IR87" | b"JIS X 0202" => Some(ISO_2022_JP),
        b"ISO IR14" | b"ISO IR13" => Some(SHIFT_JIS),
        b"ISO IR159" => Some(EUC_JP),
        b"GB 18030-2000" => Some(GB18030),
        b"KS X 1001" => Some(EUC_KR),
        b"BIG-5" => Some(BIG5),
        [b'8', b'8', b'5', b'9', b'/', number @ ..] => {
            let mut label = *b"iso-8859-  ";
            label.get_mut(9..9 + number.len())?.copy_from_slice(number);
            Encoding::for_label(&label)
        }
        // A message that could be read this far is not UTF-16, whatever it says.
        other => Encoding::for_label_no_replacement(other).map(Encoding::output_encoding),
    }
}
