//! What a run says of itself. None of it is a value from the file, as standard error often goes to a log.

use std::path::Path;

use fieldloom_engine::{Cause, Summary};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use crate::arguments::RunOptions;
use crate::terminal::{self, Document, counted};

const LISTED_CAUSES: usize = 20;

/// It is drawn only if standard error is a terminal.
pub fn progress_bar(input: &Path, is_hidden: bool) -> ProgressBar {
    if is_hidden {
        return ProgressBar::hidden();
    }
    let (bar, template) = match input.metadata().ok().filter(|about| about.is_file()) {
        Some(about) => (ProgressBar::new(about.len()), "{wide_bar} {percent:>3}%  {msg}  {eta} left"),
        None => (ProgressBar::no_length(), "{spinner} {decimal_bytes}  {msg}"),
    };
    bar.with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()))
}

pub fn show_progress(bar: &ProgressBar, bytes: u64, summary: &Summary) {
    if !bar.is_hidden() {
        bar.set_position(bytes);
        bar.set_message(format!("{} read, {} failed", HumanCount(summary.read), HumanCount(summary.failed)));
    }
}

pub fn closing(summary: &Summary, mapping: &Document, options: &RunOptions) {
    for warning in summary.warnings() {
        terminal::warning(&match (warning.count, warning.line) {
            (1, None) => warning.message,
            (1, Some(line)) => format!("{} (line {line})", warning.message),
            (count, None) => format!("{} ({})", warning.message, counted(count, "row")),
            (count, Some(line)) => format!("{} ({}, first on line {line})", warning.message, counted(count, "time")),
        });
    }
    if summary.read == 0 {
        terminal::warning("the input has no records");
    }
    if options.quiet && summary.failed == 0 {
        return;
    }
    let [passed, failed, skipped] = [summary.passed, summary.failed, summary.skipped].map(HumanCount);
    terminal::say(&format!(
        "{} read: {passed} passed, {failed} failed, {skipped} skipped",
        counted(summary.read, "record")
    ));
    list_causes(&summary.failures(), mapping);
    match &options.rejects {
        _ if summary.failed == 0 => {}
        Some(path) => terminal::say(&format!("Each failed record is in {}, with its reasons.", path.display())),
        None => terminal::say("Add --rejects FILE to see each failed record, with its values and what to do."),
    }
}

fn list_causes(causes: &[&Cause], mapping: &Document) {
    let width = causes.first().map_or(0, |commonest| HumanCount(commonest.rows).to_string().len());
    for cause in causes.iter().take(LISTED_CAUSES) {
        let rows = HumanCount(cause.rows).to_string();
        let first = format!("{}row {}", if cause.rows > 1 { "from " } else { "" }, cause.first_row);
        terminal::say(&match &cause.field {
            Some(field) => {
                format!("  {rows:>width$}  {field}: {} ({first}; {})", cause.cause, mapping.place(&cause.span))
            }
            None => format!("  {rows:>width$}  the record {} ({first})", cause.cause),
        });
    }
    if causes.len() > LISTED_CAUSES {
        terminal::say(&format!(
            "  and {}, which --summary lists",
            counted((causes.len() - LISTED_CAUSES) as u64, "more cause")
        ));
    }
}
