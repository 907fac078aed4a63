//! Inlay hints: the fate of each check, and what was done to each loop.

use std::collections::BTreeMap;

use lathe_base::Span;
use lathe_compiler::Origin;
use lathe_passes::Fate;
use serde_json::json;

use super::protocol::Position;
use super::requests::{Answer, Question};

/// All that is said at one offset.
#[derive(Default)]
struct Hint {
    /// The worst, among the checks there and the functions that inlined them.
    fate: Option<Fate>,
    transforms: Vec<&'static str>,
    tooltip: Vec<String>,
}

pub fn inlay_hints(&Question { db, program, span, .. }: &Question<'_>) -> Answer {
    let explanation = program.explain_span(db, span);
    let text = span.file.text(db);
    let line_end =
        |at: Span| text[at.start as usize..].find('\n').map_or(text.len() as u32, |end| at.start + end as u32);
    // An op's place is only its name, and a hint there would cut it from its operands.
    let is_expression = !program.language(db).holds_any_ir();
    let said = |origin: &Origin, what: String| format!("In `{}`: {what}", origin.function);
    let mut hints = BTreeMap::<u32, Hint>::new();
    for check in &explanation.checks {
        let Some(at) = check.origin.span else { continue };
        let hint = hints.entry(if is_expression { at.end.min(line_end(at)) } else { line_end(at) }).or_default();
        hint.fate = hint.fate.max(Some(check.fate));
        hint.tooltip.push(said(&check.origin, check.to_string()));
        hint.tooltip.extend(check.advice.iter().map(|advice| format!("hint: {advice}")));
    }
    for report in explanation.loops.iter().filter(|report| report.applied) {
        let Some(at) = report.origin.span else { continue };
        let hint = hints.entry(line_end(at)).or_default();
        if !hint.transforms.contains(&report.transform) {
            hint.transforms.push(report.transform);
        }
        hint.tooltip.push(said(&report.origin, report.to_string()));
    }
    let hints = hints.into_iter().map(|(offset, hint)| {
        let words: Vec<_> = hint.fate.map(Fate::name).into_iter().chain(hint.transforms).collect();
        json!({
            "position": Position::of(db, span.file, offset),
            "label": words.join(", "),
            "tooltip": hint.tooltip.join("\n"),
            "paddingLeft": true,
        })
    });
    Ok(hints.collect())
}
