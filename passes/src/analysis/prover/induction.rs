//! Counters, and the exit tests that count a loop's trips.

use std::rc::Rc;

use lathe_dialects::interfaces::{IntOp, int_op};
use lathe_dialects::loops::For;
use lathe_dialects::{BinaryOp, Predicate, Sign};
use lathe_ir::Value;

use super::atoms::counted_by;
use super::{Known, Meaning, Prover};
use crate::analysis::flow::{Claim, LoopForm, Point, Source};
use crate::analysis::graph::LoopId;
use crate::analysis::interval::Interval;
use crate::analysis::poly::Poly;
use crate::analysis::test::Test;

/// What one trip adds to a parameter, up to wrapping: `even`, and something in `uneven`.
#[derive(Clone)]
pub(super) struct Step {
    even: Known,
    pub uneven: Interval,
}

/// One operand of a counting test.
#[derive(Clone, Debug)]
pub struct Side<'ir> {
    /// The operand.
    pub value: Value<'ir>,
    /// Its reading in the first trip.
    pub first: Poly,
    /// How far each trip moves it towards the other. This is not negative.
    pub pace: Poly,
}

/// A test `low < high` or `low <= high` that every trip passes before the next one starts, with sides that close in on
/// each other evenly and never wrap. It passes in trip `k` if and only if `k * pace <= room`.
#[derive(Clone, Debug)]
pub struct Counted<'ir> {
    /// The test as it is written, which may be a `!=`.
    pub claim: Claim<'ir>,
    /// What is known once it has passed.
    pub passed: Point,
    /// The ordered comparison of `low` with `high` that says the same.
    pub test: Predicate,
    /// The lesser side.
    pub low: Side<'ir>,
    /// The greater side.
    pub high: Side<'ir>,
    /// What must hold for all this to be true.
    pub needs: Test,
}

impl Counted<'_> {
    /// How far the sides may close in before the test fails.
    pub fn room(&self) -> Poly {
        &self.high.first - &self.low.first - i128::from(self.test.is_strict())
    }

    /// How far they close in with each trip. This is positive.
    pub fn pace(&self) -> Poly {
        &self.low.pace + &self.high.pace
    }
}

impl<'ir> Prover<'_, 'ir> {
    /// The number of the current trip of a loop.
    pub fn trip(&mut self, id: LoopId) -> Poly {
        self.atom(Meaning::Trip(id)).into()
    }

    /// How far the counter of a `loop.for` may move from its first value. The body runs if this is not negative.
    pub fn room(&mut self, counted: For<'ir>) -> Known {
        let (test, at) = (counted.test(), self.point_before(counted));
        let sign = test.sign().unwrap_or(Sign::Unsigned);
        let distance = self.reading(counted.to(), sign, at).minus(&self.reading(counted.from(), sign, at));
        distance.map(|it| it * if test.is_less() { 1 } else { -1 } - i128::from(test.is_strict()))
    }

    /// How far each trip moves the counter of a `loop.for`.
    pub fn pace(&mut self, counted: For<'ir>) -> Known {
        self.reading(counted.step(), Sign::Unsigned, self.point_before(counted))
    }

    /// The number of trips of a `loop.for` that runs to its end, if that is not negative.
    pub fn trip_count(&mut self, counted: For<'ir>) -> Known {
        let pace = self.pace(counted);
        self.room(counted).with(&pace, |room, pace| self.quotient(&(room + pace), pace))
    }

    fn point_before(&self, counted: For<'ir>) -> Point {
        self.flow.spot(counted.op()).map_or(Point::ENTRY, |spot| spot.point)
    }

    pub(super) fn parameter_form(&mut self, value: Value<'ir>) -> Option<Known> {
        let flow = self.flow;
        if let Some(counted) = counted_by(value) {
            let trip = flow.loop_of_op(counted.op()).filter(|&id| self.follows(id)).map(|id| self.trip(id))?;
            let first = self.reading(counted.from(), counted.test().sign()?, self.point_before(counted));
            let direction = if counted.test().is_less() { 1 } else { -1 };
            return Some(first.with(&self.pace(counted), |first, pace| first + trip * pace * direction));
        }
        let (node, position) = flow.parameter(value)?;
        if self.scope().is_some_and(|scope| !flow.graph.contains(scope, node)) {
            return None;
        }
        let Some(id) = flow.loop_at(node) else {
            let [edge] = flow.incoming(node) else { return None };
            return Some(match self.total_step(value) {
                Some((init, total)) => self.form(init).with(&total, |init, total| init + total),
                None => self.form(edge.values.as_ref()?[position]),
            });
        };
        let (step, entry) = (self.step(value)?, flow.loop_entry(id)?);
        let (trip, sign) = (self.trip(id), self.natural_sign(value));
        let drift = match step.uneven == Interval::point(0) {
            true => Poly::default(),
            false => self.atom(Meaning::Drift(value)).into(),
        };
        let first = self.reading(entry.values.as_ref()?[position], sign, entry.point);
        Some(first.with(&step.even, |first, even| first + trip * even + drift))
    }

    /// What each trip adds to a loop's parameter, up to wrapping, if that is always the same.
    pub fn even_step(&mut self, parameter: Value<'ir>) -> Option<Known> {
        self.step(parameter).filter(|step| step.uneven == Interval::point(0)).map(|step| step.even)
    }

    pub(super) fn step(&mut self, parameter: Value<'ir>) -> Option<Step> {
        let key = (parameter, self.may_test);
        if let Some(known) = self.steps.get(&key) {
            return known.clone();
        }
        self.steps.insert(key, None);
        let (node, position) = self.flow.parameter(parameter)?;
        let id = self.flow.loop_at(node)?;
        let passed: Option<Vec<_>> = self.flow.latches(id).map(|it| Some(it.values.as_ref()?[position])).collect();
        // The step must be right in all earlier trips, so it may not rest on limits that only this one meets.
        let (step, trip) = (self.common_distance(&passed?, parameter, id, &mut 64), self.atom(Meaning::Trip(id)));
        let step = step.filter(|step| step.even.needs.separate(&|poly| poly.has(trip)).0.is_empty());
        self.steps.insert(key, step.clone());
        step
    }

    /// The first value, and what all trips add to it, for a result of a `loop.for` that has no other exit.
    fn total_step(&mut self, result: Value<'ir>) -> Option<(Value<'ir>, Known)> {
        let counted = result.op()?.cast::<For>()?;
        let step = self.even_step(counted.carried()[result.position()])?;
        let count = self.trip_count(counted);
        let runs = self.prove_quickly(&count.poly, self.point_before(counted))?;
        let total = count.with(&step, |count, step| count * step);
        Some((counted.inits()[result.position()], Known { needs: runs.and(&total.needs), poly: total.poly }))
    }

    fn common_distance(&mut self, values: &[Value<'ir>], from: Value<'ir>, id: LoopId, fuel: &mut u32) -> Option<Step> {
        let mut common = self.distance(*values.first()?, from, id, fuel)?;
        for &value in &values[1..] {
            let other = self.distance(value, from, id, fuel)?;
            let gap = (&other.even.poly - &common.even.poly).as_constant()?;
            common.even.needs.add(&other.even.needs);
            common.uneven = common.uneven.union(other.uneven.plus(Interval::point(gap)));
        }
        Some(common)
    }

    /// `value - from`, where `from` is a parameter of the loop.
    fn distance(&mut self, value: Value<'ir>, from: Value<'ir>, id: LoopId, fuel: &mut u32) -> Option<Step> {
        if value == from {
            return Some(Step { even: Known::default(), uneven: Interval::point(0) });
        }
        *fuel = fuel.checked_sub(1).filter(|_| !self.flow.precedes(value, id))?;
        match int_op(value) {
            Some(IntOp::Binary(BinaryOp::Add, a, b)) => match self.distance(a, from, id, fuel) {
                Some(step) => self.advanced(step, b, 1, id),
                None => self.distance(b, from, id, fuel).and_then(|step| self.advanced(step, a, 1, id)),
            },
            Some(IntOp::Binary(BinaryOp::Sub, a, b)) => {
                self.distance(a, from, id, fuel).and_then(|step| self.advanced(step, b, -1, id))
            }
            Some(IntOp::Select(_, a, b)) => self.common_distance(&[a, b], from, id, fuel),
            Some(_) => None,
            None => {
                let (node, position) = self.flow.parameter(value).filter(|it| self.flow.loop_at(it.0).is_none())?;
                let edges = self.flow.incoming(node);
                if let Some((init, total)) = (edges.len() == 1).then(|| self.total_step(value)).flatten() {
                    let step = self.distance(init, from, id, fuel).filter(|_| self.is_fixed_in(&total.poly, id))?;
                    return Some(Step { even: step.even.with(&total, |a, b| a + b), uneven: step.uneven });
                }
                let passed: Option<Vec<_>> = edges.iter().map(|it| Some(it.values.as_ref()?[position])).collect();
                self.common_distance(&passed?, from, id, fuel)
            }
        }
    }

    fn advanced(&mut self, step: Step, amount: Value<'ir>, direction: i128, id: LoopId) -> Option<Step> {
        if self.is_invariant(amount, id) {
            let even = step.even.with(&self.form(amount), |even, amount| even + amount * direction);
            return self.is_fixed_in(&even.poly, id).then_some(Step { even, uneven: step.uneven });
        }
        let ranges = [Sign::Unsigned, Sign::Signed].map(|sign| self.intervals.of(amount, sign));
        let range = ranges.into_iter().min_by_key(|range| range.most - range.least)?;
        let is_bounded = range != Interval::of_type(amount, Sign::Unsigned);
        is_bounded.then(|| Step { uneven: step.uneven.plus(range.times(Interval::point(direction))), ..step })
    }

    /// Whether `poly` is the same in all trips of a loop.
    pub fn is_fixed_in(&mut self, poly: &Poly, id: LoopId) -> bool {
        let start = self.flow.entry(self.flow.header(id)).order;
        let mut is_fixed = |atom| match self.meaning(atom).clone() {
            Meaning::Value(value, _) => self.is_invariant(value, id),
            Meaning::Quotient(a, b) => self.is_fixed_in(&a, id) && self.is_fixed_in(&b, id),
            _ => self.order(atom) < start,
        };
        !poly.is_lost() && poly.atoms().all(&mut is_fixed)
    }

    /// The tests that count the trips of a loop that is no `loop.for`, in the order in which they run.
    pub fn counting_tests(&mut self, id: LoopId) -> Rc<[Counted<'ir>]> {
        const MOST_LINKS: usize = 256;
        let (flow, key) = (self.flow, (id, self.may_test));
        if let Some(known) = self.counted.get(&key) {
            return known.clone();
        }
        self.counted.insert(key, Rc::new([]));
        let mut found = Vec::new();
        if self.follows(id) && !matches!(flow.form(id), LoopForm::Structured(op) if op.is::<For>()) {
            let start = flow.entry(flow.header(id)).point;
            let on_the_way = |point| flow.chain(point).take_while(|&link| link > start).take(MOST_LINKS).collect();
            let ways: Vec<Vec<_>> = flow.latches(id).map(|latch| on_the_way(latch.point)).collect();
            for &link in ways[0].iter().rev().filter(|link| ways[1..].iter().all(|way| way.contains(link))) {
                if let Source::Branch(claims) = &flow.link(link).source {
                    found
                        .extend(claims.iter().filter_map(|&claim| self.deeper(|it| it.counting_test(id, claim, link))));
                }
            }
        }
        self.counted.insert(key, found.into());
        self.counted[&key].clone()
    }

    /// By induction on the trips: if the test passed with exact sides, then `low + pace <= high.first - strict + pace`,
    /// which is shown to fit the type, so the next `low` is exact too. The same goes for `high`.
    /// A `!=` is a `<` if the sides start in that order and meet exactly. Then neither passes the other's start.
    fn counting_test(&mut self, id: LoopId, claim: Claim<'ir>, passed: Point) -> Option<Counted<'ir>> {
        let Claim::Compare(predicate, a, b) = claim else { return None };
        let entry = self.flow.loop_entry(id).filter(|_| predicate != Predicate::Eq)?.point;
        let moving = if self.is_invariant(a, id) { b } else { a };
        let sign = predicate.sign().unwrap_or_else(|| self.natural_sign(moving));
        let range = Interval::of_type(a, sign);
        let mut needs = Test::default();
        let [a, b] = [a, b].map(|value| self.side(value, sign, id, entry, &mut needs));
        let (a, b) = (a?, b?);
        let is_less =
            if predicate == Predicate::Ne { (&a.pace - &b.pace).likely_sign() > 0 } else { predicate.is_less() };
        let (low, high) = if is_less { (a, b) } else { (b, a) };
        let high = Side { pace: -&high.pace, ..high };
        let test = Predicate::ordered(sign, true, predicate.is_strict());
        let counted = Counted { claim, passed, test, low, high, needs: Test::default() };
        let (room, pace, Counted { low, high, .. }) = (counted.room(), counted.pace(), &counted);
        for goal in [&pace - 1, low.pace.clone(), high.pace.clone()] {
            needs.add(&self.prove_quickly(&goal, entry)?);
        }
        if predicate == Predicate::Ne {
            let distance = room + 1;
            let whole_steps = self.quotient(&distance, &pace) * pace;
            needs.add(&self.prove(&distance, entry)?.and(&self.prove_quickly(&(whole_steps - &distance), entry)?));
        } else {
            if !low.pace.is_zero() {
                needs.add(&self.prove_limit(&(-&(&low.first + &room + &low.pace) + range.most), entry)?);
            }
            if !high.pace.is_zero() {
                needs.add(&self.prove_limit(&(&high.first - room - &high.pace - range.least), entry)?);
            }
        }
        Some(Counted { needs, ..counted })
    }

    /// An operand whose form is linear in the trip, and exact in the first. Its `pace` is what a trip adds.
    fn side(&mut self, value: Value<'ir>, sign: Sign, id: LoopId, entry: Point, needs: &mut Test) -> Option<Side<'ir>> {
        let is_invariant = self.is_invariant(value, id);
        let at = if self.flow.precedes(value, id) { entry } else { self.point_of(value) };
        let known = if is_invariant { self.reading(value, sign, at) } else { self.form(value) };
        let (pace, first) = known.poly.split(self.atom(Meaning::Trip(id)));
        if !self.is_fixed_in(&pace, id) || !self.is_fixed_in(&first, id) {
            return None;
        }
        if !is_invariant && !self.is_first_value(value, sign, &first, id) {
            needs.add(&self.within(&first, Interval::of_type(value, sign), entry)?);
        }
        needs.add(&known.needs);
        Some(Side { value, first, pace })
    }

    /// Whether `first` is the reading of what the parameter `value` starts with.
    fn is_first_value(&mut self, value: Value<'ir>, sign: Sign, first: &Poly, id: LoopId) -> bool {
        let flow = self.flow;
        let mut init = || {
            let (_, position) = flow.parameter(value).filter(|it| it.0 == flow.header(id))?;
            let entry = flow.loop_entry(id)?;
            Some(self.reading(entry.values.as_ref()?[position], sign, entry.point))
        };
        init().is_some_and(|init| init.poly == *first) && self.natural_sign(value) == sign
    }
}
