//! Finds a value among the keys of a table or the values of a list.

use bumpalo::Bump;
use foldhash::HashMap;
use rust_decimal::Decimal;

use crate::Value;

/// Up to this many keys, going through them is quicker than hashing.
const FEW: usize = 8;

pub(crate) enum TextMap<T> {
    Few(Vec<(Box<str>, T)>),
    Many(HashMap<Box<str>, T>),
}

impl<T> TextMap<T> {
    pub(crate) fn new(entries: impl ExactSizeIterator<Item = (Box<str>, T)>) -> Self {
        if entries.len() <= FEW { Self::Few(entries.collect()) } else { Self::Many(entries.collect()) }
    }

    #[inline]
    pub(crate) fn get(&self, text: &str) -> Option<&T> {
        match self {
            // Keys are short, so a loop beats a call to compare them.
            Self::Few(entries) => entries
                .iter()
                .find(|(key, _)| key.len() == text.len() && key.bytes().zip(text.bytes()).all(|(a, b)| a == b))
                .map(|(_, found)| found),
            Self::Many(entries) => entries.get(text),
        }
    }
}

/// Values as typed in a mapping. Text must be spelled the same; a number must only be equal.
pub(crate) struct ValueSet {
    texts: TextMap<()>,
    sorted_numbers: Vec<Decimal>,
}

impl ValueSet {
    pub(crate) fn new(texts: &[String]) -> Self {
        let mut sorted_numbers: Vec<Decimal> = texts.iter().filter_map(|text| Value::text(text).to_number()).collect();
        sorted_numbers.sort_unstable();
        Self { texts: TextMap::new(texts.iter().map(|text| (text.as_str().into(), ()))), sorted_numbers }
    }

    #[inline]
    pub(crate) fn has_text(&self, text: &str) -> bool {
        self.texts.get(text).is_some()
    }

    #[inline]
    pub(crate) fn contains<'a>(&self, value: Value<'a>, arena: &'a Bump) -> bool {
        match value {
            Value::Number(number) => self.sorted_numbers.binary_search(&number).is_ok(),
            _ => self.has_text(value.to_text(arena)),
        }
    }
}
