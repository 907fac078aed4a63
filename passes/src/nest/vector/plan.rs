//! How the lanes of a strip reach memory, and the test under which running them together is right.
//!
//! Lanes run op by op. That puts an op of a later trip before an op of an earlier one only if it comes first in the body,
//! or if the two share an inner loop. Such pairs must not touch the same bytes.

use std::rc::Rc;

use lathe_dialects::check::Bounds;
use lathe_dialects::interfaces::{IntOp, int_op};
use lathe_dialects::loops::{For, If};
use lathe_dialects::mem::{Load, Row};
use lathe_dialects::{BinaryOp, Predicate, Sign};
use lathe_ir::{Block, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::records::Field;
use super::shape::Shape;
use crate::Settings;
use crate::analysis::extent::{has_whole_count, has_whole_extent};
use crate::analysis::flow::{Claim, Point};
use crate::analysis::interval::Interval;
use crate::analysis::poly::Poly;
use crate::analysis::prover::Meaning;
use crate::analysis::test::Test;
use crate::nest::access::{Access, Nest};
use crate::nest::body::{Induction, Variance, address, constant_step, is_same_element};
use crate::nest::dependence::{Distance, Inner};
use crate::nest::strips::bounds;
use crate::rewrite::Refusal;

/// The widest stride that is read or written with whole vectors.
pub const WIDEST_STRIDE: i128 = 4;

/// How the lanes of one access reach memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// All read one element.
    Shared,
    /// Each is this many elements from the one before.
    Strided(i64),
    /// The same for a stride of 1 or -1, where only the lanes of the mask may touch memory.
    Masked(i64),
    /// It goes together with the other accesses to its record.
    Field(Field),
    /// Two trips read one element, and the next two the next. A strip starts at an even trip, which may be a second one.
    Paired { starts_second: bool },
    /// Each has its own address.
    Scattered,
    /// The same for a load that might not have run. Its indices are kept within its extent.
    Clamped,
    /// It does not reach memory: the caller gives what is loaded, and takes what is stored.
    Given,
    /// A store that is not made. The caller learns which lanes would have made it.
    Withheld,
}

pub type Reaches<'ir> = FxHashMap<Op<'ir>, Reach>;

/// How each access would reach memory, if none had to be kept from running.
pub fn reaches<'ir>(nest: &mut Nest<'_, 'ir>, shape: &Shape<'ir>) -> Reaches<'ir> {
    let accesses = nest.accesses(shape.counted).into_iter().filter(|it| shape.is_together(it.op));
    let reach = |access: Rc<Access<'ir>>| match nest.stride(&access, shape.counted, &shape.varying) {
        Some(0) if !access.writes && address(access.op).is_some_and(|it| !shape.varying.has_any(&it)) => {
            (access.op, Reach::Shared)
        }
        Some(stride) if stride != 0 && stride.abs() <= if access.writes { 1 } else { WIDEST_STRIDE } => {
            (access.op, Reach::Strided(stride as i64))
        }
        _ => (access.op, paired(nest, shape, &access).unwrap_or(Reach::Scattered)),
    };
    accesses.map(reach).collect()
}

/// The reach of a load such as `a[i / 2]`.
fn paired<'ir>(nest: &mut Nest<'_, 'ir>, shape: &Shape<'ir>, access: &Access<'ir>) -> Option<Reach> {
    let is_certain = !shape.is_masked(access.op) && shape.exits.is_empty() && !shape.runs_ahead(access.op);
    (!access.writes && is_certain && !shape.varying.has(access.anchor)).then_some(())?;
    let trip = Poly::from(nest.trip(shape.counted)?);
    let (half, start) = access.offset.poly.atoms().find_map(|atom| match nest.prover.meaning(atom) {
        Meaning::Quotient(dividend, divisor) if divisor.as_constant() == Some(2) => {
            Some((atom, (dividend - &trip).as_constant()?))
        }
        _ => None,
    })?;
    let (step, rest) = access.offset.poly.split(half);
    let is_still = nest.growth(&rest, shape.counted, &shape.varying)?.is_zero();
    (is_still && step.as_constant() == Some(access.size)).then_some(Reach::Paired { starts_second: start % 2 != 0 })
}

/// Makes `reaches` safe, and returns the test for strips of up to `width` trips.
pub fn legalize<'ir>(
    nest: &mut Nest<'_, 'ir>,
    shape: &Shape<'ir>,
    reaches: &mut Reaches<'ir>,
    width: usize,
    settings: &Settings,
) -> Result<Test, Refusal> {
    let question = |first: &Access<'ir>, second: &Access<'ir>| {
        let depth = first.loops.iter().position(|it| it.op() == shape.counted.op())? + 1;
        let shares_loop = first.loops.get(depth).is_some_and(|&inner| second.is_in(inner));
        match shape.uneven {
            Some(inner) if second.is_in(inner) => {
                (first.is_in(inner) || second.position < first.position).then_some(Inner::Shared(inner))
            }
            _ => (shape.is_together(second.op) && (shares_loop || second.position < first.position))
                .then_some(Inner::Any),
        }
    };
    let mut test = nest.require_independent(shape.counted, Distance::Below(width), question)?;
    // The loads that decide the exits go before all stores, those of their own trip too.
    for load in nest.accesses(shape.counted).iter().filter(|it| shape.runs_ahead(it.op)) {
        for store in nest.accesses(shape.counted).iter().filter(|it| it.writes && it.position < load.position) {
            let apart = nest.never_meet(shape.counted, store, load, Distance::Any, Inner::Any);
            test.add(&apart.ok_or(Refusal::because("an exit may depend on what the loop has stored"))?);
        }
    }
    for inner in shape.ops.iter().flat_map(|op| op.walk()).filter_map(|op| op.cast::<For>()) {
        if shape.varying.has_any(&bounds(inner)) {
            test.add(
                &even_bounds(nest, shape, inner).ok_or(Refusal::because("an inner loop's trips change unevenly"))?,
            );
        }
    }
    if let Some(inner) = shape.uneven {
        test.add(
            &may_repeat_start(nest, shape, inner)
                .ok_or(Refusal::because("it writes what the start of its body reads"))?,
        );
    }
    Ok(test.and(&keep_in_bounds(nest, shape, reaches, settings)?))
}

/// Makes `reaches` safe for lanes that the program does not get to, and returns the test for that.
pub fn keep_in_bounds<'ir>(
    nest: &mut Nest<'_, 'ir>,
    shape: &Shape<'ir>,
    reaches: &mut Reaches<'ir>,
    settings: &Settings,
) -> Result<Test, Refusal> {
    let mut test = Test::default();
    for row in shape.ops.iter().flat_map(|op| op.walk()).filter_map(|op| op.cast::<Row>()) {
        if let Some(branch) = shape.masked_by(row.op()) {
            test.add(
                &row_exists(nest, row, branch)
                    .ok_or(Refusal::because("it would read a row that the program may not"))?,
            );
        }
    }
    for access in nest.accesses(shape.counted) {
        let Some(reach) = reaches.get_mut(&access.op).filter(|it| **it != Reach::Withheld) else { continue };
        if let Reach::Strided(_) | Reach::Field(_) | Reach::Paired { .. } = reach {
            test.add(&access.offset.needs);
        }
        let needs = match shape.masked_by(access.op) {
            Some(branch) => under_mask(nest, shape, &access, branch, reach, settings),
            None if shape.runs_ahead(access.op) && *reach != Reach::Shared && !is_guarded(shape, access.op) => {
                read_ahead(nest, &access, access.point, reach)
            }
            None => continue,
        };
        test.add(&needs.ok_or(Refusal::because("it would touch elements that the program may not"))?);
    }
    Ok(test)
}

/// The fewest trips are at one end of a strip if the bounds move evenly. All lanes have as many if both move alike, and
/// are far enough from the end of their type to be counted.
fn even_bounds<'ir>(nest: &mut Nest<'_, 'ir>, shape: &Shape<'ir>, inner: For<'ir>) -> Option<Test> {
    let (sign, at) = (inner.test().sign()?, nest.prover.flow.spot(inner.op())?.point);
    let [from, to] = [inner.from(), inner.to()].map(|it| nest.prover.reading(it, sign, at));
    let [first, last] = [&from, &to].map(|it| nest.growth(&it.poly, shape.counted, &shape.varying));
    let is_even = first? == last? || shape.uneven.is_some_and(|it| it.op() == inner.op());
    let beyond = to
        .clone()
        .with(&nest.prover.pace(inner), |to, pace| if inner.test().is_less() { to + pace } else { to - pace });
    let is_counted = inner.test().is_strict() && constant_step(inner) == Some(1);
    let fits = if is_counted {
        Test::default()
    } else {
        nest.prover.within(&beyond.poly, Interval::of_type(inner.to(), sign), at)?
    };
    (is_even && !shape.varying.has(inner.step())).then(|| fits.and(&from.needs).and(&beyond.needs))
}

/// What comes before the uneven loop runs again when each lane finishes, without its stores.
fn may_repeat_start<'ir>(nest: &mut Nest<'_, 'ir>, shape: &Shape<'ir>, inner: For<'ir>) -> Option<Test> {
    let mut test = Test::default();
    let before: Vec<_> =
        nest.accesses(shape.counted).into_iter().filter(|it| shape.is_together(it.op) && !it.is_in(inner)).collect();
    let is_used_later = |op: Op<'ir>| {
        let taint = Variance::from_seeds(shape.counted, op.results());
        let later = shape
            .counted
            .op()
            .walk()
            .into_iter()
            .skip(1)
            .filter(|&it| it != inner.op() && (inner.op().contains(it) || !shape.is_together(it)));
        taint.has_any(&bounds(inner)) || later.flat_map(Op::operands).any(|it| taint.has(it))
    };
    let writes_early =
        nest.accesses(shape.counted).into_iter().filter(|it| it.writes && shape.is_together(it.op)).collect::<Vec<_>>();
    for load in before.iter().filter(|it| !it.writes && is_used_later(it.op)) {
        for store in &writes_early {
            test.add(&nest.never_meet(shape.counted, load, store, Distance::Any, Inner::Any)?);
        }
    }
    Some(test)
}

fn under_mask<'ir>(
    nest: &mut Nest<'_, 'ir>,
    shape: &Shape<'ir>,
    access: &Access<'ir>,
    branch: Op<'ir>,
    reach: &mut Reach,
    settings: &Settings,
) -> Option<Test> {
    let is_touched_anyway = always_touches(shape, branch.block(), access.op) && !shape.runs_ahead(access.op);
    let at = nest.prover.flow.spot(branch)?.point;
    let mut test = match (*reach != Reach::Scattered).then(|| never_wraps(nest, access.op, branch, at)) {
        Some(Some(test)) => test,
        Some(None) if !is_touched_anyway => return None,
        _ => {
            *reach = Reach::Scattered;
            Test::default()
        }
    };
    if is_touched_anyway && (*reach != Reach::Scattered || !access.writes) {
        return Some(test);
    }
    let has_masks = settings.vector_bits == 512 || (settings.vector_bits == 256 && access.size >= 4 && !access.writes);
    match *reach {
        Reach::Strided(stride)
            if stride.abs() == 1
                && has_masks
                && !shape.runs_ahead(access.op)
                && !shape.varying.has(address(access.op)?[0]) =>
        {
            *reach = Reach::Masked(stride)
        }
        // A store puts back what the other lanes hold, if a load of its element shows that they exist.
        Reach::Strided(_) if access.writes => {
            let is_twin = |it: &Rc<Access<'ir>>| is_same_element(it.op, access.op) && has_whole_extent(it.op);
            let twin = nest.accesses(shape.counted).into_iter().find(is_twin)?;
            test.add(&read_ahead(nest, &twin, at, reach).filter(|_| shape.masked_by(twin.op) == Some(branch))?)
        }
        _ => test.add(&read_ahead(nest, access, at, reach).filter(|_| has_whole_extent(access.op))?),
    }
    Some(test)
}

/// The test under which the address of `access` moves evenly in the lanes that do not take `branch` too. Its stride was
/// found with what holds inside the branch, and the first lane gives the address even if it is switched off.
fn never_wraps<'ir>(nest: &mut Nest<'_, 'ir>, access: Op<'ir>, branch: Op<'ir>, at: Point) -> Option<Test> {
    let (mut test, mut pending) = (Test::default(), Vec::from(address(access).filter(|_| has_full_index(access))?));
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if !value.is_inside(branch) || !seen.insert(value) {
            continue;
        }
        let Some(op) = value.op() else {
            let induction = Induction::of(value.block().parent().cast()?, value.position())?;
            pending.extend([induction.first, induction.step]);
            continue;
        };
        (op.region_count() == 0).then_some(())?;
        pending.extend(address(op).map_or_else(|| op.operands(), Vec::from));
        if let Some(IntOp::Extend(sign, from) | IntOp::Binary(BinaryOp::Shr(sign) | BinaryOp::Div(sign), from, _)) =
            int_op(value)
        {
            let (form, mut range) = (nest.prover.form(from), Interval::of_type(from, sign));
            // A form rounds down, as a signed division does only for what is not negative.
            if op.name() == BinaryOp::Div(Sign::Signed).arith_name() {
                range.least = 0;
            }
            test.add(&nest.prover.within(&form.poly, range, at)?.and(&form.needs));
        }
    }
    Some(test)
}

/// Whether every way through `block` touches the element of `access`, in a trip that the program gets to.
fn always_touches<'ir>(shape: &Shape<'ir>, block: Block<'ir>, access: Op<'ir>) -> bool {
    block.ops().into_iter().filter(|&op| !shape.runs_ahead(op)).any(|op| match op.cast::<If>() {
        Some(branch) => {
            [branch.then_block(), branch.else_block()].into_iter().all(|it| always_touches(shape, it, access))
        }
        None => is_same_element(op, access),
    })
}

/// The test under which a load stays within its extent in every trip that gets to the point `at`.
fn read_ahead<'ir>(nest: &mut Nest<'_, 'ir>, access: &Access<'ir>, at: Point, reach: &mut Reach) -> Option<Test> {
    let (load, scope) = (access.op.cast::<Load>()?, nest.prover.scope()?);
    let extent = *load
        .extent()
        .first()
        .filter(|&&it| nest.prover.is_invariant(it, scope) && nest.prover.is_invariant(load.base(), scope))?;
    let last = nest.prover.reading(extent, Sign::Unsigned, at).map(|it| it - 1);
    if matches!(reach, Reach::Scattered | Reach::Shared) {
        *reach = Reach::Clamped;
        return Some(nest.prover.prove_quickly(&last.poly, Point::ENTRY)?.and(&last.needs));
    }
    // No proof may rest on what earlier trips have found, so none is by induction.
    let index = nest.prover.form(load.index());
    let mut prove =
        |goal| nest.prover.holds(goal, at).then(Test::default).or_else(|| nest.prover.prove_quickly(goal, at));
    let room = last.minus(&index);
    Some(prove(&index.poly)?.and(&prove(&room.poly)?).and(&room.needs))
}

/// Whether an earlier exit is the bounds check of a load.
fn is_guarded<'ir>(shape: &Shape<'ir>, op: Op<'ir>) -> bool {
    let guards = |(check, load): (Bounds<'ir>, Load<'ir>)| {
        check.index() == load.index() && load.extent() == [check.len()] && !shape.varying.has(load.base())
    };
    shape.exits.iter().any(|exit| exit.is_before(shape.top(op)) && exit.cast().zip(op.cast()).is_some_and(guards))
}

/// Whether an access has an index as wide as a pointer, which may stand for an element in front of its base.
pub fn has_full_index(op: Op) -> bool {
    address(op).is_some_and(|it| it[1].ty() == op.ir().size_type())
}

/// The test under which a row inside `branch` can be read whichever way that goes.
fn row_exists<'ir>(nest: &mut Nest<'_, 'ir>, row: Row<'ir>, branch: Op<'ir>) -> Option<Test> {
    let is_ready = !row.op().operands().iter().any(|it| it.is_inside(branch));
    (is_ready && has_whole_count(row)).then_some(())?;
    let at = nest.prover.flow.spot(branch)?.point;
    nest.prover.prove_claim(Claim::Compare(Predicate::Ult, row.index(), row.count()), at)
}
