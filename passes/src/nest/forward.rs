//! Hands an element that one trip stores and the next loads over in a register, so that no trip waits for memory.
//!
//! LLVM does so only where it can tell all stores of the loop apart, which it cannot among the rows of a nested vector.

use std::rc::Rc;

use lathe_dialects::Arith;
use lathe_dialects::loops::{For, If};
use lathe_dialects::mem::{Load, Row};
use lathe_ir::{Builder, Mapping, Op, Value};

use super::access::{Access, Nest};
use super::body::{Variance, copy_all, element, is_innermost, is_plain_nest, is_tangled, slice};
use super::promote::carry_more;
use crate::PassContext;
use crate::analysis::flow::Flow;
use crate::rewrite::{Matched, Refusal};
use crate::simplify::edit::dissolve;
use crate::structured::fork;

const MOST_ELEMENTS: usize = 4;

pub fn rewrite<'ir>(counted: For<'ir>, _: &mut PassContext) -> Result<String, Refusal> {
    let has_rows = counted.op().walk().into_iter().any(|op| op.is::<Row>());
    (has_rows && is_innermost(counted) && is_plain_nest(counted) && is_tangled(counted)).matched()?;
    let flow = Flow::of_nest(counted.op());
    let mut pairs = find(&mut Nest::new(&flow).matched()?, counted);
    (1..=MOST_ELEMENTS).contains(&pairs.len()).matched()?;
    // A pair under a condition that no trip changes gets a copy of the loop without that condition.
    if let Some(branch) = pairs.iter().find_map(|it| it.0.parent()?.cast::<If>()) {
        fork(counted.op(), Builder::before(counted.op()).freeze(branch.condition()));
        dissolve(branch.op(), branch.then_block());
        pairs.retain(|it| it.0.block() == counted.body());
    }
    hand_over(counted, &pairs);
    Ok("an element that the next trip reads again stays in a register".to_owned())
}

/// Each load, with the store of the trip before whose value it gets.
fn find<'ir>(nest: &mut Nest<'_, 'ir>, counted: For<'ir>) -> Vec<(Op<'ir>, Op<'ir>)> {
    let (accesses, variance) = (nest.accesses(counted), Variance::new(counted));
    let is_certain = |op: Op<'ir>| {
        let branch = op.parent().and_then(Op::cast::<If>).filter(|it| it.op().block() == counted.body());
        op.block() == counted.body()
            || branch.is_some_and(|it| it.then_block() == op.block() && !it.condition().is_inside(counted.op()))
    };
    let mut pairs = Vec::new();
    for load in accesses.iter().filter(|it| !it.writes && is_certain(it.op) && !variance.has(it.anchor)) {
        let Some(stride) = nest.stride(load, counted, &variance).filter(|&it| it != 0) else { continue };
        let distance = |store: &Access<'ir>| {
            load.distance_to(store).filter(|_| load.offset.needs.is_empty() && store.offset.needs.is_empty())
        };
        let stores: Vec<&Rc<Access>> = accesses.iter().filter(|it| it.writes).collect();
        let source =
            stores.iter().rfind(|it| distance(it) == Some(stride)).filter(|it| it.op.block() == load.op.block());
        let is_harmless = |store: &&Rc<Access<'ir>>| match distance(store) {
            Some(distance) => distance != 0 || store.position > load.position,
            None => nest.stay_apart(counted, store, load),
        };
        let is_ready = slice(&[load.op.result(0)], counted.op())
            .is_some_and(|ops| ops.iter().filter(|it| it.is::<Load>()).count() == 1);
        if let Some(source) = source.filter(|_| is_ready && stores.iter().all(is_harmless)) {
            pairs.push((load.op, source.op));
        }
    }
    pairs
}

fn hand_over<'ir>(counted: For<'ir>, pairs: &[(Op<'ir>, Op<'ir>)]) {
    let loaded: Vec<Value> = pairs.iter().map(|it| it.0.result(0)).collect();
    let ops = slice(&loaded, counted.op()).expect("the loads were chosen for having a slice");
    let mut first = Mapping::default();
    first.map_all(&counted.body().arguments(), &[vec![counted.from()], counted.inits()].concat());
    let count = counted.inits().len();
    let new = carry_more(counted, |b| {
        copy_all(b, &ops, &mut first);
        first.get_all(&loaded)
    });
    let end = new.body().terminator();
    end.set_operands(&[end.operands(), pairs.iter().map(|it| element(it.1)).collect()].concat());
    pairs.iter().zip(&new.carried()[count..]).for_each(|(pair, &carried)| pair.0.replace(&[carried]));
}
