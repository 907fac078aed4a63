//! What a front end tells an editor about positions in its files.

use crate::{Function, Span};

/// What the name or expression at some position is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Meaning {
    /// The name or expression itself.
    pub span: Span,
    /// Its type or declaration, in the file's language: `row: &[f64]`. May be empty.
    pub code: String,
    /// Its documentation, in Markdown. May be empty.
    pub doc: String,
    /// The name in its definition.
    pub definition: Option<Span>,
}

/// An item of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol<'db> {
    pub name: String,
    pub kind: SymbolKind<'db>,
    /// All of the item.
    pub span: Span,
    /// Its name, which lies within `span`.
    pub name_span: Span,
}

/// What sort of item a [`Symbol`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind<'db> {
    /// A function with a body.
    Function(Function<'db>),
    /// A function that is defined elsewhere.
    Declaration,
    Module,
    Constant,
    Variable,
    Type,
}

/// Something that could be typed at some position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub text: String,
    pub kind: CompletionKind,
    /// The part of it that is there already, which it replaces.
    pub replaces: Span,
    /// Its documentation, in Markdown. May be empty.
    pub doc: String,
}

/// What sort of thing a [`Completion`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Value,
    Function,
    Operation,
    Type,
}
