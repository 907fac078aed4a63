//! Writes out an inner loop with a few constant trips, so that its tables fold and the loop around it is innermost.

use lathe_dialects::Arith;
use lathe_dialects::loops::{self, For};
use lathe_ir::Builder;

use super::body::{constant_trips, copy_all, is_innermost, is_plain_nest};
use super::strips::{Strips, trip_type};
use crate::PassContext;
use crate::rewrite::{Matched, Refusal};
use crate::simplify::edit::body_ops;

const MOST_TRIPS: i128 = 9;
const MOST_OPS: i128 = 320;

pub fn rewrite(counted: For, _: &mut PassContext) -> Result<String, Refusal> {
    let trips = constant_trips(counted).filter(|&trips| trips <= MOST_TRIPS).matched()?;
    let is_inner = counted.op().ancestors().any(loops::is_loop);
    (is_inner
        && trips * counted.op().walk().len() as i128 <= MOST_OPS
        && is_innermost(counted)
        && is_plain_nest(counted))
    .matched()?;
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
