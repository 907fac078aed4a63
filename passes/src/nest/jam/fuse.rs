//! Which loops the rows go through together, whether they may, and the code that does it.

use lathe_dialects::loops::{For, If, Yield};
use lathe_dialects::mem::{Load, Store};
use lathe_dialects::{Arith, BinaryOp, Predicate};
use lathe_ir::{Block, Builder, Mapping, Op, Value};

use super::ranges::Ranges;
use super::trial::Trial;
use crate::analysis::test::Test;
use crate::nest::access::{Access, Nest};
use crate::nest::body::{Variance, constant_step, is_innermost};
use crate::nest::dependence::{Distance, Inner};
use crate::nest::reduction::reduction;
use crate::nest::strips::{Strips, bounds, give_up_if};
use crate::rewrite::Refusal;
use crate::simplify::edit::body_ops;
use crate::structured::mark_tuned;

/// How a loop is jammed.
pub struct Jam<'ir> {
    outer: For<'ir>,
    pub(super) rows: usize,
    pub(super) delay: i64,
    /// The inner loops and branches that rows go through together. They take any other one by one.
    pub(super) fused: Vec<Op<'ir>>,
    /// What may differ from row to row, at equal counters.
    own: Variance<'ir>,
    /// What depends on loads. Rows that start an inner loop there have no counter in common, and go trip by trip.
    loaded: Variance<'ir>,
    pub(super) trial: Trial<'ir>,
}

/// What is made of a loop.
struct Output<'ir> {
    /// The loop over the strips of rows.
    strips: For<'ir>,
    /// Each access and loop in the fused part, with its copies.
    copies: Vec<(Op<'ir>, Op<'ir>)>,
}

impl<'ir> Jam<'ir> {
    /// Fuses loops at every depth.
    pub fn deep(outer: For<'ir>, rows: usize) -> Option<Self> {
        Self::new(outer, rows, true, Trial::default())
    }

    pub(super) fn new(outer: For<'ir>, rows: usize, is_deep: bool, trial: Trial<'ir>) -> Option<Self> {
        let loads = || outer.op().walk().into_iter().filter(|op| op.is::<Load>()).map(|op| op.result(0));
        let loaded = Variance::from_seeds(outer, loads());
        let inner = outer.op().walk().into_iter().filter_map(Op::cast::<For>);
        let ragged = inner.filter(|it| loaded.has(it.from())).map(For::counter);
        let own = Variance::at_equal_counters(outer, outer.body().arguments().into_iter().chain(loads()).chain(ragged));
        let mut jam = Self { outer, rows, delay: 0, fused: Vec::new(), own, loaded, trial };
        jam.find_fused(outer.body(), is_deep, true);
        // What one row hands to the next is ready only when the row has ended, so only the last ops may take it.
        let carried = Strips::positions(outer)
            .into_iter()
            .filter(|&at| reduction(outer, at).is_none())
            .map(|at| outer.carried()[at]);
        let (serial, last) =
            (Variance::from_seeds(outer, carried), *jam.fused.iter().rfind(|it| it.block() == outer.body())?);
        let early = body_ops(outer.body()).into_iter().filter(|&op| !last.is_before(op)).flat_map(Op::walk);
        let is_free = !early.into_iter().any(|op| serial.has_any(&op.operands()));
        (is_free && constant_step(outer).is_some()).then_some(jam)
    }

    fn find_fused(&mut self, block: Block<'ir>, is_deep: bool, is_top: bool) {
        for op in block.ops() {
            let fuses = self.trial.runs(op)
                && match op.cast::<For>() {
                    Some(inner) if !self.own.has_any(&bounds(inner)) => true,
                    Some(inner) => is_top && constant_step(inner) == Some(1),
                    None if self.trial.versions.contains(&op) => true,
                    None => op.is::<If>() && !self.own.has(op.operand(0)) && op.walk().iter().any(|it| it.is::<For>()),
                };
            if fuses {
                self.fused.push(op);
                for region in op.regions().into_iter().filter(|_| is_deep || op.is::<If>()) {
                    self.find_fused(region.entry(), is_deep, is_top && op.is::<If>());
                }
            }
        }
    }

    /// Whether rows go through a loop at equal numbers of its trips, and not at equal values of its counter.
    pub(super) fn is_ragged(&self, inner: For<'ir>) -> bool {
        self.loaded.has(inner.from())
    }

    /// Whether each row starts an inner loop with the others.
    pub(super) fn start_together(&self, inner: For<'ir>) -> bool {
        self.is_ragged(inner) || !self.own.has(inner.from())
    }

    /// Whether rows go together through a loop and all the loops in it.
    pub fn fuses_all_of(&self, inner: For<'ir>) -> bool {
        inner.op().walk().into_iter().filter(|op| op.is::<For>()).all(|op| self.fused.contains(&op))
    }

    /// The test under which no op of a later row gets ahead of an op of an earlier row that it depends on.
    /// With `slack`, that holds with so many steps less of delay.
    pub fn legalize(&self, nest: &mut Nest<'_, 'ir>, slack: i64) -> Result<Test, Refusal> {
        let fused_around = |access: &Access<'ir>| {
            access.loops.iter().copied().filter(|it| self.fused.contains(&it.op())).collect::<Vec<_>>()
        };
        let order = self.outer.op().walk();
        let is_cut_between = |a: Op<'ir>, b: Op<'ir>| {
            let between = order.iter().skip_while(|&&op| op != a).take_while(|&&op| op != b);
            between.into_iter().any(|op| self.fused.contains(op))
                || self.fused.iter().any(|it| it.contains(a) && !it.contains(b))
        };
        nest.require_independent(self.outer, Distance::Below(self.rows), |first, second| {
            match (&fused_around(first)[..], &fused_around(second)[..]) {
                _ if !self.trial.runs(first.op) || !self.trial.runs(second.op) => None,
                (&[a], &[b]) if a.op() == b.op() && is_innermost(a) && !self.is_ragged(a) => {
                    Some(Inner::Overtaking(a, (self.delay - slack).into()))
                }
                (&[a, ..], &[b, ..]) if a.op() == b.op() => Some(Inner::Any),
                _ => (second.position < first.position && is_cut_between(second.op, first.op)).then_some(Inner::Any),
            }
        })
    }

    /// Rewrites the loop. Returns each access and loop in the fused part with its copies.
    pub fn apply(&self, passes: Value<'ir>) -> Vec<(Op<'ir>, Op<'ir>)> {
        let (outer, mut strips) = (self.outer, Strips::new(self.outer, passes));
        let new = strips.add_loop(self.rows, strips.whole_strips(self.rows), !self.trial.is_empty());
        let (b, mut output) = (Builder::at_end(new.body()), Output { strips: new, copies: Vec::new() });
        let row =
            |row| Strips::enter(outer, b, b.binary_with(BinaryOp::Add, new.counter(), row as i64), &new.carried());
        let mut rows: Vec<_> = (0..self.rows).map(row).collect();
        // Each row sums its own share.
        let sums: Vec<_> =
            Strips::positions(outer).into_iter().map(|at| (outer.carried()[at], reduction(outer, at))).collect();
        for (carried, sum) in sums.iter().filter_map(|it| Some((it.0, it.1?))) {
            let start = sum.start(b, rows[0].get(carried));
            rows[1..].iter_mut().for_each(|row| row.map(carried, start));
        }
        rows.iter().for_each(|row| self.trial.start(b, row, new));
        self.block(b, outer.body(), &mut rows, &mut output);
        let states = rows.iter().map(|row| Strips::leave(outer, row));
        let combine = |all: Vec<_>, own: Vec<_>| {
            sums.iter()
                .zip(all.into_iter().zip(own))
                .map(|(sum, (all, own))| sum.1.map_or(own, |sum| sum.combine(b, all, own)))
                .collect()
        };
        let progress = Vec::from_iter((!self.trial.is_empty()).then_some(new.to()));
        Yield::build(b, &[states.reduce(combine).unwrap_or_default(), progress].concat());
        strips.finish();
        output.copies
    }

    fn block(&self, b: Builder<'ir>, block: Block<'ir>, rows: &mut [Mapping<'ir>], output: &mut Output<'ir>) {
        let ops = block.ops();
        for run in ops.split_inclusive(|op| self.fused.contains(op)) {
            let (&end, run) = run.split_last().expect("a block has a terminator");
            for row in 0..rows.len() {
                if end == self.outer.body().terminator() && row > 0 {
                    for at in
                        Strips::positions(self.outer).into_iter().filter(|&at| reduction(self.outer, at).is_none())
                    {
                        let handed = rows[row - 1].get(end.operand(at));
                        rows[row].map(self.outer.carried()[at], handed);
                    }
                }
                for &op in run {
                    let copy = b.copy(op, &mut rows[row]);
                    let pairs = op.walk().into_iter().zip(copy.walk());
                    output.copies.extend(pairs.filter(|it| it.0.is::<Load>() || it.0.is::<Store>()));
                    self.trial.settle(op, copy, output.strips);
                }
            }
            if let Some(inner) = end.cast::<For>() {
                self.inner_loop(b, inner, rows, output);
            } else if self.trial.versions.contains(&end) {
                let fast = end.region(0).entry();
                rows.iter().for_each(|row| give_up_if(b, b.not(b.freeze(row.get(end.operand(0)))), output.strips));
                self.block(b, fast, rows, output);
                let results: Vec<_> = rows.iter().flat_map(|row| row.get_all(&fast.terminator().operands())).collect();
                deal(&end.results(), &results, rows);
            } else if let Some(branch) = end.cast::<If>() {
                let new = If::create(b, rows[0].get(branch.condition()), &end.result_types().repeat(rows.len()));
                for (side, target) in [(branch.then_block(), new.then_block()), (branch.else_block(), new.else_block())]
                {
                    self.region(side, target, rows, output);
                }
                deal(&end.results(), &new.op().results(), rows);
            }
        }
    }

    fn region(&self, block: Block<'ir>, target: Block<'ir>, rows: &mut [Mapping<'ir>], output: &mut Output<'ir>) {
        let b = Builder::at_end(target);
        self.block(b, block, rows, output);
        Yield::build(b, &rows.iter().flat_map(|row| row.get_all(&block.terminator().operands())).collect::<Vec<_>>());
    }

    fn inner_loop(&self, b: Builder<'ir>, inner: For<'ir>, rows: &mut [Mapping<'ir>], output: &mut Output<'ir>) {
        let (op, test) = (inner.op(), inner.test());
        if self.delay == 0 && !self.own.has_any(&bounds(inner)) {
            let inits: Vec<_> = rows.iter().flat_map(|row| row.get_all(&inner.inits())).collect();
            let [from, to, step] = bounds(inner).map(|it| rows[0].get(it));
            let new = For::create(b, from, test, to, step, &inits);
            rows.iter_mut().for_each(|row| row.map(inner.counter(), new.counter()));
            return self.fuse(inner, new, rows, output);
        }
        let ranges = if self.is_ragged(inner) {
            Ranges::by_trips(b, inner, rows)
        } else {
            Ranges::new(b, inner, rows, self.delay)
        };
        let strips = output.strips;
        let alone = |row: &mut Mapping<'ir>, [from, to]: [Value<'ir>; 2], test: Predicate, inits: Vec<Value<'ir>>| {
            let copy = b.copy(op, row);
            copy.set_operands(&[vec![from, to, copy.operand(2)], inits].concat());
            copy.set_attr("test", b.ir().string_attr(test.keyword()));
            mark_tuned(copy);
            self.trial.settle(op, copy, strips);
            copy.results()
        };
        let mut inits = Vec::new();
        for (at, row) in rows.iter_mut().enumerate() {
            let first = row.get_all(&inner.inits());
            let is_needed = !self.start_together(inner) || (self.delay > 0 && at + 1 < self.rows);
            inits.extend(if is_needed {
                alone(row, [row.get(inner.from()), ranges.starts[at]], ranges.strict, first)
            } else {
                first
            });
        }
        let new = For::create(b, ranges.starts[0], ranges.strict, ranges.ends[0], rows[0].get(inner.step()), &inits);
        for (at, row) in rows.iter_mut().enumerate() {
            let counter = Builder::at_end(new.body()).add(new.counter(), ranges.leads[at]);
            row.map(inner.counter(), counter);
        }
        self.fuse(inner, new, rows, output);
        for (at, row) in rows.iter_mut().enumerate() {
            let so_far = row.get_all(&op.results());
            alone(row, [ranges.ends[at], row.get(inner.to())], test, so_far);
        }
    }

    fn fuse(&self, inner: For<'ir>, new: For<'ir>, rows: &mut [Mapping<'ir>], output: &mut Output<'ir>) {
        new.op().set_location(inner.op().location());
        deal(&inner.carried(), &new.carried(), rows);
        self.region(inner.body(), new.body(), rows, output);
        deal(&inner.op().results(), &new.op().results(), rows);
        output.copies.push((inner.op(), new.op()));
    }
}

/// Gives each row its share of `all`.
fn deal<'ir>(values: &[Value<'ir>], all: &[Value<'ir>], rows: &mut [Mapping<'ir>]) {
    rows.iter_mut().zip(all.chunks(values.len().max(1))).for_each(|(row, own)| row.map_all(values, own))
}
