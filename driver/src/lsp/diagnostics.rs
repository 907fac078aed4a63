//! The errors of all open programs, as the client shows them.

use std::collections::BTreeMap;

use lathe_base::{Diagnostic, SourceFile, Span};
use lathe_compiler::Failure;
use serde_json::{Value, json};

use super::protocol::Range;
use super::workspace::Workspace;
use crate::report::internal_error;

const ERROR: u8 = 1;

/// The errors of each URI that has some.
pub type Errors = BTreeMap<String, Vec<Value>>;

pub fn errors(workspace: &Workspace) -> Errors {
    let mut errors = Errors::new();
    for program in workspace.programs() {
        let found = match program.check(&workspace.db) {
            Ok(()) => continue,
            Err(Failure::Input(found)) => found,
            Err(Failure::Internal(fault)) => vec![Diagnostic::error("L0000", internal_error(&fault.to_string()))],
        };
        for error in &found {
            let (file, shown) = to_json(workspace, program.root(), error);
            errors.entry(workspace.uri(file)).or_default().push(shown);
        }
    }
    errors
}

/// An error without a label is shown at the start of `root`.
fn to_json(workspace: &Workspace, root: SourceFile, error: &Diagnostic) -> (SourceFile, Value) {
    let (span, label) = error.labels.first().map_or((Span::new(root, 0..0), ""), |it| (it.span, &it.message));
    let hint = error.hint.as_ref().map(|hint| format!("hint: {hint}")).unwrap_or_default();
    let lines: Vec<_> = [&error.message, label, &hint].into_iter().filter(|line| !line.is_empty()).collect();
    let others = error.labels.iter().skip(1);
    let related: Vec<_> =
        others.map(|it| json!({"location": workspace.location(it.span), "message": it.message})).collect();
    let shown = json!({
        "range": Range::of(&workspace.db, span),
        "severity": ERROR,
        "code": error.code,
        "source": "lathe",
        "message": lines.join("\n"),
        "relatedInformation": related,
    });
    (span.file, shown)
}
