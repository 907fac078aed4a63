//! The `lathe` binary as users run it: with real files, processes and signals.

mod cache;
mod client;
mod docs;
mod failures;
mod files;
mod libraries;
mod lsp;
mod watch;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

const LATHE: &str = env!("CARGO_BIN_EXE_lathe");

/// Prints 6, and has a check that stays.
const SUM: &str = "#[inline(never)]
fn sum(values: &[u32], picks: &[usize]) -> u32 {
    let mut total = 0;
    for &pick in picks {
        total += values[pick];
    }
    total
}

fn main() {
    println!(\"{}\", sum(&[1, 2, 3], &[0, 1, 2]));
}
";

/// A temporary folder to work in, with a cache of its own.
struct Project(tempfile::TempDir);

impl Project {
    fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// A shell command in the folder, in which `lathe` is the binary under test.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new("sh");
        let path = format!("{}:{}", Path::new(LATHE).parent().unwrap().display(), std::env::var("PATH").unwrap());
        command
            .args(["-c", line])
            .current_dir(&self.0)
            .env("PATH", path)
            .env("LATHE", LATHE)
            .env("LATHE_CACHE_DIR", self.path("cache"));
        command
    }

    /// The exit code, standard output and standard error of a command.
    fn run(&self, line: &str) -> (Option<i32>, String, String) {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        (status.code(), String::from_utf8_lossy(&stdout).into_owned(), String::from_utf8_lossy(&stderr).into_owned())
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    fn output(&self, line: &str) -> String {
        let (code, stdout, stderr) = self.run(line);
        assert_eq!(code, Some(0), "`{line}` failed:\n{stdout}{stderr}");
        stdout
    }

    /// The standard error of a command that must exit with `code`.
    #[track_caller]
    fn error(&self, line: &str, code: i32) -> String {
        let (actual, _, stderr) = self.run(line);
        assert_eq!(actual, Some(code), "`{line}`:\n{stderr}");
        stderr
    }
}

/// A file or folder of the repository.
fn in_repository(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(name)
}
