//! Moves what no trip changes in front of its loop, where it can be the bound of a reordered nest or of a border.
//! `simplify` leaves these ops, since they may trap.

use lathe_dialects::interfaces::{IntOp, int_op};
use lathe_dialects::loops::{For, If, Yield};
use lathe_dialects::mem::Load;
use lathe_dialects::{Arith, BinaryOp, Sign};
use lathe_ir::{Builder, Mapping, Op, Value};

use super::access::Nest;
use super::body::{Variance, copy_all, is_innermost, is_plain_nest, slice};
use crate::PassContext;
use crate::analysis::flow::Flow;
use crate::rewrite::{Matched, Refusal};

pub fn divisions(counted: For, _: &mut PassContext) -> Result<String, Refusal> {
    let is_fixed = |op: &Op| {
        let is_division = |it| {
            matches!(int_op(it), Some(IntOp::Binary(BinaryOp::Div(Sign::Unsigned) | BinaryOp::Rem(Sign::Unsigned), ..)))
        };
        op.operand_count() == 2
            && op.results().into_iter().any(is_division)
            && !op.operands().iter().any(|it| it.is_inside(counted.op()))
    };
    let divisions: Vec<_> = counted.body().ops().into_iter().filter(is_fixed).collect();
    (!divisions.is_empty()).matched()?;
    for op in divisions {
        // Where the division ran, its divisor was not 0. Elsewhere any other will do.
        let b = Builder::before(counted.op());
        op.set_operand(1, b.binary_with(BinaryOp::Max(Sign::Unsigned), b.freeze(op.operand(1)), 1));
        b.take(op);
    }
    Ok("a division that it repeated is done once, before it".to_owned())
}

/// The `weights[item]` of `if weights[item] > room`.
pub fn limits<'ir>(counted: For<'ir>, _: &mut PassContext) -> Result<String, Refusal> {
    let compares = counted.counter().users().into_iter().filter(|op| op.name() == "arith.cmpi");
    let widened = |it: Value<'ir>| if let Some(IntOp::Extend(_, narrow)) = int_op(it) { narrow } else { it };
    let mut loads = compares.flat_map(Op::operands).filter_map(|it| widened(it).op()?.cast::<Load>());
    let load = loads.find(|it| it.op().block() == counted.body()).matched()?;
    (is_innermost(counted) && is_plain_nest(counted) && !Variance::new(counted).has(load.value())).matched()?;
    let ops = slice(&[load.value()], counted.op()).matched()?;
    let flow = Flow::of_nest(counted.op());
    let mut nest = Nest::new(&flow).matched()?;
    let accesses = nest.accesses(counted);
    accesses.iter().filter(|it| ops.contains(&it.op)).all(|it| nest.is_never_written(it, counted)).matched()?;

    let (b, ty, mut mapping) = (Builder::before(counted.op()), load.value().ty(), Mapping::default());
    let runs = If::create(b, b.compare(counted.test(), counted.from(), counted.to()), &[ty]);
    let (first, otherwise) = (Builder::at_end(runs.then_block()), Builder::at_end(runs.else_block()));
    copy_all(first, &ops, &mut mapping);
    Yield::build(first, &[mapping.get(load.value())]);
    Yield::build(otherwise, &[otherwise.int(ty, 0)]);
    load.op().replace(&runs.op().results());
    Ok("an element that it compares its counter with is loaded once, before it".to_owned())
}
