//! Lets rows run together although they keep checks.
//!
//! Rows run on trial until their first store. If one would fail a check or take a fallback, all are given up, and the
//! loop as it was goes on from the first of them. So a panic keeps its place, and what was stored before it.

use lathe_dialects::Arith;
use lathe_dialects::arith::allow_wrap;
use lathe_dialects::hints::Hint;
use lathe_dialects::interfaces::guard;
use lathe_dialects::loops::{For, If, Yield};
use lathe_dialects::mem::{Load, Row, Store};
use lathe_ir::{Builder, Mapping, Op, Value};

use crate::lower::emit_condition;
use crate::nest::BUDGET;
use crate::nest::body::{Variance, is_plain, slice};
use crate::nest::strips::give_up_if;
use crate::simplify::is_speculatable;
use crate::structured::has_fallback;

/// The checks of a loop's body.
#[derive(Default)]
pub struct Trial<'ir> {
    /// The choices whose fallbacks rows do not take.
    pub versions: Vec<Op<'ir>>,
    /// The guards that are tested where they stand.
    in_place: Vec<Op<'ir>>,
    /// The guards that are tested at the start of a row, each with the ops that compute its operands.
    ahead: Vec<(Op<'ir>, Vec<Op<'ir>>)>,
    /// Whether some guard is tested inside the inner loop. No row may then get ahead of an earlier one there, since it
    /// might run for ever where the program has ended.
    pub reaches_inside: bool,
}

impl<'ir> Trial<'ir> {
    /// `None` if the body does more than plain ops and guards do, or stores before it has passed them.
    pub fn new(outer: For<'ir>) -> Option<Self> {
        let is_version = |op: &Op<'ir>| {
            op.cast::<If>().is_some_and(|it| has_fallback(it) && it.then_block().terminator().is::<Yield>())
        };
        let mut trial =
            Self { versions: outer.body().ops().into_iter().filter(is_version).collect(), ..Self::default() };
        let is_guarded = |op: &Op<'ir>| op.ancestors().take_while(|&it| it != outer.op()).any(|it| guard(it).is_some());
        let ops: Vec<_> =
            outer.op().walk().into_iter().skip(1).filter(|op| trial.runs(*op) && !is_guarded(op)).collect();
        let is_allowed = |&op: &Op| is_plain(op) || guard(op).is_some() || op.name() == "llvm.freeze";
        (ops.len() <= BUDGET && ops.iter().all(is_allowed)).then_some(())?;

        let inner: Vec<_> = ops.iter().copied().filter(|op| op.is::<For>()).collect();
        let head = ops.iter().position(|op| op.is::<For>())?;
        let loaded = ops.iter().filter(|op| op.is::<Load>()).map(|op| op.result(0));
        let data = Variance::from_seeds(outer, loaded);
        trial.versions.iter().all(|it| ops[..head].contains(it)).then_some(())?;
        for (at, &op) in ops.iter().enumerate().filter(|it| guard(*it.1).is_some()) {
            if let Some(needed) = known_at_start(op, outer).filter(|_| at > head) {
                trial.ahead.push((op, needed));
                continue;
            }
            // Nothing that was proved of a later row can rest on a check of loaded data in a loop of an earlier one.
            let is_inside = matches!(inner[..], [only] if only.contains(op)) && data.has_any(&op.operands());
            (at < head || is_inside).then_some(())?;
            trial.reaches_inside |= is_inside;
            trial.in_place.push(op);
        }
        let is_early = |&(at, op): &(usize, &Op<'ir>)| match trial.reaches_inside {
            true => at < head || inner[0].contains(*op),
            false => at < head && !trial.is_empty(),
        };
        (!ops.iter().enumerate().filter(is_early).any(|it| it.1.is::<Store>())).then_some(trial)
    }

    /// Whether rows are never given up.
    pub fn is_empty(&self) -> bool {
        self.versions.is_empty() && self.in_place.is_empty() && self.ahead.is_empty()
    }

    /// Whether `op` is outside the fallbacks that rows do not take.
    pub fn runs(&self, op: Op<'ir>) -> bool {
        let mut blocks = std::iter::once(op).chain(op.ancestors()).filter(|it| it.parent().is_some()).map(Op::block);
        !blocks.any(|block| self.versions.iter().any(|it| it.region(1).entry() == block))
    }

    /// Tests the guards that are known at the start of a row.
    pub fn start(&self, b: Builder<'ir>, row: &Mapping<'ir>, strips: For<'ir>) {
        for (op, needed) in &self.ahead {
            let mut mapping = row.clone();
            needed.iter().for_each(|&it| allow_wrap(b.copy(it, &mut mapping)));
            test(b.copy(*op, &mut mapping), strips);
        }
    }

    /// Deals with the guards in a row's copy of `op`.
    pub fn settle(&self, op: Op<'ir>, copy: Op<'ir>, strips: For<'ir>) {
        let pairs: Vec<_> = op.walk().into_iter().zip(copy.walk()).collect();
        for (op, copy) in pairs {
            if self.in_place.contains(&op) {
                test(copy, strips);
            } else if self.ahead.iter().any(|it| it.0 == op) {
                copy.erase();
            } else if op.is::<Row>() && !self.is_empty() {
                Hint::Pinned.put_on(copy);
            }
        }
    }
}

/// The ops that compute the operands of a guard, if they can run at the start of a row.
fn known_at_start<'ir>(op: Op<'ir>, outer: For<'ir>) -> Option<Vec<Op<'ir>>> {
    let needed = slice(&op.operands(), outer.op()).filter(|_| op.region_count() == 0)?;
    let is_ready = |it: Value<'ir>| it.op().is_some() || it == outer.counter() || !it.is_inside(outer.op());
    let has_operands = needed.iter().chain([&op]).flat_map(|it| it.operands()).all(is_ready);
    (has_operands && needed.iter().all(|&it| is_speculatable(it) && !it.effects().reads())).then_some(needed)
}

/// Replaces a guard by a test that gives up.
fn test<'ir>(op: Op<'ir>, strips: For<'ir>) {
    let (b, condition) = (Builder::before(op), guard(op).expect("only guards are tested").condition());
    give_up_if(b, b.not(b.freeze(emit_condition(b, &condition))), strips);
    op.erase();
}
