//! The `fieldloom` command.

mod threads;

use std::error::Error;
use std::fs::{self, File};
use std::path::Path;
use std::process::ExitCode;

use fieldloom_engine::{Facts, Job, Library, Mapping, Outlet, Run, WriteError};
use fieldloom_formats::Input;

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

fn run() -> Result<ExitCode, Box<dyn Error>> {
    let words: Vec<String> = std::env::args().collect();
    let option = |name: &str| words.iter().skip_while(|word| *word != name).nth(1);
    let [_, _, mapping_path, input, ..] = &words[..] else { return Err("usage: fieldloom run MAPPING INPUT".into()) };
    let compiled = Mapping::compile(&fs::read_to_string(mapping_path)?, &Library::default());
    compiled.diagnostics.iter().for_each(|problem| eprintln!("{} {:?}", problem.message, problem.hint));
    let mapping = compiled.mapping.ok_or("the mapping has errors")?;
    let file_name = Path::new(input).file_name().unwrap_or_default().to_string_lossy().into();
    let facts = Facts { file_name, ..Facts::new(option("--today").ok_or("--today is needed")?.parse()?) };
    let beside = |file: &str| Path::new(mapping_path).with_file_name(file);
    let job = Job::new(&mapping, facts, |link| Ok(Input::file(File::open(beside(&link.file))?)))?;
    let open = || Ok(Input::file(File::open(input)?));
    let run = Run::open(&job, open()?).map_err(|error| format!("{error} {:?}", error.hint))?;
    let file = threads::SharedFile { length: fs::metadata(input)?.len(), open: &open };
    let rejects = option("--rejects").map(File::create).transpose()?;
    let describe = |error: WriteError| format!("{error:?}");
    let mut outlet = Outlet::begin(&mapping, std::io::stdout(), rejects).map_err(describe)?;
    let summary = threads::write_all(run, Some(file), &mut outlet, &mut |_| {}).map_err(describe)?;
    outlet.end().map_err(describe)?;
    eprint!("{}", summary.to_json());
    Ok(ExitCode::from(u8::from(summary.failed > 0)))
}
