//! Edits of blocks and edges that keep the meaning of a CFG.

use std::iter::successors;

use lathe_dialects::interfaces::is_jump;
use lathe_dialects::loops::types_of;
use lathe_ir::{Block, Builder, Mapping, Op, Region};
use rustc_hash::FxHashSet;

use super::Edge;
use crate::rewrite::replace_all;

/// Moves all ops behind `op` to a new block, which nothing branches to yet.
pub fn split_after(op: Op<'_>) -> Block<'_> {
    let rest = op.block().insert_after(&[]);
    for moved in successors(op.next(), |op| op.next()).collect::<Vec<_>>() {
        moved.move_to_end(rest);
    }
    rest
}

/// Copies `blocks`, each of which must come after those of them that dominate it, to stand behind `after`. Edges
/// between them join the copies, and other edges keep their targets.
pub fn copy_blocks<'ir>(blocks: &[Block<'ir>], mut after: Block<'ir>, mapping: &mut Mapping<'ir>) -> Vec<Block<'ir>> {
    for &block in blocks {
        after = after.insert_after(&types_of(&block.arguments()));
        mapping.map_block(block, after);
        mapping.map_all(&block.arguments(), &after.arguments());
    }
    let copy = |&block: &Block<'ir>| {
        let copy = mapping.block(block);
        block.ops().into_iter().for_each(|op| _ = Builder::at_end(copy).copy(op, mapping));
        copy
    };
    blocks.iter().map(copy).collect()
}

/// Replaces the uses of those arguments of `block` that can have only one value. `edges` are all that lead there.
pub fn forward_arguments<'ir>(block: Block<'ir>, edges: impl IntoIterator<Item = Edge<'ir>>) {
    if block.argument_count() == 0 {
        return;
    }
    let Some(passed) = edges.into_iter().map(Edge::operands).collect::<Option<Vec<_>>>() else { return };
    for (at, argument) in block.arguments().into_iter().enumerate() {
        let mut others = passed.iter().map(|values| values[at]).filter(|&value| value != argument);
        if let Some(only) = others.next().filter(|&first| others.all(|other| other == first)) {
            argument.replace_uses(only);
        }
    }
}

/// Erases the blocks that no path from the entry reaches.
pub fn remove_unreachable_blocks(region: Region) {
    let (mut reached, mut worklist) = (FxHashSet::default(), vec![region.entry()]);
    while let Some(block) = worklist.pop() {
        if reached.insert(block) {
            worklist.extend(block.successors());
        }
    }
    let unreachable: Vec<_> = region.blocks().into_iter().filter(|block| !reached.contains(block)).collect();
    if !unreachable.is_empty() {
        region.ir().erase(&[], &unreachable);
    }
}

/// Appends `block` to its predecessor, if one plain jump is the only way in. Returns whether it did.
pub fn merge_into_predecessor(block: Block) -> bool {
    let [predecessor] = block.predecessors()[..] else { return false };
    let jump = predecessor.terminator();
    if predecessor == block || !is_jump(jump) {
        return false;
    }
    replace_all(&block.arguments(), &jump.operands());
    jump.erase();
    block.ops().into_iter().for_each(|op| op.move_to_end(predecessor));
    block.erase();
    true
}
