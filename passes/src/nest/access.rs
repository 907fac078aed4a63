//! The loads and stores of a nest, with their addresses as polynomials.

use std::rc::Rc;

use lathe_dialects::Sign;
use lathe_dialects::loops::For;
use lathe_dialects::mem::{Offset, Row, Store, element_stride};
use lathe_ir::{Builder, Op, Value};

use super::body::{Variance, address, are_alike, element};
use crate::analysis::emit::Emitter;
use crate::analysis::flow::{Flow, Point};
use crate::analysis::poly::{Atom, Poly};
use crate::analysis::prover::{Known, Meaning, Prover, Scope};
use crate::analysis::test::Test;

/// A load or store.
#[derive(Clone)]
pub struct Access<'ir> {
    pub op: Op<'ir>,
    pub writes: bool,
    /// Its place among the accesses of the nest, in program order.
    pub position: usize,
    pub point: Point,
    /// The pointer that it is `offset` bytes from.
    pub anchor: Value<'ir>,
    pub offset: Known,
    /// The bytes that it touches.
    pub size: i128,
    /// The loops of the nest that hold it, outermost first.
    pub loops: Vec<For<'ir>>,
}

impl<'ir> Access<'ir> {
    /// The `mem.row` that gives the anchor.
    pub fn row(&self) -> Option<Row<'ir>> {
        self.anchor.op()?.cast()
    }

    /// How many elements `other` is beyond it, in every trip in which the needs of both offsets hold.
    pub fn distance_to(&self, other: &Self) -> Option<i128> {
        let is_kin = are_alike(self.anchor, other.anchor) && element(self.op).ty() == element(other.op).ty();
        let bytes = (&other.offset.poly - &self.offset.poly).as_constant()?;
        (is_kin && bytes % self.size == 0).then(|| bytes / self.size)
    }

    pub fn is_in(&self, counted: For<'ir>) -> bool {
        self.loops.iter().any(|it| it.op() == counted.op())
    }
}

/// A nest under analysis. Tests are for the point in front of its outermost loop.
pub struct Nest<'a, 'ir> {
    pub root: For<'ir>,
    pub prover: Prover<'a, 'ir>,
    accesses: Vec<Rc<Access<'ir>>>,
}

impl<'a, 'ir> Nest<'a, 'ir> {
    /// `flow` is that of the nest. It writes no header.
    pub fn new(flow: &'a Flow<'ir>) -> Option<Self> {
        let (root, id) = (flow.root.cast::<For>()?, flow.loop_of_op(flow.root)?);
        let mut prover = Prover::new(flow, Scope::Before(id));
        let mut accesses = Vec::new();
        for op in root.op().walk() {
            let Some([mut anchor, index]) = address(op) else { continue };
            let Some(spot) = flow.spot(op).filter(|spot| flow.graph.contains(id, spot.node)) else { continue };
            let mut bytes = |index, stride: u64| {
                let exact = prover.statically(|prover| prover.reading(index, Sign::Unsigned, spot.point));
                let is_opaque =
                    |atom| matches!(prover.meaning(atom), Meaning::Value(value, _) if is_arithmetic(*value));
                let known = if exact.poly.atoms().any(is_opaque) {
                    prover.reading(index, Sign::Unsigned, spot.point)
                } else {
                    exact
                };
                known.map(|index| index * i128::from(stride))
            };
            let ty = element(op).ty();
            let mut offset = bytes(index, element_stride(ty));
            while let Some(step) = anchor.op().and_then(|op| op.cast::<Offset>()) {
                offset = offset.with(&bytes(step.index(), step.stride()), |a, b| a + b);
                anchor = step.base();
            }
            let mut loops: Vec<_> =
                op.ancestors().filter(|&it| root.op().contains(it)).filter_map(|it| it.cast()).collect();
            loops.reverse();
            let (writes, size) = (op.is::<Store>(), i128::from(element_stride(ty)) * ty.lanes().unwrap_or(1) as i128);
            accesses.push(Rc::new(Access {
                op,
                writes,
                position: accesses.len(),
                point: spot.point,
                anchor,
                offset,
                size,
                loops,
            }));
        }
        Some(Self { root, prover, accesses })
    }

    /// The accesses in a loop of the nest.
    pub fn accesses(&self, within: For<'ir>) -> Vec<Rc<Access<'ir>>> {
        self.accesses.iter().filter(|it| it.is_in(within)).cloned().collect()
    }

    /// The atom for the number of a loop's trip.
    pub fn trip(&mut self, counted: For<'ir>) -> Option<Atom> {
        Some(self.prover.atom(Meaning::Trip(self.prover.flow.loop_of_op(counted.op())?)))
    }

    /// By how much `poly` grows with each trip of a loop, at the same trips of the inner ones.
    pub fn growth(&mut self, poly: &Poly, counted: For<'ir>, variance: &Variance<'ir>) -> Option<Poly> {
        let trip = self.trip(counted)?;
        let (factor, rest) = poly.split(trip);
        (self.is_uniform(&factor, trip, variance) && self.is_uniform(&rest, trip, variance)).then_some(factor)
    }

    fn is_uniform(&self, poly: &Poly, trip: Atom, variance: &Variance<'ir>) -> bool {
        let is_uniform = |atom| match self.prover.meaning(atom) {
            Meaning::Value(value, _) | Meaning::Drift(value) => !variance.has(*value),
            Meaning::Quotient(a, b) => self.is_uniform(a, trip, variance) && self.is_uniform(b, trip, variance),
            _ => atom != trip,
        };
        !poly.is_lost() && poly.atoms().all(is_uniform)
    }

    /// By how many elements an access moves with each trip of a loop, if that is a constant.
    pub fn stride(&mut self, access: &Access<'ir>, counted: For<'ir>, variance: &Variance<'ir>) -> Option<i128> {
        if !variance.has_any(&address(access.op)?) {
            return Some(0);
        }
        let bytes = self.growth(&access.offset.poly, counted, variance)?.as_constant()?;
        (!variance.has(access.anchor) && bytes % access.size == 0).then(|| bytes / access.size)
    }

    /// Whether two accesses are known to go to different allocations or arrays.
    pub fn are_apart(&mut self, a: &Access<'ir>, b: &Access<'ir>) -> bool {
        a.anchor != b.anchor && !self.prover.memory.may_overlap(a.anchor, b.anchor)
    }

    /// Whether no store of the nest within a loop may touch what `load` reads.
    pub fn is_never_written(&mut self, load: &Access<'ir>, within: For<'ir>) -> bool {
        self.accesses(within).iter().all(|other| !other.writes || self.are_apart(load, other))
    }

    /// Takes two buffers that the outermost loop carries, and that never overlap, for one. That finds every dependence
    /// between them, whichever is which. No other access may go to either.
    pub fn identify(&mut self, buffers: [Value<'ir>; 2]) -> Option<()> {
        let [first, second] = buffers.map(|it| self.root.inits()[it.position() - 1]);
        let is_other = |it: &&Rc<Access<'ir>>| !buffers.contains(&it.anchor);
        let mut pairs =
            self.accesses.iter().filter(is_other).map(|it| (it.anchor, buffers[0])).chain([(first, second)]);
        pairs.all(|(a, b)| !self.prover.memory.may_overlap(a, b)).then_some(())?;
        for access in self.accesses.iter_mut().filter(|it| buffers.contains(&it.anchor)) {
            Rc::make_mut(access).anchor = first;
        }
        Some(())
    }

    /// Emits a test in front of the nest.
    pub fn emit(&self, test: &Test) -> Value<'ir> {
        let mut emitter = Emitter::new(&self.prover, Builder::before(self.root.op()));
        emitter.require_test(test);
        emitter.finish()
    }
}

fn is_arithmetic(value: Value) -> bool {
    let names = ["arith.addi", "arith.subi", "arith.muli", "arith.shli", "arith.extsi", "arith.trunci"];
    value.op().is_some_and(|op| names.contains(&op.name()))
}
