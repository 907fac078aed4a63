//! Multiplies by a reciprocal where a loop divides by a value that it does not change.
//!
//! With `m = (2^64 - 1) / n`, which is at least `2^64 / n - 1`, the high half of `x * m` is `x / n` or one less.

use lathe_dialects::hints::Hint;
use lathe_dialects::interfaces::constant_int;
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign, loops};
use lathe_ir::{Builder, Op, Value};

use crate::PassContext;

pub fn divide_by_reciprocals(function: Op, context: &mut PassContext) {
    super::rewrite_ops(function, ["reciprocal", "it multiplies by a reciprocal, and does not divide"], context, |op| {
        let division @ (BinaryOp::Div(_) | BinaryOp::Rem(_)) = BinaryOp::named(op.name())? else { return None };
        let (x, n) = (op.operand(0), op.operand(1));
        let mut around = op.ancestors().filter(|&it| loops::is_loop(it)).take_while(|&it| !n.is_inside(it));
        let innermost = around.next().filter(|&it| !Hint::Fallback.is_on(it))?;
        // Only a 64-bit processor has the high half of such a product.
        let is_fit = op.ir().context().index_bits() == 64 && x.ty().int_bits().is_some_and(|bits| bits <= 64);
        (is_fit && constant_int(n).is_none()).then_some(())?;
        let before = Builder::before(around.last().unwrap_or(innermost));
        op.replace(&[divide(before, Builder::before(op), division, x, n)]);
        Some(innermost)
    })
}

/// What depends on `n` alone goes to `before`, where `n` may still be 0.
fn divide<'ir>(before: Builder<'ir>, b: Builder<'ir>, division: BinaryOp, x: Value<'ir>, n: Value<'ir>) -> Value<'ir> {
    let is_signed = matches!(division, BinaryOp::Div(Sign::Signed) | BinaryOp::Rem(Sign::Signed));
    let [word, double] = [64, 128].map(|bits| b.ir().int_type(bits));
    let negated_if = |b: Builder<'ir>, value: Value<'ir>, sign: Value<'ir>| match is_signed {
        true => b.select(b.compare_with(Predicate::Slt, sign, 0), b.sub(b.int(value.ty(), 0), value), value),
        false => value,
    };
    let magnitude = |b: Builder<'ir>, value| b.resize(Sign::Unsigned, negated_if(b, value, value), word);
    let divisor = before.binary_with(BinaryOp::Max(Sign::Unsigned), magnitude(before, before.freeze(n)), 1);
    let reciprocal = before.binary(BinaryOp::Div(Sign::Unsigned), before.int(word, -1), divisor);
    let dividend = magnitude(b, x);
    let [p, q] = [dividend, reciprocal].map(|it| b.resize(Sign::Unsigned, it, double));
    let estimate = b.resize(Sign::Unsigned, b.binary_with(BinaryOp::Shr(Sign::Unsigned), b.mul(p, q), 64), word);
    let rest = b.sub(dividend, b.mul(estimate, divisor));
    let is_short = b.compare(Predicate::Uge, rest, divisor);
    let (result, sign) = match division {
        BinaryOp::Div(_) => (b.add(estimate, b.resize(Sign::Unsigned, is_short, word)), b.binary(BinaryOp::Xor, x, n)),
        _ => (b.select(is_short, b.sub(rest, divisor), rest), x),
    };
    negated_if(b, b.resize(Sign::Unsigned, result, x.ty()), sign)
}
