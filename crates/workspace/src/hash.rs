//! SHA-256, spelled as `sha256sum` prints it.

use sha2::{Digest, Sha256};

#[derive(Clone, Default)]
pub struct Hasher(Sha256);

impl Hasher {
    pub fn update(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    pub fn finish(self) -> String {
        format!("{:x}", self.0.finalize())
    }
}

/// Git may change a text's line ends on checkout, which changes nothing that it means.
pub(crate) fn of_text(text: &str) -> String {
    let mut hasher = Hasher::default();
    hasher.update(text.replace("\r\n", "\n").as_bytes());
    hasher.finish()
}
