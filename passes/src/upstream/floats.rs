//! Spells out `arith.maximumf` and `arith.minimumf` of `f64` on 32-bit targets, where LLVM 22 cannot select them.

use lathe_dialects::Arith;
use lathe_dialects::arith::FloatPredicate;
use lathe_ir::{Builder, Op};

/// Whether [`expand_extremum`] is for `op`.
pub fn is_unselectable(op: Op) -> bool {
    matches!(op.name(), "arith.maximumf" | "arith.minimumf")
        && op.ir().context().index_bits() < 64
        && op.result(0).ty().element() == op.ir().f64_type()
}

pub fn expand_extremum(op: Op) {
    let (b, [x, y], is_maximum) = (Builder::before(op), [op.operand(0), op.operand(1)], op.name() == "arith.maximumf");
    let (floats, integers) = (x.ty(), x.ty().with_element(b.ir().int_type(64)));
    // Equal numbers differ at most in the sign of a zero.
    let bits = [x, y].map(|it| b.value("arith.bitcast", &[it], integers));
    let tie =
        b.value("arith.bitcast", &[if is_maximum { b.and(bits[0], bits[1]) } else { b.or(bits[0], bits[1]) }], floats);
    let wins = b.compare_floats(if is_maximum { FloatPredicate::Ogt } else { FloatPredicate::Olt }, x, y);
    let ordered = b.select(b.compare_floats(FloatPredicate::Oeq, x, y), tie, b.select(wins, x, y));
    op.replace(&[b.select(b.compare_floats(FloatPredicate::Uno, x, y), b.same_type("arith.addf", &[x, y]), ordered)]);
}
