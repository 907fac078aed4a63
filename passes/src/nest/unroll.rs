//! Writes out an inner loop with a few constant trips, so that its tables fold and the loop around it is innermost.

use crate::structured::Difference;
use lathe_dialects::Arith;
use lathe_dialects::hints::Hint;
use lathe_dialects::loops::{self, For};
use lathe_dialects::mem::Load;
use lathe_ir::{Builder, Op};

use super::body::{Variance, children, constant_trips, copy_all, is_innermost, is_plain_nest};
use super::strips::{Strips, trip_type};
use crate::PassContext;
use crate::rewrite::{Matched, Refusal};
use crate::simplify::edit::body_ops;

const MOST_TRIPS: i128 = 9;
const MOST_OPS: i128 = 320;

pub fn rewrite(counted: For, context: &mut PassContext) -> Result<String, Refusal> {
    let trips = constant_trips(counted).filter(|&trips| trips <= MOST_TRIPS).matched()?;
    let is_inner = counted.op().ancestors().any(loops::is_loop);
    (is_inner
        && trips * counted.op().walk().len() as i128 <= MOST_OPS
        && is_innermost(counted)
        && is_plain_nest(counted))
    .matched()?;
    // Trips that fill a register by themselves make better vectors than those of the loop around them would.
    let fills_register = |op: Op| {
        let bits = op.cast::<Load>().and_then(|load| load.value().ty().int_bits());
        bits.is_some_and(|bits| trips * i128::from(bits) >= context.settings.vector_bits.max(256).into())
    };
    let around = counted.op().parent().and_then(|it| it.cast::<For>()).filter(|&it| children(it).len() == 1);
    let is_contiguous = |op: Op| {
        fills_register(op)
            && Difference::new(op.operand(1), counted.counter()).leaves().is_some_and(|it| {
                !Variance::new(counted).has_any(&it)
                    && it.iter().any(|&it| around.is_some_and(|around| it == around.counter()))
            })
    };
    let is_sliding = |op: Op| {
        around.is_some_and(|around| {
            Difference::new(op.operand(1), around.counter()).leaves().is_some_and(|it| !it.contains(&around.counter()))
        })
    };
    if let Some(around) =
        around.filter(|_| counted.body().ops().into_iter().any(|op| is_contiguous(op) && !is_sliding(op)))
    {
        Hint::Tuned.put_on(around.op());
    }
    write_out(counted, trips as i64);
    Ok(format!("its {trips} trips are written out"))
}

/// Replaces a plain loop by `trips` copies of its body.
pub fn write_out(counted: For, trips: i64) {
    let (b, ops) = (Builder::before(counted.op()), body_ops(counted.body()));
    let enter = |trip, state: &[_]| Strips::enter(counted, b, b.int(trip_type(counted), trip), state);
    let first = Strips::positions(counted).into_iter().map(|at| counted.inits()[at]).collect();
    let state = (0..trips).fold(first, |state: Vec<_>, trip| {
        let mut mapping = enter(trip, &state);
        copy_all(b, &ops, &mut mapping);
        Strips::leave(counted, &mapping)
    });
    counted.op().replace(&enter(trips, &state).get_all(&counted.carried()));
}
