//! Gives a function a copy for the calls in which its memrefs do not overlap.
//!
//! ```text
//! f(a, b) { nest }   ==>   f(a, b) { if a and b lie apart { return f.disjoint(a, b) }  nest }
//!                          f.disjoint(noalias a, noalias b) { nest }
//! ```
//!
//! Memrefs may alias, which forbids most reordering of a nest. The marks are true of the copy because the function
//! reaches memory only through its parameters and its own allocations, and only within their bounds.

use lathe_dialects::hints::Hint;
use lathe_dialects::loops::{If, Return, Yield};
use lathe_dialects::mem::element_stride;
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign, func};
use lathe_ir::{Builder, Mapping, NewOp, Op, Use, Value};

use super::operand_groups;
use crate::{PassContext, Remark};

/// The tests grow with the square of this.
const MOST_MEMREFS: usize = 16;

/// Versions `function` if it has a nest that works on several memref parameters.
pub fn version_disjoint_memrefs(function: Op, context: &mut PassContext) {
    let entry = function.region(0).entry();
    let memrefs: Vec<_> = entry.arguments().into_iter().filter(|it| it.ty().is_memref() && it.is_used()).collect();
    let is_plain = |memref: &Value| memref.ty().layout().is_some() && memref.ty().element().bits().is_some();
    if !(2..=MOST_MEMREFS).contains(&memrefs.len()) || !memrefs.iter().all(is_plain) {
        return;
    }
    let ops = function.walk().split_off(1);
    let is_written: Vec<_> = memrefs.iter().map(|&memref| !is_only_read(memref)).collect();
    let is_marked = |memref: &Value| func::parameter_has(function, memref.position(), "llvm.noalias");
    let Some(&nest) = ops.iter().find(|&&op| is_nest(op)) else { return };
    if !is_written.contains(&true) || memrefs.iter().all(is_marked) || !ops.iter().all(|&op| keeps_to_its_memrefs(op)) {
        return;
    }

    let (ir, name) = (function.ir(), format!("{}.disjoint", function.symbol().unwrap_or_default()));
    let copy = Builder::after(function).copy(function, &mut Mapping::default());
    for (attr, text) in [("sym_name", &*name), ("sym_visibility", "private"), ("lathe.inline", "never")] {
        copy.set_attr(attr, ir.string_attr(text));
    }
    let mut marks: Vec<&[&str]> = vec![&[]; entry.argument_count()];
    for (memref, &is_written) in memrefs.iter().zip(&is_written) {
        marks[memref.position()] = if is_written { &["llvm.noalias"] } else { &["llvm.noalias", "llvm.readonly"] };
    }
    func::set_parameter_marks(copy, &marks);

    let b = Builder::at_start(entry);
    let extents: Vec<_> = memrefs.iter().map(|&memref| extent(b, memref)).collect();
    let pairs = (0..memrefs.len()).flat_map(|x| (0..x).map(move |y| (x, y)));
    let tests = pairs.filter(|&(x, y)| is_written[x] || is_written[y]).map(|(x, y)| {
        let precedes = |x: usize, y: usize| b.compare(Predicate::Ule, extents[x][1], extents[y][0]);
        b.or(precedes(x, y), precedes(y, x))
    });
    let choice = If::create(b, tests.reduce(|all, next| b.and(all, next)).expect("some memref is written"), &[]);
    Hint::Likely.put_on(choice.op());
    let apart = Builder::at_end(choice.then_block());
    Return::build(apart, &func::call(apart, &name, &entry.arguments(), &func::signature(function).1).results());
    Yield::build(Builder::at_end(choice.else_block()), &[]);
    let detail = "the function has a copy for calls whose memrefs do not overlap";
    context.remarks.push(Remark::applied(nest, "version-memrefs", detail));
}

/// LLVM tests for overlap by itself where there is only one loop.
fn is_nest(op: Op) -> bool {
    let is_loop =
        |op: Op| matches!(op.name(), "scf.for" | "scf.parallel" | "affine.for" | "affine.parallel" | "loop.for");
    let has_rank_two = || op.operands().iter().any(|it| it.ty().shape().is_some_and(|shape| shape.len() > 1));
    match op.name() {
        "linalg.fill" | "linalg.copy" => false,
        "scf.parallel" | "scf.forall" | "affine.parallel" if op.region(0).entry().argument_count() > 1 => true,
        name if name.starts_with("linalg.") => has_rank_two(),
        _ => is_loop(op) && op.ancestors().any(is_loop),
    }
}

fn is_only_read(memref: Value) -> bool {
    memref.uses().into_iter().all(|Use { op, operand }| match op.name() {
        "memref.load"
        | "memref.dim"
        | "affine.load"
        | "affine.vector_load"
        | "vector.load"
        | "vector.transfer_read" => true,
        "memref.subview" | "memref.cast" | "memref.collapse_shape" | "memref.expand_shape" => {
            is_only_read(op.result(0))
        }
        "memref.copy" => operand == 0,
        name => name.starts_with("linalg.") && operand_groups(op).first().is_some_and(|inputs| operand < inputs.len()),
    })
}

fn keeps_to_its_memrefs(op: Op) -> bool {
    let (dialect, name) = op.name().split_once('.').unwrap_or_default();
    match dialect {
        "arith" | "math" | "index" | "scf" | "cf" | "affine" | "linalg" | "vector" | "loop" | "check" => true,
        "func" => name == "return",
        "memref" => match name {
            "dealloc" => op.operand(0).op().is_some_and(|source| source.name() == "memref.alloc"),
            "load" => !op.result(0).ty().is_memref(),
            "store" | "dim" | "alloc" | "alloca" | "copy" | "cast" => true,
            _ => matches!(name, "subview" | "collapse_shape" | "expand_shape" | "assume_alignment"),
        },
        _ => false,
    }
}

/// The address of the memref's first byte, and the one after its last.
fn extent<'ir>(b: Builder<'ir>, memref: Value<'ir>) -> [Value<'ir>; 2] {
    let (index, element) = (b.ir().index_type(), memref.ty().element());
    let rank = memref.ty().shape().map_or(0, |shape| shape.len());
    let results = [vec![b.ir().fixed_type(&format!("memref<{element}>"))], vec![index; 1 + 2 * rank]].concat();
    let parts =
        b.create(NewOp { operands: &[memref], results: &results, ..NewOp::named("memref.extract_strided_metadata") });
    let start = b.value("memref.extract_aligned_pointer_as_index", &[memref], index);
    let (offset, dimensions) =
        (parts.result(1), (0..rank).map(|at| (parts.result(2 + at), parts.result(2 + rank + at))));
    let reaches: Vec<_> =
        dimensions.map(|(size, stride)| b.mul(b.binary_with(BinaryOp::Sub, size, 1), stride)).collect();
    [(BinaryOp::Min(Sign::Signed), 0), (BinaryOp::Max(Sign::Signed), 1)].map(|(towards, past)| {
        let position = reaches.iter().fold(offset, |sum, &reach| b.add(sum, b.binary_with(towards, reach, 0)));
        b.add(
            start,
            b.binary_with(BinaryOp::Mul, b.binary_with(BinaryOp::Add, position, past), element_stride(element) as i64),
        )
    })
}
