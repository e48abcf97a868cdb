//! The user's files, which the worker reads a slice at a time.

use std::cell::Cell;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

use fieldloom_formats::Input;
use js_sys::{Map, Uint8Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{File, FileReaderSync};

/// Each read is a round trip to the browser's process, so small ones are joined.
const SMALLEST_READ: usize = 256 * 1024;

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
        Input::file(BufReader::with_capacity(SMALLEST_READ, Slices { handle, size: file.size, position: 0 }))
    }
}

struct Slices {
    handle: Option<File>,
    size: u64,
    position: u64,
}

impl Slices {
    fn up_to(&self, end: u64) -> Result<Uint8Array, JsValue> {
        let handle = self.handle.as_ref().ok_or(JsValue::NULL)?;
        let slice = handle.slice_with_f64_and_f64(self.position as f64, end as f64)?;
        Ok(Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&slice)?.into()))
    }
}

impl Read for Slices {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.size.saturating_sub(self.position).min(buffer.len() as u64);
        if length == 0 {
            return Ok(0);
        }
        let bytes = self.up_to(self.position + length).ok().filter(|bytes| u64::from(bytes.length()) == length);
        let bytes =
            bytes.ok_or_else(|| io::Error::other("it has changed or moved since it was opened; open it again"))?;
        bytes.copy_to(&mut buffer[..length as usize]);
        self.position += length;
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
