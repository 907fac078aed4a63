//! Places, what may be done to them, and patterns.

use lathe_base::Label;
use smallvec::SmallVec;

use super::build::{Builder, Held};
use super::graph::{Loan, Path, PointId, Region, Step, Var, Verb};
use crate::body::{Expr, ExprId, ExprKind, LocalId, Pattern, PatternKind};
use crate::syntax::{Error, Span};
use crate::types::{Mutability, Ty};

#[derive(Clone)]
pub struct Place<'a> {
    pub path: Path,
    pub ty: &'a Ty,
    /// The first region of its type.
    pub regions: Region,
    /// The references on the way that must outlive a borrow of it: the last shared one, and all after that.
    supports: SmallVec<[Region; 2]>,
    is_behind_shared: bool,
}

impl<'a> Place<'a> {
    fn step(&self, step: Step, ty: &'a Ty, regions: Region) -> Self {
        let mut next = Self { ty, regions, ..self.clone() };
        next.path.steps.push(step);
        next
    }

    pub fn deref(&self) -> Self {
        let Ty::Ref(mutability, target) = self.ty else { return self.clone() };
        self.through(*mutability, target)
    }

    /// What the reference at the start of this place's regions points to.
    fn through(&self, mutability: Mutability, target: &'a Ty) -> Self {
        let mut next = self.step(Step::Deref, target, self.regions + 1);
        if mutability == Mutability::Shared {
            (next.is_behind_shared, next.supports) = (true, SmallVec::new());
        }
        next.supports.push(self.regions);
        next
    }

    /// What one of the parts of a pattern matches.
    pub fn matched_by(&self, (index, part): &'a (u64, Pattern)) -> Self {
        match part.rest_of(self.ty) {
            Some(count) => self.step(Step::Elements(*index, index + count), &part.ty, self.regions),
            None => self.part(*index),
        }
    }

    fn part(&self, index: u64) -> Self {
        match self.ty {
            Ty::Tuple(fields) => {
                let before: usize = fields[..index as usize].iter().map(Ty::reference_count).sum();
                self.step(Step::Field(index), &fields[index as usize], self.regions + before)
            }
            _ => self.step(Step::Elements(index, index + 1), &self.ty.parts()[0], self.regions),
        }
    }
}

impl<'a> Builder<'a> {
    fn root(&self, var: Var, ty: &'a Ty) -> Place<'a> {
        let path = Path { var, steps: SmallVec::new() };
        Place { path, ty, regions: self.regions(var), supports: SmallVec::new(), is_behind_shared: false }
    }

    pub fn local(&self, local: LocalId) -> Place<'a> {
        self.root(local.0 as usize, &self.body[local].ty)
    }

    /// A value as a place, which ends with the current scope.
    fn held(&mut self, value: Held, ty: &'a Ty) -> Place<'a> {
        let var = value.unwrap_or_else(|| self.variable(ty));
        self.graph.variables[var].depth = self.depth;
        self.root(var, ty)
    }

    /// `need` says how the place will be used, which decides how a vector on the way is borrowed.
    pub fn place(&mut self, id: ExprId, need: Mutability) -> Place<'a> {
        let body = self.body;
        let Expr { kind, ty, span } = &body[id];
        match *kind {
            ExprKind::Local(local) => self.local(local),
            ExprKind::Temporary(local, value) => {
                let held = self.value(value);
                self.initialise(local, held, *span);
                self.local(local)
            }
            ExprKind::Deref(reference) => {
                let is_unique = matches!(body[reference].ty, Ty::Ref(Mutability::Mutable, _));
                self.place(reference, if is_unique { need } else { Mutability::Shared }).deref()
            }
            ExprKind::Field(base, index) => self.place(base, need).part(index as u64),
            ExprKind::Contents(base) => self.through_library(base, need, ty, []),
            ExprKind::Subslice { base, start, end, .. } => {
                self.through_library(base, need, ty, start.into_iter().chain(end))
            }
            ExprKind::Index { base, index, .. } => {
                let base = self.place(base, need);
                // Lowering has the slice by now, so the index must not put another in its place.
                let is_open = body[index].kind.is_local() || body[index].kind.is_constant();
                let first_change = self.graph.points.len();
                self.value(index);
                if !is_open && base.path.leaves_after(0) {
                    self.refuse_changes(&base, first_change);
                }
                base.step(Step::AnyElement, ty, base.regions)
            }
            _ => {
                let value = self.value(id);
                self.held(value, ty)
            }
        }
    }

    fn refuse_changes(&mut self, slice: &Place<'a>, since: PointId) {
        for point in &self.graph.points[since..] {
            let Some(action) = point.action_on(slice.path.var) else { continue };
            let may_write =
                matches!(action.verb, Verb::Assign | Verb::Borrow(Loan { mutability: Mutability::Mutable, .. }));
            if may_write && action.path.overlaps(&slice.path) && slice.path.leaves_after(action.path.steps.len()) {
                let error = Error::error(
                    "E0510",
                    format!("cannot change {} inside its own index", action.path.describe(self.body)),
                );
                self.errors.push(error.label(point.span, "").hint("compute the index first, with `let`"));
            }
        }
    }

    /// A place that the standard library finds from a borrow of all of `base`, which is made before the operands.
    fn through_library(
        &mut self,
        base: ExprId,
        need: Mutability,
        ty: &'a Ty,
        operands: impl IntoIterator<Item = ExprId>,
    ) -> Place<'a> {
        let whole = self.place(base, need);
        let (reference, _) = self.borrow(&whole, need, self.body[base].span);
        operands.into_iter().for_each(|operand| _ = self.value(operand));
        self.consume([reference], None, self.body[base].span);
        self.root(reference, ty).through(need, ty)
    }

    fn fail(&mut self, error: Error) {
        if !self.current.is_empty() {
            self.errors.push(error);
        }
    }

    /// Copies or moves the value out of a place.
    pub fn take(&mut self, place: &Place<'a>, span: Span) -> Held {
        let is_move = !place.ty.is_copy();
        let is_owned = !place.path.steps.iter().any(|step| matches!(step, Step::Deref | Step::AnyElement));
        let may_move = is_owned && !self.guarded.contains(&place.path.var);
        if is_move && !may_move {
            let from = if is_owned { "a variable in a guard" } else { "an element, or out from behind a reference" };
            let error = Error::error("E0507", format!("cannot move a `{}` out of {from}", place.ty));
            self.fail(error.label(span, "").hint("borrow it with `&`, or use `.clone()` or `std::mem::swap`"));
        }
        self.copy_out(place, if is_move && may_move { Verb::Move } else { Verb::Read }, span)
    }

    fn copy_out(&mut self, place: &Place<'a>, verb: Verb, span: Span) -> Held {
        let held = self.holder(place.ty);
        held.into_iter().for_each(|held| self.flow(place.regions, self.regions(held), place.ty, None));
        self.act(place, verb, None, held, span);
        held
    }

    fn require_mutable(&mut self, place: &Place<'a>, code: &'static str, attempt: &str, span: Span) {
        let local = place.path.local(self.body).map(|local| &self.body[local]);
        let error = |why: &str| {
            let attempt = attempt.replace("{}", &place.path.describe(self.body));
            Error::error(code, format!("cannot {attempt}, {why}")).label(span, "")
        };
        let error = match local {
            _ if place.is_behind_shared && local.is_none() => error("which can only be read here"),
            _ if place.is_behind_shared => {
                error("which is behind a `&` reference").hint("use `&mut`, or `iter_mut` for the items of a loop")
            }
            _ if self.guarded.contains(&place.path.var) => error("which a guard can only read"),
            Some(local) if !local.is_mutable && !place.path.leaves_after(0) => {
                // As in rustc, several borrows of one variable are one error, at its declaration.
                if code == "E0596" && place.path.steps.is_empty() && !self.current.is_empty() {
                    let first = *self.needs_mut.entry(place.path.var).or_insert(self.errors.len());
                    if let Some(earlier) = self.errors.get_mut(first) {
                        earlier.labels.sort_by_key(|label| label.span != local.span);
                        return earlier.labels.push(Label { span, message: String::new() });
                    }
                }
                let error = error("which is not declared `mut`").label(local.span, "declared here");
                error.hint(format!("write `mut {}`", local.name))
            }
            _ => return,
        };
        self.fail(error);
    }

    /// Gives the reference, and the point that makes it.
    pub fn borrow(&mut self, place: &Place<'a>, mutability: Mutability, span: Span) -> (Var, Option<PointId>) {
        if mutability == Mutability::Mutable {
            self.require_mutable(place, "E0596", "borrow {} as mutable", span);
        }
        self.lend(place, mutability, false, span)
    }

    pub fn lend(
        &mut self,
        place: &Place<'a>,
        mutability: Mutability,
        is_capture: bool,
        span: Span,
    ) -> (Var, Option<PointId>) {
        let reference = self.variable(&Ty::reference(mutability, place.ty.clone()));
        let region = self.regions(reference);
        place.supports.iter().for_each(|&support| self.outlives(support, region, None));
        self.flow(place.regions, region + 1, place.ty, None);
        for inner in 0..place.ty.reference_count() {
            if mutability == Mutability::Mutable {
                self.outlives(region + 1 + inner, place.regions + inner, None);
            }
        }
        let loan =
            Loan { mutability, region: (!place.is_behind_shared).then_some(region), activation: None, is_capture };
        (reference, self.act(place, Verb::Borrow(loan), None, Some(reference), span))
    }

    /// A path as a place, as far as it goes without indexing.
    pub fn captured(&self, local: LocalId, path: &Path) -> Place<'a> {
        let steps = path.steps.iter().take_while(|step| matches!(step, Step::Deref | Step::Field(_)));
        steps.fold(
            self.local(local),
            |place, step| if let Step::Field(index) = step { place.part(*index) } else { place.deref() },
        )
    }

    pub fn assignment(&mut self, is_compound: bool, target: ExprId, value: ExprId, span: Span) -> Held {
        // With a reference on the right, `+=` is a method call on a two-phase borrow.
        if is_compound && self.body[value].ty.has_reference() {
            let place = self.place(target, Mutability::Mutable);
            let (receiver, reserved) = self.borrow(&place, Mutability::Mutable, self.body[target].span);
            let operand = self.value(value);
            self.activate(reserved, span);
            return self.consume(operand.into_iter().chain([receiver]), None, span);
        }
        let (held, place) = (self.value(value), self.place(target, Mutability::Mutable));
        if is_compound {
            self.act(&place, Verb::Read, None, None, span);
        }
        // Whether a variable that is not `mut` is set twice shows only in the graph.
        if !place.path.steps.is_empty() || self.guarded.contains(&place.path.var) {
            self.require_mutable(&place, "E0594", "assign to {}", span);
        }
        self.put(&place, Verb::Assign, held, span);
        None
    }

    fn put(&mut self, place: &Place<'a>, verb: Verb, value: Held, span: Span) {
        let cause = (verb == Verb::Assign).then_some(span);
        value.into_iter().for_each(|value| self.flow(self.regions(value), place.regions, place.ty, cause));
        self.act(place, verb, value, None, span);
    }

    pub fn initialise(&mut self, local: LocalId, value: Held, span: Span) {
        self.put(&self.local(local), Verb::Bind, value, span);
    }

    pub fn bind(&mut self, pattern: &'a Pattern, place: &Place<'a>) {
        match &pattern.kind {
            PatternKind::Bind { local, by_reference, inner } => {
                inner.iter().for_each(|inner| self.bind(inner, place));
                let value = match by_reference {
                    Some(mutability) => Some(self.borrow(place, *mutability, pattern.span).0),
                    // Nothing is moved before the guard holds.
                    None if self.guarded.contains(&(local.0 as usize)) => {
                        self.copy_out(place, Verb::Read, pattern.span)
                    }
                    None => self.take(place, pattern.span),
                };
                self.initialise(*local, value, pattern.span);
            }
            PatternKind::Deref(inner) => self.bind(inner, &place.deref()),
            PatternKind::Parts(parts) => parts.iter().for_each(|part| self.bind(&part.1, &place.matched_by(part))),
            PatternKind::Any | PatternKind::Range { .. } | PatternKind::Text(_) | PatternKind::Or(_) => {}
        }
    }

    pub fn bind_value(&mut self, pattern: &'a Pattern, value: Held) {
        value.inspect(|&value| self.demand_written(pattern, self.regions(value)));
        match pattern.variable() {
            Some(local) => self.initialise(local, value, pattern.span),
            None => {
                let place = self.held(value, &pattern.ty);
                self.bind(pattern, &place);
            }
        }
    }

    /// A shared reference to a value that ends with the current scope.
    pub fn borrow_briefly(&mut self, value: Held, ty: &'a Ty, span: Span) -> Held {
        let place = self.held(value, ty);
        Some(self.borrow(&place, Mutability::Shared, span).0)
    }
}
