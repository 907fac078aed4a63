//! What a program does, in a form that is the same under Lathe and under rustc.

use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;

use lathe::Captured;

/// The observable behaviour of one run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub code: u8,
    pub stdout: String,
    /// Standard error up to the report of a panic.
    pub stderr: String,
    /// The message of the panic.
    pub panic: Option<String>,
    /// The place of the panic, unless that is inside Rust's standard library.
    pub place: Option<String>,
}

impl Outcome {
    /// Reads what a run printed.
    pub fn of(run: &Captured) -> Self {
        let errors = String::from_utf8_lossy(&run.stderr);
        let (stderr, report) = errors
            .split_once("\nthread '")
            .or(errors.strip_prefix("thread '").map(|rest| ("", rest)))
            .unwrap_or((&errors, ""));
        let panic = report.split_once(" panicked at ").and_then(|(_, rest)| rest.split_once(":\n"));
        let message = |text: &str| text.split("\nnote: ").next().unwrap_or_default().trim_end_matches('\n').to_owned();
        Self {
            code: run.code,
            stdout: without_addresses(&String::from_utf8_lossy(&run.stdout)),
            stderr: stderr.to_owned(),
            panic: panic.map(|(_, text)| message(text)),
            place: panic.map(|(place, _)| place.to_owned()).filter(|place| !place.contains("library/")),
        }
    }

    /// Compiles `file` with `rustc -O` and `flags`, and runs it.
    #[track_caller]
    pub fn under_rustc(file: &Path, flags: &[&str]) -> Self {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let program = folder.path().join("program");
        let built = rustc(file).arg("-O").args(flags).arg("-o").arg(&program).output().expect("rustc is installed");
        assert!(
            built.status.success(),
            "rustc rejects {}:\n{}",
            file.display(),
            String::from_utf8_lossy(&built.stderr)
        );
        Self::of_program(&program)
    }

    /// Runs a program that is built already.
    #[track_caller]
    pub fn of_program(program: &Path) -> Self {
        let run = Command::new(program).env("RUST_BACKTRACE", "0").output().expect("the program starts");
        let code = run.status.code().or(run.status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8;
        Self::of(&Captured { code, stdout: run.stdout, stderr: run.stderr })
    }

    /// Says how this differs from `expected`, which may leave the place open.
    pub fn agrees_with(&self, expected: &Self) -> Result<(), String> {
        let compared = Self { place: expected.place.as_ref().and(self.place.clone()), ..self.clone() };
        if compared == *expected {
            return Ok(());
        }
        let mut lines = expected.stdout.lines().chain(["<end>"]).zip(self.stdout.lines().chain(["<end>"])).enumerate();
        let summary = |it: &Self| Self { stdout: String::new(), ..it.clone() };
        let line = lines.find(|(_, (wanted, got))| wanted != got);
        let line =
            line.map(|(index, (wanted, got))| format!("\n  line {}: expected {wanted:?}, got {got:?}", index + 1));
        Err(format!("{}\n  expected {:?}\n  got      {:?}", line.unwrap_or_default(), summary(expected), summary(self)))
    }
}

/// `printMemref*` prints an address, which differs from run to run.
fn without_addresses(text: &str) -> String {
    const LABEL: &str = "base@ = 0x";
    let pieces = text.split(LABEL).enumerate();
    let pieces = pieces.map(|(at, piece)| piece.trim_start_matches(|digit: char| at > 0 && digit.is_ascii_hexdigit()));
    pieces.collect::<Vec<_>>().join(LABEL)
}

/// The start of a command that has rustc compile `file` as the kernel language defines it.
pub fn rustc(file: &Path) -> Command {
    let mut command = Command::new("rustc");
    // Without `--verbose`, a long type in an error is written to a file in the current folder.
    command.args(["--edition=2024", "-Awarnings", "--verbose", "--crate-name=program"]).arg(file);
    command
}
