//! Guards: `cf.assert`, and those that `--check-memrefs` asks for.

use lathe_dialects::check::{Assert, Bounds, Slice, site_of};
use lathe_dialects::interfaces::{CheckKind, constant_int};
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign};
use lathe_ir::{Builder, Op, Value};

use super::operand_groups;
use super::views::written_lists;

/// Turns a `cf.assert` into a `check.assert`, which keeps its place however its location is fused.
pub fn raise_assert(op: Op) {
    let text = op.attr("msg").and_then(|text| text.as_bytes()).unwrap_or_default();
    let message = String::from_utf8_lossy(text).replace('{', "{{");
    Assert::build(Builder::before(op), op.operand(0), &[], CheckKind::Assert, &message, &site_of(op));
    op.erase();
}

/// Puts guards in front of `op` if it touches a memref, or makes a view whose own bounds would hide a fault.
pub fn guard_access(op: Op) {
    let guards = || Guards { b: Builder::before(op), site: site_of(op) };
    match op.name() {
        "memref.load" | "memref.generic_atomic_rmw" => guards().element(&op.operands()),
        "memref.store" | "memref.atomic_rmw" => guards().element(&op.operands()[1..]),
        "vector.load" => guards().block(&op.operands(), op.result(0)),
        "vector.store" => guards().block(&op.operands()[1..], op.operand(0)),
        "vector.transfer_read" => guards().transfer(op, 0, op.result(0)),
        "vector.transfer_write" => guards().transfer(op, 1, op.operand(0)),
        "memref.subview" => guards().subview(op),
        "memref.copy" => guards().copy(op.operand(0), op.operand(1)),
        "memref.cast" => guards().cast(op.operand(0), op.result(0)),
        _ => {}
    }
}

struct Guards<'ir> {
    b: Builder<'ir>,
    site: String,
}

impl<'ir> Guards<'ir> {
    fn index(&self, value: i64) -> Value<'ir> {
        self.b.int(self.b.ir().index_type(), value)
    }

    fn size(&self, memref: Value<'ir>, dimension: usize) -> Value<'ir> {
        self.b.value("memref.dim", &[memref, self.index(dimension as i64)], self.b.ir().index_type())
    }

    /// For a memref and then its indices.
    fn element(&self, operands: &[Value<'ir>]) {
        for (dimension, &index) in operands[1..].iter().enumerate() {
            Bounds::build(self.b, index, self.size(operands[0], dimension), &self.site);
        }
    }

    /// For a memref and then the indices of the first lane of `vector`, whose dimensions are the memref's last.
    fn block(&self, operands: &[Value<'ir>], vector: Value<'ir>) {
        self.element(operands);
        if operands[0].ty().element().is_vector() {
            return;
        }
        let lanes = vector.ty().shape().into_iter().flatten().flatten().rev();
        for ((dimension, &index), lanes) in operands[1..].iter().enumerate().rev().zip(lanes) {
            let last = self.b.binary_with(BinaryOp::Add, index, lanes - 1);
            Bounds::build(self.b, last, self.size(operands[0], dimension), &self.site);
        }
    }

    /// Transfers of a higher rank, and permuted ones, have become loads and stores by now. One that is masked or may
    /// leave its last dimension touches only lanes that are inside that.
    fn transfer(&self, op: Op<'ir>, memref: usize, vector: Value<'ir>) {
        let groups = operand_groups(op);
        let operands = groups[memref..memref + 2].concat();
        let promises = op.attr("in_bounds").and_then(|list| list.as_array()).unwrap_or_default();
        if promises.iter().all(|promise| promise.as_int() != Some(0)) && groups.last().is_some_and(Vec::is_empty) {
            let is_broadcast = op.attr("permutation_map").is_some_and(|map| map.to_string().ends_with("-> (0)>"));
            if is_broadcast { self.element(&operands) } else { self.block(&operands, vector) }
        } else if operands.len() > 1 {
            self.element(&operands[..operands.len() - 1]);
        }
    }

    fn subview(&self, op: Op<'ir>) {
        let (b, [offsets, sizes, strides]) = (self.b, written_lists(op, |constant| self.index(constant)));
        for (dimension, ((offset, size), stride)) in offsets.into_iter().zip(sizes).zip(strides).enumerate() {
            let len = self.size(op.operand(0), dimension);
            if constant_int(stride) == Some(1) {
                Slice::build(b, offset, b.add(offset, size), len, &self.site);
                continue;
            }
            // With the first index and the size in range, the last index can wrap only by a stride that is absurd.
            let last = b.add(offset, b.mul(b.binary_with(BinaryOp::Sub, size, 1), stride));
            let furthest = b.binary(BinaryOp::Max(Sign::Unsigned), offset, last);
            let holds = b.or(b.compare_with(Predicate::Eq, size, 0), b.compare(Predicate::Ult, furthest, len));
            let message = "subview out of bounds: the len is {} but the index is {}";
            Assert::build(b, holds, &[len, furthest], CheckKind::Slice, message, &self.site);
        }
    }

    fn copy(&self, source: Value<'ir>, target: Value<'ir>) {
        for dimension in 0..source.ty().shape().or(target.ty().shape()).map_or(0, |shape| shape.len()) {
            let sizes = [self.size(source, dimension), self.size(target, dimension)];
            self.equal(sizes, "cannot copy a memref of size {} to one of size {}");
        }
    }

    fn cast(&self, source: Value<'ir>, target: Value<'ir>) {
        let (known, Some(claimed)) = (source.ty().shape(), target.ty().shape()) else { return };
        if known.is_none() {
            let rank = self.b.value("memref.rank", &[source], self.b.ir().index_type());
            self.equal([rank, self.index(claimed.len() as i64)], "cannot cast a memref of rank {} to rank {}");
        }
        for (dimension, size) in claimed.into_iter().enumerate() {
            if let Some(size) = size.filter(|_| known.as_ref().is_none_or(|known| known[dimension].is_none())) {
                self.equal(
                    [self.size(source, dimension), self.index(size)],
                    "cannot cast a memref of size {} to size {}",
                );
            }
        }
    }

    fn equal(&self, pair: [Value<'ir>; 2], message: &str) {
        let holds = self.b.compare(Predicate::Eq, pair[0], pair[1]);
        Assert::build(self.b, holds, &pair, CheckKind::Assert, message, &self.site);
    }
}
