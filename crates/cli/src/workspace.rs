//! Loads a mapping from disk, with the entities, standard rules and linked files that it may use.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use fieldloom_engine::{Date, Diagnostic, Facts, Job, Library, Link, Mapping};
use fieldloom_formats::{Input, ReadError};

use crate::arguments::MappingOptions;
use crate::stop::Stop;
use crate::terminal::{self, Document, counted};

/// Past this, a file given as a mapping is more likely the data.
const LARGEST_DOCUMENT: u64 = 16 << 20;
pub const ARGUMENT_ORDER: &str = "the mapping comes first: fieldloom run MAPPING INPUT";

pub struct Workspace {
    library: Library,
    /// All that the library was read from.
    pub files: Vec<PathBuf>,
}

impl Workspace {
    pub fn open(folder: Option<&Path>) -> Result<Self, Stop> {
        if let Some(folder) = folder.filter(|folder| !folder.is_dir()) {
            return Err(Stop::new(format!("the workspace {} is not a folder", folder.display())));
        }
        let folder = folder.unwrap_or(Path::new(""));
        let mut workspace = Self { library: Library::default(), files: entity_files(&folder.join("entities"))? };
        for path in &workspace.files {
            workspace.library.add_entity(&entity_name(path), &read_document(path)?.text);
        }
        let rules = folder.join("rules.yaml");
        if rules.exists() {
            let document = read_document(&rules)?;
            report(&document, &workspace.library.set_rules(&document.text))?;
            workspace.files.push(rules);
        }
        Ok(workspace)
    }

    /// Compiles a mapping, and shows its problems.
    pub fn load<'o>(&self, options: &'o MappingOptions) -> Result<Loaded<'o>, Stop> {
        let document = read_document(&options.path)?;
        let compiled = Mapping::compile(&document.text, &self.library);
        report(&document, &compiled.diagnostics)?;
        let mapping = compiled.mapping.ok_or(Stop::Reported)?;
        let names: Vec<_> = mapping.links().map(|link| link.name.as_str()).collect();
        if let Some((name, _)) = options.links.iter().find(|(name, _)| !names.contains(&name.as_str())) {
            let hint = if names.is_empty() {
                "it reads no linked file".into()
            } else {
                format!("its links are: {}", names.join(", "))
            };
            return Err(Stop::new(format!("--link names `{name}`, but the mapping reads no such link")).hint(hint));
        }
        Ok(Loaded { document, mapping, options })
    }
}

pub struct Loaded<'o> {
    pub document: Document,
    pub mapping: Mapping,
    options: &'o MappingOptions,
}

impl Loaded<'_> {
    pub fn link_path(&self, link: &Link) -> PathBuf {
        let given = self.options.links.iter().rfind(|(name, _)| *name == link.name);
        given.map_or_else(|| self.options.path.with_file_name("").join(&link.file), |(_, path)| path.clone())
    }

    /// Reads the linked files.
    pub fn job(&self, file_name: String) -> Result<Job<'_>, Stop> {
        let today = self.options.today.or_else(|| Date::from_civil(jiff::ZonedDateTime::now().date()));
        let today =
            today.ok_or_else(|| Stop::new("the system's date is out of range").hint("give one with --today"))?;
        let mapping_name = self.options.path.file_stem().unwrap_or_default().to_string_lossy().into();
        let open_link = |link: &Link| {
            let path = self.link_path(link);
            open_input(&path).map_err(|error| {
                ReadError::new(format!("cannot read {}: {error}", path.display()))
                    .hint(format!("put it beside the mapping, or name it with --link {}=FILE", link.name))
            })
        };
        Job::new(&self.mapping, Facts { file_name, mapping_name, ..Facts::new(today) }, open_link)
            .map_err(|error| Stop::Error { message: error.message, place: None, hints: Vec::from_iter(error.hint) })
    }
}

/// A named pipe, such as a shell's `<(…)`, can be read only once.
pub fn open_input(path: &Path) -> io::Result<Input> {
    let file = File::open(path)?;
    match file.metadata()? {
        about if about.is_dir() => Err(io::Error::other("it is a folder")),
        about if about.is_file() => Ok(Input::file(file)),
        _ => Ok(Input::stream(file)),
    }
}

fn entity_files(folder: &Path) -> Result<Vec<PathBuf>, Stop> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let paths: io::Result<Vec<_>> =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths = paths.map_err(|error| Stop::cannot_read(folder, error))?;
    let is_schema = |path: &Path| {
        path.extension().is_some_and(|ending| ["json", "yaml", "yml"].iter().any(|known| ending == *known))
    };
    paths.retain(|path| is_schema(path) && !entity_name(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

/// `member` for `member.json` and for `member.schema.json`.
fn entity_name(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.strip_suffix(".schema").unwrap_or(&stem).into()
}

fn read_document(path: &Path) -> Result<Document, Stop> {
    let mut bytes = Vec::new();
    let read = open_input(path).and_then(|input| input.take(LARGEST_DOCUMENT + 1).read_to_end(&mut bytes));
    if read.map_err(|error| Stop::cannot_read(path, error))? as u64 > LARGEST_DOCUMENT {
        return Err(Stop::cannot_read(path, format!("it is larger than the limit of {} MB", LARGEST_DOCUMENT >> 20))
            .hint(ARGUMENT_ORDER));
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if let Some(at) = text.find(['\0', char::REPLACEMENT_CHARACTER]).filter(|_| is_malformed || text.contains('\0')) {
        let error = ReadError::new("the file is not text in the UTF-8 encoding").hint("save it as UTF-8");
        return Err(Stop::in_file(
            &path.display().to_string(),
            error.line(text[..at].matches('\n').count() as u64 + 1),
        ));
    }
    Ok(Document { name: path.display().to_string(), text: text.into() })
}

fn report(document: &Document, diagnostics: &[Diagnostic]) -> Result<(), Stop> {
    document.report(diagnostics);
    match diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count() {
        0 => Ok(()),
        errors => {
            terminal::say(&format!("{} has {}", document.name, counted(errors as u64, "error")));
            Err(Stop::Reported)
        }
    }
}
