//! `// expected-error {{text}}` comments, as `mlir-opt --verify-diagnostics` reads them.

use lathe_ir::{Message, Severity};

const KINDS: [(&str, Severity); 4] = [
    ("expected-error", Severity::Error),
    ("expected-warning", Severity::Warning),
    ("expected-note", Severity::Note),
    ("expected-remark", Severity::Remark),
];

/// A diagnostic that a comment announces.
struct Expectation<'t> {
    severity: Severity,
    /// The comment's own line.
    written_at: u32,
    /// The line of the diagnostic, or `None` for one without a place.
    line: Option<u32>,
    text: &'t str,
}

/// A difference between the comments and the diagnostics: its line, and what it is.
pub type Mismatch = (u32, String);

/// Compares `messages` with the comments in `source`, whose first line has the number `first_line`.
pub fn compare(source: &str, first_line: u32, messages: &[Message]) -> Vec<Mismatch> {
    let (expectations, mut mismatches) = parse(source, first_line);
    let mut is_met = vec![false; expectations.len()];
    // MLIR adds a note with the op to each verifier error, unless it is verifying diagnostics.
    let notes = messages
        .iter()
        .flat_map(|message| &message.notes)
        .filter(|note| !note.text.starts_with("see current operation"));
    for message in messages.iter().chain(notes) {
        let line = message.place.as_ref().map(|place| place.line);
        let fits =
            |it: &Expectation<'_>| (it.severity, it.line) == (message.severity, line) && message.text.contains(it.text);
        let fitting: Vec<_> = (0..expectations.len()).filter(|&index| fits(&expectations[index])).collect();
        if fitting.is_empty() {
            mismatches
                .push((line.unwrap_or(first_line), format!("unexpected {}: {}", name(message.severity), message.text)));
        }
        fitting.into_iter().for_each(|index| is_met[index] = true);
    }
    let unmet = expectations.iter().zip(is_met).filter(|(_, is_met)| !is_met);
    mismatches
        .extend(unmet.map(|(it, _)| {
            (it.written_at, format!("expected {} \"{}\" was not produced", name(it.severity), it.text))
        }));
    mismatches
}

fn name(severity: Severity) -> &'static str {
    KINDS.iter().find(|(_, kind)| *kind == severity).map_or("", |(keyword, _)| &keyword["expected-".len()..])
}

fn parse(source: &str, first_line: u32) -> (Vec<Expectation<'_>>, Vec<Mismatch>) {
    let lines: Vec<_> = source.lines().map(announcement).collect();
    let (mut expectations, mut malformed) = (Vec::new(), Vec::new());
    for (index, &(severity, rest)) in lines.iter().enumerate().filter_map(|(index, line)| Some((index, line.as_ref()?)))
    {
        let written_at = first_line + index as u32;
        let is_code = |&other: &usize| lines[other].is_none();
        let read = || {
            let (designator, text) = rest.split_once("{{")?;
            let line = match designator.replace(' ', "").as_str() {
                "" => Some(index),
                "@unknown" => None,
                "@above" => Some((0..index).rfind(is_code)?),
                "@below" => Some((index..lines.len()).find(is_code)?),
                offset => Some(index.checked_add_signed(offset.strip_prefix('@')?.parse().ok()?)?),
            };
            let (line, text) = (line.map(|line| first_line.saturating_add(line as u32)), text.rsplit_once("}}")?.0);
            Some(Expectation { severity, written_at, line, text })
        };
        match read() {
            Some(expectation) => expectations.push(expectation),
            None => malformed.push((
                written_at,
                "write `expected-error @+1 {{text}}`, with an offset, `@above`, `@below` or neither".to_owned(),
            )),
        }
    }
    (expectations, malformed)
}

/// The severity that a line's comment announces, and what follows the keyword.
fn announcement(line: &str) -> Option<(Severity, &str)> {
    let comment = line.split_once("//")?.1;
    let after = |&(keyword, severity): &(&str, Severity)| Some((severity, comment.split_once(keyword)?.1));
    KINDS.iter().find_map(after).filter(|(_, rest)| rest.contains("{{"))
}
