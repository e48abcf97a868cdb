//! JSON strings. Nearly all are short and need no escape, and are moved a word at a time with no call to `memcpy`.

use wide::u8x16;

const KEY_ROOM: usize = 32;
const TEXT_ROOM: usize = 32;

/// `"name":`, ready to be copied.
pub(crate) struct JsonKey {
    spelling: Box<[u8]>,
    /// Its start, filled up with quotes.
    padded: [u8; KEY_ROOM],
}

impl JsonKey {
    pub fn new(name: &str) -> Self {
        let mut spelling = Vec::new();
        write_text(name, &mut spelling);
        spelling.push(b':');
        let padded = std::array::from_fn(|at| spelling.get(at).copied().unwrap_or(b'"'));
        Self { spelling: spelling.into(), padded }
    }

    #[inline(always)]
    pub fn write(&self, out: &mut Vec<u8>) {
        if self.spelling.len() <= KEY_ROOM {
            let end = out.len() + self.spelling.len();
            out.extend_from_slice(&self.padded);
            out.truncate(end);
        } else {
            out.extend_from_slice(&self.spelling);
        }
    }

    /// Writes the key, the text in quotes and a comma. If either is long or the text needs an escape, it writes
    /// nothing and returns false.
    #[inline(always)]
    pub fn write_with_short_text(&self, text: &[u8], out: &mut Vec<u8>) -> bool {
        const ROOM: usize = KEY_ROOM + TEXT_ROOM + 16;
        if self.spelling.len() >= KEY_ROOM || text.len() > TEXT_ROOM {
            return false;
        }
        let (key, text_start) = (self.padded, self.spelling.len() + 1);
        let start = out.len();
        out.extend_from_slice(&[0; ROOM]);
        let Some(room) = out[start..].first_chunk_mut::<ROOM>() else { return false };
        // The key's padding supplies the opening quote.
        room[..KEY_ROOM].copy_from_slice(&key);
        let text_end = text_start + text.len();
        let is_plain = copy_short(text, &mut room[text_start..text_end]);
        room[text_end..text_end + 2].copy_from_slice(b"\",");
        out.truncate(if is_plain { start + text_end + 2 } else { start });
        is_plain
    }
}

/// Copies up to 32 bytes as a first and a last piece, which may overlap. Returns whether none needs an escape.
#[inline(always)]
fn copy_short(text: &[u8], to: &mut [u8]) -> bool {
    #[inline(always)]
    fn ends<const PIECE: usize>(text: &[u8], to: &mut [u8]) -> Option<[[u8; PIECE]; 2]> {
        let (first, last) = (*text.first_chunk()?, *text.last_chunk()?);
        *to.first_chunk_mut()? = first;
        *to.last_chunk_mut()? = last;
        Some([first, last])
    }
    let is_plain = match text.len() {
        16.. => ends::<16>(text, to).map(|[first, last]| is_plain(&first) & is_plain(&last)),
        8.. => ends::<8>(text, to).map(|pieces| is_plain(pieces.as_flattened())),
        4.. => ends::<4>(text, to).map(|pieces| is_plain(pieces.as_flattened())),
        2.. => ends::<2>(text, to).map(|pieces| is_plain(pieces.as_flattened())),
        _ => ends::<1>(text, to).map(|pieces| is_plain(pieces.as_flattened())),
    };
    is_plain.unwrap_or(false)
}

/// Whether up to 16 bytes hold no control character, quote or backslash.
#[inline(always)]
fn is_plain(bytes: &[u8]) -> bool {
    let mut padded = [0; 16];
    padded[..bytes.len()].copy_from_slice(bytes);
    let lanes = u8x16::from_array(padded);
    let is = |byte: u8| lanes.simd_eq(u8x16::splat(byte));
    let special = lanes.min(u8x16::splat(b' ' - 1)).simd_eq(lanes) | is(b'"') | is(b'\\');
    special.to_bitmask().trailing_zeros() as usize >= bytes.len()
}

pub(super) fn write_text(text: &str, out: &mut Vec<u8>) {
    if text.bytes().fold(false, |found, byte| found | (byte < b' ') | (byte == b'"') | (byte == b'\\')) {
        // Writing to a vector cannot fail.
        let _ = serde_json::to_writer(out, text);
    } else {
        write_quoted(text.as_bytes(), out);
    }
}

pub(super) fn write_quoted(bytes: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    out.extend_from_slice(bytes);
    out.push(b'"');
}
