//! Writes out the first trip of a loop over a table that treats it apart, as in `if j == 0 { .. } else { .. }`.
//! The rest of the loop then has one rule for all its cells.

use lathe_dialects::interfaces::{IntOp, constant_int, int_op};
use lathe_dialects::loops::{For, If, Yield};
use lathe_dialects::{Arith, BinaryOp, Predicate};
use lathe_ir::{Builder, Mapping, Op};

use super::body::{constant_step, constant_trips, is_plain_nest, is_tangled};
use crate::PassContext;
use crate::rewrite::{Matched, Refusal};
use crate::simplify::edit::body_ops;

const MOST_OPS: usize = 120;

pub fn rewrite<'ir>(counted: For<'ir>, _: &mut PassContext) -> Result<String, Refusal> {
    let (op, from, counter) = (counted.op(), counted.from(), counted.counter());
    let first =
        constant_int(from).filter(|first| (0..100).contains(first) && from.ty().int_bits() >= Some(8)).matched()?;
    let later_truth = |test: Op<'ir>| match int_op(*test.results().first()?)? {
        IntOp::Compare(predicate, a, b) if a == counter && constant_int(b) == Some(first) => match predicate {
            Predicate::Eq | Predicate::Ule | Predicate::Sle => Some((test, false)),
            Predicate::Ne | Predicate::Ugt | Predicate::Sgt => Some((test, true)),
            _ => None,
        }
        .filter(|_| predicate.sign().is_none_or(|sign| Some(sign) == counted.test().sign())),
        _ => None,
    };
    let tests: Vec<_> = counter.users().into_iter().filter_map(later_truth).collect();
    (!tests.is_empty()
        && counted.test().is_less()
        && constant_step(counted) == Some(1)
        && constant_trips(counted).is_none())
    .matched()?;
    (op.walk().len() <= MOST_OPS && is_plain_nest(counted) && is_tangled(counted)).matched()?;

    let b = Builder::before(op);
    let is_sure = first == 0 && counted.test() == Predicate::Ule;
    let runs = If::create(
        b,
        if is_sure { b.bool(true) } else { b.compare(counted.test(), from, counted.to()) },
        &op.result_types(),
    );
    let (inside, mut mapping) = (Builder::at_end(runs.then_block()), Mapping::default());
    mapping.map_all(&counted.body().arguments(), &[vec![from], counted.inits()].concat());
    body_ops(counted.body()).into_iter().for_each(|it| _ = inside.copy(it, &mut mapping));
    Yield::build(inside, &mapping.get_all(&counted.body().terminator().operands()));
    Yield::build(Builder::at_end(runs.else_block()), &counted.inits());
    op.set_operands(
        &[vec![b.binary_with(BinaryOp::Add, from, 1), counted.to(), counted.step()], runs.op().results()].concat(),
    );
    tests.into_iter().for_each(|(test, truth)| test.replace(&[Builder::before(test).bool(truth)]));
    Ok("its first trip is written out, and the others no longer test for it".to_owned())
}
