//! Skips the trips of a search in which nothing is found.
//!
//! In `if a[j] > best { best = a[j]; at = j }` few trips act, but each waits for the one before. A trip that does not act
//! changes nothing, so lanes can try a whole strip against the state at its start. Only a strip in which some lane
//! would act runs as it was, and nothing that the lanes computed is kept.

use lathe_dialects::hints::Hint;
use lathe_dialects::interfaces::{IntOp, int_op};
use lathe_dialects::loops::{For, If, Yield, types_of};
use lathe_dialects::mem::{Load, Store};
use lathe_dialects::vector::Lanes;
use lathe_dialects::{Arith, BinaryOp, Predicate};
use lathe_ir::{Builder, Op, Value};

use super::cost;
use super::emit::{Emitter, Stage};
use super::plan::{self, Reach, Reaches};
use super::shape::Shape;
use super::values::Strip;
use crate::analysis::flow::Flow;
use crate::nest::access::Nest;
use crate::nest::body::{Variance, address, constant_trips, is_innermost, is_plain_nest, is_same_element};
use crate::nest::reduction::reduction;
use crate::nest::strips::Strips;
use crate::rewrite::{Matched, Refusal};
use crate::simplify::edit::body_ops;
use crate::{PassContext, Settings};

const WIDTH: usize = 16;
/// In random data, the strip with number `n` finds something with a chance of `1 / n`.
const LEAST_TRIPS: i64 = 4 * WIDTH as i64;

pub fn rewrite(counted: For, context: &mut PassContext) -> Result<String, Refusal> {
    let (settings, positions, ops) = (context.settings, Strips::positions(counted), counted.op().walk());
    let stores: Vec<_> = ops.iter().copied().filter(|op| op.is::<Store>()).collect();
    let is_long = constant_trips(counted).is_none_or(|trips| trips >= LEAST_TRIPS.into());
    // LLVM has a better way with a mere minimum of integers.
    let is_search = positions.iter().any(|&at| reduction(counted, at).is_none())
        || (!stores.is_empty() && stores.iter().all(|it| it.block() != counted.body()));
    (is_search && is_long && settings.vector_bits > 0 && is_innermost(counted) && is_plain_nest(counted)).matched()?;
    let carried: Vec<_> = positions.iter().map(|&at| counted.carried()[at]).collect();
    let shape = Shape::searching(counted).ok().matched()?;
    let is_held = |load: &Op<'_>| {
        let is_fixed = address(*load).is_some_and(|it| !shape.varying.has_any(&it));
        load.is::<Load>() && is_fixed && stores.iter().any(|&store| is_same_element(store, *load))
    };
    let held = ops.iter().filter(|it| is_held(it)).map(|it| it.result(0));
    let state = Variance::from_seeds(counted, carried.iter().copied().chain(held));
    let is_rare = |store: &Op<'_>| {
        let around = || store.ancestors().take_while(|&it| it != counted.op()).map(|it| it.operand(0));
        around().all(|it| shape.varying.has(it)) && around().any(|it| is_record(it, &state))
    };
    let end = counted.body().terminator();
    let mut updates = positions.iter().zip(&carried).map(|(&at, &own)| (end.operand(at), own));
    (updates
        .all(|(next, own)| own.ty().bits().is_some() && !own.ty().is_pointer() && rarely_differs(next, own, &state))
        && stores.iter().all(is_rare))
    .matched()?;
    super::require_exact_floats(&shape, settings)?;

    let flow = Flow::of_nest(counted.op());
    let mut nest = Nest::new(&flow).matched()?;
    let mut reaches = plan::reaches(&mut nest, &shape);
    reaches.extend(stores.iter().map(|&store| (store, Reach::Withheld)));
    // What is known of the state holds only in the trip that has it.
    let is_fit = |(&op, reach): (&Op<'_>, &Reach)| match reach {
        Reach::Strided(_) => address(op).is_some_and(|it| !state.has_any(&it)),
        _ => matches!(reach, Reach::Shared | Reach::Withheld),
    };
    // A search that climbs for long runs its trips twice, so trying them must be cheap.
    let is_cheap = cost::in_lanes(&shape, &reaches, settings) <= 0.4 * cost::as_it_is(&mut nest, counted, settings);
    (is_cheap && reaches.iter().all(is_fit)).matched()?;
    let test = plan::keep_in_bounds(&mut nest, &shape, &mut reaches, settings)?;
    emit(&shape, &reaches, nest.emit(&test), settings);
    Ok(format!("{WIDTH} trips at a time are tried in vector lanes, and skipped if none of them acts"))
}

/// Whether `condition` asks for something to be beyond what the state holds.
fn is_record<'ir>(condition: Value<'ir>, state: &Variance<'ir>) -> bool {
    let is_ordered = match int_op(condition) {
        Some(IntOp::Compare(predicate, ..)) => predicate.sign().is_some(),
        Some(IntOp::Binary(BinaryOp::And, a, b) | IntOp::Select(a, b, _)) => is_record(a, state) || is_record(b, state),
        _ => condition.op().is_some_and(|op| op.name() == "arith.cmpf" || op.is::<If>()),
    };
    is_ordered && state.has(condition)
}

/// Whether `next` is `own` unless there is a new record.
fn rarely_differs<'ir>(next: Value<'ir>, own: Value<'ir>, state: &Variance<'ir>) -> bool {
    let Some(op) = next.op() else { return next == own };
    let sides = match (op.cast::<If>(), int_op(next)) {
        (_, Some(IntOp::Binary(BinaryOp::Min(_) | BinaryOp::Max(_), a, b))) => return a == own || b == own,
        (Some(branch), _) if let Some(sides) = branch.yielded(next.position()) => sides,
        _ if op.name() == "arith.select" => [op.operand(1), op.operand(2)],
        _ => return false,
    };
    (sides.contains(&own) && is_record(op.operand(0), state)) || sides.iter().all(|&it| rarely_differs(it, own, state))
}

fn emit<'ir>(shape: &Shape<'ir>, reaches: &Reaches<'ir>, passes: Value<'ir>, settings: &Settings) {
    let (counted, b) = (shape.counted, Builder::before(shape.counted.op()));
    let mut strips = Strips::new(counted, passes);
    strips.count = b.select(b.compare_with(Predicate::Uge, strips.count, LEAST_TRIPS), strips.count, strips.done);
    let new = strips.add_loop(WIDTH, strips.whole_strips(WIDTH), false);
    let b = Builder::at_end(new.body());
    let stage =
        Stage { width: WIDTH, is_reversed: false, overlaps: false, divides_as_floats: settings.exact_float_vectors };
    let mut emitter = Emitter::new(Strip::new(shape, stage, new, b, new.counter()), reaches, new);
    emitter.ops(&shape.ops, None);
    let mut acts = emitter.withheld;
    for at in Strips::positions(counted) {
        let [old, next] = [counted.carried()[at], counted.body().terminator().operand(at)].map(|it| {
            let vector = emitter.strip.vector(it);
            let bits = it.ty().float_bits().map(|bits| b.ir().int_type(bits).vector(WIDTH));
            bits.map_or(vector, |ty| b.value("arith.bitcast", &[vector], ty))
        });
        acts.push(b.compare(Predicate::Ne, old, next));
    }
    let acts = acts.into_iter().map(|it| b.freeze(it)).reduce(|x, y| b.or(x, y)).expect("a search has a result");
    let choice = If::create(b, b.any(acts), &types_of(&new.carried()));
    Yield::build(b, &choice.op().results());
    Yield::build(Builder::at_end(choice.else_block()), &new.carried());

    let (b, ty) = (Builder::at_end(choice.then_block()), new.counter().ty());
    let last = b.binary_with(BinaryOp::Add, new.counter(), WIDTH as i64);
    let each = For::create(b, new.counter(), Predicate::Ult, last, b.int(ty, 1), &new.carried());
    Hint::Tuned.put_on(each.op());
    Yield::build(b, &each.op().results());
    let b = Builder::at_end(each.body());
    let mut mapping = Strips::enter(counted, b, each.counter(), &each.carried());
    body_ops(counted.body()).into_iter().for_each(|op| _ = b.copy(op, &mut mapping));
    Yield::build(b, &Strips::leave(counted, &mapping));
    strips.finish();
}
