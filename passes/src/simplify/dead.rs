//! Removes the ops, carried values, results and block arguments that nothing needs.
//!
//! Need spreads backwards from effects, so values that only feed each other go too. A `loop.while` is always needed,
//! because it may not end, and so is every branch of a CFG.

use lathe_dialects::interfaces::{branch_condition, is_jump};
use lathe_dialects::loops::{self, Destination, For, If, While, Yield, types_of};
use lathe_ir::{Block, Op, Region, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::edit::{target, with_results};

/// Removes what is dead in `region`, all of whose blocks must be reachable.
pub fn remove_dead_code(region: Region) {
    let mut needs = Needs::default();
    region.blocks().into_iter().for_each(|block| needs.scan(block));
    needs.spread();
    needs.sweep(region);
}

#[derive(Default)]
struct Needs<'ir> {
    /// The ops of the region, outer ones first. An op of another dialect stands for all inside it.
    ops: Vec<Op<'ir>>,
    is_needed: FxHashMap<Op<'ir>, bool>,
    /// The values that flow into each result of a `loop` op and each block argument.
    sources: FxHashMap<Value<'ir>, SmallVec<[Value<'ir>; 2]>>,
    /// The terminators that go to each `loop` op, with the values that their operands become.
    exits: FxHashMap<Op<'ir>, Vec<(Op<'ir>, Vec<Value<'ir>>)>>,
    /// The results of `loop` ops and the block arguments that are needed.
    live: FxHashSet<Value<'ir>>,
    op_worklist: Vec<Op<'ir>>,
    value_worklist: Vec<Value<'ir>>,
}

/// The carried values of a loop, as its body sees them.
fn carried(op: Op<'_>) -> Vec<Value<'_>> {
    op.region(0).entry().arguments().split_off(usize::from(op.is::<For>()))
}

impl<'ir> Needs<'ir> {
    fn flows(&mut self, from: &[Value<'ir>], to: &[Value<'ir>]) {
        to.iter().zip(from).for_each(|(&to, &from)| self.sources.entry(to).or_default().push(from));
    }

    fn scan(&mut self, block: Block<'ir>) {
        for op in block.ops() {
            self.ops.push(op);
            self.is_needed.insert(op, false);
            if loops::is_structured(op) {
                self.scan_structured(op);
            } else if op.is_terminator() {
                self.scan_terminator(op);
            } else if !op.name().starts_with("arith.") && !op.effects().is_removable() {
                self.op_worklist.push(op);
            }
        }
    }

    fn scan_structured(&mut self, op: Op<'ir>) {
        if loops::is_loop(op) {
            self.flows(&loops::inits(op), &carried(op));
        }
        if op.is::<For>() {
            // A carried value and its result can only go together.
            self.flows(&carried(op), &op.results());
            self.flows(&op.results(), &carried(op));
        } else if op.is::<While>() {
            self.op_worklist.push(op);
        }
        op.regions().into_iter().for_each(|region| self.scan(region.entry()));
    }

    fn scan_terminator(&mut self, op: Op<'ir>) {
        if let Some(to) = loops::destination(op).filter(|&to| self.is_needed.contains_key(&target(to))) {
            let becomes = if let Destination::NextTrip(it) = to { carried(it) } else { target(to).results() };
            self.flows(&op.operands(), &becomes);
            self.exits.entry(target(to)).or_default().push((op, becomes));
        } else if is_jump(op) || branch_condition(op).is_some() {
            self.value_worklist.extend(branch_condition(op));
            for (at, successor) in op.successors().into_iter().enumerate() {
                if successor.argument_count() > 0 {
                    self.flows(&op.successor_operands(at).unwrap_or_default(), &successor.arguments());
                }
            }
        } else {
            self.op_worklist.push(op);
            self.value_worklist.extend(op.successors().into_iter().flat_map(Block::arguments));
        }
    }

    fn spread(&mut self) {
        loop {
            if let Some(value) = self.value_worklist.pop() {
                let op = value.op();
                if op.is_none_or(|op| op.region_count() > 0) && self.live.insert(value) {
                    self.value_worklist.extend(self.sources.get(&value).into_iter().flatten());
                }
                op.into_iter().for_each(|op| self.need(op));
            } else if let Some(op) = self.op_worklist.pop() {
                self.need(op);
            } else {
                return;
            }
        }
    }

    fn need(&mut self, op: Op<'ir>) {
        if self.is_needed.get_mut(&op).is_none_or(|is_needed| std::mem::replace(is_needed, true)) {
            return;
        }
        self.op_worklist.extend(op.parent());
        if op.region_count() == 0 {
            self.value_worklist.extend(op.operands());
        } else if loops::is_structured(op) {
            let controls = if op.is::<For>() { 3 } else { usize::from(op.is::<If>()) };
            self.value_worklist.extend((0..controls).map(|at| op.operand(at)));
            let exits = self.exits.get(&op).into_iter().flatten().filter(|(exit, _)| !exit.is::<Yield>());
            self.op_worklist.extend(exits.filter_map(|(exit, _)| exit.parent()));
        } else {
            self.value_worklist.extend(op.walk().into_iter().flat_map(Op::operands));
        }
    }

    fn keeps(&self, values: &[Value<'ir>]) -> Option<Vec<bool>> {
        let keep: Vec<_> = values.iter().map(|value| self.live.contains(value)).collect();
        keep.contains(&false).then_some(keep)
    }

    /// Dead values are first taken out of the operand lists that stay, so that dead ops can go before their operands do.
    fn sweep(&self, region: Region<'ir>) {
        let is_needed = |op: &Op<'ir>| self.is_needed.get(op).is_none_or(|&is_needed| is_needed);
        let structured: Vec<_> =
            self.ops.iter().copied().filter(|op| is_needed(op) && loops::is_structured(*op)).collect();
        for &op in &structured {
            for (exit, becomes) in self.exits.get(&op).into_iter().flatten() {
                self.keeps(becomes).into_iter().for_each(|keep| exit.set_operands(&kept(&exit.operands(), &keep)));
            }
            if let Some(keep) = loops::is_loop(op).then(|| self.keeps(&carried(op))).flatten() {
                op.set_operands(&kept(&op.operands(), &padded(keep, op.operand_count())));
            }
        }
        let shrinking = region.blocks().into_iter().skip(1).filter_map(|it| Some((it, self.keeps(&it.arguments())?)));
        let shrinking: Vec<_> = shrinking.collect();
        shrinking.iter().for_each(|(block, keep)| pass_dead_arguments_to_themselves(*block, keep));

        let is_outermost_dead =
            |op: &Op<'ir>| !is_needed(op) && !op.is_terminator() && op.parent().iter().all(is_needed);
        region.ir().erase(&self.ops.iter().copied().filter(is_outermost_dead).collect::<Vec<_>>(), &[]);

        shrinking.iter().for_each(|(block, keep)| _ = block.retain_arguments(keep));
        for op in structured {
            if let Some(keep) = loops::is_loop(op).then(|| self.keeps(&carried(op))).flatten() {
                let body = op.region(0).entry();
                body.retain_arguments(&padded(keep, body.argument_count()));
            }
            if let Some(keep) = self.keeps(&op.results()) {
                let results = kept(&op.results(), &keep);
                with_results(op, &types_of(&results), results);
            }
        }
    }
}

fn kept<'ir>(values: &[Value<'ir>], keep: &[bool]) -> Vec<Value<'ir>> {
    values.iter().zip(keep).filter_map(|(&value, keep)| keep.then_some(value)).collect()
}

/// `keep` for the last of `count` values, where the others all stay.
fn padded(keep: Vec<bool>, count: usize) -> Vec<bool> {
    [vec![true; count - keep.len()], keep].concat()
}

fn pass_dead_arguments_to_themselves(block: Block, keep: &[bool]) {
    for edge in crate::cfg::edges_into(block) {
        let passed = edge.operands().unwrap_or_default().into_iter().zip(block.arguments()).zip(keep);
        edge.redirect(block, &passed.map(|((value, own), &keep)| if keep { value } else { own }).collect::<Vec<_>>());
    }
}
