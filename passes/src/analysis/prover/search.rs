//! The search for a proof that a polynomial is not negative.
//!
//! Every step rests on one rule: if `fact >= 0`, `scale > 0`, `weight >= 0` and `scale * goal - weight * fact >= 0`,
//! then `goal >= 0`. The rest is the choice of facts, and reasoning by cases and by induction.

use lathe_dialects::interfaces::{Condition, IntOp, constant_int, int_op};
use lathe_dialects::{BinaryOp, Sign};
use lathe_ir::Value;

use super::facts::Fact;
use super::{Known, Meaning, Prover, Scope};
use crate::analysis::flow::{Edge, Point, claims};
use crate::analysis::interval::{INFINITY, Interval};
use crate::analysis::poly::{Atom, Poly, gcd};
use crate::analysis::test::Test;

const FUEL: u32 = 200;
const QUICK_FUEL: u32 = 40;
const PRUNING_FUEL: u32 = 12;
const DEEPEST: usize = 14;
/// How many ways to bound one atom a test may try.
const MOST_CHOICES: usize = 3;

#[derive(Default)]
struct Search {
    fuel: u32,
    /// Whether the goal compares with a limit of a type, which real values are far from.
    is_limit: bool,
    may_induct: bool,
    /// What is assumed in the case at hand.
    hypotheses: Vec<Fact>,
    /// The goals that led here.
    path: Vec<Poly>,
}

impl<'ir> Prover<'_, 'ir> {
    /// The test under which `goal >= 0` at a point.
    pub fn prove(&mut self, goal: &Poly, at: Point) -> Option<Test> {
        // Induction looks at later code, so it is not for working out what earlier code means.
        let may_induct = self.nesting == 0 && !matches!(self.scope, Scope::Trips(_));
        self.search(goal.clone(), at, &mut Search { fuel: FUEL, may_induct, ..Search::default() })
    }

    /// The same with less effort.
    pub fn prove_quickly(&mut self, goal: &Poly, at: Point) -> Option<Test> {
        self.search(goal.clone(), at, &mut Search { fuel: QUICK_FUEL, ..Search::default() })
    }

    /// The same for the distance to a limit of a type. A test that ordinary sizes would fail counts as none.
    pub fn prove_limit(&mut self, goal: &Poly, at: Point) -> Option<Test> {
        self.search(goal.clone(), at, &mut Search { fuel: QUICK_FUEL, is_limit: true, ..Search::default() })
    }

    /// Whether `goal >= 0` at a point, without a test.
    pub fn holds(&mut self, goal: &Poly, at: Point) -> bool {
        self.statically(|prover| prover.prove_quickly(goal, at)).is_some()
    }

    /// Something that `poly` never exceeds at a point, and that the scope does not change.
    pub fn upper_bound(&mut self, poly: &Poly, at: Point) -> Option<Known> {
        let unknown = self.atom(Meaning::Free(0));
        let (bounds, needs) = self.prove(&(Poly::from(unknown) - poly), at)?.separate(&|it| it.has(unknown));
        let [bound] = &bounds[..] else { return None };
        let (factor, rest) = bound.split(unknown);
        let factor = factor.as_constant().filter(|&it| it > 0)?;
        Some(Known { poly: self.quotient(&(-&rest + (factor - 1)), &factor.into()), needs })
    }

    fn search(&mut self, goal: Poly, at: Point, search: &mut Search) -> Option<Test> {
        let (range, goal) = (self.range(&goal), goal.tightened());
        if range.least >= 0 {
            return Some(Test::default());
        }
        if range.most < 0 || search.path.len() == DEEPEST || search.path.contains(&goal) {
            return None;
        }
        let atom = self.newest(&goal)?;
        let is_own_trip = matches!((self.scope, self.meaning(atom)), (Scope::Trips(a), &Meaning::Trip(b)) if a == b);
        if self.may_test && (!self.varies(atom) || is_own_trip) {
            return self.leave_to_test(goal, atom, at, search);
        }
        search.fuel = search.fuel.checked_sub(1)?;
        search.path.push(goal.clone());
        let result = self.eliminate(&goal, atom, at, search);
        search.path.pop();
        result
    }

    fn leave_to_test(&mut self, goal: Poly, atom: Atom, at: Point, search: &mut Search) -> Option<Test> {
        /// Above every size that a test computes with.
        const HUGE: i128 = 1 << 56;
        let mut pruning = Search { fuel: PRUNING_FUEL, hypotheses: search.hypotheses.clone(), ..Search::default() };
        // A value that is merely far from the limit of a 64-bit type costs less to test than to prove.
        if goal.constant() < HUGE && self.statically(|it| it.search(goal.clone(), at, &mut pruning)).is_some() {
            return Some(Test::default());
        }
        let mut refuting = Search { fuel: PRUNING_FUEL, ..Search::default() };
        if goal.constant() <= 0 && self.statically(|it| it.search(-&goal - 1, at, &mut refuting)).is_some() {
            return None;
        }
        let is_limit_on_trip = !self.varies(atom) || goal.split(atom).0.as_constant().is_some();
        let ordinary = |atom| Some(Poly::from((self.atom_range(atom).most / 4).min(1000)));
        let is_likely = !search.is_limit || goal.substitute(ordinary).as_constant().is_some_and(|it| it >= 0);
        let is_small = goal.constant() > -HUGE && goal.terms().iter().all(|term| term.1.abs() < 1 << 40);
        (is_limit_on_trip && is_likely && is_small).then(|| Test::not_negative(goal))
    }

    fn eliminate(&mut self, goal: &Poly, atom: Atom, at: Point, search: &mut Search) -> Option<Test> {
        let factor = goal.split(atom).0;
        let facts = self.facts_about(atom, at, search);
        let is_mixed =
            self.may_test && !factor.has(atom) && factor.terms().iter().any(|it| it.1.signum() != factor.likely_sign());
        let (bend, slope) = factor.split(atom);
        // `a x^2 + b x + c` is never below `c - b^2 / 4a`.
        if let Some(bend) = bend.as_constant().filter(|&it| (1..1 << 32).contains(&it))
            && let Some(test) =
                self.search(goal.split(atom).1 * (4 * bend) - &slope * &slope, at, search).filter(Test::is_empty)
        {
            return Some(test);
        }
        let is_concave = self.may_test && bend.as_constant().is_some_and(|it| it < 0);
        if is_mixed || is_concave {
            // The goal is linear in the atom or bends down, so it is least at one of the atom's ends.
            let mut end = |direction| {
                let bounds = facts.iter().filter(|it| !it.is_disequality && it.proviso.is_none());
                let own = self.constant_bound(atom, direction, search).map(|it| Fact::from(Known::from(it)));
                let fact = bounds.chain(&own).find(|it| it.poly.split(atom).0.as_constant() == Some(direction))?;
                Some(
                    self.search(goal.with(atom, &(Poly::from(atom) - &fact.poly * direction)), at, search)?
                        .and(&fact.needs),
                )
            };
            return Some(end(1)?.and(&end(-1)?));
        }
        let mut choices = Vec::new();
        let direction = factor.likely_sign();
        let constant = self.constant_bound(atom, direction, search).map(|it| Fact::from(Known::from(it)));
        let rounded = (self.may_test && direction < 0 && !search.is_limit).then(|| self.greatest_quotient(atom, at));
        for fact in rounded.flatten().iter().chain(&facts).chain(&constant) {
            match self.use_fact(goal, atom, &factor, fact, at, search) {
                Some(test) if test.is_empty() => return Some(test),
                // Any bound is far enough from a limit.
                Some(test) if search.is_limit => return Some(test),
                Some(mut test) if choices.len() < MOST_CHOICES => {
                    test.is_rough |= self.is_rough(atom);
                    choices.push(test)
                }
                _ => {}
            }
        }
        if choices.is_empty() {
            choices.extend(self.by_cases(goal, atom, at, search));
        }
        if choices.is_empty() && self.may_test {
            return self.statically(|prover| prover.eliminate(goal, atom, at, search));
        }
        Test::any(choices)
    }

    /// A quotient is greatest where its dividend is. Its own facts lose the rounding, and so ask for too much.
    fn greatest_quotient(&mut self, atom: Atom, at: Point) -> Option<Fact> {
        let Meaning::Quotient(dividend, divisor) = self.meaning(atom).clone() else { return None };
        divisor.as_constant().filter(|&it| it > 0)?;
        let most = self.deeper(|prover| prover.upper_bound(&dividend, at)).filter(|it| !self.any_varies(&it.poly))?;
        Some(most.map(|most| self.quotient(&most, &divisor) - Poly::from(atom)).into())
    }

    fn facts_about(&mut self, atom: Atom, at: Point, search: &Search) -> Vec<Fact> {
        let mut facts: Vec<_> = search.hypotheses.iter().filter(|it| it.poly.has(atom)).cloned().collect();
        let flow = self.flow;
        for link in flow.window(at) {
            // A condition knows nothing of what is defined after it.
            if self.may_test
                && self
                    .scope()
                    .is_some_and(|it| flow.graph.rank(flow.link(link).node) < flow.graph.rank(flow.header(it)))
            {
                break;
            }
            facts.extend(self.link_facts(link).iter().filter(|it| it.poly.has(atom)).cloned());
        }
        facts.extend(self.atom_facts(atom).iter().filter(|it| it.poly.has(atom)).cloned());
        // A value that is at most `n`, and is not `n`, is below `n`.
        for unequal in facts.iter().filter(|it| it.is_disequality).cloned().collect::<Vec<_>>() {
            let is_edge = |it: &&mut Fact| !it.is_disequality && (it.poly == unequal.poly || it.poly == -&unequal.poly);
            for fact in facts.iter_mut().filter(is_edge).filter(|_| self.may_test || unequal.needs.is_empty()) {
                fact.poly = &fact.poly - 1;
                fact.needs.add(&unequal.needs);
            }
        }
        facts.retain(|it| if self.may_test { self.newest(&it.poly) == Some(atom) } else { it.needs.is_empty() });
        // Of two bounds that differ by a constant, only the tighter is worth a try.
        let is_plain = |it: &Fact| !it.is_disequality && it.proviso.is_none();
        let beats = |a: &Fact, b: &Fact| {
            is_plain(a)
                && is_plain(b)
                && a.poly.terms() == b.poly.terms()
                && a.poly.constant() < b.poly.constant()
                && b.needs.implies(&a.needs)
        };
        let mut is_beaten =
            facts.iter().map(|it| facts.iter().any(|other| beats(other, it))).collect::<Vec<_>>().into_iter();
        facts.retain(|_| is_beaten.next() == Some(false));
        if self.may_test && search.is_limit {
            facts.sort_by_key(|it| it.poly.atoms().filter(|&atom| self.varies(atom)).count());
        }
        facts
    }

    /// The end of an atom's constant range, as a fact. A test that a whole type's range must pass is a gamble that
    /// would cost the other checks their removal, so that is left out, unless the room is that of a wider type.
    fn constant_bound(&self, atom: Atom, direction: i128, search: &Search) -> Option<Poly> {
        let range = self.atom_range(atom);
        let end = if direction > 0 { range.least } else { range.most };
        let is_whole_type = |value: Value, sign| {
            let whole = Interval::of_type(value, sign);
            let is_masked = matches!(int_op(value), Some(IntOp::Binary(BinaryOp::And | BinaryOp::Rem(_), _, by)) if constant_int(by).is_some());
            end != 0 && (end == whole.least || end == whole.most || (end.abs() > 0xffff && !is_masked))
        };
        let is_gamble = match *self.meaning(atom) {
            Meaning::Value(value, sign) => is_whole_type(value, sign),
            _ => end != 0,
        };
        (end.abs() != INFINITY && !(is_gamble && self.may_test && !search.is_limit))
            .then(|| (Poly::from(atom) - end) * direction)
    }

    fn use_fact(
        &mut self,
        goal: &Poly,
        atom: Atom,
        factor: &Poly,
        fact: &Fact,
        at: Point,
        search: &mut Search,
    ) -> Option<Test> {
        if fact.is_disequality {
            let relaxed = goal + 1;
            let is_excluded = relaxed == fact.poly || relaxed == -&fact.poly;
            return is_excluded.then(|| self.search(relaxed, at, search))?.map(|test| test.and(&fact.needs));
        }
        let direction = factor.likely_sign();
        let (own, rest) = fact.poly.split(atom);
        if own.likely_sign() != direction {
            return None;
        }
        let (weight, scale) = (factor * direction, own * direction);
        let (multiple, remainder) = weight.divide(&scale);
        let direct = remainder.is_zero().then(|| goal - &multiple * &fact.poly);
        // A stride leaves the last value short of the limit. Run-time strides take a division to find it.
        let is_exact_enough = |left: &Poly| {
            let may_hold = left.terms().is_empty() || left.terms().iter().any(|term| term.1 > 0);
            scale.as_constant().is_none() && left.terms().len() <= 2 && left.constant() >= -1 && may_hold
        };
        let wants_quotient = self.may_test && scale != 1.into() && !direct.as_ref().is_some_and(is_exact_enough);
        let (left, premises) = if wants_quotient && !self.any_varies(&rest) && !self.any_varies(&scale) {
            let bound = Poly::from(atom) * direction + self.quotient(&rest, &scale);
            (goal - &weight * bound, [weight, scale - 1])
        } else if let Some(left) = direct {
            (left, [multiple, 0.into()])
        } else {
            let scale = scale.as_constant()?;
            let common = gcd(scale, gcd(weight.content(), weight.constant()));
            (goal * (scale / common) - weight.divide(&common.into()).0 * &fact.poly, [weight, 0.into()])
        };
        let mut test = self.search(left, at, search)?;
        let provisos = premises.into_iter().map(|premise| (premise, false)).chain(fact.proviso.clone());
        for (proviso, is_limit) in provisos {
            let was_limit = std::mem::replace(&mut search.is_limit, is_limit);
            let needs = self.search(proviso, at, search);
            search.is_limit = was_limit;
            test.add(&needs?);
        }
        Some(test.and(&fact.needs))
    }

    /// Whether the bounds of an atom are seldom reached, or not together with those of the others.
    fn is_rough(&self, atom: Atom) -> bool {
        match *self.meaning(atom) {
            Meaning::Value(value, _) => {
                matches!(int_op(value), Some(IntOp::Binary(BinaryOp::Div(_) | BinaryOp::Shr(_), ..)))
                    || self.flow.parameter(value).is_some()
            }
            Meaning::Trip(_) => false,
            _ => true,
        }
    }

    /// Shows the goal for each of the values that an atom can be.
    fn by_cases(&mut self, goal: &Poly, atom: Atom, at: Point, search: &mut Search) -> Option<Test> {
        let &Meaning::Value(value, sign) = self.meaning(atom) else { return None };
        let rises = goal.split(atom).0.likely_sign() > 0;
        let (condition, cases) = match int_op(value) {
            Some(IntOp::Binary(BinaryOp::Min(read), a, b)) if read == sign && rises => (None, [a, b]),
            Some(IntOp::Binary(BinaryOp::Max(read), a, b)) if read == sign && !rises => (None, [a, b]),
            Some(IntOp::Select(condition, a, b)) => (Some(condition), [a, b]),
            Some(_) => return None,
            None => match self.rotation(value) {
                Some(pair) => (None, pair),
                None => return self.by_edges(goal, value, search),
            },
        };
        let (mut test, defined_at) = (Test::default(), self.point_of(value));
        for (case, truth) in cases.into_iter().zip([true, false]) {
            let assumed = search.hypotheses.len();
            for claim in condition.map(|it| claims(&Condition::Is(it, truth))).unwrap_or_default() {
                self.add_claim(claim, defined_at, &mut search.hypotheses);
            }
            // An arm of a `select` is computed even where it would wrap, so only its own case may speak for it.
            let case = match condition {
                Some(_) => self.statically(|prover| prover.reading(case, sign, defined_at)),
                None => self.reading(case, sign, defined_at),
            };
            let needs = self.search(goal.with(atom, &case.poly), at, search);
            search.hypotheses.truncate(assumed);
            test.add(&needs?.and(&case.needs));
        }
        Some(test)
    }

    /// The first values of two parameters of a loop that change places in each trip.
    fn rotation(&self, parameter: Value<'ir>) -> Option<[Value<'ir>; 2]> {
        let flow = self.flow;
        let id = flow.loop_at(flow.parameter(parameter)?.0).filter(|&id| self.follows(id))?;
        let passed = |edge: &Edge<'ir>, value| {
            let (_, position) = flow.parameter(value).filter(|it| it.0 == flow.header(id))?;
            Some(edge.values.as_ref()?[position])
        };
        let (pair, entry) = ([parameter, passed(flow.latches(id).next()?, parameter)?], flow.loop_entry(id)?);
        let stays = |edge| pair.iter().all(|&value| passed(edge, value).is_some_and(|next| pair.contains(&next)));
        flow.latches(id).all(stays).then_some([passed(entry, pair[0])?, passed(entry, pair[1])?])
    }

    /// Shows a goal about the parameters of a node on each edge into it. On the way back to a loop's header, the goal
    /// is known for the trip that is ending.
    fn by_edges(&mut self, goal: &Poly, parameter: Value<'ir>, search: &mut Search) -> Option<Test> {
        const MOST_EDGES: usize = 8;
        let flow = self.flow;
        let node = flow.parameter(parameter).filter(|it| flow.incoming(it.0).len() <= MOST_EDGES)?.0;
        let (start, id) = (flow.entry(node).order, flow.loop_at(node));
        let is_inside = self.scope().is_none_or(|scope| flow.graph.contains(scope, node));
        if (id.is_some() && !search.may_induct) || (self.may_test && !is_inside) {
            return None;
        }
        let is_older = |prover: &Self, atom| prover.order(atom) < start || (is_inside && !prover.varies(atom));
        let mut own: Vec<(Atom, usize, Sign)> = Vec::new();
        for atom in goal.atoms().filter(|&atom| !is_older(self, atom)) {
            let &Meaning::Value(value, sign) = self.meaning(atom) else { return None };
            own.push((atom, flow.parameter(value).filter(|it| it.0 == node)?.1, sign));
        }
        // What is assumed of the current trip says nothing of the others.
        let kept =
            search.hypotheses.iter().filter(|it| it.poly.atoms().all(|atom| is_older(self, atom))).cloned().collect();
        let outer = std::mem::replace(&mut search.hypotheses, kept);
        let result = flow.incoming(node).iter().try_fold(Test::default(), |mut test, edge| {
            let (values, assumed) = (edge.values.as_ref()?, search.hypotheses.len());
            let passed = goal.substitute(|atom| {
                let &(_, position, sign) = own.iter().find(|it| it.0 == atom)?;
                let known = self.reading(values[position], sign, edge.point);
                test.add(&known.needs);
                Some(known.poly)
            });
            if id.is_some_and(|id| flow.graph.contains(id, edge.from)) {
                search.hypotheses.push(Known::from(goal.clone()).into());
            }
            // The same goal at another point is no cycle.
            let path = std::mem::take(&mut search.path);
            search.path.resize(path.len(), Poly::default());
            let needs = self.search(passed, edge.point, search);
            search.path = path;
            search.hypotheses.truncate(assumed);
            Some(test.and(&needs?))
        });
        search.hypotheses = outer;
        result
    }
}
