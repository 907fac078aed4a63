//! One graph for a function's control flow, structured or not, with what is known at each point of it.
//!
//! A node is a run of ops that are executed together: a block of a CFG, or the part of a structured block between two
//! `loop` ops. The results of a `loop` op are parameters of the node behind it, just as a block's arguments are.
//! Ops with regions of other dialects are opaque, and what is inside them is not in the graph.

mod build;
mod knowledge;

use lathe_ir::{Block, Op, Value};
use rustc_hash::FxHashMap;

use super::graph::{Graph, LoopId, Node};
pub use knowledge::{Claim, Link, Point, Source, claims};

/// Where an op runs or a value is defined.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    /// Its node.
    pub node: Node,
    /// What is known there. For a guard, that is without its own condition.
    pub point: Point,
    /// Greater than that of everything that dominates it. The parameters of a node share theirs.
    pub order: u32,
}

/// A way into a node.
#[derive(Clone, Debug)]
pub struct Edge<'ir> {
    /// The node that it leaves.
    pub from: Node,
    /// What is known on it.
    pub point: Point,
    /// What it gives the parameters, unless the branch does not tell.
    pub values: Option<Vec<Value<'ir>>>,
}

/// What a loop of the graph is in the IR.
#[derive(Clone, Copy, Debug)]
pub enum LoopForm<'ir> {
    /// A `loop.for` or `loop.while`.
    Structured(Op<'ir>),
    /// A cycle of blocks with this header.
    Blocks(Block<'ir>),
}

/// A function's graph, as it was when this was made.
pub struct Flow<'ir> {
    /// Dominators and loops.
    pub graph: Graph,
    /// The function or nest.
    pub root: Op<'ir>,
    nodes: Vec<build::Segment<'ir>>,
    incoming: Vec<Vec<Edge<'ir>>>,
    entries: Vec<Spot>,
    links: Vec<Link<'ir>>,
    spots: FxHashMap<Op<'ir>, Spot>,
    /// The node of each parameter, and its position there. The counter of a `loop.for` has no position.
    parameters: FxHashMap<Value<'ir>, (Node, Option<usize>)>,
    loop_ops: FxHashMap<Op<'ir>, LoopId>,
}

impl<'ir> Flow<'ir> {
    /// Analyses a function with a body.
    pub fn new(function: Op<'ir>) -> Self {
        Self::from_segments(function, build::segments(function))
    }

    /// Analyses one `loop` op. Nothing is known of what happens around it.
    pub fn of_nest(op: Op<'ir>) -> Self {
        Self::from_segments(op, build::nest_segments(op))
    }

    fn from_segments(root: Op<'ir>, nodes: Vec<build::Segment<'ir>>) -> Self {
        let graph = Graph::new(nodes.iter().map(|node| node.exits.iter().map(|exit| exit.to).collect()).collect());
        let mut parameters = FxHashMap::default();
        for (at, node) in nodes.iter().enumerate() {
            parameters.extend(node.parameters.iter().zip(0..).map(|(&value, position)| (value, (at, Some(position)))));
            parameters.extend(node.counter.map(|counter| (counter, (at, None))));
        }
        let loop_op = |(id, it): (LoopId, &super::graph::Loop)| match nodes[it.header].form? {
            LoopForm::Structured(op) => Some((op, id)),
            LoopForm::Blocks(_) => None,
        };
        let mut flow = Self {
            loop_ops: graph.loops().iter().enumerate().filter_map(loop_op).collect(),
            incoming: vec![Vec::new(); nodes.len()],
            entries: vec![Spot { node: 0, point: Point::ENTRY, order: 0 }; nodes.len()],
            links: vec![Link::entry()],
            spots: FxHashMap::default(),
            root,
            graph,
            nodes,
            parameters,
        };
        flow.gather_knowledge();
        flow
    }

    /// Where `op` runs, unless it is unreachable, opaque to the graph or newer than it.
    pub fn spot(&self, op: Op<'ir>) -> Option<Spot> {
        self.spots.get(&op).copied()
    }

    /// Where `value` is defined.
    pub fn definition(&self, value: Value<'ir>) -> Option<Spot> {
        match self.parameters.get(&value) {
            Some(&(node, _)) => self.graph.is_reachable(node).then(|| self.entries[node]),
            None => {
                value.op().and_then(|op| self.spot(op)).or((!value.is_inside(self.root)).then_some(self.entries[0]))
            }
        }
    }

    /// The start of a reachable node.
    pub fn entry(&self, node: Node) -> Spot {
        self.entries[node]
    }

    /// The ops of a node.
    pub fn ops(&self, node: Node) -> &[Op<'ir>] {
        &self.nodes[node].ops
    }

    /// The ops of a loop, each after those that dominate it. Those on a way out of it are not among them.
    pub fn loop_ops(&self, id: LoopId) -> impl Iterator<Item = Op<'ir>> {
        self.graph.loops()[id].nodes.iter().flat_map(|&node| self.ops(node).iter().copied())
    }

    /// The reachable edges into a node.
    pub fn incoming(&self, node: Node) -> &[Edge<'ir>] {
        &self.incoming[node]
    }

    /// The node and position of a parameter whose value is known on every edge.
    pub fn parameter(&self, value: Value<'ir>) -> Option<(Node, usize)> {
        let &(node, position) = self.parameters.get(&value)?;
        let edges = &self.incoming[node];
        Some((node, position?)).filter(|_| !edges.is_empty() && edges.iter().all(|edge| edge.values.is_some()))
    }

    /// The loop that starts at `node`.
    pub fn loop_at(&self, node: Node) -> Option<LoopId> {
        self.graph.loop_of(node).filter(|&id| self.graph.loops()[id].header == node)
    }

    /// The loop of a `loop.for` or `loop.while`, unless its body never runs twice.
    pub fn loop_of_op(&self, op: Op<'ir>) -> Option<LoopId> {
        self.loop_ops.get(&op).copied()
    }

    /// What a loop is in the IR.
    pub fn form(&self, id: LoopId) -> LoopForm<'ir> {
        self.nodes[self.graph.loops()[id].header].form.expect("only blocks and loop ops are branched back to")
    }

    /// The one edge that enters a loop, if there is just one.
    pub fn loop_entry(&self, id: LoopId) -> Option<&Edge<'ir>> {
        let mut entries = self.incoming(self.header(id)).iter().filter(|edge| !self.graph.contains(id, edge.from));
        entries.next().filter(|_| entries.next().is_none())
    }

    /// The edges back to the start of a loop.
    pub fn latches(&self, id: LoopId) -> impl Iterator<Item = &Edge<'ir>> {
        self.incoming(self.header(id)).iter().filter(move |edge| self.graph.contains(id, edge.from))
    }

    /// The first node of a loop.
    pub fn header(&self, id: LoopId) -> Node {
        self.graph.loops()[id].header
    }

    /// Whether `value` is defined before the loop starts.
    pub fn precedes(&self, value: Value<'ir>, id: LoopId) -> bool {
        let header = self.header(id);
        self.definition(value).is_some_and(|spot| spot.node != header && self.graph.dominates(spot.node, header))
    }

    /// How many ways out of a loop lead on to something else than a panic.
    pub fn exit_count(&self, id: LoopId) -> usize {
        self.graph.exits(id).into_iter().filter(|&(_, to)| !self.nodes[to].panics).count()
    }

    /// How many loops are around a node.
    pub fn depth(&self, node: Node) -> u32 {
        self.graph.loop_of(node).map_or(0, |id| self.graph.loops()[id].depth)
    }
}
