//! Transforms of loop nests that cannot panic, print or call, and so may be reordered as their dependences allow.
//!
//! No transform changes the operands of a float operation, so results keep their bits. All but `flatten` and
//! `reciprocal` are patterns on a `loop.for` that analyse that loop alone. Where a transform rests on a test, the loop as
//! it was does the work that the new one leaves: the last few trips, or all of them if the test fails. Lanes and jammed
//! rows may keep checks, and give way to it in the same manner.

mod access;
mod block;
mod body;
mod border;
mod copy;
mod dependence;
mod elimination;
mod flatten;
mod forward;
mod hoist;
mod interchange;
mod jam;
mod narrow;
mod pair;
mod peel;
mod pivot;
mod promote;
mod rebase;
mod reciprocal;
mod reduction;
mod ring;
mod specialize;
mod strips;
mod table;
mod unroll;
mod vector;

use lathe_dialects::hints::Hint;
use lathe_dialects::loops::For;
use lathe_ir::Op;

use crate::rewrite::Refusal;
use crate::simplify::simplify;
use crate::{Pass, PassContext, Remark, Run};
pub use flatten::flatten_branches;
pub use reciprocal::divide_by_reciprocals;

/// Rewrites a loop and says what it did, or refuses and changes nothing.
type Rewrite = fn(For, &mut PassContext) -> Result<String, Refusal>;

/// The most ops of a nest that is transformed.
const BUDGET: usize = 600;
/// A function gets no further pattern once it has this many times the ops that it started with, and so many more.
const GROWTH: (usize, usize) = (12, 4000);

enum Order {
    OuterFirst,
    InnerFirst,
}

macro_rules! transforms {
    ($($pass:literal, $summary:literal, $name:literal, $order:ident, $rewrite:path;)*) => {
        /// The passes, in the order in which a build runs them.
        pub const PASSES: &[Pass] = &[$(Pass {
            name: $pass,
            summary: $summary,
            run: Run::Function(|function, context| apply(function, $name, Order::$order, $rewrite, context)),
        }),*];
    };
}

transforms! {
    "hoist-divisions", "Divide once what a loop does not change", "hoist", InnerFirst, hoist::divisions;
    "hoist-limits", "Load once what a loop compares its counter with", "hoist", InnerFirst, hoist::limits;
    "specialize-loops", "Copy a nest for the small values of an inner trip count", "specialize", OuterFirst, specialize::rewrite;
    "unroll-loops", "Write out inner loops with a few constant trips", "unroll", InnerFirst, unroll::rewrite;
    "rebase-loops", "Count from 0 in an inner loop that walks one row after the other", "rebase", OuterFirst, rebase::rewrite;
    "peel-loops", "Write out a first trip that a table treats apart", "peel", OuterFirst, peel::rewrite;
    "split-borders", "Split off the trips in which a clamp, `%` or test acts", "split", OuterFirst, border::rewrite;
    "interchange-loops", "Exchange two loops for locality or reuse", "interchange", OuterFirst, interchange::rewrite;
    "block-loops", "Run a product on blocks of columns that fit the cache", "block", OuterFirst, block::rewrite;
    "tabulate-loops", "Compute once what the outer loop does not change", "tabulate", OuterFirst, table::rewrite;
    "split-pivots", "Split a loop at the one element that it reads throughout and writes", "pivot", InnerFirst, pivot::rewrite;
    "copy-loops", "Turn loops that move elements into `mem.copy`", "copy", InnerFirst, copy::rewrite;
    "narrow-integers", "Compute in 16 bits where the ranges allow", "narrow", InnerFirst, narrow::rewrite;
    "tile-loops", "Keep a tile of results in vector registers", "tile", OuterFirst, vector::tile;
    "skew-loops", "Fill a table whose cells depend on their neighbours along a wavefront", "wavefront", OuterFirst, vector::wave::rewrite;
    "vectorize-nests", "Run the trips of an outer loop in vector lanes", "vectorize", OuterFirst, vector::outer;
    "promote-accumulators", "Keep an element that a loop updates in a register", "promote", InnerFirst, promote::rewrite;
    "jam-loops", "Run several trips of an outer loop together, skewed if need be", "jam", OuterFirst, jam::rewrite;
    "cut-rings", "Run a loop over a ring buffer from one wrap to the next", "ring", OuterFirst, ring::rewrite;
    "skip-trips", "Try the trips of a search in vector lanes, and skip those that find nothing", "skip", OuterFirst, vector::skip::rewrite;
    "vectorize-loops", "Run the trips of an innermost loop in vector lanes", "vectorize", OuterFirst, vector::innermost;
    "forward-elements", "Hand an element from one trip to the next in a register", "forward", InnerFirst, forward::rewrite;
}

/// The one transform that goes ahead of check elimination.
pub fn unroll_lookups(function: Op, context: &mut PassContext) {
    apply(function, "unroll", Order::InnerFirst, unroll::lookups, context)
}

fn apply(function: Op, name: &'static str, order: Order, rewrite: Rewrite, context: &mut PassContext) {
    let mut loops = function.walk();
    let size = loops.len();
    loops.retain(|op| op.is::<For>());
    if loops.is_empty() || !is_within_budget(function, size, &loops, context) {
        return;
    }
    if let Order::InnerFirst = order {
        loops.reverse();
    }
    let mut changed = false;
    for op in loops {
        if op.is_erased() || Hint::Fallback.is_on(op) || Hint::Tuned.is_on(op) {
            continue;
        }
        let (place, counted) = (op.location().place(), op.cast::<For>().expect("only `loop.for`s are listed"));
        let (applied, detail) = match rewrite(counted, context) {
            Ok(detail) => (true, detail),
            // What is left of a transformed nest needs no excuse.
            Err(Refusal::Because(reason)) if !op.ancestors().any(|it| Hint::Tuned.is_on(it)) => {
                (false, reason.into_owned())
            }
            Err(_) => continue,
        };
        changed |= applied;
        context.remarks.push(Remark::Loop { place, transform: name, applied, detail });
    }
    if changed {
        promote::promote_marked(function);
        simplify(function);
    }
}

/// Offers each op to `rewrite`, which returns the loop that it has changed.
fn rewrite_ops<'ir>(
    function: Op<'ir>,
    [name, detail]: [&'static str; 2],
    context: &mut PassContext,
    rewrite: impl Fn(Op<'ir>) -> Option<Op<'ir>>,
) {
    let before = context.remarks.len();
    let changed = function.walk().into_iter().filter(|op| !op.is_erased()).filter_map(rewrite);
    context.remarks.extend(changed.map(|around| Remark::applied(around, name, detail)));
    if context.remarks.len() > before {
        simplify(function);
    }
}

fn is_within_budget(function: Op, size: usize, loops: &[Op], context: &mut PassContext) -> bool {
    let name = function.symbol().unwrap_or_default().to_owned();
    let allowance = context.allowances.entry(name).or_insert(GROWTH.0 * size + GROWTH.1);
    if (1..size).contains(allowance) {
        let reason = format!("its function has grown past its budget of {allowance} operations");
        let open = loops.iter().filter(|&&op| !Hint::Fallback.is_on(op) && !Hint::Tuned.is_on(op));
        context.remarks.extend(open.map(|&op| Remark::refused(op, "transform", reason.clone())));
        *allowance = 0;
    }
    *allowance > 0
}
