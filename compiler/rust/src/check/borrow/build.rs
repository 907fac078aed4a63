//! Turns expressions and control flow into points.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::graph::{Action, Graph, Point, PointId, Region, RegionFacts, Var, Variable, Verb};
use super::places::Place;
use crate::body::{Arm, Block, Body, Expr, ExprId, ExprKind, Label, LocalId, Pattern, PatternKind, Statement};
use crate::syntax::{Error, Span};
use crate::types::{Lifetime, Mutability, Ty};

/// The holder of a value, if there are references in it.
pub type Held = Option<Var>;

/// Points from which control comes.
pub type Ends = SmallVec<[PointId; 2]>;

/// Where branches meet.
#[derive(Default)]
pub struct Join {
    ends: Ends,
    result: Held,
}

struct Target {
    label: Label,
    depth: usize,
    /// The first point of a loop.
    head: Option<PointId>,
    exit: Join,
}

pub struct Builder<'a> {
    pub body: &'a Body,
    pub graph: Graph,
    pub errors: Vec<Error>,
    /// The first error about borrowing each variable that is not `mut`.
    pub needs_mut: FxHashMap<Var, usize>,
    /// Empty in code that is not reached.
    pub current: Ends,
    pub depth: usize,
    /// The variables of an arm whose guard is being read.
    pub guarded: Vec<Var>,
    targets: Vec<Target>,
    outermost_loop: Option<PointId>,
}

pub fn graph_of(body: &Body) -> (Graph, Vec<Error>) {
    let (graph, errors, current) = (Graph::default(), Vec::new(), Ends::from_slice(&[0]));
    let mut this = Builder {
        body,
        graph,
        errors,
        current,
        depth: 1,
        guarded: Vec::new(),
        needs_mut: FxHashMap::default(),
        targets: Vec::new(),
        outermost_loop: None,
    };
    this.graph.points.push(Point::default());
    body.locals.iter().for_each(|local| _ = this.variable(&local.ty));
    let forever = this.variable(&Ty::reference(Mutability::Shared, Ty::unit()));
    this.graph.forever = this.regions(forever);
    let facts = &mut this.graph.regions[this.graph.forever];
    (facts.is_universal, facts.is_static) = (true, true);
    body.parameters.iter().for_each(|pattern| this.parameter(pattern));
    let result = this.result(body.root);
    // The temporaries that a constant keeps are in no scope, and do not end.
    this.end(1, body[body.root].span.end());
    this.consume(result, None, body[body.root].span);
    (this.graph, this.errors)
}

impl<'a> Builder<'a> {
    pub fn variable(&mut self, ty: &Ty) -> Var {
        let (owner, first) = (self.graph.variables.len(), self.graph.regions.len());
        let facts = |_| RegionFacts { owner, is_universal: false, is_static: false, flows_to: SmallVec::new() };
        self.graph.regions.extend((0..ty.reference_count()).map(facts));
        self.graph.variables.push(Variable {
            regions: first..self.graph.regions.len(),
            depth: 0,
            mentions: SmallVec::new(),
        });
        owner
    }

    pub fn holder(&mut self, ty: &Ty) -> Held {
        ty.has_reference().then(|| self.variable(ty))
    }

    pub fn regions(&self, var: Var) -> Region {
        self.graph.variables[var].regions.start
    }

    /// Lets a value of type `ty` go from some regions to others. What is behind `&mut` can also come back.
    pub fn flow(&mut self, from: Region, to: Region, ty: &Ty, cause: Option<Span>) {
        let mut offset = 0;
        if let Ty::Ref(mutability, target) = ty {
            self.outlives(from, to, cause);
            if *mutability == Mutability::Mutable {
                for inner in 1..=target.reference_count() {
                    self.outlives(from + inner, to + inner, cause);
                    self.outlives(to + inner, from + inner, cause);
                }
                return;
            }
            offset = 1;
        }
        for part in ty.parts().iter().filter(|part| part.has_reference()) {
            self.flow(from + offset, to + offset, part, cause);
            offset += part.reference_count();
        }
    }

    pub fn outlives(&mut self, from: Region, to: Region, cause: Option<Span>) {
        if !self.current.is_empty() {
            self.graph.regions[from].flows_to.push((to, cause));
        }
    }

    /// Demands of the regions from `first` on that they last as long as `lifetimes` say.
    pub fn demand(&mut self, first: Region, lifetimes: &[Lifetime], cause: Span) {
        for (region, _) in (first..).zip(lifetimes).filter(|&(_, &lifetime)| lifetime == Lifetime::Static) {
            self.outlives(region, self.graph.forever, Some(cause));
        }
    }

    /// The same for the type that is written after a pattern.
    pub fn demand_written(&mut self, pattern: &Pattern, first: Region) {
        self.body.lifetimes.get(&pattern.span).inspect(|lifetimes| self.demand(first, lifetimes, pattern.span));
    }

    /// Evaluates what a body gives, all of whose references must be `'static`.
    fn result(&mut self, id: ExprId) -> Held {
        let held = self.value(id)?;
        let lifetimes = vec![Lifetime::Static; self.graph.variables[held].regions.len()];
        self.demand(self.regions(held), &lifetimes, self.body.value_span(id));
        Some(held)
    }

    /// [`flow`](Self::flow) between holders.
    pub fn pass(&mut self, from: Held, to: Held, ty: &Ty) {
        if let Some((from, to)) = from.zip(to) {
            self.flow(self.regions(from), self.regions(to), ty, None);
        }
    }

    pub fn push(&mut self, mut point: Point) -> Option<PointId> {
        let id = Some(self.graph.points.len()).filter(|_| !self.current.is_empty())?;
        point.before = std::mem::replace(&mut self.current, Ends::from_slice(&[id]));
        point.earliest = self.outermost_loop.unwrap_or(id);
        point.before.iter().for_each(|&before| self.graph.points[before].after.push(id));
        let mentioned = point.uses.iter().copied().chain(point.action.as_ref().map(|action| action.path.var));
        mentioned.for_each(|var| self.graph.variables[var].mentions.push(id));
        self.graph.points.push(point);
        Some(id)
    }

    pub fn act(&mut self, place: &Place<'_>, verb: Verb, uses: Held, defines: Held, span: Span) -> Option<PointId> {
        let action = Some(Action { path: place.path.clone(), verb });
        self.push(Point { action, uses: uses.into_iter().collect(), defines, span, ..Point::default() })
    }

    /// A point that needs some holders and sets another.
    pub fn consume(&mut self, uses: impl IntoIterator<Item = Var>, defines: Held, span: Span) -> Held {
        let uses: SmallVec<_> = uses.into_iter().collect();
        if !uses.is_empty() || defines.is_some() {
            self.push(Point { uses, defines, span, ..Point::default() });
        }
        defines
    }

    fn end(&mut self, depth: usize, span: Span) {
        self.push(Point { ends: Some(depth), span, ..Point::default() });
    }

    /// Runs `build` in a scope at whose end `locals` end.
    pub fn scoped<R>(&mut self, locals: &[LocalId], span: Span, build: impl FnOnce(&mut Self) -> R) -> R {
        self.depth += 1;
        locals.iter().for_each(|local| self.graph.variables[local.0 as usize].depth = self.depth);
        let result = build(self);
        if !locals.is_empty() {
            self.end(self.depth, span.end());
        }
        self.depth -= 1;
        result
    }

    fn parameter(&mut self, pattern: &'a Pattern) {
        let argument = self.holder(&pattern.ty);
        if let Some(argument) = argument {
            let regions = self.graph.variables[argument].regions.clone();
            // A parameter that is a plain variable has the very type that the signature gives.
            if let Some(local) = pattern.variable() {
                (self.regions(local.0 as usize)..)
                    .zip(regions.clone())
                    .for_each(|(own, given)| self.outlives(own, given, None));
            }
            let mut lifetimes = self.body.lifetimes.get(&pattern.span).into_iter().flatten();
            for region in &mut self.graph.regions[regions] {
                (region.is_universal, region.is_static) = (true, lifetimes.next() == Some(&Lifetime::Static));
            }
        }
        pattern.variables().into_iter().for_each(|local| self.graph.variables[local.0 as usize].depth = self.depth);
        self.bind_value(pattern, argument);
    }

    /// Ends a branch at a join.
    fn arrive(&mut self, join: &mut Join, value: Held, ty: &Ty, span: Span) {
        self.pass(value, join.result, ty);
        self.consume(value, join.result, span);
        join.ends.append(&mut self.current);
    }

    fn branch(&mut self, from: Ends, id: Option<ExprId>, join: &mut Join) {
        self.current = from;
        match id {
            Some(id) => {
                let value = self.value(id);
                self.arrive(join, value, &self.body[id].ty, self.body[id].span);
            }
            None => join.ends.append(&mut self.current),
        }
    }

    fn go_on(&mut self, join: Join) -> Held {
        self.current = join.ends;
        // One point stands for all ends, so that the lists stay short.
        if self.current.len() > 1 {
            self.push(Point::default());
        }
        join.result
    }

    /// Where control is if a condition holds, and where if it does not. `&&`, `||` and `!` keep the two apart.
    fn condition(&mut self, id: ExprId) -> (Ends, Ends) {
        let body = self.body;
        // The side of `&&` or `||` that nobody wrote has the span of the whole.
        let is_implied = |side: ExprId, condition: ExprId| body[side].span.contains(body[condition].span);
        match body[id].kind {
            ExprKind::Unary(_, operand) if body[operand].ty == Ty::Bool => {
                let (holds, fails) = self.condition(operand);
                return (fails, holds);
            }
            ExprKind::If { condition, then, otherwise: Some(otherwise) }
                if is_implied(then, condition) || is_implied(otherwise, condition) =>
            {
                let ((holds, fails), is_or) = (self.condition(condition), is_implied(then, condition));
                let (mut decided, open) = if is_or { (holds, fails) } else { (fails, holds) };
                self.current = open;
                let (holds, fails) = self.condition(if is_or { otherwise } else { then });
                decided.extend_from_slice(if is_or { &holds } else { &fails });
                return if is_or { (decided, fails) } else { (holds, decided) };
            }
            _ => self.value(id),
        };
        (self.current.clone(), std::mem::take(&mut self.current))
    }

    /// Runs `build` as the body of a loop or labelled block. A loop also ends at the points that `build` gives.
    pub fn level(
        &mut self,
        label: Label,
        is_loop: bool,
        ty: &Ty,
        build: impl FnOnce(&mut Self) -> (Held, Ends),
    ) -> Held {
        let outer = self.outermost_loop;
        self.outermost_loop = outer.or(is_loop.then_some(self.graph.points.len()));
        let head = is_loop.then(|| self.push(Point::default())).flatten();
        let exit = Join { ends: Ends::new(), result: self.holder(ty) };
        self.targets.push(Target { label, depth: self.depth + 1, head, exit });
        let (value, ends) = build(self);
        let mut exit = self.targets.pop().map(|target| target.exit).unwrap_or_default();
        match is_loop {
            true => self.go_back(head),
            false => self.arrive(&mut exit, value, ty, Span::default()),
        }
        exit.ends.extend(ends);
        self.outermost_loop = outer;
        self.go_on(exit)
    }

    fn go_back(&mut self, head: Option<PointId>) {
        for (end, head) in std::mem::take(&mut self.current).into_iter().filter_map(|end| Some((end, head?))) {
            self.graph.points[end].after.push(head);
            self.graph.points[head].before.push(end);
        }
    }

    fn jump(&mut self, label: Label, value: Option<ExprId>, is_break: bool, span: Span) {
        let held = value.and_then(|value| self.value(value));
        let Some(index) = self.targets.iter().rposition(|target| target.label == label) else { return };
        self.end(self.targets[index].depth, span);
        if !is_break {
            return self.go_back(self.targets[index].head);
        }
        let mut exit = std::mem::take(&mut self.targets[index].exit);
        self.arrive(&mut exit, held, value.map_or(&Ty::Never, |value| &self.body[value].ty), span);
        self.targets[index].exit = exit;
    }

    pub fn value(&mut self, id: ExprId) -> Held {
        let Expr { kind, ty, span } = &self.body[id];
        let held = match *kind {
            _ if kind.is_place() => {
                let place = self.place(id, Mutability::Shared);
                self.take(&place, *span)
            }
            ExprKind::Borrow { mutability, place, .. } => {
                let place = self.place(place, mutability);
                Some(self.borrow(&place, mutability, *span).0)
            }
            ExprKind::Assign { op, place, value } => self.assignment(op.is_some(), place, value, *span),
            ExprKind::Block(ref block) => match block.label {
                Some(label) => self.level(label, false, ty, |this| (this.block(block, *span), Ends::new())),
                None => self.block(block, *span),
            },
            ExprKind::If { condition, then, otherwise } => {
                let ((holds, fails), mut join) =
                    (self.condition(condition), Join { ends: Ends::new(), result: self.holder(ty) });
                self.branch(holds, Some(then), &mut join);
                self.branch(fails, otherwise, &mut join);
                self.go_on(join)
            }
            ExprKind::Match { scrutinee, ref arms } => self.match_arms(scrutinee, arms, ty),
            ExprKind::Loop { label, condition, body } => self.level(label, true, ty, |this| {
                let (holds, fails) =
                    condition.map_or((this.current.clone(), Ends::new()), |condition| this.condition(condition));
                this.current = holds;
                (this.value(body), fails)
            }),
            ExprKind::For { label, ref pattern, iterator, body } => self.for_loop(label, pattern, iterator, body),
            ExprKind::Break(label, value) => {
                self.jump(label, value, true, *span);
                None
            }
            ExprKind::Continue(label) => {
                self.jump(label, None, false, *span);
                None
            }
            ExprKind::Return(value) => {
                value.map(|value| self.result(value));
                self.end(0, *span);
                None
            }
            ExprKind::Panic { unless, ref message } => {
                let (holds, fails) =
                    unless.map_or((Ends::new(), self.current.clone()), |condition| self.condition(condition));
                self.current = fails;
                self.call(&message.arguments, None, *span);
                self.end(0, *span);
                self.current = holds;
                None
            }
            _ => self.operation(id),
        };
        if *ty == Ty::Never {
            self.current.clear();
        }
        held
    }

    fn block(&mut self, block: &'a Block, span: Span) -> Held {
        self.scoped(&block.locals, span, |this| {
            block.statements.iter().for_each(|statement| this.statement(statement));
            block.tail.and_then(|tail| this.value(tail))
        })
    }

    fn statement(&mut self, statement: &'a Statement) {
        match *statement {
            Statement::Expr(id) => _ = self.value(id),
            Statement::Let { ref pattern, initialiser: None, .. } => {
                pattern.variable().inspect(|local| self.demand_written(pattern, self.regions(local.0 as usize)));
                for local in pattern.variables() {
                    self.act(&self.local(local), Verb::Declare, None, None, self.body[local].span);
                }
            }
            Statement::Let { ref pattern, initialiser: Some(value), ref temporaries } => {
                self.scoped(temporaries, self.body[value].span, |this| match pattern.variable() {
                    Some(local) => {
                        let held = this.value(value);
                        this.demand_written(pattern, this.regions(local.0 as usize));
                        this.initialise(local, held, pattern.span);
                    }
                    None => {
                        let place = this.place(value, Mutability::when(pattern.borrows_mutably()));
                        this.demand_written(pattern, place.regions);
                        this.bind(pattern, &place);
                    }
                });
            }
        }
    }

    fn match_arms(&mut self, scrutinee: ExprId, arms: &'a [Arm], ty: &Ty) -> Held {
        let span = self.body[scrutinee].span;
        let place = self.place(scrutinee, Mutability::when(arms.iter().any(|arm| arm.pattern.borrows_mutably())));
        let mut tested = Vec::new();
        arms.iter().for_each(|arm| self.tested_places(&arm.pattern, &place, &mut tested));
        tested.iter().for_each(|part| _ = self.act(part, Verb::Read, None, None, span));
        let mut join = Join { ends: Ends::new(), result: self.holder(ty) };
        for arm in arms {
            let mut next = self.current.clone();
            let value = self.scoped(&arm.pattern.variables(), self.body[arm.body].span, |this| {
                if let Some(guard) = arm.guard {
                    next.extend(this.guard(&arm.pattern, guard, &place, &tested, span));
                }
                this.bind(&arm.pattern, &place);
                this.value(arm.body)
            });
            self.arrive(&mut join, value, &self.body[arm.body].ty, span);
            self.go_on(Join { ends: next, result: None });
        }
        self.go_on(join)
    }

    /// A guard may change neither what the patterns test nor its arm's variables. Gives where it fails.
    fn guard(
        &mut self,
        pattern: &'a Pattern,
        guard: ExprId,
        place: &Place<'a>,
        tested: &[Place<'a>],
        span: Span,
    ) -> Ends {
        let watched: Vec<_> = tested.iter().map(|part| self.borrow(part, Mutability::Shared, span).0).collect();
        let bound = self.borrow_bound_places(pattern, place);
        let outer = self.guarded.len();
        self.guarded.extend(pattern.variables().into_iter().map(|local| local.0 as usize));
        self.bind(pattern, place);
        let (holds, fails) = self.condition(guard);
        self.guarded.truncate(outer);
        self.current = holds;
        self.consume(watched.into_iter().chain(bound), None, span);
        fails
    }

    /// Borrows what a pattern binds by value.
    fn borrow_bound_places(&mut self, pattern: &'a Pattern, place: &Place<'a>) -> Vec<Var> {
        match &pattern.kind {
            PatternKind::Bind { by_reference: None, .. } => {
                vec![self.borrow(place, Mutability::Shared, pattern.span).0]
            }
            PatternKind::Deref(inner) => self.borrow_bound_places(inner, &place.deref()),
            PatternKind::Parts(parts) => {
                parts.iter().flat_map(|part| self.borrow_bound_places(&part.1, &place.matched_by(part))).collect()
            }
            _ => Vec::new(),
        }
    }

    fn tested_places(&self, pattern: &'a Pattern, place: &Place<'a>, tested: &mut Vec<Place<'a>>) {
        match &pattern.kind {
            PatternKind::Range { .. } | PatternKind::Text(_) if tested.iter().all(|other| other.path != place.path) => {
                tested.push(place.clone())
            }
            PatternKind::Bind { inner: Some(inner), .. } => self.tested_places(inner, place, tested),
            PatternKind::Deref(inner) => self.tested_places(inner, &place.deref(), tested),
            PatternKind::Parts(parts) => {
                parts.iter().for_each(|part| self.tested_places(&part.1, &place.matched_by(part), tested))
            }
            PatternKind::Or(all) => all.iter().for_each(|alternative| self.tested_places(alternative, place, tested)),
            _ => {}
        }
    }
}
