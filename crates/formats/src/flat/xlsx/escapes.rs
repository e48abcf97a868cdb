//! The two layers of escapes in a workbook's text: XML's, and under them the `_x000D_` of spreadsheets.

use std::io;

use memchr::memchr;

const ESCAPE_LENGTH: usize = "_x000D_".len();

#[inline(always)]
pub(super) fn append_xml_text(written: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
    if written.iter().any(|byte| matches!(byte, b'&' | b'\r')) {
        return append_unescaped(written, out);
    }
    out.extend_from_slice(written);
    Ok(())
}

fn append_unescaped(mut rest: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
    while let Some(at) = memchr::memchr2(b'&', b'\r', rest) {
        out.extend_from_slice(&rest[..at]);
        let (character, length) = match &rest[at..] {
            [b'\r', b'\n', ..] => ('\n', 2),
            [b'\r', ..] => ('\n', 1),
            other => reference(other).ok_or_else(|| io::Error::other("a text has an & that is not escaped"))?,
        };
        out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        rest = &rest[at + length..];
    }
    out.extend_from_slice(rest);
    Ok(())
}

/// The character that a leading `&…;` stands for, and the length of that.
fn reference(text: &[u8]) -> Option<(char, usize)> {
    let end = memchr(b';', text)?;
    let character = match &text[1..end] {
        b"amp" => '&',
        b"lt" => '<',
        b"gt" => '>',
        b"quot" => '"',
        b"apos" => '\'',
        [b'#', b'x', digits @ ..] => char::from_u32(code(digits, 16)?)?,
        [b'#', digits @ ..] => char::from_u32(code(digits, 10)?)?,
        _ => return None,
    };
    Some((character, end + 1))
}

/// Replaces each `_xHHHH_` at or after `start` with its character, which is always shorter.
#[inline]
pub(super) fn decode_underscores(text: &mut Vec<u8>, start: usize) {
    let Some(first) = text[start..].iter().position(|&byte| byte == b'_') else { return };
    let (mut read, mut written) = (start + first, start + first);
    while read < text.len() {
        if let Some(character) = escaped_character(&text[read..]) {
            read += ESCAPE_LENGTH * character.len_utf16();
            written += character.encode_utf8(&mut text[written..]).len();
        } else {
            text[written] = text[read];
            (read, written) = (read + 1, written + 1);
        }
    }
    text.truncate(written);
}

fn escaped_character(text: &[u8]) -> Option<char> {
    let units = text.as_chunks::<ESCAPE_LENGTH>().0.iter().map_while(|escape| match escape {
        [b'_', b'x', digits @ .., b'_'] => code(digits, 16).map(|unit| unit as u16),
        _ => None,
    });
    char::decode_utf16(units).next()?.ok()
}

/// A number written with digits alone.
#[inline(always)]
pub(super) fn code(digits: &[u8], radix: u32) -> Option<u32> {
    if !matches!(digits.len(), 1..=15) {
        return None;
    }
    let mut sum = 0;
    for &digit in digits {
        sum = sum * u64::from(radix) + u64::from(char::from(digit).to_digit(radix)?);
    }
    sum.try_into().ok()
}
