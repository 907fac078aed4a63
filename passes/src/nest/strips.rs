//! Runs the trips of a loop in strips of several, and leaves the rest to the loop itself.

use lathe_dialects::hints::Hint;
use lathe_dialects::interfaces::constant_int;
use lathe_dialects::loops::{self, Destination, For, If, Yield};
use lathe_dialects::vector::Lanes;
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::{Builder, Mapping, Type, Value};

use super::body::Induction;

/// The type that counts the trips of a loop.
pub fn trip_type(of: For<'_>) -> Type<'_> {
    let ty = of.from().ty();
    if ty.int_bits() >= Some(32) { ty } else { ty.ir().int_type(32) }
}

/// The number of trips of a loop with these operands. It is 0 if the counter's value after the last trip might not fit
/// its type, so that the loop can always be resumed.
pub fn trip_count<'ir>(b: Builder<'ir>, of: For<'ir>, [from, to, step]: [Value<'ir>; 3]) -> Value<'ir> {
    let (test, ty, one) = (of.test(), from.ty(), b.int(from.ty(), 1));
    let span = if test.is_less() { b.sub(to, from) } else { b.sub(from, to) };
    let mut runs = b.compare(test, from, to);
    let count = if test.is_strict() && constant_int(step) == Some(1) {
        span
    } else {
        let (least, most) = test.sign().zip(ty.int_bits()).map_or((0, 0), |(sign, bits)| sign.range(bits));
        let spare = if test.is_less() { b.sub(b.int(ty, most as i64), to) } else { b.sub(to, b.int(ty, least as i64)) };
        runs = b.and(runs, b.compare(Predicate::Uge, spare, step));
        b.add(
            b.binary(BinaryOp::Div(Sign::Unsigned), if test.is_strict() { b.sub(span, one) } else { span }, step),
            one,
        )
    };
    b.resize(Sign::Unsigned, b.select(runs, count, b.int(ty, 0)), trip_type(of))
}

/// The operands that decide the trips of a loop.
pub fn bounds(of: For<'_>) -> [Value<'_>; 3] {
    [of.from(), of.to(), of.step()]
}

/// `first` after `trips` steps. The three may be vectors, or `trips` alone a scalar.
pub fn advance<'ir>(b: Builder<'ir>, induction: Induction<'ir>, trips: Value<'ir>) -> Value<'ir> {
    let Induction { first, step, rises } = induction;
    let trips = b.resize(Sign::Unsigned, trips, trips.ty().with_element(first.ty().element()));
    let trips =
        first.ty().lanes().filter(|_| trips.ty().lanes().is_none()).map_or(trips, |lanes| b.splat(trips, lanes));
    let distance = if constant_int(step) == Some(1) { trips } else { b.mul(trips, step) };
    if rises { b.add(first, distance) } else { b.sub(first, distance) }
}

/// Leaves a loop over strips as it was at the start of its trip, if `fails`.
pub fn give_up_if<'ir>(b: Builder<'ir>, fails: Value<'ir>, strips: For<'ir>) {
    let (choice, mut state) = (If::create(b, fails, &[]), strips.carried());
    state.splice(state.len() - 1.., [strips.counter()]);
    loops::exit_to(Builder::at_end(choice.then_block()), Destination::After(strips.op()), &state);
    Yield::build(Builder::at_end(choice.else_block()), &[]);
}

/// How far a loop has got, in front of it.
pub struct Strips<'ir> {
    pub of: For<'ir>,
    /// The number of trips that strips may take.
    pub count: Value<'ir>,
    /// How many they have taken.
    pub done: Value<'ir>,
    /// The carried values that are no inductions, after those trips.
    pub state: Vec<Value<'ir>>,
}

impl<'ir> Strips<'ir> {
    /// Strips take no trip unless `passes`.
    pub fn new(of: For<'ir>, passes: Value<'ir>) -> Self {
        let b = Builder::before(of.op());
        let done = b.int(trip_type(of), 0);
        let state = Self::positions(of).into_iter().map(|at| of.inits()[at]).collect();
        Self { of, count: b.select(passes, trip_count(b, of, bounds(of)), done), done, state }
    }

    /// The positions of the carried values that are no inductions.
    pub fn positions(of: For<'ir>) -> Vec<usize> {
        (0..of.inits().len()).filter(|&at| Induction::of(of, at + 1).is_none()).collect()
    }

    /// Where the trips end that fill whole strips of `width`, a power of two.
    pub fn whole_strips(&self, width: usize) -> Value<'ir> {
        let b = Builder::before(self.of.op());
        b.binary_with(BinaryOp::And, self.count, -(width as i64))
    }

    /// Adds a loop with an empty body, whose counter is the first trip of each strip before `end`. It carries the state,
    /// and then `end`, unless [`give_up_if`] puts an earlier trip there.
    pub fn add_loop(&mut self, width: usize, end: Value<'ir>, may_give_up: bool) -> For<'ir> {
        let b = Builder::before(self.of.op());
        let inits: Vec<_> = self.state.iter().copied().chain(may_give_up.then_some(end)).collect();
        let strips = For::create(b, self.done, Predicate::Ult, end, b.int(end.ty(), width as i64), &inits);
        Hint::Tuned.put_on(strips.op());
        self.done = if may_give_up { strips.op().result(self.state.len()) } else { end };
        self.state = strips.op().results()[..self.state.len()].to_vec();
        strips
    }

    /// Maps the arguments of the body to their values in a trip.
    pub fn enter(of: For<'ir>, b: Builder<'ir>, trip: Value<'ir>, state: &[Value<'ir>]) -> Mapping<'ir> {
        let (mut mapping, mut state) = (Mapping::default(), state.iter().copied());
        for (at, argument) in of.body().arguments().into_iter().enumerate() {
            let value = Induction::of(of, at).map(|it| advance(b, it, trip)).or_else(|| state.next());
            mapping.map(argument, value.expect("the state has a value for each argument that is no induction"));
        }
        mapping
    }

    /// The state that a copy of the body leaves.
    pub fn leave(of: For<'ir>, mapping: &Mapping<'ir>) -> Vec<Value<'ir>> {
        Self::positions(of).into_iter().map(|at| mapping.get(of.body().terminator().operand(at))).collect()
    }

    /// Makes the loop go on where the strips have stopped.
    pub fn finish(self) {
        let Self { of, done, state, .. } = self;
        let next = Self::enter(of, Builder::before(of.op()), done, &state).get_all(&of.body().arguments());
        of.op().set_operands(&[&[next[0], of.to(), of.step()], &next[1..]].concat());
        Hint::Tuned.put_on(of.op());
    }
}
