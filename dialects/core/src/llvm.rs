//! Builders for the ops of the LLVM dialect that have no counterpart in Lathe's own.

use lathe_ir::{Builder, NewOp, Op, Type, Value};

/// The member of a struct at `position`, which has the type `ty`.
pub fn extract<'ir>(b: Builder<'ir>, whole: Value<'ir>, position: &[i64], ty: Type<'ir>) -> Value<'ir> {
    let attrs = &[("position", b.ir().i64_array_attr(position))];
    b.create(NewOp { operands: &[whole], results: &[ty], attrs, ..NewOp::named("llvm.extractvalue") }).result(0)
}

/// A struct with the member at `position` replaced.
pub fn insert<'ir>(b: Builder<'ir>, whole: Value<'ir>, position: &[i64], member: Value<'ir>) -> Value<'ir> {
    let (results, attrs) = (&[whole.ty()], &[("position", b.ir().i64_array_attr(position))]);
    b.create(NewOp { operands: &[whole, member], results, attrs, ..NewOp::named("llvm.insertvalue") }).result(0)
}

/// Room for `count` values of type `element`, which lasts until the function returns.
pub fn alloca<'ir>(b: Builder<'ir>, count: Value<'ir>, element: Type<'ir>, align: u64) -> Value<'ir> {
    let ir = b.ir();
    let attrs = &[("elem_type", ir.type_attr(element)), ("alignment", ir.int_attr(ir.int_type(64), align as i64))];
    b.create(NewOp { operands: &[count], results: &[ir.pointer_type()], attrs, ..NewOp::named("llvm.alloca") })
        .result(0)
}

/// The address of a global or a function.
pub fn address_of<'ir>(b: Builder<'ir>, name: &str) -> Value<'ir> {
    let (results, attrs) = (&[b.ir().pointer_type()], &[("global_name", b.ir().symbol_attr(name))]);
    b.create(NewOp { results, attrs, ..NewOp::named("llvm.mlir.addressof") }).result(0)
}

/// Makes an `llvm.mlir.global` of type `ty` start as zeros.
pub fn start_as_zeros<'ir>(global: Op<'ir>, ty: Type<'ir>) {
    let b = Builder::at_end(global.region(0).add_block(&[]));
    b.create(NewOp { operands: &[b.value("llvm.mlir.zero", &[], ty)], ..NewOp::named("llvm.return") });
}
