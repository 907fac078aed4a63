//! Turns the loops that rustc makes of `a..=b` into counted ones.
//!
//! ```text
//! more = i < b                              more = i < b
//! next = i + more                    ==>
//! if more && next <= b goto head(next)      if more goto head(i + 1)
//! ```
//!
//! On the way back `more` is true, so `next` is `i + 1`, which neither wraps nor passes `b`. Until that is spelt out,
//! neither Lathe nor LLVM sees a counter with a fixed step. Falling loops are the mirror image.

use lathe_dialects::arith::promise_no_wrap;
use lathe_dialects::interfaces::{IntOp, branch_condition, constant_int, int_op};
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::{Builder, Op, Value};

use crate::rewrite::{Matched, Pattern, Refusal, Rewriter, apply_patterns};
use crate::{PassContext, Remark};

/// The pass.
pub fn count_inclusive_loops(function: Op, context: &mut PassContext) {
    apply_patterns(function, &[Pattern { name: "count", rewrite: simplify_latch }], context)
}

fn simplify_latch<'ir>(branch: Op<'ir>, rewriter: &mut Rewriter<'_, 'ir>) -> Result<(), Refusal> {
    let condition = branch_condition(branch).matched()?;
    let Some(IntOp::Binary(join @ (BinaryOp::And | BinaryOp::Or), first, second)) = int_op(condition) else {
        return Err(Refusal::NoMatch);
    };
    // On this edge both parts have this value.
    let (edge, truth) = if join == BinaryOp::And { (0, true) } else { (1, false) };
    let step = Step::find(first, second, truth).or_else(|| Step::find(second, first, truth)).matched()?;
    let passed = branch.successor_operands(edge).filter(|passed| passed.contains(&step.next)).matched()?;

    let towards = if step.test.is_less() { BinaryOp::Add } else { BinaryOp::Sub };
    let next = Builder::before(branch).binary_with(towards, step.counter, 1);
    next.op().zip(step.test.sign()).into_iter().for_each(|(op, sign)| promise_no_wrap(op, sign));
    let passed: Vec<_> = passed.into_iter().map(|value| if value == step.next { next } else { value }).collect();
    branch.redirect(edge, branch.successor(edge), &passed);
    branch.set_operand(0, step.decider);
    condition.op().into_iter().for_each(|op| rewriter.revisit(op));
    rewriter.remark(Remark::applied(branch, "count", "its inclusive range is now a counter with a fixed step"));
    Ok(())
}

/// A counter that steps only while it is strictly before its limit.
struct Step<'ir> {
    /// The part of the condition that implies the other.
    decider: Value<'ir>,
    counter: Value<'ir>,
    next: Value<'ir>,
    /// How the counter compares with the limit on the way back.
    test: Predicate,
}

impl<'ir> Step<'ir> {
    fn find(decider: Value<'ir>, implied: Value<'ir>, truth: bool) -> Option<Self> {
        let (next, within) = comparisons(implied, truth)?.into_iter().find(|&(next, _)| stepped(next).is_some())?;
        let (counter, rises, flag) = stepped(next)?;
        let of_counter =
            |value, truth| comparisons(value, truth)?.into_iter().find(|it| it.0 == counter).map(|it| it.1);
        let before = of_counter(decider, truth)?;
        // `next` is one nearer to the limit than `counter` is.
        let margin = before.margin - if rises { -1 } else { 1 };
        let follows = (within.test, within.limit) == (before.test, before.limit) && within.margin == margin;
        let has_room = before.limit.map_or(before.ends_inside(counter), |_| before.margin != 0);
        (follows && has_room && before.test.is_less() == rises && of_counter(flag, true) == Some(before))
            .then_some(Self { decider, counter, next, test: before.test })
    }
}

/// `x <= limit + margin` or `x >= limit + margin`, as `test` says. A constant limit is all in the margin.
#[derive(Clone, Copy, PartialEq)]
struct Bound<'ir> {
    test: Predicate,
    limit: Option<Value<'ir>>,
    margin: i128,
}

impl Bound<'_> {
    /// Whether a constant bound leaves room for one more step in the type of `counter`.
    fn ends_inside(self, counter: Value) -> bool {
        let range = self.test.sign().zip(counter.ty().int_bits()).map(|(sign, bits)| sign.range(bits));
        range.is_some_and(|(least, greatest)| self.margin != if self.test.is_less() { greatest } else { least })
    }
}

/// The bound on each side of an ordered comparison, when `condition` has the value `truth`.
fn comparisons(condition: Value<'_>, truth: bool) -> Option<[(Value<'_>, Bound<'_>); 2]> {
    let (test, lhs, rhs) = match int_op(condition)? {
        IntOp::Compare(test, lhs, rhs) => (if truth { test } else { test.negated() }, lhs, rhs),
        IntOp::Binary(BinaryOp::Xor, inner, ones) if constant_int(ones) == Some(-1) => {
            return comparisons(inner, !truth);
        }
        _ => return None,
    };
    let (sign, bits) = (test.sign()?, lhs.ty().int_bits()?);
    Some([(lhs, test, rhs), (rhs, test.swapped(), lhs)].map(|(value, test, limit)| {
        let constant = constant_int(limit).map(|constant| sign.wrap(constant.into(), bits));
        let margin = constant.unwrap_or(0) + i128::from(test.is_strict()) * if test.is_less() { -1 } else { 1 };
        let test = Predicate::ordered(sign, test.is_less(), false);
        (value, Bound { test, limit: constant.is_none().then_some(limit), margin })
    }))
}

/// For `counter + flag` or `counter - flag`: the counter, whether it rises, and the flag.
fn stepped(next: Value<'_>) -> Option<(Value<'_>, bool, Value<'_>)> {
    let IntOp::Binary(BinaryOp::Add, lhs, rhs) = int_op(next)? else { return None };
    [(lhs, rhs), (rhs, lhs)].into_iter().find_map(|(counter, amount)| match int_op(amount)? {
        IntOp::Extend(sign, flag) if flag.ty().int_bits() == Some(1) => Some((counter, sign == Sign::Unsigned, flag)),
        _ => None,
    })
}
