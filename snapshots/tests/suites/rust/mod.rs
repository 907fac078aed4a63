//! The front end for Rust, judged by rustc. `LATHE_TEST_SEEDS=n` repeats the random tests with `n` seeds.

mod any_input;
mod chains;
mod fingerprints;
mod mutants;
mod ownership;
mod panics;
mod verdicts;

use std::path::{Path, PathBuf};

use fastrand::Rng;
use lathe_snapshots::{Harness, rustc};
use tempfile::TempDir;

fn seeds() -> impl Iterator<Item = Rng> {
    let rounds = std::env::var("LATHE_TEST_SEEDS").map_or(1, |rounds| rounds.parse().unwrap());
    (0..rounds).map(Rng::with_seed)
}

fn save(folder: &TempDir, name: &str, text: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    path
}

#[derive(Clone, Debug)]
struct Complaint {
    file: PathBuf,
    line: usize,
    text: String,
}

fn rustc_complaints(file: &Path) -> Vec<Complaint> {
    // Certain panics are looked for only on the way to code.
    let judged = rustc(file).args(["--error-format=short", "--emit=mir=-", "-O"]).output().unwrap();
    let parse = |line: &str| {
        let [file, line, _, text] = line.splitn(4, ':').collect::<Vec<_>>()[..] else { return None };
        Some(Complaint { file: file.into(), line: line.parse().ok()?, text: text.to_owned() })
    };
    let complaints: Vec<_> = String::from_utf8_lossy(&judged.stderr).lines().filter_map(parse).collect();
    assert_eq!(judged.status.success(), complaints.is_empty(), "{}", String::from_utf8_lossy(&judged.stderr));
    complaints
}

fn lathe_complaints(file: &Path) -> Vec<Complaint> {
    let checked = Harness::default().command("check --message-format json", file);
    let errors = String::from_utf8_lossy(&checked.stderr);
    assert!(checked.code <= 1, "{errors}\n{}", String::from_utf8_lossy(&std::fs::read(file).unwrap()));
    let parse = |line: &str| {
        let error: serde_json::Value = serde_json::from_str(line).unwrap();
        let line = error["labels"][0]["line"].as_u64().unwrap_or(0) as usize;
        Complaint { file: file.to_owned(), line, text: error["rendered"].as_str().unwrap_or_default().to_owned() }
    };
    errors.lines().map(parse).collect()
}

/// Splits source into words, single other characters and runs of blanks.
fn pieces(text: &str) -> Vec<&str> {
    let class = |c: char| if c.is_alphanumeric() || c == '_' { 1 } else { 2 * u8::from(c == ' ') };
    let mut rest = text;
    let next = || {
        let first = rest.chars().next()?;
        let end = if class(first) == 0 { Some(first.len_utf8()) } else { rest.find(|c| class(c) != class(first)) };
        let piece;
        (piece, rest) = rest.split_at(end.unwrap_or(rest.len()));
        Some(piece)
    };
    std::iter::from_fn(next).collect()
}

/// Valid programs of one file, without their comments.
fn valid_programs() -> Vec<String> {
    let folders = ["programs/language", "programs/missed", "../benches/kernels"];
    let texts = folders
        .iter()
        .flat_map(|folder| lathe_snapshots::files(folder, "rs"))
        .map(|file| std::fs::read_to_string(file).unwrap());
    let code = |text: String| {
        text.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| [line, "\n"]).collect()
    };
    texts.filter(|text| text.contains("fn main(") && !text.contains("mod ")).map(code).collect()
}
