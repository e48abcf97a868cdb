//! Opens a workbook's ZIP archive, within limits on how far it may expand.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, Read, Seek, SeekFrom};
use std::rc::Rc;

use zip::ZipArchive;
use zip::read::ZipFile;

use super::xml::Xml;
use crate::{Input, ReadError};

const MEGABYTE: u64 = 1 << 20;
/// The most that is held in memory of a workbook that comes as a stream, or of any part but a sheet.
const HELD_LIMIT: u64 = 512 * MEGABYTE;
/// Sheets shrink to about a tenth. A large part that shrinks this many times was not made by a spreadsheet.
const EXPANSION_LIMIT: u64 = 200;
const LARGE_PART: u64 = 16 * MEGABYTE;

pub(super) type Part<'a> = Xml<ZipFile<'a, Tracked>>;
/// The place in the file of the last read.
pub(super) type Progress = Rc<Cell<u64>>;

pub(super) struct Archive {
    zip: ZipArchive<Tracked>,
    /// In lower case and with forward slashes, as writers differ.
    names: Vec<String>,
}

pub(super) fn open(mut input: Input) -> Result<(Archive, Progress), ReadError> {
    if !input.is_seekable() {
        let mut bytes = Vec::new();
        if input.take(HELD_LIMIT + 1).read_to_end(&mut bytes)? as u64 > HELD_LIMIT {
            return Err(ReadError::new(format!("a workbook from a pipe may be at most {} MB", HELD_LIMIT / MEGABYTE))
                .hint("give it as a file"));
        }
        input = Input::memory(bytes);
    }
    let progress = Progress::default();
    let mut zip = ZipArchive::new(Tracked { input, progress: progress.clone() }).map_err(damaged)?;
    let names = checked_names(&mut zip)?;
    refuse_other_kinds(&names)?;
    Ok((Archive { zip, names }, progress))
}

impl Archive {
    /// Reads the children of a part's root, if there is such a part, into something that is held in memory.
    pub fn read<T>(
        &mut self,
        path: &str,
        read: impl FnOnce(&mut Part<'_>) -> io::Result<T>,
    ) -> Result<Option<T>, ReadError> {
        let Some(part) = self.find(path)? else { return Ok(None) };
        if part.size() > HELD_LIMIT {
            return Err(too_large(format!("to more than the limit of {} MB", HELD_LIMIT / MEGABYTE)));
        }
        let mut xml = Xml::new(part).map_err(damaged)?;
        let held = read(&mut xml).map_err(damaged)?;
        xml.finish().map_err(damaged)?;
        Ok(Some(held))
    }

    pub fn stream(&mut self, path: &str) -> Result<Part<'_>, ReadError> {
        Xml::new(self.find(path)?.ok_or_else(|| damaged("the sheet is missing"))?).map_err(damaged)
    }

    fn find(&mut self, path: &str) -> Result<Option<ZipFile<'_, Tracked>>, ReadError> {
        let path = path.to_lowercase();
        let index = self.names.iter().position(|name| *name == path);
        index.map(|index| self.zip.by_index(index).map_err(damaged)).transpose()
    }
}

pub(super) fn damaged(error: impl Display) -> ReadError {
    ReadError::new(format!("the workbook is damaged or cut short ({error})"))
        .hint("ask for the file again, or open and save it in Excel")
}

fn checked_names(zip: &mut ZipArchive<Tracked>) -> Result<Vec<String>, ReadError> {
    let mut names = Vec::new();
    for index in 0..zip.len() {
        let part = zip.by_index_raw(index).map_err(damaged)?;
        if part.size() > LARGE_PART && part.size() / EXPANSION_LIMIT > part.compressed_size() {
            return Err(too_large(format!("to more than the limit of {EXPANSION_LIMIT} times its size")));
        }
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase().replace('\\', "/");
        names.push(name.trim_start_matches('/').into());
    }
    Ok(names)
}

fn refuse_other_kinds(names: &[String]) -> Result<(), ReadError> {
    let has = |ending: &str| names.iter().any(|name| name.ends_with(ending));
    let (what, hint) = match () {
        () if has("workbook.bin") => ("a binary Excel workbook (.xlsb)", "save it as .xlsx"),
        () if has("word/document.xml") => ("a Word document", "ask for the data as CSV or XLSX"),
        () if has("[content_types].xml") || has("workbook.xml") => return Ok(()),
        () if has("content.xml") => ("an OpenDocument file (.ods)", "save it as .xlsx"),
        () => ("a ZIP archive", "unpack it first"),
    };
    Err(ReadError::new(format!("the file is {what}, not an .xlsx workbook")).hint(hint))
}

fn too_large(how: String) -> ReadError {
    ReadError::new(format!("a part of the workbook expands {how}")).hint("save the sheet as CSV")
}

pub(super) struct Tracked {
    input: Input,
    progress: Progress,
}

impl Read for Tracked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.input.read(buffer).inspect(|&read| self.progress.update(|place| place + read as u64))
    }
}

impl Seek for Tracked {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.input.seek(to).inspect(|&place| self.progress.set(place))
    }
}
