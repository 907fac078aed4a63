//! Cuts a function into the nodes of its graph.

use lathe_dialects::interfaces::{branch_condition, never_returns};
use lathe_dialects::loops::{self, Destination, For, If};
use lathe_ir::{Block, Op, Value};
use rustc_hash::FxHashMap;

use super::LoopForm;
use crate::analysis::graph::Node;
use crate::structured::has_fallback;

#[derive(Default)]
pub(super) struct Segment<'ir> {
    pub parameters: Vec<Value<'ir>>,
    /// The counter, if this starts the body of a `loop.for`.
    pub counter: Option<Value<'ir>>,
    pub ops: Vec<Op<'ir>>,
    pub exits: Vec<Exit<'ir>>,
    /// What a loop that starts here would be.
    pub form: Option<LoopForm<'ir>>,
    pub panics: bool,
}

pub(super) struct Exit<'ir> {
    pub to: Node,
    pub taken: Taken<'ir>,
    pub values: Option<Vec<Value<'ir>>>,
}

/// When an edge is taken.
#[derive(Clone, Copy)]
pub(super) enum Taken<'ir> {
    Unknown,
    If(Value<'ir>, bool),
    ForTrip(For<'ir>),
}

#[derive(Default)]
struct Cutter<'ir> {
    nodes: Vec<Segment<'ir>>,
    blocks: FxHashMap<Block<'ir>, Node>,
    /// The nodes at the start of and behind each `loop` op.
    targets: FxHashMap<Op<'ir>, (Node, Node)>,
}

pub(super) fn segments(function: Op<'_>) -> Vec<Segment<'_>> {
    let (mut cutter, blocks) = (Cutter::default(), function.region(0).blocks());
    for &block in &blocks {
        let node = cutter.node(block.arguments());
        cutter.nodes[node].form = Some(LoopForm::Blocks(block));
        cutter.blocks.insert(block, node);
    }
    blocks.into_iter().enumerate().for_each(|(node, block)| cutter.cut(block, node));
    cutter.nodes
}

/// The first node holds `op` alone, and exits that leave `op` lead nowhere.
pub(super) fn nest_segments(op: Op<'_>) -> Vec<Segment<'_>> {
    let mut cutter = Cutter::default();
    let entry = cutter.node(Vec::new());
    cutter.nodes[entry].ops.push(op);
    cutter.structured(op, entry);
    cutter.nodes
}

impl<'ir> Cutter<'ir> {
    fn node(&mut self, parameters: Vec<Value<'ir>>) -> Node {
        self.nodes.push(Segment { parameters, ..Segment::default() });
        self.nodes.len() - 1
    }

    fn edge(&mut self, from: Node, to: Node, taken: Taken<'ir>, values: Vec<Value<'ir>>) {
        self.nodes[from].exits.push(Exit { to, taken, values: Some(values) });
    }

    fn cut(&mut self, block: Block<'ir>, mut node: Node) {
        self.nodes[node].panics = never_returns(block);
        for op in block.ops() {
            self.nodes[node].ops.push(op);
            if op.region_count() > 0 && loops::is_structured(op) {
                node = self.structured(op, node);
            }
        }
        let Some(last) = block.last() else { return };
        let target = match loops::destination(last) {
            Some(Destination::NextTrip(op)) => self.targets.get(&op).map(|nodes| nodes.0),
            Some(Destination::After(op)) => self.targets.get(&op).map(|nodes| nodes.1),
            Some(Destination::Caller(_)) | None => None,
        };
        target.into_iter().for_each(|target| self.edge(node, target, Taken::Unknown, last.operands()));
        for (at, successor) in last.successors().into_iter().enumerate() {
            let taken = branch_condition(last).map_or(Taken::Unknown, |condition| Taken::If(condition, at == 0));
            let values = last.successor_operands(at).filter(|values| values.len() == successor.argument_count());
            self.nodes[node].exits.push(Exit { to: self.blocks[&successor], taken, values });
        }
    }

    /// Adds the inside of `op`, which ends the node `before`, and returns the node behind it.
    fn structured(&mut self, op: Op<'ir>, before: Node) -> Node {
        let (start, after) = (self.node(Vec::new()), self.node(op.results()));
        self.targets.insert(op, (start, after));
        let first = op.region(0).entry();
        if let Some(branch) = op.cast::<If>() {
            let otherwise = self.node(Vec::new());
            self.edge(before, start, Taken::If(branch.condition(), true), Vec::new());
            let taken = if has_fallback(branch) { Taken::Unknown } else { Taken::If(branch.condition(), false) };
            self.edge(before, otherwise, taken, Vec::new());
            self.cut(first, start);
            self.cut(branch.else_block(), otherwise);
            return after;
        }
        self.nodes[start].form = Some(LoopForm::Structured(op));
        self.edge(before, start, Taken::Unknown, loops::inits(op));
        if let Some(counted) = op.cast::<For>() {
            let body = self.node(Vec::new());
            self.nodes[start].parameters = counted.carried();
            self.nodes[body].counter = Some(counted.counter());
            self.edge(start, body, Taken::ForTrip(counted), Vec::new());
            self.edge(start, after, Taken::Unknown, counted.carried());
            self.cut(first, body);
        } else {
            self.nodes[start].parameters = first.arguments();
            self.cut(first, start);
        }
        after
    }
}
