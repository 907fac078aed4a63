//! What the ops of a loop's body say by themselves, without arithmetic.

use lathe_dialects::interfaces::{IntOp, constant_int, guard, int_op};
use lathe_dialects::loops::{self, Destination, For, If, Yield};
use lathe_dialects::mem::{Load, Row, Store};
use lathe_dialects::{BinaryOp, Sign};
use lathe_ir::{Block, Builder, Mapping, Op, Value};
use rustc_hash::FxHashSet;

use super::BUDGET;
use crate::analysis::memory::{anchor, may_write_any_header};
use crate::rewrite::Refusal;

/// The `loop.for`s in a loop that are inside no other loop there.
pub fn children(of: For<'_>) -> Vec<For<'_>> {
    let is_child = |op: &Op<'_>| op.ancestors().find(|&it| loops::is_loop(it)).is_some_and(|it| it == of.op());
    of.op().walk().into_iter().skip(1).filter(|op| op.is::<For>()).filter(is_child).filter_map(|op| op.cast()).collect()
}

/// Whether a loop holds no other.
pub fn is_innermost(of: For) -> bool {
    !of.op().walk().into_iter().skip(1).any(loops::is_loop)
}

/// Whether `op` only computes, reads or writes elements, or structures ops that are judged by themselves.
pub fn is_plain(op: Op) -> bool {
    op.is::<Load>()
        || op.is::<Store>()
        || op.is::<Row>()
        || op.is::<For>()
        || (op.is::<If>() && guard(op).is_none())
        || op.is::<Yield>()
        || (op.region_count() == 0 && !op.is_terminator() && op.own_effects().is_pure())
}

/// Refuses unless the order of `ops` matters only for the elements that they touch.
pub fn require_plain(ops: &[Op]) -> Result<(), Refusal> {
    let why = match ops.iter().find(|&&op| !is_plain(op)) {
        None if ops.len() <= BUDGET => return Ok(()),
        None => return Err(Refusal::because(format!("it is over the budget of {BUDGET} operations"))),
        Some(&op) if guard(op).is_some() => "it keeps a check",
        Some(op) if op.is_terminator() || op.is::<loops::Once>() => "it has an early exit",
        Some(op) if op.is::<loops::While>() => "it holds a loop that is not counted",
        Some(_) => return Err(Refusal::NoMatch),
    };
    Err(Refusal::because(why))
}

/// Whether the order of the ops in a loop matters only for the elements that they touch.
pub fn is_plain_nest(of: For) -> bool {
    require_plain(&of.op().walk()).is_ok()
}

/// Whether a `loop.if` goes on with its block if its condition is true, or if it is false, and else leaves the loop.
pub fn stays_if(op: Op) -> Option<bool> {
    let branch = op.cast::<If>().filter(|_| op.result_count() == 0)?;
    let leaves = |block: Block| match loops::destination(block.terminator()) {
        Some(Destination::NextTrip(target)) => target != op.block().parent(),
        _ => !block.terminator().is::<Yield>(),
    };
    let is_empty = |block: Block| block.first().is_some_and(|op| op.is::<Yield>());
    let (then, otherwise) = (branch.then_block(), branch.else_block());
    let continues =
        op.walk().into_iter().any(|it| loops::destination(it) == Some(Destination::NextTrip(op.block().parent())));
    [(then, otherwise, true), (otherwise, then, false)]
        .into_iter()
        .find(|it| is_empty(it.0) && leaves(it.1) && !continues)
        .map(|it| it.2)
}

/// The base and index of a load or store.
pub fn address(op: Op<'_>) -> Option<[Value<'_>; 2]> {
    let load = op.cast::<Load>().map(|it| [it.base(), it.index()]);
    load.or_else(|| op.cast::<Store>().map(|it| [it.base(), it.index()]))
}

/// What a load gives or a store takes.
pub fn element(op: Op<'_>) -> Value<'_> {
    if op.is::<Store>() { op.operand(0) } else { op.result(0) }
}

/// Whether two values are computed alike from the same values and headers.
pub fn are_alike<'ir>(a: Value<'ir>, b: Value<'ir>) -> bool {
    fn within<'ir>(depth: u32, a: Value<'ir>, b: Value<'ir>) -> bool {
        let alike = |(x, y): (Op<'ir>, Op<'ir>)| {
            let is_simple = (x.is::<Row>() && y.is::<Row>())
                || x.name() == "mem.offset"
                || matches!(int_op(a), Some(IntOp::Binary(..) | IntOp::Extend(..)));
            (is_simple && x.name() == y.name() && a.ty() == b.ty() && x.attr("stride") == y.attr("stride"))
                && x.operands().into_iter().zip(y.operands()).all(|(a, b)| within(depth - 1, a, b))
                && (!x.is::<Row>() || see_same_headers(x, y))
        };
        a == b || (depth > 0 && a.op().zip(b.op()).is_some_and(alike) && a.position() == b.position())
    }
    within(6, a, b)
}

/// Whether two ops are in a `loop` op that writes no header.
fn see_same_headers<'ir>(a: Op<'ir>, b: Op<'ir>) -> bool {
    let around = a.ancestors().take_while(|&it| loops::is_structured(it)).find(|it| it.contains(b));
    a == b || around.is_some_and(|it| !it.walk().into_iter().any(may_write_any_header))
}

/// Whether two loads or stores touch the same element whenever both run in one trip.
pub fn is_same_element<'ir>(a: Op<'ir>, b: Op<'ir>) -> bool {
    let are_same = |(x, y): ([Value<'ir>; 2], [Value<'ir>; 2])| are_alike(x[0], y[0]) && are_alike(x[1], y[1]);
    address(a).zip(address(b)).is_some_and(are_same) && element(a).ty() == element(b).ty()
}

/// Whether a loop stores to one element of a buffer and touches another.
pub fn is_tangled<'ir>(counted: For<'ir>) -> bool {
    let accesses: Vec<_> =
        counted.op().walk().into_iter().filter_map(|op| Some((op, anchor(address(op)?[0])))).collect();
    let are_rows_of_one = |a: Value<'ir>, b: Value<'ir>| {
        let [a, b] = [a, b].map(|it| it.op().and_then(|op| op.cast::<Row>()).map(|row| row.base()));
        a.is_some() && a == b
    };
    let meets = |&(store, own)| {
        accesses
            .iter()
            .any(|&(other, theirs)| (own == theirs || are_rows_of_one(own, theirs)) && !is_same_element(store, other))
    };
    accesses.iter().filter(|it| it.0.is::<Store>()).any(meets)
}

/// The step of a loop, if it is a constant that fits with room to spare.
pub fn constant_step(of: For) -> Option<i64> {
    constant_int(of.step()).filter(|step| (1..1 << 20).contains(step))
}

/// The number of trips, if the loop's operands are constants.
pub fn constant_trips(of: For) -> Option<i128> {
    let (test, bits) = (of.test(), of.from().ty().int_bits().filter(|&bits| bits <= 64)?);
    let read = |value, sign: Sign| Some(sign.wrap(constant_int(value)?.into(), bits));
    let distance = read(of.to(), test.sign()?)? - read(of.from(), test.sign()?)?;
    let room = if test.is_less() { distance } else { -distance } - i128::from(test.is_strict());
    Some((room.checked_div_euclid(read(of.step(), Sign::Unsigned)?)? + 1).max(0))
}

/// A value that starts at `first`, and moves by `step` with each trip of a loop.
#[derive(Clone, Copy)]
pub struct Induction<'ir> {
    pub first: Value<'ir>,
    pub step: Value<'ir>,
    pub rises: bool,
}

impl<'ir> Induction<'ir> {
    /// The argument of the body at `position`, if it is the counter or moves as evenly. The loop has no `continue`.
    pub fn of(counted: For<'ir>, position: usize) -> Option<Self> {
        let Some(carried) = position.checked_sub(1) else {
            return Some(Self { first: counted.from(), step: counted.step(), rises: counted.test().is_less() });
        };
        let (own, first) = (counted.body().argument(position), counted.inits()[carried]);
        let end = Some(counted.body().terminator()).filter(|it| it.is::<Yield>())?;
        let (step, rises) = match int_op(end.operand(carried))? {
            IntOp::Binary(BinaryOp::Add, a, b) if a == own || b == own => (if a == own { b } else { a }, true),
            IntOp::Binary(BinaryOp::Sub, a, b) if a == own => (b, false),
            _ => return None,
        };
        (!step.is_inside(counted.op())).then_some(Self { first, step, rises })
    }
}

/// The values inside a loop that may differ from trip to trip, at the same trips of its inner loops.
pub struct Variance<'ir>(FxHashSet<Value<'ir>>);

impl<'ir> Variance<'ir> {
    /// A load counts as fixed if its address is. What stores do to it is a matter of dependences.
    pub fn new(of: For<'ir>) -> Self {
        Self::from_seeds(of, of.body().arguments())
    }

    /// The values inside a loop that depend on `seeds`.
    pub fn from_seeds(of: For<'ir>, seeds: impl IntoIterator<Item = Value<'ir>>) -> Self {
        Self::spread(of, seeds, true)
    }

    /// What may differ from trip to trip at equal values of the inner counters.
    pub fn of_rows(of: For<'ir>) -> Self {
        Self::at_equal_counters(of, of.body().arguments())
    }

    /// What depends on `seeds` at equal values of the inner counters.
    pub fn at_equal_counters(of: For<'ir>, seeds: impl IntoIterator<Item = Value<'ir>>) -> Self {
        Self::spread(of, seeds, false)
    }

    fn spread(of: For<'ir>, seeds: impl IntoIterator<Item = Value<'ir>>, follows_counters: bool) -> Self {
        let (mut varying, mut pending) = (FxHashSet::default(), Vec::from_iter(seeds));
        while let Some(value) = pending.pop() {
            if !varying.insert(value) {
                continue;
            }
            for (user, at) in value
                .uses()
                .into_iter()
                .map(|it| (it.op, it.operand))
                .filter(|it| it.0 != of.op() && of.op().contains(it.0))
            {
                let mut carried =
                    |inner: For<'ir>, at: usize| pending.extend([inner.carried()[at], inner.op().result(at)]);
                match (user.cast::<For>(), loops::destination(user)) {
                    (Some(inner), _) if at >= 3 => carried(inner, at - 3),
                    (Some(inner), _) => {
                        pending.extend(user.results());
                        pending.extend((at != 1 && follows_counters).then(|| inner.counter()));
                        pending.extend((at != 1 && !follows_counters).then(|| inner.carried()).into_iter().flatten());
                    }
                    (_, Some(Destination::NextTrip(op) | Destination::After(op)))
                        if op == of.op() || !of.op().contains(op) => {}
                    (_, Some(Destination::NextTrip(op))) => match op.cast::<For>() {
                        Some(inner) => carried(inner, at),
                        None => pending.push(op.region(0).entry().argument(at)),
                    },
                    (_, Some(Destination::After(op))) => pending.push(op.result(at)),
                    _ if user.is::<Load>() && at > 1 => {}
                    _ => pending.extend(user.results()),
                }
            }
        }
        Self(varying)
    }

    pub fn has(&self, value: Value<'ir>) -> bool {
        self.0.contains(&value)
    }

    pub fn has_any(&self, values: &[Value<'ir>]) -> bool {
        values.iter().any(|&value| self.has(value))
    }
}

/// The ops inside `within` that `value` is computed by, each after those that it uses. `None` if that takes the result of
/// an op with regions. Arguments of blocks are left to the caller.
pub fn slice<'ir>(values: &[Value<'ir>], within: Op<'ir>) -> Option<Vec<Op<'ir>>> {
    fn visit<'ir>(
        value: Value<'ir>,
        within: Op<'ir>,
        seen: &mut FxHashSet<Op<'ir>>,
        ops: &mut Vec<Op<'ir>>,
    ) -> Option<()> {
        if let Some(op) = value.op().filter(|&op| within.contains(op) && seen.insert(op)) {
            (op.region_count() == 0).then_some(())?;
            let operands = address(op).map_or_else(|| op.operands(), Vec::from);
            operands.into_iter().try_for_each(|operand| visit(operand, within, seen, ops))?;
            ops.push(op);
        }
        Some(())
    }
    let (mut seen, mut ops) = (FxHashSet::default(), Vec::new());
    values.iter().try_for_each(|&value| visit(value, within, &mut seen, &mut ops))?;
    Some(ops)
}

/// Copies the ops of a slice. Loads lose their extents, which are no part of it.
pub fn copy_all<'ir>(b: Builder<'ir>, ops: &[Op<'ir>], mapping: &mut Mapping<'ir>) {
    for &op in ops {
        let copy = b.copy(op, mapping);
        if op.is::<Load>() {
            copy.set_operands(&copy.operands()[..2]);
        }
    }
}
