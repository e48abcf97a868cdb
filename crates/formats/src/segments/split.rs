//! Finding the parts of delimited text, sixteen bytes at a time.

use wide::u8x16;

const LANES: usize = 16;

/// Bytes of a text. Searches take the whole text with a span, so that they can load past the span's end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn of(text: &[u8]) -> Self {
        Self { start: 0, end: text.len() }
    }

    #[inline]
    pub fn text(self, text: &str) -> &str {
        text.get(self.start..self.end).unwrap_or_default()
    }

    #[inline]
    pub fn bytes(self, text: &[u8]) -> &[u8] {
        text.get(self.start..self.end).unwrap_or_default()
    }
}

/// One character as UTF-8, or one stray byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delimiter {
    bytes: [u8; 4],
    length: u8,
}

impl Delimiter {
    /// Matches nothing, as UTF-8 never holds this byte.
    pub const NONE: Self = Self::byte(0xff);

    pub const fn byte(byte: u8) -> Self {
        Self { bytes: [byte, 0, 0, 0], length: 1 }
    }

    /// The first character of the text.
    #[inline]
    pub fn first_of(text: &[u8]) -> Option<Self> {
        let mut first = Self::byte(*text.first()?);
        if !first.bytes[0].is_ascii()
            && let Some(character) = text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()
        {
            first.length = character.encode_utf8(&mut first.bytes).len() as u8;
        }
        Some(first)
    }

    #[inline]
    pub fn lead(self) -> u8 {
        self.bytes[0]
    }

    #[inline]
    pub fn len(self) -> usize {
        self.length.into()
    }

    /// Empty if there is no such delimiter, or it is a stray byte.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.len()]).unwrap_or_default()
    }

    #[inline]
    pub fn starts(self, text: &[u8]) -> bool {
        text.first() == Some(&self.lead()) && (self.length == 1 || text.starts_with(&self.bytes[..self.len()]))
    }

    /// Letters, digits and spaces are data, whatever a header says.
    pub fn is_plausible(self) -> bool {
        !self.lead().is_ascii_alphanumeric() && !matches!(self.lead(), b' ' | 0)
    }

    pub fn is_line_break(self) -> bool {
        is_line_break(self.lead())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delimiters {
    pub field: Delimiter,
    pub repetition: Delimiter,
    pub component: Delimiter,
    pub subcomponent: Delimiter,
    pub escape: Delimiter,
    pub truncation: Delimiter,
    pub terminator: Delimiter,
}

impl Delimiters {
    pub const NONE: Self = Self {
        field: Delimiter::NONE,
        repetition: Delimiter::NONE,
        component: Delimiter::NONE,
        subcomponent: Delimiter::NONE,
        escape: Delimiter::NONE,
        truncation: Delimiter::NONE,
        terminator: Delimiter::NONE,
    };
}

#[inline]
pub fn is_line_break(byte: u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

/// Counts CR, LF and CRLF as one line end each.
#[derive(Clone, Copy, Debug, Default)]
pub struct LineCount {
    pub passed: u64,
    after_cr: bool,
}

impl LineCount {
    #[inline]
    pub fn pass(&mut self, byte: u8) {
        self.passed += u64::from(byte == b'\r' || (byte == b'\n' && !self.after_cr));
        self.after_cr = byte == b'\r';
    }

    pub fn pass_all(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.pass(byte));
    }
}

#[inline(always)]
fn load(text: &[u8], at: usize) -> u8x16 {
    let rest = text.get(at..).unwrap_or_default();
    u8x16::from_array(rest.first_chunk().copied().unwrap_or_else(|| pad(rest)))
}

#[cold]
fn pad(rest: &[u8]) -> [u8; LANES] {
    let mut padded = [b' '; LANES];
    padded[..rest.len()].copy_from_slice(rest);
    padded
}

/// The first control character or `other` at or after `from`.
#[inline]
pub fn find_control_or(text: &[u8], from: usize, other: u8) -> Option<usize> {
    let mut at = from;
    while at < text.len() {
        let chunk = load(text, at);
        let controls = chunk.min(u8x16::splat(0x1f)).simd_eq(chunk);
        let hits = (controls | chunk.simd_eq(u8x16::splat(other))).to_bitmask();
        if hits != 0 {
            return Some(at + hits.trailing_zeros() as usize).filter(|&hit| hit < text.len());
        }
        at += LANES;
    }
    None
}

/// Whether the span holds any of these delimiters' first bytes.
#[inline]
pub fn may_hold(text: &[u8], span: Span, delimiters: [Delimiter; 3]) -> bool {
    let [first, second, third] = delimiters.map(|delimiter| u8x16::splat(delimiter.lead()));
    (span.start..span.end).step_by(LANES).any(|at| {
        let chunk = load(text, at);
        let hits = (chunk.simd_eq(first) | chunk.simd_eq(second) | chunk.simd_eq(third)).to_bitmask();
        hits != 0 && at + (hits.trailing_zeros() as usize) < span.end
    })
}

/// The part of the span after `skip` delimiters, if it has that many.
#[inline(always)]
pub fn part(text: &[u8], span: Span, delimiter: Delimiter, mut skip: usize) -> Option<Span> {
    let wanted = u8x16::splat(delimiter.lead());
    let (mut start, mut at) = (span.start, span.start);
    'chunks: while at < span.end {
        let mut hits = load(text, at).simd_eq(wanted).to_bitmask();
        while hits != 0 {
            let hit = at + hits.trailing_zeros() as usize;
            hits &= hits - 1;
            if hit >= span.end {
                break 'chunks;
            }
            if delimiter.length > 1 && !delimiter.starts(&text[hit..span.end]) {
                continue;
            }
            if skip == 0 {
                return Some(Span { start, end: hit });
            }
            skip -= 1;
            start = hit + delimiter.len();
        }
        at += LANES;
    }
    (skip == 0).then_some(Span { start, end: span.end })
}

/// Every part of the span, of which there is at least one.
#[inline]
pub fn parts(text: &[u8], span: Span, delimiter: Delimiter) -> impl Iterator<Item = Span> {
    let mut rest = Some(span);
    std::iter::from_fn(move || {
        let first = part(text, rest?, delimiter, 0)?;
        rest = (first.end < span.end).then(|| Span { start: first.end + delimiter.len(), end: span.end });
        Some(first)
    })
}
