//! Constant folding and algebraic identities.
//!
//! Integers are evaluated here, since upstream takes `index` to have 64 bits and folds little of the `llvm` dialect.
//! Upstream's folders do the rest that needs no new op.

use lathe_dialects::arith::promises_no_wrap;
use lathe_dialects::check::Overflow;
use lathe_dialects::interfaces::{IntOp, constant_int, int_op};
use lathe_dialects::mem::Offset;
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::{Builder, Folded, Op, Value};

/// Replaces `op` by something simpler that is made in front of it, or changes it in place. Returns whether it did.
pub fn fold(op: Op) -> bool {
    let name = op.name();
    if op.result_count() == 0 || op.region_count() > 0 || is_constant(op) {
        return false;
    }
    if let Some(simpler) = simpler_value(op) {
        op.replace(&[simpler]);
        return true;
    }
    // Upstream cancels a pair of `index_cast`s even where the first one cuts.
    let is_trusted = name.starts_with("arith.") && !name.starts_with("arith.index_cast") || name.starts_with("math.");
    let Some(folded) = (is_trusted || op.definition().is_some()).then(|| op.fold()).flatten() else { return false };
    let fits = |(folded, result): (&Folded, Value)| match folded {
        Folded::Value(_) => true,
        Folded::Constant(constant) => constant.ty() == result.ty() && result.ty().element().bits().is_some(),
    };
    if !folded.iter().zip(op.results()).all(fits) {
        return false;
    }
    let values = folded.iter().map(|&folded| match folded {
        Folded::Value(value) => value,
        Folded::Constant(constant) => Builder::before(op).constant(constant),
    });
    if !folded.is_empty() {
        op.replace(&values.collect::<Vec<_>>());
    }
    true
}

/// Whether `op` gives the same value wherever it stands.
pub fn is_constant(op: Op) -> bool {
    matches!(
        op.name(),
        "arith.constant" | "llvm.mlir.constant" | "llvm.mlir.zero" | "llvm.mlir.poison" | "mem.constant"
    )
}

/// Whether `op` may run where it would not have.
pub fn is_speculatable(op: Op) -> bool {
    let name = op.name();
    match BinaryOp::named(name) {
        Some(BinaryOp::Div(sign) | BinaryOp::Rem(sign)) => {
            constant_int(op.operand(1)).is_some_and(|divisor| divisor != 0 && (divisor != -1 || sign == Sign::Unsigned))
        }
        Some(_) => true,
        None => op.region_count() == 0 && !op.is_terminator() && op.effects().is_speculatable(),
    }
}

/// Whether running `op` for nothing costs less than a branch around it.
pub fn is_cheap(op: Op) -> bool {
    let name = op.name();
    let is_slow = matches!(name, "arith.divf" | "arith.remf" | "llvm.fdiv" | "llvm.frem")
        || matches!(BinaryOp::named(name), Some(BinaryOp::Div(_) | BinaryOp::Rem(_)));
    let is_plain = name.starts_with("arith.")
        || name.starts_with("llvm.") && !name.starts_with("llvm.intr.")
        || matches!(name, "math.absf" | "math.absi" | "mem.offset");
    is_plain && !is_slow && is_speculatable(op)
}

/// Compares two constants of `bits` bits.
pub fn compare(predicate: Predicate, lhs: i64, rhs: i64, bits: u32) -> bool {
    let [lhs, rhs] = [lhs, rhs].map(|it| predicate.sign().unwrap_or(Sign::Signed).wrap(it.into(), bits));
    match predicate {
        _ if lhs == rhs => !predicate.is_strict(),
        Predicate::Eq | Predicate::Ne => predicate == Predicate::Ne,
        _ => predicate.is_less() == (lhs < rhs),
    }
}

fn simpler_value(op: Op<'_>) -> Option<Value<'_>> {
    if let Some(offset) = op.cast::<Offset>() {
        return (constant_int(offset.index()) == Some(0)).then(|| offset.base());
    }
    let result = (op.result_count() == 1).then(|| op.result(0))?;
    let computes = int_op(result)?;
    match evaluate(computes) {
        Some(constant) => Some(Builder::before(op).int(result.ty(), constant)),
        None if op.name().starts_with("arith.") => rewrite(op, computes),
        None => None,
    }
}

fn evaluate(computes: IntOp) -> Option<i64> {
    let read = |sign: Sign, value: Value| Some(sign.wrap(constant_int(value)?.into(), value.ty().int_bits()?));
    let exact = match computes {
        IntOp::Binary(op, lhs, rhs) => {
            let sign = match op {
                BinaryOp::Div(sign) | BinaryOp::Rem(sign) | BinaryOp::Shr(sign) => sign,
                BinaryOp::Min(sign) | BinaryOp::Max(sign) => sign,
                _ => Sign::Unsigned,
            };
            evaluate_binary(op, read(sign, lhs)?, read(sign, rhs)?, lhs.ty().int_bits()?)?
        }
        IntOp::Compare(predicate, lhs, rhs) => {
            let (rhs, bits) = (constant_int(rhs)?, lhs.ty().int_bits()?);
            let (least, greatest) = match constant_int(lhs) {
                Some(lhs) => (lhs.into(), lhs.into()),
                None => predicate.sign()?.range(bits),
            };
            let [first, last] = [least, greatest].map(|lhs| compare(predicate, lhs as i64, rhs, bits));
            (first == last).then_some(i128::from(first))?
        }
        IntOp::Extend(sign, value) => read(sign, value)?,
        IntOp::Truncate(value) => read(Sign::Signed, value)?,
        _ => return None,
    };
    Some(exact as i64)
}

/// `None` where the result is undefined.
fn evaluate_binary(op: BinaryOp, lhs: i128, rhs: i128, bits: u32) -> Option<i128> {
    let shift = (0..i128::from(bits)).contains(&rhs).then_some(rhs as u32);
    Some(match op {
        BinaryOp::Add => lhs + rhs,
        BinaryOp::Sub => lhs - rhs,
        BinaryOp::Mul => lhs.wrapping_mul(rhs),
        BinaryOp::Div(_) => lhs.checked_div(rhs)?,
        BinaryOp::Rem(_) => lhs.checked_rem(rhs)?,
        BinaryOp::And => lhs & rhs,
        BinaryOp::Or => lhs | rhs,
        BinaryOp::Xor => lhs ^ rhs,
        BinaryOp::Shl => lhs << shift?,
        BinaryOp::Shr(_) => lhs >> shift?,
        BinaryOp::Min(_) => lhs.min(rhs),
        BinaryOp::Max(_) => lhs.max(rhs),
    })
}

/// The identities that need a new op.
fn rewrite<'ir>(op: Op<'ir>, computes: IntOp<'ir>) -> Option<Value<'ir>> {
    let b = Builder::before(op);
    match computes {
        IntOp::Binary(BinaryOp::Add | BinaryOp::Sub, ..) => {
            let (inner, outer_step) = constant_step(op)?;
            let (base, inner_step) = constant_step(inner.op()?)?;
            Some(b.binary_with(BinaryOp::Add, base, inner_step.wrapping_add(outer_step)))
        }
        IntOp::Binary(BinaryOp::Xor, value, mask) if constant_int(mask) == Some(-1) => match int_op(value)? {
            IntOp::Compare(predicate, lhs, rhs) => Some(b.compare(predicate.negated(), lhs, rhs)),
            _ => None,
        },
        IntOp::Select(condition, then, otherwise) if then.ty() == condition.ty() => {
            let is_negated = constant_int(then) == Some(0) || constant_int(otherwise) == Some(-1);
            is_negated.then(|| b.select(b.not(condition), otherwise, then))
        }
        IntOp::Select(condition, then, otherwise) => {
            let IntOp::Compare(predicate, lhs, rhs) = int_op(condition)? else { return None };
            let picks_lhs = [(lhs, rhs), (rhs, lhs)].iter().position(|&pair| pair == (then, otherwise))? == 0;
            let extreme = if predicate.is_less() == picks_lhs { BinaryOp::Min } else { BinaryOp::Max };
            Some(b.binary(extreme(predicate.sign()?), lhs, rhs))
        }
        _ => None,
    }
}

/// `op` as a value plus a constant, unless a flag or a guard says something of just this op.
fn constant_step(op: Op<'_>) -> Option<(Value<'_>, i64)> {
    let step = match op.name() {
        "arith.addi" => constant_int(op.operand(1))?,
        "arith.subi" => constant_int(op.operand(1))?.wrapping_neg(),
        _ => return None,
    };
    let is_guarded = op.previous().is_some_and(Op::is::<Overflow>);
    (!is_guarded && !promises_no_wrap(op)).then(|| (op.operand(0), step))
}
