//! Branches whose conditions are known.

use lathe_dialects::func;
use lathe_dialects::hints::Hint;
use lathe_ir::{Builder, Op, Region};

use crate::cfg::Cfg;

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
