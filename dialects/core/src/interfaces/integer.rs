//! Integer arithmetic on scalars.

use lathe_ir::{Op, Value, interface, keywords};

keywords! {
    /// How the bits of an integer are read.
    pub enum Sign { Signed = "signed", Unsigned = "unsigned" }
}

impl Sign {
    /// The least and the greatest integer of `bits` bits, for widths from 1 to 64.
    pub fn range(self, bits: u32) -> (i128, i128) {
        match self {
            Self::Signed => (-(1 << (bits - 1)), (1 << (bits - 1)) - 1),
            Self::Unsigned => (0, (1 << bits) - 1),
        }
    }

    /// The integer of `bits` bits that is congruent to `value`.
    pub fn wrap(self, value: i128, bits: u32) -> i128 {
        let least = self.range(bits).0;
        (value.wrapping_sub(least) & ((1 << bits) - 1)) + least
    }
}

keywords! {
    /// A comparison of integers, in the order in which `arith` and `llvm` number them.
    pub enum Predicate {
        Eq = "eq", Ne = "ne",
        Slt = "slt", Sle = "sle", Sgt = "sgt", Sge = "sge",
        Ult = "ult", Ule = "ule", Ugt = "ugt", Uge = "uge",
    }
}

impl Predicate {
    /// Every predicate.
    pub const ALL: [Self; 10] =
        [Self::Eq, Self::Ne, Self::Slt, Self::Sle, Self::Sgt, Self::Sge, Self::Ult, Self::Ule, Self::Ugt, Self::Uge];

    /// `<`, `<=`, `>` or `>=`.
    pub fn ordered(sign: Sign, is_less: bool, is_strict: bool) -> Self {
        Self::ALL[2 + 4 * usize::from(sign == Sign::Unsigned) + 2 * usize::from(!is_less) + usize::from(!is_strict)]
    }

    /// How an ordered comparison reads its operands, and `None` for `eq` and `ne`.
    pub fn sign(self) -> Option<Sign> {
        match self {
            Self::Eq | Self::Ne => None,
            Self::Slt | Self::Sle | Self::Sgt | Self::Sge => Some(Sign::Signed),
            _ => Some(Sign::Unsigned),
        }
    }

    /// Whether this is `<` or `<=`.
    pub fn is_less(self) -> bool {
        matches!(self, Self::Slt | Self::Sle | Self::Ult | Self::Ule)
    }

    /// Whether it is false for equal operands.
    pub fn is_strict(self) -> bool {
        matches!(self, Self::Ne | Self::Slt | Self::Sgt | Self::Ult | Self::Ugt)
    }

    /// The predicate that holds where this one does not.
    pub fn negated(self) -> Self {
        match self.sign() {
            Some(sign) => Self::ordered(sign, !self.is_less(), !self.is_strict()),
            None if self == Self::Eq => Self::Ne,
            None => Self::Eq,
        }
    }

    /// The predicate that says the same with the operands exchanged.
    pub fn swapped(self) -> Self {
        self.sign().map_or(self, |sign| Self::ordered(sign, !self.is_less(), self.is_strict()))
    }
}

/// An operation on two integers of one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div(Sign),
    Rem(Sign),
    And,
    Or,
    Xor,
    Shl,
    Shr(Sign),
    Min(Sign),
    Max(Sign),
}

macro_rules! binary_names {
    ($($op:ident $(($sign:ident))? = $arith:literal, $llvm:literal;)*) => {
        impl BinaryOp {
            /// The `arith` op that does this.
            pub fn arith_name(self) -> &'static str {
                match self {
                    $(Self::$op $((Sign::$sign))? => $arith,)*
                }
            }

            /// What the `arith` or `llvm` op of this name does.
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($arith | $llvm => Some(Self::$op $((Sign::$sign))?),)*
                    _ => None,
                }
            }
        }
    };
}

binary_names! {
    Add = "arith.addi", "llvm.add";
    Sub = "arith.subi", "llvm.sub";
    Mul = "arith.muli", "llvm.mul";
    Div(Signed) = "arith.divsi", "llvm.sdiv";
    Div(Unsigned) = "arith.divui", "llvm.udiv";
    Rem(Signed) = "arith.remsi", "llvm.srem";
    Rem(Unsigned) = "arith.remui", "llvm.urem";
    And = "arith.andi", "llvm.and";
    Or = "arith.ori", "llvm.or";
    Xor = "arith.xori", "llvm.xor";
    Shl = "arith.shli", "llvm.shl";
    Shr(Signed) = "arith.shrsi", "llvm.ashr";
    Shr(Unsigned) = "arith.shrui", "llvm.lshr";
    Min(Signed) = "arith.minsi", "llvm.intr.smin";
    Min(Unsigned) = "arith.minui", "llvm.intr.umin";
    Max(Signed) = "arith.maxsi", "llvm.intr.smax";
    Max(Unsigned) = "arith.maxui", "llvm.intr.umax";
}

/// How an integer is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntOp<'ir> {
    /// A constant, sign-extended.
    Constant(i64),
    /// Wrapping arithmetic.
    Binary(BinaryOp, Value<'ir>, Value<'ir>),
    /// A comparison of integers.
    Compare(Predicate, Value<'ir>, Value<'ir>),
    /// The second value if the first is true, else the third.
    Select(Value<'ir>, Value<'ir>, Value<'ir>),
    /// A narrower integer, made wider.
    Extend(Sign, Value<'ir>),
    /// The low bits of an integer that is as wide or wider.
    Truncate(Value<'ir>),
    /// The magnitude of a signed integer, wrapping for the least one.
    Abs(Value<'ir>),
    /// A count of some of the bits of an integer.
    BitCount(Value<'ir>),
    /// Whether the exact sum, difference or product does not fit the type.
    Overflows(BinaryOp, Sign, Value<'ir>, Value<'ir>),
}

/// An op with one integer result that the analyses can see through.
pub trait IntegerOp<'ir> {
    /// How the result is computed.
    fn computes(&self) -> IntOp<'ir>;
}
interface!(IntegerOp);

fn is_understood(value: Value) -> bool {
    value.ty().int_bits().is_some_and(|bits| (1..=64).contains(&bits))
}

/// How `value` is computed, if it and its operands are integers of up to 64 bits.
pub fn int_op(value: Value<'_>) -> Option<IntOp<'_>> {
    let op = value.op().filter(|_| is_understood(value))?;
    let operand = |at| Some(op.operand(at)).filter(|&it| is_understood(it));
    let resize = |sign| {
        operand(0).map(|from| match from.ty().int_bits() < value.ty().int_bits() {
            true => IntOp::Extend(sign, from),
            false => IntOp::Truncate(from),
        })
    };
    Some(match op.name() {
        "arith.constant" | "llvm.mlir.constant" | "index.constant" => IntOp::Constant(op.attr("value")?.as_int()?),
        "arith.cmpi" | "llvm.icmp" => {
            let predicate = *Predicate::ALL.get(usize::try_from(op.attr("predicate")?.as_int()?).ok()?)?;
            IntOp::Compare(predicate, operand(0)?, operand(1)?)
        }
        "arith.select" | "llvm.select" => selection(operand(0)?, operand(1)?, operand(2)?),
        "arith.extsi" | "arith.index_cast" | "llvm.sext" => resize(Sign::Signed)?,
        "arith.extui" | "arith.index_castui" | "llvm.zext" => resize(Sign::Unsigned)?,
        "arith.trunci" | "llvm.trunc" | "llvm.intr.expect" => IntOp::Truncate(operand(0)?),
        "math.absi" | "llvm.intr.abs" => IntOp::Abs(operand(0)?),
        "math.ctlz" | "math.cttz" | "math.ctpop" | "llvm.intr.ctlz" | "llvm.intr.cttz" | "llvm.intr.ctpop" => {
            IntOp::BitCount(operand(0)?)
        }
        "llvm.extractvalue" => with_overflow(op)?,
        name => match BinaryOp::named(name) {
            Some(binary) => IntOp::Binary(binary, operand(0)?, operand(1)?),
            None => op.interface::<dyn IntegerOp>()?.computes(),
        },
    })
}

/// `a && b` and `a || b` are selections, so that `b` may be poison where it does not count.
fn selection<'ir>(condition: Value<'ir>, then: Value<'ir>, otherwise: Value<'ir>) -> IntOp<'ir> {
    let is = |value: Value, truth: i64| {
        let is_constant = value.ty() == condition.ty() && value.op().is_some_and(|op| op.operand_count() == 0);
        is_constant && constant_int(value) == Some(truth)
    };
    if is(otherwise, 0) {
        IntOp::Binary(BinaryOp::And, condition, then)
    } else if is(then, -1) {
        IntOp::Binary(BinaryOp::Or, condition, otherwise)
    } else {
        IntOp::Select(condition, then, otherwise)
    }
}

/// One half of the pair that `llvm.intr.sadd.with.overflow` and its like give.
fn with_overflow(extract: Op<'_>) -> Option<IntOp<'_>> {
    let pair = extract.operand(0).op()?;
    let (sign, name) = pair.name().strip_prefix("llvm.intr.")?.strip_suffix(".with.overflow")?.split_at(1);
    let sign = if sign == "s" { Sign::Signed } else { Sign::Unsigned };
    let op = BinaryOp::named(&format!("llvm.{name}")).filter(|_| is_understood(pair.operand(0)))?;
    Some(match extract.attr("position")?.as_int_array()?[..] {
        [0] => IntOp::Binary(op, pair.operand(0), pair.operand(1)),
        _ => IntOp::Overflows(op, sign, pair.operand(0), pair.operand(1)),
    })
}

/// The value of an integer constant, sign-extended: `true` is -1.
pub fn constant_int(value: Value) -> Option<i64> {
    if let IntOp::Constant(constant) = int_op(value)? { Some(constant) } else { None }
}
