//! What is known of memory during the walk, so that a load need not be repeated.
//!
//! Time counts writes in the order of the walk. A value that was seen at some time is still there if no write since
//! may have touched it. Headers and elements never overlap, nor do two objects that are told apart by [`Object`].

use lathe_dialects::interfaces::{constant_int, guard};
use lathe_dialects::mem::{Alloc, Constant, CopyElements, Free, Load, Offset, SetRow, Stack, Store, element_stride};
use lathe_dialects::{Arith, func};
use lathe_ir::{Builder, Op, Value};
use rustc_hash::FxHashMap;

/// The two kinds of memory.
#[derive(Clone, Copy)]
pub enum Kind {
    Element,
    Header,
}

/// What a pointer points into.
#[derive(Clone, Copy)]
enum Object<'ir> {
    /// Memory that nothing writes while the function runs.
    ReadOnly,
    /// An allocation or a `noalias` parameter.
    Distinct(Value<'ir>),
    /// Any object.
    Unknown,
}

/// The times of the last writes to one kind of memory.
#[derive(Default)]
struct Writes<'ir> {
    any: u32,
    unknown: u32,
    distinct: FxHashMap<Value<'ir>, u32>,
}

/// The times of the last writes.
#[derive(Default)]
pub struct Clock<'ir> {
    now: u32,
    writes: [Writes<'ir>; 2],
}

impl<'ir> Clock<'ir> {
    pub fn now(&self) -> u32 {
        self.now
    }

    /// Whether no write after `time` may have touched memory of `kind` at `base`.
    pub fn is_unchanged(&self, kind: Kind, base: Value<'ir>, time: u32) -> bool {
        let writes = &self.writes[kind as usize];
        writes.any <= time
            || match object(base) {
                Object::ReadOnly => true,
                Object::Distinct(it) => writes.unknown.max(writes.distinct.get(&it).copied().unwrap_or(0)) <= time,
                Object::Unknown => false,
            }
    }

    /// Notes what `op` itself may write.
    pub fn record(&mut self, op: Op<'ir>) {
        let name = op.name();
        if name.starts_with("arith.") || name.starts_with("loop.") || op.is::<Alloc>() || op.is::<Free>() {
        } else if let Some(store) = op.cast::<Store>() {
            self.write(Kind::Element, object(store.base()));
        } else if let Some(copy) = op.cast::<CopyElements>() {
            self.write(Kind::Element, object(copy.target()));
        } else if let Some(store) = op.cast::<SetRow>() {
            self.write(Kind::Header, object(store.base()));
        } else if op.own_effects().writes() && op.successor_count() == 0 && guard(op).is_none() || name == "llvm.invoke"
        {
            self.write(Kind::Element, Object::Unknown);
            self.write(Kind::Header, Object::Unknown);
        }
    }

    /// Which kinds of memory were written at all.
    pub fn written_kinds(&self) -> Vec<Kind> {
        [Kind::Element, Kind::Header].into_iter().filter(|&kind| self.writes[kind as usize].any > 0).collect()
    }

    /// Notes a write to any memory of `kind`.
    pub fn forget(&mut self, kind: Kind) {
        self.write(kind, Object::Unknown)
    }

    fn write(&mut self, kind: Kind, object: Object<'ir>) {
        self.now += 1;
        let writes = &mut self.writes[kind as usize];
        writes.any = self.now;
        match object {
            Object::Distinct(it) => _ = writes.distinct.insert(it, self.now),
            _ => writes.unknown = self.now,
        }
    }
}

fn object(mut pointer: Value<'_>) -> Object<'_> {
    while let Some(offset) = pointer.op().and_then(Op::cast::<Offset>) {
        pointer = offset.base();
    }
    if let Some(op) = pointer.op() {
        return match () {
            _ if op.is::<Constant>() => Object::ReadOnly,
            _ if op.is::<Stack>() || op.is::<Alloc>() => Object::Distinct(pointer),
            _ => Object::Unknown,
        };
    }
    let (block, function) = (pointer.block(), pointer.block().parent());
    let has = |mark| func::parameter_has(function, pointer.position(), mark);
    match function.name() == "func.func" && function.region(0).entry() == block && has("llvm.noalias") {
        true if has("llvm.readonly") => Object::ReadOnly,
        true => Object::Distinct(pointer),
        false => Object::Unknown,
    }
}

/// Makes the number that `load` reads from a `mem.constant`. All targets are little-endian.
pub fn read_constant(load: Load<'_>) -> Option<Value<'_>> {
    let (ty, mut base) = (load.value().ty(), load.base());
    let size = element_stride(ty) as usize;
    let mut start = constant_int(load.index())?.checked_mul(size as i64)?;
    while let Some(offset) = base.op()?.cast::<Offset>() {
        start = start.checked_add(constant_int(offset.index())?.checked_mul(offset.stride() as i64)?)?;
        base = offset.base();
    }
    let bytes = base.op()?.cast::<Constant>()?.bytes().get(usize::try_from(start).ok()?..)?.get(..size)?;
    let bits = bytes.iter().rev().fold(0u64, |bits, &byte| bits << 8 | u64::from(byte));
    let (b, ir) = (Builder::before(load.op()), ty.ir());
    let float = match () {
        _ if ty.int_bits().is_some_and(|bits| bits <= 64) => return Some(b.int(ty, bits as i64)),
        _ if ty == ir.f32_type() => f32::from_bits(bits as u32).into(),
        _ if ty == ir.f64_type() => f64::from_bits(bits),
        _ => return None,
    };
    // A NaN might lose its payload on the way through `f64`.
    (!float.is_nan()).then(|| b.float(ty, float))
}
