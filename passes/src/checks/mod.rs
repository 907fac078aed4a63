//! Removes guards, in structured loops and in CFGs, by the cheapest of three means.
//!
//! 1. *Prove*: the condition holds wherever the guard is reached.
//! 2. *Hoist*: it holds in a whole nest if a test before the nest passes. The nest runs without the guard if it does,
//!    and a copy with the guard runs if not. So a test never panics, and a panic keeps its place and its time.
//! 3. *Split*: it holds in the trips between two limits. The trips before and after run in copies with the guard.
//!
//! All is decided on one analysis of the untouched function, and then the patterns below apply the decisions.

mod blocks;
mod plan;
mod reasons;

use std::cell::RefCell;

use lathe_dialects::hints::Hint;
use lathe_dialects::interfaces::{CheckKind, guard};
use lathe_dialects::loops::{For, While};
use lathe_dialects::mem::Row;
use lathe_dialects::{arith, loops};
use lathe_ir::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::extent::may_rest_on;
use crate::analysis::flow::{Flow, LoopForm};
use crate::analysis::prover::{Prover, Scope};
use crate::rewrite::{Matched, Refusal, Rewrite, Rewriter, apply_rewrites};
use crate::structured::{self, Counting};
use crate::{Fate, PassContext, Remark, cfg, lower};
use plan::{Check, Entry, Plan, Planner};

/// The pass.
pub fn eliminate_range_checks(function: Op, context: &mut PassContext) {
    let ops = function.walk();
    let is_open =
        |&op: &Op| op.result_count() == 0 && guard(op).is_some() && !Hint::Fallback.is_on(op) && !Hint::Kept.is_on(op);
    if !ops.iter().any(|op| is_open(op) || (op.is::<While>() && !Hint::Fallback.is_on(*op))) {
        return;
    }
    let is_structured = ops.iter().any(|&op| loops::is_structured(op));
    let canonical = function.region(0).entry().next().map(|_| cfg::canonical_loops(function.region(0)).loops);
    let flow = Flow::new(function);
    let mut prover = Prover::new(&flow, Scope::None);
    let (mut proved, mut open) = (Vec::new(), Vec::new());
    for op in flow.graph.order().iter().flat_map(|&node| flow.ops(node)).copied().filter(is_open) {
        let check = Check::new(&flow, op);
        if prover.prove_condition(&check.condition, check.spot.point).is_none() {
            open.push(check);
        } else {
            context.remarks.push(check.remark(Fate::Proved, reasons::proved(&check), None));
            proved.push(op);
        }
    }
    let plans = Planner::new(&flow, &canonical.unwrap_or_default(), &mut context.remarks).plan(open);
    pin_rows(&flow);
    let anchors = plans.iter().map(|plan| plan.anchor).collect();
    let plans = RewriteNest(RefCell::new(plans.into_iter().map(|plan| (plan.anchor, plan)).collect()));
    apply_rewrites(proved.clone(), &[&EraseProved(proved.into_iter().collect())], context);
    apply_rewrites(anchors, &[&plans], context);
    if !is_structured {
        cfg::remove_unreachable_blocks(function.region(0));
        lower::loop_to_cfg(function, context);
    }
}

/// The pass that turns each `loop.while` that is counted, whatever its operands are, into a `loop.for`. It also cancels
/// the terms that hide that an inner loop has the same trips each time.
pub fn count_loops(function: Op, context: &mut PassContext) {
    let ops = function.walk();
    let has_while = ops.iter().any(|op| op.is::<While>());
    ops.into_iter().for_each(structured::cancel_terms);
    if !has_while {
        return;
    }
    let flow = Flow::new(function);
    let mut prover = Prover::new(&flow, Scope::None);
    let find = |id| match flow.form(id) {
        LoopForm::Structured(op) => Counting::find(&mut prover, id, op),
        LoopForm::Blocks(_) => None,
    };
    let found: Vec<_> = (0..flow.graph.loops().len()).filter_map(find).collect();
    context.remarks.extend(count(&found));
}

/// Once its guards are gone, nothing else shows where in a nest the count of a row starts to hold.
fn pin_rows(flow: &Flow) {
    for id in (0..flow.graph.loops().len()).filter(|&id| flow.graph.loops()[id].parent.is_none()) {
        let (mut slice, mut other) = (None, None);
        for op in flow.loop_ops(id) {
            match (op.cast::<Row>(), (op.result_count() == 0).then(|| guard(op)).flatten()) {
                (Some(row), _) if slice.into_iter().chain(other).any(|it| may_rest_on(row, it)) => {
                    Hint::Pinned.put_on(op)
                }
                (_, Some(guard)) if guard.kind() == CheckKind::Slice => slice = Some(op),
                (_, Some(_)) => other = Some(op),
                _ => {}
            }
        }
    }
}

/// Inner loops go first, since the rewrite of an outer one moves and copies ops.
fn count(countings: &[Counting]) -> Vec<Remark> {
    let apply = |counting: &Counting| {
        let detail = match counting.was_unordered {
            true => "its `!=` test is now an ordered one, and its trips are counted before it starts",
            false => "its trips are counted before it starts",
        };
        Remark::applied(counting.apply(), "count", detail)
    };
    countings.iter().rev().map(apply).collect()
}

/// Erases a guard whose condition holds where it stands.
struct EraseProved<'ir>(FxHashSet<Op<'ir>>);

impl<'ir> Rewrite<'ir> for EraseProved<'ir> {
    fn name(&self) -> &'static str {
        "prove"
    }

    fn rewrite(&self, op: Op<'ir>, _: &mut Rewriter<'_, 'ir>) -> Result<(), Refusal> {
        self.0.contains(&op).matched()?;
        guard(op).matched()?.remove();
        Ok(())
    }
}

/// Gives a nest its fallback, and takes the guards out of the nest itself.
struct RewriteNest<'ir>(RefCell<FxHashMap<Op<'ir>, Plan<'ir>>>);

impl<'ir> Rewrite<'ir> for RewriteNest<'ir> {
    fn name(&self) -> &'static str {
        "version"
    }

    fn rewrite(&self, op: Op<'ir>, rewriter: &mut Rewriter<'_, 'ir>) -> Result<(), Refusal> {
        let plan = self.0.borrow_mut().remove(&op).matched()?;
        let fallbacks = match &plan.entry {
            Entry::Always => Vec::new(),
            &Entry::Tested(passes) => vec![structured::version(op, passes)],
            Entry::Cut(cuts) => cuts.apply(op.cast::<For>().expect("only a `loop.for` is split")),
            Entry::TestedBlocks(passes, shape) => {
                blocks::version(shape, *passes, plan.fails_only_to_panic);
                Vec::new()
            }
        };
        for fallback in fallbacks {
            structured::mark_fallback(fallback);
            if plan.fails_only_to_panic {
                structured::mark_tuned(fallback);
            }
        }
        plan.guards.iter().filter_map(|&op| guard(op)).for_each(|guard| guard.remove());
        plan.promises.iter().for_each(|&(op, sign)| arith::promise_no_wrap(op, sign));
        plan.orderings.iter().for_each(blocks::Ordering::apply);
        count(&plan.countings).into_iter().for_each(|remark| rewriter.remark(remark));
        Ok(())
    }
}
