//! Coercions, and the dereferences and borrows that Rust inserts by itself.

use super::{Expect, Inference};
use crate::body::{ExprId, ExprKind};
use crate::syntax::{Error, Node, Span};
use crate::types::{Int, Mutability, Ty};

/// Expressions that must come to one type, such as the branches of an `if`.
#[derive(Default)]
pub struct Merge {
    /// `None` while all that were added diverge.
    ty: Option<Ty>,
    is_fixed: bool,
    members: Vec<ExprId>,
}

impl Merge {
    pub fn ty(&self) -> Ty {
        self.ty.clone().filter(|_| !self.members.is_empty()).unwrap_or(Ty::Never)
    }

    /// The type that the next member must have, if that is decided.
    pub fn expected(&self) -> Option<Ty> {
        self.ty.clone().filter(|_| self.is_fixed)
    }
}

impl Inference<'_> {
    /// Infers an expression that must have the type `to`.
    pub(super) fn coerced(&mut self, node: Option<Node<'_>>, to: &Ty) -> ExprId {
        let id = self.expr(node, Expect::Type(to));
        self.coerce(id, to);
        id
    }

    pub(super) fn coerce(&mut self, id: ExprId, to: &Ty) {
        if !self.try_coerce(id, to) {
            let found = self.ty(id);
            if *to == Ty::Bool && matches!(self.body[id].kind, ExprKind::Assign { op: None, .. }) {
                let error =
                    Error::error("E0308", "mismatched types").label(self.span(id), "this assigns, and gives no `bool`");
                return self.errors.push(error.hint("compare with `==`"));
            }
            self.mismatch(self.body.value_span(id), to, &found);
        }
    }

    pub(super) fn demand(&mut self, span: Span, expected: &Ty, found: &Ty) {
        if !self.table.unify(expected, found) {
            self.mismatch(span, expected, found);
        }
    }

    pub(super) fn mismatch(&mut self, span: Span, expected: &Ty, found: &Ty) {
        self.report_about([expected, found], |[expected, found]| {
            let error = Error::error("E0308", "mismatched types")
                .label(span, format!("expected `{expected}`, found `{found}`"));

            match (&expected, &found) {
                (Ty::Float(_), Ty::Variable(_)) if found.is_integer() => {
                    error.hint("write a float with a point: `1.0`")
                }
                (Ty::Int(_) | Ty::Float(_), _) if found.is_number() => {
                    error.hint(format!("convert it with `as {expected}`"))
                }
                (_, Ty::Ref(..)) if expected.is_scalar() && found.peeled().is_scalar() => {
                    error.hint("dereference it with `*`")
                }
                (Ty::Ref(Mutability::Mutable, _), _) if !found.is_unit() => error.hint("borrow it with `&mut`"),
                (Ty::Ref(..), Ty::Ref(..)) => error,
                (Ty::Ref(..), _) if !found.is_unit() => error.hint("borrow it with `&`"),
                (Ty::Bool, _) if found.is_integer() => error.hint("compare it: `!= 0`"),
                _ => error,
            }
        });
    }

    /// Coerces the expression in place, so that `id` then stands for the result.
    pub(super) fn try_coerce(&mut self, id: ExprId, to: &Ty) -> bool {
        let (from, to) = (self.table.shallow(&self.body[id].ty), self.table.shallow(to));
        match (&from, &to) {
            (Ty::Never, _) => {
                self.diverging.push(to);
                true
            }
            (Ty::Ref(Mutability::Shared, _), Ty::Ref(Mutability::Shared, _)) if self.table.unify(&from, &to) => true,
            (Ty::Ref(had, _), Ty::Ref(wanted, target)) if had >= wanted => self.reborrow(id, *wanted, target),
            _ => self.table.unify(&from, &to),
        }
    }

    /// Turns a reference into one to `target`, through as many dereferences as that takes.
    fn reborrow(&mut self, id: ExprId, mutability: Mutability, target: &Ty) -> bool {
        let count = self.body.exprs.len();
        let original = self.body[id].clone();
        let mut place = self.add(original.kind, original.ty, original.span);
        for step in 0.. {
            let next = match self.ty(place) {
                Ty::Array(..) if step == 1 => Some(self.contents(place)),
                _ => self.deref(place),
            };
            let Some(next) = next else { break };
            place = next;
            if self.table.unify(&self.body[place].ty, target) {
                self.borrow_implicitly(mutability, place);
                self.body.exprs.swap_remove(id.0 as usize);
                return true;
            }
        }
        self.body.exprs.truncate(count);
        false
    }

    /// What a reference points to, or the contents of a vector.
    pub(super) fn deref(&mut self, id: ExprId) -> Option<ExprId> {
        match self.ty(id) {
            Ty::Ref(_, target) => Some(self.add(ExprKind::Deref(id), Ty::clone(&target), self.span(id))),
            Ty::Vec(_) => Some(self.contents(id)),
            _ => None,
        }
    }

    /// What is behind all references.
    pub(super) fn peel(&mut self, mut id: ExprId) -> ExprId {
        while let Ty::Ref(_, target) = self.ty(id) {
            id = self.add(ExprKind::Deref(id), Ty::clone(&target), self.span(id));
        }
        id
    }

    /// An array, vector or slice as a slice, or the bytes of a string.
    pub(super) fn contents(&mut self, id: ExprId) -> ExprId {
        let element = match self.ty(id) {
            Ty::Array(element, _) | Ty::Vec(element) => element,
            Ty::Str => Ty::Int(Int::U8).into(),
            _ => return id,
        };
        let place = self.place(id);
        self.add(ExprKind::Contents(place), Ty::Slice(element), self.span(id))
    }

    pub(super) fn borrow(&mut self, mutability: Mutability, id: ExprId, span: Span) -> ExprId {
        let place = self.place(id);
        let ty = Ty::reference(mutability, self.body[place].ty.clone());
        self.add(ExprKind::Borrow { mutability, place, is_two_phase: false }, ty, span)
    }

    pub(super) fn borrow_implicitly(&mut self, mutability: Mutability, id: ExprId) -> ExprId {
        self.borrow(mutability, id, self.span(id))
    }

    /// Lets a mutable borrow that Rust inserted for an argument wait until the call, as in `s.swap(0, s.len() - 1)`.
    pub(super) fn allow_two_phases(&mut self, argument: ExprId) {
        if let ExprKind::Borrow { mutability: Mutability::Mutable, place, .. } = self.body[argument].kind
            && self.span(place) == self.span(argument)
        {
            self.body.exprs[argument.0 as usize].kind =
                ExprKind::Borrow { mutability: Mutability::Mutable, place, is_two_phase: true };
        }
    }

    pub(super) fn merge_to(&mut self, expect: Expect<'_>) -> Merge {
        match expect {
            Expect::Type(ty) if !self.table.shallow(ty).is_unknown() => {
                Merge { ty: Some(ty.clone()), is_fixed: true, members: vec![] }
            }
            _ => Merge::default(),
        }
    }

    pub(super) fn merge(&mut self, merge: &mut Merge, id: ExprId) {
        let found = self.table.shallow(&self.body[id].ty);
        if found == Ty::Never {
            return;
        }
        let ty = merge.ty.get_or_insert(found.clone()).clone();
        let is_first = merge.members.is_empty() && !merge.is_fixed;
        if !is_first && !self.try_coerce(id, &ty) {
            let members = &merge.members;
            let widens = !merge.is_fixed && members.iter().all(|&member| self.try_coerce(member, &found));
            if !widens {
                self.mismatch(self.body.value_span(id), &ty, &found);
            }
            merge.ty = Some(if widens { found } else { Ty::Error });
        }
        merge.members.push(id);
    }

    /// Adds a `()` that nobody wrote, as for an `if` without `else`. Gives the type that it should have been.
    pub(super) fn merge_unit(&mut self, merge: &mut Merge, span: Span) -> Option<Ty> {
        let unit = self.add(ExprKind::Tuple(Vec::new()), Ty::unit(), span);
        merge.members.push(unit);
        let ty = merge.ty.get_or_insert_with(Ty::unit).clone();
        (!self.table.unify(&ty, &Ty::unit())).then(|| {
            merge.ty = Some(Ty::Error);
            ty
        })
    }
}
