//! Makes values leave loops only as operands of their exits.
//!
//! A value with uses outside its loop becomes an argument of the exit blocks, and of the blocks where paths from
//! different exits meet: their iterated dominance frontier. Only blocks that the value's own block dominates count.
//! Each use then takes the argument of the closest such block that dominates it.

use std::cell::OnceCell;

use lathe_ir::{Block, Op, Use, Value};
use rustc_hash::FxHashSet;

use super::Cfg;
use crate::analysis::graph::{LoopId, Node};

/// Closes all loops, inner ones first, and says for each whether that could be done.
pub fn close_loops(cfg: &Cfg) -> Vec<bool> {
    let closure = Closure { cfg, frontiers: OnceCell::new() };
    let mut is_closed = vec![true; cfg.graph.loops().len()];
    for (id, found) in cfg.graph.loops().iter().enumerate().rev() {
        let mut exits: Vec<_> = cfg.graph.exits(id).into_iter().map(|(_, to)| to).collect();
        exits.sort_by_key(|&node| cfg.graph.rank(node));
        exits.dedup();
        for &node in found.nodes.iter().filter(|&&node| cfg.graph.loop_of(node) == Some(id)) {
            let block = cfg.block(node);
            for value in block.arguments().into_iter().chain(block.ops().into_iter().flat_map(Op::results)) {
                is_closed[id] &= closure.close(value, node, id, &exits);
            }
        }
        if let Some(parent) = found.parent {
            is_closed[parent] &= is_closed[id];
        }
    }
    is_closed
}

struct Closure<'a, 'ir> {
    cfg: &'a Cfg<'ir>,
    frontiers: OnceCell<Vec<Vec<Node>>>,
}

impl<'ir> Closure<'_, 'ir> {
    /// The node in which `op` stands, however deep in other ops.
    fn node_of(&self, op: Op<'ir>) -> Node {
        let mut blocks = std::iter::successors(Some(op.block()), |block: &Block| Some(block.parent().block()));
        blocks.find_map(|block| self.cfg.node(block)).expect("a use is in the region of its value")
    }

    fn uses_outside(&self, value: Value<'ir>, id: LoopId) -> Vec<(Use<'ir>, Node)> {
        let uses = value.uses().into_iter().map(|used| (used, self.node_of(used.op)));
        uses.filter(|&(_, node)| !self.cfg.graph.contains(id, node)).collect()
    }

    fn close(&self, value: Value<'ir>, home: Node, id: LoopId, exits: &[Node]) -> bool {
        let (cfg, graph) = (self.cfg, &self.cfg.graph);
        let outside = self.uses_outside(value, id);
        if outside.is_empty() {
            return true;
        }
        let holders = self.holders(home, id, exits, &outside);
        // A terminator cannot pass its own result.
        if value.op().is_some_and(Op::is_terminator)
            || holders.iter().flat_map(|&it| cfg.edges_into(it)).any(|it| it.operands().is_none())
        {
            return false;
        }
        let arguments: Vec<_> = holders.iter().map(|&node| cfg.block(node).add_passed_argument(value)).collect();
        // The edges into the holders from outside the loop are among the uses now.
        for (used, node) in self.uses_outside(value, id) {
            let closest = holders.iter().rposition(|&holder| graph.dominates(holder, node));
            used.op.set_operand(used.operand, arguments[closest.expect("each path from the value passes an exit")]);
        }
        true
    }

    /// The blocks that get the value as an argument, in reverse postorder.
    fn holders(&self, home: Node, id: LoopId, exits: &[Node], uses: &[(Use, Node)]) -> Vec<Node> {
        let graph = &self.cfg.graph;
        let sees_value = |node: &Node| graph.dominates(home, *node) && !graph.contains(id, *node);
        let mut holders: Vec<_> = exits.iter().copied().filter(sees_value).collect();
        let is_dedicated = |exit: Node| graph.predecessors(exit).iter().all(|&from| graph.contains(id, from));
        let exit_above = |node| holders.iter().copied().rfind(|&exit| graph.dominates(exit, node));
        let direct: Option<Vec<_>> =
            uses.iter().map(|&(_, node)| exit_above(node).filter(|&it| is_dedicated(it))).collect();
        if let Some(direct) = direct {
            holders = direct;
        } else {
            let frontiers = self.frontiers.get_or_init(|| dominance_frontiers(self.cfg));
            let (mut seen, mut worklist) = (FxHashSet::from_iter(holders.clone()), holders.clone());
            while let Some(node) = worklist.pop() {
                let met: Vec<_> =
                    frontiers[node].iter().copied().filter(sees_value).filter(|&it| seen.insert(it)).collect();
                holders.extend(&met);
                worklist.extend(met);
            }
        }
        holders.sort_by_key(|&node| graph.rank(node));
        holders.dedup();
        holders
    }
}

/// For each node, the nodes that it does not strictly dominate although it dominates one of their predecessors.
fn dominance_frontiers(cfg: &Cfg) -> Vec<Vec<Node>> {
    let graph = &cfg.graph;
    let mut frontiers = vec![Vec::new(); cfg.node_count()];
    for &join in graph.order() {
        for &from in graph.predecessors(join) {
            for node in std::iter::successors(Some(from), |&node| graph.idom(node)) {
                if Some(node) == graph.idom(join) || frontiers[node].last() == Some(&join) {
                    break;
                }
                frontiers[node].push(join);
            }
        }
    }
    frontiers
}
