//! `fieldloom run`

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use fieldloom_engine::{Job, Outlet, Run, Summary, WriteError};
use fieldloom_formats::Input;
use indicatif::ProgressBar;

use crate::arguments::RunOptions;
use crate::destination::{Claims, Destination, is_standard};
use crate::report;
use crate::stop::{Outcome, Stop};
use crate::threads::{self, SharedFile};
use crate::workspace::{ARGUMENT_ORDER, Loaded, Workspace, open_input};

pub fn run(workspace: &Workspace, options: &RunOptions) -> Result<Outcome, Stop> {
    if options.input.as_deref().is_some_and(is_yaml) && !is_yaml(&options.mapping.path) {
        return Err(Stop::new("the mapping and the input seem to be swapped").hint(ARGUMENT_ORDER));
    }
    let loaded = workspace.load(&options.mapping)?;
    let path = options.input.as_deref().unwrap_or(Path::new("-"));
    let mut outputs = Outputs::create(workspace, &loaded, path, options)?;
    let (input, name, file_name) = if is_standard(path) {
        if options.input.is_none() && io::stdin().is_terminal() {
            return Err(Stop::new("there is no file to map").hint("name one after the mapping, or pipe it in"));
        }
        (Input::stream(io::stdin()), "standard input".into(), String::new())
    } else {
        let input = open_input(path).map_err(|error| Stop::cannot_read(path, error))?;
        (input, path.display().to_string(), path.file_name().unwrap_or_default().to_string_lossy().into())
    };
    let job = loaded.job(file_name)?;

    // A bar would be drawn through rows that go to the same screen.
    let rows_are_shown = options.output.as_deref().is_none_or(is_standard) && io::stdout().is_terminal();
    let bar = if options.quiet || rows_are_shown { ProgressBar::hidden() } else { report::progress_bar(path) };
    let reopen = || Ok(open_input(path)?);
    let about = path.metadata().ok().filter(|_| input.is_seekable());
    let file = about.map(|about| SharedFile { length: about.len(), open: &reopen });
    let summary = write_rows(&job, input, file, &mut outputs, &bar);
    bar.finish_and_clear();
    let summary = summary.map_err(|error| match error {
        WriteError::Input(error) => {
            loaded.document.report(&loaded.mapping.unmatched_sources(&error));
            Stop::in_file(&name, error)
        }
        // A closed pipe is a quiet end only if it costs no file that was asked for.
        WriteError::Output(error) if outputs.rejects.is_none() && outputs.summary.is_none() => error.into(),
        WriteError::Output(error) | WriteError::Rejects(error) => Stop::new(error.to_string()),
    })?;
    outputs.finish(&summary).map_err(|error| Stop::new(error.to_string()))?;
    report::closing(&summary, &loaded.document, options);
    Ok(if summary.failed == 0 { Outcome::Clean } else { Outcome::Failures })
}

fn write_rows(
    job: &Job<'_>,
    input: Input,
    file: Option<SharedFile<'_>>,
    outputs: &mut Outputs,
    bar: &ProgressBar,
) -> Result<Summary, WriteError> {
    let run = Run::open(job, input).map_err(WriteError::Input)?;
    let mut outlet = Outlet::begin(job.mapping(), &mut outputs.rows, outputs.rejects.as_mut())?;
    let summary =
        threads::write_all(run, file, &mut outlet, &mut |bytes, summary| report::show_progress(bar, bytes, summary))?;
    outlet.end().map(|()| summary)
}

fn is_yaml(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml")
}

struct Outputs {
    rows: Destination,
    rejects: Option<Destination>,
    summary: Option<Destination>,
}

impl Outputs {
    fn create(workspace: &Workspace, loaded: &Loaded<'_>, input: &Path, options: &RunOptions) -> Result<Self, Stop> {
        let mut claims = Claims::default();
        claims.reads(input, "the input");
        claims.reads(&options.mapping.path, "the mapping");
        loaded.mapping.links().for_each(|link| claims.reads(&loaded.link_path(link), "a linked file"));
        workspace.files.iter().for_each(|path| claims.reads(path, "part of the workspace"));
        Ok(Self {
            rows: claims.create(options.output.as_deref().unwrap_or(Path::new("-")), "the output")?,
            rejects: options.rejects.as_deref().map(|path| claims.create(path, "the rejects")).transpose()?,
            summary: options.summary.as_deref().map(|path| claims.create(path, "the summary")).transpose()?,
        })
    }

    /// The rows come last, so that whoever waits for their file finds the others there.
    fn finish(mut self, summary: &Summary) -> io::Result<()> {
        if let Some(file) = &mut self.summary {
            file.write_all(summary.to_json().as_bytes())?;
        }
        [self.rejects, self.summary, Some(self.rows)].into_iter().flatten().try_for_each(Destination::finish)
    }
}
