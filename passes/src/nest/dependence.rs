//! Whether two accesses in different trips of a loop can touch the same bytes.
//!
//! The two addresses being equal is a system of equations in the trips of all loops around them. A flat index
//! `row * n + column` gives two equations if columns differ by less than `n`, and the index of a row of a nested vector
//! gives one. With the bounds of the loops, the system is shown to have no solution.
//!
//! Tests are only asked for what real programs nearly always pass: that rows are as long as they are used, that a distance
//! which is only known at run time is not within a strip, and that two buffers do not overlap.

use std::rc::Rc;

use lathe_dialects::Sign;
use lathe_dialects::loops::For;

use super::access::{Access, Nest};
use super::body::are_alike;
use super::elimination::{Constraint, cancel, eliminate, is_linear};
use crate::analysis::flow::Point;
use crate::analysis::poly::{Atom, Poly};
use crate::analysis::prover::{Known, Meaning};
use crate::analysis::test::Test;
use crate::rewrite::Refusal;

/// How many trips the second access is after the first.
#[derive(Clone, Copy)]
pub enum Distance {
    /// At least one, and fewer than this.
    Below(usize),
    /// At least one.
    Positive,
    /// Any number, or none.
    Any,
}

/// The trips of an inner loop that the question is about.
#[derive(Clone, Copy)]
pub enum Inner<'ir> {
    Any,
    /// Both accesses are in this loop. The second is at an earlier trip of it, even when it is delayed by this many
    /// steps for each trip of the distance.
    Overtaking(For<'ir>, i128),
    /// The second access is in this loop, at a trip that the loop also has when the first runs.
    Shared(For<'ir>),
    /// The first access is in this loop, and not in its first trip.
    PastFirst(For<'ir>),
}

struct System {
    distance: Atom,
    bounds: Vec<Constraint>,
    equations: Vec<Poly>,
    needs: Test,
}

impl<'ir> Nest<'_, 'ir> {
    /// The test under which no pair of accesses for which `question` says something meets, of those that include a store.
    pub fn require_independent(
        &mut self,
        level: For<'ir>,
        distance: Distance,
        question: impl Fn(&Access<'ir>, &Access<'ir>) -> Option<Inner<'ir>>,
    ) -> Result<Test, Refusal> {
        const LARGEST_TEST: usize = 64;
        let (accesses, mut test): (Vec<Rc<Access>>, _) = (self.accesses(level), Test::default());
        for (first, second) in accesses.iter().flat_map(|a| accesses.iter().map(move |b| (a, b))) {
            let Some(inner) = question(first, second).filter(|_| first.writes || second.writes) else { continue };
            let needs = self.never_meet(level, first, second, distance, inner).filter(|_| test.size() <= LARGEST_TEST);
            let name =
                |access: &Access| access.op.location().place().map_or("an access".into(), |it| format!("{{{it}}}"));
            test.add(&needs.ok_or_else(|| {
                Refusal::because(format!("{} may depend on {} in an earlier trip", name(second), name(first)))
            })?);
        }
        Ok(test)
    }

    /// The test under which `second`, some trips of `level` after `first`, touches other bytes.
    pub fn never_meet(
        &mut self,
        level: For<'ir>,
        first: &Access<'ir>,
        second: &Access<'ir>,
        distance: Distance,
        inner: Inner<'ir>,
    ) -> Option<Test> {
        if self.are_apart(first, second) {
            return Some(Test::default());
        }
        let id = self.prover.flow.loop_of_op(level.op())?;
        let rows = first.row().zip(second.row()).filter(|(a, b)| {
            self.root.op().contains(a.op())
                && self.root.op().contains(b.op())
                && are_alike(a.base(), b.base())
                && self.prover.is_invariant(a.base(), id)
        });
        let is_same = are_alike(first.anchor, second.anchor) && (first.anchor == second.anchor || rows.is_some());
        if rows.is_none() && !(is_same && self.prover.is_invariant(first.anchor, id)) {
            return self.never_overlap(first, second);
        }
        let mut system = self.system(level, first, second, distance, inner)?;
        if let Some((a, b)) = rows {
            let [a, b] =
                [(a, first), (b, second)].map(|(row, it)| self.prover.reading(row.index(), Sign::Unsigned, it.point));
            let b = self.later(b, level);
            system.needs.add(&a.needs.clone().and(&b.needs));
            system.equations.push(a.poly - b.poly);
            if let Some(test) = self.refute(&system).filter(Test::is_empty) {
                return Some(test.and(&system.needs));
            }
        }
        let gap = first.offset.clone().minus(&self.later(second.offset.clone(), level));
        system.needs.add(&gap.needs);
        // The gap is `unit * m + rest`, and the bytes overlap for the `m` that put it between the two sizes.
        let unit = if gap.poly.content() == 0 { first.size } else { gap.poly.content() };
        let (least, most) = (
            (-first.size - gap.poly.constant()).div_euclid(unit) + 1,
            (second.size - 1 - gap.poly.constant()).div_euclid(unit),
        );
        if gap.poly.is_lost() || least < most || (gap.poly.content() == 0 && first.size != second.size) {
            return None;
        }
        let multiples = (&gap.poly - gap.poly.constant()).divide(&unit.into()).0;
        self.add_equation(if least > most { 1.into() } else { multiples - least }, &mut system);
        Some(self.refute(&system)?.and(&system.needs))
    }

    /// Whether two accesses are known, without a test, to touch other bytes in any two trips of `level`.
    pub fn stay_apart(&mut self, level: For<'ir>, first: &Access<'ir>, second: &Access<'ir>) -> bool {
        self.never_meet(level, first, second, Distance::Any, Inner::Any).is_some_and(|it| it.is_empty())
    }

    /// `known` as it is in the later trip, where all that changes in `level` is a variable of its own.
    fn later(&mut self, known: Known, level: For<'ir>) -> Known {
        let (id, trip) = (self.prover.flow.loop_of_op(level.op()), self.trip(level));
        known.map(|poly| {
            poly.substitute(|atom| match id {
                _ if Some(atom) == trip => Some(Poly::from(atom) + Poly::from(self.prover.atom(Meaning::Free(1)))),
                Some(id) if self.prover.is_fixed_in(&atom.into(), id) => None,
                _ => Some(self.prover.atom(Meaning::Free(1 + atom.0)).into()),
            })
        })
    }

    fn is_variable(&self, atom: Atom) -> bool {
        self.prover.varies(atom) || matches!(self.prover.meaning(atom), Meaning::Free(_))
    }

    fn system(
        &mut self,
        level: For<'ir>,
        first: &Access<'ir>,
        second: &Access<'ir>,
        distance: Distance,
        inner: Inner<'ir>,
    ) -> Option<System> {
        let atom = self.prover.atom(Meaning::Free(1));
        let (gap, mut known) = (Poly::from(atom), Vec::<Known>::new());
        match distance {
            Distance::Below(width) => known.extend([&gap - 1, -&gap + (width as i128 - 1)].map(Known::from)),
            Distance::Positive => known.push((&gap - 1).into()),
            Distance::Any => {}
        }
        for (access, is_later) in [(first, false), (second, true)] {
            for &counted in &access.loops {
                let trip = Poly::from(self.trip(counted)?);
                let left = self.prover.room(counted).with(&self.prover.pace(counted), |room, pace| room - &trip * pace);
                known.extend([left, trip.into()].map(|it| if is_later { self.later(it, level) } else { it }));
            }
        }
        match inner {
            Inner::Any => {}
            Inner::Overtaking(counted, delay) => {
                let (counter, pace) = (self.prover.form(counted.counter()), self.prover.pace(counted));
                let lead = counter.clone().minus(&self.later(counter, level));
                let direction = if counted.test().is_less() { 1 } else { -1 };
                known.push(lead.with(&pace, |lead, pace| lead * direction - gap * pace * delay - 1));
            }
            Inner::PastFirst(counted) => known.push((Poly::from(self.trip(counted)?) - 1).into()),
            Inner::Shared(counted) => {
                let trip = self.trip(counted)?;
                let moved = self.later(trip.into(), level).with(&self.prover.pace(counted), |trip, pace| trip * pace);
                known.push(self.prover.room(counted).minus(&moved));
            }
        }
        known.retain(|it| is_linear(&it.poly, &|atom| self.is_variable(atom)));
        let needs = known.iter().fold(Test::default(), |all, it| all.and(&it.needs));
        Some(System {
            distance: atom,
            bounds: known.into_iter().map(|it| it.poly.into()).collect(),
            equations: Vec::new(),
            needs,
        })
    }

    /// Adds `poly = 0`. If it is `high * stride + low` with `|low| < stride`, then both `high` and `low` are 0.
    fn add_equation(&mut self, poly: Poly, system: &mut System) {
        /// A smaller constant stride is that of fields, which must be seen to be apart without a test.
        const LEAST_ROW: i128 = 16;
        let strides = poly.atoms().filter(|&atom| self.is_variable(atom)).map(|atom| poly.split(atom).0);
        let strides: Vec<_> = strides
            .filter(|it| !it.atoms().any(|atom| self.is_variable(atom)))
            .map(|it| &it * it.likely_sign())
            .collect();
        let degree = |stride: &&Poly| stride.terms().iter().map(|term| term.0.degree()).max();
        let symbolic = strides
            .iter()
            .filter(|it| degree(it).is_some())
            .min_by_key(|it| (degree(it), it.content(), it.constant().abs()));
        let constant = strides.iter().filter(|it| it.as_constant() > Some(1)).max_by_key(|it| it.constant());
        let Some(stride) = symbolic.or(constant).cloned() else { return system.equations.push(poly) };
        let (mut high, mut low) = poly.divide(&stride);
        if let Some(stride) = stride.as_constant() {
            let rows = (low.constant() + stride / 2).div_euclid(stride);
            (high, low) = (high + rows, low - rows * stride);
        }
        let mut fits = |side: Poly| {
            let reaches = Constraint { poly: side - &stride, is_marked: true };
            is_linear(&reaches.poly, &|atom| self.is_variable(atom))
                .then(|| self.refute_bounds([&system.bounds[..], &[reaches]].concat()))?
        };
        // A loop that walks back from the end of a row has a whole stride in its columns.
        let mut shapes = [0, 1, -1].into_iter().filter_map(|rows| {
            let (high, low) = (&high + rows, &low - &stride * rows);
            let shape = fits(low.clone())?.and(&fits(-&low)?);
            let may_test = rows == 0 && stride.as_constant().is_none_or(|it| it >= LEAST_ROW);
            (shape.is_empty() || may_test).then_some((shape, high, low))
        });
        let first = shapes.next();
        let is_sure = |it: &(Test, Poly, Poly)| it.0.is_empty();
        match first.clone().filter(is_sure).or_else(|| shapes.find(is_sure)).or(first) {
            Some((shape, high, low)) => {
                system.needs.add(&shape);
                self.add_equation(high, system);
                self.add_equation(low, system);
            }
            None => system.equations.push(poly),
        }
    }

    /// The test under which the system has no solution.
    fn refute(&mut self, system: &System) -> Option<Test> {
        let is_variable = |atom| self.is_variable(atom);
        let linear = system.equations.iter().filter(|it| is_linear(it, &is_variable));
        let mut equations: Vec<Constraint> = linear.cloned().map(Constraint::from).collect();
        let (mut bounds, mut solved) = (system.bounds.clone(), Vec::new());
        while let Some(equation) = equations.pop() {
            let unknowns = equation.poly.atoms().filter(|&atom| atom != system.distance && is_variable(atom));
            let Some(unknown) = unknowns.min_by_key(|&atom| equation.poly.split(atom).0.constant().abs()) else {
                solved.push(equation.poly);
                continue;
            };
            if equation.poly.constant() % equation.poly.content() != 0 {
                return Some(Test::default());
            }
            equations.iter_mut().chain(&mut bounds).for_each(|it| *it = cancel(it, &equation, unknown));
        }
        // What is left fixes the distance, or asks for two invariants to be equal. Only that is worth a test.
        for poly in solved {
            let is_marked = poly.atoms().any(|atom| !is_variable(atom));
            bounds.extend([-&poly, poly].map(|poly| Constraint { poly, is_marked }));
        }
        self.refute_bounds(bounds)
    }

    fn refute_bounds(&mut self, bounds: Vec<Constraint>) -> Option<Test> {
        const MOST_CHOICES: usize = 4;
        let mut demands = eliminate(bounds, &|atom| self.is_variable(atom));
        demands.sort_by_key(|it| it.poly.terms().len());
        let mut choices = Vec::new();
        for Constraint { poly, is_marked } in demands {
            if self.prover.holds(&(-&poly - 1), Point::ENTRY) {
                return Some(Test::default());
            }
            if is_marked && choices.len() < MOST_CHOICES && !self.prover.holds(&poly, Point::ENTRY) {
                choices.push(Test::not_negative(-&poly - 1));
            }
        }
        Test::any(choices)
    }

    /// The test that all which one access touches in the whole nest is before all that the other does.
    fn never_overlap(&mut self, first: &Access<'ir>, second: &Access<'ir>) -> Option<Test> {
        let ((a_start, a_end), (b_start, b_end)) = (self.footprint(first)?, self.footprint(second)?);
        let gaps = [b_start.minus(&a_end), a_start.minus(&b_end)];
        Test::any(gaps.map(|gap| Test::not_negative(gap.poly).and(&gap.needs)))
    }

    fn footprint(&mut self, access: &Access<'ir>) -> Option<(Known, Known)> {
        let scope = self.prover.scope()?;
        self.prover.is_invariant(access.anchor, scope).then_some(())?;
        let address = access.offset.clone().map(|_| self.prover.atom(Meaning::Address(access.anchor)).into());
        let before = self.prover.upper_bound(&-&access.offset.poly, access.point).unwrap_or_default();
        let last = self.prover.upper_bound(&access.offset.poly, access.point)?;
        Some((address.clone().minus(&before), address.with(&last, |address, last| address + last + access.size)))
    }
}
