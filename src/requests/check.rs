use std::sync::Arc;

use fieldloom_engine::{Diagnostic, yaml};
use serde::{Deserialize, Serialize};

use crate::{Files, Request};

/// Every problem in a mapping's text.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub mapping: Arc<str>,
}

impl Request for Check {
    type Answer = Vec<Diagnostic>;

    fn answer(self, _: &Files) -> Self::Answer {
        yaml::parse(&self.mapping).1
    }
}
