//! Runs a body that passed the check for constants.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::{Value, scalar};
use crate::body::{Block, Body, Expr, ExprId, ExprKind, Label, Pattern, PatternKind, Piece, Signature, Statement};
use crate::builtin::{Builtin, Slice};
use crate::limits;
use crate::syntax::{Error, Span, over_limit, unsupported};
use crate::types::{Mutability, Ty};

/// Gives the body of a `const fn`, unless it has errors.
type Callees<'a> = &'a dyn Fn(&Signature) -> Option<&'a Body>;

/// The value of a constant. An error of `None` has been reported elsewhere.
pub fn evaluate<'a>(body: &'a Body, callees: Callees<'a>, overflow_checks: bool) -> Result<Value, Option<Error>> {
    Interpreter { overflow_checks, ..Interpreter::new(body, callees, body.locals.len()) }.value(body.root).map_err(
        |stop| match stop {
            Stop::Fail(error) => error.map(|error| *error),
            _ => None,
        },
    )
}

/// The value of an expression that names no variable or function, if it has one.
pub fn evaluate_closed(body: &Body, id: ExprId) -> Option<Value> {
    Interpreter::new(body, &|_| None, 0).value(id).ok()
}

enum Stop {
    Break(Label, Value),
    Continue(Label),
    Return(Value),
    Fail(Option<Box<Error>>),
}

type Flow<T = Value> = Result<T, Stop>;

#[derive(Clone)]
enum Place {
    /// A slot, then the indices that lead into its value.
    Stored(SmallVec<[usize; 4]>),
    /// Behind a shared reference.
    Fixed(Value),
}

struct Interpreter<'a> {
    body: &'a Body,
    callees: Callees<'a>,
    /// The locals of all active calls. Those of the current one start at `frame`.
    slots: Vec<Value>,
    frame: usize,
    depth: usize,
    steps: u64,
    jumps: u64,
    /// Whether overflow panics inside a `const fn`. In the constant itself it always does.
    overflow_checks: bool,
}

fn panicked(span: Span, message: &str) -> Stop {
    Stop::Fail(Some(
        Error::error("E0080", format!("evaluating this constant panics: {message}")).label(span, "").into(),
    ))
}

fn unit() -> Value {
    Value::Scalar(0)
}

fn scalar_count(ty: &Ty) -> u64 {
    match ty {
        Ty::Array(element, count) => scalar_count(element).saturating_mul(*count).max(1),
        _ => ty.parts().iter().map(scalar_count).fold(0, u64::saturating_add).max(1),
    }
}

impl<'a> Interpreter<'a> {
    fn new(body: &'a Body, callees: Callees<'a>, locals: usize) -> Self {
        Self {
            body,
            callees,
            slots: vec![unit(); locals],
            frame: 0,
            depth: 0,
            steps: 0,
            jumps: 0,
            overflow_checks: true,
        }
    }

    fn spend(&mut self, steps: u64, span: Span) -> Flow<()> {
        self.steps += steps;
        let error = match (self.steps > limits::EVALUATION_STEPS, self.jumps >= limits::EVALUATION_JUMPS) {
            (false, false) => return Ok(()),
            (true, _) => over_limit(span, "the number of steps to evaluate this constant", limits::EVALUATION_STEPS),
            _ => over_limit(span, "the number of calls and trips of loops in this constant", limits::EVALUATION_JUMPS),
        };
        let hint = "look for a loop that does not end, or compute the value when the program runs";
        Err(Stop::Fail(Some(error.hint(hint).into())))
    }

    fn read(&self, place: &Place) -> Flow {
        match place {
            Place::Fixed(value) => Ok(value.clone()),
            Place::Stored(path) => {
                let value = path[1..].iter().fold(self.slots.get(path[0]), |value, &index| value?.parts().get(index));
                value.cloned().ok_or(Stop::Fail(None))
            }
        }
    }

    fn write(&mut self, place: &Place, new: Value) -> Flow {
        let Place::Stored(path) = place else { return Err(Stop::Fail(None)) };
        let mut value = self.slots.get_mut(path[0]);
        for &index in &path[1..] {
            let Some(Value::List(parts)) = value else { return Err(Stop::Fail(None)) };
            if Arc::strong_count(parts) > 1 {
                self.steps += parts.len() as u64 / 4;
            }
            value = Arc::make_mut(parts).get_mut(index);
        }
        *value.ok_or(Stop::Fail(None))? = new;
        Ok(unit())
    }

    fn part(&self, place: Place, index: usize) -> Flow<Place> {
        match place {
            Place::Fixed(value) => value.parts().get(index).cloned().map(Place::Fixed).ok_or(Stop::Fail(None)),
            Place::Stored(mut path) => {
                path.push(index);
                Ok(Place::Stored(path))
            }
        }
    }

    fn element(&self, place: Place, index: u64, span: Span) -> Flow<Place> {
        let len = self.read(&place)?.parts().len();
        if index >= len as u64 {
            return Err(panicked(span, &format!("index out of bounds: the len is {len} but the index is {index}")));
        }
        self.part(place, index as usize)
    }

    fn target(reference: Value, ty: &Ty) -> Place {
        match (reference, ty) {
            (Value::Mutable(path), Ty::Ref(Mutability::Mutable, _)) => Place::Stored(path.as_slice().into()),
            (value, _) => Place::Fixed(value),
        }
    }

    fn borrow(&self, mutability: Mutability, place: &Place) -> Flow {
        match (mutability, place) {
            (Mutability::Mutable, Place::Stored(path)) => Ok(Value::Mutable(path.to_vec().into())),
            _ => self.read(place),
        }
    }

    fn place(&mut self, id: ExprId) -> Flow<Place> {
        let body = self.body;
        Ok(match body[id].kind {
            ExprKind::Local(local) => Place::Stored(smallvec![self.frame + local.0 as usize]),
            ExprKind::Temporary(_, value) if self.slots.is_empty() => Place::Fixed(self.value(value)?),
            ExprKind::Temporary(local, value) => {
                self.slots[self.frame + local.0 as usize] = self.value(value)?;
                Place::Stored(smallvec![self.frame + local.0 as usize])
            }
            ExprKind::Deref(reference) => Self::target(self.value(reference)?, &body[reference].ty),
            ExprKind::Contents(array) => self.place(array)?,
            ExprKind::Field(base, index) => self.place(base).and_then(|base| self.part(base, index))?,
            ExprKind::Index { base, index, .. } => {
                let (base, index) = (self.place(base)?, self.value(index)?.bits());
                self.element(base, index, body[id].span)?
            }
            _ => return Err(Stop::Fail(None)),
        })
    }

    fn values(&mut self, ids: &[ExprId]) -> Flow<Vec<Value>> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    fn holds(&mut self, condition: Option<ExprId>) -> Flow<bool> {
        condition.map_or(Ok(true), |condition| Ok(self.value(condition)?.bits() != 0))
    }

    fn optional(&mut self, id: Option<ExprId>) -> Flow {
        id.map_or(Ok(unit()), |id| self.value(id))
    }

    fn value(&mut self, id: ExprId) -> Flow {
        let body = self.body;
        let Expr { kind, ty, span } = &body[id];
        self.spend(1, *span)?;
        let scalar = |outcome: scalar::Outcome| outcome.map(Value::Scalar).map_err(|message| panicked(*span, message));
        let wraps = self.depth > 0 && !self.overflow_checks;
        let binary = if wraps { scalar::wrapping } else { scalar::binary };
        match *kind {
            ExprKind::Constant(ref value) => Ok(value.clone()),
            ExprKind::Borrow { mutability, place, .. } => {
                self.place(place).and_then(|place| self.borrow(mutability, &place))
            }
            ExprKind::Tuple(ref parts) | ExprKind::List(ref parts) => Ok(Value::list(self.values(parts)?)),
            ExprKind::Repeat { value, .. } => self.repeat(value, ty, *span),
            ExprKind::Unary(op, operand) => {
                let bits = self.value(operand)?.bits();
                // Only the least integer cannot be negated, and it wraps to itself.
                scalar(scalar::unary(op, ty, bits).or_else(|overflow| if wraps { Ok(bits) } else { Err(overflow) }))
            }
            ExprKind::Binary(op, a, b) => scalar(binary(op, ty, self.value(a)?.bits(), self.value(b)?.bits())),
            ExprKind::Compare(op, a, b) => {
                scalar(
                    Ok(scalar::compare(op, body[a].ty.peeled(), self.value(a)?.bits(), self.value(b)?.bits()).into()),
                )
            }
            ExprKind::Cast(operand) => scalar(Ok(scalar::cast(&body[operand].ty, ty, self.value(operand)?.bits()))),
            ExprKind::Assign { op, place, value } => {
                let (mut value, ty, place) = (self.value(value)?, &body[place].ty, self.place(place)?);
                if let Some(op) = op {
                    value = scalar(binary(op, ty, self.read(&place)?.bits(), value.bits()))?;
                }
                self.write(&place, value)
            }
            ExprKind::Call(ref signature, ref arguments) => self.call(signature, arguments, *span),
            ExprKind::Builtin { function, ref arguments, .. } => self.builtin(function, arguments, *span),
            ExprKind::Block(ref block) => caught(self.block(block), block.label),
            ExprKind::If { condition, then, otherwise } => {
                let branch = if self.holds(Some(condition))? { Some(then) } else { otherwise };
                self.optional(branch)
            }
            ExprKind::Match { scrutinee, ref arms } => {
                let place = self.place(scrutinee)?;
                for arm in arms {
                    if self.matches(&arm.pattern, place.clone())? && self.holds(arm.guard)? {
                        return self.value(arm.body);
                    }
                }
                Err(Stop::Fail(None))
            }
            ExprKind::Loop { label, condition, body } => caught(self.repeat_while(label, condition, body), Some(label)),
            ExprKind::Break(label, value) => Err(Stop::Break(label, self.optional(value)?)),
            ExprKind::Continue(label) => Err(Stop::Continue(label)),
            ExprKind::Return(value) => Err(Stop::Return(self.optional(value)?)),
            ExprKind::Panic { unless: Some(condition), .. } if self.holds(Some(condition))? => Ok(unit()),
            ExprKind::Panic { ref message, .. } => Err(panicked(
                *span,
                if let [Piece::Text(text)] = &message.pieces[..] { text } else { "explicit panic" },
            )),
            _ => self.place(id).and_then(|place| self.read(&place)),
        }
    }

    fn repeat(&mut self, value: ExprId, ty: &Ty, span: Span) -> Flow {
        let &Ty::Array(_, count) = ty else { return Err(Stop::Fail(None)) };
        if scalar_count(ty) > limits::CONSTANT_SCALARS {
            let error = over_limit(span, "the number of elements in this constant", limits::CONSTANT_SCALARS);
            return Err(Stop::Fail(Some(error.hint("use a `vec!`").into())));
        }
        self.spend(count / 4, span)?;
        Ok(Value::list(std::iter::repeat_n(self.value(value)?, count as usize)))
    }

    fn repeat_while(&mut self, label: Label, condition: Option<ExprId>, body: ExprId) -> Flow {
        loop {
            match self
                .holds(condition)
                .and_then(|holds| if holds { self.value(body) } else { Err(Stop::Break(label, unit())) })
            {
                Err(Stop::Continue(target)) if target == label => {}
                outcome => drop(outcome?),
            }
            self.jumps += 1;
        }
    }

    fn block(&mut self, block: &Block) -> Flow {
        for statement in &block.statements {
            match *statement {
                Statement::Expr(expr) => drop(self.value(expr)?),
                Statement::Let { ref pattern, initialiser: Some(value), .. } => {
                    let place = if pattern.variable().is_some() {
                        Place::Fixed(self.value(value)?)
                    } else {
                        self.place(value)?
                    };
                    self.matches(pattern, place)?;
                }
                Statement::Let { .. } => {}
            }
        }
        self.optional(block.tail)
    }

    /// Binds variables as it goes.
    fn matches(&mut self, pattern: &Pattern, place: Place) -> Flow<bool> {
        Ok(match &pattern.kind {
            PatternKind::Any => true,
            PatternKind::Text(_) => return Err(Stop::Fail(None)),
            PatternKind::Bind { local, by_reference, inner } => {
                self.slots[self.frame + local.0 as usize] =
                    self.borrow(by_reference.unwrap_or(Mutability::Shared), &place)?;
                inner.as_ref().map_or(Ok(true), |inner| self.matches(inner, place))?
            }
            PatternKind::Deref(inner) => self.matches(inner, Self::target(self.read(&place)?, &pattern.ty))?,
            PatternKind::Range { .. } => {
                let value = pattern.ty.as_int().ok_or(Stop::Fail(None))?.wrap(self.read(&place)?.bits().into());
                self.body.bounds(pattern).is_some_and(|(start, end)| (start..=end).contains(&value))
            }
            PatternKind::Parts(parts) => parts.iter().try_fold(true, |all, (index, part)| {
                let place = match part.rest_of(&pattern.ty) {
                    Some(_) if part.borrows_mutably() => {
                        let error = unsupported(part.span, "such patterns in constants", "index the array");
                        return Err(Stop::Fail(Some(error.into())));
                    }
                    Some(count) => Place::Fixed(Value::list(
                        self.read(&place)?.parts()[*index as usize..][..count as usize].to_vec(),
                    )),
                    None => self.part(place.clone(), *index as usize)?,
                };
                Ok(all && self.matches(part, place)?)
            })?,
            PatternKind::Or(alternatives) => alternatives
                .iter()
                .try_fold(false, |any, alternative| Ok(any || self.matches(alternative, place.clone())?))?,
        })
    }

    fn call(&mut self, signature: &Signature, arguments: &[ExprId], span: Span) -> Flow {
        let (arguments, callee) = (self.values(arguments)?, (self.callees)(signature).ok_or(Stop::Fail(None))?);
        if self.depth == limits::EVALUATION_DEPTH {
            return Err(Stop::Fail(Some(
                over_limit(span, "the depth of calls in this constant", limits::EVALUATION_DEPTH).into(),
            )));
        }
        self.spend(8 + callee.locals.len() as u64 / 4, span)?;
        let (caller, frame) =
            (std::mem::replace(&mut self.body, callee), std::mem::replace(&mut self.frame, self.slots.len()));
        self.slots.resize(self.frame + callee.locals.len(), unit());
        (self.depth, self.jumps) = (self.depth + 1, self.jumps + 1);
        let bound = callee
            .parameters
            .iter()
            .zip(arguments)
            .try_for_each(|(pattern, value)| self.matches(pattern, Place::Fixed(value)).map(drop));
        let outcome = bound.and_then(|()| crate::queries::with_stack(|| self.value(callee.root)));
        self.slots.truncate(self.frame);
        (self.body, self.frame, self.depth) = (caller, frame, self.depth - 1);
        match outcome {
            Err(Stop::Return(value)) => Ok(value),
            // A span counts within its own item, so the error moves to the call.
            Err(Stop::Fail(Some(error))) => Err(Stop::Fail(Some(error.map_spans(|_| span).into()))),
            outcome => outcome,
        }
    }

    fn builtin(&mut self, function: Builtin, ids: &[ExprId], span: Span) -> Flow {
        let (body, arguments) = (self.body, self.values(ids)?);
        let target = |index: usize| Self::target(arguments[index].clone(), &body[ids[index]].ty);
        let (a, b) = match function {
            Builtin::Number(method) => {
                return scalar::method(method, &body[ids[0]].ty, &arguments).map_err(|message| panicked(span, message));
            }
            Builtin::Slice(Slice::Len) => return Ok(Value::Scalar(arguments[0].parts().len() as u64)),
            Builtin::Slice(Slice::IsEmpty) => return Ok(Value::Scalar(arguments[0].parts().is_empty().into())),
            Builtin::BlackBox => return Ok(arguments[0].clone()),
            Builtin::Slice(Slice::Swap) => (
                self.element(target(0), arguments[1].bits(), span)?,
                self.element(target(0), arguments[2].bits(), span)?,
            ),
            Builtin::Swap => (target(0), target(1)),
            Builtin::Slice(Slice::Reverse) => {
                let reversed = Value::list(self.read(&target(0))?.parts().iter().rev().cloned());
                self.spend(reversed.parts().len() as u64 / 4, span)?;
                return self.write(&target(0), reversed);
            }
            _ => {
                return Err(Stop::Fail(Some(
                    unsupported(span, "such methods in constants", "write a `while` loop").into(),
                )));
            }
        };
        let (first, second) = (self.read(&a)?, self.read(&b)?);
        self.write(&a, second)?;
        self.write(&b, first)
    }
}

fn caught(outcome: Flow, label: Option<Label>) -> Flow {
    match outcome {
        Err(Stop::Break(target, value)) if Some(target) == label => Ok(value),
        outcome => outcome,
    }
}
