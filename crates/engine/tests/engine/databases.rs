//! Throwaway databases, driven through their own command-line clients.

use std::fs;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

fn output_of(command: &mut Command) -> String {
    let output =
        command.output().unwrap_or_else(|error| panic!("{command:?}: {error}; `cargo xtask test` installs it"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn with_script(command: &mut Command, folder: &TempDir, script: &str) -> String {
    let path = folder.path().join("script.sql");
    fs::write(&path, script).unwrap();
    output_of(command.stdin(fs::File::open(path).unwrap()))
}

/// What the script prints, run on an empty database.
pub fn sqlite(script: &str) -> String {
    with_script(Command::new("sqlite3").args(["-bail", "-batch", ":memory:"]), &TempDir::new().unwrap(), script)
}

/// A server that listens only on a socket in its own folder.
pub struct Postgres {
    folder: TempDir,
    /// The server will not run as root.
    user: Option<u32>,
}

impl Postgres {
    pub fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let is_root = folder.path().metadata().unwrap().uid() == 0;
        let user = is_root.then(|| output_of(Command::new("id").args(["-u", "postgres"])).trim().parse().unwrap());
        chown(folder.path(), user, None).unwrap();
        let server = Self { folder, user };
        output_of(server.command("initdb").args([
            "-D",
            "data",
            "-U",
            "test",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "-N",
            "--no-locale",
        ]));
        let options = format!("-F -h '' -k '{}'", server.folder.path().display());
        output_of(server.command("pg_ctl").args(["-D", "data", "-l", "log", "-w", "-o", &options, "start"]));
        server
    }

    fn command(&self, program: &str) -> Command {
        let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
        let debian =
            versions.map(|version| version.path().join("bin").join(program)).filter(|path| path.exists()).max();
        let mut command = Command::new(debian.unwrap_or_else(|| PathBuf::from(program)));
        command.current_dir(self.folder.path()).env_remove("PGHOSTADDR").env_remove("PGSERVICE");
        if let Some(user) = self.user {
            command.uid(user);
        }
        command
    }

    /// What the script prints, run on an empty schema.
    pub fn run(&self, script: &str) -> String {
        let mut psql = self.command("psql");
        psql.args(["-XAtq", "-v", "ON_ERROR_STOP=1", "-U", "test", "-d", "postgres", "-h"]).arg(self.folder.path());
        with_script(&mut psql, &self.folder, &format!("DROP SCHEMA public CASCADE; CREATE SCHEMA public;\n{script}"))
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        let _ = self.command("pg_ctl").args(["-D", "data", "-m", "immediate", "-w", "stop"]).output();
    }
}
