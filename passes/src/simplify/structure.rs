//! Simplifications of `loop` ops. Each says whether it changed anything.

use lathe_dialects::arith::promises_no_wrap;
use lathe_dialects::hints::Hint;
use lathe_dialects::interfaces::constant_int;
use lathe_dialects::loops::{self, Destination, For, If, Once, While, Yield};
use lathe_dialects::{Arith, Sign};
use lathe_ir::{Builder, Op, Value};

use super::edit::{Exit, abandon_results, body_ops, dissolve, erase_after, exits_in, redirect, target, with_results};
use super::fold::{compare, is_cheap, is_speculatable};
use super::tail_exits::turn_into_else;
use crate::rewrite::replace_all;

/// The most ops, and the most results, of a `loop.if` that becomes selections.
const MOST_SPECULATED: usize = 4;

/// What is best done before the ops inside are visited.
pub fn reshape_outside_in(op: Op) -> bool {
    if let Some(op) = op.cast::<If>() { flatten_leaving(op) } else { op.cast::<For>().is_some_and(remove_short_loop) }
}

/// What needs the ops inside to be simple already.
pub fn reshape_inside_out(op: Op) -> bool {
    if let Some(op) = op.cast::<If>() {
        return flatten_leaving(op) || share_results(op) || speculate(op);
    }
    let mut exits = exits_in(op);
    exits.retain(|&(_, to)| target(to) == op);
    let body = op.region(0).entry();
    let natural = if op.is::<Once>() { Destination::After(op) } else { Destination::NextTrip(op) };
    let end = body.terminator();
    let has_early_exit = exits.iter().any(|&(exit, to)| exit != end && to == natural);
    if op.is::<Once>() && !has_early_exit {
        dissolve(op, body);
    } else if op.is::<While>() && exits.iter().all(|&(_, to)| to != natural) {
        run_once(op, &op.operands());
    } else if !end.is::<Yield>() && exits.contains(&(end, natural)) {
        redirect(end, natural);
    } else {
        return has_early_exit && turn_into_else(body, natural) || forward_unchanged(op, &exits);
    }
    true
}

/// Moves the other side out of a `loop.if` with a side that leaves.
fn flatten_leaving(op: If) -> bool {
    let sides = [op.then_block(), op.else_block()];
    let stays = match sides.map(|side| side.terminator().is::<Yield>()) {
        [true, true] => return false,
        [true, false] => sides[0],
        [false, _] => sides[1],
    };
    let end = stays.terminator();
    if end.is::<Yield>() && stays.first() == Some(end) && op.result_count() == 0 {
        return false;
    }
    let (behind, to) = (Builder::after(op.op()), loops::destination(end));
    body_ops(stays).into_iter().for_each(|inner| behind.take(inner));
    if end.is::<Yield>() {
        replace_all(&op.results(), &end.operands());
        end.set_operands(&[]);
    } else {
        behind.take(end);
        Yield::build(Builder::at_end(stays), &[]);
        erase_after(end);
        abandon_results(op.op());
        to.into_iter().for_each(|to| redirect(end, to));
    }
    with_results(op.op(), &[], []);
    true
}

/// Replaces the results that both sides compute in the same way.
fn share_results(op: If) -> bool {
    let mut changed = false;
    for result in op.results().into_iter().filter(|result| result.is_used()) {
        let yielded = [op.then_block(), op.else_block()].map(|side| side.terminator().operand(result.position()));
        if let [Some(first), Some(second)] = yielded.map(Value::op)
            && first.block() == op.then_block()
            && first.result_count() == 1
            && is_speculatable(first)
            && !promises_no_wrap(first)
            && first.is_equivalent(second)
        {
            first.move_before(op.op());
        } else if yielded[0] != yielded[1] {
            continue;
        }
        result.replace_uses(yielded[0]);
        changed = true;
    }
    changed
}

/// Runs both sides of a cheap `loop.if`, and selects its results.
fn speculate(op: If) -> bool {
    let sides = [op.then_block(), op.else_block()];
    let used: Vec<_> = op.results().into_iter().filter(|result| result.is_used()).collect();
    let is_scalar = |value: &Value| value.ty().element().bits().is_some();
    if !(1..=MOST_SPECULATED).contains(&used.len()) || !used.iter().all(is_scalar) || Hint::Likely.is_on(op.op()) {
        return false;
    }
    let ops = sides.map(body_ops).concat();
    if ops.len() > MOST_SPECULATED || !ops.iter().all(|&inner| is_cheap(inner) && !promises_no_wrap(inner)) {
        return false;
    }
    ops.into_iter().for_each(|inner| inner.move_before(op.op()));
    for result in used {
        let [then, otherwise] = sides.map(|side| side.terminator().operand(result.position()));
        result.replace_uses(Builder::before(op.op()).select(op.condition(), then, otherwise));
    }
    op.erase();
    true
}

/// Removes a `loop.for` that has no trip, or just one.
fn remove_short_loop(op: For) -> bool {
    let (test, inits) = (op.test(), op.inits());
    let trips = || {
        if op.from() == op.to() {
            return Some(u8::from(!test.is_strict()));
        }
        let (from, to, bits) = (constant_int(op.from())?, constant_int(op.to())?, op.from().ty().int_bits()?);
        if !compare(test, from, to, bits) {
            return Some(0);
        }
        let [from, to] = [from, to].map(|end| test.sign().map(|sign| sign.wrap(end.into(), bits)));
        let reach = (to? - from?).abs() - i128::from(test.is_strict());
        (reach < Sign::Unsigned.wrap(constant_int(op.step())?.into(), bits)).then_some(1)
    };
    match trips() {
        None => return false,
        Some(0) => op.replace(&inits),
        Some(_) => run_once(op.op(), &[vec![op.from()], inits].concat()),
    }
    true
}

/// Replaces a loop by a `loop.block` that runs its body once, on `arguments`.
fn run_once<'ir>(op: Op<'ir>, arguments: &[Value<'ir>]) {
    let (body, exits) = (op.region(0).entry(), exits_in(op));
    let once = Once::create(Builder::before(op), &op.result_types());
    replace_all(&body.arguments(), arguments);
    body.ops().into_iter().for_each(|inner| inner.move_to_end(once.body()));
    for (exit, _) in exits.into_iter().filter(|&(_, to)| target(to) == op) {
        redirect(exit, Destination::After(once.op()));
    }
    op.replace(&once.results());
}

/// Replaces the carried values that no trip changes, and the results that all exits agree on.
fn forward_unchanged<'ir>(op: Op<'ir>, exits: &[Exit<'ir>]) -> bool {
    let passed = |wanted: Destination<'ir>, at: usize| {
        exits.iter().filter(move |&&(_, to)| to == wanted).map(move |(exit, _)| exit.operand(at))
    };
    let (inits, arguments) = (loops::inits(op), op.region(0).entry().arguments());
    let mut changed = false;
    for (at, (&init, &carried)) in inits.iter().zip(&arguments[arguments.len() - inits.len()..]).enumerate() {
        if carried.is_used() && passed(Destination::NextTrip(op), at).all(|next| next == carried || next == init) {
            carried.replace_uses(init);
            changed = true;
        }
    }
    for (at, result) in op.results().into_iter().enumerate().filter(|(_, result)| result.is_used()) {
        let mut given: Vec<_> = passed(Destination::After(op), at).collect();
        if op.is::<For>() {
            given.extend(passed(Destination::NextTrip(op), at).chain([inits[at]]));
        }
        given.dedup();
        if let [only] = given[..]
            && !only.is_inside(op)
        {
            result.replace_uses(only);
        }
    }
    changed
}
