//! Finding where an interchange starts, and the delimiters that it uses.

use crate::segments::split::{Delimiter, Delimiters, is_line_break};

/// Several times what the longest header takes.
pub const MAX_HEADER_BYTES: usize = 1024;

/// The characters of a text, apart from line breaks, which may wrap it anywhere.
struct Characters<'t>(&'t [u8]);

impl Iterator for Characters<'_> {
    type Item = Delimiter;

    fn next(&mut self) -> Option<Delimiter> {
        self.0 = &self.0[self.0.iter().position(|&byte| !is_line_break(byte))?..];
        let character = Delimiter::first_of(self.0)?;
        self.0 = &self.0[character.len()..];
        Some(character)
    }
}

impl Characters<'_> {
    /// The separator, if the text starts with this id and one.
    fn after_id(&mut self, id: &[u8]) -> Option<Delimiter> {
        let matches = id.iter().all(|&byte| self.next() == Some(Delimiter::byte(byte)));
        self.next().filter(|separator| matches && separator.is_plausible())
    }

    /// The first bytes of the characters up to the next separator.
    fn element(&mut self, separator: Delimiter) -> Vec<u8> {
        self.take_while(|&it| it != separator).map(Delimiter::lead).collect()
    }

    /// A line break here ends the segment, unless it only wraps the text before the real terminator.
    fn terminator(&mut self, separator: Delimiter) -> Option<Delimiter> {
        self.0 = &self.0[self.0.iter().position(|&byte| byte != b' ')?..];
        let at_break = is_line_break(self.0[0]);
        let next = self.next().filter(|&it| it.is_plausible() && it != separator && !(at_break && it.lead() == b'\t'));
        next.or(at_break.then_some(Delimiter::byte(b'\n')))
    }
}

/// The delimiters of the ISA that the text starts with. Separators are counted, as senders get the widths wrong.
pub fn interchange(text: &[u8]) -> Option<Delimiters> {
    let mut characters = Characters(&text[..text.len().min(MAX_HEADER_BYTES)]);
    let field = characters.after_id(b"ISA")?;
    let mut eleventh = None;
    let elements: [_; 15] = std::array::from_fn(|index| {
        if index == 10 {
            eleventh = Characters(characters.0).next();
        }
        characters.element(field)
    });
    // Senders who have no use for components leave ISA16 blank, or put a letter there.
    let component = characters.next().filter(|&it| it != field && elements[0].len() <= 2)?;
    let terminator = characters.terminator(field).filter(|&it| it != component)?;
    let repeats = elements[10].len() == 1 && elements[11].as_slice() >= b"00402".as_slice();
    let repetition = eleventh.filter(|&it| repeats && it.is_plausible() && it != component);
    Some(Delimiters {
        field,
        repetition: repetition.unwrap_or(Delimiter::NONE),
        component: if component.is_plausible() { component } else { Delimiter::NONE },
        terminator,
        ..Delimiters::NONE
    })
}

/// The delimiters of a text that starts with GS or ST, having lost its ISA.
fn without_interchange(text: &[u8]) -> Option<Delimiters> {
    let mut characters = Characters(&text[..text.len().min(MAX_HEADER_BYTES)]);
    let is_set = text.starts_with(b"ST");
    let field = characters.after_id(if is_set { b"ST" } else { b"GS" })?;
    let kind = characters.element(field);
    let is_group_code = kind.len() == 2 && kind.iter().all(u8::is_ascii_uppercase);
    if is_set {
        (kind.len() == 3 && kind.iter().all(u8::is_ascii_digit)).then_some(())?;
    } else {
        match end_before_set(text, field) {
            Some(end) => characters.0 = end,
            None => (2..=7).for_each(|_| drop(characters.element(field))),
        }
    }
    while let Some(next) = Delimiter::first_of(characters.0)
        && (next == field || next.lead().is_ascii_alphanumeric() || matches!(next.lead(), b'-' | b'.' | b' '))
    {
        characters.0 = &characters.0[next.len()..];
    }
    characters.0 = end_of_segment(characters.0, field).unwrap_or(characters.0);
    let next_segment = characters.0.iter().position(u8::is_ascii_alphanumeric).map(|at| &characters.0[at..]);
    let set_follows = next_segment.is_some_and(|text| Characters(text).after_id(b"ST") == Some(field));
    let terminator = characters.terminator(field).filter(|_| is_set || is_group_code || set_follows)?;
    Some(Delimiters { field, component: Delimiter::byte(b':'), terminator, ..Delimiters::NONE })
}

/// The text from the terminator of a GS that a set follows, however many elements the GS has.
fn end_before_set(text: &[u8], field: Delimiter) -> Option<&[u8]> {
    let text = &text[..text.len().min(MAX_HEADER_BYTES)];
    let starts_set = |at: &usize| {
        let mut characters = Characters(&text[*at..]);
        let is_set = text[*at] == b'S' && characters.after_id(b"ST") == Some(field);
        is_set && matches!(characters.element(field)[..], [b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'])
    };
    let before = &text[..(1..text.len()).find(starts_set)?];
    let end = before.trim_ascii_end().len().checked_sub(1)?;
    let mark = Delimiter::byte(before[end]);
    let is_first_mark = !before[..end].contains(&mark.lead()) && !before[..end].iter().copied().any(is_line_break);
    (mark.lead().is_ascii_punctuation() && is_first_mark).then(|| &text[end..])
}

/// The text from the first mark on this line that a segment follows, so that a stray mark in a value is passed.
fn end_of_segment(mut text: &[u8], field: Delimiter) -> Option<&[u8]> {
    loop {
        let mark = Delimiter::first_of(text)?;
        let after = &text[mark.len()..];
        if mark != field && mark.is_plausible() {
            let id = Characters(after.trim_ascii_start()).element(field);
            let is_id = |byte: &u8| byte.is_ascii_uppercase() || byte.is_ascii_digit();
            if matches!(id[..], [b'A'..=b'Z', _] | [b'A'..=b'Z', _, _]) && id.iter().all(is_id) {
                return Some(text);
            }
        }
        text = Some(after).filter(|_| !mark.is_line_break())?;
    }
}

/// The first header that starts before `limit`. Only an ISA is distinctive enough to be in the middle of a line.
pub fn find(text: &[u8], limit: usize) -> Option<(usize, Delimiters)> {
    (0..limit.min(text.len())).find_map(|at| {
        let before = at.checked_sub(1).map(|before| text[before]);
        let delimiters = match text[at] {
            b'I' if !before.is_some_and(|byte| byte.is_ascii_alphanumeric()) => interchange(&text[at..]),
            b'G' | b'S' if before.is_none_or(is_line_break) => without_interchange(&text[at..]),
            _ => None,
        };
        Some((at, delimiters?))
    })
}
