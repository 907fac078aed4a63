//! Constant ranges of integers, and the range that follows from how a value is computed.

use lathe_dialects::interfaces::{IntOp, int_op};
use lathe_dialects::{BinaryOp, Sign, mem};
use lathe_ir::Value;
use rustc_hash::FxHashMap;

/// Stands for every integer from here up, and its negation for every one from there down.
pub const INFINITY: i128 = i128::MAX;

/// The integers from `least` to `most`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub struct Interval {
    pub least: i128,
    pub most: i128,
}

#[expect(missing_docs)]
impl Interval {
    pub const ALL: Self = Self::new(-INFINITY, INFINITY);

    pub const fn new(least: i128, most: i128) -> Self {
        Self { least, most }
    }

    pub const fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    /// All that the type of `value` holds.
    pub fn of_type(value: Value, sign: Sign) -> Self {
        let (least, most) = sign.range(value.ty().int_bits().unwrap_or(64).min(64));
        Self::new(least, most)
    }

    pub fn contains(self, other: Self) -> bool {
        self.least <= other.least && other.most <= self.most
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.least.min(other.least), self.most.max(other.most))
    }

    pub fn plus(self, other: Self) -> Self {
        let add = |a: i128, b: i128, infinity| match a == infinity || b == infinity {
            true => infinity,
            false => a.saturating_add(b).max(-INFINITY),
        };
        Self::new(add(self.least, other.least, -INFINITY), add(self.most, other.most, INFINITY))
    }

    pub fn negated(self) -> Self {
        Self::new(-self.most, -self.least)
    }

    pub fn times(self, other: Self) -> Self {
        self.corners(other, |a, b| a.saturating_mul(b).max(-INFINITY))
    }

    /// The range of an operation that is monotonic in each operand.
    fn corners(self, other: Self, operation: impl Fn(i128, i128) -> i128) -> Self {
        let row = |a| Self::point(operation(a, other.least)).union(Self::point(operation(a, other.most)));
        row(self.least).union(row(self.most))
    }

    /// The greatest magnitude.
    pub fn magnitude(self) -> i128 {
        self.most.max(-self.least)
    }
}

/// The ranges of values, from their ops alone: no condition and no loop counts.
#[derive(Default)]
pub struct Intervals<'ir> {
    known: FxHashMap<(Value<'ir>, Sign), Interval>,
    depth: u32,
}

impl<'ir> Intervals<'ir> {
    /// The range of an integer of up to 64 bits that is read as `sign`.
    pub fn of(&mut self, value: Value<'ir>, sign: Sign) -> Interval {
        const DEEPEST: u32 = 64;
        if let Some(&known) = self.known.get(&(value, sign)) {
            return known;
        }
        let whole = Interval::of_type(value, sign);
        self.depth += 1;
        let found = (self.depth < DEEPEST).then(|| self.unwrapped(value, sign)).flatten();
        self.depth -= 1;
        let range = found.filter(|&range| whole.contains(range)).unwrap_or(whole);
        self.known.insert((value, sign), range);
        range
    }

    /// A range that holds some integer with the bits of `value`.
    fn unwrapped(&mut self, value: Value<'ir>, sign: Sign) -> Option<Interval> {
        let bits = value.ty().int_bits()?;
        if value.op().is_some_and(|op| op.is::<mem::Row>()) {
            return Some(Interval::new(0, Sign::Signed.range(bits).1));
        }
        Some(match int_op(value)? {
            IntOp::Constant(constant) => Interval::point(sign.wrap(constant.into(), bits)),
            IntOp::Extend(read, narrow) => self.of(narrow, read),
            IntOp::Truncate(wide) => self.of(wide, sign),
            IntOp::Select(_, a, b) => self.of(a, sign).union(self.of(b, sign)),
            IntOp::Abs(a) => Interval::new(0, self.of(a, Sign::Signed).magnitude()),
            IntOp::BitCount(_) => Interval::new(0, bits.into()),
            IntOp::Binary(op, a, b) => self.binary(op, a, b, sign)?,
            IntOp::Compare(..) | IntOp::Overflows(..) => return None,
        })
    }

    fn binary(&mut self, op: BinaryOp, a: Value<'ir>, b: Value<'ir>, sign: Sign) -> Option<Interval> {
        let read = match op {
            BinaryOp::Div(read) | BinaryOp::Rem(read) | BinaryOp::Shr(read) => read,
            BinaryOp::Min(read) | BinaryOp::Max(read) => read,
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => Sign::Unsigned,
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl => sign,
        };
        let (x, y) = (self.of(a, read), self.of(b, read));
        let is_shift = Interval::new(0, i128::from(a.ty().int_bits()?) - 1).contains(y);
        Some(match op {
            BinaryOp::Add if y.least == y.most => x.plus(self.of(b, Sign::Signed)),
            BinaryOp::Add => x.plus(y),
            BinaryOp::Sub => x.plus(y.negated()),
            BinaryOp::Mul => x.times(y),
            BinaryOp::Shl if is_shift => x.times(Interval::new(1 << y.least, 1 << y.most)),
            BinaryOp::Shr(_) if is_shift => x.corners(y, |a, b| a >> b),
            BinaryOp::Div(_) if y.least >= 0 => x.corners(y, |a, b| a / b.max(1)),
            BinaryOp::Rem(_) => {
                let most = (y.magnitude() - 1).max(0);
                Interval::new(x.least.clamp(-most, 0), x.most.clamp(0, most))
            }
            BinaryOp::And => Interval::new(0, x.most.min(y.most)),
            BinaryOp::Or | BinaryOp::Xor => {
                Interval::new(0, (x.most.max(y.most) as u128 + 1).next_power_of_two() as i128 - 1)
            }
            BinaryOp::Min(_) => x.corners(y, i128::min),
            BinaryOp::Max(_) => x.corners(y, i128::max),
            BinaryOp::Shl | BinaryOp::Shr(_) | BinaryOp::Div(_) => return None,
        })
    }
}
