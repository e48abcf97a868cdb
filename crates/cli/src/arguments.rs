//! The commands and their options. The doc comments are the text of `--help`.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueHint};
use clap_complete::Shell;
use fieldloom_engine::Date;

const OVERVIEW: &str = "\
Examples:
  fieldloom check roster.yaml
  fieldloom run roster.yaml roster.csv -o members.ndjson --rejects rejects.ndjson

Exit status:
  0  clean
  1  rows or tests failed
  2  could not run or finish";

const RUN_EXAMPLES: &str = "\
Examples:
  Keep the rows that pass, and those that fail with their reasons:
    fieldloom run roster.yaml roster.csv -o members.ndjson --rejects rejects.ndjson

  After mending the mapping, run only the rows that failed:
    fieldloom run roster.yaml rejects.ndjson -o mended.ndjson

  In a pipe:
    gunzip -c roster.csv.gz | fieldloom run roster.yaml | head

  Only count, and write a summary that holds no patient data:
    fieldloom run roster.yaml roster.csv -o /dev/null --summary summary.json";

const CHECK_EXAMPLES: &str = "\
Examples:
  fieldloom check roster.yaml
  fieldloom check roster.yaml --link payers=test/payers.csv --today 2027-01-02";

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  fieldloom completions bash > ~/.local/share/bash-completion/completions/fieldloom
  fieldloom completions fish > ~/.config/fish/completions/fieldloom.fish";

/// Turns a vendor's file into your own entities, by a mapping.
#[derive(Parser)]
#[command(name = "fieldloom", version, after_help = OVERVIEW, max_term_width = 110)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// The folder that holds rules.yaml and entities/ [default: the current one]
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath, display_order = 100)]
    pub workspace: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Map a file, standard input, or an earlier run's rejects
    #[command(after_help = RUN_EXAMPLES)]
    Run(RunOptions),
    /// Show every problem in a mapping, then run its tests
    #[command(after_help = CHECK_EXAMPLES)]
    Check(MappingOptions),
    /// Print a script that completes these commands in a shell
    #[command(after_help = COMPLETIONS_EXAMPLES)]
    Completions { shell: Shell },
}

#[derive(Args)]
pub struct MappingOptions {
    /// The mapping's YAML file
    #[arg(value_name = "MAPPING", value_hint = ValueHint::FilePath)]
    pub path: PathBuf,
    /// The file for one of the mapping's links [default: beside the mapping]
    #[arg(long = "link", value_name = "NAME=FILE", value_parser = parse_link, display_order = 50)]
    pub links: Vec<(String, PathBuf)>,
    /// The date that counts as today, as YYYY-MM-DD [default: the local date]
    #[arg(long, value_name = "DATE", value_parser = parse_date, display_order = 51)]
    pub today: Option<Date>,
}

#[derive(Args)]
pub struct RunOptions {
    #[command(flatten)]
    pub mapping: MappingOptions,
    /// The file to map; - or nothing for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub input: Option<PathBuf>,
    /// Write the rows here [default: standard output]
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
    /// Write each failed record here with its reasons, as a line of JSON
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub rejects: Option<PathBuf>,
    /// Write the counts and causes here, as JSON with no value from the file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub summary: Option<PathBuf>,
    /// Say nothing unless something fails or warns
    #[arg(short, long, display_order = 60)]
    pub quiet: bool,
}

fn parse_link(text: &str) -> Result<(String, PathBuf), &'static str> {
    let parts = text.split_once('=').filter(|(name, file)| !name.is_empty() && !file.is_empty());
    parts
        .map(|(name, file)| (name.into(), file.into()))
        .ok_or("expected a link's name and a file, such as payers=payers.csv")
}

fn parse_date(text: &str) -> Result<Date, &'static str> {
    Date::from_plain(text).filter(|date| !date.is_partial()).ok_or("expected a real date, written like 2027-01-31")
}
