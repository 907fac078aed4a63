//! Guards: ops that stop the program unless a condition holds.

use lathe_ir::{Block, Builder, Op, Value, interface, keywords};

use super::{BinaryOp, IntOp, Predicate, Sign, int_op, never_returns};
use crate::func;
use crate::loops::{Unreachable, Yield};

keywords! {
    /// What a guard protects against.
    pub enum CheckKind { Bounds = "bounds", Slice = "slice", Overflow = "overflow", Division = "division", Assert = "assert" }
}

/// Something that is true or false of some values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition<'ir> {
    /// An `i1` has this value.
    Is(Value<'ir>, bool),
    /// Two integers compare so.
    Compare(Predicate, Value<'ir>, Value<'ir>),
    /// The exact sum, difference or product fits the type.
    Fits(BinaryOp, Sign, Value<'ir>, Value<'ir>),
    /// Dividing the first by the second is defined.
    Divides(Sign, Value<'ir>, Value<'ir>),
    /// All of these hold.
    All(Vec<Condition<'ir>>),
}

/// An op that does nothing if its condition holds, and otherwise never goes on.
pub trait Guard<'ir> {
    /// What it protects against.
    fn kind(&self) -> CheckKind;
    /// What holds behind it.
    fn condition(&self) -> Condition<'ir>;
    /// Takes the guard out, because its condition is known to hold.
    fn remove(&self);
}
interface!(Guard);

/// `op` as a guard: one that implements [`Guard`], a `cf.assert`, or an `llvm.cond_br` or `loop.if` that
/// only chooses whether to panic.
pub fn guard<'ir>(op: Op<'ir>) -> Option<Box<dyn Guard<'ir> + 'ir>> {
    match op.name() {
        "cf.assert" => Some(Box::new(Branching { op, passes_if: true })),
        "llvm.cond_br" => {
            let (then_fails, else_fails) = (never_returns(op.successor(0)), never_returns(op.successor(1)));
            (then_fails != else_fails).then(|| Box::new(Branching { op, passes_if: else_fails }) as _)
        }
        "loop.if" => {
            let is_empty = |side| op.region(side).first().and_then(Block::first).is_some_and(|it| it.is::<Yield>());
            let panics = |side| op.region(side).first().and_then(Block::last).is_some_and(|it| it.is::<Unreachable>());
            let stays =
                || op.walk().into_iter().all(|it| !it.is_terminator() || it.is::<Yield>() || it.is::<Unreachable>());
            let side = (0..2).find(|&side| op.result_count() == 0 && is_empty(side) && panics(1 - side) && stays())?;
            Some(Box::new(Branching { op, passes_if: side == 0 }))
        }
        _ => op.interface::<dyn Guard>(),
    }
}

struct Branching<'ir> {
    op: Op<'ir>,
    passes_if: bool,
}

impl<'ir> Guard<'ir> for Branching<'ir> {
    fn kind(&self) -> CheckKind {
        match int_op(self.op.operand(0)) {
            _ if !self.op.is_terminator() => CheckKind::Assert,
            Some(IntOp::Overflows(..)) => CheckKind::Overflow,
            Some(IntOp::Compare(predicate, ..)) if predicate.sign() == Some(Sign::Unsigned) => CheckKind::Bounds,
            _ => CheckKind::Assert,
        }
    }

    fn condition(&self) -> Condition<'ir> {
        Condition::Is(self.op.operand(0), self.passes_if)
    }

    fn remove(&self) {
        if self.op.is_terminator() {
            let taken = usize::from(!self.passes_if);
            let operands = self.op.successor_operands(taken).unwrap_or_default();
            func::jump(Builder::before(self.op), self.op.successor(taken), &operands);
        }
        self.op.erase()
    }
}
