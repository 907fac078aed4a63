//! Turns each `memref.global` of scalars into an `llvm.mlir.global` of nested arrays.

use lathe_ir::{Block, Builder, NewOp, Op};

use super::integers;

/// Lowers the globals of the module whose body this is.
pub fn lower_globals(body: Block) {
    body.ops().into_iter().filter(|op| op.name() == "memref.global").for_each(lower_global);
}

fn lower_global(op: Op) {
    let (b, ir) = (Builder::before(op), op.ir());
    let memref = op.attr("type").and_then(|ty| ty.as_type()).expect("a global has a type");
    let shape: Vec<_> = memref.shape().into_iter().flatten().flatten().collect();
    let element = integers::raised(memref.element()).to_string();
    let ty = ir.fixed_type(&shape.iter().rfold(element, |inner, size| format!("!llvm.array<{size} x {inner}>")));
    let is_private = op.attr("sym_visibility").and_then(|it| it.as_str()).is_some_and(|it| it != "public");
    let initial = op.attr("initial_value");
    let linkage = if is_private && initial.is_some() { "private" } else { "external" };
    let mut attrs =
        vec![("global_type", ir.type_attr(ty)), ("linkage", ir.fixed_attr(&format!("#llvm.linkage<{linkage}>")))];
    attrs.extend(["sym_name", "alignment", "constant"].into_iter().filter_map(|name| Some((name, op.attr(name)?))));
    let value = initial.filter(|&it| it != ir.unit_attr() && !shape.contains(&0));
    attrs.extend(value.map(|it| ("value", if shape.is_empty() { it.as_splat().unwrap_or(it) } else { it })));
    let global = b.create(NewOp { attrs: &attrs, regions: 1, ..NewOp::named("llvm.mlir.global") });
    if initial.is_some() && value.is_none() {
        lathe_dialects::llvm::start_as_zeros(global, ty);
    }
    op.erase();
}
