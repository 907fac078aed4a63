//! In which lanes of a strip a condition is false.

use lathe_dialects::interfaces::{Condition, IntOp, constant_int, int_op};
use lathe_dialects::loops::If;
use lathe_dialects::vector::Lanes;
use lathe_dialects::{Arith, BinaryOp, Predicate};
use lathe_ir::{Builder, Op, Value};

use super::values::Strip;
use crate::nest::body::Induction;
use crate::structured::Difference;

impl<'ir> Strip<'_, 'ir> {
    /// An `i1` that is true if `condition` is false in some lane. A lane that the program never gets to may hold poison.
    pub fn may_fail(&mut self, b: Builder<'ir>, condition: &Condition<'ir>) -> Value<'ir> {
        let parts = match *condition {
            Condition::All(ref parts) => Some(parts.clone()),
            Condition::Is(value, truth) => {
                // Only a branch that lanes take differently leaves its values in the strip.
                let is_open =
                    value.op().and_then(Op::cast::<If>).is_none_or(|it| self.shape.varying.has(it.condition()));
                parts(value, truth).filter(|_| is_open)
            }
            _ => None,
        };
        if let Some(parts) = parts {
            return parts.iter().fold(b.bool(false), |any, part| b.or(any, self.may_fail(b, part)));
        }
        let at_ends = match *condition {
            Condition::Compare(predicate, x, y) => {
                self.fails_at_ends(b, predicate, x, y).or_else(|| self.fails_at_ends(b, predicate.swapped(), y, x))
            }
            _ => None,
        };
        at_ends.unwrap_or_else(|| b.any(b.freeze(self.fails(b, condition))))
    }

    /// A value that moves evenly, and does not wrap within the strip, is least and greatest at its ends.
    fn fails_at_ends(
        &mut self,
        b: Builder<'ir>,
        predicate: Predicate,
        moving: Value<'ir>,
        limit: Value<'ir>,
    ) -> Option<Value<'ir>> {
        let (counted, varying, sign) = (self.shape.counted, &self.shape.varying, predicate.sign()?);
        let pace = counted.body().arguments().into_iter().find_map(|argument| {
            let Induction { step, rises, .. } = Induction::of(counted, argument.position())?;
            let (slope, others) = Difference::slope(moving, argument)?;
            let pace = slope.checked_mul(constant_int(step)?.into())?;
            (!varying.has_any(&others)).then_some(if rises { pace } else { -pace })
        })?;
        (!varying.has(limit) && pace.abs() <= 256 && moving.ty().int_bits() >= Some(16)).then_some(())?;
        let [first, last, limit] =
            [(moving, 0), (moving, self.width - 1), (limit, 0)].map(|it| b.freeze(self.scalar(it.0, it.1)));
        let wraps = b.compare(Predicate::ordered(sign, pace < 0, true), first, last);
        Some([first, last].into_iter().fold(wraps, |any, end| b.or(any, b.compare(predicate.negated(), end, limit))))
    }

    /// The lanes in which `condition` may be false.
    pub fn fails(&mut self, b: Builder<'ir>, condition: &Condition<'ir>) -> Value<'ir> {
        let width = self.width;
        match *condition {
            Condition::Is(value, false) => self.vector(value),
            Condition::Is(value, true) => b.binary(BinaryOp::Xor, self.vector(value), b.splat(b.bool(true), width)),
            Condition::Compare(predicate, x, y) => b.compare(predicate.negated(), self.vector(x), self.vector(y)),
            Condition::Divides(sign, _, y) => {
                let at_most_zero = Predicate::ordered(sign, true, false);
                b.compare(at_most_zero, self.vector(y), b.splat(b.int(y.ty(), 0), width))
            }
            Condition::Fits(op, sign, x, y) => {
                let (ty, wide) = (x.ty().vector(width), b.ir().int_type(2 * x.ty().bits().unwrap_or(64)).vector(width));
                let [x, y] = [x, y].map(|it| b.resize(sign, self.vector(it), wide));
                let exact = b.binary(op, x, y);
                b.compare(Predicate::Ne, exact, b.resize(sign, b.resize(sign, exact, ty), wide))
            }
            Condition::All(ref parts) => {
                parts.iter().fold(b.splat(b.bool(false), width), |any, part| b.or(any, self.fails(b, part)))
            }
        }
    }
}

/// Conditions that together say that `value` is `truth`.
fn parts(value: Value<'_>, truth: bool) -> Option<Vec<Condition<'_>>> {
    let is_other = |it| constant_int(it).is_some_and(|it| (it != 0) != truth);
    let choice = |condition, then, otherwise| match () {
        _ if is_other(otherwise) => Some(vec![Condition::Is(condition, true), Condition::Is(then, truth)]),
        _ if is_other(then) => Some(vec![Condition::Is(condition, false), Condition::Is(otherwise, truth)]),
        _ => None,
    };
    if let Some(branch) = value.op().and_then(Op::cast::<If>) {
        let [then, otherwise] = branch.yielded(value.position())?;
        return choice(branch.condition(), then, otherwise);
    }
    match int_op(value)? {
        IntOp::Compare(predicate, x, y) => {
            Some(vec![Condition::Compare(if truth { predicate } else { predicate.negated() }, x, y)])
        }
        IntOp::Binary(BinaryOp::And, x, y) if truth => Some(vec![Condition::Is(x, truth), Condition::Is(y, truth)]),
        IntOp::Binary(BinaryOp::Or, x, y) if !truth => Some(vec![Condition::Is(x, truth), Condition::Is(y, truth)]),
        IntOp::Select(condition, then, otherwise) => choice(condition, then, otherwise),
        _ => None,
    }
}
