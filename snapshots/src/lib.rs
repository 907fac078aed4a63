//! Tests for a [`Driver`]: Lathe's own, or one with your dialects and passes.
//!
//! A *case* is one input file. Each of its `// lathe: ARGUMENTS` lines (`; lathe:` in LLVM IR) is a command, which is
//! run in process with the file as its input. All that the commands print is compared with the insta snapshot beside
//! the file.
//!
//! ```text
//! // lathe: opt --passes loop-to-cfg,rotate-loops
//! // lathe: run --target aarch64
//! ```
//!
//! `INSTA_UPDATE=always` writes the snapshots, and `INSTA_GLOB_FILTER='**/rotation/*'` picks some of the cases.

mod outcome;

pub use outcome::{Outcome, rustc};

use std::path::{Path, PathBuf};

use lathe::{Captured, Driver};
use rayon::prelude::*;

/// Runs commands of one driver.
#[derive(Clone, Default)]
pub struct Harness {
    driver: Driver,
}

impl Harness {
    /// A harness for `driver`.
    pub fn new(driver: Driver) -> Self {
        Self { driver }
    }

    /// Runs a command such as `build --emit cfg` on `file`, without the disk cache.
    pub fn command(&self, command: &str, file: impl AsRef<Path>) -> Captured {
        let mut words = command.split_whitespace().map(Path::new);
        let subcommand = words.next().expect("a command has a name");
        let no_cache = (subcommand != "opt" && !command.contains("--cache-dir")).then_some(Path::new("--no-cache"));
        self.driver.capture([subcommand, file.as_ref()].into_iter().chain(no_cache).chain(words))
    }

    /// The standard output of a [`command`](Self::command) that must succeed.
    #[track_caller]
    pub fn output(&self, command: &str, file: impl AsRef<Path>) -> String {
        let Captured { code, stdout, stderr } = self.command(command, &file);
        assert_eq!(code, 0, "`{command}` failed on {}:\n{}", file.as_ref().display(), String::from_utf8_lossy(&stderr));
        String::from_utf8_lossy(&stdout).into_owned()
    }

    /// What the program in `file` does under `lathe run` with `options`.
    pub fn run(&self, options: &str, file: impl AsRef<Path>) -> Outcome {
        Outcome::of(&self.command(&format!("run {options}"), file))
    }

    /// Compares each case in `folder` and below with its snapshot. The folder is relative to the package.
    pub fn assert_snapshots(&self, folder: &str) {
        let package = std::env::current_dir().expect("tests run in their package's folder");
        insta::glob!(package.join(folder), "**/*.{rs,mlir,ll}", |path| {
            let transcript = self.transcript(path.strip_prefix(&package).unwrap_or(path));
            let mut settings = insta::Settings::clone_current();
            settings.set_snapshot_path(path.parent().expect("a file has a folder"));
            settings.set_prepend_module_to_snapshot(false);
            settings.set_omit_expression(true);
            settings.remove_snapshot_suffix();
            settings.remove_input_file();
            let name = path.file_name().expect("a file has a name").to_string_lossy();
            settings.bind(|| insta::assert_snapshot!(&*name, transcript));
        });
    }

    /// Each command of a case, with what it printed.
    fn transcript(&self, case: &Path) -> String {
        let commands = directives(case, "lathe");
        assert!(!commands.is_empty(), "{} has no `// lathe: ...` line", case.display());
        let entries = commands.iter().map(|command| {
            let Captured { code, stdout, stderr } = self.command(command, case);
            let ending = if code == 0 { String::new() } else { format!("[exit code {code}]\n") };
            format!(
                "$ lathe {command}\n{}{}{ending}",
                String::from_utf8_lossy(&stdout),
                without_thread_id(&String::from_utf8_lossy(&stderr))
            )
        });
        entries.collect::<Vec<_>>().join("\n")
    }
}

/// A panic names its thread's id, which differs from run to run.
fn without_thread_id(errors: &str) -> String {
    let parts =
        errors.split_once("thread 'main' (").and_then(|(before, rest)| Some((before, rest.split_once(") ")?.1)));
    parts.map_or_else(|| errors.to_owned(), |(before, after)| format!("{before}thread 'main' {after}"))
}

/// The rest of each line of `file` that is a comment starting with `name:`.
pub fn directives(file: &Path, name: &str) -> Vec<String> {
    let bytes = std::fs::read(file).unwrap_or_else(|error| panic!("cannot read {}: {error}", file.display()));
    let text = String::from_utf8_lossy(&bytes);
    let comments = text.lines().filter_map(|line| line.strip_prefix("//").or(line.strip_prefix(';')));
    comments
        .filter_map(|comment| Some(comment.trim().strip_prefix(name)?.strip_prefix(':')?.trim().to_owned()))
        .collect()
}

/// The files in `folder` and below whose names end in `.extension`, in order.
pub fn files(folder: impl AsRef<Path>, extension: &str) -> Vec<PathBuf> {
    let entries =
        std::fs::read_dir(&folder).unwrap_or_else(|error| panic!("cannot list {}: {error}", folder.as_ref().display()));
    let paths = entries.flatten().map(|entry| entry.path());
    let mut found: Vec<_> =
        paths.flat_map(|path| if path.is_dir() { files(path, extension) } else { vec![path] }).collect();
    found.retain(|path| path.extension().is_some_and(|it| it == extension));
    found.sort();
    found
}

/// Runs `check` on all `files` in parallel, and fails with every complaint. `LATHE_TEST_FILTER=text` picks the files
/// whose paths contain `text`.
#[track_caller]
pub fn assert_all(files: &[PathBuf], check: impl Fn(&Path) -> Result<(), String> + Sync) {
    assert!(!files.is_empty(), "there is nothing to check");
    let filter = std::env::var("LATHE_TEST_FILTER").unwrap_or_default();
    let picked = files.par_iter().with_max_len(1).filter(|file| file.to_string_lossy().contains(&filter));
    let complaints: Vec<_> =
        picked.filter_map(|file| Some(format!("{}: {}", file.display(), check(file).err()?))).collect();
    assert!(complaints.is_empty(), "{} of {} failed:\n{}", complaints.len(), files.len(), complaints.join("\n"));
}

/// A temporary file with `text`, whose name ends in `suffix`.
pub fn save(suffix: &str, text: &str) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::with_suffix(suffix).expect("a temporary file");
    std::fs::write(&file, text).expect("the file can be written");
    file
}
