//! The piece of a file that is about to be read, fetched into one buffer that is used again and again.
//!
//! A reader can only ask for bytes synchronously, and the browser answers each such call with a new buffer. Over a
//! whole file those take twice the time, and a hundred megabytes before they are collected.

use std::cell::RefCell;
use std::ops::Range;

use js_sys::{ArrayBuffer, IteratorNext, Object, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::File;

use crate::files::Held;

#[wasm_bindgen]
extern "C" {
    type Streamed;
    type Stream;
    type StreamReader;

    #[wasm_bindgen(method)]
    fn stream(this: &Streamed) -> Stream;

    #[wasm_bindgen(catch, method, js_name = getReader)]
    fn get_reader(this: &Stream, options: &Object) -> Result<StreamReader, JsValue>;

    #[wasm_bindgen(catch, method)]
    async fn read(this: &StreamReader, into: &Uint8Array) -> Result<JsValue, JsValue>;
}

pub(crate) struct Ahead {
    pub file: u32,
    pub held: Held,
    /// Where the last read of this file ended.
    pub position: u64,
}

thread_local! {
    pub(crate) static AHEAD: RefCell<Option<Ahead>> = const { RefCell::new(None) };
}

impl Ahead {
    pub fn of(file: u32) -> Self {
        Self { file, held: Held::default(), position: 0 }
    }
}

/// Fetches `length` bytes from `start`, or from where the last read ended. If this browser cannot, or the file has
/// gone, nothing is held, and the reader finds that out for itself.
pub(crate) async fn fetch(handle: impl FnOnce(u32) -> Option<File>, start: Option<u64>, length: u32) {
    let Some(mut ahead) = AHEAD.take() else { return };
    if let Some(file) = handle(ahead.file) {
        let start = start.unwrap_or(ahead.position).min(file.size() as u64);
        let wanted = start..(start + u64::from(length)).min(file.size() as u64);
        ahead.held = refill(ahead.held, &file, wanted).await.unwrap_or_default();
    }
    AHEAD.set(Some(ahead));
}

async fn refill(Held { range, bytes }: Held, file: &File, wanted: Range<u64>) -> Result<Held, JsValue> {
    let length = (wanted.end - wanted.start) as u32;
    let (mut buffer, mut filled) = (bytes.buffer(), 0);
    if buffer.byte_length() < length {
        buffer = ArrayBuffer::new(length);
    } else if range.contains(&wanted.start) {
        filled = (range.end.min(wanted.end) - wanted.start) as u32;
        bytes.copy_within(0, (wanted.start - range.start) as i32, bytes.length() as i32);
    }
    let rest = file.slice_with_f64_and_f64((wanted.start + u64::from(filled)) as f64, wanted.end as f64)?;
    let options = Object::new();
    Reflect::set(&options, &"mode".into(), &"byob".into())?;
    let reader = rest.unchecked_into::<Streamed>().stream().get_reader(&options)?;
    while filled < length {
        let room = Uint8Array::new_with_byte_offset_and_length(&buffer, filled, length - filled);
        let read: IteratorNext = reader.read(&room).await?.unchecked_into();
        let part = read.value().dyn_into::<Uint8Array>().ok().filter(|_| !read.done()).ok_or(JsValue::NULL)?;
        // Each read takes the buffer away, and gives it back as another object.
        (buffer, filled) = (part.buffer(), filled + part.length());
    }
    Ok(Held { range: wanted, bytes: Uint8Array::new_with_byte_offset_and_length(&buffer, 0, length) })
}
