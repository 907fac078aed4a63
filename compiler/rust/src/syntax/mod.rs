//! From text to syntax trees. Nothing here knows salsa, names or types.
//!
//! A file is first [`split`] into items. Each item is then lexed and parsed alone, and from there on a position is the
//! index of a token within its item, which no comment, blank line or move can change.

mod input;
pub mod literal;
pub mod pretty;
pub mod split;
pub mod template;
mod tokens;
mod tree;

pub use input::MACROS;
pub use ra_ap_parser::{SyntaxKind as Kind, T};
pub use tokens::{Doc, EDITION, MISPLACED_DOC, Tokens, token_ranges};
pub use tree::{Node, Tree};

use crate::limits;

/// A run of tokens within one item, both ends included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub first: u32,
    pub last: u32,
}

impl Span {
    /// The last character of the item's file.
    pub const END_OF_FILE: Self = Self { first: u32::MAX, last: u32::MAX };

    pub fn token(index: u32) -> Self {
        Self { first: index, last: index }
    }

    pub fn end(self) -> Self {
        Self::token(self.last)
    }

    pub fn to(self, other: Self) -> Self {
        Self { first: self.first, last: other.last }
    }

    /// The span as the ordinal of an unresolved place. A token is its index, and so is the start of a span that does
    /// not fit.
    pub fn ordinal(self) -> u32 {
        let more = self.last.saturating_sub(self.first);
        let fits = (1..1 << 10).contains(&more) && self.first < 1 << 20;
        if fits { 1 << 30 | more << 20 | self.first } else { self.first }
    }

    pub fn from_ordinal(ordinal: u32) -> Self {
        let first = ordinal % (1 << 20);
        if ordinal < 1 << 30 { Self::token(ordinal) } else { Self { first, last: first + (ordinal >> 20) % (1 << 10) } }
    }

    pub fn contains(self, other: Self) -> bool {
        self.first <= other.first && other.last <= self.last
    }
}

/// An error whose labels are relative to one item.
pub type Error = lathe_base::Diagnostic<Span>;

/// Text that is not Rust.
pub fn syntax_error(span: Span, message: impl Into<String>) -> Error {
    Error::error("L0001", message).label(span, "")
}

/// Rust that is not in the subset. `construct` is a plural noun.
pub fn unsupported(span: Span, construct: &str, instead: &str) -> Error {
    Error::error("L0002", format!("{construct} are not in Lathe's subset of Rust")).label(span, "").hint(instead)
}

/// Input that goes past one of the [`limits`].
pub fn over_limit(span: Span, what: &str, limit: impl std::fmt::Display) -> Error {
    Error::error("L0003", format!("{what} is over the limit of {limit}")).label(span, "")
}

fn too_deep(span: Span) -> Error {
    over_limit(span, "the depth of this expression", limits::EXPRESSION_DEPTH).hint("name some of its parts with `let`")
}
