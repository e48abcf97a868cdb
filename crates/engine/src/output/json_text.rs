//! JSON strings. Nearly all are short and need no escape, and are moved a word at a time with no call to `memcpy`.

const KEY_ROOM: usize = 32;
const TEXT_ROOM: usize = 32;

/// `"name":`, ready to be copied.
pub(crate) struct JsonKey {
    /// At least [`KEY_ROOM`] long.
    padded: Box<[u8]>,
    length: usize,
}

impl JsonKey {
    pub fn new(name: &str) -> Self {
        let mut padded = Vec::new();
        write_text(name, &mut padded);
        padded.push(b':');
        let length = padded.len();
        padded.resize(length.max(KEY_ROOM), b'"');
        Self { padded: padded.into(), length }
    }

    #[inline(always)]
    pub fn write(&self, out: &mut Vec<u8>) {
        match <&[u8; KEY_ROOM]>::try_from(&*self.padded) {
            Ok(padded) => {
                out.extend_from_slice(padded);
                out.truncate(out.len() - KEY_ROOM + self.length);
            }
            Err(_) => out.extend_from_slice(&self.padded),
        }
    }

    /// Writes the key, the text in quotes and a comma. If either is long or the text needs an escape, it writes
    /// nothing and returns false.
    #[inline(always)]
    pub fn write_with_short_text(&self, text: &[u8], out: &mut Vec<u8>) -> bool {
        const ROOM: usize = KEY_ROOM + TEXT_ROOM + 16;
        let (Some(key), true) =
            (self.padded.first_chunk::<KEY_ROOM>(), self.length < KEY_ROOM && text.len() <= TEXT_ROOM)
        else {
            return false;
        };
        let start = out.len();
        out.extend_from_slice(&[0; ROOM]);
        let Some(room) = out[start..].first_chunk_mut::<ROOM>() else { return false };
        // The key's padding supplies the opening quote.
        room[..KEY_ROOM].copy_from_slice(key);
        let (text_start, text_end) = (self.length + 1, self.length + 1 + text.len());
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
    fn ends<const PIECE: usize>(text: &[u8], to: &mut [u8]) -> Option<bool> {
        let (first, last) = (text.first_chunk::<PIECE>()?, text.last_chunk::<PIECE>()?);
        *to.first_chunk_mut()? = *first;
        *to.last_chunk_mut()? = *last;
        Some(escapes_in(first) | escapes_in(last) == 0)
    }
    match text.len() {
        17.. => ends::<16>(text, to),
        8.. => ends::<8>(text, to),
        4.. => ends::<4>(text, to),
        2.. => ends::<2>(text, to),
        _ => ends::<1>(text, to),
    }
    .unwrap_or(false)
}

/// Zero unless one of up to 16 bytes is a control character, a quote or a backslash.
#[inline(always)]
fn escapes_in<const LENGTH: usize>(bytes: &[u8; LENGTH]) -> u64 {
    let mut padded = [[b' '; 8]; 2];
    padded.as_flattened_mut()[..LENGTH].copy_from_slice(bytes);
    escapes_in_word(u64::from_ne_bytes(padded[0])) | escapes_in_word(u64::from_ne_bytes(padded[1]))
}

#[inline(always)]
fn escapes_in_word(word: u64) -> u64 {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit));
    let equal = |byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
    (below(word, b' ') | equal(b'"') | equal(b'\\')) & !word & (ONES << 7)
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
