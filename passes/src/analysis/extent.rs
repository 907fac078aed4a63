//! Where the count that comes with a pointer holds.

use lathe_dialects::interfaces::{CheckKind, constant_int, guard};
use lathe_dialects::{func, mem};
use lathe_ir::{Op, Value};

use super::memory::anchor;
use crate::simplify::edit::incoming;

/// Whether `count` is that of the whole buffer at `base`, and so holds wherever both are defined. The count of a part of
/// a buffer holds only behind the check of that part.
pub fn is_whole<'ir>(base: Value<'ir>, count: Value<'ir>, stride: u64) -> bool {
    is_whole_if(base, count, stride, &mut Vec::new())
}

/// Buffers that loops hand on with their counts are whole by induction, with those on the way `assumed` to be.
fn is_whole_if<'ir>(base: Value<'ir>, count: Value<'ir>, stride: u64, assumed: &mut Vec<[Value<'ir>; 2]>) -> bool {
    const MOST_PAIRS: usize = 16;
    if assumed.contains(&[base, count]) {
        return true;
    }
    if let Some((_, bases)) = incoming(base) {
        // A count that is the same for all of them is not handed on.
        let is_beside = count.op() == base.op() && count.block() == base.block();
        let counts = match incoming(count).filter(|_| is_beside) {
            Some((_, counts)) => counts,
            None if base.op().is_none() && !count.is_inside(base.block().parent()) => vec![count; bases.len()],
            None => return false,
        };
        assumed.push([base, count]);
        return assumed.len() <= MOST_PAIRS
            && bases.into_iter().zip(counts).all(|(base, count)| is_whole_if(base, count, stride, assumed));
    }
    let is_next = count.op() == base.op() && count.block() == base.block() && count.position() == base.position() + 1;
    let fits = |bytes: u64| {
        constant_int(count).and_then(|it| u64::try_from(it).ok()?.checked_mul(stride)).is_some_and(|it| it <= bytes)
    };
    let Some(op) = base.op() else {
        // A pointer to an array or vector comes without a length.
        let is_parameter = base.block().parent().name() == "func.func" && base.block().predecessors().is_empty();
        return is_parameter && (is_next || (constant_int(count).is_some() && !has_length(base)));
    };
    match (op.cast::<mem::Alloc>(), op.cast::<mem::Stack>(), op.cast::<mem::Constant>()) {
        (Some(alloc), ..) => alloc.count() == count && alloc.stride() == stride,
        (_, Some(stack), _) => fits(stack.size()),
        (.., Some(constant)) => fits(constant.bytes().len() as u64),
        _ => is_next && (op.is::<mem::Row>() || func::callee(op).is_some()),
    }
}

/// The same for the headers that a row is one of. Each is a pointer and a length.
pub fn has_whole_count(row: mem::Row) -> bool {
    is_whole(row.base(), row.count(), 2 * mem::element_stride(row.base().ty()))
}

/// Whether a parameter may be the start of a slice.
fn has_length(parameter: Value) -> bool {
    parameter.block().arguments().get(parameter.position() + 1).is_some_and(|next| next.ty() == next.ir().size_type())
}

/// Whether the count of a row may hold only because the guard `op` has passed.
pub fn may_rest_on<'ir>(row: mem::Row<'ir>, op: Op<'ir>) -> bool {
    let matters =
        |kind| kind == CheckKind::Slice || (anchor(row.base()) != row.base() && constant_int(row.count()).is_some());
    op.result_count() == 0 && guard(op).is_some_and(|it| matters(it.kind())) && !has_whole_count(row)
}

/// Whether the extent of a load holds even where the load does not run.
pub fn has_whole_extent(op: Op) -> bool {
    let is_whole = |load: mem::Load| {
        load.extent().first().is_some_and(|&it| is_whole(load.base(), it, mem::element_stride(load.value().ty())))
    };
    op.cast().is_some_and(is_whole)
}
