//! Decides which loops get a test or a split, and emits the tests.
//!
//! A nest is tested as far out as it can be without giving up a guard that a test further in would remove. No loop
//! inside a tested one is tested again, so no op is in more than one fallback.

use lathe_dialects::hints::Hint;
use lathe_dialects::interfaces::{CheckKind, Condition, IntOp, constant_int, guard, int_op};
use lathe_dialects::loops::For;
use lathe_dialects::{BinaryOp, Sign, mem};
use lathe_ir::{Builder, Op, Place, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::{Ordering, Shape};
use super::reasons;
use crate::analysis::emit::Emitter;
use crate::analysis::flow::{Flow, LoopForm, Spot};
use crate::analysis::graph::LoopId;
use crate::analysis::interval::Interval;
use crate::analysis::prover::{Prover, Scope};
use crate::analysis::test::Test;
use crate::cfg::CanonicalLoop;
use crate::structured::{Counting, Cuts, Limits};
use crate::{Fate, Remark};

/// The most ops of a nest that is copied, if its inner loops could be copied one by one.
const NEST_BUDGET: usize = 1000;
/// The most ops of a single loop that is copied.
const LOOP_BUDGET: usize = 4000;
/// The most comparisons that one guard may add to a test.
const TEST_BUDGET: usize = 40;

/// A guard of the function.
pub struct Check<'ir> {
    pub op: Op<'ir>,
    pub spot: Spot,
    pub kind: CheckKind,
    pub condition: Condition<'ir>,
    pub depth: u32,
}

impl<'ir> Check<'ir> {
    pub fn new(flow: &Flow<'ir>, op: Op<'ir>) -> Self {
        let (guard, spot) = guard(op).zip(flow.spot(op)).expect("a check is a guard of the graph");
        Self { op, spot, kind: guard.kind(), condition: guard.condition(), depth: flow.depth(spot.node) }
    }

    pub fn remark(&self, fate: Fate, reason: String, advice: Option<String>) -> Remark {
        let site = self.op.attr("site").and_then(|site| Place::parse(site.as_str()?));
        let place = site.or_else(|| self.op.location().place());
        Remark::Check { place, kind: self.kind, loop_depth: self.depth, fate, reason, advice }
    }
}

/// How control gets into the nest without guards.
pub enum Entry<'ir> {
    Always,
    Tested(Value<'ir>),
    TestedBlocks(Value<'ir>, Shape<'ir>),
    Cut(Cuts<'ir>),
}

/// What is done to one nest.
pub struct Plan<'ir> {
    /// The outermost loop, or the jump into it.
    pub anchor: Op<'ir>,
    pub entry: Entry<'ir>,
    /// Whether the fallback is nearly sure to panic, so that its speed does not matter.
    pub fails_only_to_panic: bool,
    pub guards: Vec<Op<'ir>>,
    pub promises: Vec<(Op<'ir>, Sign)>,
    pub countings: Vec<Counting<'ir>>,
    pub orderings: Vec<Ordering<'ir>>,
}

pub struct Planner<'a, 'ir> {
    flow: &'a Flow<'ir>,
    /// The jump into each loop of blocks that may be copied.
    entries: FxHashMap<LoopId, Op<'ir>>,
    children: FxHashMap<Option<LoopId>, Vec<LoopId>>,
    remarks: &'a mut Vec<Remark>,
    plans: Vec<Plan<'ir>>,
}

impl<'a, 'ir> Planner<'a, 'ir> {
    pub fn new(flow: &'a Flow<'ir>, canonical: &[CanonicalLoop<'ir>], remarks: &'a mut Vec<Remark>) -> Self {
        let entry = |it: &CanonicalLoop<'ir>| {
            Some((flow.loop_at(flow.spot(it.header.first()?)?.node)?, it.preheader.terminator()))
        };
        let mut children: FxHashMap<_, Vec<_>> = FxHashMap::default();
        flow.graph.loops().iter().enumerate().for_each(|(id, it)| children.entry(it.parent).or_default().push(id));
        Self { flow, entries: canonical.iter().filter_map(entry).collect(), children, remarks, plans: Vec::new() }
    }

    /// Plans for all loops, given the guards that are not proved.
    pub fn plan(mut self, checks: Vec<Check<'ir>>) -> Vec<Plan<'ir>> {
        let outside = self.plan_inner_loops(None, checks);
        outside.iter().for_each(|check| self.keep(check, reasons::outside_loops(check)));
        self.plans
    }

    /// Returns the checks that are in no loop inside `parent`.
    fn plan_inner_loops(&mut self, parent: Option<LoopId>, checks: Vec<Check<'ir>>) -> Vec<Check<'ir>> {
        let mut by_loop: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for check in checks {
            let child = self.flow.graph.loops_around(check.spot.node).take_while(|&id| Some(id) != parent).last();
            by_loop.entry(child).or_default().push(check);
        }
        for id in self.children.get(&parent).cloned().unwrap_or_default() {
            self.plan_loop(id, by_loop.remove(&Some(id)).unwrap_or_default());
        }
        by_loop.remove(&None).unwrap_or_default()
    }

    fn keep(&mut self, check: &Check<'ir>, (reason, advice): reasons::Kept) {
        Hint::Kept.put_on(check.op);
        self.remarks.push(check.remark(Fate::Kept, reason, advice));
    }

    fn anchor(&self, id: LoopId) -> Option<Op<'ir>> {
        match self.flow.form(id) {
            LoopForm::Structured(op) => Some(op).filter(|&op| !Hint::Fallback.is_on(op)),
            LoopForm::Blocks(_) => self.entries.get(&id).copied(),
        }
    }

    fn plan_loop(&mut self, id: LoopId, checks: Vec<Check<'ir>>) {
        let (flow, is_innermost) = (self.flow, !self.children.contains_key(&Some(id)));
        let budget = if is_innermost { LOOP_BUDGET } else { NEST_BUDGET };
        let Some(anchor) = self.anchor(id).filter(|_| flow.loop_ops(id).nth(budget).is_none()) else {
            let refusal = self.anchor(id).map(|_| reasons::over_budget(budget));
            for check in self.plan_inner_loops(Some(id), checks) {
                self.keep(&check, refusal.clone().unwrap_or_else(reasons::cannot_copy));
            }
            return;
        };
        let mut prover = Prover::new(flow, Scope::Before(id));
        let tests: Vec<_> = checks.iter().map(|check| test_for(&mut prover, check)).collect();
        let mut weak = checks.iter().zip(&tests).filter(|it| it.1.as_ref().is_none_or(|test| test.is_rough));
        if !is_innermost
            && (checks.is_empty() || weak.any(|(check, test)| self.goes_further_in(id, check, test.is_some())))
        {
            let testable: FxHashSet<_> =
                checks.iter().zip(&tests).filter(|it| it.1.is_some()).map(|it| it.0.op).collect();
            for check in self.plan_inner_loops(Some(id), checks) {
                let why = if testable.contains(&check.op) {
                    reasons::tested_inside()
                } else {
                    reasons::in_loop(&mut prover, &check)
                };
                self.keep(&check, why);
            }
            return;
        }
        let is_sure = |check: &Check| flow.exit_count(id) == 1 && self.runs_in_every_trip(id, check);
        let wants_split =
            checks.iter().zip(&tests).any(|(check, test)| test.is_none() || (is_innermost && !is_sure(check)));
        if let Some(counted) = splittable(anchor).filter(|_| wants_split) {
            let mut splitter = Prover::new(flow, Scope::Trips(id));
            let limited: Vec<_> = checks.iter().map(|check| test_for(&mut splitter, check)).collect();
            let count = |tests: &[Option<Test>]| tests.iter().flatten().count();
            if count(&limited) + usize::from(is_innermost && checks.iter().any(|it| !is_sure(it)))
                > count(&tests).max(usize::from(count(&limited) == 0))
            {
                let may_start_late =
                    count(&limited) > count(&tests) || checks.iter().any(|it| !self.runs_in_every_trip(id, it));
                let (mut plan, test) = self.gather(&mut splitter, anchor, &checks, &limited, Fate::Split);
                let mut limits = Limits::new(&mut splitter, id, &test);
                if !may_start_late {
                    limits.require_start();
                }
                let parts = if limits.starts.is_empty() { "main and last" } else { "first, main and last" };
                self.remarks.push(Remark::applied(
                    anchor,
                    "split",
                    format!("into a {parts} part; the main one runs without checks"),
                ));
                plan.entry = Entry::Cut(Cuts::emit(&mut splitter, counted, &limits));
                plan.fails_only_to_panic = is_innermost && checks.iter().all(|it| self.runs_in_every_trip(id, it));
                return self.plans.push(plan);
            }
        }
        self.hoist(&mut prover, id, anchor, &checks, &tests);
    }

    /// Whether a test or split of the innermost loop around a guard would remove it, or do so more surely.
    fn goes_further_in(&self, id: LoopId, check: &Check<'ir>, has_rough_test: bool) -> bool {
        let inner = self.flow.graph.loop_of(check.spot.node).filter(|&inner| inner != id);
        inner.is_some_and(|inner| {
            let splits = self.anchor(inner).and_then(splittable).is_some();
            let mut scopes = [Scope::Before(inner)].into_iter().chain(splits.then_some(Scope::Trips(inner)));
            scopes.any(|scope| {
                test_for(&mut Prover::new(self.flow, scope), check).is_some_and(|it| !(has_rough_test && it.is_rough))
            })
        })
    }

    fn runs_in_every_trip(&self, id: LoopId, check: &Check) -> bool {
        let graph = &self.flow.graph;
        let mut node = check.spot.node;
        graph.loops_around(node).take_while(|&it| graph.contains(id, self.flow.header(it))).all(|it| {
            let at = std::mem::replace(&mut node, self.flow.header(it));
            graph.loops()[it].latches.iter().all(|&latch| graph.dominates(at, latch))
        })
    }

    fn hoist(
        &mut self,
        prover: &mut Prover<'_, 'ir>,
        id: LoopId,
        anchor: Op<'ir>,
        checks: &[Check<'ir>],
        tests: &[Option<Test>],
    ) {
        let flow = self.flow;
        let (mut plan, test) = self.gather(prover, anchor, checks, tests, Fate::Hoisted);
        let has_access = || flow.loop_ops(id).any(|op| op.is::<mem::Load>() || op.is::<mem::Store>());
        if plan.guards.is_empty() && (plan.countings.is_empty() || !has_access()) {
            return;
        }
        let loops = self.nest(id);
        if !test.is_empty() {
            let mut emitter = Emitter::new(prover, Builder::before(anchor));
            emitter.require_test(&test);
            let passes = emitter.finish();
            let block = |&node: &usize| flow.ops(node).first().map(|op| op.block());
            plan.entry = match flow.form(id) {
                LoopForm::Structured(_) => Entry::Tested(passes),
                LoopForm::Blocks(header) => {
                    let mut seen = FxHashSet::default();
                    let is_own = |it: &lathe_ir::Block<'ir>| it.parent() == header.parent();
                    let blocks = flow.graph.loops()[id]
                        .nodes
                        .iter()
                        .filter_map(block)
                        .filter(|it| is_own(it) && seen.insert(*it))
                        .collect();
                    let latches = loops
                        .iter()
                        .flat_map(|&it| &flow.graph.loops()[it].latches)
                        .filter_map(block)
                        .filter(is_own)
                        .collect();
                    Entry::TestedBlocks(passes, Shape { entry: anchor, blocks, latches })
                }
            };
            let place = if let LoopForm::Blocks(header) = flow.form(id) { header.terminator() } else { anchor };
            let detail = "one test before it chooses between a fast copy and the loop as it was";
            self.remarks.push(Remark::applied(place, "version", detail));
        }
        let is_chain = loops
            .iter()
            .all(|&it| flow.exit_count(it) == 1 && self.children.get(&Some(it)).is_none_or(|it| it.len() == 1));
        let reads_rows = flow.loop_ops(id).any(|op| op.is::<mem::Row>());
        plan.fails_only_to_panic = is_chain
            && !reads_rows
            && !plan.guards.is_empty()
            && checks.iter().all(|it| self.runs_in_every_trip(id, it));
        self.plans.push(plan);
    }

    /// A loop and those inside it, outer ones first.
    fn nest(&self, id: LoopId) -> Vec<LoopId> {
        let inner = self.children.get(&Some(id)).into_iter().flatten().flat_map(|&child| self.nest(child));
        std::iter::once(id).chain(inner).collect()
    }

    /// Settles the fate of the checks, and finds what else the copy without them can be given.
    fn gather(
        &mut self,
        prover: &mut Prover<'_, 'ir>,
        anchor: Op<'ir>,
        checks: &[Check<'ir>],
        tests: &[Option<Test>],
        fate: Fate,
    ) -> (Plan<'ir>, Test) {
        let (flow, id) = (self.flow, prover.scope().expect("a test has a scope"));
        let (guards, promises, countings, orderings) = Default::default();
        let mut plan =
            Plan { anchor, entry: Entry::Always, fails_only_to_panic: false, guards, promises, countings, orderings };
        let mut all = Test::default();
        for (check, test) in checks.iter().zip(tests) {
            let Some(test) = test else {
                self.keep(check, reasons::in_loop(prover, check));
                continue;
            };
            all.add(test);
            plan.guards.push(check.op);
            let levels = check.depth + 1 - flow.graph.loops()[id].depth;
            self.remarks.push(check.remark(fate, reasons::removed(fate, levels), None));
        }
        for inner in self.nest(id) {
            match flow.form(inner) {
                LoopForm::Structured(op) => {
                    let counting = Counting::find(prover, inner, op);
                    counting.iter().for_each(|it| all.add(&it.needs));
                    plan.countings.extend(counting);
                }
                LoopForm::Blocks(_) => {
                    let counted = prover.counting_tests(inner);
                    let established = counted.iter().filter(|it| all.implies(&it.needs));
                    plan.orderings.extend(established.filter_map(|it| Ordering::find(flow, it)));
                }
            }
        }
        let mut seen = FxHashSet::default();
        for index in plan.guards.iter().flat_map(|op| op.operands()) {
            promise_index(prover, index, &mut all, &mut seen, &mut plan.promises);
        }
        (plan, all)
    }
}

/// `op` as a `loop.for`, unless it has too few trips for a main part.
fn splittable(op: Op<'_>) -> Option<For<'_>> {
    let span = |it: For| Some(constant_int(it.to())?.abs_diff(constant_int(it.from())?));
    op.cast::<For>().filter(|&it| span(it).is_none_or(|span| span >= 16))
}

fn test_for<'ir>(prover: &mut Prover<'_, 'ir>, check: &Check<'ir>) -> Option<Test> {
    prover.prove_condition(&check.condition, check.spot.point).filter(|test| test.size() <= TEST_BUDGET)
}

/// Finds the ops of an index that do not wrap if the test passes. Indices are far from the limits of a signed type of
/// 32 bits or more, so the test takes that in where it does not follow already.
fn promise_index<'ir>(
    prover: &mut Prover<'_, 'ir>,
    value: Value<'ir>,
    test: &mut Test,
    seen: &mut FxHashSet<Value<'ir>>,
    promises: &mut Vec<(Op<'ir>, Sign)>,
) {
    let (flow, Some(id)) = (prover.flow, prover.scope()) else { return };
    let Some(op) = value.op().filter(|_| seen.insert(value) && !flow.precedes(value, id)) else { return };
    let Some(computed @ (IntOp::Binary(..) | IntOp::Extend(..))) = int_op(value) else { return };
    op.operands().into_iter().for_each(|operand| promise_index(prover, operand, test, seen, promises));
    if !matches!(computed, IntOp::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, ..)) {
        return;
    }
    let (bits, at) = (value.ty().int_bits().unwrap_or(0), prover.point_of(value));
    for sign in [Sign::Signed, Sign::Unsigned] {
        let Some(exact) = prover.exact_result(value, sign) else { continue };
        let Some(needs) = prover.within(&exact.poly, Interval::of_type(value, sign), at) else { continue };
        let needs = needs.and(&exact.needs);
        if test.implies(&needs) || (sign == Sign::Signed && bits >= 32 && needs.size() <= 8) {
            test.add(&needs);
            promises.push((op, sign));
        }
    }
}
