//! JSON and NDJSON.

use rust_decimal::Decimal;

use super::RowWriter;
use super::json_text::{write_quoted, write_text};
use super::walk::Visitor;
use crate::plan::Member;
use crate::{MappedRow, Value};

pub(super) struct Lines;

impl RowWriter for Lines {
    fn row(&mut self, row: &MappedRow<'_>, out: &mut Vec<u8>) {
        write(out, |json| row.walk(json));
        out.push(b'\n');
    }
}

pub(super) struct Array;

impl RowWriter for Array {
    fn begin(&self, out: &mut Vec<u8>) {
        out.push(b'[');
    }

    fn separator(&self) -> &'static [u8] {
        b","
    }

    fn row(&mut self, row: &MappedRow<'_>, out: &mut Vec<u8>) {
        out.push(b'\n');
        write(out, |json| row.walk(json));
    }

    fn end(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(b"\n]\n");
    }
}

impl MappedRow<'_> {
    /// The row as NDJSON would have it, whether or not it passed.
    pub fn to_json(&self) -> String {
        let mut out = Vec::new();
        write(&mut out, |json| self.walk(json));
        String::from_utf8(out).unwrap_or_default()
    }
}

/// Appends the one value that `walk` tells of.
#[inline]
pub(super) fn write(out: &mut Vec<u8>, walk: impl FnOnce(&mut Json<'_>)) {
    walk(&mut Json(out));
    out.pop();
}

/// Puts a comma after every value, which the end of an object or list takes back.
pub(super) struct Json<'o>(&'o mut Vec<u8>);

impl Json<'_> {
    #[inline(always)]
    fn close(&mut self, bracket: u8) {
        self.0.pop_if(|last| *last == b',');
        self.0.extend_from_slice(&[bracket, b',']);
    }
}

impl Visitor for Json<'_> {
    #[inline(always)]
    fn begin_object(&mut self) {
        self.0.push(b'{');
    }

    fn key(&mut self, name: &str) {
        write_text(name, self.0);
        self.0.push(b':');
    }

    #[inline(always)]
    fn member(&mut self, member: &Member) {
        member.json_key.write(self.0);
    }

    #[inline(always)]
    fn field(&mut self, member: &Member, value: &Value<'_>) {
        let is_written = match value {
            Value::Text(text) => member.json_key.write_with_short_text(text.as_bytes(), self.0),
            Value::Date(date) if !date.is_partial() => {
                member.json_key.write_with_short_text(&date.spelling().0, self.0)
            }
            _ => false,
        };
        if !is_written {
            self.member(member);
            self.scalar(*value);
        }
    }

    #[inline(always)]
    fn end_object(&mut self) {
        self.close(b'}');
    }

    #[inline(always)]
    fn begin_list(&mut self) {
        self.0.push(b'[');
    }

    #[inline(always)]
    fn end_list(&mut self) {
        self.close(b']');
    }

    fn scalar(&mut self, value: Value<'_>) {
        match value {
            Value::Text(text) => write_text(text, self.0),
            Value::Date(date) => {
                let (bytes, length) = date.spelling();
                write_quoted(&bytes[..length], self.0);
            }
            Value::Number(number) => write_number(number, self.0),
            Value::Boolean(flag) => self.0.extend_from_slice(if flag { b"true" } else { b"false" }),
            Value::DateTime(time) => {
                let (bytes, length) = time.spelling();
                write_quoted(&bytes[..length], self.0);
            }
            _ => self.0.extend_from_slice(b"null"),
        }
        self.0.push(b',');
    }
}

/// A number's plain spelling, several times faster than its `Display`.
pub(super) fn write_number(number: Decimal, out: &mut Vec<u8>) {
    let (mut buffer, places) = (itoa::Buffer::new(), number.scale() as usize);
    let digits = match u64::try_from(number.mantissa().unsigned_abs()) {
        Ok(small) => buffer.format(small),
        Err(_) => buffer.format(number.mantissa().unsigned_abs()),
    };
    let (whole, fraction) = digits.as_bytes().split_at(digits.len().saturating_sub(places));
    out.extend((number.mantissa() < 0).then_some(b'-'));
    out.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
    if places > 0 {
        out.push(b'.');
        out.extend(std::iter::repeat_n(b'0', places - fraction.len()));
        out.extend_from_slice(fraction);
    }
}
