//! Estimates what one trip of a loop costs, in slots of a processor that fills three in a cycle.

use lathe_dialects::BinaryOp;
use lathe_dialects::interfaces::{constant_int, guard};
use lathe_dialects::loops::{For, If};
use lathe_dialects::mem::{Load, Store};
use lathe_ir::{Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::{Reach, Reaches, reaches};
use super::shape::Shape;
use super::values::is_narrow_division;
use crate::Settings;
use crate::nest::access::Nest;
use crate::nest::body::{Variance, address, children, constant_trips, element};
use crate::nest::strips::Strips;

/// The trips of a loop of which nothing is known.
const USUAL_TRIPS: f64 = 48.0;
/// The wait for a float addition.
const FLOAT_LATENCY: f64 = 9.0;
/// What it costs to enter and leave a loop that LLVM has vectorised.
const VECTOR_LOOP: f64 = 60.0;
const LIBRARY_CALL: f64 = 60.0;

fn trips(of: For) -> f64 {
    constant_trips(of).map_or(USUAL_TRIPS, |it| it as f64)
}

/// The slots of an op on scalars, and whether a vector of them takes as long.
pub fn slots(op: Op) -> (f64, bool) {
    match (op.name(), BinaryOp::named(op.name())) {
        _ if is_narrow_division(op) => (20.0, true),
        (_, Some(BinaryOp::Div(_) | BinaryOp::Rem(_))) if constant_int(op.operand(1)).is_none() => (20.0, false),
        (_, Some(BinaryOp::Div(_) | BinaryOp::Rem(_))) => (4.0, op.result(0).ty().bits() < Some(64)),
        ("arith.divf" | "math.sqrt", _) => (12.0, true),
        ("math.absf" | "math.absi" | "math.copysign" | "math.fma" | "math.floor" | "math.ceil" | "math.trunc", _) => {
            (1.0, true)
        }
        ("math.ctlz" | "math.cttz" | "math.ctpop" | "math.round", _) => (3.0, true),
        ("arith.fptosi" | "arith.fptoui" | "arith.sitofp" | "arith.uitofp", _) => (3.0, true),
        ("arith.constant" | "loop.yield", _) => (0.0, true),
        (name, _) if name.starts_with("math.") || name == "arith.remf" => (LIBRARY_CALL, false),
        (name, _) => (1.0, name.starts_with("arith.") || name.ends_with(".sat") || address(op).is_some()),
    }
}

/// The ops of a loop that compute something else than addresses.
pub fn working_ops(of: For<'_>) -> FxHashSet<Op<'_>> {
    let mut pending: Vec<_> =
        of.op().walk().into_iter().skip(1).filter(|op| op.result_count() == 0 || op.is::<If>()).collect();
    let mut found = FxHashSet::default();
    while let Some(op) = pending.pop() {
        if op != of.op() && of.op().contains(op) && found.insert(op) && !op.is::<Load>() {
            let operands = if op.is::<Store>() { vec![op.operand(0)] } else { op.operands() };
            pending.extend(operands.into_iter().filter_map(Value::op));
        }
    }
    found
}

/// The most cycles that a trip of a loop without branches waits for an integer from the trip before.
pub fn longest_wait(of: For) -> f64 {
    let cycles = |op: Op| match BinaryOp::named(op.name()) {
        _ if op.is::<Load>() => 5.0,
        Some(BinaryOp::Mul) => 3.0,
        Some(BinaryOp::Div(_) | BinaryOp::Rem(_)) => 10.0,
        _ => f64::from(u8::from(op.operand_count() > 1)),
    };
    let wait = |at: usize| {
        let mut ready = FxHashMap::from_iter([(of.carried()[at], 0.0)]);
        for op in of.body().ops() {
            let start = op.operands().iter().filter_map(|it| ready.get(it).copied()).reduce(f64::max);
            ready.extend(op.results().into_iter().filter_map(|it| Some((it, start? + cycles(op)))));
        }
        ready.get(&of.body().terminator().operand(at)).copied()
    };
    Strips::positions(of).into_iter().filter_map(wait).fold(0.0, f64::max)
}

/// How many lanes fill a register with the widest elements that a loop works on.
pub fn register_lanes(shape: &Shape, settings: &Settings) -> usize {
    let working = working_ops(shape.counted).into_iter().filter(|&op| shape.is_together(op) && guard(op).is_none());
    let values = working.flat_map(Op::operands).filter(|&it| shape.data.has(it) && !it.ty().is_pointer());
    let indexes = |value: Value| {
        value.users().into_iter().all(|op| op.is::<Load>() || op.is::<Store>() && op.operand(0) != value)
    };
    let stored = shape.ops.iter().flat_map(|op| op.walk()).filter(|op| op.is::<Store>()).map(element);
    let widest = values.filter(|&it| !indexes(it)).chain(stored).filter_map(|it| it.ty().bits()).max();
    (settings.vector_bits / widest.unwrap_or(32).max(8)) as usize
}

/// The cost of a trip if the loop runs in lanes.
pub fn in_lanes<'ir>(shape: &Shape<'ir>, reaches: &Reaches<'ir>, settings: &Settings) -> f64 {
    let working = working_ops(shape.counted);
    let lanes = constant_trips(shape.counted).unwrap_or(i128::MAX).min(register_lanes(shape, settings) as i128) as f64;
    let cost = |op: Op<'ir>| {
        let (slots, has_vectors) = slots(op);
        let bits = op
            .operands()
            .into_iter()
            .chain(op.results())
            .filter(|_| address(op).is_none())
            .filter_map(|it| it.ty().bits())
            .max();
        let share = (f64::from(bits.unwrap_or(8)) / f64::from(settings.vector_bits)).max(1.0 / lanes);
        match reaches.get(&op) {
            Some(Reach::Scattered | Reach::Clamped) => 3.5,
            Some(Reach::Strided(stride)) => (2 * stride.abs() - 1) as f64 * share,
            Some(Reach::Field(field)) if field.is_far => 1.0 / field.stride as f64 + 3.0 * share,
            Some(Reach::Field(field)) => field.stride as f64 * share,
            Some(_) => share,
            None if !working.contains(&op) => 0.0,
            None if op.region_count() > 0 || !shape.varying.has_any(&op.operands()) => slots / lanes,
            None if shape.serial.has_any(&op.operands()) || !has_vectors && op.result_count() > 0 => slots + 2.0,
            None => slots * share,
        }
    };
    let weight = |op: Op<'ir>| {
        op.ancestors().take_while(|&it| it != shape.counted.op()).filter_map(|it| it.cast()).map(trips).product::<f64>()
    };
    let all = shape.ops.iter().flat_map(|&op| if shape.exits.contains(&op) { vec![op] } else { op.walk() });
    let together: f64 = all.map(|op| cost(op) * weight(op)).sum();
    let alone = shape.counted.op().walk().into_iter().skip(1).filter(|&op| !shape.is_together(op));
    together + alone.map(|op| slots(op).0 * weight(op)).sum::<f64>()
}

/// The cost of a trip if the loop stays as it is, and its inner loops get the best that they can.
pub fn as_it_is<'ir>(nest: &mut Nest<'_, 'ir>, counted: For<'ir>, settings: &Settings) -> f64 {
    let (inner, working, variance) = (children(counted), working_ops(counted), Variance::new(counted));
    let is_own = |op: &Op<'ir>| !inner.iter().any(|it| it.op().contains(*op));
    let own: f64 =
        counted.op().walk().into_iter().filter(|op| is_own(op) && working.contains(op)).map(|op| slots(op).0).sum();
    let mut cost = own + 1.0;
    if inner.is_empty() {
        let (mut waits, mut jumps) = (counted.carried().iter().any(|it| it.ty().float_bits().is_some()), 0.0);
        for access in nest.accesses(counted) {
            match nest.stride(&access, counted, &variance) {
                Some(0) => waits |= access.writes && element(access.op).ty().float_bits().is_some(),
                None if nest.growth(&access.offset.poly, counted, &variance).is_some() => jumps += 2.0,
                _ => {}
            }
        }
        return (cost + jumps).max(if waits { FLOAT_LATENCY } else { 0.0 });
    }
    for inner in inner {
        let plain = as_it_is(nest, inner, settings) * trips(inner);
        cost += vectorised(nest, inner, settings).map_or(plain, |it| plain.min(it * trips(inner) + VECTOR_LOOP));
    }
    cost
}

/// The cost of a trip if this pass or LLVM vectorises the loop, taking for granted that it may.
fn vectorised<'ir>(nest: &mut Nest<'_, 'ir>, counted: For<'ir>, settings: &Settings) -> Option<f64> {
    let mut shape = Shape::new(counted).ok()?;
    let is_exact = |value: Value| value.ty().float_bits().is_none();
    let mut reaches = reaches(nest, &shape);
    if children(counted).is_empty() {
        // LLVM reorders sums of integers.
        Strips::positions(counted).into_iter().all(|at| is_exact(counted.carried()[at])).then_some(())?;
        shape.serial = Variance::from_seeds(counted, []);
        for (&op, reach) in &mut reaches {
            if op.is::<Store>() && address(op).is_some_and(|it| !shape.varying.has_any(&it)) {
                *reach = is_exact(element(op)).then_some(Reach::Shared)?;
            }
        }
    }
    Some(in_lanes(&shape, &reaches, settings))
}
