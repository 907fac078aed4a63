//! Turns guards into a branch to a cold block that calls the runtime and never comes back.

use lathe_dialects::check::{Arithmetic, Assert, Bounds, Division, DivisionKind, Overflow, Slice, UNKNOWN_SITE};
use lathe_dialects::hints::Hint;
use lathe_dialects::interfaces::{Condition, guard};
use lathe_dialects::{Arith, BinaryOp, Predicate, Sign, func, llvm};
use lathe_ir::{Builder, NewOp, Op, Value};

use super::annotations::veiled;
use super::symbols::Symbols;
use crate::cfg::split_after;

/// Lowers `op` if it is a guard, by moving the rest of its block. Go through a block backwards to move each op once.
pub fn lower_guard<'ir>(op: Op<'ir>, symbols: &mut Symbols<'ir>) {
    let Some(guard) = guard(op).filter(|_| !op.is_terminator()) else { return };
    let b = Builder::before(op);
    let holds = match op.cast::<Overflow>() {
        Some(check) => fits_sharing_the_result(check),
        None => emit_condition(b, &guard.condition()),
    };
    let holds = if Hint::Fallback.is_on(op) { veiled(b, holds) } else { holds };
    let (passed, failed) = (split_after(op), op.block().region().add_block(&[]));
    Hint::Likely.put_on(func::branch(b, holds, (passed, &[]), (failed, &[])));
    let b = Builder::at_end(failed).located(op.location());
    report_failure(op, b, symbols);
    b.create(NewOp::named("llvm.unreachable"));
    op.erase();
}

/// Computes whether `condition` holds. That never traps.
pub fn emit_condition<'ir>(b: Builder<'ir>, condition: &Condition<'ir>) -> Value<'ir> {
    match *condition {
        Condition::Is(value, true) => value,
        Condition::Is(value, false) => b.not(value),
        Condition::Compare(predicate, lhs, rhs) => b.compare(predicate, lhs, rhs),
        Condition::Fits(op, sign, lhs, rhs) => checked(b, op, sign, lhs, rhs).1,
        Condition::Divides(Sign::Unsigned, _, rhs) => b.compare_with(Predicate::Ne, rhs, 0),
        Condition::Divides(Sign::Signed, lhs, rhs) => {
            let top_bit = b.int(lhs.ty(), i64::from(lhs.ty().int_bits().unwrap_or(1)) - 1);
            let least = b.binary(BinaryOp::Shl, b.int(lhs.ty(), 1), top_bit);
            let fits = b.or(b.compare(Predicate::Ne, lhs, least), b.compare_with(Predicate::Ne, rhs, -1));
            b.and(b.compare_with(Predicate::Ne, rhs, 0), fits)
        }
        Condition::All(ref parts) => {
            let each = parts.iter().map(|part| emit_condition(b, part));
            each.reduce(|all, next| b.and(all, next)).unwrap_or_else(|| b.bool(true))
        }
    }
}

/// The wrapped sum, difference or product, and whether it is exact.
fn checked<'ir>(
    b: Builder<'ir>,
    op: BinaryOp,
    sign: Sign,
    lhs: Value<'ir>,
    rhs: Value<'ir>,
) -> (Value<'ir>, Value<'ir>) {
    let name = match (op, sign) {
        // LLVM's loop analyses read these two best as comparisons.
        (BinaryOp::Sub, Sign::Unsigned) => return (b.sub(lhs, rhs), b.compare(Predicate::Uge, lhs, rhs)),
        (BinaryOp::Add, Sign::Unsigned) => {
            let sum = b.add(lhs, rhs);
            return (sum, b.compare(Predicate::Uge, sum, lhs));
        }
        (BinaryOp::Add, Sign::Signed) => "llvm.intr.sadd.with.overflow",
        (BinaryOp::Sub, Sign::Signed) => "llvm.intr.ssub.with.overflow",
        (_, Sign::Signed) => "llvm.intr.smul.with.overflow",
        (_, Sign::Unsigned) => "llvm.intr.umul.with.overflow",
    };
    let ir = b.ir();
    let pair_type = ir.fixed_type(&format!("!llvm.struct<({}, i1)>", lhs.ty()));
    let pair = b.value(name, &[lhs, rhs], pair_type);
    let part = |at, ty| llvm::extract(b, pair, &[at], ty);
    (part(0, lhs.ty()), b.not(part(1, ir.bool_type())))
}

/// Whether the arithmetic fits. The wrapping op that follows the guard gives way to the result of the test.
fn fits_sharing_the_result(check: Overflow<'_>) -> Value<'_> {
    let op = BinaryOp::from(check.arithmetic());
    let (result, fits) = checked(Builder::before(check.op()), op, check.sign(), check.lhs(), check.rhs());
    if let Some(twin) =
        check.next().filter(|next| next.name() == op.arith_name() && next.operands() == check.operands())
    {
        twin.replace(&[result]);
    }
    fits
}

/// Calls the runtime with what it needs to say why `op` failed.
fn report_failure<'ir>(op: Op<'ir>, b: Builder<'ir>, symbols: &mut Symbols<'ir>) {
    let located = || op.location().place().filter(|place| !place.file.starts_with('@')).map(|place| place.to_string());
    let site = op.attr("site").and_then(|site| site.as_str()).map(str::to_owned).or_else(located);
    let mut arguments = vec![symbols.site(b, site.as_deref().unwrap_or(UNKNOWN_SITE))];
    let widen = |value| b.resize(Sign::Unsigned, value, b.ir().size_type());
    let function = if op.is::<Bounds>() || op.is::<Slice>() {
        arguments.extend(op.operands().into_iter().map(widen));
        if op.is::<Bounds>() { "lathe.rt.fail_bounds" } else { "lathe.rt.fail_slice" }
    } else {
        arguments.extend(message(op, b, symbols));
        let given = op.cast::<Assert>().map(Assert::arguments).unwrap_or_default();
        // Arguments that no `{}` asks for need no register.
        let unread = std::iter::repeat_with(|| b.poison(b.ir().size_type()));
        arguments.extend(given.into_iter().map(widen).chain(unread).take(3));
        "lathe.rt.fail"
    };
    let [_, function] = symbols.call(b, function, &arguments, &[]);
    function.set_attr("passthrough", b.ir().array_attr(&["cold", "noreturn"].map(|word| b.ir().string_attr(word))));
}

/// The address and length of what a failure of `op` prints. The words are rustc's.
fn message<'ir>(op: Op<'ir>, b: Builder<'ir>, symbols: &mut Symbols<'ir>) -> [Value<'ir>; 2] {
    let mut text = |text: &str| [symbols.constant(b, text.as_bytes(), 1), b.size(text.len() as i64)];
    if let Some(check) = op.cast::<Overflow>() {
        text(match check.arithmetic() {
            Arithmetic::Add => "attempt to add with overflow",
            Arithmetic::Sub => "attempt to subtract with overflow",
            Arithmetic::Mul => "attempt to multiply with overflow",
        })
    } else if let Some(check) = op.cast::<Division>() {
        let (by_zero, overflow) = match check.operation() {
            DivisionKind::Div => ("attempt to divide by zero", "attempt to divide with overflow"),
            DivisionKind::Rem => (
                "attempt to calculate the remainder with a divisor of zero",
                "attempt to calculate the remainder with overflow",
            ),
        };
        if check.sign() == Sign::Unsigned {
            return text(by_zero);
        }
        let (is_zero, by_zero, overflow) =
            (b.compare_with(Predicate::Eq, check.rhs(), 0), text(by_zero), text(overflow));
        [0, 1].map(|at| b.select(is_zero, by_zero[at], overflow[at]))
    } else {
        // Only `check.assert` has places for arguments in its message.
        let plain = || op.attr("msg")?.as_str().map(|it| it.replace('{', "{{"));
        let given = op.attr("message").and_then(|it| it.as_str()).map(str::to_owned).or_else(plain);
        text(&given.unwrap_or_else(|| format!("`{}` failed", op.name())))
    }
}
