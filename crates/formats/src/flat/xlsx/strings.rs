//! A workbook's texts: those that cells share through a table, and those written in a cell.

use std::io;

use super::archive::Part;
use super::cell::write_text;
use super::escapes::decode_underscores;

/// Each text is held as it goes into a line.
#[derive(Default)]
pub(super) struct SharedStrings {
    written: Vec<u8>,
    /// The limit on the table's size keeps these within 32 bits.
    ends: Vec<u32>,
}

impl SharedStrings {
    pub fn read(xml: &mut Part<'_>) -> io::Result<Self> {
        let (mut strings, mut text) = (Self::default(), Vec::new());
        while xml.child_named(b"si")? {
            text.clear();
            read_rich_text(xml, &mut text)?;
            write_text(&text, &mut strings.written);
            strings.ends.push(strings.written.len() as u32);
        }
        Ok(strings)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&[u8]> {
        let end = *self.ends.get(index)?;
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        Some(&self.written[start as usize..end as usize])
    }
}

/// Joins the runs of an `si` or `is` element, without their phonetic readings.
pub(super) fn read_rich_text(xml: &mut Part<'_>, out: &mut Vec<u8>) -> io::Result<()> {
    while xml.child()? {
        match xml.name() {
            b"t" => read_run(xml, out)?,
            b"r" => {
                while xml.child_named(b"t")? {
                    read_run(xml, out)?;
                }
            }
            _ => xml.skip()?,
        }
    }
    Ok(())
}

#[inline(always)]
fn read_run(xml: &mut Part<'_>, out: &mut Vec<u8>) -> io::Result<()> {
    let start = out.len();
    xml.text(out)?;
    decode_underscores(out, start);
    Ok(())
}
