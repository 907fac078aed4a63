//! Turns `scf` ops into `loop` ops. Bodies move as they are, so the ops may come in any order.

use lathe_dialects::loops::{Break, For, If, Once, While, Yield};
use lathe_dialects::{Arith, Predicate, func};
use lathe_ir::{Block, Builder, NewOp, Op, Region, Value};

use super::operand_groups;
use crate::rewrite::replace_all;

/// Replaces `op` if it is one of `scf`'s ops with regions.
pub fn raise(op: Op) {
    // Upstream's translation to LLVM IR crashes on a switch without cases.
    if op.name() == "cf.switch" && op.successor_count() == 1 {
        func::jump(Builder::before(op), op.successor(0), &op.operands()[1..]);
        return op.erase();
    }
    if !op.name().starts_with("scf.") {
        return;
    }
    let b = Builder::before(op);
    let results = match op.name() {
        "scf.for" => {
            let test = if op.attr("unsignedCmp").is_some() { Predicate::Ult } else { Predicate::Slt };
            let raised = For::build(b, op.operand(0), op.operand(1), op.operand(2), &op.operands()[3..], test);
            adopt(raised.body_region(), op.region(0));
            raised.results()
        }
        "scf.if" => {
            let raised = If::build(b, op.operand(0), &op.result_types());
            raised.regions().into_iter().zip(op.regions()).for_each(|(new, old)| adopt(new, old));
            raised.results()
        }
        "scf.while" => raise_while(op),
        "scf.index_switch" => raise_switch(op),
        "scf.parallel" => raise_parallel(op),
        "scf.execute_region" => splice(b, op.region(0).entry(), &[]),
        _ => return,
    };
    op.replace(&results);
}

/// Moves the block of `old` to `new`, and ends it with a `loop.yield`.
fn adopt<'ir>(new: Region<'ir>, old: Region<'ir>) {
    let Some(block) = old.first() else {
        Yield::build(Builder::at_end(new.add_block(&[])), &[]);
        return;
    };
    new.take_blocks(old);
    let end = block.terminator();
    Yield::build(Builder::before(end), &end.operands());
    end.erase();
}

/// Moves the ops of `block` to the builder, with `arguments` for the block's. Returns what its terminator passes.
fn splice<'ir>(b: Builder<'ir>, block: Block<'ir>, arguments: &[Value<'ir>]) -> Vec<Value<'ir>> {
    replace_all(&block.arguments(), arguments);
    let end = block.terminator();
    block.ops().into_iter().filter(|&op| op != end).for_each(|op| b.take(op));
    end.operands()
}

fn raise_while(op: Op<'_>) -> Vec<Value<'_>> {
    let raised = While::create(Builder::before(op), &op.operands(), &op.result_types());
    let b = Builder::at_end(raised.body());
    let tested = splice(b, op.region(0).entry(), &raised.body().arguments());
    let exit = If::create(b, tested[0], &[]);
    Yield::build(Builder::at_end(exit.then_block()), &[]);
    Break::build(Builder::at_end(exit.else_block()), &tested[1..], 0);
    Yield::build(b, &splice(b, op.region(1).entry(), &tested[1..]));
    raised.results()
}

/// A balanced tree of comparisons, since a chain would nest as deeply as there are cases.
fn raise_switch(op: Op<'_>) -> Vec<Value<'_>> {
    let bits = op.ir().context().index_bits();
    let values = op.attr("cases").and_then(|cases| cases.as_int_array()).unwrap_or_default();
    let mut cases: Vec<_> = values.into_iter().zip(op.regions().split_off(1)).collect();
    cases.retain(|&(value, _)| bits == 64 || value >> (bits - 1) == value >> 63);
    cases.sort_by_key(|&(value, _)| value);
    let b = Builder::before(op);
    let switch = Once::create(b, &op.result_types());
    let b = Builder::at_end(switch.body());
    search_cases(b, op.operand(0), &cases);
    Yield::build(b, &splice(b, op.region(0).entry(), &[]));
    switch.results()
}

/// Runs the case for `value` and leaves the `loop.block` around, or else falls through.
fn search_cases<'ir>(b: Builder<'ir>, value: Value<'ir>, cases: &[(i64, Region<'ir>)]) {
    let (low, high) = cases.split_at(cases.len() / 2);
    let Some(&(pivot, case)) = high.first() else { return };
    let test =
        If::create(b, b.compare_with(if low.is_empty() { Predicate::Eq } else { Predicate::Slt }, value, pivot), &[]);
    let (then, otherwise) = (Builder::at_end(test.then_block()), Builder::at_end(test.else_block()));
    if low.is_empty() {
        Break::build(then, &splice(then, case.entry(), &[]), 0);
    } else {
        search_cases(then, value, low);
        search_cases(otherwise, value, high);
        Yield::build(then, &[]);
    }
    Yield::build(otherwise, &[]);
}

/// A nest that takes the trips in order, as upstream's lowering does.
fn raise_parallel(op: Op<'_>) -> Vec<Value<'_>> {
    let groups = operand_groups(op);
    let (mut b, mut carried, mut nest) = (Builder::before(op), groups[3].clone(), Vec::new());
    for ((&from, &to), &step) in groups[0].iter().zip(&groups[1]).zip(&groups[2]) {
        let level = For::create(b, from, Predicate::Slt, to, step, &carried);
        (b, carried) = (Builder::at_end(level.body()), level.carried());
        nest.push(level);
    }
    let (body, counters): (_, Vec<_>) = (op.region(0).entry(), nest.iter().map(|level| level.counter()).collect());
    let terms = splice(b, body, &counters);
    let reductions = body.terminator().regions().into_iter().zip(carried).zip(terms);
    let mut next: Vec<_> = reductions.flat_map(|((how, sum), term)| splice(b, how.entry(), &[sum, term])).collect();
    for level in nest.into_iter().rev() {
        Yield::build(Builder::at_end(level.body()), &next);
        next = level.results();
    }
    next
}

/// Replaces a `memref.alloca_scope` by its body, and gives back the stack that this takes.
pub fn inline_alloca_scope(op: Op) {
    let b = Builder::before(op);
    let top = b.value("llvm.intr.stacksave", &[], b.ir().pointer_type());
    let results = splice(b, op.region(0).entry(), &[]);
    b.create(NewOp { operands: &[top], ..NewOp::named("llvm.intr.stackrestore") });
    op.replace(&results);
}
