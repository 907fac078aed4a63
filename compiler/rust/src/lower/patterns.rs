//! Testing and binding patterns.

use lathe_dialects::{Arith, Predicate};
use lathe_ir::Value;

use super::memory::Address;
use super::places::Place;
use super::usage::{Access, pattern_access};
use super::{Lowering, Values, known, sign_of};
use crate::body::{Comparison, ExprKind, LocalId, Pattern, PatternKind};
use crate::types::Ty;

impl<'ir> Lowering<'_, 'ir> {
    /// Whether a place matches. All of it can be read, so no part of the test waits for another.
    pub(super) fn matches(&mut self, pattern: &Pattern, place: &Place<'ir>) -> Value<'ir> {
        let (b, ty) = (self.b, &pattern.ty);
        let all = |tests: Vec<Value<'ir>>| {
            let open = tests.into_iter().filter(|&test| known(test) != Some(1));
            open.reduce(|all, test| b.and(all, test)).unwrap_or_else(|| b.bool(true))
        };
        match &pattern.kind {
            PatternKind::Any | PatternKind::Bind { inner: None, .. } => b.bool(true),
            PatternKind::Bind { inner: Some(inner), .. } => self.matches(inner, place),
            PatternKind::Deref(inner) => self.matches(inner, &self.target(ty, self.read(place, ty))),
            PatternKind::Parts(parts) => {
                all(parts.iter().map(|(index, part)| self.matches(part, &self.part(place, ty, *index))).collect())
            }
            PatternKind::Or(alternatives) => {
                let tests = alternatives.iter().map(|alternative| self.matches(alternative, place));
                tests.reduce(|any, test| b.or(any, test)).unwrap_or_else(|| b.bool(false))
            }
            PatternKind::Text(text) => {
                let ExprKind::Constant(ref text) = self.body[*text].kind else {
                    unreachable!("a pattern holds only constants")
                };
                self.compare(Comparison::Eq, (ty, &self.read(place, ty)), (ty, &self.constant(ty, text)))
            }
            PatternKind::Range { .. } => {
                let (int, (start, end)) = ty.as_int().zip(self.body.bounds(pattern)).expect("a range is of integers");
                let test = |predicate, bound: i128| b.compare_with(predicate, self.read(place, ty)[0], bound as i64);
                if start == end {
                    return test(Predicate::Eq, start);
                }
                let above = (start > int.min()).then(|| test(Predicate::ordered(sign_of(int), false, false), start));
                let below = (end < int.max()).then(|| test(Predicate::ordered(sign_of(int), true, false), end));
                all(above.into_iter().chain(below).collect())
            }
        }
    }

    /// Declares the variables of a pattern that matches.
    pub(super) fn bind(&mut self, pattern: &Pattern, place: &Place<'ir>) {
        self.bind_with(pattern, place, &Self::take);
    }

    /// Declares them without moving anything. They must not be dropped.
    pub(super) fn preview(&mut self, pattern: &Pattern, place: &Place<'ir>) {
        self.bind_with(pattern, place, &|this, place, ty| this.read(place, ty));
    }

    fn bind_with(
        &mut self,
        pattern: &Pattern,
        place: &Place<'ir>,
        get: &dyn Fn(&mut Self, &Place<'ir>, &Ty) -> Values<'ir>,
    ) {
        let ty = &pattern.ty;
        match &pattern.kind {
            PatternKind::Bind { local, by_reference, inner } => {
                inner.iter().for_each(|inner| self.bind_with(inner, place, get));
                let values = match by_reference {
                    Some(mutability) => self.borrow(*mutability, place, ty),
                    None => get(self, place, ty),
                };
                self.declare_local(*local, values);
            }
            PatternKind::Deref(inner) => self.bind_with(inner, &self.target(ty, self.read(place, ty)), get),
            PatternKind::Parts(parts) => {
                for (index, part) in parts.iter().filter(|(_, part)| part.binds()) {
                    let place = match (self.part(place, ty, *index), part.rest_of(ty)) {
                        (Place::Memory(first), Some(_)) => {
                            Place::Memory(Address::at(self.pointer(first, &ty.parts()[0])))
                        }
                        (place, _) => place,
                    };
                    self.bind_with(part, &place, get);
                }
            }
            PatternKind::Any | PatternKind::Range { .. } | PatternKind::Text(_) | PatternKind::Or(_) => {}
        }
    }

    /// Binds a pattern to a value that has no place yet. What is left of it is dropped with the current scope.
    pub(super) fn bind_value(&mut self, pattern: &Pattern, values: Values<'ir>) {
        let access = pattern_access(pattern);
        if let Some(local) = pattern.variable() {
            self.declare_local(local, values);
        } else if access == Access::Read && !pattern.ty.needs_drop() {
            self.bind(pattern, &Place::View(values));
        } else {
            let holder = self.variables.add(&pattern.ty, access == Access::Address);
            self.declare(holder, values);
            self.bind(pattern, &self.variables.place(holder));
        }
    }

    /// Like [`bind_value`](Self::bind_value), for a view of something `Copy` that stays as it is meanwhile.
    pub(super) fn bind_view(&mut self, pattern: &Pattern, view: Values<'ir>) {
        let is_changed = |local: LocalId| self.usage.get(local).is_changed;
        let is_written = pattern.variable().map_or(pattern_access(pattern) != Access::Read, is_changed);
        let values = if is_written { self.detach(&pattern.ty, view) } else { view };
        self.bind_value(pattern, values);
    }
}
