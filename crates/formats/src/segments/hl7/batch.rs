//! What stays open from one message to the next: a file, a batch and an MLLP frame.

use serde::{Deserialize, Serialize};

use super::frame::declared_delimiters;
use crate::RecordFault;
use crate::segments::document::Document;
use crate::segments::name::Name;
use crate::segments::origin::Fault;
use crate::segments::split::{Delimiter, Delimiters, Span, part};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wrappers {
    file: Option<Open>,
    batch: Option<Open>,
    pub in_frame: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Open {
    header: String,
    count: u64,
}

/// What a batch segment showed to be wrong.
pub enum Finding {
    Irregular(String),
    Cut(RecordFault),
}

pub fn cut_short(what: &str, lacks: &str) -> RecordFault {
    Fault::Truncated.with(format!(
        "the file is cut short: it is truncated inside {what}, which has no {lacks}; ask for the whole file"
    ))
}

impl Wrappers {
    /// For [`crate::Position::state`]: empty if nothing is open.
    pub fn to_state(&self) -> Vec<u8> {
        if *self == Self::default() { Vec::new() } else { serde_json::to_vec(self).unwrap_or_default() }
    }

    pub fn from_state(state: &[u8]) -> Self {
        serde_json::from_slice(state).unwrap_or_default()
    }

    pub fn framed(in_frame: bool) -> Self {
        Self { in_frame, ..Self::default() }
    }

    /// Starts a document with the open headers, so that paths can read them.
    #[inline]
    pub fn enclose(&self, document: &mut Document) {
        document.clear();
        for (id, open) in [(Name::FHS, &self.file), (Name::BHS, &self.batch)] {
            if let Some(Open { header, .. }) = open {
                let span = document.append_text(header);
                document.batch_delimiters.push(declared_delimiters(header.as_bytes()).unwrap_or(Delimiters::NONE));
                document.open_group(id, None);
                document.push(id, span);
            }
        }
    }

    pub fn count_message(&mut self) {
        if let Some(batch) = &mut self.batch {
            batch.count += 1;
        }
    }

    /// Closes everything, giving the fault if anything was open.
    pub fn take_unclosed(&mut self) -> Option<RecordFault> {
        match std::mem::take(self) {
            Self { batch: Some(_), .. } => Some(cut_short("a batch", "BTS segment")),
            Self { file: Some(_), .. } => Some(cut_short("a file of batches", "FTS segment")),
            Self { in_frame, .. } => in_frame.then(|| cut_short("an MLLP frame", "end byte")),
        }
    }

    /// Takes in an FHS, BHS, BTS or FTS.
    pub fn read(&mut self, id: Name, segment: &str) -> Option<Finding> {
        let opened = Some(Open { header: segment.into(), count: 0 });
        let unclosed = || Finding::Irregular("a batch has no BTS segment".into());
        match id {
            Name::FHS => {
                let in_frame = std::mem::take(&mut self.in_frame);
                let fault = self.take_unclosed();
                *self = Self { file: opened, batch: None, in_frame };
                fault.map(Finding::Cut)
            }
            Name::BHS => {
                let earlier = std::mem::replace(&mut self.batch, opened);
                let Some(file) = &mut self.file else {
                    return earlier.map(|_| Finding::Cut(cut_short("a batch", "BTS segment")));
                };
                file.count += 1;
                earlier.map(|_| unclosed())
            }
            Name::BTS => check(segment, self.batch.take()?.count, "messages, and the batch"),
            _ => {
                let file = self.file.take();
                // Messages with no BHS around them are one batch.
                let miscounted = file.and_then(|file| check(segment, file.count.max(1), "batches, and the file"));
                self.batch.take().map(|_| unclosed()).or(miscounted)
            }
        }
    }
}

/// A trailer may leave its count out.
fn check(trailer: &str, count: u64, of: &str) -> Option<Finding> {
    let (id, bytes) = (trailer.get(..3)?, trailer.as_bytes());
    let said = part(bytes, Span::of(bytes), Delimiter::first_of(&bytes[3..])?, 1)?.text(trailer).trim();
    match said.parse::<u64>() {
        Ok(said) => (said != count).then(|| format!("{id}-1 says {said} {of} has {count}")),
        Err(_) => (!said.is_empty()).then(|| format!("{id}-1 is no count of {of} has {count}")),
    }
    .map(Finding::Irregular)
}
