//! Lowers a module to the LLVM dialect: Lathe's own ops here, and upstream's through upstream's conversions.

use lathe_dialects::func;
use lathe_dialects::interfaces::Lower;
use lathe_dialects::loops::{self, Unreachable};
use lathe_ir::{Block, Builder, Message, Module, NewOp, Op};

use super::annotations::{annotate_branch, annotate_loops, settle_annotations};
use super::guards::lower_guard;
use super::loop_to_cfg;
use super::memory::Memory;
use super::symbols::Symbols;
use crate::PassContext;

/// Upstream's dialects that convert to LLVM's by themselves, each with one of its ops, by which it is loaded.
const CONVERTIBLE: [(&str, &str); 5] =
    [("arith", "arith.addi"), ("cf", "cf.br"), ("func", "func.func"), ("math", "math.sqrt"), ("ub", "ub.poison")];

/// Lowers `module`. Refuses one with an op that has no lowering.
pub fn lower_to_llvm(module: &mut Module, context: &mut PassContext) -> Result<(), Vec<Message>> {
    let body = module.body();
    let (mut symbols, memory) = (Symbols::new(body), Memory::new(Builder::at_end(body)));
    for function in body.ops().into_iter().filter(|&op| func::is_definition(op)) {
        lower_foreign_ops(function);
        let region = function.region(0);
        if region.blocks().into_iter().flat_map(Block::ops).any(loops::is_structured) {
            loop_to_cfg(function, context);
        }
        annotate_loops(region);
        for op in region.blocks().into_iter().flat_map(|block| block.ops().into_iter().rev()) {
            if op.is::<Unreachable>() {
                Builder::before(op).create(NewOp::named("llvm.unreachable"));
                op.erase();
            } else if op.name().starts_with("mem.") || op.name() == "check.site" {
                memory.lower(op, region.entry(), &mut symbols);
            } else {
                lower_guard(op, &mut symbols);
            }
        }
        region.blocks().into_iter().filter_map(Block::last).for_each(annotate_branch);
    }

    // A function whose body is in another module keeps the linkage of that body, which no declaration may have.
    let is_defined_elsewhere = |op: &Op| op.attr("llvm.linkage").is_some_and(|it| !it.to_string().contains("extern"));
    let declarations = body.ops().into_iter().filter(|&op| !func::is_definition(op));
    declarations.filter(is_defined_elsewhere).for_each(|op| op.remove_attr("llvm.linkage"));

    let dialects: Vec<_> = CONVERTIBLE.iter().filter(|it| module.ir().context().knows(it.1)).map(|it| it.0).collect();
    module.run_upstream(&format!("convert-to-llvm{{filter-dialects={}}}", dialects.join(",")))?;
    settle_annotations(module.op());
    if first_foreign_op(module).is_some() {
        module.run_upstream("reconcile-unrealized-casts")?;
    }
    first_foreign_op(module).map_or(Ok(()), |op| Err(refusal(op, "cannot be lowered to LLVM")))
}

/// The error for an op that cannot be compiled.
pub(crate) fn refusal(op: Op, why: &str) -> Vec<Message> {
    vec![Message { place: op.location().place(), ..Message::error(format!("`{}` {why}", op.name())) }]
}

/// Lets the ops that can lower themselves do so, outermost first.
fn lower_foreign_ops(function: Op) {
    let mut lowered_any = true;
    while std::mem::take(&mut lowered_any) {
        for op in function.walk().into_iter().filter(|op| !op.is_erased()) {
            if let Some(lowering) = op.interface::<dyn Lower>() {
                let name = op.name();
                lowering.lower();
                assert!(op.is_erased(), "the lowering of `{name}` must replace it");
                lowered_any = true;
            }
        }
    }
}

/// The op that best shows why a module is not all in the LLVM dialect: a cast is only there for another's sake.
fn first_foreign_op(module: &Module) -> Option<Op<'_>> {
    let foreign = module.op().walk().into_iter().skip(1).filter(|op| !op.name().starts_with("llvm."));
    foreign.min_by_key(|op| op.name() == "builtin.unrealized_conversion_cast")
}
