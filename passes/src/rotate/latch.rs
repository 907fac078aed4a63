//! Folds a latch that only steps a counter into the exit test before it, which then is the latch.
//!
//! ```text
//! test:  if done goto exit else latch          test:  j = i + 1
//! latch: j = i + 1; goto head(j)        ==>           if done goto exit else head(j)
//! ```

use lathe_dialects::arith::promises_no_wrap;
use lathe_dialects::interfaces::is_jump;
use lathe_ir::Block;

use super::move_loop_marks;
use super::plan::ExitTest;
use crate::cfg::{CanonicalLoop, Cfg};
use crate::rewrite::replace_all;
use crate::simplify::is_cheap;

/// Returns the new latch, or `None` if nothing was changed.
pub fn fold<'ir>(cfg: &Cfg<'ir>, shape: CanonicalLoop<'ir>) -> Option<Block<'ir>> {
    let mut ops = shape.latch.ops();
    let jump = ops.pop().filter(|&last| is_jump(last))?;
    let &[before] = &shape.latch.predecessors()[..] else { return None };
    let test = ExitTest::of(cfg, shape.id, before).filter(|test| test.is_hot())?;
    let is_own = cfg.node(before).and_then(|node| cfg.graph.loop_of(node)) == Some(shape.id);
    // The last trip runs these ops for nothing, so there may be one step, with any constants and conversions.
    let is_small = ops.iter().filter(|op| op.operand_count() > 1).count() <= 1;
    if !is_own || !is_small || !ops.iter().all(|&op| is_cheap(op) && !promises_no_wrap(op)) {
        return None;
    }
    replace_all(&shape.latch.arguments(), &test.stay.operands()?);
    ops.into_iter().for_each(|op| op.move_before(test.stay.branch));
    test.stay.redirect(shape.header, &jump.operands());
    move_loop_marks(jump, test.stay.branch);
    shape.latch.erase();
    Some(before)
}
