//! Writes out an inner loop with a few constant trips, so that its tables fold and the loop around it is innermost.

use lathe_dialects::Arith;
use lathe_dialects::check::Bounds;
use lathe_dialects::hints::Hint;
use lathe_dialects::interfaces::{constant_int, guard};
use lathe_dialects::loops::{self, Destination, For, Once, While};
use lathe_dialects::mem::{Constant, Load, Row};
use lathe_ir::{Builder, Mapping, Op, Value};

use super::body::{Induction, Variance, children, constant_trips, is_innermost, is_plain};
use super::strips::{advance, bounds};
use crate::analysis::memory::anchor;
use crate::rewrite::{Matched, Refusal, replace_all};
use crate::simplify::edit::{dissolve, exits_in, redirect, target};
use crate::simplify::simplify;
use crate::structured::Difference;
use crate::{PassContext, Settings};

const MOST_TRIPS: i128 = 9;
const MOST_OPS: i128 = 320;

/// Ahead of check elimination, which knows nothing of what a table holds, and scans no rows of rows.
pub fn lookups<'ir>(counted: For<'ir>, context: &mut PassContext) -> Result<String, Refusal> {
    constant_trips(counted).filter(|&trips| trips <= MOST_TRIPS).matched()?;
    let (ops, source) = (counted.op().walk(), |pointer| anchor(pointer).op());
    let is_table =
        |op: &&Op<'ir>| op.cast::<Load>().and_then(|it| source(it.base())).is_some_and(|it| it.is::<Constant>());
    let entries = Variance::from_seeds(counted, ops.iter().filter(is_table).map(|op| op.result(0)));
    let is_lookup = |op: &Op<'ir>| match op.cast::<Row>().and_then(|it| source(it.base())) {
        Some(outer) if outer.is::<Row>() && counted.op().contains(outer) => true,
        _ => op.is::<Bounds>() && entries.has(op.operand(0)),
    };
    ops.iter().any(is_lookup).matched()?;
    // The checks are still to go.
    unroll(counted, 2 * MOST_OPS, context)
}

pub fn rewrite(counted: For, context: &mut PassContext) -> Result<String, Refusal> {
    unroll(counted, MOST_OPS, context)
}

fn unroll<'ir>(counted: For<'ir>, most_ops: i128, context: &mut PassContext) -> Result<String, Refusal> {
    let trips = constant_trips(counted).filter(|&trips| trips <= MOST_TRIPS).matched()?;
    let (op, ops, inner) = (counted.op(), counted.op().walk(), children(counted));
    let holder = op.ancestors().find(|&it| loops::is_loop(it)).matched()?;
    // The loops of a triangle are constant once the one around them is written out.
    let is_known = |value: Value<'ir>| {
        Difference::new(value, counted.counter())
            .leaves()
            .is_some_and(|it| it.iter().all(|&it| it == counted.counter()))
    };
    let is_small = |value| constant_int(value).is_none_or(|it| it.unsigned_abs() <= MOST_TRIPS as u64);
    let is_triangle = |it: &For<'ir>| {
        is_innermost(*it)
            && constant_trips(*it).is_none()
            && bounds(*it).into_iter().all(|it| is_known(it) && is_small(it))
    };
    let size = trips * ops.len() as i128 * if inner.is_empty() { 1 } else { 2 };
    let is_inside = |&it: &Op<'ir>| {
        is_plain(it)
            || it.is::<Once>()
            || guard(it).is_some()
            || loops::destination(it).is_some_and(|to| to != Destination::After(op) && op.contains(target(to)))
    };
    (size <= most_ops
        && inner.iter().all(is_triangle)
        && ops.iter().all(is_inside)
        && !ops.iter().any(|it| it.is::<While>()))
    .matched()?;
    let around = op.parent().and_then(|it| it.cast::<For>()).filter(|&it| children(it).len() == 1);
    if let Some(around) = around.filter(|&around| fills_register(counted, around, trips, context.settings)) {
        Hint::Tuned.put_on(around.op());
    }
    let (before, after) = (op.previous(), op.next());
    let block = op.block();
    write_out(counted, trips as i64);
    if !inner.is_empty() {
        let copies = std::iter::successors(before.map_or(block.first(), Op::next), |op| op.next())
            .take_while(|&it| Some(it) != after);
        let copies: Vec<_> = copies.flat_map(Op::walk).filter(|op| op.is::<For>()).collect();
        simplify(holder);
        copies.into_iter().filter(|op| !op.is_erased()).filter_map(Op::cast).for_each(|it| _ = rewrite(it, context));
    }
    Ok(format!("its {trips} trips are written out"))
}

/// Whether each trip of `around` reads a register's worth of integers of its own in `inner`. Those make better vectors
/// than the trips of `around` would.
fn fills_register<'ir>(inner: For<'ir>, around: For<'ir>, trips: i128, settings: &Settings) -> bool {
    let (moving, least) = (Variance::new(inner), i128::from(settings.vector_bits.max(256)));
    inner.body().ops().into_iter().filter_map(|op| op.cast::<Load>()).any(|load| {
        let without = |counter| Difference::new(load.index(), counter).leaves().unwrap_or_default();
        let (start, rest) = (without(inner.counter()), without(around.counter()));
        let is_own_run = !moving.has_any(&start) && [start, rest].iter().all(|it| it.contains(&around.counter()));
        is_own_run && load.value().ty().int_bits().is_some_and(|bits| trips * i128::from(bits) >= least)
    })
}

/// Each trip becomes a `loop.block`, which is a level as the loop was, and which a `continue` leaves.
fn write_out(counted: For, trips: i64) {
    let (b, counter) = (Builder::before(counted.op()), Induction::of(counted, 0).expect("a counter is an induction"));
    let results = (0..trips).fold(counted.inits(), |carried, trip| {
        let copy = b.copy(counted.op(), &mut Mapping::default());
        let (body, exits, block) = (copy.region(0).entry(), exits_in(copy), Once::create(b, &copy.result_types()));
        let counter = advance(Builder::before(copy), counter, Builder::before(copy).int(counted.from().ty(), trip));
        replace_all(&body.arguments(), &[vec![counter], carried].concat());
        body.ops().into_iter().for_each(|op| op.move_to_end(block.body()));
        for (exit, _) in exits.into_iter().filter(|exit| exit.1 == Destination::NextTrip(copy)) {
            redirect(exit, Destination::After(block.op()));
        }
        copy.erase();
        let end = block.body().terminator();
        let results = end.operands();
        if exits_in(block.op()).iter().any(|exit| exit.0 != end && exit.1 == Destination::After(block.op())) {
            return block.op().results();
        }
        dissolve(block.op(), block.body());
        results
    });
    counted.op().replace(&results);
}
