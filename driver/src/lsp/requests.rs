//! The answers to requests about a position in a document.

use lathe_base::{CompletionKind, SourceFile, Span, SymbolKind};
use lathe_compiler::{Database, Program};
use serde_json::{Value, json};

use super::protocol::{Parameters, Range, code_block};
use super::workspace::Workspace;
use super::{code, hints};

/// The result of a request, or why it failed.
pub type Answer = Result<Value, String>;

/// A request about an open document.
pub struct Question<'a> {
    pub workspace: &'a Workspace,
    pub db: &'a Database,
    pub program: Program,
    /// The request's range, or its position as an empty span.
    pub span: Span,
    pub parameters: &'a Parameters,
}

/// What answers one method.
#[derive(Clone, Copy)]
pub struct Handler {
    answer: fn(&Question<'_>) -> Answer,
    /// Whether rust-analyzer has the same answer for `.rs` files.
    is_common: bool,
}

impl Handler {
    pub fn of(method: &str) -> Option<Self> {
        let (answer, is_common): (fn(&Question<'_>) -> Answer, _) = match method {
            "textDocument/hover" => (hover, true),
            "textDocument/definition" => (definition, true),
            "textDocument/references" => (references, true),
            "textDocument/completion" => (completion, true),
            "textDocument/documentSymbol" => (symbols, true),
            "textDocument/inlayHint" => (hints::inlay_hints, false),
            code::COMMAND => (code::function_code, false),
            _ => return None,
        };
        Some(Self { answer, is_common })
    }

    pub fn run(self, workspace: &Workspace, parameters: &Parameters) -> Answer {
        let found = workspace.find(&parameters.text_document.uri);
        let Some((file, program)) = found.filter(|&(file, _)| !(self.is_common && workspace.is_left_to_others(file)))
        else {
            return Ok(Value::Null);
        };
        let span = span_of(&workspace.db, file, parameters);
        (self.answer)(&Question { workspace, db: &workspace.db, program, span, parameters })
    }
}

fn span_of(db: &Database, file: SourceFile, parameters: &Parameters) -> Span {
    let range = parameters.range.or(parameters.position.map(|at| Range { start: at, end: at })).unwrap_or_default();
    let offsets = range.offsets_in(file.text(db));
    Span::new(file, offsets.start as u32..offsets.end as u32)
}

fn hover(&Question { workspace, db, program, span, .. }: &Question<'_>) -> Answer {
    let meaning = program.language(db).meaning(db, program.root(), span);
    let Some(meaning) = meaning.filter(|it| !it.code.is_empty() || !it.doc.is_empty()) else { return Ok(Value::Null) };
    let code = if meaning.code.is_empty() {
        String::new()
    } else {
        code_block(workspace.language_of(span.file), &meaning.code)
    };
    let text = format!("{code}\n\n{}", meaning.doc);
    Ok(json!({"contents": {"kind": "markdown", "value": text.trim()}, "range": Range::of(db, meaning.span)}))
}

fn definition(&Question { workspace, db, program, span, .. }: &Question<'_>) -> Answer {
    let found = program.language(db).meaning(db, program.root(), span).and_then(|meaning| meaning.definition);
    Ok(found.filter(|span| !span.file.is_builtin(db)).map(|span| workspace.location(span)).unwrap_or_default())
}

fn references(&Question { workspace, db, program, span, parameters }: &Question<'_>) -> Answer {
    let mut found = program.language(db).references(db, program.root(), span);
    if !parameters.context.include_declaration {
        let definition = program.language(db).meaning(db, program.root(), span).and_then(|meaning| meaning.definition);
        found.retain(|&mention| Some(mention) != definition);
    }
    Ok(found.into_iter().map(|span| workspace.location(span)).collect())
}

fn completion(&Question { db, program, span, .. }: &Question<'_>) -> Answer {
    let items = program.language(db).completions(db, program.root(), span).into_iter().map(|completion| {
        // The protocol's `CompletionItemKind`.
        let kind = match completion.kind {
            CompletionKind::Function => 3,
            CompletionKind::Value => 6,
            CompletionKind::Operation => 14,
            CompletionKind::Type => 22,
        };
        json!({
            "label": completion.text,
            "kind": kind,
            "documentation": {"kind": "markdown", "value": completion.doc},
            "textEdit": {"range": Range::of(db, completion.replaces), "newText": completion.text},
        })
    });
    Ok(items.collect())
}

/// A flat list, which every client understands. Clients nest it by the ranges.
fn symbols(&Question { workspace, db, program, span, .. }: &Question<'_>) -> Answer {
    let items = program.language(db).symbols(db, program.root(), span.file).into_iter().map(|symbol| {
        // The protocol's `SymbolKind`.
        let kind = match symbol.kind {
            SymbolKind::Module => 2,
            SymbolKind::Function(_) | SymbolKind::Declaration => 12,
            SymbolKind::Variable => 13,
            SymbolKind::Constant => 14,
            SymbolKind::Type => 26,
        };
        json!({"name": symbol.name, "kind": kind, "location": workspace.location(symbol.span)})
    });
    Ok(items.collect())
}
