//! Cache blocking: runs all rows of a product on one block of columns before the next, so that the part of the shared
//! operand that they read stays in the cache.

use lathe_dialects::hints::Hint;
use lathe_dialects::loops::{For, Yield};
use lathe_dialects::mem::element_stride;
use lathe_dialects::{Arith, BinaryOp, Sign};
use lathe_ir::Builder;

use super::access::Nest;
use super::body::{constant_step, constant_trips, element};
use super::pair::Pair;
use super::strips::bounds;
use super::vector::shared_operand;
use crate::PassContext;
use crate::analysis::flow::Flow;
use crate::rewrite::{Matched, Refusal};

/// As wide as the widest tile. A thousand such rows fit the second-level cache of most processors.
pub const BLOCK_BYTES: u64 = 256;
const MARK: &str = "lathe.blocks";

pub fn rewrite(rows: For, context: &mut PassContext) -> Result<String, Refusal> {
    let pair = Pair::new(rows).matched()?;
    let columns = pair.inner;
    let is_even = constant_step(columns) == Some(1) && columns.test().is_less() && columns.test().is_strict();
    let is_fixed = !bounds(columns).iter().any(|it| it.is_inside(rows.op()));
    (is_even && is_fixed && context.settings.vector_bits > 0).matched()?;
    let operand = shared_operand(rows, columns).matched()?;
    let width = BLOCK_BYTES / element_stride(element(operand).ty());
    (constant_trips(columns).is_none_or(|trips| trips > 2 * i128::from(width))
        && columns.from().ty().int_bits() >= Some(32))
    .matched()?;

    let flow = Flow::of_nest(rows.op());
    let mut nest = Nest::new(&flow).matched()?;
    let test = pair.require_exchangeable(&mut nest)?;

    // If the test fails, one block has all columns.
    let (b, [from, to, _]) = (Builder::before(rows.op()), bounds(columns));
    let passes = b.and(nest.emit(&test), pair.outer_runs(b));
    let step = b.select(passes, b.int(from.ty(), width as i64), b.int(from.ty(), -1));
    let blocks = For::create(b, from, columns.test(), to, step, &[]);
    Hint::Tuned.put_on(blocks.op());
    blocks.op().set_attr(MARK, b.ir().unit_attr());
    let b = Builder::at_end(blocks.body());
    let left = b.binary(BinaryOp::Min(Sign::Unsigned), b.sub(to, blocks.counter()), step);
    let end = b.add(blocks.counter(), left);
    columns.op().set_operands(&[blocks.counter(), end, columns.step()]);
    b.take(rows.op());
    Yield::build(b, &[]);
    Ok(format!("it runs once for each block of {width} trips of its inner loop"))
}

/// Whether a loop is the one that runs for each block.
pub fn is_block(rows: For) -> bool {
    rows.op().ancestors().find(|it| it.is::<For>()).is_some_and(|it| it.attr(MARK).is_some())
}
