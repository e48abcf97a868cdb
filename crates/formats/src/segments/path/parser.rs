//! Text to a [`Path`], with errors that say how to write it.

use std::ops::Range;

use super::{Field, Filter, Part, Path, Repetitions, Scope, Step, Test};
use crate::segments::name::Name;
use crate::segments::{Dialect, x12};
use crate::{PathError, Usage};

type Parsed<T> = Result<T, PathError>;

/// What a bracket chooses among.
#[derive(Clone, Copy, PartialEq)]
enum Among {
    Segments,
    Repetitions,
}

struct Parser<'t> {
    text: &'t str,
    at: usize,
    dialect: Dialect,
}

pub fn parse(text: &str, dialect: Dialect, usage: Usage) -> Parsed<Path> {
    let mut parser = Parser { text: text.trim_end(), at: 0, dialect };
    parser.take_while(char::is_whitespace);
    let path = parser.path()?;
    if !parser.rest().is_empty() {
        return Err(parser.unexpected("the end of the path"));
    }
    parser.check_usage(&path, usage)?;
    Ok(path)
}

fn error(span: Range<usize>, message: impl Into<String>, hint: impl Into<String>) -> PathError {
    PathError { message: message.into(), hint: Some(hint.into()), span }
}

impl<'t> Parser<'t> {
    fn path(&mut self) -> Parsed<Path> {
        let (word, span) = self.word()?;
        let filters = self.filters(Among::Segments)?;
        let is_loop = self.dialect == Dialect::X12
            && (word.eq_ignore_ascii_case("patient") || word.starts_with(|c: char| c.is_ascii_digit()));
        if !is_loop && !self.rest().starts_with('/') {
            return self.segment(None, word, span, filters);
        }
        let scope = Some(self.scope(word, span, filters)?);
        if !self.eat('/') {
            return Ok(Path { scope, ..Path::default() });
        }
        let (word, span) = self.word()?;
        let filters = self.filters(Among::Segments)?;
        if self.rest().starts_with('/') {
            let hint = "name only the innermost one, or walk the outer one with `each`";
            return Err(error(0..self.at + 1, "a path names at most one loop or group", hint));
        }
        self.segment(scope, word, span, filters)
    }

    fn scope(&self, word: &str, span: Range<usize>, filters: Vec<Filter>) -> Parsed<Scope> {
        let name = match self.dialect {
            Dialect::Hl7 => self.segment_id(word, span)?,
            Dialect::X12 if word.eq_ignore_ascii_case("patient") => {
                let hint = "filter the segment instead, as in `patient/DTP[1=346]-3`";
                let filtered = || error(span, "`patient` takes no filter", hint);
                return filters.is_empty().then_some(Scope::Patient).ok_or_else(filtered);
            }
            Dialect::X12 => x12::loop_named(word).map_err(|hint| error(span, format!("`{word}` is no loop"), hint))?,
        };
        Ok(Scope::Group(Step { name, filters }))
    }

    fn segment(&mut self, scope: Option<Scope>, word: &str, span: Range<usize>, filters: Vec<Filter>) -> Parsed<Path> {
        if filters.iter().any(|filter| matches!(filter, Filter::Test(Test { segment: Some(_), .. }))) {
            let hint = "give only the number, as in `REF[1=0F]-2`";
            return Err(error(span.end..self.at, "a segment's filter looks at that segment", hint));
        }
        if let Some((name, number)) = self.short_form(word) {
            if !filters.is_empty() {
                let hint = format!("put the filter first: `{name}{}-{number}`", &self.text[span.end..self.at]);
                return Err(error(span.start..self.at, format!("`{word}` takes no filter"), hint));
            }
            // Guides write a component as `SV101-2`.
            let part = if self.eat('-') { Part::component(self.number()?) } else { self.part()? };
            let repetitions = if self.eat_all("[*]") { Repetitions::Passing(Vec::new()) } else { Repetitions::First };
            let field = Field { number: Some(number), repetitions, part };
            return Ok(Path { scope, segment: Some(Step { name, filters }), field: Some(field) });
        }
        let segment = Some(Step { name: self.segment_id(word, span)?, filters });
        if self.rest().starts_with(['.', '_', ':']) {
            let hint = format!("write `{}-{}`", &self.text[..self.at], &self.rest()[1..]);
            return Err(error(self.at..self.at + 1, "a dash comes between the segment and its field", hint));
        }
        let field = self.eat('-').then(|| self.field()).transpose()?;
        Ok(Path { scope, segment, field })
    }

    /// X12's `NM103`.
    fn short_form(&self, word: &str) -> Option<(Name, usize)> {
        let (id, digits) = word.split_at(word.len().checked_sub(2)?);
        let number = digits.parse().ok().filter(|&number| number > 0 && self.dialect == Dialect::X12)?;
        Some((Name::parse_segment(id)?, number))
    }

    fn segment_id(&self, word: &str, span: Range<usize>) -> Parsed<Name> {
        Name::parse_segment(word).ok_or_else(|| error(span, format!("`{word}` is no segment id"), self.examples()))
    }

    fn field(&mut self) -> Parsed<Field> {
        let number = (!self.eat('*')).then(|| self.number()).transpose()?;
        let all = self.eat_all("[*]");
        let filters = self.filters(Among::Repetitions)?;
        let repetitions = if all || !filters.is_empty() { Repetitions::Passing(filters) } else { Repetitions::First };
        Ok(Field { number, repetitions, part: self.part()? })
    }

    fn part(&mut self) -> Parsed<Part> {
        if self.eat('.') { self.component() } else { Ok(Part::FIRST) }
    }

    fn component(&mut self) -> Parsed<Part> {
        let component = self.number()?;
        let start = self.at;
        let subcomponent = if self.eat('.') { self.number()? } else { 1 };
        if subcomponent > 1 && self.dialect == Dialect::X12 {
            return Err(error(start..self.at, "X12 has no subcomponents", "stop at the component, as in `SV1-1.2`"));
        }
        Ok(Part { component, subcomponent })
    }

    fn filters(&mut self, among: Among) -> Parsed<Vec<Filter>> {
        let mut filters = Vec::new();
        while self.rest().starts_with('[') {
            if among == Among::Segments && self.eat_all("[*]") {
                continue;
            }
            let start = self.at;
            self.at += 1;
            let filter = self.filter(among)?;
            if !self.eat(']') {
                return Err(error(start..self.at, "this bracket is never closed", "add `]`"));
            }
            let is_position = |filter: &Filter| matches!(filter, Filter::Position(_));
            if is_position(&filter) && filters.iter().any(is_position) {
                return Err(error(start..self.at, "a position is already given", "keep one of them"));
            }
            filters.push(filter);
        }
        Ok(filters)
    }

    fn filter(&mut self, among: Among) -> Parsed<Filter> {
        self.take_while(char::is_whitespace);
        if self.rest().trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(']') {
            return Ok(Filter::Position(self.number()?));
        }
        let mut test = Test { segment: None, field: 0, any_repetition: false, part: Part::FIRST, values: Vec::new() };
        if among == Among::Repetitions {
            test.part = self.component()?;
        } else {
            (test.segment, test.field) = self.tested_field()?;
            test.any_repetition = self.eat_all("[*]");
            test.part = self.part()?;
        }
        self.take_while(char::is_whitespace);
        if !self.eat('=') {
            return Err(self.unexpected("`=` and a value"));
        }
        test.values = self.take_while(|c| c != ']').split('|').map(|value| unquoted(value.trim()).into()).collect();
        Ok(Filter::Test(test))
    }

    /// `3`, or in a loop's filter `HD-3` or `HD03`.
    fn tested_field(&mut self) -> Parsed<(Option<Name>, usize)> {
        if !self.rest().starts_with(|c: char| c.is_ascii_alphabetic()) {
            return Ok((None, self.number()?));
        }
        let (word, span) = self.word()?;
        if let Some((name, number)) = self.short_form(word) {
            return Ok((Some(name), number));
        }
        let name = self.segment_id(word, span)?;
        if !self.eat('-') {
            return Err(self.unexpected("`-` and a number"));
        }
        Ok((Some(name), self.number()?))
    }

    fn check_usage(&self, path: &Path, usage: Usage) -> Parsed<()> {
        let (text, all) = (self.text.trim_start(), 0..self.text.len());
        match (usage, &path.field) {
            (Usage::Each, None) => Ok(()),
            (Usage::Each, Some(Field { number: Some(_), repetitions: Repetitions::Passing(_), part: Part::FIRST })) => {
                Ok(())
            }
            (Usage::Each, Some(_)) => {
                let hint = match self.dialect {
                    Dialect::X12 => "`each` takes a loop (`2400`), a segment (`CAS`) or repetitions (`EB-3[*]`)",
                    Dialect::Hl7 => "`each` takes a segment (`IN1`) or repetitions (`PID-3[*]`)",
                };
                Err(error(all, format!("`{text}` is a value, which cannot be walked"), hint))
            }
            (_, Some(_)) => Ok(()),
            (_, None) if path.segment.is_none() => {
                let hint = format!("add a segment and an element, as in `{text}/NM1-3`, or walk it with `each`");
                Err(error(all, format!("`{text}` is a loop, not a value"), hint))
            }
            (_, None) => {
                let hint = format!("add a number, as in `{text}-1`. {}", self.examples());
                Err(error(all, format!("`{text}` is a segment, not a value"), hint))
            }
        }
    }

    fn word(&mut self) -> Parsed<(&'t str, Range<usize>)> {
        let start = self.at;
        match self.take_while(|c| c.is_ascii_alphanumeric()) {
            "" => Err(self.unexpected("a segment id")),
            word => Ok((word, start..self.at)),
        }
    }

    fn number(&mut self) -> Parsed<usize> {
        let start = self.at;
        match self.take_while(|c| c.is_ascii_digit()).parse::<u32>() {
            _ if self.at == start => Err(self.unexpected("a number")),
            Ok(0) => Err(error(start..self.at, "there is no position 0", "X12 and HL7v2 count from 1")),
            Ok(number) => Ok(number as usize),
            Err(_) => Err(error(start..self.at, "this number is too large", self.examples())),
        }
    }

    fn unexpected(&self, wanted: &str) -> PathError {
        match self.rest().chars().next() {
            Some(found) => {
                let span = self.at..self.at + found.len_utf8();
                error(span, format!("expected {wanted}, found `{found}`"), self.examples())
            }
            None => error(0..self.at, format!("the path ends where {wanted} should be"), self.examples()),
        }
    }

    fn examples(&self) -> &'static str {
        match self.dialect {
            Dialect::X12 => "X12 paths look like `CLM-1`, `SV1-1.2`, `REF[1=0F]-2` or `2100A/NM1-3`",
            Dialect::Hl7 => "HL7v2 paths look like `PID-5.1`, `PID-3[5=MR].1` or `OBX[3.1=8867-4]-5`",
        }
    }

    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.eat_all(wanted.encode_utf8(&mut [0; 4]))
    }

    fn eat_all(&mut self, wanted: &str) -> bool {
        let found = self.rest().starts_with(wanted);
        self.at += if found { wanted.len() } else { 0 };
        found
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'t str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }
}

/// People who know FHIRPath or XPath write `[5='MR']`.
fn unquoted(value: &str) -> &str {
    ['\'', '"'].iter().find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(value)
}
