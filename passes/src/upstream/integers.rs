//! Gives `index` the target's width, takes the signs off `si32` and its like, and turns `index` ops into `arith` ops.

use lathe_dialects::{Arith, Predicate, Sign};
use lathe_ir::{Builder, Op, Type, Value};

/// What stands for an integer type or a vector of one. Any other type stands for itself.
pub fn raised(ty: Type<'_>) -> Type<'_> {
    let element = if ty.is_vector() { ty.element() } else { ty };
    element
        .int_bits()
        .map(|bits| ty.ir().int_type(bits))
        .filter(|&it| it != element)
        .map_or(ty, |it| ty.with_element(it))
}

/// Changes the types of all values inside `root` in place, and then replaces the ops that were there for the old types.
pub fn retype(root: Op) {
    let ops = root.walk();
    for &op in &ops {
        let blocks = op.regions().into_iter().flat_map(|region| region.blocks());
        for value in op.results().into_iter().chain(blocks.flat_map(|block| block.arguments())) {
            let ty = raised(value.ty());
            if ty != value.ty() {
                value.set_type(ty);
            }
        }
    }
    for op in ops {
        if let Some(value) = replacement(op) {
            op.replace(&[value]);
        }
    }
}

fn replacement(op: Op<'_>) -> Option<Value<'_>> {
    let resize = |sign| Some(Builder::before(op).resize(sign, op.operand(0), op.result(0).ty()));
    match op.name() {
        "arith.constant" => retyped_constant(op),
        "arith.index_cast" | "index.casts" if !op.result(0).ty().is_memref() => resize(Sign::Signed),
        "arith.index_castui" | "index.castu" if !op.result(0).ty().is_memref() => resize(Sign::Unsigned),
        "builtin.unrealized_conversion_cast" if (op.operand_count(), op.result_count()) == (1, 1) => retyped_cast(op),
        name => index_op(op, name.strip_prefix("index.")?),
    }
}

/// Some of upstream's lowerings take `index` for `i64` on every target.
fn retyped_cast<'ir>(op: Op<'ir>) -> Option<Value<'ir>> {
    let (b, source, to) = (Builder::before(op), op.operand(0), op.result(0).ty());
    let form = |ty: Type| (!ty.is_memref() && ty.element().int_bits().is_some()).then(|| ty.shape());
    if source.ty() == to || form(source.ty()).is_some() && form(source.ty()) == form(to) {
        return Some(b.resize(Sign::Signed, source, to));
    }
    // A vector of several dimensions is lowered to arrays of vectors of one.
    let widened = |vector: Type<'ir>, arrays: Type<'ir>| {
        let innermost = std::iter::successors(arrays.member(&[0]), |ty| ty.member(&[0])).last()?.element();
        let differs = vector.is_vector() && innermost.int_bits().is_some() && innermost != vector.element();
        differs.then(|| vector.with_element(innermost))
    };
    if let Some(wide) = widened(source.ty(), to) {
        return Some(b.value(op.name(), &[b.resize(Sign::Signed, source, wide)], to));
    }
    Some(b.resize(Sign::Signed, b.value(op.name(), &[source], widened(to, source.ty())?), to))
}

fn retyped_constant(op: Op<'_>) -> Option<Value<'_>> {
    let (value, ty) = (op.attr("value")?, op.result(0).ty());
    if value.ty() == ty {
        return None;
    }
    if let Some(number) = value.as_splat().unwrap_or(value).as_int() {
        op.set_attr("value", op.ir().int_attr(ty, number));
        return None;
    }
    let b = Builder::before(op);
    Some(b.resize(Sign::Signed, b.constant(value), ty))
}

fn index_op<'ir>(op: Op<'ir>, name: &str) -> Option<Value<'ir>> {
    let b = Builder::before(op);
    let twin = match name {
        "constant" | "bool.constant" => return Some(b.int(op.result(0).ty(), op.attr("value")?.as_int()?)),
        "sizeof" => return Some(b.size(op.ir().context().index_bits().into())),
        "cmp" => {
            let written = op.attr("pred")?.to_string();
            let word = written.trim_end_matches('>').rsplit([' ', '<']).next()?;
            let predicate = Predicate::ALL.into_iter().find(|predicate| predicate.keyword() == word)?;
            return Some(b.compare(predicate, op.operand(0), op.operand(1)));
        }
        _ => format!("arith.{name}i"),
    };
    Some(b.same_type(&twin, &op.operands()))
}
