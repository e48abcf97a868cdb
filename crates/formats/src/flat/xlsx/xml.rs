//! Walks the elements of a workbook's part as it inflates.
//!
//! A sheet is tens of millions of tiny elements, on which a general XML parser spends several times as long. This one
//! allocates nothing for an element and ignores namespaces. It checks that tags balance, but not that their names pair.

use std::io::{self, Read};
use std::ops::Range;

use memchr::{memchr, memmem};

use super::escapes::append_xml_text;

const READ_BYTES: usize = 64 * 1024;
/// Far above the limit on a row, so that a long cell fails its row and not the file.
const TEXT_LIMIT: usize = 64 << 20;
const MOST_ATTRIBUTES: usize = 1024;
const CDATA_START: &[u8] = b"<![CDATA[";
const CDATA_END: &[u8] = b"]]>";

/// Once [`Self::child`] has entered an element, leave it by [`Self::skip`], by [`Self::text`], or by asking for its
/// children until there are no more.
pub(super) struct Xml<R> {
    source: R,
    window: Vec<u8>,
    cursor: usize,
    tag: Tag,
}

/// The last start tag, as places in the window.
#[derive(Default)]
struct Tag {
    name: Range<usize>,
    attributes: Vec<(Range<usize>, Range<usize>)>,
    /// It was written `<name/>`, and has not been left yet.
    is_empty: bool,
}

enum Markup {
    Start,
    End,
    CData,
    /// A comment or a declaration.
    Other,
}

impl<R: Read> Xml<R> {
    /// Enters the root element.
    pub fn new(source: R) -> io::Result<Self> {
        let mut xml = Self { source, window: Vec::new(), cursor: 0, tag: Tag::default() };
        if xml.child()? { Ok(xml) } else { Err(unbalanced()) }
    }

    /// Enters the next child of the current element or, if it has no more, leaves it.
    #[inline(always)]
    pub fn child(&mut self) -> io::Result<bool> {
        if std::mem::take(&mut self.tag.is_empty) {
            return Ok(false);
        }
        loop {
            match self.next_markup()?.0 {
                Markup::Start => return Ok(true),
                Markup::End => return Ok(false),
                Markup::CData | Markup::Other => {}
            }
        }
    }

    /// As [`Self::child`], passing over children with other names.
    pub fn child_named(&mut self, name: &[u8]) -> io::Result<bool> {
        while self.child()? {
            if self.name() == name {
                return Ok(true);
            }
            self.skip()?;
        }
        Ok(false)
    }

    pub fn skip(&mut self) -> io::Result<()> {
        let mut depth = 1_u64;
        while depth > 0 {
            depth = if self.child()? { depth + 1 } else { depth - 1 };
        }
        Ok(())
    }

    /// Appends the current element's text, and leaves it.
    #[inline(always)]
    pub fn text(&mut self, out: &mut Vec<u8>) -> io::Result<()> {
        if std::mem::take(&mut self.tag.is_empty) {
            return Ok(());
        }
        loop {
            let (markup, text) = self.next_markup()?;
            append_xml_text(&self.window[text.clone()], out)?;
            if out.len() > TEXT_LIMIT {
                return Err(too_long());
            }
            match markup {
                Markup::End => return Ok(()),
                Markup::Start => return Err(io::Error::other("a value has a tag inside it")),
                Markup::CData => out.extend(&self.window[text.end + CDATA_START.len()..self.cursor - CDATA_END.len()]),
                Markup::Other => {}
            }
        }
    }

    /// After the root has been left, reads to the end, which is where the archive tests the part's checksum.
    pub fn finish(&mut self) -> io::Result<()> {
        loop {
            if memmem::find(&self.window[self.cursor..], b"</").is_some() {
                return Err(unbalanced());
            }
            self.cursor = self.window.len();
            if self.fill()? == 0 {
                return Ok(());
            }
        }
    }

    /// Of the element just entered, without any prefix.
    #[inline(always)]
    pub fn name(&self) -> &[u8] {
        &self.window[self.tag.name.clone()]
    }

    /// Of the element just entered, as they are written.
    #[inline(always)]
    pub fn attributes(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        self.tag.attributes.iter().map(|(name, value)| (&self.window[name.clone()], &self.window[value.clone()]))
    }

    /// An attribute's value, whatever its prefix; empty if there is none.
    pub fn attribute(&self, wanted: &str) -> io::Result<String> {
        let is_wanted = |name: &[u8]| name.rsplit(|&byte| byte == b':').next() == Some(wanted.as_bytes());
        let mut text = Vec::new();
        if let Some((_, value)) = self.attributes().find(|(name, _)| is_wanted(name) && !name.starts_with(b"xmlns")) {
            append_xml_text(value, &mut text)?;
        }
        Ok(String::from_utf8_lossy(&text).into())
    }

    /// Passes the next piece of markup, and gives the place of the text before it.
    #[inline(always)]
    fn next_markup(&mut self) -> io::Result<(Markup, Range<usize>)> {
        loop {
            if let Some(open) = find(&self.window, self.cursor, b'<')
                && let Some((markup, end)) = self.tag.read(&self.window, open)
            {
                return Ok((markup, std::mem::replace(&mut self.cursor, end)..open));
            }
            if self.fill()? == 0 {
                return Err(io::Error::other("its XML ends too soon"));
            }
        }
    }

    /// At least doubles what is unread, so that scanning a long text again and again takes linear time.
    #[cold]
    fn fill(&mut self) -> io::Result<usize> {
        self.window.drain(..std::mem::take(&mut self.cursor));
        if self.window.len() >= TEXT_LIMIT {
            return Err(too_long());
        }
        let wanted = self.window.len().max(READ_BYTES);
        self.source.by_ref().take(wanted as u64).read_to_end(&mut self.window)
    }
}

impl Tag {
    /// The markup that starts at `open`, and where it ends. `None` asks for more bytes.
    #[inline(always)]
    fn read(&mut self, bytes: &[u8], open: usize) -> Option<(Markup, usize)> {
        match bytes.get(open + 1)? {
            b'/' => Some((Markup::End, find(bytes, open + 2, b'>')? + 1)),
            b'!' | b'?' => read_rare(bytes, open),
            _ => Some((Markup::Start, self.read_start(bytes, open + 1)?)),
        }
    }

    #[inline(always)]
    fn read_start(&mut self, bytes: &[u8], mut at: usize) -> Option<usize> {
        let mut start = at;
        loop {
            let byte = *bytes.get(at)?;
            // Letters come after every mark that matters here, so one test passes most bytes.
            if byte <= b'>' {
                if byte <= b' ' || byte == b'>' || byte == b'/' {
                    break;
                }
                start = if byte == b':' { at + 1 } else { start };
            }
            at += 1;
        }
        self.name = start..at;
        self.attributes.clear();
        while *bytes.get(at)? != b'>' {
            at = if bytes[at] > b'>' { self.read_attribute(bytes, at)? } else { at + 1 };
        }
        self.is_empty = bytes[at - 1] == b'/';
        Some(at + 1)
    }

    #[inline(always)]
    fn read_attribute(&mut self, bytes: &[u8], start: usize) -> Option<usize> {
        let (name_end, quote) = match &bytes[start..] {
            [_, b'=', b'"', ..] => (start + 1, start + 2),
            rest => {
                let name_end = rest.iter().position(|byte| matches!(byte, b'=' | ..=b' '))?;
                let quote = rest.iter().position(|byte| matches!(byte, b'"' | b'\''))?;
                (start + name_end, start + quote)
            }
        };
        let end = find(bytes, quote + 1, bytes[quote])?;
        if self.attributes.len() < MOST_ATTRIBUTES {
            self.attributes.push((start..name_end, quote + 1..end));
        }
        Some(end + 1)
    }
}

#[cold]
fn read_rare(bytes: &[u8], open: usize) -> Option<(Markup, usize)> {
    let (markup, ending): (_, &[u8]) = match &bytes[open..] {
        rest if rest.starts_with(CDATA_START) => (Markup::CData, CDATA_END),
        [_, b'!', b'-', b'-', ..] => (Markup::Other, b"-->"),
        [_, b'?', ..] => (Markup::Other, b"?>"),
        _ => (Markup::Other, b">"),
    };
    Some((markup, open + memmem::find(&bytes[open..], ending)? + ending.len()))
}

/// What is sought is nearly always within a few bytes, where one comparison beats a call to `memchr`.
#[inline(always)]
fn find(bytes: &[u8], from: usize, wanted: u8) -> Option<usize> {
    let rest = &bytes[from..];
    if *rest.first()? == wanted {
        return Some(from);
    }
    if let Some(&near) = rest.first_chunk::<16>()
        && let hits @ 1.. = wide::u8x16::from_array(near).simd_eq(wide::u8x16::splat(wanted)).to_bitmask()
    {
        return Some(from + hits.trailing_zeros() as usize);
    }
    memchr(wanted, rest).map(|found| from + found)
}

fn unbalanced() -> io::Error {
    io::Error::other("its XML has an end tag too many")
}

fn too_long() -> io::Error {
    io::Error::other(format!("one tag or text is longer than the limit of {} MB", TEXT_LIMIT >> 20))
}
