//! Decodes the input onto the end of a document's text.

use std::io::{self, Read, Seek, SeekFrom};

use encoding_rs::{Decoder, DecoderResult, UTF_8};

use super::document::Document;
use crate::{Encoding, Input};

/// One byte for each invalid one, so that places in UTF-8 text are places in the file.
const STAND_IN: char = '?';

pub(super) struct Source {
    input: Input,
    pub encoding: &'static Encoding,
    /// UTF-8 needs none: it is only checked.
    decoder: Option<Decoder>,
    buffer: Vec<u8>,
    /// How many bytes at the buffer's start are part of a character that the last read cut.
    carried: usize,
    /// The place in the input of the end of the decoded text.
    pub offset: u64,
    pub is_exhausted: bool,
}

impl Source {
    pub fn new(input: Input, encoding: &'static Encoding) -> Self {
        let decoder = (encoding != UTF_8).then(|| encoding.new_decoder_without_bom_handling());
        Self { input, encoding, decoder, buffer: Vec::new(), carried: 0, offset: 0, is_exhausted: false }
    }

    /// Whether it can start again at any line.
    pub fn is_divisible(&self) -> bool {
        self.input.is_seekable() && self.decoder.is_none()
    }

    pub fn seek(&mut self, byte: u64) -> io::Result<()> {
        self.offset = self.input.seek(SeekFrom::Start(byte))?;
        (self.carried, self.is_exhausted) = (0, false);
        Ok(())
    }

    /// Reads this many bytes, or all that are left, however the input hands them out.
    pub fn append(&mut self, length: usize, document: &mut Document) -> io::Result<()> {
        let (mut filled, wanted) = (self.carried, self.carried + length);
        self.buffer.resize(self.buffer.len().max(wanted), 0);
        while filled < wanted && !self.is_exhausted {
            match self.input.read(&mut self.buffer[filled..wanted]) {
                Ok(0) => self.is_exhausted = true,
                Ok(read) => filled += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        let bytes = &self.buffer[..filled];
        self.carried = match &mut self.decoder {
            None => append_utf8(bytes, self.is_exhausted, document),
            Some(decoder) => append_decoded(decoder, bytes, self.is_exhausted, document),
        };
        self.buffer.copy_within(filled - self.carried..filled, 0);
        self.offset += (filled - self.carried) as u64;
        Ok(())
    }
}

/// Gives how many bytes at the end may be the start of a character, and so are left for the next call.
pub(super) fn append_utf8(bytes: &[u8], is_last: bool, document: &mut Document) -> usize {
    let tail = bytes.iter().rev().take(3).position(|byte| *byte >= 0xC0).filter(|_| !is_last);
    let (whole, left) = bytes.split_at(bytes.len() - tail.map_or(0, |after_lead| after_lead + 1));
    match simdutf8::basic::from_utf8(whole) {
        Ok(text) => document.text.push_str(text),
        Err(_) => whole.utf8_chunks().for_each(|chunk| {
            document.text.push_str(chunk.valid());
            chunk.invalid().iter().for_each(|_| append_stand_in(document));
        }),
    }
    left.len()
}

fn append_decoded(decoder: &mut Decoder, mut bytes: &[u8], is_last: bool, document: &mut Document) -> usize {
    loop {
        document.text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let (result, used) = decoder.decode_to_string_without_replacement(bytes, &mut document.text, is_last);
        bytes = &bytes[used..];
        match result {
            DecoderResult::InputEmpty => return 0,
            DecoderResult::Malformed(..) => append_stand_in(document),
            DecoderResult::OutputFull => {}
        }
    }
}

fn append_stand_in(document: &mut Document) {
    document.invalid.push(document.text.len() as u32);
    document.text.push(STAND_IN);
}
