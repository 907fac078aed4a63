//! What each op of the `memref` dialect does with the parts of its memrefs.

use lathe_dialects::interfaces::constant_int;
use lathe_dialects::llvm;
use lathe_dialects::loops::{For, Yield};
use lathe_dialects::mem::{CopyElements, Free, Load, Offset, Store, element_stride};
use lathe_dialects::{Arith, BinaryOp, Predicate};
use lathe_ir::{Builder, Op, Type, Value};

use super::allocate::{allocate, sizes};
use super::descriptor::{self, FIRST_SIZE, Strided, part_types};
use super::memrefs::Memrefs;
use super::{integers, views};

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
                let start = llvm::address_of(b, op.attr("name")?.as_symbol()?);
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

pub fn element_type(memref: Type<'_>) -> Type<'_> {
    integers::raised(memref.element())
}
