//! Cuts a loop over a ring buffer into the runs between two wraps, in which its position moves evenly.
//!
//! ```text
//! for i in 0..m { f(i % n) }     ==>     while i < m { r = i % n; for t in 0..min(n - r, m - i) { f(r + t) } }
//! ```
//!
//! A position that the loop carries and sets back to 0 at `n` is cut in the same way.

use lathe_dialects::arith::{allow_wrap, promise_no_wrap};
use lathe_dialects::interfaces::{IntOp, constant_int, int_op};
use lathe_dialects::loops::{Break, For, If, While, Yield, types_of};
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::{Builder, Mapping, Op, Value};

use super::body::{Variance, address, constant_step, constant_trips, is_innermost, is_plain_nest, slice};
use super::strips::Strips;
use crate::PassContext;
use crate::rewrite::{Matched, Refusal};
use crate::simplify::edit::body_ops;
use crate::simplify::is_speculatable;
use crate::structured::Difference;

/// The runs of a shorter ring do not repay their start.
const SHORTEST: i64 = 16;
const MOST_RINGS: usize = 3;

/// A position that wraps at a length which no trip changes.
#[derive(Clone, Copy)]
struct Ring<'ir> {
    position: Value<'ir>,
    length: Length<'ir>,
    /// What the position is the remainder of, unless it is carried.
    dividend: Option<Value<'ir>>,
    rises: bool,
}

#[derive(Clone, Copy)]
enum Length<'ir> {
    Value(Value<'ir>),
    /// One more than a mask.
    Constant(i64),
}

pub fn rewrite<'ir>(counted: For<'ir>, context: &mut PassContext) -> Result<String, Refusal> {
    counted.body().terminator().is::<Yield>().matched()?;
    let values = counted.carried().into_iter().chain(body_ops(counted.body()).into_iter().flat_map(Op::results));
    let mut rings: Vec<_> = values.filter_map(|it| Ring::new(counted, it)).collect();
    let is_long = constant_trips(counted).is_none_or(|trips| trips >= (4 * SHORTEST).into());
    (!rings.is_empty() && is_long && constant_step(counted) == Some(1) && context.settings.vector_bits > 0)
        .matched()?;
    let addresses: Vec<_> = counted.op().walk().into_iter().filter_map(address).flatten().collect();
    rings.retain(|ring| Variance::from_seeds(counted, [ring.position]).has_any(&addresses));
    let divides = rings.iter().any(|it| it.dividend.is_some() && matches!(it.length, Length::Value(_)));
    // Without a division to save, only a loop that then runs in lanes gains.
    let waits = Strips::positions(counted).len() > rings.iter().filter(|it| it.dividend.is_none()).count();
    ((1..=MOST_RINGS).contains(&rings.len()) && (divides || !waits) && is_innermost(counted) && is_plain_nest(counted))
        .matched()?;
    cut(counted, &rings);
    Ok("it runs from one wrap of its ring buffer to the next".to_owned())
}

impl<'ir> Ring<'ir> {
    fn new(counted: For<'ir>, position: Value<'ir>) -> Option<Self> {
        (position.ty() == counted.counter().ty() && position.ty().int_bits() >= Some(32)).then_some(())?;
        let is_fixed = |it: Value<'ir>| !it.is_inside(counted.op()) && constant_int(it).is_none_or(|it| it >= SHORTEST);
        let remainder = |value| match int_op(value)? {
            IntOp::Binary(BinaryOp::Rem(Sign::Unsigned), a, n) if is_fixed(n) => Some((a, Length::Value(n))),
            IntOp::Binary(BinaryOp::And, a, mask) => {
                let length = constant_int(mask)?.checked_add(1)?;
                (length >= SHORTEST && length.count_ones() == 1).then_some((a, Length::Constant(length)))
            }
            _ => None,
        };
        if position.op().is_some() {
            let (dividend, length) = remainder(position)?;
            let is_computed = |ops: Vec<Op>| ops.iter().all(|&op| is_speculatable(op) && !op.effects().reads());
            slice(&[dividend], counted.op())
                .filter(|_| dividend.is_inside(counted.op()))
                .is_some_and(is_computed)
                .then_some(())?;
            let (slope, others) = Difference::slope(dividend, counted.counter())?;
            (slope.abs() == 1 && !others.iter().any(|it| it.is_inside(counted.op()))).then_some(())?;
            return Some(Self {
                position,
                length,
                dividend: Some(dividend),
                rises: (slope > 0) == counted.test().is_less(),
            });
        }
        let next = counted.body().terminator().operand(position.position() - 1);
        let (raised, length) = remainder(next).or_else(|| {
            let IntOp::Select(test, then, otherwise) = int_op(next)? else { return None };
            let IntOp::Compare(predicate, raised, n) = int_op(test)? else { return None };
            let (zero, kept) = match predicate {
                Predicate::Eq | Predicate::Uge => (then, otherwise),
                Predicate::Ne | Predicate::Ult => (otherwise, then),
                _ => return None,
            };
            (constant_int(zero) == Some(0) && kept == raised && is_fixed(n)).then_some((raised, Length::Value(n)))
        })?;
        let is_next = matches!(int_op(raised)?, IntOp::Binary(BinaryOp::Add, a, one) if a == position && constant_int(one) == Some(1));
        is_next.then_some(Self { position, length, dividend: None, rises: true })
    }

    fn length(self, b: Builder<'ir>) -> Value<'ir> {
        match self.length {
            Length::Value(value) => b.freeze(value),
            Length::Constant(length) => b.int(self.position.ty(), length),
        }
    }
}

/// `value` in the trip that `mapping` is of.
fn compute<'ir>(b: Builder<'ir>, counted: For<'ir>, value: Value<'ir>, mapping: &mut Mapping<'ir>) -> Value<'ir> {
    let ops = slice(&[value], counted.op()).expect("a position is computed without regions");
    ops.into_iter().for_each(|op| allow_wrap(b.copy(op, mapping)));
    mapping.get(value)
}

fn cut<'ir>(counted: For<'ir>, rings: &[Ring<'ir>]) {
    let b = Builder::before(counted.op());
    let are_long = rings.iter().map(|it| b.compare_with(Predicate::Uge, it.length(b), SHORTEST));
    let mut strips = Strips::new(counted, are_long.reduce(|x, y| b.and(x, y)).expect("there is a ring"));
    let inits = [&strips.state[..], &[strips.done]].concat();
    let runs = While::create(b, &inits, &types_of(&strips.state));
    (strips.done, strips.state) = (strips.count, runs.op().results());

    let (b, mut state) = (Builder::at_end(runs.body()), runs.body().arguments());
    let done = state.pop().expect("the trips that are done come last");
    let is_over = If::create(b, b.compare(Predicate::Uge, done, strips.count), &[]);
    Break::build(Builder::at_end(is_over.then_block()), &state, 0);
    Yield::build(Builder::at_end(is_over.else_block()), &[]);
    let (mut first, ty) = (Strips::enter(counted, b, done, &state), done.ty());
    let starts: Vec<_> = rings.iter().map(|ring| compute(b, counted, ring.position, &mut first)).collect();
    // The trips that follow the first, which cannot overflow. A dividend must not wrap at the end of its type either.
    let mut more = b.binary_with(BinaryOp::Sub, b.sub(strips.count, done), 1);
    for (ring, &start) in rings.iter().zip(&starts) {
        let last = b.binary_with(BinaryOp::Sub, ring.length(b), 1);
        let room = if ring.rises { b.sub(last, b.binary(BinaryOp::Min(Sign::Unsigned), start, last)) } else { start };
        let to_limit = ring.dividend.filter(|_| ring.rises).map(|it| b.not(first.get(it)));
        more = [room].into_iter().chain(to_limit).fold(more, |x, y| b.binary(BinaryOp::Min(Sign::Unsigned), x, y));
    }
    let trips = b.binary_with(BinaryOp::Add, more, 1);

    let run = For::create(b, b.int(ty, 0), Predicate::Ult, trips, b.int(ty, 1), &state);
    let inside = Builder::at_end(run.body());
    let mut mapping = Strips::enter(counted, inside, inside.add(done, run.counter()), &run.carried());
    for (ring, &start) in rings.iter().zip(&starts) {
        let position = inside.binary(if ring.rises { BinaryOp::Add } else { BinaryOp::Sub }, start, run.counter());
        position.op().into_iter().for_each(|op| promise_no_wrap(op, Sign::Unsigned));
        mapping.map(ring.position, position);
    }
    let is_position = |op: &Op<'ir>| rings.iter().any(|it| it.position.op() == Some(*op));
    body_ops(counted.body()).into_iter().filter(|op| !is_position(op)).for_each(|op| _ = inside.copy(op, &mut mapping));

    // A carried position is worked out again behind the run, so that the run need not hand it on.
    let (mut handed_on, mut results) = (Strips::leave(counted, &mapping), run.op().results());
    for (place, at) in Strips::positions(counted).into_iter().enumerate() {
        if rings.iter().any(|it| it.position == counted.carried()[at]) {
            let mut last = Mapping::default();
            last.map(counted.carried()[at], b.add(state[place], more));
            results[place] = compute(b, counted, counted.body().terminator().operand(at), &mut last);
            handed_on[place] = run.carried()[place];
        }
    }
    Yield::build(inside, &handed_on);
    Yield::build(b, &[results, vec![b.add(done, trips)]].concat());
    strips.finish();
}
