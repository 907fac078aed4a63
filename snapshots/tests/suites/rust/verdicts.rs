//! Each file in `verdicts/` has one small case on each line. Lathe must object to the very lines that rustc objects to.

use std::collections::BTreeMap;

use lathe_snapshots::{assert_all, files};

use super::{Complaint, lathe_complaints, rustc_complaints};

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
