//! Turns hints into LLVM's loop metadata and branch weights.

use lathe_dialects::Arith;
use lathe_dialects::hints::Hint;
use lathe_dialects::interfaces::branch_condition;
use lathe_dialects::mem::{Load, Row, SetRow, Stack, Store};
use lathe_ir::{Attr, Block, Builder, Op, Region, Value};

use crate::cfg::Cfg;

/// The attribute that lists the parallel loops around an access.
pub const ACCESS_GROUPS: &str = "access_groups";

/// The attribute that holds a loop's annotation until [`settle_annotations`].
const PENDING: &str = "lathe.loop_annotation";

const LEAVE_ALONE: &str = "vectorize = <disable = true>, unroll = <disable = true>";

/// Annotates the back edges of the loops that have hints, and the accesses of those whose trips are independent.
/// The tests that choose between versions of a loop are [`veiled`].
pub fn annotate_loops(body: Region) {
    for test in body.blocks().into_iter().filter_map(Block::last).filter(|&it| Hint::Likely.is_on(it)) {
        if let Some(holds) = branch_condition(test) {
            test.set_operand(0, veiled(Builder::before(test), holds));
        }
    }
    let has_hint = |op| [Hint::Tuned, Hint::Independent].iter().any(|hint| hint.is_on(op));
    if !body.blocks().into_iter().filter_map(Block::last).any(has_hint) {
        return;
    }
    let (cfg, b) = (Cfg::new(body), Builder::at_start(body.entry()));
    let leave_alone = b.ir().fixed_attr(&format!("#llvm.loop_annotation<{LEAVE_ALONE}>"));
    for (id, found) in cfg.graph.loops().iter().enumerate() {
        let back_edges: Vec<_> = found.latches.iter().map(|&latch| cfg.block(latch).terminator()).collect();
        // The hints of a branch that is also in an inner loop may be that loop's.
        let is_own = found.latches.iter().all(|&latch| cfg.graph.loop_of(latch) == Some(id));
        let says = |hint: Hint| is_own && back_edges.iter().all(|&edge| hint.is_on(edge));
        let annotation = if says(Hint::Tuned) {
            Some(leave_alone)
        } else {
            says(Hint::Independent).then(|| group_accesses(b, &cfg.loop_blocks(id))).flatten()
        };
        if let Some(annotation) = annotation {
            back_edges.iter().for_each(|edge| edge.set_attr(PENDING, annotation));
        }
    }
}

/// Puts the accesses of a loop into a new group, and returns the annotation which says that the group is parallel.
fn group_accesses<'ir>(b: Builder<'ir>, blocks: &[Block<'ir>]) -> Option<Attr<'ir>> {
    let ops: Vec<_> = blocks.iter().flat_map(|block| block.ops()).collect();
    // Each trip has its own `mem.stack`, but they will share one slot.
    if ops.iter().any(|op| op.is::<Stack>()) {
        return None;
    }
    let group = "#llvm.access_group<id = distinct[0]<>>";
    // Each reading makes a group that differs from all others.
    let pair =
        b.ir().parse_attr(&format!("[{group}, #llvm.loop_annotation<parallelAccesses = {group}>]")).ok()?.as_array()?;
    for op in ops.into_iter().filter(|op| op.is::<Load>() || op.is::<Store>() || op.is::<Row>() || op.is::<SetRow>()) {
        let outer = op.attr(ACCESS_GROUPS).and_then(Attr::as_array).unwrap_or_default();
        op.set_attr(ACCESS_GROUPS, b.ir().array_attr(&[&outer[..], &pair[..1]].concat()));
    }
    Some(pair[1])
}

/// Puts each annotation where LLVM's branches keep it. Upstream's conversion would copy it to where nothing looks.
pub fn settle_annotations(module: Op) {
    let blocks = module.region(0).entry().ops().into_iter().flat_map(Op::regions).flat_map(Region::blocks);
    for branch in blocks.filter_map(Block::last) {
        if let Some(annotation) = branch.attr(PENDING) {
            branch.remove_attr(PENDING);
            branch.set_attr("loop_annotation", annotation);
        }
    }
}

/// A condition that nearly always holds, in a form that LLVM's loop analyses do not look into. From a hoisted test or
/// a guard in a fallback they would learn nothing of use, and trying takes a quarter of LLVM's time.
pub fn veiled<'ir>(b: Builder<'ir>, condition: Value<'ir>) -> Value<'ir> {
    b.value("llvm.intr.expect", &[condition, b.bool(true)], condition.ty())
}

/// Gives a likely branch its weights, and takes all hints off.
pub fn annotate_branch(branch: Op) {
    /// What clang and rustc use.
    const LIKELY: [i32; 2] = [2000, 1];
    if Hint::Likely.is_on(branch) && branch_condition(branch).is_some() {
        branch.set_attr("branch_weights", branch.ir().i32_array_attr(&LIKELY));
    }
    Hint::ALL.into_iter().for_each(|hint| branch.remove_attr(hint.name()));
}
