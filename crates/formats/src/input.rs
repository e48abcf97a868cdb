//! Where bytes come from: a file that can be read anywhere, or a stream that can be read once.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

trait RandomAccess: Read + Seek {}
impl<T: Read + Seek> RandomAccess for T {}

enum Bytes {
    File(Box<dyn RandomAccess>),
    Stream(Box<dyn Read>),
}

/// The bytes of one vendor file.
pub struct Input {
    bytes: Bytes,
    peeked: Cursor<Vec<u8>>,
}

impl Input {
    pub fn file(file: impl Read + Seek + 'static) -> Self {
        Self { bytes: Bytes::File(Box::new(file)), peeked: Cursor::default() }
    }

    pub fn stream(stream: impl Read + 'static) -> Self {
        Self { bytes: Bytes::Stream(Box::new(stream)), peeked: Cursor::default() }
    }

    pub fn memory(bytes: impl Into<Vec<u8>>) -> Self {
        Self::file(Cursor::new(bytes.into()))
    }

    pub fn is_seekable(&self) -> bool {
        matches!(self.bytes, Bytes::File(_))
    }

    /// The next `length` bytes, or all that are left, without consuming them.
    pub fn peek(&mut self, length: usize) -> io::Result<&[u8]> {
        let start = self.peeked.position() as usize;
        let held = self.peeked.get_mut();
        let missing = (start + length).saturating_sub(held.len());
        self.bytes.reader().take(missing as u64).read_to_end(held)?;
        Ok(&held[start..held.len().min(start + length)])
    }

    fn unread_peeked(&self) -> u64 {
        self.peeked.get_ref().len() as u64 - self.peeked.position()
    }
}

impl Bytes {
    fn reader(&mut self) -> &mut dyn Read {
        match self {
            Self::File(file) => file,
            Self::Stream(stream) => stream,
        }
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread_peeked() > 0 { self.peeked.read(buffer) } else { self.bytes.reader().read(buffer) }
    }
}

impl Seek for Input {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let to = match to {
            SeekFrom::Current(offset) => SeekFrom::Current(offset - self.unread_peeked() as i64),
            absolute => absolute,
        };
        let Bytes::File(file) = &mut self.bytes else { return Err(io::ErrorKind::NotSeekable.into()) };
        self.peeked = Cursor::default();
        file.seek(to)
    }
}
