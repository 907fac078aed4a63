//! Each file in `verdicts/` has one small case on each line. Lathe must object to the very lines that rustc objects to.

use std::collections::BTreeMap;

use lathe_snapshots::{assert_all, files};

use super::{Complaint, lathe_complaints, rustc_complaints, save};

#[test]
fn the_same_lines_are_rejected() {
    assert_all(&files("verdicts", "rs"), |file| {
        let by_line = |all: Vec<Complaint>| all.into_iter().map(|it| (it.line, it.text)).collect::<BTreeMap<_, _>>();
        let (expected, found) = (by_line(rustc_complaints(file)), by_line(lathe_complaints(file)));
        let missed = expected.iter().filter(|(line, _)| !found.contains_key(line));
        let invented = found.iter().filter(|(line, _)| !expected.contains_key(line));
        let report: String = missed.chain(invented).map(|(line, text)| format!("\nline {line}: {text}")).collect();
        if report.is_empty() && !expected.is_empty() { Ok(()) } else { Err(report) }
    });
}

/// A syntax error hides all others, so each line of this file is a program of its own.
#[test]
fn the_same_programs_are_rejected_for_their_syntax() {
    let folder = tempfile::tempdir().unwrap();
    for line in std::fs::read_to_string("verdicts/syntax.txt").unwrap().lines() {
        let file = save(&folder, "input.rs", format!("fn main() {{}}\n{}\n", line.replace("\\n", "\n")));
        let (expected, found) = (rustc_complaints(&file), lathe_complaints(&file));
        assert_eq!(expected.is_empty(), found.is_empty(), "{line}\n{expected:?}\n{found:?}");
    }
}
