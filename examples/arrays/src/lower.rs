//! Lowers each op to one loop, in which every read is checked. An array becomes its start and its length.
//!
//! Nothing here reasons about lengths: Lathe removes the checks. Arrays are never freed.

use lathe_dialects::{Arith, BinaryOp, Predicate, Sign, check, func, loops, mem};
use lathe_ir::{Builder, Ir, Mapping, Message, Module, NewOp, Op, Type, Value};
use lathe_passes::PassContext;

use crate::dialect::{Iota, Map, Reduce, Shift, element};

pub fn run(module: &mut Module, _: &mut PassContext) -> Result<(), Vec<Message>> {
    // Inner ops come first, so that a body is copied only once it is lowered.
    for op in module.op().walk().into_iter().skip(1).rev() {
        if let Some(value) = lower(op, Builder::before(op)) {
            op.replace(&[value]);
        }
    }
    module.op().walk().into_iter().for_each(retype);
    Ok(())
}

fn lower<'ir>(op: Op<'ir>, b: Builder<'ir>) -> Option<Value<'ir>> {
    if let Some(iota) = op.cast::<Iota>() {
        let (len, ty) = (b.resize(Sign::Unsigned, iota.count(), b.ir().size_type()), element(iota.output().ty())?);
        Some(tabulate(b, op, len, |b, i| b.resize(Sign::Unsigned, i, ty)))
    } else if let Some(shift) = op.cast::<Shift>() {
        let [start, len] = unpack(b, shift.input());
        let amount = shift.amount().min(u64::MAX >> (64 - b.ir().context().index_bits()));
        let skipped = b.binary_with(BinaryOp::Min(Sign::Unsigned), len, amount as i64);
        let rest = mem::Offset::build(b, start, skipped, mem::element_stride(element(shift.output().ty())?));
        Some(pack(b, [rest.address(), b.sub(len, skipped)]))
    } else if let Some(map) = op.cast::<Map>() {
        let inputs = Vec::from_iter(map.inputs().into_iter().map(|input| unpack(b, input)));
        Some(tabulate(b, op, inputs[0][1], |b, i| apply_body(b, op, &[], &inputs, i)))
    } else {
        let reduce = op.cast::<Reduce>()?;
        let inputs = Vec::from_iter(reduce.inputs().into_iter().map(|input| unpack(b, input)));
        let each = loops::For::create(b, b.size(0), Predicate::Ult, inputs[0][1], b.size(1), &[reduce.init()]);
        let b = Builder::at_end(each.body());
        loops::Yield::build(b, &[apply_body(b, op, &each.carried(), &inputs, each.counter())]);
        Some(each.result(0))
    }
}

/// A new array, whose element `i` is what `compute` builds.
fn tabulate<'ir>(
    b: Builder<'ir>,
    op: Op<'ir>,
    len: Value<'ir>,
    compute: impl FnOnce(Builder<'ir>, Value<'ir>) -> Value<'ir>,
) -> Value<'ir> {
    let stride = element(op.result(0).ty()).map_or(1, mem::element_stride);
    let start = mem::Alloc::build(b, len, stride, false, &check::site_of(op)).start();
    let each = loops::For::create(b, b.size(0), Predicate::Ult, len, b.size(1), &[]);
    let inside = Builder::at_end(each.body());
    mem::Store::build(inside, compute(inside, each.counter()), start, each.counter());
    loops::Yield::build(inside, &[]);
    pack(b, [start, len])
}

/// Copies the body of `op`, with `carried` and then element `i` of each input as its arguments.
fn apply_body<'ir>(
    b: Builder<'ir>,
    op: Op<'ir>,
    carried: &[Value<'ir>],
    inputs: &[[Value<'ir>; 2]],
    i: Value<'ir>,
) -> Value<'ir> {
    let (body, mut mapping) = (op.region(0).entry(), Mapping::default());
    let arguments = body.arguments();
    mapping.map_all(&arguments[..carried.len()], carried);
    for (&argument, &[start, len]) in arguments[carried.len()..].iter().zip(inputs) {
        check::Bounds::build(b, i, len, &check::site_of(op));
        mapping.map(argument, mem::Load::element(b, start, i, argument.ty()));
    }
    for inner in body.ops().into_iter().filter(|inner| !inner.is_terminator()) {
        b.copy(inner, &mut mapping);
    }
    mapping.get(body.terminator().operand(0))
}

fn pair_type(ir: &Ir) -> Type<'_> {
    ir.fixed_type(&format!("!llvm.struct<(ptr, {})>", ir.size_type()))
}

fn pack<'ir>(b: Builder<'ir>, parts: [Value<'ir>; 2]) -> Value<'ir> {
    (0..).zip(parts).fold(b.poison(pair_type(b.ir())), |pair, (at, part)| {
        member(b, "llvm.insertvalue", &[pair, part], at, pair.ty())
    })
}

fn unpack<'ir>(b: Builder<'ir>, array: Value<'ir>) -> [Value<'ir>; 2] {
    [(0, b.ir().pointer_type()), (1, b.ir().size_type())]
        .map(|(at, ty)| member(b, "llvm.extractvalue", &[array], at, ty))
}

fn member<'ir>(b: Builder<'ir>, name: &str, operands: &[Value<'ir>], at: i64, ty: Type<'ir>) -> Value<'ir> {
    let attrs = &[("position", b.ir().i64_array_attr(&[at]))];
    b.create(NewOp { operands, results: &[ty], attrs, ..NewOp::named(name) }).result(0)
}

/// Calls, loops and branches pass arrays on, whatever their dialect, so only their types change.
fn retype(op: Op) {
    let lowered = |ty| if element(ty).is_some() { pair_type(op.ir()) } else { ty };
    let arguments = op.regions().into_iter().flat_map(|region| region.blocks()).flat_map(|block| block.arguments());
    arguments.chain(op.results()).for_each(|value| value.set_type(lowered(value.ty())));
    if op.name() == "func.func" {
        let (inputs, results) = func::signature(op);
        let [inputs, results] = [inputs, results].map(|types| Vec::from_iter(types.into_iter().map(lowered)));
        op.set_attr("function_type", op.ir().type_attr(op.ir().function_type(&inputs, &results)));
    }
}
