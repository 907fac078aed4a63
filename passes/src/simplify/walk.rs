//! The walk forwards, which folds each op, finds its equal, and moves it out of the loops that it does not depend on.
//!
//! A *scope* is a block that dominates the op being visited. All that the walk has learnt is filed under a scope, and
//! counts while that scope is open.

use std::hash::Hash;

use lathe_dialects::arith::promises_no_wrap;
use lathe_dialects::interfaces::{branch_condition, constant_int};
use lathe_dialects::loops::{self, If, Yield};
use lathe_dialects::mem::{Load, Row, Stack, Store};
use lathe_ir::{Block, Builder, Op, Region, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::edit::dissolve;
use super::fold::{fold, is_constant, is_speculatable};
use super::memory::{Clock, Kind, read_constant};
use super::structure::{reshape_inside_out, reshape_outside_in};
use crate::analysis::graph::Node;
use crate::cfg::{Cfg, forward_arguments};
use crate::structured::has_fallback;

/// What the walk leaves to later steps.
#[derive(Default)]
pub struct Found<'ir> {
    /// Every `mem.stack`.
    pub slots: Vec<Stack<'ir>>,
    /// The branches whose condition is known, with its value.
    pub decided: Vec<(Op<'ir>, bool)>,
}

/// Simplifies the ops of `region`, all of whose blocks must be reachable.
pub fn walk(region: Region<'_>) -> Found<'_> {
    let mut walk = Walk::default();
    if region.entry().next().is_none() {
        walk.open(region.entry(), None);
        walk.visit_ops(region.entry());
    } else {
        walk.visit_cfg(region);
    }
    walk.found
}

/// A position in the stack of scopes, and which of the scopes that ever stood there it is.
#[derive(Clone, Copy, PartialEq, Eq)]
struct ScopeId {
    depth: usize,
    serial: usize,
}

struct Scope<'ir> {
    id: ScopeId,
    block: Block<'ir>,
    /// The innermost loop around the block, as a position in [`Walk::loops`].
    in_loop: Option<usize>,
}

/// A loop that ops can move out of.
struct Loop<'ir> {
    outer: Option<usize>,
    /// The op in front of which they go, and its scope.
    place: (Op<'ir>, ScopeId),
}

/// The place that an access names. A row has no type.
type Address<'ir> = (Value<'ir>, Value<'ir>, Option<Type<'ir>>);

/// What was in memory, and when.
type Contents<'ir> = (SmallVec<[Value<'ir>; 2]>, u32);

#[derive(Default)]
struct Walk<'ir> {
    scopes: Vec<Scope<'ir>>,
    depths: FxHashMap<Block<'ir>, usize>,
    opened: usize,
    loops: Vec<Loop<'ir>>,
    last_constant: Option<Op<'ir>>,
    pure_ops: FxHashMap<u64, (Op<'ir>, ScopeId)>,
    truths: FxHashMap<Value<'ir>, (bool, ScopeId)>,
    memory: FxHashMap<Address<'ir>, (Contents<'ir>, ScopeId)>,
    clock: Clock<'ir>,
    found: Found<'ir>,
}

impl<'ir> Walk<'ir> {
    fn scope(&self) -> &Scope<'ir> {
        &self.scopes[self.scopes.len() - 1]
    }

    fn open(&mut self, block: Block<'ir>, in_loop: Option<usize>) {
        self.opened += 1;
        self.depths.insert(block, self.scopes.len());
        self.scopes.push(Scope { id: ScopeId { depth: self.scopes.len(), serial: self.opened }, block, in_loop });
    }

    fn look_up<'a, K: Hash + Eq, V>(&self, table: &'a FxHashMap<K, (V, ScopeId)>, key: &K) -> Option<&'a V> {
        let (value, id) = table.get(key)?;
        self.scopes.get(id.depth).is_some_and(|scope| scope.id == *id).then_some(value)
    }

    fn truth(&self, condition: Value<'ir>) -> Option<bool> {
        self.look_up(&self.truths, &condition).copied().or_else(|| Some(constant_int(condition)? != 0))
    }

    fn assume(&mut self, condition: Value<'ir>, truth: bool) {
        if self.truth(condition).is_none() {
            self.truths.insert(condition, (truth, self.scope().id));
        }
    }

    /// Visits the blocks down the dominator tree.
    fn visit_cfg(&mut self, region: Region<'ir>) {
        let cfg = Cfg::new(region);
        let graph = &cfg.graph;
        let mut all_writes = Clock::default();
        region.blocks().into_iter().flat_map(Block::ops).flat_map(Op::walk).for_each(|op| all_writes.record(op));
        let written = all_writes.written_kinds();
        let (mut children, mut entered) = (cfg.dominator_children(), vec![None; graph.loops().len()]);
        let mut stack: Vec<(Node, usize)> = vec![(0, 0)];
        while let Some((node, depth)) = stack.pop() {
            self.scopes.truncate(depth);
            let (block, innermost) = (cfg.block(node), graph.loop_of(node));
            if let Some(id) = innermost.filter(|&id| graph.loops()[id].header == node) {
                let (parent, place) = (graph.loops()[id].parent, self.scope().block.terminator());
                entered[id] = parent.and_then(|parent| entered[parent]);
                // The dominator may be in another loop, or end in a call whose result the ops need.
                if graph.idom(node).and_then(|idom| graph.loop_of(idom)) == parent && place.result_count() == 0 {
                    entered[id] = Some(self.add_loop(entered[id], place));
                }
            }
            self.open(block, innermost.and_then(|id| entered[id]));
            if let &[from] = graph.predecessors(node) {
                let branch = cfg.block(from).terminator();
                branch_condition(branch).into_iter().for_each(|it| self.assume(it, branch.successor(0) == block));
            } else {
                written.iter().for_each(|&kind| self.clock.forget(kind));
            }
            forward_arguments(block, cfg.edges_into(node));
            let end = block.terminator();
            self.visit_ops(block);
            if end.is_erased() {
                // A `loop` op turned out to leave the function, so the graph is out of date.
                return;
            }
            stack.extend(std::mem::take(&mut children[node]).into_iter().rev().map(|child| (child, depth + 1)));
        }
    }

    fn add_loop(&mut self, outer: Option<usize>, place: Op<'ir>) -> usize {
        self.loops.push(Loop { outer, place: (place, self.scope().id) });
        self.loops.len() - 1
    }

    /// What stands in for a rewritten op is visited in turn.
    fn visit_ops(&mut self, block: Block<'ir>) {
        let mut cursor = block.first();
        while let Some(op) = cursor {
            let (previous, next) = (op.previous(), op.next());
            let is_rewritten = if loops::is_structured(op) { self.visit_structured(op) } else { self.visit(op) };
            cursor = if is_rewritten { previous.map_or_else(|| block.first(), Op::next) } else { next };
        }
    }

    fn visit_structured(&mut self, op: Op<'ir>) -> bool {
        let choice = op.cast::<If>();
        if let Some(truth) = choice.and_then(|choice| self.truth(choice.condition())) {
            dissolve(op, op.region(usize::from(!truth)).entry());
            return true;
        }
        if reshape_outside_in(op) {
            return true;
        }
        let mut in_loop = self.scope().in_loop;
        if loops::is_loop(op) {
            // What a later trip finds in memory, an earlier one may have written.
            op.walk().into_iter().for_each(|inner| self.clock.record(inner));
            in_loop = Some(self.add_loop(in_loop, op));
        }
        for (at, region) in op.regions().into_iter().enumerate() {
            self.open(region.entry(), in_loop);
            choice.into_iter().for_each(|choice| self.assume_side(choice, at == 0));
            self.visit_ops(region.entry());
            self.scopes.pop();
        }
        if reshape_inside_out(op) {
            return true;
        }
        if let Some(choice) = choice {
            let [then, otherwise] = [choice.then_block(), choice.else_block()].map(|it| it.terminator().is::<Yield>());
            if then != otherwise {
                self.assume_side(choice, then);
            }
        }
        false
    }

    fn assume_side(&mut self, choice: If<'ir>, truth: bool) {
        if truth || !has_fallback(choice) {
            self.assume(choice.condition(), truth);
        }
    }

    /// Returns whether `op` was changed, or gave way to new ops.
    fn visit(&mut self, op: Op<'ir>) -> bool {
        if is_constant(op) {
            self.place_constant(op);
        } else if let Some(load) = op.cast::<Load>() {
            if let Some(constant) = read_constant(load) {
                op.replace(&[constant]);
                return true;
            }
            self.reuse_read(op, Kind::Element, (load.base(), load.index(), Some(load.value().ty())));
        } else if let Some(row) = op.cast::<Row>() {
            self.reuse_read(op, Kind::Header, (row.base(), row.index(), None));
        } else if let Some(store) = op.cast::<Store>() {
            self.clock.record(op);
            self.remember((store.base(), store.index(), Some(store.value().ty())), smallvec![store.value()]);
        } else if let Some(slot) = op.cast::<Stack>() {
            self.found.slots.push(slot);
        } else if let Some(condition) = branch_condition(op) {
            self.found.decided.extend(self.truth(condition).map(|truth| (op, truth)));
        } else if op.region_count() > 0 {
            op.walk().into_iter().for_each(|inner| self.clock.record(inner));
        } else if let Some(truth) = is_selection(op).then(|| self.truth(op.operand(0))).flatten() {
            op.replace(&[op.operand(if truth { 1 } else { 2 })]);
        } else if fold(op) {
            return true;
        } else if op.result_count() > 0 && (op.name().starts_with("arith.") || op.effects().is_pure()) {
            self.place_pure(op);
        } else {
            self.clock.record(op);
        }
        false
    }

    /// Replaces `op` by an equal op that dominates it, if there is one.
    fn reuse(&self, op: Op<'ir>, hash: u64) -> bool {
        let known = self.look_up(&self.pure_ops, &hash).copied();
        let Some(known) = known.filter(|known| !known.is_erased() && known.is_equivalent(op)) else { return false };
        if known != op {
            op.replace(&known.results());
        }
        true
    }

    fn place_constant(&mut self, op: Op<'ir>) {
        let hash = op.equivalence_hash();
        if !self.reuse(op, hash) {
            self.last_constant.map_or_else(|| Builder::at_start(self.scopes[0].block), Builder::after).take(op);
            self.last_constant = Some(op);
            self.pure_ops.insert(hash, (op, self.scopes[0].id));
        }
    }

    fn place_pure(&mut self, op: Op<'ir>) {
        let hash = op.equivalence_hash();
        if self.reuse(op, hash) {
            return;
        }
        let mut scope = self.scope().id;
        if let Some((place, outer_scope)) = self.place_outside_loops(op) {
            op.move_before(place);
            scope = outer_scope;
        }
        self.pure_ops.insert(hash, (op, scope));
    }

    fn place_outside_loops(&self, op: Op<'ir>) -> Option<(Op<'ir>, ScopeId)> {
        let innermost = self.scope().in_loop?;
        // A block without a depth is outside the region.
        let depth_of = |value: Value<'ir>| self.depths.get(&value.block()).copied();
        let needed = op.operands().into_iter().filter_map(depth_of).max().unwrap_or(0);
        let places = std::iter::successors(Some(innermost), |&inner| self.loops[inner].outer);
        let place = places.map(|at| self.loops[at].place).take_while(|(_, scope)| scope.depth >= needed).last()?;
        (is_speculatable(op) && !promises_no_wrap(op)).then_some(place)
    }

    fn reuse_read(&mut self, op: Op<'ir>, kind: Kind, address: Address<'ir>) {
        match self.look_up(&self.memory, &address) {
            Some((values, time)) if self.clock.is_unchanged(kind, address.0, *time) => op.replace(values),
            _ => self.remember(address, op.results().into()),
        }
    }

    fn remember(&mut self, address: Address<'ir>, values: SmallVec<[Value<'ir>; 2]>) {
        self.memory.insert(address, ((values, self.clock.now()), self.scope().id));
    }
}

fn is_selection(op: Op) -> bool {
    matches!(op.name(), "arith.select" | "llvm.select")
}
