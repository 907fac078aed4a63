//! Simplifications of a CFG's branches and block arguments.

use lathe_dialects::func;
use lathe_dialects::hints::Hint;
use lathe_ir::{Builder, Op, Region};

use crate::analysis::graph::Node;
use crate::cfg::{Cfg, edges_between};

/// Replaces the arguments of a block that can have only one value.
pub fn forward_arguments(cfg: &Cfg, node: Node) {
    let block = cfg.block(node);
    if block.argument_count() == 0 {
        return;
    }
    let edges = cfg.predecessors(node).into_iter().flat_map(|from| edges_between(from, block));
    let Some(passed) = edges.map(|edge| edge.operands()).collect::<Option<Vec<_>>>() else { return };
    for (at, argument) in block.arguments().into_iter().enumerate() {
        let mut others = passed.iter().map(|values| values[at]).filter(|&value| value != argument);
        if let Some(only) = others.next().filter(|&first| others.all(|other| other == first)) {
            argument.replace_uses(only);
        }
    }
}

/// Turns branches whose conditions are known into jumps. Returns whether there were any.
pub fn fold_decided<'ir>(region: Region<'ir>, decided: &[(Op<'ir>, bool)]) -> bool {
    if decided.is_empty() {
        return false;
    }
    let cfg = Cfg::new(region);
    for &(branch, truth) in decided {
        let (taken, hints) = (usize::from(!truth), Hint::OF_LOOPS.map(|hint| hint.is_on(branch).then_some(hint)));
        let header = cfg.node(branch.block()).and_then(|from| cfg.graph.loop_of(from)).map(|id| cfg.header(id));
        let jump = take_edge(branch, taken);
        if header == Some(jump.successor(0)) {
            hints.into_iter().flatten().for_each(|hint| hint.put_on(jump));
        }
    }
    true
}

/// Replaces a two-way branch by a jump to one of its successors.
pub fn take_edge(branch: Op<'_>, taken: usize) -> Op<'_> {
    let operands = branch.successor_operands(taken).expect("a two-way branch passes its operands on");
    let jump = func::jump(Builder::before(branch), branch.successor(taken), &operands);
    branch.erase();
    jump
}
