//! `lathe explain`.

use std::fmt::Write;

use codespan_reporting::diagnostic::{Diagnostic, Label};
use lathe_base::{Color, Db};
use lathe_compiler::{CheckReport, Explanation, LoopReport, Origin, Program, Setup};
use lathe_passes::Fate;
use serde_json::{Value, json};

use crate::cli::{ExplainArgs, Format};
use crate::error::Result;
use crate::report::Reporter;
use crate::session::{Session, target};

const FATES: [Fate; 4] = [Fate::Proved, Fate::Hoisted, Fate::Split, Fate::Kept];

pub fn explain(setup: &Setup, reporter: &Reporter<'_>, arguments: &ExplainArgs) -> Result<()> {
    let session = Session::open(setup, reporter, &arguments.compile, target(&arguments.compile.code.target, None)?)?;
    let explanation = session.once(|session| {
        let mut all = session.ask(Program::explain)?;
        if let Some(name) = &arguments.function {
            let is_about = |origin: &Origin| origin.function == *name || origin.written_in == *name;
            all.checks.retain(|check| is_about(&check.origin));
            all.loops.retain(|report| is_about(&report.origin));
            if all == Explanation::default() {
                session.function_named(name)?;
            }
        }
        Ok(all)
    })?;
    let text = match arguments.format {
        Format::Json => format!("{:#}\n", to_json(&explanation)),
        Format::Text => to_text(&session.db, &explanation, reporter.color_of(&std::io::stdout())),
    };
    reporter.console.out(text)
}

fn to_json(explanation: &Explanation) -> Value {
    let located = |origin: &Origin, mut fields: Value| {
        fields["function"] = json!(origin.function);
        fields["file"] = json!(origin.place.file);
        fields["line"] = json!(origin.place.line);
        fields["column"] = json!(origin.place.column);
        fields
    };
    let checks = explanation.checks.iter().map(|CheckReport { origin, kind, loop_depth, fate, reason, advice }| {
        located(origin, json!({"kind": kind.keyword(), "loop_depth": loop_depth, "fate": fate.name(), "reason": reason, "advice": advice}))
    });
    let loops = explanation.loops.iter().map(|LoopReport { origin, transform, applied, detail }| {
        located(origin, json!({"transform": transform, "applied": applied, "detail": detail}))
    });
    json!({"checks": checks.collect::<Vec<_>>(), "loops": loops.collect::<Vec<_>>()})
}

fn to_text(db: &dyn Db, explanation: &Explanation, color: Color) -> String {
    let checks: Vec<_> = explanation.checks.chunk_by(|a, b| a.origin.function == b.origin.function).collect();
    let mut loops: Vec<_> = explanation.loops.chunk_by(|a, b| a.origin.function == b.origin.function).collect();
    let mut functions: Vec<(&[CheckReport], &[LoopReport])> = Vec::new();
    for checks in checks {
        let own = loops.iter().position(|loops| loops[0].origin.function == checks[0].origin.function);
        // Both lists are in the order of the functions, so the loops before these are in functions without checks.
        functions.extend(loops.drain(..own.unwrap_or(0)).map(|loops| (&[][..], loops)));
        functions.push((checks, own.map_or(&[], |_| loops.remove(0))));
    }
    functions.extend(loops.into_iter().map(|loops| (&[][..], loops)));
    let mut text: String =
        functions.into_iter().map(|(checks, loops)| function_text(db, checks, loops, color)).collect();
    let _ = writeln!(text, "In all: {}", tally(&explanation.checks));
    text
}

/// The source of one function with a label on each check and loop. Kept checks stand out as the primary labels.
fn function_text(db: &dyn Db, checks: &[CheckReport], loops: &[LoopReport], color: Color) -> String {
    let name = checks.first().map_or_else(|| &loops[0].origin.function, |check| &check.origin.function);
    let mut report = Diagnostic::note().with_message(format!("`{name}`: {}", tally(checks)));
    let loop_lines = loops.iter().map(|report| (&report.origin, false, report.to_string()));
    let check_lines = checks.iter().map(|check| (&check.origin, check.fate == Fate::Kept, check.to_string()));
    for (origin, stands_out, message) in loop_lines.chain(check_lines) {
        let Some(span) = origin.span else {
            report.notes.push(format!("{}: {message}", origin.place));
            continue;
        };
        // A loop's span may cover its body, where the label would get in the way of the others.
        let first_line = span.file.text(db)[span.range()].lines().next().unwrap_or_default();
        let range = span.start as usize..span.start as usize + first_line.len();
        let label = if stands_out { Label::primary(span.file, range) } else { Label::secondary(span.file, range) };
        report.labels.push(label.with_message(message));
    }
    let advice = checks
        .iter()
        .filter_map(|check| Some(format!("hint for line {}: {}", check.origin.place.line, check.advice.as_ref()?)));
    report.notes.extend(advice);
    report.notes.dedup();
    lathe_base::render(db, &report, color)
}

/// As in "3 checks, 2 hoisted, 1 kept".
fn tally(checks: &[CheckReport]) -> String {
    let counts = FATES.map(|fate| (checks.iter().filter(|check| check.fate == fate).count(), fate.name()));
    let parts: Vec<_> =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, name)| format!("{count} {name}")).collect();
    match checks.len() {
        0 => "no checks".to_owned(),
        1 => format!("1 check, {}", checks[0].fate.name()),
        total => format!("{total} checks, {}", parts.join(", ")),
    }
}
