//! Turns the `mem` dialect into LLVM's addresses, loads and stores.
//!
//! Headers and elements get different TBAA types, which tells LLVM that a store to an element changes no row.

use lathe_dialects::arith::promise_no_wrap;
use lathe_dialects::check::Site;
use lathe_dialects::interfaces::constant_int;
use lathe_dialects::mem::{
    Alloc, Constant, CopyElements, Free, Global, Load, Offset, Opaque, Row, SetRow, Stack, Store, Symbol,
    element_stride,
};
use lathe_dialects::{Arith, BinaryOp, Sign, llvm};
use lathe_ir::{Attr, Block, Builder, NewOp, Op, Type, Value};

use super::annotations::ACCESS_GROUPS;
use super::symbols::{Symbols, bytes_type, element_address};

/// Lowers the ops that touch or name memory.
pub struct Memory<'ir> {
    element_tag: Attr<'ir>,
    header_tag: Attr<'ir>,
}

impl<'ir> Memory<'ir> {
    pub fn new(b: Builder<'ir>) -> Self {
        let tag = |name: &str| {
            let ty = format!(r#"<id = "{name}", members = {{<#llvm.tbaa_root<id = "lathe">, 0>}}>"#);
            b.ir().fixed_attr(&format!("[#llvm.tbaa_tag<base_type = {ty}, access_type = {ty}, offset = 0>]"))
        };
        Self { element_tag: tag("element"), header_tag: tag("header") }
    }

    /// Lowers `op` if it is of the `mem` dialect or a `check.site`. Its function starts with the block `entry`.
    pub fn lower(&self, op: Op<'ir>, entry: Block<'ir>, symbols: &mut Symbols<'ir>) {
        let (b, ir) = (Builder::before(op), op.ir());
        let element = Access { b, tag: Some(self.element_tag), groups: op.attr(ACCESS_GROUPS) };
        let header = Access { tag: Some(self.header_tag), ..element };
        let results = if let Some(op) = op.cast::<Load>() {
            let ty = op.value().ty();
            vec![element.load(indexed(b, op.base(), op.index(), ty.element()), ty)]
        } else if let Some(op) = op.cast::<Store>() {
            element.store(op.value(), indexed(b, op.base(), op.index(), op.value().ty().element()));
            vec![]
        } else if let Some(op) = op.cast::<Offset>() {
            vec![indexed(b, op.base(), op.index(), bytes_type(b, op.stride()))]
        } else if let Some(op) = op.cast::<Row>() {
            let [start, len] = header_fields(b, op.base(), op.index());
            vec![header.load(start, ir.pointer_type()), header.load(len, op.len().ty())]
        } else if let Some(op) = op.cast::<SetRow>() {
            let [start, len] = header_fields(b, op.base(), op.index());
            header.store(op.start(), start);
            header.store(op.len(), len);
            vec![]
        } else if let Some(op) = op.cast::<CopyElements>() {
            element.copy(op);
            vec![]
        } else if let Some(op) = op.cast::<Alloc>() {
            let operands =
                [widened(b, op.count()), b.size(op.stride() as i64), b.bool(op.zeroed()), symbols.site(b, op.site())];
            let [call, function] = symbols.call(b, "lathe.rt.alloc", &operands, &[ir.pointer_type()]);
            function.set_attr("res_attrs", ir.array_attr(&[ir.dictionary_attr(&[("llvm.noalias", ir.unit_attr())])]));
            call.results()
        } else if let Some(op) = op.cast::<Free>() {
            symbols.call(b, "lathe.rt.free", &[op.start()], &[])[0].results()
        } else if let Some(op) = op.cast::<Stack>() {
            vec![stack_slot(entry, bytes_type(b, op.size()), op.align())]
        } else if let Some(op) = op.cast::<Constant>() {
            vec![symbols.constant(b, op.bytes(), op.align())]
        } else if let Some(op) = op.cast::<Global>() {
            vec![symbols.variable(b, op.key(), op.size(), op.align())]
        } else if let Some(op) = op.cast::<Symbol>() {
            vec![symbols.address(b, op.key())]
        } else if let Some(op) = op.cast::<Opaque>() {
            vec![hide(b, op.value(), entry)]
        } else if let Some(op) = op.cast::<Site>() {
            vec![symbols.site(b, op.site())]
        } else {
            return;
        };
        op.replace(&results);
    }
}

/// What LLVM is told of the loads and stores that stand for one op.
#[derive(Clone, Copy)]
struct Access<'ir> {
    b: Builder<'ir>,
    tag: Option<Attr<'ir>>,
    groups: Option<Attr<'ir>>,
}

impl<'ir> Access<'ir> {
    fn create(self, op: NewOp<'_, 'ir>, own: (&str, Attr<'ir>)) -> Op<'ir> {
        let known = [("tbaa", self.tag), (ACCESS_GROUPS, self.groups), (own.0, Some(own.1))];
        let attrs: Vec<_> = known.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        self.b.create(NewOp { attrs: &attrs, ..op })
    }

    fn alignment(self, ty: Type) -> (&'static str, Attr<'ir>) {
        ("alignment", self.b.ir().int_attr(self.b.ir().int_type(64), element_stride(ty) as i64))
    }

    fn load(self, address: Value<'ir>, ty: Type<'ir>) -> Value<'ir> {
        let load = NewOp { operands: &[address], results: &[ty], ..NewOp::named("llvm.load") };
        self.create(load, self.alignment(ty)).result(0)
    }

    fn store(self, value: Value<'ir>, address: Value<'ir>) {
        self.create(NewOp { operands: &[value, address], ..NewOp::named("llvm.store") }, self.alignment(value.ty()));
    }

    fn copy(self, op: CopyElements<'ir>) {
        let (ir, bytes) =
            (self.b.ir(), self.b.binary_with(BinaryOp::Mul, widened(self.b, op.count()), op.stride() as i64));
        bytes.op().into_iter().for_each(|product| promise_no_wrap(product, Sign::Unsigned));
        let copy = NewOp { operands: &[op.target(), op.source(), bytes], ..NewOp::named("llvm.intr.memmove") };
        self.create(copy, ("isVolatile", ir.int_attr(ir.bool_type(), 0)));
    }
}

fn indexed<'ir>(b: Builder<'ir>, base: Value<'ir>, index: Value<'ir>, element: Type<'ir>) -> Value<'ir> {
    if constant_int(index) == Some(0) { base } else { element_address(b, base, widened(b, index), element) }
}

/// An index or count at the width of a pointer. LLVM would extend it with its sign.
fn widened<'ir>(b: Builder<'ir>, size: Value<'ir>) -> Value<'ir> {
    b.resize(Sign::Unsigned, size, b.ir().size_type())
}

/// The addresses of the pointer and the length in one header.
fn header_fields<'ir>(b: Builder<'ir>, base: Value<'ir>, index: Value<'ir>) -> [Value<'ir>; 2] {
    let start = indexed(b, base, index, bytes_type(b, 2 * element_stride(b.ir().pointer_type())));
    [start, element_address(b, start, b.size(1), b.ir().pointer_type())]
}

/// LLVM gives a fixed place in the frame only to slots of the entry block.
fn stack_slot<'ir>(entry: Block<'ir>, ty: Type<'ir>, align: u64) -> Value<'ir> {
    let b = Builder::at_start(entry);
    llvm::alloca(b, b.size(1), ty, align)
}

/// Passes `value` through memory that an empty piece of assembly may read and write.
fn hide<'ir>(b: Builder<'ir>, value: Value<'ir>, entry: Block<'ir>) -> Value<'ir> {
    let (ir, access) = (b.ir(), Access { b, tag: None, groups: None });
    let slot = stack_slot(entry, value.ty(), element_stride(value.ty()));
    access.store(value, slot);
    let attrs = &[
        ("asm_string", ir.string_attr("")),
        ("constraints", ir.string_attr("r,~{memory}")),
        ("has_side_effects", ir.unit_attr()),
    ];
    b.create(NewOp { operands: &[slot], attrs, ..NewOp::named("llvm.inline_asm") });
    access.load(slot, value.ty())
}
