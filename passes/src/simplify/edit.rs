//! Edits of `loop` ops that keep their exits right.

use std::iter::successors;

use lathe_dialects::Arith;
use lathe_dialects::loops::{self, Destination};
use lathe_ir::{Block, Builder, NewOp, Op, Type, Value};

/// A terminator, and where it goes.
pub type Exit<'ir> = (Op<'ir>, Destination<'ir>);

/// The terminators inside `op` that have a destination.
pub fn exits_in(op: Op<'_>) -> Vec<Exit<'_>> {
    let terminators = op.walk().into_iter().filter(|op| op.is_terminator());
    terminators.filter_map(|exit| Some((exit, loops::destination(exit)?))).collect()
}

/// The op that an exit leaves or repeats.
pub fn target(to: Destination<'_>) -> Op<'_> {
    let (Destination::After(op) | Destination::NextTrip(op) | Destination::Caller(op)) = to;
    op
}

/// The ops behind `op` in its block.
pub fn ops_after(op: Op<'_>) -> Vec<Op<'_>> {
    successors(op.next(), |op| op.next()).collect()
}

/// The ops of `block` without its terminator.
pub fn body_ops(block: Block<'_>) -> Vec<Op<'_>> {
    let mut ops = block.ops();
    ops.pop();
    ops
}

/// Replaces a terminator by the one that goes to `to` from where it now stands.
pub fn redirect<'ir>(exit: Op<'ir>, to: Destination<'ir>) {
    loops::exit_to(Builder::before(exit), to, &exit.operands());
    exit.erase();
}

/// Replaces `op` by one with results of `types`. `moved` gives the new place of each old result that is still used.
pub fn with_results<'ir>(op: Op<'ir>, types: &[Type<'ir>], moved: impl IntoIterator<Item = Value<'ir>>) -> Op<'ir> {
    let (operands, attrs, regions) = (&op.operands(), &op.attrs(), op.region_count());
    let new = Builder::before(op).create(NewOp { operands, results: types, attrs, regions, ..NewOp::named(op.name()) });
    new.regions().into_iter().zip(op.regions()).for_each(|(to, from)| to.take_blocks(from));
    moved.into_iter().zip(new.results()).for_each(|(old, new)| old.replace_uses(new));
    op.erase();
    new
}

/// Replaces `op` by the ops of `block`, one of its own. Only the terminator of that block may go to `op`.
pub fn dissolve<'ir>(op: Op<'ir>, block: Block<'ir>) {
    let end = block.terminator();
    let to = loops::destination(end);
    let mut crossing = if loops::is_level(op) { exits_in(op) } else { Vec::new() };
    crossing.retain(|&(exit, to)| exit != end && !op.contains(target(to)));
    body_ops(block).into_iter().for_each(|inner| inner.move_before(op));
    crossing.into_iter().for_each(|(exit, to)| redirect(exit, to));
    if to == Some(Destination::After(op)) {
        return op.replace(&end.operands());
    }
    end.move_before(op);
    erase_after(end);
    to.into_iter().for_each(|to| redirect(end, to));
}

/// Erases the rest of the block of `op`, which is never reached.
pub fn erase_after(op: Op) {
    let rest = ops_after(op);
    rest.iter().copied().for_each(abandon_results);
    op.ir().erase(&rest, &[]);
}

/// Frees the results of an op that never finishes from their uses in other blocks of a CFG, which are unreachable.
pub fn abandon_results(op: Op) {
    let entry = op.block().region().entry();
    for result in op.results().into_iter().filter(|result| entry.next().is_some() && result.is_used()) {
        result.replace_uses(Builder::at_start(entry).poison(result.ty()));
    }
}

/// The `loop` op of which `value` is a carried argument or a result, and what each edge gives it. The edges of all
/// arguments of one op are in the same order, and so are those of its results.
pub fn incoming(value: Value<'_>) -> Option<(Op<'_>, Vec<Value<'_>>)> {
    let holder = Some(value.op().unwrap_or_else(|| value.block().parent())).filter(|&op| loops::is_structured(op))?;
    let counted = holder.cast::<loops::For>();
    let (position, to, first) = match value.op() {
        Some(_) => (value.position(), Destination::After(holder), counted.map(|it| it.carried()[value.position()])),
        None => {
            let position = value.position().checked_sub(usize::from(counted.is_some()))?;
            (position, Destination::NextTrip(holder), Some(loops::inits(holder)[position]))
        }
    };
    let given = exits_in(holder).into_iter().filter(|exit| exit.1 == to).map(|exit| exit.0.operand(position));
    Some((holder, first.into_iter().chain(given).collect()))
}
