//! Checks that the engine runs itself, as they look at empty values or at other rows.

use crate::vocabulary::{CheckDeclaration, Example, Subject};

pub(super) const CHECKS: &[CheckDeclaration] = &[
    CheckDeclaration {
        name: "required",
        summary: "There is a value.",
        details: "Null does not count as one.",
        parameters: &[],
        unmet: "is required but empty",
        met: "must be empty",
        examples: &[Example::gives("rule: required", &["M1"], "M1"), Example::fails("rule: required", &[""])],
        subject: Subject::Presence { wanted: true },
    },
    CheckDeclaration {
        name: "empty",
        summary: "The value is absent or null.",
        details: "",
        parameters: &[],
        unmet: "must be empty",
        met: "is required but empty",
        examples: &[Example::gives("rule: empty", &[""], ""), Example::fails("rule: empty", &["x"])],
        subject: Subject::Presence { wanted: false },
    },
    CheckDeclaration {
        name: "unique",
        summary: "No earlier row that passed has the same value.",
        details: "It is a validation only, not a condition. The first row passes and its repeats fail.",
        parameters: &[],
        unmet: "repeats an earlier row",
        met: "is in no earlier row",
        examples: &[Example::gives("rule: unique", &["M1"], "M1")],
        subject: Subject::EarlierRows,
    },
];
