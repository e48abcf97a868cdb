//! Paths into a target, such as `coveragePolicies[0].payerAlias` or `lines[*].amount`.

const MAX_INDEX: usize = 9_999;
const MAX_PARTS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part<'p> {
    Name(&'p str),
    Index(usize),
    /// `[*]`
    Every,
}

/// The parts of a path, or what is wrong with it. A name that holds a dot or a bracket goes in backticks.
pub fn parse(path: &str) -> Result<Vec<Part<'_>>, String> {
    let mut parts = Vec::new();
    let mut rest = path;
    loop {
        let (name, after) = match rest.strip_prefix('`') {
            Some(quoted) => quoted.split_once('`').ok_or("a backtick is never closed")?,
            None => rest.split_at(rest.find(['.', '[', ']']).unwrap_or(rest.len())),
        };
        if name.is_empty() {
            return Err("a name is missing".into());
        }
        parts.push(Part::Name(name));
        rest = after;
        while let Some(inside) = rest.strip_prefix('[') {
            let (index, after) = inside.split_once(']').ok_or("a `[` is never closed")?;
            parts.push(match index.parse() {
                Ok(index) if index <= MAX_INDEX => Part::Index(index),
                _ if index == "*" => Part::Every,
                _ => return Err(format!("an index is a number from 0 to {MAX_INDEX}, or `*`")),
            });
            rest = after;
        }
        match rest.strip_prefix('.') {
            _ if parts.len() > MAX_PARTS => return Err(format!("it has more than {MAX_PARTS} parts")),
            Some(after) => rest = after,
            None if rest.is_empty() => return Ok(parts),
            None => return Err(format!("expected `.` before `{rest}`")),
        }
    }
}

pub fn spell(parts: &[Part<'_>]) -> String {
    parts.iter().fold(String::new(), |path, part| join(&path, *part))
}

pub fn join(path: &str, part: Part<'_>) -> String {
    let dot = if path.is_empty() { "" } else { "." };
    match part {
        Part::Name(name) if name.contains(['.', '[', ']']) => format!("{path}{dot}`{name}`"),
        Part::Name(name) => format!("{path}{dot}{name}"),
        Part::Index(index) => format!("{path}[{index}]"),
        Part::Every => format!("{path}[*]"),
    }
}
