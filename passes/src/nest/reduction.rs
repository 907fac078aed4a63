//! Carried values that a loop only sums into, so that its trips may add their shares in any order.

use lathe_dialects::arith::{FloatPredicate, promises_no_wrap};
use lathe_dialects::interfaces::{IntOp, int_op};
use lathe_dialects::loops::For;
use lathe_dialects::vector::Lanes;
use lathe_dialects::{Arith, BinaryOp};
use lathe_ir::{Builder, Op, Value};

use super::body::stays_if;

/// How shares are combined. Equal magnitudes have equal bits, so it does not matter which of them is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reduction {
    Integer(BinaryOp),
    /// `total.max(x.abs())`.
    GreatestMagnitude,
    /// `if x.abs() > total { total = x.abs() }`, which keeps a NaN that it starts with.
    GreaterMagnitude,
}

impl Reduction {
    pub fn combine<'ir>(self, b: Builder<'ir>, total: Value<'ir>, share: Value<'ir>) -> Value<'ir> {
        match self {
            Self::Integer(op) => b.binary(op, total, share),
            Self::GreatestMagnitude => b.same_type("arith.maxnumf", &[total, share]),
            Self::GreaterMagnitude => b.select(b.compare_floats(FloatPredicate::Ogt, share, total), share, total),
        }
    }

    /// What further shares start with, if the first starts with `total`. Only a sum and an `xor` mind taking it twice.
    pub fn start<'ir>(self, b: Builder<'ir>, total: Value<'ir>) -> Value<'ir> {
        if matches!(self, Self::Integer(BinaryOp::Add | BinaryOp::Xor)) { b.int(total.ty(), 0) } else { total }
    }

    /// Combines the lanes of a vector, whose number is a power of two.
    pub fn across<'ir>(self, b: Builder<'ir>, shares: Value<'ir>) -> Value<'ir> {
        match (self, shares.ty().lanes().unwrap_or(1) / 2) {
            (Self::Integer(op), _) => b.reduce(op, shares),
            (_, 0) => b.extract(shares, 0),
            (_, half) => {
                let [low, high] = [0, half].map(|from| b.shuffle(shares, shares, &Vec::from_iter(from..from + half)));
                self.across(b, self.combine(b, low, high))
            }
        }
    }
}

/// The one way in which a loop and those in it combine values into the carried value at `position`.
pub fn reduction(counted: For, position: usize) -> Option<Reduction> {
    let mut found = None;
    follow(counted, position, &mut found)?;
    found
}

/// Follows the carried value from op to op, until it is handed to the next trip. Nothing else may look at it,
/// but for the way out of the loop, which lanes and rows leave to the loop itself.
fn follow(counted: For, position: usize, found: &mut Option<Reduction>) -> Option<()> {
    let mut value: Value = counted.carried()[position];
    loop {
        let mut uses = value.uses();
        uses.retain(|it| {
            !it.op
                .ancestors()
                .take_while(|&op| op != counted.op())
                .any(|op| op.block() == counted.body() && stays_if(op).is_some())
        });
        uses.iter().all(|it| it.op.block() == counted.body()).then_some(())?;
        let (kind, result) = match &uses[..] {
            [only] if only.op.is_terminator() => return (only.operand == position).then_some(()),
            [only] if let Some(inner) = only.op.cast::<For>() => {
                let position = only.operand.checked_sub(3)?;
                follow(inner, position, found)?;
                value = only.op.result(position);
                continue;
            }
            [only] => (kind_of(only.op, only.operand)?, only.op.result(0)),
            [a, b] => {
                let select = [(a.op, b.op), (b.op, a.op)].into_iter().find(|it| keeps_greater(it.0, it.1, value))?.1;
                (Reduction::GreaterMagnitude, select.result(0))
            }
            _ => return None,
        };
        (*found.get_or_insert(kind) == kind).then_some(())?;
        value = result;
    }
}

/// `op` as a step of a reduction, with the total as its operand `at`.
fn kind_of(op: Op, at: usize) -> Option<Reduction> {
    if op.name() == "arith.maxnumf" {
        return is_magnitude(op.operand(1 - at)).then_some(Reduction::GreatestMagnitude);
    }
    let IntOp::Binary(binary, ..) = int_op(*op.results().first()?)? else { return None };
    let is_free = matches!(
        binary,
        BinaryOp::Add | BinaryOp::Xor | BinaryOp::And | BinaryOp::Or | BinaryOp::Min(_) | BinaryOp::Max(_)
    );
    (is_free && op.name().starts_with("arith.") && !promises_no_wrap(op)).then_some(Reduction::Integer(binary))
}

fn keeps_greater<'ir>(compare: Op<'ir>, select: Op<'ir>, total: Value<'ir>) -> bool {
    let says = |predicate: FloatPredicate, operands: [Value<'ir>; 2]| {
        compare.attr("predicate").and_then(|it| it.as_int()) == Some(predicate as i64) && compare.operands() == operands
    };
    (compare.name() == "arith.cmpf" && select.name() == "arith.select") && {
        let share = select.operand(1);
        select.operands() == [compare.result(0), share, total]
            && compare.result(0).uses().len() == 1
            && is_magnitude(share)
            && (says(FloatPredicate::Ogt, [share, total]) || says(FloatPredicate::Olt, [total, share]))
    }
}

fn is_magnitude(value: Value) -> bool {
    value.op().is_some_and(|op| op.name() == "math.absf")
}
