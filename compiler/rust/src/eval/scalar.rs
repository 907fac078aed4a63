//! Arithmetic on the bits of scalars. A failure is the message of the panic that it would be with overflow checks.

use super::Value;
use crate::body::{BinaryOp, Comparison, UnaryOp};
use crate::builtin::{Endian, Number};
use crate::types::{Float, Int, Ty};

pub type Outcome<T = u64> = Result<T, &'static str>;

pub fn overflow_message(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "attempt to add with overflow",
        BinaryOp::Sub => "attempt to subtract with overflow",
        BinaryOp::Div => "attempt to divide with overflow",
        BinaryOp::Rem => "attempt to calculate the remainder with overflow",
        BinaryOp::Shl => "attempt to shift left with overflow",
        BinaryOp::Shr => "attempt to shift right with overflow",
        _ => "attempt to multiply with overflow",
    }
}

pub const NEGATION_OVERFLOW: &str = "attempt to negate with overflow";

fn checked(int: Int, value: i128, message: &'static str) -> Outcome {
    if int.holds(value) { Ok(int.encode(value)) } else { Err(message) }
}

pub fn unary(op: UnaryOp, ty: &Ty, bits: u64) -> Outcome {
    match (op, ty, ty.as_int()) {
        (UnaryOp::Not, _, Some(int)) => Ok(int.encode(!i128::from(bits))),
        (UnaryOp::Negate, _, Some(int)) => checked(int, -int.wrap(bits.into()), NEGATION_OVERFLOW),
        (_, Ty::Float(float), _) => Ok(bits ^ 1 << (float.bits() - 1)),
        _ => unreachable!("inference allows no `{op:?}` on `{ty}`"),
    }
}

/// The amount of a shift may have any integer type: a negative one is too large as well.
pub fn binary(op: BinaryOp, ty: &Ty, left: u64, right: u64) -> Outcome {
    if let Ty::Float(float) = ty {
        // For an `f32`, rounding first to 53 bits and then to 24 gives the same as rounding once.
        let (a, b) = (float.decode(left), float.decode(right));
        return Ok(float.encode([a + b, a - b, a * b, a / b, a % b][op as usize]));
    }
    let int = ty.as_int().expect("operands are numbers or `bool`s");
    let (a, b) = (int.wrap(left.into()), int.wrap(right.into()));
    match op {
        BinaryOp::Shl | BinaryOp::Shr if right >= int.bits.into() => Err(overflow_message(op)),
        BinaryOp::Shl => Ok(int.encode(exact(op, a, b)?)),
        BinaryOp::Rem if a == int.min() && b == -1 => Err(overflow_message(op)),
        _ => checked(int, exact(op, a, b)?, overflow_message(op)),
    }
}

/// [`binary`] without overflow checks.
pub fn wrapping(op: BinaryOp, ty: &Ty, left: u64, right: u64) -> Outcome {
    match ty {
        Ty::Int(int) if !op.is_division() => integer_method(Number::Wrapping(op), *int, left, right),
        _ => binary(op, ty, left, right),
    }
}

/// The result in unbounded integers, except that a product past all types is only as large as can be.
fn exact(op: BinaryOp, a: i128, b: i128) -> Outcome<i128> {
    Ok(match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a.saturating_mul(b),
        BinaryOp::Div => a.checked_div(b).ok_or("attempt to divide by zero")?,
        BinaryOp::Rem => a.checked_rem(b).ok_or("attempt to calculate the remainder with a divisor of zero")?,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::Shl => a << b,
        BinaryOp::Shr => a >> b,
    })
}

pub fn compare(op: Comparison, ty: &Ty, left: u64, right: u64) -> bool {
    let order = match (ty, ty.as_int()) {
        (Ty::Float(float), _) => float.decode(left).partial_cmp(&float.decode(right)),
        (_, int) => int.map(|int| int.wrap(left.into()).cmp(&int.wrap(right.into()))),
    };
    order.map_or(op == Comparison::Ne, |order| {
        [order.is_eq(), order.is_ne(), order.is_lt(), order.is_le(), order.is_gt(), order.is_ge()][op as usize]
    })
}

pub fn cast(from: &Ty, to: &Ty, bits: u64) -> u64 {
    match (from, from.as_int().map(|int| int.wrap(bits.into())), to) {
        (_, Some(value), Ty::Int(to)) => to.encode(value),
        (_, Some(value), Ty::Float(Float::F32)) => (value as f32).to_bits().into(),
        (_, Some(value), Ty::Float(Float::F64)) => (value as f64).to_bits(),
        (Ty::Float(from), _, Ty::Float(to)) => to.encode(from.decode(bits)),
        (Ty::Float(from), _, Ty::Int(to)) => to.encode((from.decode(bits) as i128).clamp(to.min(), to.max())),
        _ => bits,
    }
}

/// Whether Rust allows this method of `ty` in a constant.
pub fn is_const(method: Number, ty: &Ty) -> bool {
    match method {
        Number::Min | Number::Max | Number::Clamp => ty.is_float(),
        Number::RemEuclid => ty.is_integer(),
        Number::Math(name) => matches!(name, "math.floor" | "math.ceil" | "math.round" | "math.trunc"),
        _ => !matches!(method, Number::Powi | Number::Powf),
    }
}

/// Applies a method for which [`is_const`] holds. `ty` is that of the first argument.
pub fn method(method: Number, ty: &Ty, arguments: &[Value]) -> Outcome<Value> {
    let bits = |index: usize| arguments.get(index).map_or(0, Value::bits);
    let ordered = |mut bytes: Vec<Value>, endian| {
        if endian == Endian::Big {
            bytes.reverse();
        }
        bytes
    };
    Ok(Value::Scalar(match (method, ty) {
        (Number::ToBits | Number::FromBits, _) => bits(0),
        (Number::ToBytes(endian), _) => {
            let bytes = bits(0).to_le_bytes().into_iter().take(crate::layout::size(ty, 64) as usize);
            return Ok(Value::list(ordered(bytes.map(|byte| Value::Scalar(byte.into())).collect(), endian)));
        }
        (Number::FromBytes(endian), _) => {
            ordered(arguments[0].parts().to_vec(), endian).iter().rfold(0, |high, byte| high << 8 | byte.bits())
        }
        (_, Ty::Float(float)) => float_method(method, *float, [0, 1, 2].map(|index| float.decode(bits(index))))?,
        _ => integer_method(method, ty.as_int().expect("only numbers have methods"), bits(0), bits(1))?,
    }))
}

fn float_method(method: Number, float: Float, [a, b, c]: [f64; 3]) -> Outcome {
    Ok(float.encode(match method {
        Number::IsNan => return Ok(a.is_nan().into()),
        Number::Min => a.min(b),
        Number::Max => a.max(b),
        Number::Clamp if b <= c => a.clamp(b, c),
        Number::Clamp => return Err("min > max, or either was NaN"),
        Number::Abs => a.abs(),
        Number::Signum => a.signum(),
        Number::MulAdd if float == Float::F32 => (a as f32).mul_add(b as f32, c as f32).into(),
        Number::MulAdd => a.mul_add(b, c),
        Number::Math("math.floor") => a.floor(),
        Number::Math("math.ceil") => a.ceil(),
        Number::Math("math.round") => a.round(),
        Number::Math("math.trunc") => a.trunc(),
        _ => return Err("this method cannot run in a constant"),
    }))
}

fn integer_method(method: Number, int: Int, left: u64, right: u64) -> Outcome {
    let (a, b, width) = (int.wrap(left.into()), int.wrap(right.into()), u64::from(int.bits));
    let rotated = |amount: u64| i128::from(left) << amount | i128::from(left) >> (width - amount);
    Ok(int.encode(match method {
        Number::Abs => return checked(int, a.abs(), NEGATION_OVERFLOW),
        Number::Pow => return checked(int, a.saturating_pow(right as u32), overflow_message(BinaryOp::Mul)),
        Number::RemEuclid => binary(BinaryOp::Rem, &Ty::Int(int), left, right).map(|_| a.rem_euclid(b))?,
        Number::DivCeil => exact(BinaryOp::Div, a + b - 1, b)?,
        Number::Signum => a.signum(),
        Number::AbsDiff => (a - b).abs(),
        Number::Wrapping(BinaryOp::Mul) => a.wrapping_mul(b),
        Number::Wrapping(op) => exact(op, a, if op.is_shift() { (right % width).into() } else { b })?,
        Number::WrappingNeg => -a,
        Number::WrappingAbs => a.abs(),
        Number::WrappingPow => a.wrapping_pow(right as u32),
        Number::Saturating(op) => exact(op, a, b)?.clamp(int.min(), int.max()),
        Number::RotateLeft => rotated(right % width),
        Number::RotateRight => rotated(width - right % width),
        Number::CountOnes => left.count_ones().into(),
        Number::LeadingZeros => (left.leading_zeros() - (64 - int.bits)).into(),
        Number::TrailingZeros => left.trailing_zeros().min(int.bits).into(),
        _ => return Err("this method cannot run in a constant"),
    }))
}
