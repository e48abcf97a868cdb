//! A workbook's list of sheets, and what they share.

use std::io;

use super::archive::{Archive, Part, damaged};
use super::dates::DateSystem;
use super::escapes::decode_underscores;
use super::strings::SharedStrings;
use super::styles::{NumberFormat, read_styles};
use crate::ReadError;

/// With a request to calculate on opening, this marks XlsxWriter and its ports.
const XLSXWRITER_CALCULATION: &str = "124519";

pub(super) struct Book {
    /// Those that hold cells.
    pub sheets: Vec<Sheet>,
    pub dates: DateSystem,
    /// Its writer saves 0 for a formula whose result it was not told.
    pub has_placeholder_results: bool,
    path: String,
    links: Vec<Link>,
}

pub(super) struct Sheet {
    pub name: String,
    pub is_visible: bool,
    pub path: String,
}

struct Link {
    id: String,
    /// The last word of its type, which is the same in strict and transitional files.
    kind: String,
    path: String,
}

impl Book {
    pub fn read(archive: &mut Archive) -> Result<Self, ReadError> {
        let path = linked(&read_links(archive, "")?, "officeDocument").unwrap_or_else(|| "xl/workbook.xml".into());
        let mut links = read_links(archive, &path)?;
        links.sort_by(|left, right| left.id.cmp(&right.id));
        let mut book =
            Self { sheets: Vec::new(), dates: DateSystem::From1900, has_placeholder_results: false, path, links };
        archive
            .read(&book.path.clone(), |xml| book.read_settings(xml))?
            .ok_or_else(|| damaged("it lists no sheets"))?;
        Ok(book)
    }

    pub fn strings(&self, archive: &mut Archive) -> Result<SharedStrings, ReadError> {
        Ok(archive.read(&self.part("sharedStrings"), SharedStrings::read)?.unwrap_or_default())
    }

    pub fn styles(&self, archive: &mut Archive) -> Result<Vec<NumberFormat>, ReadError> {
        Ok(archive.read(&self.part("styles"), read_styles)?.unwrap_or_default())
    }

    fn part(&self, kind: &str) -> String {
        linked(&self.links, kind).unwrap_or_else(|| resolve(&self.path, &format!("{kind}.xml")))
    }

    fn read_settings(&mut self, xml: &mut Part<'_>) -> io::Result<()> {
        while xml.child()? {
            match xml.name() {
                b"sheets" => {
                    while xml.child_named(b"sheet")? {
                        self.add_sheet(xml)?;
                        xml.skip()?;
                    }
                    continue;
                }
                b"workbookPr" if is_set(xml, "date1904")? => self.dates = DateSystem::From1904,
                b"calcPr" if is_set(xml, "fullCalcOnLoad")? => {
                    self.has_placeholder_results = xml.attribute("calcId")? == XLSXWRITER_CALCULATION;
                }
                _ => {}
            }
            xml.skip()?;
        }
        Ok(())
    }

    fn add_sheet(&mut self, xml: &Part<'_>) -> io::Result<()> {
        let id = xml.attribute("id")?;
        let is_visible = !matches!(xml.attribute("state")?.as_str(), "hidden" | "veryHidden");
        let link = match self.links.binary_search_by(|link| link.id.cmp(&id)) {
            Ok(found) => &self.links[found],
            // Passing over this one would read another sheet in its place.
            Err(_) if is_visible => return Err(io::Error::other("one of its sheets is missing")),
            Err(_) => return Ok(()),
        };
        if link.kind == "worksheet" {
            let mut name = xml.attribute("name")?.into_bytes();
            decode_underscores(&mut name, 0);
            self.sheets.push(Sheet {
                name: String::from_utf8_lossy(&name).into(),
                is_visible,
                path: link.path.clone(),
            });
        }
        Ok(())
    }
}

fn is_set(xml: &Part<'_>, attribute: &str) -> io::Result<bool> {
    Ok(matches!(xml.attribute(attribute)?.trim(), "1" | "true"))
}

fn read_links(archive: &mut Archive, part: &str) -> Result<Vec<Link>, ReadError> {
    let name = part.rsplit('/').next().unwrap_or_default();
    let mut links = Vec::new();
    archive.read(&resolve(part, &format!("_rels/{name}.rels")), |xml| {
        while xml.child_named(b"Relationship")? {
            let kind = xml.attribute("Type")?.rsplit('/').next().unwrap_or_default().into();
            links.push(Link { id: xml.attribute("Id")?, kind, path: resolve(part, &xml.attribute("Target")?) });
            xml.skip()?;
        }
        Ok(())
    })?;
    Ok(links)
}

fn linked(links: &[Link], kind: &str) -> Option<String> {
    links.iter().find(|link| link.kind == kind).map(|link| link.path.clone())
}

/// The place in the archive that a link from one part leads to.
fn resolve(from: &str, target: &str) -> String {
    let mut path: Vec<_> = if target.starts_with(['/', '\\']) { Vec::new() } else { from.split('/').collect() };
    path.pop();
    for step in target.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." => _ = path.pop(),
            _ => path.push(step),
        }
    }
    path.join("/")
}
