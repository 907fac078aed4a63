//! Calls, operators, iterator chains and closures: how references pass through them.

use rustc_hash::FxHashMap;

use super::build::{Builder, Ends, Held};
use super::graph::{Action, Loan, Point, PointId, Var, Verb};
use crate::body::{Expr, ExprId, ExprKind, Label, Pattern};
use crate::builtin::{Adapter, Builtin, Consumer, Number, Slice, Source};
use crate::syntax::Span;
use crate::types::{Mutability, Ty};

/// The label of the loop in which a closure's body runs, which no `break` can name.
const NO_LABEL: Label = Label(u32::MAX);

impl<'a> Builder<'a> {
    /// Evaluates arguments, which are all needed at the call.
    pub fn call(&mut self, arguments: &[ExprId], result: Held, span: Span) -> Vec<Held> {
        let mut reserved = Vec::new();
        let evaluate = |&argument: &ExprId| match self.body[argument].kind {
            ExprKind::Borrow { mutability, place, is_two_phase: true } => {
                let place = self.place(place, mutability);
                let (reference, point) = self.borrow(&place, mutability, self.body[argument].span);
                reserved.push(point);
                Some(reference)
            }
            _ => self.value(argument),
        };
        let held: Vec<_> = arguments.iter().map(evaluate).collect();
        reserved.into_iter().for_each(|point| self.activate(point, span));
        self.consume(held.iter().flatten().copied(), result, span);
        held
    }

    pub fn activate(&mut self, reserved: Option<PointId>, span: Span) {
        let next = self.graph.points.len();
        if let Some(Action { path, verb: Verb::Borrow(loan) }) =
            reserved.and_then(|id| self.graph.points[id].action.as_mut())
        {
            loan.activation = Some(next);
            let action = Some(Action { path: path.clone(), verb: Verb::Activate });
            self.push(Point { action, span, ..Point::default() });
        }
    }

    /// Anything that takes the values of its operands.
    pub fn operation(&mut self, id: ExprId) -> Held {
        let body = self.body;
        let Expr { kind, ty, span } = &body[id];
        if let ExprKind::Builtin { function: Builtin::Consumer(consumer), ref arguments, .. } = *kind {
            return self.consumer(consumer, arguments, ty, *span);
        }
        let mut operands = smallvec::SmallVec::<[ExprId; 4]>::new();
        kind.for_each_child(|operand| operands.push(operand));
        let result = self.holder(ty);
        let held = self.call(&operands, result, *span);
        let regions: Vec<_> = held.iter().map(|held| held.map(|held| self.regions(held))).collect();
        let (first, into) = (regions.first().copied().flatten(), result.map(|result| self.regions(result)));
        if let ExprKind::Call(signature, arguments) = kind {
            for ((first, parameter), &argument) in regions.iter().zip(&signature.parameters).zip(arguments) {
                first.inspect(|&first| self.demand(first, &parameter.lifetimes, body[argument].span));
            }
        }
        let mut flow = |from: Option<usize>, to: Option<usize>, ty: &Ty, cause| {
            from.zip(to).into_iter().for_each(|(from, to)| self.flow(from, to, ty, cause));
        };
        let behind = |region: Option<usize>| region.map(|region| region + 1);
        match *kind {
            ExprKind::Tuple(_) => {
                let mut field = into;
                for (&from, ty) in regions.iter().zip(ty.parts()) {
                    flow(from, field, ty, None);
                    field = field.map(|field| field + ty.reference_count());
                }
            }
            ExprKind::List(_) | ExprKind::Repeat { .. } => {
                regions.iter().for_each(|&from| flow(from, into, &ty.parts()[0], None))
            }
            ExprKind::Builtin { function, .. } => match (function, body[operands[0]].ty.parts()) {
                (Builtin::Number(Number::Min | Number::Max | Number::Clamp) | Builtin::BlackBox, _) => {
                    regions.iter().for_each(|&from| flow(from, into, ty, None));
                }
                (Builtin::Clone, _) => flow(behind(first), into, ty, None),
                (Builtin::Swap, [target]) => {
                    flow(behind(first), behind(regions[1]), target, Some(*span));
                    flow(behind(regions[1]), behind(first), target, Some(*span));
                }
                (Builtin::Slice(Slice::Fill), [slice]) => flow(regions[1], behind(first), slice, Some(*span)),
                (Builtin::Slice(Slice::CopyFrom), [slice]) => {
                    flow(behind(regions[1]), behind(first), slice, Some(*span))
                }
                (Builtin::Slice(Slice::SplitAt), _) => {
                    let half = &ty.parts()[0];
                    [0, half.reference_count()]
                        .into_iter()
                        .for_each(|at| flow(first, into.map(|into| into + at), half, None));
                }
                _ => {}
            },
            _ => {}
        }
        result
    }

    /// Evaluates a chain. Gives a holder that stands for all its items, and adds to `kept` all that the chain holds on to.
    fn chain(&mut self, id: ExprId, kept: &mut Vec<Var>) -> Held {
        let Expr { kind, ty, span } = &self.body[id];
        let (ExprKind::Builtin { function, arguments, .. }, [item]) = (kind, ty.parts()) else { return self.value(id) };
        let items = self.holder(item);
        match *function {
            Builtin::Source(source) => {
                let held = self.call(arguments, items, *span)[0];
                self.pass(held, items, item);
                kept.extend(held.filter(|_| source == Source::Owned));
            }
            Builtin::Adapter(adapter) => {
                let (inner, inner_ty) = (self.chain(arguments[0], kept), &self.body[arguments[0]].ty.parts()[0]);
                self.consume([], items, *span);
                match (adapter, inner.zip(items)) {
                    (Adapter::Map, _) => self.closure(arguments[1], &[inner], items, kept),
                    (Adapter::Copied, Some((inner, items))) => {
                        self.flow(self.regions(inner) + 1, self.regions(items), item, None)
                    }
                    (Adapter::Copied, None) => {}
                    _ => self.pass(inner, items, inner_ty),
                }
                match adapter {
                    Adapter::Filter => self.closure(arguments[1], &[], inner, kept),
                    Adapter::StepBy | Adapter::Skip | Adapter::Take => _ = self.value(arguments[1]),
                    Adapter::Zip if let Some((other, items)) = self.chain(arguments[1], kept).zip(items) => {
                        self.flow(
                            self.regions(other),
                            self.regions(items) + inner_ty.reference_count(),
                            &item.parts()[1],
                            None,
                        );
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        kept.extend(items);
        items
    }

    /// A fresh holder with one of the values that `all` stands for.
    fn one_of(&mut self, all: Held, ty: &Ty, span: Span) -> Held {
        let one = self.holder(ty);
        self.pass(all, one, ty);
        self.consume(all, one, span)
    }

    /// Checks the body where the closure is written, as a loop that may not run at all, and then borrows what the body
    /// uses from outside. Without `arguments` it is that of `filter`, and takes a reference to one of `results`.
    fn closure(&mut self, id: ExprId, arguments: &[Held], results: Held, kept: &mut Vec<Var>) {
        let Expr { kind: ExprKind::Closure { parameters, body, copies }, span, .. } = &self.body[id] else { return };
        for &(copy, value) in copies {
            let held = self.value(value);
            self.initialise(copy, held, *span);
        }
        let (first, depth) = (self.graph.points.len(), self.depth);
        self.level(NO_LABEL, true, &Ty::Never, |this| {
            let skipped = this.current.clone();
            this.scoped(&parameters.iter().flat_map(Pattern::variables).collect::<Vec<_>>(), *span, |this| {
                for (pattern, &all) in parameters.iter().zip(arguments) {
                    let argument = this.one_of(all, &pattern.ty, pattern.span);
                    this.bind_value(pattern, argument);
                }
                if let ([], [pattern @ Pattern { ty: Ty::Ref(_, item), .. }]) = (arguments, &parameters[..]) {
                    let one = this.one_of(results, item, pattern.span);
                    let argument = this.borrow_briefly(one, item, pattern.span);
                    this.bind_value(pattern, argument);
                }
                let result = this.value(*body);
                this.pass(result, results, &this.body[*body].ty);
                this.consume(result, None, *span);
            });
            (None, skipped)
        });
        self.capture(first, depth, *span, kept);
    }

    /// Borrows the variables from `depth` outwards that the points from `first` on act on.
    fn capture(&mut self, first: PointId, depth: usize, span: Span, kept: &mut Vec<Var>) {
        let (mut captures, mut positions) = (Vec::new(), FxHashMap::default());
        let actions = self.graph.points[first..].iter().filter_map(|point| point.action.as_ref());
        let own: Vec<_> = actions
            .clone()
            .filter(|action| matches!(action.verb, Verb::Bind | Verb::Declare))
            .map(|action| action.path.var)
            .collect();
        for Action { path, verb } in actions {
            let is_outer = self.graph.variables[path.var].depth <= depth && !own.contains(&path.var);
            let Some(local) = path.local(self.body).filter(|_| is_outer) else { continue };
            let place = self.captured(local, path);
            let position = *positions.entry(place.path.clone()).or_insert(captures.len());
            if position == captures.len() {
                captures.push((place, Mutability::Shared));
            }
            if matches!(verb, Verb::Assign | Verb::Borrow(Loan { mutability: Mutability::Mutable, .. })) {
                captures[position].1 = Mutability::Mutable;
            }
        }
        kept.extend(captures.iter().map(|(place, mutability)| self.lend(place, *mutability, true, span).0));
    }

    pub fn for_loop(&mut self, label: Label, pattern: &'a Pattern, iterator: ExprId, body: ExprId) -> Held {
        let (mut kept, span) = (Vec::new(), self.body[iterator].span);
        let items = self.chain(iterator, &mut kept);
        self.level(label, true, &Ty::Never, |this| {
            this.consume(kept, None, span);
            let finished: Ends = this.current.clone();
            this.scoped(&pattern.variables(), this.body[body].span, |this| {
                let item = this.one_of(items, &pattern.ty, span);
                this.bind_value(pattern, item);
                this.value(body)
            });
            (None, finished)
        })
    }

    fn consumer(&mut self, consumer: Consumer, arguments: &[ExprId], ty: &Ty, span: Span) -> Held {
        let mut kept = Vec::new();
        let items = self.chain(arguments[0], &mut kept);
        let total = (consumer == Consumer::Fold).then(|| self.value(arguments[1])).flatten();
        match consumer {
            Consumer::Fold => self.closure(arguments[2], &[total, items], total, &mut kept),
            Consumer::Any | Consumer::All => self.closure(arguments[1], &[items], None, &mut kept),
            Consumer::Sum | Consumer::Product | Consumer::Count => {}
        }
        self.consume(kept, None, span);
        self.one_of(total, ty, span)
    }
}
