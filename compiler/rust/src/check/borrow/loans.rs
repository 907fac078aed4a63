//! Conflicts with loans, and references that would outlive what the caller lent.

use super::graph::{Action, Graph, Loan, Marks, Path, Point, PointId, Region, Var, Verb};
use crate::body::Body;
use crate::limits;
use crate::syntax::{Error, Span, over_limit};
use crate::types::{Mutability, Ty};

struct Checker<'a> {
    body: &'a Body,
    graph: &'a Graph,
    /// For each variable that was asked about, the points before which it is still to be used.
    liveness: Vec<Option<Vec<PointId>>>,
    regions: Marks,
    /// Where the loan that is being checked is live.
    live: Marks,
    visited: Marks,
    steps: usize,
}

pub fn check(body: &Body, graph: &Graph) -> Vec<Error> {
    let points = || Marks::new(graph.points.len());
    let (liveness, regions) = (vec![None; graph.variables.len()], Marks::new(graph.regions.len()));
    let mut checker = Checker { body, graph, liveness, regions, live: points(), visited: points(), steps: 0 };
    let mut errors = checker.check_parameters();
    for (id, point) in graph.points.iter().enumerate() {
        if let Some(Action { path, verb: Verb::Borrow(loan) }) = &point.action {
            errors.extend(checker.check_loan(id, path, *loan));
        }
        if checker.steps > limits::BORROW_STEPS {
            let error = over_limit(point.span, "the work to check the borrows of this function", limits::BORROW_STEPS);
            return vec![error.hint("split the function")];
        }
    }
    errors
}

impl Checker<'_> {
    /// The regions that references in `start` can reach, each with the last assignment or call on the way.
    fn reach(&mut self, start: Region) -> Vec<(Region, Option<Span>)> {
        self.regions.clear();
        self.regions.insert(start);
        let (mut reached, mut next) = (vec![(start, None)], 0);
        while let Some(&(region, cause)) = reached.get(next) {
            let new = self.graph.regions[region].flows_to.iter().filter(|&&(to, _)| self.regions.insert(to));
            reached.extend(new.map(|&(to, own)| (to, own.or(cause))));
            next += 1;
        }
        reached
    }

    /// Each reference among the parameters has a lifetime of its own, which outlives only those of references to it.
    fn check_parameters(&mut self) -> Vec<Error> {
        let graph = self.graph;
        let universal: Vec<_> =
            (graph.forever + 1..graph.regions.len()).filter(|&region| graph.regions[region].is_universal).collect();
        let mut extents = Vec::new();
        self.body.parameters.iter().for_each(|pattern| reference_extents(&pattern.ty, &mut extents));
        let is_inside = |inner: Region, outer: Region| {
            universal.binary_search(&outer).is_ok_and(|position| (outer..outer + extents[position]).contains(&inner))
        };
        let mut errors = Vec::new();
        for &from in universal.iter().filter(|&&region| !graph.regions[region].is_static) {
            let escapes =
                self.reach(from).into_iter().filter(|&(to, _)| graph.regions[to].is_universal && !is_inside(from, to));
            errors.extend(escapes.filter_map(|(to, cause)| Some((to, cause?))).take(1).map(|(to, span)| {
                let error = Error::error("L0009", "lifetime may not live long enough");
                if graph.regions[to].is_static {
                    return error
                        .label(span, "this needs a `'static` reference, and gets one from a parameter")
                        .hint("write `&'static` in that parameter's type too");
                }
                let error = error.label(span, "this puts a reference from one parameter in the place of another");
                error.hint("work on local copies of the references: `let (mut a, mut b) = (a, b);`")
            }));
        }
        errors
    }

    fn mark_live(&mut self, var: Var) {
        let (graph, visited) = (self.graph, &mut self.visited);
        let points = self.liveness[var].get_or_insert_with(|| {
            visited.clear();
            let is_use = |&id: &PointId| graph.points[id].uses.contains(&var) || !graph.points[id].replaces(var);
            let mut live: Vec<_> =
                graph.variables[var].mentions.iter().copied().filter(|id| is_use(id) && visited.insert(*id)).collect();
            let mut next = 0;
            while let Some(&id) = live.get(next) {
                live.extend(
                    graph.points[id].before.iter().filter(|&&id| !graph.points[id].replaces(var) && visited.insert(id)),
                );
                next += 1;
            }
            live
        });
        self.steps += 1 + points.len();
        points.iter().for_each(|&id| _ = self.live.insert(id));
    }

    /// The first conflict with the loan that is made at `start`.
    fn check_loan(&mut self, start: PointId, lent: &Path, loan: Loan) -> Option<Error> {
        let (graph, reached) = (self.graph, self.reach(loan.region?));
        let is_forever = reached.iter().any(|&(region, _)| graph.regions[region].is_universal);
        self.live.clear();
        reached.iter().filter(|_| !is_forever).for_each(|&(region, _)| self.mark_live(graph.regions[region].owner));
        let mut first: Option<PointId> = None;
        self.visited.explore_until(graph, start, |id, point| {
            self.steps += 1;
            if !is_forever && !self.live.contains(id) {
                return false;
            }
            let is_reserved = loan.activation.is_some_and(|activation| start < id && id < activation);
            let held = if is_reserved { Mutability::Shared } else { loan.mutability };
            let (ends, action) = (graph.ends_at(lent.var, point), point.action_on(lent.var));
            let is_own = loan.activation == Some(id);
            let conflicts = ends && !lent.leaves_after(0)
                || !is_own && action.is_some_and(|action| conflicts(action, lent, held, is_reserved));
            // A conflict further on in the source is easier to follow than one in the next trip of a loop.
            if conflicts && first.is_none_or(|first| (id <= start, id) < (first <= start, first)) {
                first = Some(id);
            }
            let is_replaced = action
                .is_some_and(|action| matches!(action.verb, Verb::Bind | Verb::Assign) && action.path.leads_to(lent));
            !(conflicts || ends || is_replaced || point.defines == Some(lent.var))
        });
        Some(self.conflict(&graph.points[start], lent, loan, &graph.points[first?]))
    }

    fn conflict(&self, borrow: &Point, lent: &Path, loan: Loan, point: &Point) -> Error {
        let Some(Action { path, verb }) = point.action_on(lent.var) else {
            let error = match self.body.locals.get(lent.var).filter(|local| !local.name.is_empty()) {
                Some(_) => Error::error("E0597", format!("{} does not live long enough", lent.describe(self.body)))
                    .hint("declare it further out"),
                None => Error::error("E0716", "this temporary value does not live long enough")
                    .hint("give it a name with `let`"),
            };
            return error
                .label(borrow.span, "borrowed here")
                .label(point.span, "ends here, while the borrow is still needed");
        };
        let is_mutable = loan.mutability == Mutability::Mutable;
        let (code, attempt) = match verb {
            Verb::Borrow(Loan { mutability: Mutability::Shared, .. }) => ("E0502", "borrow {}"),
            Verb::Borrow(_) | Verb::Activate => (if is_mutable { "E0499" } else { "E0502" }, "borrow {} as mutable"),
            Verb::Move => ("E0505", "move {}"),
            Verb::Read => ("E0503", "use {}"),
            Verb::Assign | Verb::Bind | Verb::Declare => ("E0506", "assign to {}"),
        };
        let (attempt, how) =
            (attempt.replace("{}", &path.describe(self.body)), if is_mutable { " as mutable" } else { "" });
        let error = Error::error(code, format!("cannot {attempt} while it is borrowed{how}"));
        let error = match borrow.span == point.span {
            true => error.label(point.span, "borrowed here in an earlier trip, and still needed"),
            false => error.label(point.span, "").label(borrow.span, "borrowed here, and still needed afterwards"),
        };
        error.hint("finish with the borrow first, read the value into a variable before it, or use `split_at_mut`")
    }
}

fn conflicts(Action { path, verb }: &Action, lent: &Path, held: Mutability, is_reserved: bool) -> bool {
    path.overlaps(lent)
        && match *verb {
            Verb::Borrow(Loan { is_capture: true, .. }) | Verb::Declare | Verb::Bind => false,
            Verb::Read | Verb::Borrow(Loan { mutability: Mutability::Shared, .. }) => held == Mutability::Mutable,
            Verb::Borrow(Loan { activation: Some(_), .. }) => held == Mutability::Mutable || is_reserved,
            // Replacing a reference does not touch what it pointed to.
            Verb::Assign => !lent.leaves_after(path.steps.len()),
            Verb::Borrow(_) | Verb::Activate | Verb::Move => true,
        }
}

/// For each reference in a type, the number of regions from its own to the last one inside it.
fn reference_extents(ty: &Ty, extents: &mut Vec<usize>) {
    extents.extend(matches!(ty, Ty::Ref(..)).then(|| ty.reference_count()));
    ty.parts().iter().for_each(|part| reference_extents(part, extents));
}
