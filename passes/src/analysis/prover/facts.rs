//! Inequalities that are known: from the conditions on the way to a point, and from what an atom is.

use std::rc::Rc;

use lathe_dialects::interfaces::{IntOp, constant_int, int_op};
use lathe_dialects::loops::For;
use lathe_dialects::{BinaryOp, Predicate, Sign, mem};
use lathe_ir::Value;

use super::{Known, Meaning, Prover};
use crate::analysis::flow::{Claim, Point, Source};
use crate::analysis::interval::Interval;
use crate::analysis::poly::{Atom, Poly};
use crate::analysis::test::Test;

/// `poly >= 0`, or `poly != 0`.
#[derive(Clone)]
pub(super) struct Fact {
    pub poly: Poly,
    pub is_disequality: bool,
    pub needs: Test,
    /// Something that must be shown not to be negative where the fact is used, and whether it is a type's limit.
    pub proviso: Option<(Poly, bool)>,
}

impl From<Known> for Fact {
    fn from(known: Known) -> Self {
        Self { poly: known.poly.tightened(), is_disequality: false, needs: known.needs, proviso: None }
    }
}

impl Fact {
    fn provided(known: Known, proviso: Poly, is_limit: bool) -> Self {
        Self { proviso: Some((proviso, is_limit)), ..known.into() }
    }
}

impl<'ir> Prover<'_, 'ir> {
    /// The facts that the newest link of `point` adds.
    pub(super) fn link_facts(&mut self, point: Point) -> Rc<[Fact]> {
        let link = self.flow.link(point);
        let is_inside = self.scope().is_some_and(|scope| self.flow.graph.contains(scope, link.node));
        if self.may_test && !is_inside {
            return self.statically(|prover| prover.link_facts(point));
        }
        let key = (point, self.may_test);
        if let Some(known) = self.link_facts.get(&key) {
            return known.clone();
        }
        self.link_facts.insert(key, Rc::new([]));
        let mut facts = Vec::new();
        self.deeper(|prover| {
            prover.add_link_facts(point, &mut facts);
            Some(())
        });
        facts.retain(|fact| !fact.poly.terms().is_empty());
        self.link_facts.insert(key, facts.into());
        self.link_facts[&key].clone()
    }

    fn add_link_facts(&mut self, point: Point, facts: &mut Vec<Fact>) {
        let link = self.flow.link(point);
        match &link.source {
            // A test that rests on one guard of the scope is no weaker than the test for that guard.
            Source::Guard(_) if self.may_test => {}
            Source::Guard(claims) => claims.iter().for_each(|&claim| self.add_claim(claim, link.parent, facts)),
            Source::Branch(claims) => {
                let mut counting = Vec::new();
                for id in self.flow.graph.loops_around(link.node).take(2) {
                    for counted in self.counting_tests(id).iter().filter(|it| it.passed == point) {
                        let room = Known { poly: counted.room(), needs: counted.needs.clone() };
                        facts.extend([room.clone().map(|it| it - self.trip(id) * counted.pace()).into(), room.into()]);
                        counting.push(counted.claim);
                    }
                }
                for claim in claims {
                    if !(self.may_test && counting.contains(claim)) {
                        self.add_claim(*claim, link.parent, facts);
                    }
                }
            }
            &Source::Header(id) => {
                // The trip before this one has passed the test. In the first trip, that must be shown.
                for counted in self.counting_tests(id).iter() {
                    let room = counted.room() + counted.pace();
                    // What is known of a value inside the loop is not known before it has been computed.
                    let is_computed = [&counted.low, &counted.high]
                        .iter()
                        .all(|side| !side.pace.is_zero() || self.flow.precedes(side.value, id))
                        && room.atoms().all(|atom| self.order(atom) < self.flow.entry(self.flow.header(id)).order);
                    if let Some(needs) = is_computed.then(|| self.prove(&room, link.parent)).flatten() {
                        let poly = room - self.trip(id) * counted.pace();
                        facts.push(Known { poly, needs: needs.and(&counted.needs) }.into());
                    }
                }
            }
            &Source::ForTrip(counted) => self.add_for_facts(counted, point, facts),
        }
    }

    fn add_for_facts(&mut self, counted: For<'ir>, at: Point, facts: &mut Vec<Fact>) {
        let (test, room) = (counted.test(), self.room(counted));
        let (sign, before) = (test.sign().unwrap_or(Sign::Unsigned), self.flow.link(self.flow.link(at).parent).parent);
        let before = self.flow.spot(counted.op()).map_or(before, |spot| spot.point);
        let moved = self.reading(counted.counter(), sign, at).minus(&self.reading(counted.from(), sign, before));
        let moved = moved.map(|it| it * if test.is_less() { 1 } else { -1 });
        facts.extend([room.clone().minus(&moved), room, self.pace(counted).map(|it| it - 1)].map(Fact::from));
        if self.range(&moved.poly).least < 0 {
            facts.push(moved.into());
        }
    }

    pub(super) fn add_claim(&mut self, claim: Claim<'ir>, at: Point, facts: &mut Vec<Fact>) {
        let is_understood = |value: Value| value.ty().int_bits().is_some_and(|bits| bits <= 64);
        match claim {
            Claim::Compare(_, a, _) | Claim::Fits(_, _, a, _) | Claim::Divides(_, a, _) if !is_understood(a) => {}
            Claim::Compare(predicate @ (Predicate::Eq | Predicate::Ne), a, b) => {
                let sign = self.natural_sign(if constant_int(a).is_some() { b } else { a });
                let gap = self.reading(a, sign, at).minus(&self.reading(b, sign, at));
                if predicate == Predicate::Eq {
                    facts.extend([gap.clone().map(|it| -&it).into(), gap.into()]);
                } else if self.range(&gap.poly).least == 0 {
                    facts.push(gap.map(|it| it - 1).into());
                } else {
                    facts.push(Fact { poly: gap.poly, is_disequality: true, needs: gap.needs, proviso: None });
                }
            }
            Claim::Compare(predicate, a, b) if predicate.is_less() => self.add_less(predicate, a, b, at, facts),
            Claim::Compare(predicate, a, b) => self.add_less(predicate.swapped(), b, a, at, facts),
            Claim::Fits(op, sign, a, b) => {
                let range = Interval::of_type(a, sign);
                if let Some(exact) = self.arithmetic(op, a, b, |prover, it| prover.reading(it, sign, at)) {
                    facts.push(exact.clone().map(|it| it - range.least).into());
                    facts.push(exact.map(|it| -&it + range.most).into());
                }
            }
            Claim::Divides(Sign::Unsigned, _, b) => {
                facts.push(self.reading(b, Sign::Unsigned, at).map(|it| it - 1).into());
            }
            Claim::Divides(..) | Claim::Is(..) => {}
        }
    }

    fn add_less(&mut self, predicate: Predicate, low: Value<'ir>, high: Value<'ir>, at: Point, facts: &mut Vec<Fact>) {
        let (sign, strict) = (predicate.sign().unwrap_or(Sign::Unsigned), i128::from(predicate.is_strict()));
        if let (Sign::Unsigned, Some(IntOp::Binary(BinaryOp::Or, a, b))) = (sign, int_op(low)) {
            for part in [a, b] {
                self.deeper(|prover| {
                    prover.add_less(predicate, part, high, at, facts);
                    Some(())
                });
            }
        }
        let limit = self.reading(high, sign, at);
        facts.push(limit.clone().minus(&self.reading(low, sign, at)).map(|gap| gap - strict).into());
        // Below a limit that is not negative as a signed number, the two readings are the same.
        if sign == Sign::Unsigned
            && Interval::of_type(low, Sign::Signed).contains(self.range(&limit.poly))
            && self.natural_sign(low) == Sign::Signed
        {
            let signed = self.reading(low, Sign::Signed, at);
            facts.push(limit.clone().minus(&signed).map(|gap| gap - strict).into());
            facts.push(signed.with(&limit, |signed, _| signed).into());
        }
    }

    /// The facts that hold wherever an atom has a value.
    pub(super) fn atom_facts(&mut self, atom: Atom) -> Rc<[Fact]> {
        let key = (atom, self.may_test);
        if let Some(known) = self.atom_facts.get(&key) {
            return known.clone();
        }
        self.atom_facts.insert(key, Rc::new([]));
        let own = Poly::from(atom);
        let facts = self.deeper(|prover| match prover.meaning(atom).clone() {
            Meaning::Value(value, sign) => Some(prover.value_facts(value, sign, &own.into())),
            Meaning::Quotient(a, b) => {
                let rest = a - own * &b;
                Some([&b - 1 - &rest, rest].map(|it| Fact::provided(it.into(), &b - 1, false)).into())
            }
            Meaning::Drift(parameter) => {
                let uneven = prover.step(parameter)?.uneven;
                let trip = prover.trip(prover.flow.loop_at(prover.flow.parameter(parameter)?.0)?);
                Some([&own - &trip * uneven.least, trip * uneven.most - own].map(|it| Known::from(it).into()).into())
            }
            _ => None,
        });
        self.atom_facts.insert(key, facts.unwrap_or_default().into());
        self.atom_facts[&key].clone()
    }

    fn value_facts(&mut self, value: Value<'ir>, sign: Sign, own: &Known) -> Vec<Fact> {
        let at = self.point_of(value);
        let (at_most, at_least) = (|it: Known| it.minus(own), |it: &Known| own.clone().minus(it));
        let mut facts: Vec<Fact> = Vec::new();
        if let Some(IntOp::Binary(op, a, b)) = int_op(value) {
            let mut operands = || [a, b].map(|it| self.reading(it, sign, at));
            match (op, sign) {
                (BinaryOp::Min(read), _) if read == sign => facts.extend(operands().map(|it| at_most(it).into())),
                (BinaryOp::Max(read), _) if read == sign => facts.extend(operands().map(|it| at_least(&it).into())),
                (BinaryOp::And, Sign::Unsigned) => facts.extend(operands().map(|it| at_most(it).into())),
                (BinaryOp::And, Sign::Signed) => {
                    for it in operands() {
                        facts.extend(
                            [own.clone().with(&it, |own, _| own), at_most(it.clone())]
                                .map(|known| Fact::provided(known, it.poly.clone(), false)),
                        );
                    }
                }
                (BinaryOp::Or | BinaryOp::Xor, Sign::Unsigned) => {
                    let [a, b] = operands();
                    facts.push(at_most(a.with(&b, |a, b| a + b)).into());
                }
                (BinaryOp::Shr(Sign::Unsigned), Sign::Unsigned) => facts.push(at_most(operands()[0].clone()).into()),
                (BinaryOp::Div(read) | BinaryOp::Rem(read), _) if read == sign => {
                    let [a, b] = operands();
                    self.add_division_facts(op == BinaryOp::Rem(read), &a, &b, own, &mut facts);
                }
                _ => {}
            }
        }
        if let Some(divisor) = euclidean_divisor(value).filter(|_| sign == Sign::Signed) {
            let divisor = self.reading(divisor, sign, at);
            facts.push(own.clone().into());
            facts.push(Fact::provided(at_most(divisor.clone().map(|it| it - 1)), divisor.poly, false));
        }
        if let Some(IntOp::Abs(a)) = int_op(value) {
            let a = self.reading(a, Sign::Signed, at);
            facts.extend([at_most(a.clone()), at_least(&a)].map(|it| Fact::provided(it, a.poly.clone(), false)));
        }
        // Wrapping from above makes a value smaller than its exact result, and wrapping from below greater.
        let (range, form) = (Interval::of_type(value, sign), self.form(value));
        let stepwise = self.stepwise(value, sign).filter(|it| it.poly != form.poly);
        for exact in stepwise.into_iter().chain([form]).filter(|it| it.poly != own.poly) {
            facts.push(Fact::provided(at_most(exact.clone()), &exact.poly - range.least, range.least != 0));
            facts.push(Fact::provided(at_least(&exact), -&exact.poly + range.most, true));
        }
        let row = value.op().and_then(|op| op.cast::<mem::Row>()).filter(|_| self.may_test);
        facts.extend(row.and_then(|row| self.shortest_row(row)).map(|shortest| at_least(&shortest).into()));
        facts
    }

    /// The division has run, so its divisor is not 0. Signed operands must be shown not to be negative.
    fn add_division_facts(&mut self, is_remainder: bool, a: &Known, b: &Known, own: &Known, facts: &mut Vec<Fact>) {
        let needs = a.needs.clone().and(&b.needs);
        let (a, b, own) = (&a.poly, &b.poly, &own.poly);
        let mut add = |poly: Poly, proviso: &Poly| {
            facts.push(Fact::provided(Known { poly, needs: needs.clone() }, proviso.clone(), false));
        };
        if is_remainder {
            add(b - 1 - own, b);
            add(own + b - 1, b);
            add(own.clone(), a);
            add(a - own, a);
            if b.as_constant().is_some_and(|divisor| divisor > 0) {
                let rest = a - self.quotient(a, b) * b;
                add(&rest - own, a);
                add(own - rest, a);
            }
        } else if self.range(b).least >= 0 {
            [a - own * b, own * b + b - 1 - a, a - own, own.clone()].into_iter().for_each(|fact| add(fact, a));
        }
    }

    /// A length that the row has at least, in every trip of the scope.
    fn shortest_row(&mut self, row: mem::Row<'ir>) -> Option<Known> {
        let (scope, spot) = (self.scope()?, self.flow.spot(row.op())?);
        let (base, count) = (row.base(), row.count());
        if !self.flow.graph.contains(scope, spot.node) || !self.repays_scan() {
            return None;
        }
        if !self.is_invariant(base, scope) || !self.is_invariant(count, scope) || !self.is_counted_before(row, scope) {
            return None;
        }
        // Swapping rows leaves the shortest of them all as it is.
        let is_own_row = |it: Value<'ir>| {
            it.op().and_then(|op| op.cast::<mem::Row>()).is_some_and(|it| {
                (it.base(), it.count()) == (base, count)
                    && self.flow.spot(it.op()).is_some_and(|it| self.flow.graph.contains(scope, it.node))
            })
        };
        let moved: Vec<_> = self
            .flow
            .loop_ops(scope)
            .filter_map(|op| op.cast::<mem::SetRow>())
            .filter(|it| is_own_row(it.len()))
            .collect();
        let writes = self.header_writes(base, scope);
        let (first, last) = if writes.is_empty() {
            let index = self.reading(row.index(), Sign::Unsigned, spot.point);
            let last = self.upper_bound(&index.poly, spot.point)?.with(&index, |last, _| last);
            (self.upper_bound(&-&index.poly, spot.point).unwrap_or_default().map(|it| -&it), last)
        } else if writes.iter().all(|&op| moved.iter().any(|it| it.op() == op)) {
            (Known::default(), self.defined(count, Sign::Unsigned))
        } else {
            return None;
        };
        if self.any_varies(&first.poly) || self.any_varies(&last.poly) {
            return None;
        }
        Some(first.with(&last, |first, last| {
            self.atom(Meaning::ShortestRow { base, count, first, last: last.clone() }).into()
        }))
    }

    /// Whether the scope likely does much more work than a scan of the rows that it visits.
    fn repays_scan(&self) -> bool {
        let Some(scope) = self.scope() else { return false };
        let this = &self.flow.graph.loops()[scope];
        let levels = this.nodes.iter().map(|&node| self.flow.depth(node) - this.depth + 1).max().unwrap_or(1);
        levels >= if self.flow.exit_count(scope) > 1 { 3 } else { 2 }
    }
}

/// The `d` of `r = x % d; if r < 0 { r + |d| } else { r }`, which is from 0 to `|d| - 1`.
fn euclidean_divisor(value: Value<'_>) -> Option<Value<'_>> {
    let IntOp::Select(is_negative, raised, rest) = int_op(value)? else { return None };
    let IntOp::Binary(BinaryOp::Rem(Sign::Signed), _, divisor) = int_op(rest)? else { return None };
    let IntOp::Binary(BinaryOp::Add, from, by) = int_op(raised)? else { return None };
    let tests_sign = matches!(int_op(is_negative)?, IntOp::Compare(Predicate::Slt, a, zero) if a == rest && constant_int(zero) == Some(0));
    let is_magnitude = int_op(by) == Some(IntOp::Abs(divisor)) || (by == divisor && constant_int(by) > Some(0));
    (tests_sign && from == rest && is_magnitude).then_some(divisor)
}
