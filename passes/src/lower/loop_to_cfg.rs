//! Turns the `loop` dialect into `cf` branches.
//!
//! ```text
//! for i = a < n step 1 {work(i)}           for i = a <= n step 1 {work(i)}
//!
//!          goto head(a)                             if a <= n goto pre else after
//! head(i): if i < n goto body else after   pre:     goto body(a)
//! body:    work(i); goto head(i + 1)       body(i): work(i); if i < n goto body(i + 1) else after
//! ```
//!
//! The second shape is for counters that could wrap on their last step. The branches of a loop get its location, and
//! its back edges get its hints. Each op moves once, so the pass is linear however deep the nest.

use lathe_dialects::hints::Hint;
use lathe_dialects::loops::{self, Destination, For, If, Once, While, types_of};
use lathe_dialects::{Arith, BinaryOp, Predicate, func};
use lathe_ir::{Block, Builder, Op};
use rustc_hash::FxHashMap;

use super::counter::{Counter, ExitTest};
use crate::rewrite::replace_all;
use crate::{PassContext, Settings, cfg};

/// Lowers the `loop` ops of `function`.
pub fn loop_to_cfg(function: Op, context: &mut PassContext) {
    let mut lowering = Lowering { settings: context.settings, targets: FxHashMap::default(), latches: Vec::new() };
    for block in function.region(0).blocks() {
        let ops = block.ops();
        let is_lowered = |op: &Op| loops::is_structured(*op) || op.is::<loops::Return>();
        if let Some(first) = ops.iter().position(is_lowered) {
            lowering.lower_ops(&ops[first..], block);
            // The emptied ops stayed until now, because exits find their targets through them.
            function.ir().erase(&ops.into_iter().filter(is_lowered).collect::<Vec<_>>(), &[]);
        }
    }
    cfg::remove_unreachable_blocks(function.region(0));
    for latch in lowering.latches.into_iter().filter(|latch| !latch.is_erased()) {
        cfg::merge_into_predecessor(latch);
    }
}

/// The blocks that the exits of one structured op go to.
#[derive(Clone, Copy)]
struct Targets<'ir> {
    after: Block<'ir>,
    next_trip: Option<Block<'ir>>,
}

struct Lowering<'a, 'ir> {
    settings: &'a Settings,
    targets: FxHashMap<Op<'ir>, Targets<'ir>>,
    /// The blocks that step the counters.
    latches: Vec<Block<'ir>>,
}

impl<'ir> Lowering<'_, 'ir> {
    /// Moves `ops`, which end in a terminator, to the end of `block` and to the blocks that they need after it.
    fn lower_ops(&mut self, ops: &[Op<'ir>], mut block: Block<'ir>) {
        for &op in ops {
            if loops::is_structured(op) {
                block = self.lower_structured(op, block);
            } else if let Some(to) = loops::destination(op) {
                self.lower_exit(op, to, block);
            } else {
                op.move_to_end(block);
            }
        }
    }

    fn lower_exit(&self, exit: Op<'ir>, to: Destination<'ir>, block: Block<'ir>) {
        let b = Builder::at_end(block).located(exit.location());
        match to {
            Destination::After(op) => _ = func::jump(b, self.targets[&op].after, &exit.operands()),
            Destination::NextTrip(op) => {
                let target = self.targets[&op].next_trip.expect("a loop has a next trip");
                let jump = func::jump(b.located(op.location()), target, &exit.operands());
                if op.is::<While>() {
                    Hint::copy_all(op, jump);
                }
            }
            Destination::Caller(_) => _ = func::ret(b, &exit.operands()),
        }
    }

    /// Returns the block in which control goes on behind `op`.
    fn lower_structured(&mut self, op: Op<'ir>, block: Block<'ir>) -> Block<'ir> {
        let after = block.insert_after(&op.result_types());
        replace_all(&op.results(), &after.arguments());
        self.targets.insert(op, Targets { after, next_trip: None });
        let b = Builder::at_end(block).located(op.location());
        if let Some(op) = op.cast::<For>() {
            self.lower_for(op, b, after);
        } else if let Some(op) = op.cast::<While>() {
            let header = block.insert_after(&types_of(&op.inits()));
            func::jump(b, header, &op.inits());
            replace_all(&op.body().arguments(), &header.arguments());
            self.targets.insert(op.op(), Targets { after, next_trip: Some(header) });
            self.lower_ops(&op.body().ops(), header);
        } else if let Some(op) = op.cast::<If>() {
            self.lower_if(op, b);
        } else if let Some(op) = op.cast::<Once>() {
            self.lower_ops(&op.body().ops(), block);
        }
        after
    }

    fn lower_if(&mut self, op: If<'ir>, b: Builder<'ir>) {
        // Each new block comes straight behind the branch, so the one that is made last comes first.
        let [otherwise, then] = [op.else_block(), op.then_block()].map(|side| {
            let ops = side.ops();
            if let Some(Destination::After(target)) = loops::destination(ops[0]) {
                return (self.targets[&target].after, ops[0].operands());
            }
            let start = b.block().insert_after(&[]);
            self.lower_ops(&ops, start);
            (start, Vec::new())
        });
        let branch = func::branch(b, op.condition(), (then.0, &then.1), (otherwise.0, &otherwise.1));
        if Hint::Likely.is_on(op.op()) {
            Hint::Likely.put_on(branch);
        }
    }

    fn lower_for(&mut self, op: For<'ir>, b: Builder<'ir>, after: Block<'ir>) {
        let (counter, inits) = (Counter::new(op), op.inits());
        let exit_test = counter.exit_test(self.settings);
        let at_end = |block| Builder::at_end(block).located(op.location());

        let mut preheader = b;
        if exit_test != ExitTest::Header {
            preheader = at_end(b.block().insert_after(&[]));
            func::branch(b, b.compare(op.test(), op.from(), op.to()), (preheader.block(), &[]), (after, &inits));
        }
        let limit = (exit_test == ExitTest::Limit).then(|| counter.limit(preheader));
        let trips = (exit_test == ExitTest::Countdown).then(|| counter.trips(preheader));
        let first = [&[op.from()], &inits[..], trips.as_slice()].concat();
        let header = preheader.block().insert_after(&types_of(&first));
        func::jump(preheader, header, &first);
        let current = header.arguments();
        replace_all(&op.body().arguments(), &current);

        let mut body = header;
        if exit_test == ExitTest::Header {
            body = header.insert_after(&[]);
            let runs = at_end(header).compare(op.test(), current[0], op.to());
            func::branch(at_end(header), runs, (body, &[]), (after, &current[1..]));
        }
        let latch = body.insert_after(&types_of(&inits));
        self.targets.insert(op.op(), Targets { after, next_trip: Some(latch) });
        self.lower_ops(&op.body().ops(), body);

        let (b, carried) = (at_end(latch), latch.arguments());
        let mut next = [&[counter.next(b, current[0])], &carried[..]].concat();
        let goes_on = match limit {
            Some(limit) => Some(counter.is_before(b, current[0], limit)),
            None => trips.map(|_| {
                let left = b.binary_with(BinaryOp::Sub, current[next.len()], 1);
                next.push(left);
                b.compare_with(Predicate::Ne, left, 0)
            }),
        };
        let back_edge = match goes_on {
            Some(goes_on) => func::branch(b, goes_on, (header, &next), (after, &carried)),
            None => func::jump(b, header, &next),
        };
        Hint::copy_all(op.op(), back_edge);
        self.latches.push(latch);
    }
}
