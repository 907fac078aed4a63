//! The `loop` dialect: structured control flow with loop-carried values and exits that leave several levels.
//!
//! Exits declare no effects, so an op that holds one is never removed or moved as if it had none.

use lathe_ir::kit::*;
use lathe_ir::{Block, Builder, Op, Type, Value, op};

use crate::Predicate;

/// The dialect.
pub static DIALECT: Dialect = Dialect {
    name: "loop",
    doc: "Structured control flow with loop-carried values and exits that leave several levels.",
    ops: &[
        For::DEFINITION,
        While::DEFINITION,
        Once::DEFINITION,
        If::DEFINITION,
        Yield::DEFINITION,
        Break::DEFINITION,
        Continue::DEFINITION,
        Return::DEFINITION,
        Unreachable::DEFINITION,
    ],
    types: &[],
};

op! {
    /// A counted loop. The counter starts at `from`, and the body runs while it compares with `to` as `test` says.
    /// It rises for `ult`, `ule`, `slt` and `sle`, and falls for `ugt`, `uge`, `sgt` and `sge`, by the unsigned amount
    /// `step`, which must not be 0. It never wraps: the loop ends if its next value would leave the type.
    /// The results are the carried values after the last trip.
    pub struct For = "loop.for" {
        operands: { from: Integer, to: Integer, step: Integer, inits: Variadic<Any> },
        results: { carried_out = Variadic<Any> },
        attributes: { test: Predicate },
        regions: [body_region],
        traits: [
            RecursiveEffects,
            SingleBlock(Yield::NAME),
            SameType(&["from", "to", "step"]),
            SameType(&["inits", "carried_out"]),
        ],
        interfaces: [Verify],
        syntax: "bind($body_region, $from) $test $to `step` $step `:` type($from) (`carry` `(` bind($body_region, $inits) `)`)? $body_region",
    }
}

op! {
    /// Repeats its body, with the carried values as arguments, until an exit leaves it. A `loop.break` gives the results.
    pub struct While = "loop.while" {
        operands: { inits: Variadic<Any> },
        results: { outputs: Variadic<Any> },
        regions: [body_region],
        traits: [SingleBlock(Yield::NAME)],
        interfaces: [Verify],
        syntax: "(`carry` `(` bind($body_region, $inits) `)`)? (`->` type($outputs))? $body_region",
    }
}

op! {
    /// Runs its body once. A `loop.yield` at its end, or a `loop.break` from anywhere inside, gives the results.
    pub struct Once = "loop.block" {
        results: { outputs: Variadic<Any> },
        regions: [body_region],
        traits: [RecursiveEffects, SingleBlock(Yield::NAME)],
        interfaces: [Verify],
        syntax: "(`->` type($outputs))? $body_region",
    }
}

op! {
    /// Runs one of two regions, whose `loop.yield` gives the results.
    pub struct If = "loop.if" {
        operands: { condition: Bool },
        results: { outputs: Variadic<Any> },
        regions: [then_region, else_region],
        traits: [RecursiveEffects, SingleBlock(Yield::NAME)],
        interfaces: [Verify],
        syntax: "$condition (`->` type($outputs))? $then_region (`else` $else_region)?",
    }
}

op! {
    /// Ends a region. In a loop it gives the carried values of the next trip, and elsewhere the op's results.
    pub struct Yield = "loop.yield" {
        operands: { values: Variadic<Any> },
        traits: [Terminator, Pure],
        interfaces: [Verify],
        syntax: "($values `:` type($values))?",
    }
}

op! {
    /// Leaves an enclosing `loop.for`, `loop.while` or `loop.block`, and gives its results. Level 0 is the innermost.
    pub struct Break = "loop.break" {
        operands: { values: Variadic<Any> },
        attributes: { level: Number },
        traits: [Terminator],
        interfaces: [Verify],
        syntax: "$level ($values `:` type($values))?",
    }
}

op! {
    /// Starts the next trip of an enclosing loop, with new carried values. Levels count as for `loop.break`.
    pub struct Continue = "loop.continue" {
        operands: { values: Variadic<Any> },
        attributes: { level: Number },
        traits: [Terminator],
        interfaces: [Verify],
        syntax: "$level ($values `:` type($values))?",
    }
}

op! {
    /// Returns from the function, from inside any depth of `loop` ops.
    pub struct Return = "loop.return" {
        operands: { values: Variadic<Any> },
        traits: [Terminator],
        interfaces: [Verify],
        syntax: "($values `:` type($values))?",
    }
}

op! {
    /// Ends a block whose end is never reached, as after a call that does not return.
    pub struct Unreachable = "loop.unreachable" {
        traits: [Terminator],
        syntax: "",
    }
}

/// The type of each value.
pub fn types_of<'ir>(values: &[Value<'ir>]) -> Vec<Type<'ir>> {
    values.iter().map(|value| value.ty()).collect()
}

impl<'ir> For<'ir> {
    /// Creates the loop with an empty body, which has the counter and the carried values as arguments.
    pub fn create(
        b: Builder<'ir>,
        from: Value<'ir>,
        test: Predicate,
        to: Value<'ir>,
        step: Value<'ir>,
        inits: &[Value<'ir>],
    ) -> Self {
        let op = Self::build(b, from, to, step, inits, test);
        op.body_region().add_block(&types_of(&[&[from], inits].concat()));
        op
    }

    /// The body.
    pub fn body(self) -> Block<'ir> {
        self.body_region().entry()
    }

    /// The counter.
    pub fn counter(self) -> Value<'ir> {
        self.body().argument(0)
    }

    /// The carried values, as the body sees them.
    pub fn carried(self) -> Vec<Value<'ir>> {
        self.body().arguments().split_off(1)
    }
}

impl<'ir> While<'ir> {
    /// Creates the loop with an empty body, which has the carried values as arguments.
    pub fn create(b: Builder<'ir>, inits: &[Value<'ir>], results: &[Type<'ir>]) -> Self {
        let op = Self::build(b, inits, results);
        op.body_region().add_block(&types_of(inits));
        op
    }

    /// The body.
    pub fn body(self) -> Block<'ir> {
        self.body_region().entry()
    }
}

impl<'ir> Once<'ir> {
    /// Creates the op with an empty body.
    pub fn create(b: Builder<'ir>, results: &[Type<'ir>]) -> Self {
        let op = Self::build(b, results);
        op.body_region().add_block(&[]);
        op
    }

    /// The body.
    pub fn body(self) -> Block<'ir> {
        self.body_region().entry()
    }
}

impl<'ir> If<'ir> {
    /// Creates the op with two empty blocks.
    pub fn create(b: Builder<'ir>, condition: Value<'ir>, results: &[Type<'ir>]) -> Self {
        let op = Self::build(b, condition, results);
        for region in op.regions() {
            region.add_block(&[]);
        }
        op
    }

    /// What runs if the condition holds.
    pub fn then_block(self) -> Block<'ir> {
        self.then_region().entry()
    }

    /// What the two sides give as the result at `position`, unless one of them leaves.
    pub fn yielded(self, position: usize) -> Option<[Value<'ir>; 2]> {
        let ends = [self.then_block(), self.else_block()].map(Block::terminator);
        ends.iter().all(|end| end.is::<Yield>()).then(|| ends.map(|end| end.operand(position)))
    }

    /// What runs if it does not.
    pub fn else_block(self) -> Block<'ir> {
        self.else_region().entry()
    }
}

/// Whether `op` is a `loop.for` or `loop.while`.
pub fn is_loop(op: Op) -> bool {
    op.is::<For>() || op.is::<While>()
}

/// Whether `op` counts as a level for `loop.break` and `loop.continue`.
pub fn is_level(op: Op) -> bool {
    is_loop(op) || op.is::<Once>()
}

/// Whether `op` is one of the dialect's ops with regions, which are all that an exit may cross.
pub fn is_structured(op: Op) -> bool {
    is_level(op) || op.is::<If>()
}

/// Where a terminator of this dialect goes, with its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination<'ir> {
    /// Behind this op. The operands are its results.
    After(Op<'ir>),
    /// To the next trip of this loop. The operands are its carried values.
    NextTrip(Op<'ir>),
    /// Out of this function.
    Caller(Op<'ir>),
}

/// Where a `loop.yield`, `loop.break`, `loop.continue` or `loop.return` goes, if it has a target.
pub fn destination(terminator: Op<'_>) -> Option<Destination<'_>> {
    let level = |level: u64| {
        let crossed = terminator.ancestors().take_while(|&op| is_structured(op));
        crossed.filter(|&op| is_level(op)).nth(usize::try_from(level).ok()?)
    };
    if terminator.is::<Yield>() {
        let parent = terminator.parent().filter(|&op| is_structured(op))?;
        Some(if is_loop(parent) { Destination::NextTrip(parent) } else { Destination::After(parent) })
    } else if let Some(exit) = terminator.cast::<Break>() {
        level(exit.level()).map(Destination::After)
    } else if let Some(exit) = terminator.cast::<Continue>() {
        level(exit.level()).filter(|&op| is_loop(op)).map(Destination::NextTrip)
    } else if terminator.is::<Return>() {
        terminator
            .ancestors()
            .find(|&op| !is_structured(op))
            .filter(|op| op.name() == "func.func")
            .map(Destination::Caller)
    } else {
        None
    }
}

/// Ends the builder's block with the terminator that goes to `to`: the inverse of [`destination`].
pub fn exit_to<'ir>(b: Builder<'ir>, to: Destination<'ir>, values: &[Value<'ir>]) -> Op<'ir> {
    let parent = b.block().parent();
    let holders = || std::iter::once(parent).chain(parent.ancestors());
    let level = |target| holders().take_while(|&op| op != target).filter(|&op| is_level(op)).count() as u64;
    match to {
        Destination::After(op) if op == parent && !is_loop(op) => Yield::build(b, values).op(),
        Destination::NextTrip(op) if op == parent => Yield::build(b, values).op(),
        Destination::After(op) => Break::build(b, values, level(op)).op(),
        Destination::NextTrip(op) => Continue::build(b, values, level(op)).op(),
        Destination::Caller(op) if op == parent => crate::func::ret(b, values),
        Destination::Caller(_) => Return::build(b, values).op(),
    }
}

/// The first values of what a `loop.for` or `loop.while` carries.
pub fn inits(loop_op: Op<'_>) -> Vec<Value<'_>> {
    loop_op.operands().split_off(if loop_op.is::<For>() { 3 } else { 0 })
}

fn expect_types(found: &[Value], wanted: &[Type], what: &str) -> Result<(), String> {
    let show = |types: &[Type]| types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ");
    let found = types_of(found);
    if found == wanted { Ok(()) } else { Err(format!("{what} ({}), but needs ({})", show(&found), show(wanted))) }
}

fn verify_regions(op: Op, arguments: &[Value]) -> Result<(), String> {
    op.regions().into_iter().map(|region| region.entry()).try_for_each(|block| {
        expect_types(&block.arguments(), &types_of(arguments), "has a region with the arguments")?;
        match block.last() {
            Some(last) if last.is::<Unreachable>() || destination(last).is_some() => Ok(()),
            _ => Err("must end each region with a terminator of the `loop` dialect".to_owned()),
        }
    })
}

fn verify_exit(op: Op, without_target: &str) -> Result<(), String> {
    let wanted = match destination(op).ok_or(without_target)? {
        Destination::After(target) => target.result_types(),
        Destination::NextTrip(target) => types_of(&inits(target)),
        Destination::Caller(function) => crate::func::signature(function).1,
    };
    expect_types(&op.operands(), &wanted, "passes")
}

impl<'ir> Verify<'ir> for For<'ir> {
    fn verify(&self) -> Result<(), String> {
        if self.test().sign().is_none() {
            return Err("needs an ordered test, not `eq` or `ne`".to_owned());
        }
        verify_regions(self.op(), &[vec![self.from()], self.inits()].concat())
    }
}

macro_rules! verifiers {
    ($($name:ident => |$op:ident| $rule:expr;)*) => {$(
        impl<'ir> Verify<'ir> for $name<'ir> {
            fn verify(&self) -> Result<(), String> {
                let $op = self.op();
                $rule
            }
        }
    )*};
}

verifiers! {
    While => |op| verify_regions(op, &op.operands());
    Once => |op| verify_regions(op, &[]);
    If => |op| verify_regions(op, &[]);
    Yield => |op| verify_exit(op, "must end a region of a `loop` op");
    Break => |op| verify_exit(op, "has no enclosing loop or block at its level");
    Continue => |op| verify_exit(op, "has no enclosing loop at its level");
    Return => |op| verify_exit(op, "must be in a `func.func`, inside `loop` ops only");
}
