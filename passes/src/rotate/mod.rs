//! Moves a loop's exit test to the bottom, so that code placed just before the loop runs only if the body does.
//!
//! ```text
//! entry:   goto head(a)                        entry:   if a < n goto pre else exit(a)
//! head(i): if i < n goto body else exit(i)     pre:     goto body(a)
//! body:    work(i); j = i + 1           ==>    body(i): work(i); j = i + 1
//!          goto head(j)                                 if j < n goto body(j) else exit(j)
//! ```
//!
//! Invariant: the header's ops that may trap or have effects run as often as before, on the same values and in order.
//! So a loop with no iterations still runs no body, and a panic keeps its place.
//!
//! A rotation always leaves a latch with a hot exit, and marks it. No pattern applies to such a loop, so each loop is
//! rotated at most once, in this run or any later one.

mod latch;
mod plan;
mod turn;

use std::cell::RefCell;

use lathe_dialects::hints::Hint;
use lathe_ir::Op;
use rustc_hash::FxHashMap;

use crate::cfg::{CanonicalLoop, Cfg, canonical_loops, merge_into_predecessor, remove_unreachable_blocks};
use crate::rewrite::{Matched, Refusal, Rewrite, Rewriter, apply_rewrites};
use crate::{PassContext, Remark};

const TRANSFORM: &str = "rotate";

/// Rotates the loops of `function`, and leaves them in canonical form.
pub fn rotate_loops(function: Op, context: &mut PassContext) {
    let region = function.region(0);
    // An inner loop's test lands in its outer loop, which may then be worth another look.
    loop {
        remove_unreachable_blocks(region);
        region.blocks().into_iter().for_each(|block| _ = merge_into_predecessor(block));
        let found = canonical_loops(region);
        let entries: Vec<_> = found.loops.iter().map(|it| it.preheader.terminator()).collect();
        let waiting =
            entries.iter().zip(found.loops).map(|(&entry, shape)| (entry, Candidate { shape, is_folded: false }));
        let loops = Loops { cfg: found.cfg, waiting: RefCell::new(waiting.collect()) };
        let (edits, remarks) = (function.ir().edits(), context.remarks.len());
        apply_rewrites(entries, &[&FoldLatch(&loops), &Rotate(&loops)], context);
        if function.ir().edits() == edits {
            return;
        }
        // The last round gives the refusals that stand.
        let mut said = context.remarks.split_off(remarks);
        said.retain(|remark| matches!(remark, Remark::Loop { applied: true, .. }));
        context.remarks.extend(said);
    }
}

/// The loops that are not yet rotated, by the jumps that enter them. Outer loops go first, and their rotation changes no
/// block of an inner one, so one analysis serves a whole round.
struct Loops<'ir> {
    cfg: Cfg<'ir>,
    waiting: RefCell<FxHashMap<Op<'ir>, Candidate<'ir>>>,
}

#[derive(Clone, Copy)]
struct Candidate<'ir> {
    shape: CanonicalLoop<'ir>,
    /// Whether the latch exits only because [`FoldLatch`] made it so.
    is_folded: bool,
}

impl<'ir> Loops<'ir> {
    fn entered_by(&self, entry: Op<'ir>) -> Result<Candidate<'ir>, Refusal> {
        self.waiting.borrow().get(&entry).copied().matched()
    }
}

struct FoldLatch<'a, 'ir>(&'a Loops<'ir>);

impl<'ir> Rewrite<'ir> for FoldLatch<'_, 'ir> {
    fn name(&self) -> &'static str {
        TRANSFORM
    }

    fn rewrite(&self, entry: Op<'ir>, rewriter: &mut Rewriter<'_, 'ir>) -> Result<(), Refusal> {
        let shape = self.0.entered_by(entry)?.shape;
        let shape = CanonicalLoop { latch: latch::fold(&self.0.cfg, shape).matched()?, ..shape };
        self.0.waiting.borrow_mut().insert(entry, Candidate { shape, is_folded: true });
        report(shape, "the step was moved in front of the test before it", rewriter);
        Ok(())
    }
}

struct Rotate<'a, 'ir>(&'a Loops<'ir>);

impl<'ir> Rewrite<'ir> for Rotate<'_, 'ir> {
    fn name(&self) -> &'static str {
        TRANSFORM
    }

    fn rewrite(&self, entry: Op<'ir>, rewriter: &mut Rewriter<'_, 'ir>) -> Result<(), Refusal> {
        let candidate = self.0.entered_by(entry)?;
        let tests = plan::tests_to_move(&self.0.cfg, candidate)?;
        self.0.waiting.borrow_mut().remove(&entry);
        let rotated = tests.iter().fold(candidate.shape, |shape, &test| turn::turn(shape, test));
        Hint::Rotated.put_on(rotated.latch.terminator());
        let moved = if tests.len() == 1 { "the exit test was" } else { "the exit test and the checks before it were" };
        report(rotated, &format!("{moved} moved to the bottom"), rewriter);
        Ok(())
    }
}

/// A fallback is a copy of a loop that has its own remarks.
fn report<'ir>(shape: CanonicalLoop<'ir>, what: &str, rewriter: &mut Rewriter<'_, 'ir>) {
    let back_edge = shape.latch.terminator();
    if !Hint::Fallback.is_on(back_edge) {
        rewriter.remark(Remark::applied(back_edge, TRANSFORM, what));
    }
}

/// Makes `to` the branch that speaks for the loop, in place of the back edge `from`.
fn move_loop_marks(from: Op, to: Op) {
    for name in crate::cfg::loop_marks() {
        if let Some(mark) = from.attr(name) {
            to.set_attr(name, mark);
            from.remove_attr(name);
        }
    }
    to.set_location(from.location());
}
