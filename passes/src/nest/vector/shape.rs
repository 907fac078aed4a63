//! Whether a loop's body has a form that lanes can run together, and what differs from lane to lane.

use lathe_dialects::BinaryOp;
use lathe_dialects::interfaces::{IntOp, guard, int_op};
use lathe_dialects::loops::{For, If, Yield};
use lathe_dialects::mem::{Load, Row, Store, element_stride};
use lathe_ir::{Op, Value};
use rustc_hash::FxHashSet;

use crate::nest::body::{Induction, Variance, address, constant_step, element, is_plain, require_plain, stays_if};
use crate::nest::reduction::{Reduction, reduction};
use crate::nest::strips::{Strips, bounds};
use crate::rewrite::{Matched, Refusal};
use crate::simplify::edit::body_ops;
use crate::simplify::is_speculatable;
use crate::structured::Difference;

pub struct Shape<'ir> {
    pub counted: For<'ir>,
    pub varying: Variance<'ir>,
    /// What depends on a value that one trip hands to the next. It is computed lane after lane.
    pub serial: Variance<'ir>,
    /// The positions of the carried values of which each lane sums its own share.
    pub sums: Vec<(usize, Reduction)>,
    /// What depends on something else than counters, and so cannot be computed again for one lane.
    pub data: Variance<'ir>,
    /// The ops of the body that lanes run together.
    pub ops: Vec<Op<'ir>>,
    /// The guards and exits among them. If one acts in any lane, the strip is left to the scalar loop.
    pub exits: Vec<Op<'ir>>,
    /// The exits, and the ops of the body that decide them. They are the first of `ops`.
    early: FxHashSet<Op<'ir>>,
    /// The last of `ops`, if it is a loop whose trips differ from lane to lane. Lanes run the trips that they all have
    /// together, and then each finishes the body alone.
    pub uneven: Option<For<'ir>>,
}

impl<'ir> Shape<'ir> {
    pub fn new(counted: For<'ir>) -> Result<Self, Refusal> {
        let mut ops = body_ops(counted.body());
        counted.body().terminator().is::<Yield>().matched()?;
        let exits: Vec<_> =
            ops.iter().copied().filter(|&op| !is_plain(op) && guard(op).is_some() || stays_if(op).is_some()).collect();
        let inside =
            |ops: &[Op<'ir>]| ops.iter().filter(|op| !exits.contains(op)).flat_map(|op| op.walk()).collect::<Vec<_>>();
        require_plain(&inside(&ops))?;
        constant_step(counted).ok_or(Refusal::because("its step is not a small constant"))?;
        let varying = Variance::new(counted);
        let is_uneven = |op: Op<'ir>| {
            op.cast::<For>().is_some_and(|inner| {
                let span = || Difference::new(inner.to(), inner.from()).leaves();
                varying.has_any(&bounds(inner))
                    && (varying.has(inner.step()) || span().is_none_or(|it| varying.has_any(&it)))
            })
        };
        let uneven =
            ops.iter().position(|&op| is_uneven(op)).filter(|_| exits.is_empty()).inspect(|&at| ops.truncate(at + 1));
        let uneven = uneven.and_then(|at| ops[at].cast::<For>());
        let all = inside(&ops);
        if all.iter().any(|&op| is_uneven(op) && uneven.is_none_or(|it| it.op() != op)) {
            return Err(Refusal::because("an inner loop's trips differ from one of its trips to the next"));
        }
        let (sums, serial) = carried_values(counted, uneven.is_none());
        let data = data_values(counted, &all, &varying);
        let early = needed_by(&exits, counted);
        ops.sort_by_key(|op| !early.contains(op));
        let shape = Self { counted, varying, serial, sums, data, ops, exits, early, uneven };
        shape.check(&all)?;
        Ok(shape)
    }

    /// The shape of a loop whose lanes are at different trips of its one inner loop.
    pub fn skewed(counted: For<'ir>, inner: For<'ir>) -> Self {
        let ops: Vec<_> = body_ops(counted.body()).into_iter().filter(|&op| !inner.op().is_before(op)).collect();
        let varying = Variance::from_seeds(counted, [counted.body().arguments(), inner.body().arguments()].concat());
        let data = data_values(counted, &ops.iter().flat_map(|op| op.walk()).collect::<Vec<_>>(), &varying);
        let (serial, early) = (Variance::from_seeds(counted, []), FxHashSet::default());
        Self { counted, varying, serial, sums: Vec::new(), data, ops, exits: Vec::new(), early, uneven: Some(inner) }
    }

    /// The shape of an innermost loop whose lanes all start from one state, and so all run ahead. They store nothing.
    pub fn searching(counted: For<'ir>) -> Result<Self, Refusal> {
        (constant_step(counted).is_some() && counted.body().terminator().is::<Yield>()).matched()?;
        let arguments = counted.body().arguments().into_iter();
        let varying =
            Variance::from_seeds(counted, arguments.filter(|it| Induction::of(counted, it.position()).is_some()));
        let (ops, mut all) = (body_ops(counted.body()), counted.op().walk().split_off(1));
        all.retain(|&op| !op.is::<Store>() && op != counted.body().terminator());
        let (serial, data) = (Variance::from_seeds(counted, []), data_values(counted, &all, &varying));
        let early = ops.iter().copied().collect();
        let shape =
            Self { counted, varying, serial, sums: Vec::new(), data, ops, exits: Vec::new(), early, uneven: None };
        shape.check(&all)?;
        Ok(shape)
    }

    fn check(&self, all: &[Op<'ir>]) -> Result<(), Refusal> {
        let is_scalar = |value: &Value| value.ty().lanes().is_none();

        for &op in all.iter().chain(&self.exits) {
            let is_lazy =
                op.region_count() == 0 && address(op).is_none() && !op.is_terminator() && op.result_count() > 0;
            has_whole_bytes(op).matched()?;
            let is_sliding = op.cast::<For>().is_some_and(|it| self.varying.has_any(&bounds(it)));
            (!is_sliding || !(self.is_masked(op) || self.runs_ahead(op))).matched()?;
            if self.serial.has_any(&op.operands()) && !(is_lazy && op.block() == self.counted.body()) {
                return Err(Refusal::because("each trip needs a value from the one before"));
            }
            let is_early = self.runs_ahead(op);
            if is_early && op.is::<Store>() {
                return Err(Refusal::because("it does work before it has passed its checks and exits"));
            }
            let divides = op
                .results()
                .into_iter()
                .any(|it| matches!(int_op(it), Some(IntOp::Binary(BinaryOp::Div(_) | BinaryOp::Rem(_), ..))));
            let may_trap = is_lazy && (divides || !op.own_effects().is_speculatable()) && !is_speculatable(op);
            // The plan sees to it that a row which all lanes share exists.
            let is_shared_row = op.is::<Row>() && !self.varying.has_any(&op.operands());
            if may_trap && !is_shared_row && (self.is_masked(op) || (is_early && self.varying.has_any(&op.operands())))
            {
                return Err(Refusal::because("a division or a row would be taken where the program does not take it"));
            }
            let is_vector = |it: &Value<'ir>| it.ty().bits().is_some() && !it.ty().is_pointer();
            let moved = if address(op).is_some() { vec![element(op)] } else { op.results() };
            (moved.iter().all(is_scalar)
                && (is_lazy || moved.iter().all(|it| is_vector(it) || !self.varying.has(*it))))
            .matched()?;
        }
        Ok(())
    }

    /// The positions of the carried values that go from lane to lane.
    pub fn handed_on(&self) -> Vec<usize> {
        Strips::positions(self.counted).into_iter().filter(|&at| self.sum_at(at).is_none()).collect()
    }

    pub fn sum_at(&self, position: usize) -> Option<Reduction> {
        self.sums.iter().find(|it| it.0 == position).map(|it| it.1)
    }

    /// The op of the body that is or holds `op`.
    pub fn top(&self, op: Op<'ir>) -> Op<'ir> {
        let around = std::iter::once(op).chain(op.ancestors());
        around.take_while(|&it| it != self.counted.op()).last().expect("the op is inside the loop")
    }

    /// The outermost `loop.if` around `op` that some lanes may take and others not.
    pub fn masked_by(&self, op: Op<'ir>) -> Option<Op<'ir>> {
        let around = op.ancestors().take_while(|&it| it != self.counted.op());
        around.filter(|it| it.is::<If>() && self.varying.has(it.operand(0))).last()
    }

    pub fn is_masked(&self, op: Op<'ir>) -> bool {
        self.masked_by(op).is_some()
    }

    /// Whether `op` may run for trips that the program never gets to.
    pub fn runs_ahead(&self, op: Op<'ir>) -> bool {
        self.early.contains(&self.top(op))
    }

    /// Whether lanes run `op` together.
    pub fn is_together(&self, op: Op<'ir>) -> bool {
        self.uneven.is_none_or(|last| !last.op().is_before(self.top(op)))
    }
}

/// The exits, and the ops of the body that their conditions take values from.
fn needed_by<'ir>(exits: &[Op<'ir>], counted: For<'ir>) -> FxHashSet<Op<'ir>> {
    let mut needed: FxHashSet<_> = exits.iter().copied().collect();
    let mut pending: Vec<_> = exits.iter().flat_map(|op| op.operands()).collect();
    while let Some(value) = pending.pop() {
        if let Some(op) = value.op().filter(|&op| op.block() == counted.body() && needed.insert(op)) {
            pending.extend(op.walk().into_iter().flat_map(Op::operands));
        }
    }
    needed
}

/// The sums that lanes can share out, and what depends on the other carried values.
fn carried_values(counted: For<'_>, may_share: bool) -> (Vec<(usize, Reduction)>, Variance<'_>) {
    let (mut sums, mut handed_on) = (Vec::new(), Vec::new());
    for at in Strips::positions(counted) {
        match reduction(counted, at).filter(|_| may_share) {
            Some(sum) => sums.push((at, sum)),
            None => handed_on.push(counted.carried()[at]),
        }
    }
    // A sum of what goes from lane to lane does so too. Nothing else takes its value.
    let serial = Variance::from_seeds(counted, handed_on.clone());
    let follows = sums.extract_if(.., |it| serial.has(counted.body().terminator().operand(it.0)));
    handed_on.extend(follows.map(|it| counted.carried()[it.0]));
    (sums, Variance::from_seeds(counted, handed_on))
}

fn data_values<'ir>(counted: For<'ir>, ops: &[Op<'ir>], varying: &Variance<'ir>) -> Variance<'ir> {
    let sources = |&op: &Op<'ir>| match op.cast::<For>() {
        Some(inner) => {
            Strips::positions(inner).into_iter().flat_map(|at| [op.result(at), inner.carried()[at]]).collect()
        }
        None if op.is::<If>() || op.is::<Load>() => op.results(),
        None => Vec::new(),
    };
    Variance::from_seeds(counted, ops.iter().flat_map(sources).filter(|&it| varying.has(it)))
}

/// Whether `op` is no access, or one whose elements lie in a vector as they do in memory. LLVM packs the others.
pub fn has_whole_bytes(op: Op) -> bool {
    address(op).is_none()
        || element(op).ty().bits().is_some_and(|bits| u64::from(bits) == 8 * element_stride(element(op).ty()))
}
