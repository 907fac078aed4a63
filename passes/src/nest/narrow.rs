//! Computes in 16 bits what an innermost loop computes from bytes, where the ranges allow, so that twice as many values
//! fit a vector. LLVM does so only where the high bits are never looked at.

use lathe_dialects::interfaces::{IntOp, int_op};
use lathe_dialects::loops::For;
use lathe_dialects::{Arith, BinaryOp, Sign};
use lathe_ir::{Builder, Value};
use rustc_hash::FxHashMap;

use super::body::{is_innermost, is_plain_nest};
use crate::PassContext;
use crate::analysis::interval::{Interval, Intervals};
use crate::rewrite::{Matched, Refusal};

const BITS: u32 = 16;
/// Fewer ops do not repay the conversions.
const LEAST_OPS: usize = 6;

pub fn rewrite(counted: For, context: &mut PassContext) -> Result<String, Refusal> {
    let (ops, mut intervals) = (counted.body().ops(), Intervals::default());
    let (least, most) = Sign::Signed.range(BITS);
    let mut narrow: Vec<Value> = Vec::new();
    let mut count = 0;
    for value in ops
        .iter()
        .filter(|op| op.result_count() == 1)
        .map(|op| op.result(0))
        .filter(|it| it.ty().int_bits() > Some(BITS))
    {
        let Some(computed) = int_op(value) else { continue };
        let mut fits = |it, least| Interval::new(least, most).contains(intervals.of(it, Sign::Signed));
        let mut is_ready = |it, least| (narrow.contains(&it) || !Value::is_inside(it, counted.op())) && fits(it, least);
        let is_possible = match computed {
            IntOp::Extend(_, from) => from.ty().int_bits() < Some(BITS),
            IntOp::Abs(a) => is_ready(a, least),
            IntOp::Select(_, a, b) => is_ready(a, least) && is_ready(b, least),
            IntOp::Binary(BinaryOp::Shl | BinaryOp::Shr(Sign::Signed), a, b) => is_ready(a, least) && is_small_shift(b),
            IntOp::Binary(BinaryOp::Shr(Sign::Unsigned), a, b) => is_ready(a, 0) && is_small_shift(b),
            IntOp::Binary(BinaryOp::Div(Sign::Unsigned) | BinaryOp::Rem(Sign::Unsigned), a, b) => {
                is_ready(a, 0) && is_ready(b, 1)
            }
            IntOp::Binary(BinaryOp::Div(_) | BinaryOp::Rem(_), a, b) => is_ready(a, least) && is_ready(b, 1),
            IntOp::Binary(_, a, b) => is_ready(a, least) && is_ready(b, least),
            _ => false,
        };
        if is_possible && fits(value, least) {
            count += usize::from(!matches!(computed, IntOp::Extend(..)));
            narrow.push(value);
        }
    }
    (count >= LEAST_OPS && context.settings.vector_bits > 0 && is_innermost(counted) && is_plain_nest(counted))
        .matched()?;

    let ty = counted.op().ir().int_type(BITS);
    let mut halves: FxHashMap<Value, Value> = FxHashMap::default();
    let computed: Vec<_> = narrow.iter().filter_map(|&it| Some((it, it.op()?, int_op(it)?))).collect();
    for &(value, op, computed) in &computed {
        let b = Builder::before(op);
        let half = |it| halves.get(&it).copied().unwrap_or_else(|| b.resize(Sign::Signed, it, ty));
        let new = match computed {
            IntOp::Extend(sign, from) => b.resize(sign, from, ty),
            IntOp::Abs(a) => b.same_type("math.absi", &[half(a)]),
            IntOp::Select(condition, x, y) => b.select(condition, half(x), half(y)),
            IntOp::Binary(binary, x, y) => b.binary(binary, half(x), half(y)),
            other => unreachable!("{other:?} is not narrowed"),
        };
        halves.insert(value, new);
    }
    for (value, op, _) in computed {
        value.replace_uses(Builder::before(op).resize(Sign::Signed, halves[&value], value.ty()));
    }
    Ok(format!("{count} operations take 16 bits, which their ranges fit"))
}

fn is_small_shift(amount: Value) -> bool {
    lathe_dialects::interfaces::constant_int(amount).is_some_and(|it| (0..BITS.into()).contains(&it))
}
