//! What is known at each point: a chain of the conditions that every path to it has passed.

use lathe_dialects::interfaces::{Condition, IntOp, constant_int, guard, int_op};
use lathe_dialects::loops::For;
use lathe_dialects::{BinaryOp, Predicate, Sign};
use lathe_ir::Value;

use super::build::Taken;
use super::{Edge, Flow, Spot};
use crate::analysis::graph::{LoopId, Node};

/// The newest link of a chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point(u32);

impl Point {
    /// Where nothing is known.
    pub const ENTRY: Self = Self(0);
}

/// A statement about values that has no parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim<'ir> {
    /// Two integers compare so.
    Compare(Predicate, Value<'ir>, Value<'ir>),
    /// The exact sum, difference or product fits the type.
    Fits(BinaryOp, Sign, Value<'ir>, Value<'ir>),
    /// Dividing the first by the second is defined.
    Divides(Sign, Value<'ir>, Value<'ir>),
    /// An `i1` has this value.
    Is(Value<'ir>, bool),
}

/// Why something is known.
#[derive(Clone, Debug)]
pub enum Source<'ir> {
    /// A branch was taken.
    Branch(Vec<Claim<'ir>>),
    /// A guard has passed.
    Guard(Vec<Claim<'ir>>),
    /// A trip of this loop has begun, so all earlier trips came round.
    Header(LoopId),
    /// The test of this loop has passed.
    ForTrip(For<'ir>),
}

/// One step of knowledge.
#[derive(Clone, Debug)]
pub struct Link<'ir> {
    /// What it adds.
    pub source: Source<'ir>,
    /// What was known before.
    pub parent: Point,
    /// The newest older link that is no guard.
    past_guards: Point,
    /// Where it became known.
    pub node: Node,
}

impl Link<'_> {
    pub(super) fn entry() -> Self {
        Self { source: Source::Branch(Vec::new()), parent: Point::ENTRY, past_guards: Point::ENTRY, node: 0 }
    }
}

/// Claims that together say what `condition` says.
pub fn claims<'ir>(condition: &Condition<'ir>) -> Vec<Claim<'ir>> {
    const MOST_STEPS: usize = 64;
    let (mut found, mut pending) = (Vec::new(), vec![condition.clone()]);
    for step in 0.. {
        let Some(condition) = pending.pop() else { break };
        match condition {
            Condition::Compare(predicate, a, b) => found.push(Claim::Compare(predicate, a, b)),
            Condition::Fits(op, sign, a, b) => found.push(Claim::Fits(op, sign, a, b)),
            Condition::Divides(sign, a, b) => found.push(Claim::Divides(sign, a, b)),
            Condition::All(parts) => pending.extend(parts.into_iter().rev()),
            Condition::Is(value, truth) => match parts(value, truth).filter(|_| step < MOST_STEPS) {
                Some(parts) => pending.push(parts),
                None => found.push(Claim::Is(value, truth)),
            },
        }
    }
    found
}

fn parts(value: Value<'_>, truth: bool) -> Option<Condition<'_>> {
    let both = |a, b| Condition::All(vec![Condition::Is(a, truth), Condition::Is(b, truth)]);
    Some(match int_op(value)? {
        IntOp::Constant(constant) if (constant != 0) == truth => Condition::All(Vec::new()),
        IntOp::Compare(predicate, a, b) => {
            Condition::Compare(if truth { predicate } else { predicate.negated() }, a, b)
        }
        IntOp::Binary(BinaryOp::And, a, b) if truth => both(a, b),
        IntOp::Binary(BinaryOp::Or, a, b) if !truth => both(a, b),
        IntOp::Binary(BinaryOp::Xor, a, b) => Condition::Is(a, truth == (constant_int(b)? == 0)),
        IntOp::Overflows(op, sign, a, b) if !truth => Condition::Fits(op, sign, a, b),
        IntOp::Truncate(same) if same.ty() == value.ty() => Condition::Is(same, truth),
        _ => return None,
    })
}

impl<'ir> Flow<'ir> {
    /// The newest link of a point.
    pub fn link(&self, point: Point) -> &Link<'ir> {
        &self.links[point.0 as usize]
    }

    /// Every link that is known at `point`, newest first.
    pub fn chain(&self, point: Point) -> impl Iterator<Item = Point> {
        std::iter::successors(Some(point), |&point| Some(self.link(point).parent)).take_while(|&it| it != Point::ENTRY)
    }

    /// The newest links that are known at `point`. Their number is bounded, which keeps the analysis linear.
    pub fn window(&self, point: Point) -> impl Iterator<Item = Point> {
        const WITH_GUARDS: usize = 24;
        const IN_ALL: usize = 56;
        let older = move |&(count, point): &(usize, Point)| {
            let link = self.link(point);
            Some((count + 1, if count < WITH_GUARDS { link.parent } else { link.past_guards }))
        };
        std::iter::successors(Some((0, point)), older).map(|it| it.1).take_while(|&it| it != Point::ENTRY).take(IN_ALL)
    }

    fn learn(&mut self, parent: Point, node: Node, source: Source<'ir>) -> Point {
        let before = self.link(parent);
        let past_guards = if let Source::Guard(_) = before.source { before.past_guards } else { parent };
        self.links.push(Link { source, parent, past_guards, node });
        Point(self.links.len() as u32 - 1)
    }

    pub(super) fn gather_knowledge(&mut self) {
        let (mut ends, mut order) = (vec![Point::ENTRY; self.nodes.len()], 0);
        for node in self.graph.order().to_vec() {
            let mut ways_in = self.graph.predecessors(node).iter().filter(|&&from| !self.graph.dominates(node, from));
            let mut point = match (ways_in.next(), ways_in.next()) {
                (Some(_), None) => self.incoming[node][0].point,
                _ => self.graph.idom(node).map_or(Point::ENTRY, |idom| ends[idom]),
            };
            if let Some(id) = self.loop_at(node) {
                point = self.learn(point, node, Source::Header(id));
            }
            order += 1;
            self.entries[node] = Spot { node, point, order };
            let mut ends_in_guard = false;
            for op in self.nodes[node].ops.clone() {
                order += 1;
                self.spots.insert(op, Spot { node, point, order });
                match (op.result_count() == 0).then(|| guard(op)).flatten() {
                    Some(_) if op.is_terminator() || op.region_count() > 0 => ends_in_guard = true,
                    Some(guard) => point = self.learn(point, node, Source::Guard(claims(&guard.condition()))),
                    None => {}
                }
            }
            ends[node] = point;
            for at in 0..self.nodes[node].exits.len() {
                let point = match self.nodes[node].exits[at].taken {
                    Taken::Unknown => point,
                    Taken::ForTrip(counted) => self.learn(point, node, Source::ForTrip(counted)),
                    Taken::If(value, truth) if ends_in_guard => {
                        self.learn(point, node, Source::Guard(claims(&Condition::Is(value, truth))))
                    }
                    Taken::If(value, truth) => self.learn_branch(point, node, value, truth),
                };
                let exit = &self.nodes[node].exits[at];
                self.incoming[exit.to].push(Edge { from: node, point, values: exit.values.clone() });
            }
        }
    }

    fn learn_branch(&mut self, mut point: Point, node: Node, value: Value<'ir>, truth: bool) -> Point {
        const MOST_LINKS: usize = 8;
        let found = claims(&Condition::Is(value, truth));
        for &claim in &found {
            let Some((edge_point, merge_point, passed)) = self.only_way_to(claim) else { continue };
            let on_the_way: Vec<_> =
                self.chain(edge_point).take_while(|&it| it > merge_point).take(MOST_LINKS).collect();
            for link in on_the_way.into_iter().rev() {
                if let source @ Source::Branch(_) = self.link(link).source.clone() {
                    point = self.learn(point, node, source);
                }
            }
            point = self.learn_branch(point, node, passed.0, passed.1);
        }
        self.learn(point, node, Source::Branch(found))
    }

    /// A short-circuit `a && b` is a parameter that only one edge can make true, so what held on that edge is known.
    /// Returns the points on that edge and at the merge, and what the edge passed.
    fn only_way_to(&self, claim: Claim<'ir>) -> Option<(Point, Point, (Value<'ir>, bool))> {
        let Claim::Is(value, truth) = claim else { return None };
        let (merge, position) = self.parameter(value)?;
        let edges = self.incoming(merge);
        let is_complete = edges.len() == self.graph.predecessors(merge).len();
        let is_forward = |edge: &Edge| self.graph.rank(edge.from) < self.graph.rank(merge);
        let passed = |edge: &Edge<'ir>| Some(edge.values.as_ref()?[position]);
        let mut ways = edges.iter().filter(|it| passed(it).and_then(constant_int).is_none_or(|it| (it != 0) == truth));
        let way = ways.next().filter(|_| ways.next().is_none() && is_complete && edges.iter().all(is_forward))?;
        Some((way.point, self.entries[merge].point, (passed(way)?, truth)))
    }
}
