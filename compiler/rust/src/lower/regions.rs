//! The ops of the `loop` dialect, with the variables that they carry.
//!
//! The results of each op are its value, if it has one, and then the scalars of its carried variables.

use lathe_dialects::loops::{self, Destination, For, If, Once, Unreachable, While, types_of};
use lathe_dialects::{Arith, Predicate};
use lathe_ir::{Block, Builder, Op, Type, Value};

use super::variables::Var;
use super::{Diverged, Flow, Lowering, Values, known};
use crate::body::Label;

/// An open loop or block.
pub struct Target<'ir> {
    label: Option<Label>,
    op: Op<'ir>,
    carried: Vec<Var>,
    /// The number of variables that are in scope around it.
    depth: usize,
    is_left: bool,
}

/// Names an open loop or block.
#[derive(Clone, Copy)]
pub struct Level(usize);

/// The values of a `loop.for`'s counter.
#[derive(Clone, Copy)]
pub struct Counter<'ir> {
    pub from: Value<'ir>,
    pub test: Predicate,
    pub to: Value<'ir>,
    pub step: Value<'ir>,
}

impl<'ir> Counter<'ir> {
    /// `0..count`.
    pub fn up_to(b: Builder<'ir>, count: Value<'ir>) -> Self {
        Self { from: b.int(count.ty(), 0), test: Predicate::Ult, to: count, step: b.int(count.ty(), 1) }
    }
}

impl<'ir> Lowering<'_, 'ir> {
    /// Fills a block, and tells whether its end is reached.
    fn region(
        &mut self,
        block: Block<'ir>,
        to: Destination<'ir>,
        carried: &[Var],
        lower: impl FnOnce(&mut Self) -> Flow<Values<'ir>>,
    ) -> bool {
        let (outer, checkpoint) = (self.b, self.variables.checkpoint());
        self.b = Builder::at_end(block);
        let outcome = self.scoped(lower);
        if let Ok(values) = &outcome {
            loops::exit_to(self.b, to, &[values, &self.variables.gather(carried)[..]].concat());
        }
        self.variables.roll_back(checkpoint);
        self.b = outer;
        outcome.is_ok()
    }

    fn result_types(&self, types: &[Type<'ir>], carried: &[Var]) -> Vec<Type<'ir>> {
        [types, &types_of(&self.variables.gather(carried))].concat()
    }

    /// Goes on behind `op`, whose value has `count` scalars.
    fn resume(&mut self, op: Op<'ir>, count: usize, carried: &[Var], is_reached: bool) -> Flow<Values<'ir>> {
        if !is_reached {
            return Err(self.unreachable());
        }
        let results = op.results();
        self.variables.scatter(carried, &results[count..]);
        Ok(results[..count].into())
    }

    pub(super) fn unreachable(&mut self) -> Diverged {
        Unreachable::build(self.b);
        Diverged
    }

    pub(super) fn branch(
        &mut self,
        condition: Value<'ir>,
        types: &[Type<'ir>],
        carried: &[Var],
        then: impl FnOnce(&mut Self) -> Flow<Values<'ir>>,
        otherwise: impl FnOnce(&mut Self) -> Flow<Values<'ir>>,
    ) -> Flow<Values<'ir>> {
        match known(condition) {
            Some(0) => return self.scoped(otherwise),
            Some(_) => return self.scoped(then),
            None => {}
        }
        let op = If::create(self.b, condition, &self.result_types(types, carried));
        let after = Destination::After(op.op());
        let is_reached = self.region(op.then_block(), after, carried, then);
        let is_reached = is_reached | self.region(op.else_block(), after, carried, otherwise);
        self.resume(op.op(), types.len(), carried, is_reached)
    }

    /// `if condition { then }`.
    pub(super) fn when(
        &mut self,
        condition: Value<'ir>,
        carried: &[Var],
        then: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let nothing = |_: &mut Self| Ok(Values::new());
        self.branch(condition, &[], carried, |this| then(this).map(|()| Values::new()), nothing).map(drop)
    }

    /// Goes on if the condition holds, and otherwise does what does not come back.
    pub(super) fn unless(&mut self, condition: Value<'ir>, leave: impl FnOnce(&mut Self) -> Diverged) -> Flow {
        self.branch(condition, &[], &[], |_| Ok(Values::new()), |this| Err(leave(this))).map(drop)
    }

    /// Fills the body of a loop or block. Tells whether its end is reached, and whether it is left by a jump.
    fn level(
        &mut self,
        to: Destination<'ir>,
        label: Option<Label>,
        carried: &[Var],
        lower: impl FnOnce(&mut Self, Level) -> Flow<Values<'ir>>,
    ) -> (bool, bool) {
        let (Destination::After(op) | Destination::NextTrip(op) | Destination::Caller(op)) = to;
        let (level, depth) = (Level(self.targets.len()), self.variables.depth());
        self.targets.push(Target { label, op, carried: carried.to_vec(), depth, is_left: false });
        let is_reached = self.region(op.region(0).entry(), to, carried, |this| lower(this, level));
        (is_reached, self.targets.pop().is_some_and(|target| target.is_left))
    }

    /// A block that can be left early.
    pub(super) fn once(
        &mut self,
        label: Option<Label>,
        types: &[Type<'ir>],
        carried: &[Var],
        lower: impl FnOnce(&mut Self, Level) -> Flow<Values<'ir>>,
    ) -> Flow<Values<'ir>> {
        let op = Once::create(self.b, &self.result_types(types, carried)).op();
        let (is_reached, is_left) = self.level(Destination::After(op), label, carried, lower);
        self.resume(op, types.len(), carried, is_reached || is_left)
    }

    /// A loop that runs until it is left.
    pub(super) fn forever(
        &mut self,
        label: Option<Label>,
        types: &[Type<'ir>],
        carried: &[Var],
        lower: impl FnOnce(&mut Self, Level) -> Flow,
    ) -> Flow<Values<'ir>> {
        let op = While::create(self.b, &self.variables.gather(carried), &self.result_types(types, carried));
        let (_, is_left) = self.level(Destination::NextTrip(op.op()), label, carried, |this, level| {
            this.variables.scatter(carried, &op.body().arguments());
            lower(this, level).map(|()| Values::new())
        });
        self.resume(op.op(), types.len(), carried, is_left)
    }

    pub(super) fn counted(
        &mut self,
        label: Option<Label>,
        Counter { from, test, to, step }: Counter<'ir>,
        carried: &[Var],
        lower: impl FnOnce(&mut Self, Level, Value<'ir>) -> Flow,
    ) {
        let op = For::create(self.b, from, test, to, step, &self.variables.gather(carried));
        self.level(Destination::NextTrip(op.op()), label, carried, |this, level| {
            this.variables.scatter(carried, &op.carried());
            lower(this, level, op.counter()).map(|()| Values::new())
        });
        self.variables.scatter(carried, &op.results());
    }

    /// Does something that changes no variable for each index below `count`.
    pub(super) fn for_each_index(&mut self, count: Value<'ir>, lower: impl FnOnce(&mut Self, Value<'ir>)) {
        self.counted(None, Counter::up_to(self.b, count), &[], |this, _, index| {
            lower(this, index);
            Ok(())
        });
    }

    pub(super) fn level_of(&self, label: Label) -> Level {
        Level(self.targets.iter().rposition(|target| target.label == Some(label)).expect("a label is in scope"))
    }

    /// `break`.
    pub(super) fn leave(&mut self, level: Level, values: &[Value<'ir>]) -> Diverged {
        self.targets[level.0].is_left = true;
        self.jump(level, Destination::After, values)
    }

    /// `continue`.
    pub(super) fn next_trip(&mut self, level: Level) -> Diverged {
        self.jump(level, Destination::NextTrip, &[])
    }

    fn jump(&mut self, level: Level, to: fn(Op<'ir>) -> Destination<'ir>, values: &[Value<'ir>]) -> Diverged {
        self.drop_down_to(self.targets[level.0].depth);
        let Target { op, carried, .. } = &self.targets[level.0];
        loops::exit_to(self.b, to(*op), &[values, &self.variables.gather(carried)].concat());
        Diverged
    }
}
