//! The ops that give another view of a memref's elements. They compute sizes and strides, and touch no memory.

use lathe_dialects::interfaces::constant_int;
use lathe_dialects::{Arith, BinaryOp, Predicate};
use lathe_ir::{Builder, Op, Value};

use super::descriptor::{Strided, exact};
use super::{mixed_list, operand_groups};

/// The view that `op` gives of `source`, if it is such an op.
pub fn view<'ir>(b: Builder<'ir>, op: Op<'ir>, source: Strided<'ir>) -> Option<Strided<'ir>> {
    let (offset, dimensions) = match op.name() {
        "memref.subview" => subview(b, op, &source)?,
        "memref.transpose" => (source.offset, transpose(op, &source)?),
        "memref.expand_shape" => (source.offset, expand(b, op, &source)?),
        "memref.collapse_shape" => (source.offset, collapse(b, op, &source)?),
        _ => return None,
    };
    let (sizes, strides) = dimensions.into_iter().unzip();
    Some(Strided { offset, sizes, strides, ..source })
}

/// The size and the stride of each dimension.
type Dimensions<'ir> = Vec<(Value<'ir>, Value<'ir>)>;

/// The offsets, sizes and strides that a `memref.subview` or `memref.reinterpret_cast` names.
pub fn written_lists<'ir>(op: Op<'ir>, constant: impl Fn(i64) -> Value<'ir>) -> [Vec<Value<'ir>>; 3] {
    let groups = operand_groups(op);
    [("static_offsets", 1), ("static_sizes", 2), ("static_strides", 3)]
        .map(|(name, group)| mixed_list(op, name, &groups[group], &constant))
}

fn subview<'ir>(b: Builder<'ir>, op: Op<'ir>, source: &Strided<'ir>) -> Option<(Value<'ir>, Dimensions<'ir>)> {
    let [offsets, sizes, steps] = written_lists(op, |constant| b.size(constant));
    let strides = steps.into_iter().zip(&source.strides).map(|(step, &stride)| exact(b, BinaryOp::Mul, step, stride));
    // The result may lack dimensions of size 1. Which of several it lacks changes no address.
    let mut wanted = op.result(0).ty().shape()?.into_iter().peekable();
    let written = op.attr("static_sizes")?.as_int_array()?;
    let kept = sizes
        .into_iter()
        .zip(strides)
        .zip(written)
        .filter(|&(_, written)| wanted.next_if(|&size| written != 1 || size == Some(1)).is_some());
    Some((source.position(b, &offsets), kept.map(|(dimension, _)| dimension).collect()))
}

fn transpose<'ir>(op: Op<'ir>, source: &Strided<'ir>) -> Option<Dimensions<'ir>> {
    // This reads like `affine_map<(d0, d1) -> (d1, d0)>`.
    let permutation = op.attr("permutation")?.to_string();
    let numbers = permutation.split_once("->")?.1.split(|character: char| !character.is_ascii_digit());
    let order = numbers.filter_map(|number| number.parse::<usize>().ok());
    Some(order.map(|at| (source.sizes[at], source.strides[at])).collect())
}

/// How many dimensions of the larger rank each one of the smaller stands for. They are in order.
fn group_sizes(op: Op) -> Option<Vec<usize>> {
    op.attr("reassociation")?.as_array()?.into_iter().map(|group| Some(group.as_array()?.len())).collect()
}

fn expand<'ir>(b: Builder<'ir>, op: Op<'ir>, source: &Strided<'ir>) -> Option<Dimensions<'ir>> {
    let sizes = mixed_list(op, "static_output_shape", &op.operands()[1..], |constant| b.size(constant));
    let mut dimensions: Vec<_> = sizes.into_iter().map(|size| (size, b.size(1))).collect();
    let mut rest = dimensions.iter_mut().rev();
    for (count, mut next) in group_sizes(op)?.into_iter().zip(source.strides.iter().copied()).rev() {
        for (size, stride) in rest.by_ref().take(count) {
            (*stride, next) = (next, exact(b, BinaryOp::Mul, next, *size));
        }
    }
    Some(dimensions)
}

fn collapse<'ir>(b: Builder<'ir>, op: Op<'ir>, source: &Strided<'ir>) -> Option<Dimensions<'ir>> {
    // A dimension of size 1 may have any stride, so a group has that of its last other dimension.
    let join = |(outer_size, outer_stride), (size, stride)| {
        let stride = match constant_int(size) {
            Some(1) => outer_stride,
            Some(_) => stride,
            None => b.select(b.compare_with(Predicate::Eq, size, 1), outer_stride, stride),
        };
        (exact(b, BinaryOp::Mul, outer_size, size), stride)
    };
    let mut rest = source.sizes.iter().copied().zip(source.strides.iter().copied());
    group_sizes(op)?.into_iter().map(|count| rest.by_ref().take(count).reduce(join)).collect()
}
