//! Computes the elements of a map where they are used, so that no array has to hold them.
//!
//! ```text
//! t = map(a, b) { f }; reduce(t, c) { g }   ==>   reduce(a, b, c) { f; g }
//! ```
//!
//! The inputs of the map take its place among the operands, so the first input, which gives the length, stays first.

use lathe_ir::{Builder, Mapping, Op};
use lathe_passes::rewrite::{Matched, Pattern, Refusal, Rewriter, apply_patterns};
use lathe_passes::{PassContext, Remark};

use crate::dialect::{Map, Reduce};

pub fn run(function: Op, context: &mut PassContext) {
    apply_patterns(function, &[Pattern { name: "fuse", rewrite: fuse_input }], context)
}

fn fuse_input<'ir>(user: Op<'ir>, rewriter: &mut Rewriter<'_, 'ir>) -> Result<(), Refusal> {
    (user.is::<Map>() || user.is::<Reduce>()).matched()?;
    let operands = user.operands();
    let inputs = operands.iter().enumerate().skip(usize::from(user.is::<Reduce>()));
    let maps = inputs.filter_map(|(at, input)| Some((at, input.op()?.cast::<Map>()?)));
    let verdicts = maps.map(|(at, map)| can_fuse(map, user).map(|()| (at, map)));
    let (at, map) = verdicts.reduce(Result::or).matched()??;

    let (body, source, mut mapping) = (user.region(0).entry(), map.body().entry(), Mapping::default());
    for (offset, argument) in source.arguments().into_iter().enumerate() {
        mapping.map(argument, body.insert_argument(at + 1 + offset, argument.ty()));
    }
    let b = Builder::at_start(body);
    for op in source.ops().into_iter().filter(|op| !op.is_terminator()) {
        b.copy(op, &mut mapping);
    }
    body.argument(at).replace_uses(mapping.get(source.terminator().operand(0)));
    body.retain_arguments(&Vec::from_iter((0..body.argument_count()).map(|position| position != at)));
    user.set_operands(&[&operands[..at], &map.inputs(), &operands[at + 1..]].concat());
    rewriter.remark(Remark::applied(map.op(), "fuse", "its elements are computed where they are used"));
    rewriter.erase(map.op());
    Ok(())
}

fn can_fuse<'ir>(map: Map<'ir>, user: Op<'ir>) -> Result<(), Refusal> {
    if map.output().uses().len() > 1 || map.block() != user.block() {
        return Err(Refusal::because("an input would be computed more than once"));
    }
    if !map.effects().is_pure() {
        return Err(Refusal::because("computing an input has effects, whose order must stay"));
    }
    Ok(())
}
