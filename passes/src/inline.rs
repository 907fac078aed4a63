//! Replaces calls by the bodies of the functions that they call.
//!
//! Which functions are worth it is decided before: this pass inlines all that have a body in the module, except those
//! that are recursive or marked `lathe.inline = "never"`. A body that returns early goes into a `loop.block`, and its
//! returns become breaks.

use lathe_dialects::func;
use lathe_dialects::loops::{self, Destination, Once, Return};
use lathe_ir::{Builder, Mapping, Message, Module, Op};
use rustc_hash::FxHashMap;

use crate::PassContext;

/// A function stops growing at this many ops, since a chain of calls can double it at each link.
const MOST_OPS: usize = 500_000;

/// Inlines the calls of `module`, callees first.
pub fn inline(module: &mut Module, _: &mut PassContext) -> Result<(), Vec<Message>> {
    let is_structured = |op: &Op| op.name() == "func.func" && func::is_definition(*op);
    let functions: Vec<_> = module.body().ops().into_iter().filter(is_structured).collect();
    let by_name = functions.iter().filter_map(|&function| Some((function.symbol()?, function))).collect();
    let mut inliner = Inliner { by_name, states: FxHashMap::default(), path: Vec::new() };
    functions.into_iter().for_each(|function| inliner.visit(function));
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// Its callees are being visited.
    Open,
    /// It stays a call.
    Kept,
    /// It is finished, and has this many ops.
    Inlinable(usize),
}

struct Inliner<'ir> {
    by_name: FxHashMap<&'ir str, Op<'ir>>,
    states: FxHashMap<Op<'ir>, State>,
    /// The open functions, each a caller of the next.
    path: Vec<Op<'ir>>,
}

impl<'ir> Inliner<'ir> {
    fn visit(&mut self, function: Op<'ir>) {
        if self.states.contains_key(&function) {
            let cycle = self.path.iter().skip_while(|&&caller| caller != function);
            self.states.extend(cycle.map(|&member| (member, State::Kept)));
            return;
        }
        self.states.insert(function, State::Open);
        self.path.push(function);
        let ops = function.walk();
        let mut size = ops.len();
        for call in ops.into_iter().filter(|op| op.name() == "func.call") {
            let Some(&callee) = func::callee(call).and_then(|name| self.by_name.get(name)) else { continue };
            self.visit(callee);
            if let State::Inlinable(added) = self.states[&callee]
                && size + added <= MOST_OPS
            {
                inline_call(call, callee);
                size += added;
            }
        }
        self.path.pop();
        let is_inlinable = self.states[&function] == State::Open && can_be_inlined(function);
        self.states.insert(function, if is_inlinable { State::Inlinable(size) } else { State::Kept });
    }
}

fn can_be_inlined(function: Op) -> bool {
    // These slots last until the function returns, so in a caller's loop they would pile up.
    let grows_the_frame = |op: &Op| matches!(op.name(), "llvm.alloca" | "memref.alloca");
    // The call makes a copy of what such a parameter points to.
    let is_copied = |at| {
        ["llvm.byval", "llvm.inalloca", "llvm.preallocated"].iter().any(|it| func::parameter_has(function, at, it))
    };
    function.attr("lathe.inline").and_then(|wish| wish.as_str()) != Some("never")
        && function.attr("no_inline").is_none()
        && function.region(0).entry().next().is_none()
        && !(0..function.region(0).entry().argument_count()).any(is_copied)
        && !function.walk().iter().any(grows_the_frame)
}

fn inline_call<'ir>(call: Op<'ir>, callee: Op<'ir>) {
    let (body, mut mapping) = (callee.region(0).entry(), Mapping::default());
    mapping.map_all(&body.arguments(), &call.operands());
    let (ops, end) = (body.ops(), body.terminator());
    let is_return = |op: &Op| op.is::<Return>() || op.name() == "func.return";
    if is_return(&end) && callee.walk().into_iter().filter(is_return).count() == 1 {
        ops[..ops.len() - 1].iter().for_each(|&op| _ = Builder::before(call).copy(op, &mut mapping));
        return call.replace(&mapping.get_all(&end.operands()));
    }
    let block = Once::create(Builder::before(call), &call.result_types());
    ops.into_iter().for_each(|op| _ = Builder::at_end(block.body()).copy(op, &mut mapping));
    for exit in block.walk().into_iter().filter(is_return) {
        loops::exit_to(Builder::before(exit), Destination::After(block.op()), &exit.operands());
        exit.erase();
    }
    call.replace(&block.results());
}
