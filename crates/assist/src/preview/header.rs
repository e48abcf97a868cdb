//! Whether the line taken for a header is one. Its cells are stored, so it must never be somebody's record.

use fieldloom_engine::Mapping;
use fieldloom_formats::{Description, Layout, Locator, Selector, Usage};

use crate::start::is_value;

/// A line of words alone may still be a person's names. It takes a rule that reads a column by that name, or a record
/// below it that has the dates, numbers or addresses which the line lacks.
pub(super) fn is_surely_one(layout: &Layout, first_record: Option<&Description>, mapping: &Mapping) -> bool {
    let is_named = |selector: &Selector| {
        selector.usage == Usage::Required && matches!(selector.locator, Locator::Name(_) | Locator::AnyHeader(_))
    };
    let differs = first_record.is_some_and(|record| record.elements.iter().any(|cell| is_value(&cell.value)));
    layout.header_line.is_some()
        && !layout.headers.iter().any(|header| is_value(header))
        && (differs || mapping.selectors().iter().any(is_named))
}
