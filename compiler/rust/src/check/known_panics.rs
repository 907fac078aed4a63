//! Arithmetic and indexing that are certain to panic, which rustc refuses.
//!
//! rustc finds them by propagating constants, and this follows it in what it knows: a variable that is never borrowed
//! keeps its value if it is set once, and otherwise only until the next call, check or branch. A branch that a known
//! condition rules out is not looked at.

use rustc_hash::FxHashSet;

use crate::body::{Arm, BinaryOp, Body, Expr, ExprId, ExprKind, Label, LocalId, Pattern, PatternKind, Statement};
use crate::eval::{Value, scalar};
use crate::syntax::{Error, Span};
use crate::types::Ty;

#[derive(Clone, Default)]
enum Known {
    #[default]
    Nothing,
    Scalar(u64),
    Tuple(Vec<Known>),
}

impl Known {
    fn of(value: &Value, ty: &Ty) -> Self {
        if ty.is_scalar() { Self::Scalar(value.bits()) } else { Self::Nothing }
    }

    fn bits(&self) -> Option<u64> {
        if let Self::Scalar(bits) = self { Some(*bits) } else { None }
    }

    fn field(&self, index: usize) -> Self {
        if let Self::Tuple(fields) = self { fields[index].clone() } else { Self::Nothing }
    }
}

#[derive(Clone, Default)]
struct Variable {
    value: Known,
    /// The stretch of straight code in which it was set.
    stretch: u32,
    assignments: u32,
    is_borrowed: bool,
}

struct Propagation<'a> {
    body: &'a Body,
    variables: Vec<Variable>,
    stretch: u32,
    /// The loops and blocks that a `break` which is reached leaves.
    left: FxHashSet<Label>,
    errors: Vec<Error>,
}

pub fn check(body: &Body) -> Vec<Error> {
    let variables = vec![Variable::default(); body.locals.len()];
    let mut this = Propagation { body, variables, stretch: 0, left: FxHashSet::default(), errors: Vec::new() };
    body.walk(body.root, &mut |expr| this.note_uses(expr));
    this.value(body.root);
    this.errors
}

impl Propagation<'_> {
    fn owner(&mut self, place: ExprId) -> Option<&mut Variable> {
        self.body.owner(place).map(|local| &mut self.variables[local.0 as usize])
    }

    fn note_uses(&mut self, expr: &Expr) {
        match expr.kind {
            ExprKind::Borrow { place, .. } => self.owner(place).into_iter().for_each(|it| it.is_borrowed = true),
            ExprKind::Assign { place, .. } => self.owner(place).into_iter().for_each(|it| it.assignments += 1),
            ExprKind::Closure { body, .. } => self.body.walk(body, &mut |inner| {
                if let ExprKind::Local(local) = inner.kind {
                    self.variables[local.0 as usize].is_borrowed |= !expr.span.contains(self.body[local].span);
                }
            }),
            _ => {}
        }
    }

    fn set(&mut self, local: LocalId, value: Known) {
        let variable = &mut self.variables[local.0 as usize];
        (variable.value, variable.stretch) = (value, self.stretch);
    }

    fn get(&self, local: LocalId) -> Known {
        let Variable { ref value, stretch, assignments, is_borrowed } = self.variables[local.0 as usize];
        let is_set_once = assignments == 0 || assignments == 1 && !self.body[local].is_mutable;
        if !is_borrowed && (is_set_once || stretch == self.stretch) { value.clone() } else { Known::Nothing }
    }

    fn bind(&mut self, pattern: &Pattern, value: Known) {
        match &pattern.kind {
            PatternKind::Bind { local, by_reference: None, .. } => self.set(*local, value),
            PatternKind::Parts(parts) => {
                parts.iter().for_each(|(index, part)| self.bind(part, value.field(*index as usize)))
            }
            _ => {}
        }
    }

    fn report(&mut self, span: Span, message: &str) -> Known {
        let error = Error::error("L0008", "this operation is certain to panic").label(span, message);
        self.errors.push(if message.ends_with("overflow") {
            error.hint("use a `wrapping_` method, or a wider type")
        } else {
            error
        });
        Known::Nothing
    }

    /// Looks at code that may or may not run. Gives `None` if it does not finish.
    fn apart(&mut self, id: Option<ExprId>) -> Option<()> {
        self.stretch += 1;
        let finishes = id.map_or(Some(()), |id| self.value(id).map(drop));
        self.stretch += 1;
        finishes
    }

    /// Whether a condition can be false, and whether it can be true.
    fn outcomes(&mut self, id: ExprId) -> [bool; 2] {
        if let ExprKind::If { condition, then, otherwise: Some(otherwise) } = self.body[id].kind {
            let reached = self.outcomes(condition);
            let [a, b] = [(otherwise, reached[0]), (then, reached[1])].map(|(side, is_reached)| {
                self.stretch += 1;
                if is_reached { self.outcomes(side) } else { [false; 2] }
            });
            return [a[0] || b[0], a[1] || b[1]];
        }
        self.value(id).map_or([false; 2], |known| known.bits().map_or([true; 2], |bits| [bits == 0, bits != 0]))
    }

    /// What is known of an expression's value, or `None` if it does not finish.
    fn value(&mut self, id: ExprId) -> Option<Known> {
        let body = self.body;
        let Expr { kind, ty, span } = &body[id];
        let known = match *kind {
            ExprKind::Constant(ref value) => Known::of(value, ty),
            ExprKind::Local(local) => self.get(local),
            ExprKind::Temporary(_, value) => self.value(value)?,
            ExprKind::Field(base, index) => self.value(base)?.field(index),
            ExprKind::Tuple(ref fields) => {
                Known::Tuple(fields.iter().map(|&field| self.value(field)).collect::<Option<_>>()?)
            }
            ExprKind::Cast(operand) => self
                .value(operand)?
                .bits()
                .map_or(Known::Nothing, |bits| Known::Scalar(scalar::cast(&body[operand].ty, ty, bits))),
            ExprKind::Unary(op, operand) => match self.value(operand)?.bits() {
                Some(bits) => {
                    scalar::unary(op, ty, bits).map_or_else(|message| self.report(*span, message), Known::Scalar)
                }
                None => Known::Nothing,
            },
            ExprKind::Binary(op, left, right) => {
                let (a, b) = (self.value(left)?, self.value(right)?);
                self.binary(op, &body[left].ty, a.bits(), b.bits(), *span)
            }
            ExprKind::Compare(op, left, right) => match (self.value(left)?.bits(), self.value(right)?.bits()) {
                (Some(a), Some(b)) => Known::Scalar(scalar::compare(op, &body[left].ty, a, b).into()),
                _ => Known::Nothing,
            },
            ExprKind::Index { base, index, .. } => {
                self.value(base)?;
                if let (Some(index), &Ty::Array(_, len)) = (self.value(index)?.bits(), &body[base].ty)
                    && index >= len
                {
                    self.report(*span, &format!("index out of bounds: the len is {len} but the index is {index}"));
                }
                self.stretch += 1;
                Known::Nothing
            }
            ExprKind::Assign { op, place, value } => {
                let (new, old) = (self.value(value)?, self.value(place)?);
                let new = op.map_or(new.clone(), |op| self.binary(op, &body[place].ty, old.bits(), new.bits(), *span));
                if let Some(local) = body.owner(place) {
                    self.set(local, if body[place].kind.is_local() { new } else { Known::Nothing });
                }
                Known::Nothing
            }
            _ => self.control(kind)?,
        };
        (*ty != Ty::Never).then_some(known)
    }

    fn binary(&mut self, op: BinaryOp, ty: &Ty, left: Option<u64>, right: Option<u64>, span: Span) -> Known {
        self.stretch += u32::from(op.is_division() && ty.is_integer());
        // A bad divisor or shift amount panics whatever is on the left.
        let stand_in = (ty.is_integer() && (op.is_division() || op.is_shift())).then_some(1);
        match left.or(stand_in).zip(right).map(|(a, b)| scalar::binary(op, ty, a, b)) {
            Some(Err(message)) => self.report(span, message),
            Some(Ok(bits)) if left.is_some() => Known::Scalar(bits),
            _ => Known::Nothing,
        }
    }

    fn control(&mut self, kind: &ExprKind) -> Option<Known> {
        let finishes = match *kind {
            ExprKind::Block(ref block) => {
                let inside = self
                    .statements(&block.statements)
                    .and_then(|()| block.tail.map_or(Some(Known::Nothing), |tail| self.value(tail)));
                match block.label.filter(|label| self.left.contains(label)) {
                    Some(_) => self.apart(None).is_some(),
                    None => return inside,
                }
            }
            ExprKind::If { condition, then, otherwise } => {
                let [may_fail, may_hold] = self.outcomes(condition);
                (may_hold && self.apart(Some(then)).is_some()) | (may_fail && self.apart(otherwise).is_some())
            }
            ExprKind::Match { scrutinee, ref arms } => {
                self.value(scrutinee).is_some_and(|value| self.arms(&value, arms))
            }
            ExprKind::Loop { label, condition, body } => {
                self.stretch += 1;
                let [may_fail, may_hold] = condition.map_or([false, true], |condition| self.outcomes(condition));
                self.apart(Some(body).filter(|_| may_hold));
                may_fail || self.left.contains(&label)
            }
            ExprKind::For { iterator, body, .. } => self.value(iterator).map(|_| self.apart(Some(body))).is_some(),
            ExprKind::Closure { body, .. } => self.apart(Some(body)).or(Some(())).is_some(),
            ExprKind::Panic { unless: Some(condition), .. } => {
                self.outcomes(condition)[1] && self.apart(None).is_some()
            }
            _ => {
                let mut finishes = true;
                kind.for_each_child(|child| finishes = finishes && self.value(child).is_some());
                if let ExprKind::Break(label, _) = *kind {
                    self.left.insert(label);
                }
                self.stretch += u32::from(!matches!(kind, ExprKind::Deref(_) | ExprKind::Borrow { .. }));
                finishes
            }
        };
        finishes.then_some(Known::Nothing)
    }

    fn statements(&mut self, statements: &[Statement]) -> Option<()> {
        statements.iter().try_for_each(|statement| match *statement {
            Statement::Let { ref pattern, initialiser: Some(value), .. } => {
                self.value(value).map(|value| self.bind(pattern, value))
            }
            Statement::Let { .. } => Some(()),
            Statement::Expr(id) => self.value(id).map(drop),
        })
    }

    /// Whether some arm finishes.
    fn arms(&mut self, value: &Known, arms: &[Arm]) -> bool {
        let mut finishes = false;
        for arm in arms {
            let matches = self.matches(&arm.pattern, value);
            if matches == Some(false) {
                continue;
            }
            self.stretch += 1;
            let [may_fail, may_hold] = arm.guard.map_or([false, true], |guard| self.outcomes(guard));
            finishes |= may_hold && self.apart(Some(arm.body)).is_some();
            if matches == Some(true) && !may_fail {
                break;
            }
        }
        finishes
    }

    fn matches(&self, pattern: &Pattern, value: &Known) -> Option<bool> {
        // The verdict of parts of which one that is `decisive` is enough.
        let combine = |verdicts: Vec<Option<bool>>, decisive: bool| match verdicts.contains(&Some(decisive)) {
            true => Some(decisive),
            false => (!verdicts.contains(&None)).then_some(!decisive),
        };
        match &pattern.kind {
            PatternKind::Any | PatternKind::Bind { inner: None, .. } => Some(true),
            PatternKind::Bind { inner: Some(inner), .. } => self.matches(inner, value),
            PatternKind::Deref(inner) => self.matches(inner, &Known::Nothing),
            PatternKind::Parts(parts) => combine(
                parts.iter().map(|(index, part)| self.matches(part, &value.field(*index as usize))).collect(),
                false,
            ),
            PatternKind::Or(all) => {
                combine(all.iter().map(|alternative| self.matches(alternative, value)).collect(), true)
            }
            PatternKind::Text(_) => None,
            PatternKind::Range { .. } => {
                let (start, end) = self.body.bounds(pattern)?;
                Some((start..=end).contains(&pattern.ty.as_int()?.wrap(value.bits()?.into())))
            }
        }
    }
}
