//! Checks on a value's spelling. All of them respect case.

use super::judge;
use crate::pattern::WholePattern;
use crate::steps::LARGEST_POSITION;
use crate::text_map::ValueSet;
use crate::vocabulary::{
    ArgumentError, Arguments, Check, CheckDeclaration, Example, Parameter, ParameterKind, Subject,
};
use crate::{Constant, Value};

const PART: &[Parameter] = &[Parameter::required("value", ParameterKind::Text, "The text to look for.")];

pub(super) const CHECKS: &[CheckDeclaration] = &[
    CheckDeclaration {
        name: "regex",
        summary: "The whole value matches a pattern.",
        details: "`\\d` means 0 to 9, and `(?i)` at the start ignores case. There is no look-around and no \
                  back-reference, so no pattern can make a run hang.",
        parameters: &[Parameter::required(
            "pattern",
            ParameterKind::Pattern,
            "A regular expression, best in single quotes.",
        )],
        unmet: "does not match the pattern",
        met: "matches the forbidden pattern",
        examples: &[
            Example::gives(r"rule: regex, pattern: '\d{5}(-\d{4})?'", &["02134-0001"], "02134-0001"),
            Example::fails(r"rule: regex, pattern: '\d{5}'", &["021345"]),
        ],
        subject: Subject::Value(|arguments| {
            let written = arguments.text("pattern").unwrap_or_default();
            Ok(judge(
                (WholePattern::new(&written)?, written),
                |(pattern, _), value, arena| pattern.matches(value.to_text(arena)),
                |(_, written)| Some(written.clone()),
            ))
        }),
    },
    CheckDeclaration {
        name: "oneOf",
        summary: "The value is in a list.",
        details: "Text must be spelled the same. A parsed number need only be equal.",
        parameters: &[Parameter::required("values", ParameterKind::Texts, "The allowed values.")],
        unmet: "is not an allowed value",
        met: "is a forbidden value",
        examples: &[
            Example::gives("rule: oneOf, values: [MA, NH, 01]", &["01"], "01"),
            Example::fails("rule: oneOf, values: [MA, NH, 01]", &["ma"]),
        ],
        subject: Subject::Value(|arguments| {
            let values = arguments.texts("values");
            Ok(judge(
                (ValueSet::new(&values), listed(&values)),
                |(values, _), value, arena| values.contains(value, arena),
                |(_, listed)| Some(listed.clone()),
            ))
        }),
    },
    CheckDeclaration {
        name: "equals",
        summary: "The value is the same as another.",
        details: "Text must be spelled the same. A parsed number need only be equal.",
        parameters: &[Parameter::required("value", ParameterKind::Value, "What it must be.")],
        unmet: "is not the expected value",
        met: "is the forbidden value",
        examples: &[
            Example::gives("rule: equals, value: 1.10", &["1.10"], "1.10"),
            Example::fails("rule: equals, value: 1.10", &["1.1"]),
        ],
        subject: Subject::Value(|arguments| {
            Ok(judge(
                Constant::new(arguments.value("value")),
                |expected, value, arena| match (value, expected.value()) {
                    (Value::Number(number), other) | (other, Value::Number(number)) => {
                        other.to_number() == Some(number)
                    }
                    (_, expected) => value.to_text(arena) == expected.to_text(arena),
                },
                |expected| Some(expected.value().quoted()),
            ))
        }),
    },
    CheckDeclaration {
        name: "contains",
        summary: "The value has a text in it.",
        details: "",
        parameters: PART,
        unmet: "does not contain the expected text",
        met: "contains the forbidden text",
        examples: &[
            Example::gives("rule: contains, value: \"@\"", &["ivy@example.org"], "ivy@example.org"),
            Example::fails("rule: contains, value: \"@\"", &["example.org"]),
        ],
        subject: Subject::Value(|arguments| Ok(has_part(arguments, |text, part| text.contains(part)))),
    },
    CheckDeclaration {
        name: "startsWith",
        summary: "The value starts with a text.",
        details: "",
        parameters: PART,
        unmet: "does not start with the expected text",
        met: "starts with the forbidden text",
        examples: &[
            Example::gives("rule: startsWith, value: M", &["M1"], "M1"),
            Example::fails("rule: startsWith, value: M", &["X3"]),
        ],
        subject: Subject::Value(|arguments| Ok(has_part(arguments, |text, part| text.starts_with(part)))),
    },
    CheckDeclaration {
        name: "endsWith",
        summary: "The value ends with a text.",
        details: "",
        parameters: PART,
        unmet: "does not end with the expected text",
        met: "ends with the forbidden text",
        examples: &[
            Example::gives("rule: endsWith, value: .org", &["example.org"], "example.org"),
            Example::fails("rule: endsWith, value: .test, not: true", &["mail.test"]),
        ],
        subject: Subject::Value(|arguments| Ok(has_part(arguments, |text, part| text.ends_with(part)))),
    },
    CheckDeclaration {
        name: "length",
        summary: "The number of characters is within bounds.",
        details: "",
        parameters: &[
            Parameter::optional("min", ParameterKind::Integer, "The fewest characters."),
            Parameter::optional("max", ParameterKind::Integer, "The most characters."),
        ],
        unmet: "has the wrong length",
        met: "has a forbidden length",
        examples: &[
            Example::gives("rule: length, min: 2, max: 3", &["Zoë"], "Zoë"),
            Example::fails("rule: length, max: 4", &["Quill"]),
        ],
        subject: Subject::Value(length),
    },
];

fn listed(values: &[String]) -> String {
    const SHOWN: usize = 12;
    let shown = values[..values.len().min(SHOWN)].join(", ");
    match values.len().saturating_sub(SHOWN) {
        0 => format!("the list is {shown}"),
        more => format!("the list is {shown} and {more} more"),
    }
}

fn has_part(arguments: &Arguments, has: fn(&str, &str) -> bool) -> Box<dyn Check> {
    judge(
        arguments.text("value").unwrap_or_default(),
        move |part, value, arena| has(value.to_text(arena), part),
        |part| Some(Value::text(part).quoted()),
    )
}

fn length(arguments: &Arguments) -> Result<Box<dyn Check>, ArgumentError> {
    super::range::needs_a_bound(arguments)?;
    let min = arguments.within("min", 0..=LARGEST_POSITION)?.unwrap_or(0);
    let max = arguments.within("max", min..=LARGEST_POSITION)?.unwrap_or(usize::MAX);
    Ok(judge(
        min..=max,
        |allowed, value, arena| allowed.contains(&value.to_text(arena).chars().count()),
        |allowed| {
            Some(match (*allowed.start(), *allowed.end()) {
                (min, usize::MAX) => format!("the bound is {min} characters or more"),
                (0, max) => format!("the bound is {max} characters or fewer"),
                (min, max) => format!("the bounds are {min} to {max} characters"),
            })
        },
    ))
}
