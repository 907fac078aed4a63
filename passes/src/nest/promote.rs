//! Keeps an element that every trip of a loop updates in a register, and stores it once.
//!
//! Finding such elements and rewriting their loop are two steps with a mark on the accesses between them. So what is
//! found for a scalar loop also serves its jammed and vectorised copies.

use lathe_dialects::Arith;
use lathe_dialects::hints::Hint;
use lathe_dialects::loops::{For, If, Yield};
use lathe_dialects::mem::{Load, Store};
use lathe_ir::{Builder, Mapping, Op, Value};

use super::access::Nest;
use super::body::{Variance, address, copy_all, element, is_plain_nest, is_same_element, slice};
use crate::PassContext;
use crate::analysis::flow::Flow;
use crate::rewrite::{Matched, Refusal, replace_all};

const MARK: &str = "lathe.held";

pub fn rewrite(counted: For, _: &mut PassContext) -> Result<String, Refusal> {
    (!fixed_stores(counted).is_empty() && is_plain_nest(counted)).matched()?;
    let flow = Flow::of_nest(counted.op());
    let held = find(&mut Nest::new(&flow).matched()?, counted);
    (!held.is_empty()).matched()?;
    held.into_iter().for_each(mark);
    Ok("an element that it updates stays in a register".to_owned())
}

pub fn mark(op: Op) {
    op.set_attr(MARK, op.ir().unit_attr())
}

/// Gives the copy of an access the mark of the original.
pub fn copy_mark(from: Op, to: Op) {
    from.attr(MARK).into_iter().for_each(|_| mark(to))
}

/// The stores in a loop's own block that go to the same element in every trip.
fn fixed_stores(counted: For<'_>) -> Vec<Op<'_>> {
    let mut stores: Vec<_> = counted.body().ops().into_iter().filter(|op| op.is::<Store>()).collect();
    if !stores.is_empty() {
        let variance = Variance::new(counted);
        let is_computed = |ops: Vec<Op>| !ops.iter().any(|op| op.is::<Load>());
        stores.retain(|&op| {
            address(op).is_some_and(|it| !variance.has_any(&it) && slice(&it, counted.op()).is_some_and(is_computed))
        });
    }
    stores
}

/// The accesses of a loop to elements that it reaches in no other way.
pub fn find<'ir>(nest: &mut Nest<'_, 'ir>, counted: For<'ir>) -> Vec<Op<'ir>> {
    let (accesses, mut held) = (nest.accesses(counted), Vec::new());
    for store in fixed_stores(counted) {
        let (own, others): (Vec<_>, Vec<_>) =
            accesses.iter().partition(|it| it.op.block() == counted.body() && is_same_element(it.op, store));
        if !held.contains(&store)
            && !own.is_empty()
            && others.into_iter().all(|other| nest.stay_apart(counted, own[0], other))
        {
            held.extend(own.iter().map(|it| it.op));
        }
    }
    held
}

/// Rewrites every loop with marked accesses.
pub fn promote_marked(root: Op) {
    for counted in root.walk().into_iter().rev().filter_map(|op| op.cast::<For>()).collect::<Vec<_>>() {
        let mut groups: Vec<Vec<Op>> = Vec::new();
        for op in counted.body().ops().into_iter().filter(|op| op.attr(MARK).is_some()) {
            op.remove_attr(MARK);
            match groups.iter_mut().find(|group| is_same_element(group[0], op)) {
                Some(group) => group.push(op),
                None => groups.push(vec![op]),
            }
        }
        // Each copy of an element's accesses has one store last. If they are not seen to be alike, none is touched.
        let is_whole = |group: &Vec<Op>| group.last().is_some_and(|op| op.is::<Store>()) && group[0].is::<Load>();
        if !groups.is_empty() && groups.iter().all(is_whole) {
            promote(counted, &groups);
        }
    }
}

fn promote<'ir>(counted: For<'ir>, groups: &[Vec<Op<'ir>>]) {
    let addresses: Vec<_> = groups.iter().filter_map(|group| address(group[0])).collect();
    let Some(address_ops) = slice(addresses.as_flattened(), counted.op()) else { return };
    let (count, mut outside) = (counted.inits().len(), Mapping::default());
    let new = carry_more(counted, |b| {
        copy_all(b, &address_ops, &mut outside);
        let load = |(group, &[base, index]): (&Vec<Op<'ir>>, &[Value<'ir>; 2])| {
            Load::element(b, outside.get(base), outside.get(index), element(group[0]).ty())
        };
        groups.iter().zip(&addresses).map(load).collect()
    });
    let (end, behind) = (new.body().terminator(), Builder::before(new.op().block().terminator()));
    for (group, at) in groups.iter().zip(count..) {
        let (first, mut current) = (new.inits()[at].op().expect("it was loaded"), new.carried()[at]);
        for &access in group {
            if access.is::<Store>() {
                current = element(access);
                access.erase();
            } else {
                access.replace(&[current]);
            }
        }
        end.set_operands(&[end.operands(), vec![current]].concat());
        Store::build(behind, new.op().result(at), first.operand(0), first.operand(1));
    }
}

/// Replaces a loop by one that also carries the values that `firsts` makes. Those ops run only if the loop has a trip,
/// so they may touch what its first trip does. The caller adds the next values to the terminator.
pub fn carry_more<'ir>(counted: For<'ir>, firsts: impl FnOnce(Builder<'ir>) -> Vec<Value<'ir>>) -> For<'ir> {
    let (op, b) = (counted.op(), Builder::before(counted.op()));
    let runs = If::create(b, b.compare(counted.test(), counted.from(), counted.to()), &op.result_types());
    Yield::build(Builder::at_end(runs.else_block()), &counted.inits());
    let b = Builder::at_end(runs.then_block());
    let inits = [counted.inits(), firsts(b)].concat();
    let new = For::create(b, counted.from(), counted.test(), counted.to(), counted.step(), &inits);
    Hint::copy_all(op, new.op());
    counted.body().ops().into_iter().for_each(|it| it.move_to_end(new.body()));
    replace_all(&counted.body().arguments(), &new.body().arguments());
    Yield::build(b, &new.op().results()[..op.result_count()]);
    op.replace(&runs.op().results());
    new
}
