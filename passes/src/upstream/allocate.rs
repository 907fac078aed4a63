//! Where the memory of a `memref.alloc` or `memref.alloca` comes from.

use lathe_dialects::check::site_of;
use lathe_dialects::interfaces::{Condition, constant_int};
use lathe_dialects::llvm::alloca;
use lathe_dialects::loops::While;
use lathe_dialects::mem::{Alloc, MOST_ALIGNMENT, Offset, Stack, element_stride};
use lathe_dialects::{Arith, BinaryOp, Sign};
use lathe_ir::{Builder, Op, Type, Value};
use rustc_hash::FxHashSet;

use super::descriptor::Strided;
use super::memref_ops::element_type;
use super::operand_groups;
use crate::lower::emit_condition;

/// The sizes of a memref of type `ty`, with the next of `dynamic` for each that the type leaves open.
pub fn sizes<'ir>(b: Builder<'ir>, ty: Type, dynamic: &[Value<'ir>]) -> Option<Vec<Value<'ir>>> {
    let mut dynamic = dynamic.iter().copied();
    ty.shape()?.into_iter().map(|size| size.map(|size| b.size(size)).or_else(|| dynamic.next())).collect()
}

pub fn allocate<'ir>(b: Builder<'ir>, op: Op<'ir>) -> Option<Strided<'ir>> {
    let (ty, word) = (op.result(0).ty(), element_stride(b.ir().size_type()));
    let (element, sizes) = (element_type(ty), sizes(b, ty, &operand_groups(op)[0])?);
    let stride = element_stride(element);
    let align = op
        .attr("alignment")
        .and_then(|it| it.as_int())
        .map_or(stride, |it| (it as u64).max(stride))
        .next_power_of_two();
    let layout = ty.layout().filter(|layout| layout.is_row_major || layout.offset.is_some())?;
    let mut memref = Strided::row_major(b, b.null(), b.null(), sizes).of_type(b, ty)?;
    let count = if layout.is_row_major {
        checked_count(b, &memref.sizes)
    } else {
        let last: Vec<_> = memref.sizes.iter().map(|&size| b.binary_with(BinaryOp::Sub, size, 1)).collect();
        let end = b.binary_with(BinaryOp::Add, memref.position(b, &last), 1);
        b.binary_with(BinaryOp::Max(Sign::Signed), end, 0)
    };
    let site = site_of(op);
    memref.allocated = match constant_int(count).and_then(|count| u64::try_from(count).ok()?.checked_mul(stride)) {
        _ if op.name() == "memref.alloc" && align <= 2 * word => Alloc::build(b, count, stride, false, &site).start(),
        _ if op.name() == "memref.alloc" => {
            let padded = b.binary(
                BinaryOp::Max(Sign::Unsigned),
                count,
                b.binary_with(BinaryOp::Add, count, (align / stride) as i64),
            );
            let start = Alloc::build(b, padded, stride, false, &site).start();
            let address = b.value("llvm.ptrtoint", &[start], b.ir().size_type());
            let padding = b.binary_with(BinaryOp::And, b.sub(b.size(0), address), align as i64 - 1);
            return Some(Strided {
                allocated: start,
                aligned: Offset::build(b, start, padding, 1).address(),
                ..memref
            });
        }
        Some(bytes) if align <= MOST_ALIGNMENT && !outlives_a_trip(op) => Stack::build(b, bytes, align).start(),
        _ => alloca(b, count, element, align),
    };
    Some(Strided { aligned: memref.allocated, ..memref })
}

/// The product of `sizes`, or all ones if that overflows, which no allocation can have.
fn checked_count<'ir>(b: Builder<'ir>, sizes: &[Value<'ir>]) -> Value<'ir> {
    let multiply = |count: Value<'ir>, size: Value<'ir>| {
        let product = constant_int(count).zip(constant_int(size)).and_then(|(x, y)| x.checked_mul(y));
        if let Some(product) = product.filter(|&it| i128::from(it) < 1 << (b.ir().context().index_bits() - 1)) {
            return b.size(product);
        }
        let fits = Condition::Fits(BinaryOp::Mul, Sign::Unsigned, count, size);
        b.select(emit_condition(b, &fits), b.mul(count, size), b.size(-1))
    };
    sizes.iter().copied().reduce(multiply).unwrap_or_else(|| b.size(1))
}

/// Whether the memref that `op` makes may be in use when `op` runs again. The body of an `scf.for` ends its life, but
/// other cycles do not.
fn outlives_a_trip(op: Op) -> bool {
    let mut around = std::iter::once(op).chain(op.ancestors()).filter(|op| op.parent().is_some());
    let (mut seen, mut users) = (FxHashSet::default(), op.result(0).users());
    if around.any(|op| op.is::<While>() || !op.block().predecessors().is_empty()) {
        while let Some(user) = users.pop() {
            if user.is_terminator() {
                return true;
            } else if seen.insert(user) {
                users.extend(user.results().into_iter().filter(|it| it.ty().is_memref()).flat_map(Value::users));
            }
        }
    }
    false
}
