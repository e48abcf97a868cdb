use fieldloom_assist::start::{self, Inspection};
use fieldloom_formats::ReadError;
use serde::{Deserialize, Serialize};

use crate::{FileRef, Files, Request};

/// What kind of file this is, for a mapping that does not exist yet.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Inspect {
    pub file: FileRef,
}

impl Request for Inspect {
    type Answer = Result<Inspection, ReadError>;

    fn answer(self, files: &Files) -> Self::Answer {
        start::inspect(|| files.input(&self.file), self.file.size)
    }
}
