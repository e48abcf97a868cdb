//! The user's files, which the worker reads a slice at a time.

use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use fieldloom_formats::Input;
use js_sys::{Map, Uint8Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use web_sys::{File, FileReaderSync};

use crate::ahead::AHEAD;

/// Each read is a round trip to the browser's process, so small ones are joined.
const SMALLEST_READ: u64 = 256 << 10;
const LARGEST_READ: u64 = 2 << 20;

/// Names an open file in a request.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FileRef {
    pub id: u32,
    pub name: String,
    pub size: u64,
}

/// The handles of the open files, by id. They travel with every request, and copy no bytes.
pub struct Files {
    handles: Map,
    attached: Cell<Option<Uint8Array>>,
}

impl Files {
    pub fn new(handles: Map) -> Self {
        Self { handles, attached: Cell::default() }
    }

    /// Sends bytes beside the answer.
    pub fn attach(&self, bytes: &[u8]) {
        self.attached.set((!bytes.is_empty()).then(|| bytes.into()));
    }

    pub fn into_attached(self) -> Option<Uint8Array> {
        self.attached.into_inner()
    }

    pub(crate) fn handle(&self, id: u32) -> Option<File> {
        self.handles.get(&id.into()).dyn_into().ok()
    }

    pub fn input(&self, file: &FileRef) -> Input {
        let (id, size) = (file.id, file.size);
        Input::file(Slices { id, handle: self.handle(id), size, position: 0, held: Held::default() })
    }
}

/// A range of a file. Its bytes stay outside the module's memory until they are asked for, which saves a copy.
#[derive(Default)]
pub(crate) struct Held {
    pub range: Range<u64>,
    pub bytes: Uint8Array,
}

impl Held {
    /// How many bytes were copied, or `None` if the first is not held.
    fn copy(&self, position: u64, buffer: &mut [u8]) -> Option<usize> {
        self.range.contains(&position).then(|| {
            let length = (self.range.end - position).min(buffer.len() as u64) as u32;
            let start = (position - self.range.start) as u32;
            self.bytes.subarray(start, start + length).copy_to(&mut buffer[..length as usize]);
            length as usize
        })
    }
}

struct Slices {
    id: u32,
    handle: Option<File>,
    size: u64,
    position: u64,
    held: Held,
}

impl Slices {
    /// Slices grow for as long as they follow one another.
    fn fetch(&self) -> Option<Held> {
        let last = &self.held.range;
        let length = if self.position == last.end { 2 * (last.end - last.start) } else { 0 };
        let range = self.position..self.size.min(self.position + length.clamp(SMALLEST_READ, LARGEST_READ));
        let slice = self.handle.as_ref()?.slice_with_f64_and_f64(range.start as f64, range.end as f64).ok()?;
        let bytes = Uint8Array::new(&FileReaderSync::new().ok()?.read_as_array_buffer(&slice).ok()?.into());
        (u64::from(bytes.length()) == range.end - range.start).then_some(Held { range, bytes })
    }

    fn copy(&mut self, ahead: Option<&Held>, buffer: &mut [u8]) -> Option<usize> {
        if let Some(length) = ahead.and_then(|ahead| ahead.copy(self.position, buffer)) {
            return Some(length);
        }
        if !self.held.range.contains(&self.position) {
            self.held = self.fetch()?;
        }
        self.held.copy(self.position, buffer)
    }
}

impl Read for Slices {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.size {
            return Ok(0);
        }
        AHEAD.with_borrow_mut(|ahead| {
            let ahead = ahead.as_mut().filter(|ahead| ahead.file == self.id);
            let length = self.copy(ahead.as_ref().map(|ahead| &ahead.held), buffer);
            let length =
                length.ok_or_else(|| io::Error::other("it has changed or moved since it was opened; open it again"))?;
            self.position += length as u64;
            if let Some(ahead) = ahead {
                ahead.position = self.position;
            }
            Ok(length)
        })
    }
}

impl Seek for Slices {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
