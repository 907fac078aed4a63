//! Bufferizes tensors, one function at a time.
//!
//! Upstream's analysis of function boundaries needs the whole program, so the boundaries get a fixed rule first: a
//! tensor is passed as a memref in the default layout, which the callee only reads, and is returned as a fresh one.
//! Nothing frees these buffers.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use lathe_dialects::func;
use lathe_ir::{Builder, Message, Module, NewOp, Op, Type, Value};
use rustc_hash::FxHashMap;

use super::refusal;

const PASSES: &str = "convert-elementwise-to-linalg,convert-tensor-to-linalg,\
    one-shot-bufferize{allow-return-allocs-from-loops unknown-type-conversion=identity-layout-map},canonicalize";

/// Leaves `module` without tensors.
pub fn bufferize(module: &mut Module) -> Result<(), Vec<Message>> {
    for op in module.op().walk() {
        let done = match op.name() {
            "func.func" => convert_signature(op),
            "func.call" | "func.return" => convert_transfer(op),
            _ => Some(()),
        };
        done.ok_or_else(|| refusal(op, "has a tensor that no memref can hold"))?;
    }
    module.run_upstream(PASSES)?;
    name_constants_by_value(module);
    Ok(())
}

fn buffer_type(ty: Type<'_>) -> Option<Type<'_>> {
    if ty.is_tensor() { ty.ir().parse_type(&ty.to_string().replacen("tensor", "memref", 1)).ok() } else { Some(ty) }
}

fn convert_signature(function: Op) -> Option<()> {
    let (ir, (inputs, results)) = (function.ir(), func::signature(function));
    let inputs = inputs.into_iter().map(buffer_type).collect::<Option<Vec<_>>>()?;
    let results = results.into_iter().map(buffer_type).collect::<Option<Vec<_>>>()?;
    function.set_attr("function_type", ir.type_attr(ir.function_type(&inputs, &results)));
    let Some(entry) = function.region(0).first() else { return Some(()) };
    entry.arguments().into_iter().try_for_each(|it| receive(Builder::at_start(entry), it, &["restrict"]))
}

fn convert_transfer(op: Op) -> Option<()> {
    let (b, ir) = (Builder::before(op), op.ir());
    for (at, mut tensor) in op.operands().into_iter().enumerate().filter(|(_, it)| it.ty().is_tensor()) {
        if op.is_terminator() && tensor.ty().shape().is_some() {
            let (results, attrs) = (&[tensor.ty()], &[("operandSegmentSizes", ir.i32_array_attr(&[0, 1, 0]))]);
            tensor = b
                .create(NewOp { operands: &[tensor], results, attrs, ..NewOp::named("bufferization.alloc_tensor") })
                .result(0);
        }
        let (results, attrs) = (&[buffer_type(tensor.ty())?], &[("read_only", ir.unit_attr())]);
        op.set_operand(
            at,
            b.create(NewOp { operands: &[tensor], results, attrs, ..NewOp::named("bufferization.to_buffer") })
                .result(0),
        );
    }
    op.results().into_iter().try_for_each(|it| receive(Builder::after(op), it, &["restrict", "writable"]))
}

/// Makes `value` a memref if it is a tensor, and gives its users a tensor with these marks.
fn receive<'ir>(b: Builder<'ir>, value: Value<'ir>, marks: &[&str]) -> Option<()> {
    if value.ty().is_tensor() {
        let attrs: Vec<_> = marks.iter().map(|&mark| (mark, b.ir().unit_attr())).collect();
        let (operands, results) = (&[value], &[value.ty()]);
        let tensor = b.create(NewOp { operands, results, attrs: &attrs, ..NewOp::named("bufferization.to_tensor") });
        value.replace_uses_where(tensor.result(0), |user| user != tensor);
        value.set_type(buffer_type(value.ty())?);
    }
    Some(())
}

/// Upstream numbers the globals that it makes, so those of two functions would clash when their modules are joined.
fn name_constants_by_value(module: &Module) {
    let (ir, mut names) = (module.ir(), FxHashMap::default());
    for op in module.body().ops().into_iter().filter(|op| op.name() == "memref.global") {
        if let Some(old) = op.symbol().filter(|name| name.starts_with("__constant_")) {
            let value = op.attr("initial_value").map(|it| it.to_string());
            let name = format!("{old}.{:x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(value));
            op.set_attr("sym_name", ir.string_attr(&name));
            names.insert(ir.symbol_attr(old), ir.symbol_attr(&name));
        }
    }
    for op in module.op().walk().into_iter().filter(|op| op.name() == "memref.get_global") {
        op.attr("name").and_then(|old| names.get(&old)).into_iter().for_each(|&new| op.set_attr("name", new));
    }
}
