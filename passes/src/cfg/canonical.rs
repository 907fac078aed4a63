//! The canonical form of the loops of a CFG.
//!
//! - The *preheader* is the only way in, and ends in a plain jump to the header.
//! - There is one *latch*, with one edge back to the header, and it is in no inner loop.
//! - Exits are *dedicated*: a block that an exit goes to is entered only from the loop. A landing pad may be shared.
//! - Values leave only as operands of the exits, so whoever copies a loop or adds an exit need not look for their uses.
//!
//! Cycles with several ways in are no loops, and stay as they are.

use lathe_dialects::interfaces::is_jump;
use lathe_ir::{Block, Region};

use super::closure::close_loops;
use super::{Cfg, Edge, edges_between, forward_arguments, remove_unreachable_blocks, split_edges};
use crate::analysis::graph::LoopId;

/// A loop in canonical form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub struct CanonicalLoop<'ir> {
    pub id: LoopId,
    pub preheader: Block<'ir>,
    pub header: Block<'ir>,
    pub latch: Block<'ir>,
}

/// A CFG with its loops, as [`canonical_loops`] left it.
pub struct CanonicalLoops<'ir> {
    /// The analysis.
    pub cfg: Cfg<'ir>,
    /// Each loop before those inside it. The few whose edges cannot be edited are left out.
    pub loops: Vec<CanonicalLoop<'ir>>,
}

/// Brings the loops of `region` into canonical form, and removes its unreachable blocks.
pub fn canonical_loops(region: Region<'_>) -> CanonicalLoops<'_> {
    remove_unreachable_blocks(region);
    let mut cfg = Cfg::new(region);
    if dedicate_exits(&cfg) {
        cfg = Cfg::new(region);
    }
    if (0..cfg.graph.loops().len())
        .fold(false, |changed, id| add_preheader(&cfg, id) | merge_latches(&cfg, id) | changed)
    {
        cfg = Cfg::new(region);
    }
    let is_closed = close_loops(&cfg);
    let loops = (0..is_closed.len()).filter(|&id| is_closed[id]).filter_map(|id| describe(&cfg, id)).collect();
    CanonicalLoops { cfg, loops }
}

fn describe<'ir>(cfg: &Cfg<'ir>, id: LoopId) -> Option<CanonicalLoop<'ir>> {
    let header = cfg.graph.loops()[id].header;
    // Predecessors are in reverse postorder, so the way in comes first.
    let &[preheader, latch] = cfg.graph.predecessors(header) else { return None };
    let is_canonical = is_jump(cfg.block(preheader).terminator()) && cfg.graph.loop_of(latch) == Some(id);
    let [preheader, header, latch] = [preheader, header, latch].map(|node| cfg.block(node));
    is_canonical.then_some(CanonicalLoop { id, preheader, header, latch })
}

/// The edges into the header that come from inside the loop, and the others.
fn header_edges<'ir>(cfg: &Cfg<'ir>, id: LoopId) -> (Vec<Edge<'ir>>, Vec<Edge<'ir>>) {
    cfg.edges_into(cfg.graph.loops()[id].header).partition(|edge| cfg.contains(id, edge.branch.block()))
}

fn try_split<'ir>(edges: &[Edge<'ir>]) -> Option<Block<'ir>> {
    edges.iter().all(|edge| edge.can_be_split()).then(|| split_edges(edges))
}

/// Where exits meet edges from elsewhere, the exits of each loop get a block of their own.
fn dedicate_exits(cfg: &Cfg) -> bool {
    let (graph, mut changed) = (&cfg.graph, false);
    for &node in graph.order() {
        let mut sources: Vec<_> = graph.predecessors(node).iter().map(|&from| (graph.loop_of(from), from)).collect();
        sources.sort_unstable();
        sources.dedup();
        for group in sources.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() < sources.len()) {
            if group[0].0.is_some_and(|id| !graph.contains(id, node)) {
                let edges = group.iter().flat_map(|&(_, from)| edges_between(cfg.block(from), cfg.block(node)));
                changed |= try_split(&edges.collect::<Vec<_>>()).is_some();
            }
        }
    }
    changed
}

fn add_preheader(cfg: &Cfg, id: LoopId) -> bool {
    let (_, entries) = header_edges(cfg, id);
    match entries[..] {
        [only] if is_jump(only.branch) || !only.can_be_split() => return false,
        [only] => _ = only.split(),
        _ => return try_split(&entries).is_some(),
    }
    true
}

fn merge_latches(cfg: &Cfg, id: LoopId) -> bool {
    let (back_edges, _) = header_edges(cfg, id);
    let Some(latch) = (back_edges.len() > 1).then(|| try_split(&back_edges)).flatten() else { return false };
    cfg.graph.loops()[id].nodes.last().into_iter().for_each(|&last| latch.move_after(cfg.block(last)));
    forward_arguments(latch, back_edges.iter().copied());
    for name in super::loop_marks() {
        let mark = back_edges[0].branch.attr(name);
        if let Some(mark) = mark.filter(|_| back_edges.iter().all(|edge| edge.branch.attr(name) == mark)) {
            latch.terminator().set_attr(name, mark);
        }
        back_edges.iter().for_each(|edge| edge.branch.remove_attr(name));
    }
    true
}
