//! Hashes the files that a batch reads.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use fieldloom_formats::Input;
use fieldloom_workspace::Hasher;

/// Set once all of a file has been read.
pub type Fingerprint = Arc<OnceLock<String>>;

/// A file is hashed first, since a run reads it out of order. A pipe is hashed as it goes by.
/// `None` is standard input.
pub fn open(path: Option<&Path>, fingerprint: &Fingerprint) -> io::Result<Input> {
    let Some(path) = path else { return Ok(Input::stream(Hashing::new(io::stdin(), fingerprint))) };
    let mut file = File::open(path)?;
    if !file.metadata()?.is_file() {
        return Ok(Input::stream(Hashing::new(file, fingerprint)));
    }
    io::copy(&mut BufReader::with_capacity(256 << 10, Hashing::new(&file, fingerprint)), &mut io::sink())?;
    file.rewind()?;
    Ok(Input::file(file))
}

struct Hashing<R> {
    reader: R,
    hasher: Hasher,
    fingerprint: Fingerprint,
}

impl<R> Hashing<R> {
    fn new(reader: R, fingerprint: &Fingerprint) -> Self {
        Self { reader, hasher: Hasher::default(), fingerprint: Arc::clone(fingerprint) }
    }
}

impl<R: Read> Read for Hashing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        self.hasher.update(&buffer[..length]);
        if length == 0 && !buffer.is_empty() {
            self.fingerprint.get_or_init(|| self.hasher.clone().finish());
        }
        Ok(length)
    }
}
