//! Turns a `loop.while` whose first test counts its trips into a `loop.for`.
//!
//! ```text
//! while {                                 block {
//!   x = head(carried)                         last = for x = head(inits) < n { head(carried); rest }
//!   if x < n {} else { leave }     ==>        head(last); leave
//!   rest                                  }
//! }
//! ```
//!
//! The head is pure, so that it may run once more.

use lathe_dialects::interfaces::{Condition, IntOp, int_op};
use lathe_dialects::loops::{self, Destination, For, If, While};
use lathe_dialects::{Arith, BinaryOp, Predicate};
use lathe_ir::{Block, Builder, Mapping, Op, Value};

use super::enclose;
use crate::analysis::flow::claims;
use crate::analysis::graph::LoopId;
use crate::analysis::prover::Prover;
use crate::analysis::test::Test;
use crate::rewrite::replace_all;
use crate::simplify::edit::{body_ops, exits_in, redirect};

/// How a `loop.while` can be counted.
pub struct Counting<'ir> {
    /// The loop.
    pub op: Op<'ir>,
    /// What must hold before it.
    pub needs: Test,
    /// Whether its test is a `!=`.
    pub was_unordered: bool,
    branch: If<'ir>,
    stays_if: bool,
    /// Whether the branch tests nothing else.
    is_whole_test: bool,
    /// The operands of the comparison are found by position, as the values may be replaced before the rewrite.
    counter: Operand<'ir>,
    limit: Operand<'ir>,
    test: Predicate,
    step: Step<'ir>,
}

type Operand<'ir> = (Op<'ir>, usize);

enum Step<'ir> {
    Constant(i64),
    /// The operand, or its negation.
    Value(Operand<'ir>, bool),
}

impl<'ir> Counting<'ir> {
    /// Finds the count of a loop, if it is a `loop.while` that has one.
    pub fn find(prover: &mut Prover<'_, 'ir>, id: LoopId, op: Op<'ir>) -> Option<Self> {
        let body = op.cast::<While>()?.body();
        let branch =
            body.ops().into_iter().find(|op| op.region_count() > 0 || !op.effects().is_pure())?.cast::<If>()?;
        let is_empty = |block: Block| block.first() == block.last() && block.terminator().is::<loops::Yield>();
        let stays_if = is_empty(branch.then_block());
        let leaving = if stays_if { branch.else_block() } else { branch.then_block() };
        let may_stay = leaving.terminator().is::<loops::Yield>()
            || exits_in(branch.op()).iter().any(|exit| exit.1 == Destination::NextTrip(op));
        if !(stays_if || is_empty(branch.else_block())) || branch.op().result_count() > 0 || may_stay {
            return None;
        }
        let (tested, at) = (claims(&Condition::Is(branch.condition(), stays_if)), prover.flow.spot(branch.op())?.point);
        let tests = prover.counting_tests(id);
        let counted = tests.iter().find(|it| tested.contains(&it.claim) && prover.flow.link(it.passed).parent == at)?;
        let (counter, limit, test) = match (counted.low.pace.is_zero(), counted.high.pace.is_zero()) {
            (false, true) => (counted.low.value, counted.high.value, counted.test),
            (true, false) => (counted.high.value, counted.low.value, counted.test.swapped()),
            _ => return None,
        };
        let compares = |user: &Op<'ir>| {
            let operands = (user.result_count() == 1).then(|| int_op(user.result(0))).flatten();
            user.block() == body
                && matches!(operands, Some(IntOp::Compare(_, a, b)) if [a, b] == [counter, limit] || [b, a] == [counter, limit])
        };
        let compare = counter.users().into_iter().find(compares)?;
        let position = usize::from(compare.operand(1) == counter);
        let step = match counted.pace().as_constant() {
            Some(pace) => Step::Constant(
                i64::try_from(pace).ok().filter(|&it| it >> (counter.ty().int_bits().unwrap_or(1) - 1) == 0)?,
            ),
            None => Self::written_step(prover, id, counter, test)?,
        };
        Some(Self {
            op,
            needs: counted.needs.clone(),
            was_unordered: matches!(counted.claim, crate::analysis::flow::Claim::Compare(Predicate::Ne, ..)),
            branch,
            stays_if,
            is_whole_test: tested.len() == 1,
            counter: (compare, position),
            limit: (compare, 1 - position),
            test,
            step,
        })
    }

    /// The `s` of a parameter that every trip ends with `counter ± s`.
    fn written_step(prover: &Prover<'_, 'ir>, id: LoopId, counter: Value<'ir>, test: Predicate) -> Option<Step<'ir>> {
        let (_, position) = prover.flow.parameter(counter).filter(|it| it.0 == prover.flow.header(id))?;
        let mut passed = prover.flow.latches(id).map(|latch| Some(latch.values.as_ref()?[position]));
        let next = passed.next()?.filter(|&next| passed.all(|other| other == Some(next)))?;
        let (at, is_added) = match int_op(next)? {
            IntOp::Binary(BinaryOp::Add, a, b) if a == counter || b == counter => (usize::from(a == counter), true),
            IntOp::Binary(BinaryOp::Sub, a, _) if a == counter => (1, false),
            _ => return None,
        };
        // The rewrite of an inner loop, which comes first, may replace its ops.
        let is_own = |op: &Op<'ir>| op.ancestors().find(|&it| loops::is_loop(it)) == Some(counter.block().parent());
        let op = next.op().filter(|op| is_own(op) && prover.flow.precedes(op.operand(at), id))?;
        Some(Step::Value((op, at), is_added != test.is_less()))
    }

    /// Rewrites the loop. Returns the `loop.for`.
    pub fn apply(&self) -> Op<'ir> {
        let (op, body, branch) = (self.op, self.op.region(0).entry(), self.branch.op());
        let [counter, limit] = [self.counter, self.limit].map(|(op, at)| op.operand(at));
        let head: Vec<_> = body.ops().into_iter().take_while(|&it| it != branch).collect();
        let block = enclose(op);
        let copy_head = |b: Builder<'ir>, carried: &[Value<'ir>]| {
            let mut mapping = Mapping::default();
            mapping.map_all(&body.arguments(), carried);
            head.iter().for_each(|&op| _ = b.copy(op, &mut mapping));
            mapping
        };
        let b = Builder::before(op);
        let first = copy_head(b, &op.operands());
        let step = match self.step {
            Step::Constant(step) => b.int(counter.ty(), step),
            Step::Value((op, at), false) => op.operand(at),
            Step::Value((op, at), true) => b.sub(b.int(counter.ty(), 0), op.operand(at)),
        };
        let counted = For::create(b, first.get(counter), self.test, first.get(limit), step, &op.operands());
        lathe_dialects::hints::Hint::copy_all(op, counted.op());

        // The side that leaves is copied in place, so that its exits can be told where they go.
        let mut last = copy_head(b, &counted.op().results());
        let copy = Builder::before(branch).copy(branch, &mut last);
        let copied = copy.region(usize::from(self.stays_if)).entry();
        let mut exits = exits_in(copy);
        exits.retain(|exit| exit.0.block() == copied || copied.ops().iter().any(|op| op.contains(exit.0)));
        copied.ops().into_iter().for_each(|it| it.move_to_end(block.body()));
        copy.erase();

        if self.is_whole_test {
            branch.erase();
        }
        exits.extend(exits_in(op));
        let end = body.terminator();
        body_ops(body).into_iter().chain([end]).for_each(|it| it.move_to_end(counted.body()));
        counter.replace_uses_where(counted.counter(), |user| counted.op().contains(user));
        replace_all(&body.arguments(), &counted.carried());
        for (exit, to) in exits {
            redirect(exit, if to == Destination::NextTrip(op) { Destination::NextTrip(counted.op()) } else { to });
        }
        op.erase();
        counted.op()
    }
}
