//! The one type for a problem in a mapping's text, shown alike by Monaco, the mapper and the command line.

use serde::{Deserialize, Serialize};

/// Bytes of a mapping's text.
pub type Span = std::ops::Range<usize>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub hint: Option<String>,
    pub fix: Option<Fix>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<TextEdit>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextEdit {
    pub span: Span,
    pub text: String,
}

impl Diagnostic {
    pub fn error(span: &Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, span: span.clone(), message: message.into(), hint: None, fix: None }
    }

    pub fn warning(span: &Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Offers to put `text` in place of the span.
    pub fn replacement(mut self, text: String) -> Self {
        let title = format!("Change to {text}");
        self.fix = Some(Fix { title, edits: vec![TextEdit { span: self.span.clone(), text }] });
        self
    }

    /// A name that is not among those known: offers the nearest or, with none near, lists them.
    pub fn unknown<'a>(span: &Span, kind: &str, found: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const MOST_LISTED: usize = 40;
        let known: Vec<&str> = known.into_iter().collect();
        let error = Self::error(span, format!("unknown {kind} `{found}`"));
        match nearest(found, known.iter().copied()) {
            Some(name) => error.hint(format!("did you mean `{name}`?")).replacement(crate::yaml::spell(name)),
            None if known.is_empty() || known.len() > MOST_LISTED => error,
            None => error.hint(format!("expected one of: {}", known.join(", "))),
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The known name that `found` is most likely a slip for.
pub fn nearest<'a>(found: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const NEAR_ENOUGH: f64 = 0.6;
    const LONGEST_NAME: usize = 200;
    if found.len() > LONGEST_NAME {
        return None;
    }
    let found = found.to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let abbreviates = found.len().min(name.len()) >= 3 && (name.starts_with(&found) || found.starts_with(&name));
        strsim::normalized_damerau_levenshtein(&found, &name).max(if abbreviates { NEAR_ENOUGH } else { 0.0 })
    };
    let scored = known.into_iter().map(|name| (likeness(name), name)).filter(|(score, _)| *score >= NEAR_ENOUGH);
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, name)| name)
}
