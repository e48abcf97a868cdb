//! The `fieldloom` command.

mod arguments;
mod check;
mod destination;
mod draft;
mod report;
mod run;
mod stop;
mod terminal;
mod threads;
mod workspace;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use clap_complete::Shell;

use crate::arguments::{Arguments, Command};
use crate::stop::{Outcome, Stop};
use crate::workspace::Workspace;

fn main() -> ExitCode {
    ExitCode::from(match execute(&Arguments::parse()) {
        Ok(Outcome::Clean) | Err(Stop::ClosedPipe) => 0,
        Ok(Outcome::Failures) => 1,
        Err(Stop::Reported) => 2,
        Err(Stop::Error { message, place, hints }) => {
            terminal::error(&message, place.as_deref(), &hints);
            2
        }
    })
}

fn execute(arguments: &Arguments) -> Result<Outcome, Stop> {
    let workspace = || Workspace::open(arguments.workspace.as_deref());
    match &arguments.command {
        Command::Run(options) => run::run(&workspace()?, options),
        Command::Check(options) => check::check(&workspace()?, options),
        Command::Completions { shell } => print_completions(*shell),
    }
}

fn print_completions(shell: Shell) -> Result<Outcome, Stop> {
    // Through memory, because the generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "fieldloom", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Outcome::Clean)
}
