//! What each of a workbook's styles makes of a number.

use std::io;
use std::rc::Rc;

use foldhash::HashMap;

use super::archive::Part;

#[derive(Clone)]
pub(super) enum NumberFormat {
    Plain,
    /// Such as `00000` or `000-00-0000`, by which a sheet shows an identifier's leading zeros.
    Digits(Rc<str>),
    /// A date, a time of day, or both.
    Date,
    Duration,
}

/// In the order in which cells count them.
pub(super) fn read_styles(xml: &mut Part<'_>) -> io::Result<Vec<NumberFormat>> {
    let (mut custom, mut ids) = (HashMap::default(), Vec::new());
    while xml.child()? {
        match xml.name() {
            b"numFmts" => {
                while xml.child_named(b"numFmt")? {
                    custom.insert(format_id(xml)?, NumberFormat::of_code(&xml.attribute("formatCode")?));
                    xml.skip()?;
                }
            }
            b"cellXfs" => {
                while xml.child()? {
                    ids.push(style_format_id(xml)?);
                }
            }
            _ => xml.skip()?,
        }
    }
    Ok(ids.iter().map(|id| custom.get(id).cloned().unwrap_or_else(|| NumberFormat::built_in(*id))).collect())
}

/// A style may be wrapped in alternatives, of which the first will do.
fn style_format_id(xml: &mut Part<'_>) -> io::Result<u32> {
    let mut depth = 1_u64;
    while depth > 0 && xml.name() != b"xf" {
        depth = if xml.child()? { depth + 1 } else { depth - 1 };
    }
    let id = if depth > 0 { format_id(xml)? } else { 0 };
    (0..depth).try_for_each(|_| xml.skip())?;
    Ok(id)
}

fn format_id(xml: &Part<'_>) -> io::Result<u32> {
    Ok(xml.attribute("numFmtId")?.trim().parse().unwrap_or(0))
}

impl NumberFormat {
    /// From ECMA-376 part 1, 18.8.30, with its East Asian and Thai dates.
    fn built_in(id: u32) -> Self {
        match id {
            46 | 79 => Self::Duration,
            14..=22 | 27..=36 | 45 | 47 | 50..=58 | 71..=81 => Self::Date,
            _ => Self::Plain,
        }
    }

    fn of_code(code: &str) -> Self {
        let pattern = code.strip_suffix(";@").unwrap_or(code).replace(['\\', '"'], "");
        if pattern.starts_with("00") && pattern.bytes().all(|byte| matches!(byte, b'0' | b'-' | b' ')) {
            return Self::Digits(pattern.into());
        }
        let marks = placeholders(&code.to_ascii_lowercase()).replace("general", "");
        // In a date, digits stand only for fractions of a second.
        let has_digits = marks.split("s.0").next().is_some_and(|start| start.contains(['0', '#']));
        match () {
            () if marks.contains('[') => Self::Duration,
            () if marks.contains(['y', 'm', 'd', 'h', 's']) && !has_digits => Self::Date,
            () => Self::Plain,
        }
    }
}

/// A code's first section without its literal text, colours, conditions and locale. Elapsed time, as in `[h]`, is `[`.
fn placeholders(code: &str) -> String {
    let (mut marks, mut rest) = (String::new(), code.chars());
    while let Some(mark) = rest.next() {
        match mark {
            ';' => break,
            '\\' | '_' | '*' => _ = rest.next(),
            '"' => _ = rest.find(|&other| other == '"'),
            '[' => {
                let inside: String = rest.by_ref().take_while(|&other| other != ']').collect();
                if !inside.is_empty() && inside.chars().all(|unit| matches!(unit, 'h' | 'm' | 's')) {
                    marks.push('[');
                }
            }
            _ => marks.push(mark),
        }
    }
    marks
}
