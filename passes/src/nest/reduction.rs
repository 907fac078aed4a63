//! Carried integers that a loop only sums into, so that its trips may add their shares in any order.

use lathe_dialects::BinaryOp;
use lathe_dialects::interfaces::{IntOp, int_op};
use lathe_dialects::loops::For;
use lathe_ir::Value;

/// The one operation by which a loop and those in it combine values into the carried value at `position`.
pub fn reduction(counted: For, position: usize) -> Option<BinaryOp> {
    let mut found = None;
    follow(counted, position, &mut found)?;
    found
}

/// Follows the single use of the carried value from op to op, until it is handed to the next trip.
fn follow(counted: For, position: usize, found: &mut Option<BinaryOp>) -> Option<()> {
    let mut value: Value = counted.carried()[position];
    loop {
        let [only] = &value.uses()[..] else { return None };
        (only.op.block() == counted.body()).then_some(())?;
        if only.op.is_terminator() {
            return (only.operand == position).then_some(());
        }
        value = if let Some(inner) = only.op.cast::<For>() {
            let position = only.operand.checked_sub(3)?;
            follow(inner, position, found)?;
            only.op.result(position)
        } else {
            let result = *only.op.results().first()?;
            let IntOp::Binary(op, ..) = int_op(result)? else { return None };
            let is_free = matches!(
                op,
                BinaryOp::Add | BinaryOp::Xor | BinaryOp::And | BinaryOp::Or | BinaryOp::Min(_) | BinaryOp::Max(_)
            );
            let is_plain = !lathe_dialects::arith::promises_no_wrap(only.op);
            (is_free && is_plain && *found.get_or_insert(op) == op).then_some(result)?
        };
    }
}
