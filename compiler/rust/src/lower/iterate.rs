//! Running an iterator chain: one loop over its indexed part, and in its body a *stage* for each adapter after that.

use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::Value;
use smallvec::smallvec;

use super::chain::{Chain, Link, Precision, Range};
use super::regions::{Counter, Level};
use super::variables::Var;
use super::{Flow, Lowering, Values, exact, known, sign_of};
use crate::body::{self, ExprId, Label, Pattern};
use crate::builtin::Consumer;
use crate::types::{Int, Ty};

/// An indexed chain, and the stages that its items pass through.
struct Pipeline<'c, 'ir> {
    head: &'c Chain<'ir>,
    stages: Vec<Stage<'c, 'ir>>,
}

enum Stage<'c, 'ir> {
    Map(Option<ExprId>, &'c Ty),
    Filter(ExprId, &'c Ty),
    /// With the next number.
    Enumerate(Var),
    /// `skip` and `step_by`: drops `left` items, and after each one that passes drops `gap` more.
    Drop {
        left: Var,
        gap: Value<'ir>,
        item: &'c Ty,
    },
    /// With the number of items that may still pass.
    Take(Var),
    Zip(Supply<'c, 'ir>),
}

/// A chain that gives one item at a time.
struct Supply<'c, 'ir> {
    pipeline: Pipeline<'c, 'ir>,
    position: Var,
    len: Option<Value<'ir>>,
    item: &'c Ty,
}

/// The loop that runs a chain.
#[derive(Clone, Copy)]
struct Trip<'v> {
    level: Level,
    carried: &'v [Var],
}

type Sink<'s, 'a, 'ir> = &'s dyn Fn(&mut Lowering<'a, 'ir>, Level, Values<'ir>) -> Flow;

impl<'a, 'ir> Lowering<'a, 'ir> {
    pub(super) fn for_loop(&mut self, label: Label, pattern: &Pattern, iterator: ExprId, body: ExprId) -> Flow {
        let mut parts = vec![body];
        let chain = self.chain(iterator, Precision::RandomAccess, &mut parts)?;
        self.run(&chain, Some(label), self.carried_by(parts), &|this, _, item| {
            this.bind_value(pattern, item);
            this.value(body).map(drop)
        })
    }

    pub(super) fn consume(
        &mut self,
        consumer: Consumer,
        arguments: &[ExprId],
        ty: &Ty,
        site: u32,
    ) -> Flow<Values<'ir>> {
        let (mut closures, last) = (Vec::new(), arguments[arguments.len() - 1]);
        let is_folded = !matches!(consumer, Consumer::Any | Consumer::All);
        let needed = if is_folded { Precision::TrustedLength } else { Precision::RandomAccess };
        let chain = self.chain(arguments[0], needed, &mut closures)?;
        let number = |this: &Self, value: f64| match ty {
            Ty::Float(_) => this.b.float(this.types(ty)[0], value),
            _ => this.b.int(this.types(ty)[0], value as i64),
        };
        let start = match consumer {
            Consumer::Fold => self.value(arguments[1])?,
            // Adding to a negative zero changes no float.
            Consumer::Sum | Consumer::Count | Consumer::Any => smallvec![number(self, -0.0)],
            Consumer::Product | Consumer::All => smallvec![number(self, 1.0)],
        };
        if arguments.len() > 1 {
            self.capture(last, &mut closures)?;
        }
        self.scoped(|this| {
            let (mut carried, total) = (this.carried_by(closures), this.variable(ty, start));
            carried.extend(this.variables.is_in_registers(total).then_some(total));
            let total = this.variables.place(total);
            this.run(&chain, None, carried, &|this, level, item| {
                let so_far = this.take(&total, ty);
                let next = match consumer {
                    Consumer::Sum => smallvec![this.binary(body::BinaryOp::Add, ty, so_far[0], item[0], site)],
                    Consumer::Product => smallvec![this.binary(body::BinaryOp::Mul, ty, so_far[0], item[0], site)],
                    Consumer::Fold => this.apply(last, [so_far, item])?,
                    Consumer::Count => {
                        this.drop_value(&chain.item, &item);
                        smallvec![this.b.binary_with(BinaryOp::Add, so_far[0], 1)]
                    }
                    Consumer::Any | Consumer::All => {
                        let (holds, is_any) = (this.apply(last, [item])?[0], consumer == Consumer::Any);
                        return this.unless(if is_any { this.b.not(holds) } else { holds }, |this| {
                            this.write(&total, ty, &[this.b.bool(is_any)]);
                            this.leave(level, &[])
                        });
                    }
                };
                this.write(&total, ty, &next);
                Ok(())
            })?;
            Ok(this.take(&total, ty))
        })
    }

    /// Gives each item of a chain to `sink`.
    fn run(
        &mut self,
        chain: &Chain<'ir>,
        label: Option<Label>,
        mut carried: Vec<Var>,
        sink: Sink<'_, 'a, 'ir>,
    ) -> Flow {
        self.scoped(|this| {
            let Pipeline { head, stages } = this.pipeline(chain, &mut carried);
            let trip = |this: &mut Self, level, carried: &[Var], item: &dyn Fn(&mut Self) -> Flow<Values<'ir>>| {
                this.stop_if_taken(&stages, level)?;
                item(this).and_then(|item| this.feed(&stages, item, Trip { level, carried }, sink))
            };
            let Some(walk) = this.walk(head) else {
                let position = this.counter_variable(this.integer(head.traits.counter, 0), &mut carried);
                let next = |this: &mut Self| {
                    let position = this.advance(position, BinaryOp::Add);
                    this.item_at(head, position)
                };
                return this.forever(label, &[], &carried, |this, level| trip(this, level, &carried, &next)).map(drop);
            };
            this.counted(label, walk.counter, &carried, |this, level, counter| {
                trip(this, level, &carried, &|this| this.walked_item(&walk, counter))
            });
            Ok(())
        })
    }

    fn counter_variable(&mut self, start: Value<'ir>, carried: &mut Vec<Var>) -> Var {
        let var = self.variable(&Ty::Int(Int::fixed(false, start.ty().int_bits().unwrap_or(0))), smallvec![start]);
        carried.push(var);
        var
    }

    /// Adds or subtracts 1, and gives the value from before.
    fn advance(&mut self, counter: Var, op: BinaryOp) -> Value<'ir> {
        let before = self.variables.registers(counter)[0];
        self.variables.set(counter, smallvec![self.b.binary_with(op, before, 1)]);
        before
    }

    /// Splits a chain, and declares the variables of its stages.
    fn pipeline<'c>(&mut self, chain: &'c Chain<'ir>, carried: &mut Vec<Var>) -> Pipeline<'c, 'ir> {
        let (b, item) = (self.b, &chain.item);
        let (inner, stage) = match &chain.link {
            // Even an indexed `map` is a stage, which leaves a range as the loop's own counter.
            Link::Map(inner, closure) => (inner, Stage::Map(*closure, item)),
            Link::Filter(inner, closure) => (inner, Stage::Filter(*closure, item)),
            _ if chain.traits.is_indexed => return Pipeline { head: chain, stages: Vec::new() },
            Link::Enumerate(inner) => (inner, Stage::Enumerate(self.counter_variable(b.size(0), carried))),
            Link::Take(inner, count) => (inner, Stage::Take(self.counter_variable(*count, carried))),
            Link::Skip(inner, count) => {
                (inner, Stage::Drop { left: self.counter_variable(*count, carried), gap: b.int(count.ty(), 0), item })
            }
            Link::StepBy(inner, step) => {
                let left = self.counter_variable(b.int(step.ty(), 0), carried);
                (inner, Stage::Drop { left, gap: b.binary_with(BinaryOp::Sub, *step, 1), item })
            }
            Link::Zip(inner, other, _) => {
                let pipeline = self.pipeline(other, carried);
                let position = self.counter_variable(self.integer(pipeline.head.traits.counter, 0), carried);
                (inner, Stage::Zip(Supply { len: self.length(pipeline.head), pipeline, position, item: &other.item }))
            }
            _ => unreachable!("sources are indexed, and `rev` stands on what is"),
        };
        let mut pipeline = self.pipeline(inner, carried);
        pipeline.stages.push(stage);
        pipeline
    }

    /// A `take` that is done asks for no further item.
    fn stop_if_taken(&mut self, stages: &[Stage<'_, 'ir>], level: Level) -> Flow {
        stages.iter().try_for_each(|stage| {
            let Stage::Take(left) = stage else { return Ok(()) };
            let wants_more = self.b.compare_with(Predicate::Ne, self.variables.registers(*left)[0], 0);
            self.unless(wants_more, |this| this.leave(level, &[]))
        })
    }

    fn feed(&mut self, stages: &[Stage<'_, 'ir>], item: Values<'ir>, trip: Trip<'_>, sink: Sink<'_, 'a, 'ir>) -> Flow {
        let Some((stage, rest)) = stages.split_first() else { return self.scoped(|this| sink(this, trip.level, item)) };
        let pass_if = |this: &mut Self, passes, ty: &Ty| {
            let pass = |this: &mut Self| this.feed(rest, item.clone(), trip, sink).map(|()| Values::new());
            let discard = |this: &mut Self| {
                this.drop_value(ty, &item);
                Ok(Values::new())
            };
            this.branch(passes, &[], trip.carried, pass, discard).map(drop)
        };
        let item = match *stage {
            Stage::Map(closure, result) => self.mapped(closure, item, result)?,
            Stage::Filter(closure, ty) => {
                return self.apply(closure, [item.clone()]).and_then(|passes| pass_if(self, passes[0], ty));
            }
            Stage::Enumerate(next) => [self.advance(next, BinaryOp::Add)].into_iter().chain(item).collect(),
            Stage::Drop { left, gap, item } => {
                let passes = self.b.compare_with(Predicate::Eq, self.advance(left, BinaryOp::Sub), 0);
                self.variables.set(left, smallvec![self.b.select(passes, gap, self.variables.registers(left)[0])]);
                return pass_if(self, passes, item);
            }
            Stage::Take(left) => {
                self.advance(left, BinaryOp::Sub);
                item
            }
            Stage::Zip(ref supply) => item.into_iter().chain(self.pull(supply, trip)?).collect(),
        };
        self.feed(rest, item, trip, sink)
    }

    /// The next item of a supply. If there is none, the loop that asks ends.
    fn pull(&mut self, supply: &Supply<'_, 'ir>, trip: Trip<'_>) -> Flow<Values<'ir>> {
        let Pipeline { head, stages } = &supply.pipeline;
        self.forever(None, &self.types(supply.item), trip.carried, |this, search| {
            this.stop_if_taken(stages, trip.level)?;
            let position = this.advance(supply.position, BinaryOp::Add);
            if let Some(len) = supply.len {
                this.unless(this.b.compare(Predicate::Ult, position, len), |this| this.leave(trip.level, &[]))?;
            }
            let item = this.item_at(head, position)?;
            this.feed(stages, item, trip, &|this, _, item| Err(this.leave(search, &item)))
        })
    }

    /// The counter that a person would write for an indexed chain, unless that never ends.
    fn walk<'c>(&self, head: &'c Chain<'ir>) -> Option<Walk<'c, 'ir>> {
        let (chain, step) = match &head.link {
            Link::StepBy(inner, step) => (&**inner, *step),
            _ => (head, self.b.size(1)),
        };
        if let Link::Range(range) = chain.link
            && let Some(step) = self.range_step(range, step)
        {
            let Range { int, start, end, is_inclusive, is_reversed } = range;
            let (from, to) = if is_reversed { (end, start) } else { (start, end) };
            let counter =
                Counter { from, test: Predicate::ordered(sign_of(int), !is_reversed, !is_inclusive), to, step };
            return Some(Walk { counter, positions_in: None });
        }
        let wide = |value| self.resize(Sign::Unsigned, value, chain.traits.counter);
        let zero = || self.integer(chain.traits.counter, 0);
        let (inner, from, test, to) = match &chain.link {
            Link::Rev(inner, len) => (&**inner, *len, Predicate::Ugt, zero()),
            Link::Skip(inner, count) => (&**inner, wide(*count), Predicate::Ult, self.length(inner)?),
            _ => (chain, zero(), Predicate::Ult, self.length(chain)?),
        };
        Some(Walk { counter: Counter { from, test, to, step: wide(step) }, positions_in: Some(inner) })
    }

    /// A step in the type of a range's items, if one gives the same items.
    fn range_step(&self, range: Range<'ir>, step: Value<'ir>) -> Option<Value<'ir>> {
        let most = range.int.unsigned().max();
        let fits =
            step.ty().int_bits() <= Some(range.int.bits) || known(step).is_some_and(|step| i128::from(step) <= most);
        // No two items of a range without its end are as far apart as the greatest step.
        let limited = || self.b.binary_with(BinaryOp::Min(Sign::Unsigned), step, most as i64);
        let step = if fits { step } else { (!range.is_inclusive).then(limited)? };
        Some(self.resize(Sign::Unsigned, step, range.int))
    }

    fn walked_item(&mut self, walk: &Walk<'_, 'ir>, counter: Value<'ir>) -> Flow<Values<'ir>> {
        // A counter that falls from an end which is not included stands one above its item.
        let value = match walk.counter.test {
            test @ (Predicate::Ugt | Predicate::Sgt) => {
                exact(test.sign().unwrap_or(Sign::Unsigned), self.b.binary_with(BinaryOp::Sub, counter, 1))
            }
            _ => counter,
        };
        walk.positions_in.map_or(Ok(smallvec![value]), |chain| self.item_at(chain, value))
    }
}

struct Walk<'c, 'ir> {
    counter: Counter<'ir>,
    /// The chain whose positions the counter runs through, unless it runs through the items themselves.
    positions_in: Option<&'c Chain<'ir>>,
}
