//! The user's files, which the worker reads a slice at a time.

use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use fieldloom_formats::Input;
use js_sys::{Map, Uint8Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{File, FileReaderSync};

/// Each read is a round trip to the browser's process, so small ones are joined.
const SMALLEST_READ: u64 = 256 << 10;
const LARGEST_READ: u64 = 4 << 20;
/// Enough for the record that a piece ends in, nearly always.
const OVERRUN: u64 = 32 << 10;

thread_local! {
    static PIECE_END: Cell<Option<u64>> = const { Cell::new(None) };
}

/// Runs `read`, which will go about as far as the byte `end`, so that one round trip can fetch it all.
pub(crate) fn reading_up_to<T>(end: Option<u64>, read: impl FnOnce() -> T) -> T {
    PIECE_END.set(end);
    let outcome = read();
    PIECE_END.set(None);
    outcome
}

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

    pub fn input(&self, file: &FileRef) -> Input {
        let handle = self.handles.get(&file.id.into()).dyn_into().ok();
        Input::file(Slices { handle, size: file.size, position: 0, held: 0..0, bytes: Uint8Array::new_with_length(0) })
    }
}

struct Slices {
    handle: Option<File>,
    size: u64,
    position: u64,
    /// The part of the file that `bytes` holds. It stays outside the module's memory, which saves a copy.
    held: Range<u64>,
    bytes: Uint8Array,
}

impl Slices {
    fn fetch(&mut self) -> Result<(), JsValue> {
        let length = match PIECE_END.get().and_then(|end| end.checked_sub(self.position)) {
            Some(left) => left.min(LARGEST_READ) + OVERRUN,
            None if self.position == self.held.end => {
                (2 * (self.held.end - self.held.start)).clamp(SMALLEST_READ, LARGEST_READ)
            }
            None => SMALLEST_READ,
        };
        let wanted = self.position..self.size.min(self.position + length);
        self.release();
        let handle = self.handle.as_ref().ok_or(JsValue::NULL)?;
        let slice = handle.slice_with_f64_and_f64(wanted.start as f64, wanted.end as f64)?;
        self.bytes = Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&slice)?.into());
        if u64::from(self.bytes.length()) != wanted.end - wanted.start {
            return Err(JsValue::NULL);
        }
        self.held = wanted;
        Ok(())
    }

    /// Left to the garbage collector, slices would pile up.
    fn release(&mut self) {
        self.held = 0..0;
        _ = self.bytes.buffer().transfer_with_length(0);
    }
}

impl Drop for Slices {
    fn drop(&mut self) {
        self.release();
    }
}

impl Read for Slices {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.size {
            return Ok(0);
        }
        if !self.held.contains(&self.position) {
            self.fetch().map_err(|_| io::Error::other("it has changed or moved since it was opened; open it again"))?;
        }
        let length = (self.held.end - self.position).min(buffer.len() as u64) as u32;
        let start = (self.position - self.held.start) as u32;
        self.bytes.subarray(start, start + length).copy_to(&mut buffer[..length as usize]);
        self.position += u64::from(length);
        Ok(length as usize)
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
