//! Typed patterns, in which every look through a reference is explicit.

use super::{ExprId, LocalId};
use crate::syntax::Span;
use crate::types::{Mutability, Ty};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub kind: PatternKind,
    pub ty: Ty,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PatternKind {
    Any,
    /// A variable, with the pattern after its `@` if it has one.
    Bind {
        local: LocalId,
        by_reference: Option<Mutability>,
        inner: Option<Box<Pattern>>,
    },
    /// Fields of a tuple or elements of an array, by index. Those not listed may be anything.
    /// A part that is an array of the same elements is `name @ ..`, and has the index of its first.
    Parts(Vec<(u64, Pattern)>),
    Deref(Box<Pattern>),
    /// A range of integers, characters or `bool`s between two constants, or one such value.
    Range {
        start: Option<ExprId>,
        end: Option<ExprId>,
        is_inclusive: bool,
    },
    /// A constant `&str`.
    Text(ExprId),
    Or(Vec<Pattern>),
}

impl Pattern {
    /// The variable, if the pattern is no more than that and takes its value.
    pub fn variable(&self) -> Option<LocalId> {
        match self.kind {
            PatternKind::Bind { local, by_reference: None, inner: None } => Some(local),
            _ => None,
        }
    }

    /// Calls `visit` on the pattern and on all inside it.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        match &self.kind {
            PatternKind::Bind { inner: Some(inner), .. } | PatternKind::Deref(inner) => inner.walk(visit),
            PatternKind::Parts(parts) => parts.iter().for_each(|(_, part)| part.walk(visit)),
            PatternKind::Or(alternatives) => alternatives.iter().for_each(|alternative| alternative.walk(visit)),
            _ => {}
        }
    }

    pub fn any(&self, test: impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |pattern| found |= test(pattern));
        found
    }

    /// How many elements it stands for, if it is the `name @ ..` in a pattern of the array type `whole`.
    pub fn rest_of(&self, whole: &Ty) -> Option<u64> {
        match (&self.ty, whole) {
            (Ty::Array(own, count), Ty::Array(element, _)) if own == element => Some(*count),
            _ => None,
        }
    }

    pub fn variables(&self) -> Vec<LocalId> {
        let mut variables = Vec::new();
        self.walk(&mut |pattern| {
            if let PatternKind::Bind { local, .. } = pattern.kind {
                variables.push(local);
            }
        });
        variables
    }

    /// Whether it compares something, and so may not match.
    pub fn tests(&self) -> bool {
        self.any(|pattern| matches!(pattern.kind, PatternKind::Range { .. } | PatternKind::Text(_)))
    }

    pub fn binds(&self) -> bool {
        self.any(|pattern| matches!(pattern.kind, PatternKind::Bind { .. }))
    }

    /// Whether it borrows a part of what it matches mutably.
    pub fn borrows_mutably(&self) -> bool {
        self.any(|pattern| matches!(pattern.kind, PatternKind::Bind { by_reference: Some(Mutability::Mutable), .. }))
    }
}
