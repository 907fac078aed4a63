//! Moves a division that no trip changes in front of its loop, where it can be the bound of a reordered nest.

use lathe_dialects::interfaces::{IntOp, int_op};
use lathe_dialects::loops::For;
use lathe_dialects::{Arith, BinaryOp, Sign};
use lathe_ir::{Builder, Op};

use crate::PassContext;
use crate::rewrite::{Matched, Refusal};

pub fn rewrite(counted: For, _: &mut PassContext) -> Result<String, Refusal> {
    let is_fixed = |op: &Op| {
        let is_division = |it| {
            matches!(int_op(it), Some(IntOp::Binary(BinaryOp::Div(Sign::Unsigned) | BinaryOp::Rem(Sign::Unsigned), ..)))
        };
        op.operand_count() == 2
            && op.results().into_iter().any(is_division)
            && !op.operands().iter().any(|it| it.is_inside(counted.op()))
    };
    let divisions: Vec<_> = counted.body().ops().into_iter().filter(is_fixed).collect();
    (!divisions.is_empty()).matched()?;
    for op in divisions {
        // Where the division ran, its divisor was not 0. Elsewhere any other will do.
        let b = Builder::before(counted.op());
        op.set_operand(1, b.binary_with(BinaryOp::Max(Sign::Unsigned), b.freeze(op.operand(1)), 1));
        b.take(op);
    }
    Ok("a division that it repeated is done once, before it".to_owned())
}
