//! What a mapping or a feed may be called.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

const LONGEST: usize = 100;

/// It serves as one part of a path, so it cannot lead out of its folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(String);

impl Name {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Name {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let is_allowed = |character: char| !character.is_control() && !"/\\:*?\"<>|@".contains(character);
        if !(1..=LONGEST).contains(&text.chars().count()) {
            Err(Error::refused(format!("a name has from 1 to {LONGEST} characters"), "choose another name"))
        } else if text.starts_with('.') || !text.chars().all(is_allowed) {
            let hint = "a name cannot start with a dot, or hold any of / \\ : * ? \" < > | @";
            Err(Error::refused(format!("`{text}` cannot be a name"), hint))
        } else {
            Ok(Self(text.into()))
        }
    }
}

impl TryFrom<String> for Name {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
