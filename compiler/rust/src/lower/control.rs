//! Blocks, branches and the loops that are not `for`.

use super::places::Place;
use super::variables::Var;
use super::{Flow, Lowering, Values};
use crate::body::{Arm, Block, Body, ExprId, ExprKind, Label, Pattern, PatternKind, Statement};
use crate::types::Ty;

/// A `match` of up to this many arms becomes nested branches, and a longer one a row of them.
const NESTED_ARMS: usize = 6;

/// The conditions in `a && b && c`.
pub fn conjuncts(body: &Body, condition: ExprId) -> Vec<ExprId> {
    match body[condition].kind {
        ExprKind::If { condition, then, otherwise: Some(otherwise) } if body.integer(otherwise) == Some(0) => {
            [conjuncts(body, condition), conjuncts(body, then)].concat()
        }
        _ => vec![condition],
    }
}

/// The arms for a single value come first where that changes nothing, so that LLVM makes one jump table of them.
fn in_testing_order<'a>(body: &Body, arms: &'a [Arm]) -> Vec<&'a Arm> {
    fn may_match(body: &Body, pattern: &Pattern, value: i128) -> bool {
        match &pattern.kind {
            PatternKind::Or(all) => all.iter().any(|alternative| may_match(body, alternative, value)),
            PatternKind::Bind { inner: Some(inner), .. } => may_match(body, inner, value),
            _ => body.bounds(pattern).is_none_or(|(start, end)| (start..=end).contains(&value)),
        }
    }
    let (mut singles, mut rest) = (Vec::new(), Vec::<&Arm>::new());
    for arm in arms {
        let value = body.bounds(&arm.pattern).filter(|(start, end)| start == end && arm.guard.is_none());
        let may_go_first =
            value.is_some_and(|(value, _)| !rest.iter().any(|earlier| may_match(body, &earlier.pattern, value)));
        if may_go_first { &mut singles } else { &mut rest }.push(arm);
    }
    [singles, rest].concat()
}

impl<'ir> Lowering<'_, 'ir> {
    pub(super) fn block(&mut self, id: ExprId, block: &Block) -> Flow<Values<'ir>> {
        let inside = |this: &mut Self| {
            this.statements(block)?;
            this.optional(block.tail)
        };
        match block.label {
            Some(label) => {
                self.once(Some(label), &self.types(&self.body[id].ty), &self.carried_by([id]), |this, _| inside(this))
            }
            None => self.scoped(inside),
        }
    }

    pub(super) fn statements(&mut self, block: &Block) -> Flow {
        self.expect_temporaries(&block.locals);
        block.statements.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Flow {
        match *statement {
            Statement::Expr(id) => self.value(id).map(|values| self.drop_value(&self.body[id].ty, &values))?,
            Statement::Let { ref pattern, initialiser: None, .. } => {
                pattern.variables().into_iter().for_each(|local| self.declare_empty(local))
            }
            Statement::Let { ref pattern, initialiser: Some(value), ref temporaries } => {
                self.expect_temporaries(temporaries);
                match pattern.variable() {
                    Some(local) => self.initialise(local, value)?,
                    None => self.place(value).map(|place| self.bind(pattern, &place))?,
                }
                self.end_temporaries(temporaries);
            }
        }
        Ok(())
    }

    pub(super) fn if_else(
        &mut self,
        condition: ExprId,
        then: ExprId,
        otherwise: Option<ExprId>,
        ty: &Ty,
    ) -> Flow<Values<'ir>> {
        let Some(otherwise) = otherwise else {
            return self.when_all(&conjuncts(self.body, condition), then).map(|()| Values::new());
        };
        let (condition, carried) = (self.scalar(condition)?, self.carried_by([then, otherwise]));
        self.branch(condition, &self.types(ty), &carried, |this| this.value(then), |this| this.value(otherwise))
    }

    /// One branch inside another for each condition, so that the body plainly stands under all of them.
    fn when_all(&mut self, conditions: &[ExprId], then: ExprId) -> Flow {
        let Some((&first, rest)) = conditions.split_first() else { return self.value(then).map(drop) };
        let (first, carried) = (self.scalar(first)?, self.carried_by(rest.iter().copied().chain([then])));
        self.when(first, &carried, |this| this.when_all(rest, then))
    }

    pub(super) fn repeat(
        &mut self,
        label: Label,
        condition: Option<ExprId>,
        body: ExprId,
        ty: &Ty,
    ) -> Flow<Values<'ir>> {
        let carried = self.carried_by(condition.into_iter().chain([body]));
        self.forever(Some(label), &self.types(ty), &carried, |this, level| {
            for part in condition.into_iter().flat_map(|condition| conjuncts(this.body, condition)) {
                let holds = this.scalar(part)?;
                this.unless(holds, |this| this.leave(level, &[]))?;
            }
            this.value(body).map(drop)
        })
    }

    pub(super) fn match_arms(&mut self, id: ExprId, scrutinee: ExprId, arms: &[Arm]) -> Flow<Values<'ir>> {
        let (place, ty) = (self.place(scrutinee)?, &self.body[id].ty);
        let scrutinee_ty = &self.body[scrutinee].ty;
        let is_only_read = scrutinee_ty.is_scalar() && !arms.iter().any(|arm| arm.pattern.borrows_mutably());
        let place = if is_only_read { Place::View(self.read(&place, scrutinee_ty)) } else { place };
        let carried = self.carried_by([id]);
        if arms.len() <= NESTED_ARMS && arms.iter().all(|arm| arm.guard.is_none()) {
            return self.nested_arms(&place, arms, ty, &carried);
        }
        self.once(None, &self.types(ty), &carried, |this, level| {
            let Some((last, others)) = arms.split_last() else { return Err(this.unreachable()) };
            for arm in in_testing_order(this.body, others).into_iter().chain(last.guard.map(|_| last)) {
                let take = |this: &mut Self| Err(this.arm(&place, arm).map(|values| this.leave(level, &values))?);
                let (matches, changed) = (this.matches(&arm.pattern, &place), this.carried_by(arm.guard));
                this.when(matches, &changed, |this| match arm.guard {
                    Some(guard) => this.arm_guard(&place, arm, guard).and_then(|holds| this.when(holds, &[], take)),
                    None => take(this),
                })?;
            }
            if last.guard.is_some() { Err(this.unreachable()) } else { this.arm(&place, last) }
        })
    }

    /// The last arm needs no test, since the arms cover every value.
    fn nested_arms(&mut self, place: &Place<'ir>, arms: &[Arm], ty: &Ty, carried: &[Var]) -> Flow<Values<'ir>> {
        match arms {
            [] => Err(self.unreachable()),
            [last] => self.arm(place, last),
            [first, rest @ ..] => {
                let matches = self.matches(&first.pattern, place);
                let otherwise = |this: &mut Self| this.nested_arms(place, rest, ty, carried);
                self.branch(matches, &self.types(ty), carried, |this| this.arm(place, first), otherwise)
            }
        }
    }

    fn arm(&mut self, place: &Place<'ir>, arm: &Arm) -> Flow<Values<'ir>> {
        self.scoped(|this| {
            this.bind(&arm.pattern, place);
            this.value(arm.body)
        })
    }

    /// A guard sees the arm's variables before anything is moved into them.
    fn arm_guard(&mut self, place: &Place<'ir>, arm: &Arm, guard: ExprId) -> Flow<lathe_ir::Value<'ir>> {
        let depth = self.variables.depth();
        self.preview(&arm.pattern, place);
        let holds = self.scalar(guard);
        self.forget_down_to(depth);
        holds
    }
}
