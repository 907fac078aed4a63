//! What each op of the `memref` dialect does with the parts of its memrefs.

use lathe_dialects::check::site_of;
use lathe_dialects::interfaces::{Condition, constant_int};
use lathe_dialects::loops::{For, While, Yield};
use lathe_dialects::mem::{Alloc, CopyElements, Free, Load, Offset, Stack, Store, element_stride};
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::{Builder, NewOp, Op, Type, Value};
use rustc_hash::FxHashSet;

use super::descriptor::{self, FIRST_SIZE, Strided, part_types};
use super::memrefs::Memrefs;
use super::{alloca, integers, operand_groups, views};
use crate::lower::emit_condition;

impl<'ir> Memrefs<'ir> {
    /// Does what `op` does, and returns the parts of its results. `None` if it is not known how.
    pub(super) fn replace_op(&self, b: Builder<'ir>, op: Op<'ir>) -> Option<Vec<Value<'ir>>> {
        let (operands, size_type) = (op.operands(), b.ir().size_type());
        Some(match op.name() {
            "memref.load" => {
                let source = self.ranked(operands[0])?;
                let extent = is_dense(operands[0]).then(|| source.count(b));
                let at = source.position(b, &operands[1..]);
                vec![Load::build(b, source.aligned, at, extent.as_slice(), op.result(0).ty()).value()]
            }
            "memref.store" => {
                let target = self.ranked(operands[1])?;
                Store::build(b, operands[0], target.aligned, target.position(b, &operands[2..])).results()
            }
            "memref.alloc" | "memref.alloca" => allocate(b, op)?.parts(),
            "memref.dealloc" => Free::build(b, self.unshaped(b, operands[0]).allocated).results(),
            "memref.get_global" => {
                let (results, attrs) = (&[b.ir().pointer_type()], &[("global_name", op.attr("name")?)]);
                let start = b.create(NewOp { results, attrs, ..NewOp::named("llvm.mlir.addressof") }).result(0);
                Strided::row_major(b, start, start, sizes(b, op.result(0).ty(), &[])?).parts()
            }
            "memref.copy" => self.copy(b, operands[0], operands[1]).map(|()| Vec::new())?,
            "memref.dim" => vec![self.size(b, operands[0], operands[1])],
            "memref.rank" => {
                vec![self.ranked(operands[0]).map_or(self.parts(operands[0])[0], |it| b.size(it.sizes.len() as i64))]
            }
            "memref.cast" | "memref.memory_space_cast" | "arith.bitcast" => {
                self.cast(b, operands[0], op.result(0).ty())
            }
            "memref.assume_alignment" | "memref.distinct_objects" => {
                operands.iter().flat_map(|&operand| self.parts(operand)).collect()
            }
            "memref.prefetch" => Vec::new(),
            "memref.reinterpret_cast" => {
                let [offset, sizes, strides] = views::written_lists(op, |constant| b.size(constant));
                Strided { offset: offset[0], sizes, strides, ..self.unshaped(b, operands[0]) }.parts()
            }
            "memref.extract_strided_metadata" => {
                let source = self.ranked(operands[0])?;
                [&[source.allocated, source.aligned, b.size(0)], &source.parts()[2..]].concat()
            }
            "memref.extract_aligned_pointer_as_index" => {
                vec![b.value("llvm.ptrtoint", &[self.unshaped(b, operands[0]).aligned], size_type)]
            }
            "memref.view" => {
                let source = self.ranked(operands[0])?;
                let start = Offset::build(b, source.aligned, operands[1], 1).address();
                Strided::row_major(b, source.allocated, start, sizes(b, op.result(0).ty(), &operands[2..])?).parts()
            }
            "arith.select" => {
                let pairs = self.parts(operands[1]).into_iter().zip(self.parts(operands[2]));
                pairs.map(|(then, otherwise)| b.select(operands[0], then, otherwise)).collect()
            }
            "ub.poison" => part_types(op.result(0).ty()).into_iter().map(|ty| b.poison(ty)).collect(),
            "builtin.unrealized_conversion_cast" => self.resolve_cast(b, op)?,
            _ => views::view(b, op, self.ranked(*operands.first().filter(|it| it.ty().is_memref())?)?)?.parts(),
        })
    }

    fn ranked(&self, memref: Value<'ir>) -> Option<Strided<'ir>> {
        memref.ty().shape().map(|_| Strided::from_parts(&self.parts(memref)))
    }

    /// The pointers and the offset of a memref, ranked or not.
    fn unshaped(&self, b: Builder<'ir>, memref: Value<'ir>) -> Strided<'ir> {
        let types = [b.ir().pointer_type(), b.ir().pointer_type(), b.ir().size_type()];
        self.ranked(memref).unwrap_or_else(|| Strided::load(b, self.parts(memref)[1], &types))
    }

    fn size(&self, b: Builder<'ir>, memref: Value<'ir>, dimension: Value<'ir>) -> Value<'ir> {
        let Some(Strided { sizes, .. }) = self.ranked(memref) else {
            let at = b.binary_with(BinaryOp::Add, dimension, FIRST_SIZE as i64);
            return Load::element(b, self.parts(memref)[1], at, dimension.ty());
        };
        constant_int(dimension).and_then(|at| sizes.get(at as usize).copied()).unwrap_or_else(|| {
            let pick = |rest, (at, size)| b.select(b.compare_with(Predicate::Eq, dimension, at), size, rest);
            (0..).zip(sizes).fold(b.size(0), pick)
        })
    }

    fn cast(&self, b: Builder<'ir>, memref: Value<'ir>, to: Type<'ir>) -> Vec<Value<'ir>> {
        match (self.ranked(memref), to.shape()) {
            (Some(ranked), None) => ranked.unranked(b),
            (None, Some(_)) => Strided::load(b, self.parts(memref)[1], &part_types(to)).parts(),
            _ => self.parts(memref),
        }
    }

    /// A cast between a memref and upstream's struct for it, or its parts, or a bare pointer.
    fn resolve_cast(&self, b: Builder<'ir>, op: Op<'ir>) -> Option<Vec<Value<'ir>>> {
        let parts: Vec<_> = op.operands().into_iter().flat_map(|operand| self.parts(operand)).collect();
        let wanted = descriptor::all_part_types(&op.result_types());
        if parts.iter().map(|part| part.ty()).eq(wanted) {
            return Some(parts);
        }
        let (&[source], &[to]) = (&op.operands()[..], &op.result_types()[..]) else { return None };
        match source.ty() {
            from if from.is_memref() && to.is_pointer() => Some(vec![self.ranked(source)?.aligned]),
            from if from.is_memref() => Some(vec![descriptor::pack(b, &parts, from, to)?]),
            from if from.is_pointer() => Some(Strided::row_major(b, source, source, sizes(b, to, &[])?).parts()),
            _ => descriptor::unpack(b, source, to),
        }
    }

    fn copy(&self, b: Builder<'ir>, source: Value<'ir>, target: Value<'ir>) -> Option<()> {
        let (from, to, element) = (self.ranked(source)?, self.ranked(target)?, element_type(source.ty()));
        if is_dense(source) && is_dense(target) {
            CopyElements::build(b, to.aligned, from.aligned, from.count(b), element_stride(element));
            return Some(());
        }
        let (mut b, mut indices) = (b, Vec::new());
        for &size in &from.sizes {
            let level = For::create(b, b.size(0), Predicate::Slt, size, b.size(1), &[]);
            b = Builder::before(Yield::build(Builder::at_end(level.body()), &[]).op());
            indices.push(level.counter());
        }
        let value = Load::element(b, from.aligned, from.position(b, &indices), element);
        Store::build(b, value, to.aligned, to.position(b, &indices));
        Some(())
    }
}

fn is_dense(memref: Value) -> bool {
    memref.ty().layout().is_some_and(|layout| layout.is_row_major)
}

fn element_type(memref: Type<'_>) -> Type<'_> {
    integers::raised(memref.element())
}

/// The sizes of a memref of type `ty`, with the next of `dynamic` for each that the type leaves open.
fn sizes<'ir>(b: Builder<'ir>, ty: Type, dynamic: &[Value<'ir>]) -> Option<Vec<Value<'ir>>> {
    let mut dynamic = dynamic.iter().copied();
    ty.shape()?.into_iter().map(|size| size.map(|size| b.size(size)).or_else(|| dynamic.next())).collect()
}

fn allocate<'ir>(b: Builder<'ir>, op: Op<'ir>) -> Option<Strided<'ir>> {
    /// The most that `mem.stack` takes.
    const FRAME_ALIGNMENT: u64 = 4096;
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
        Some(bytes) if align <= FRAME_ALIGNMENT && !outlives_a_trip(op) => Stack::build(b, bytes, align).start(),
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
