//! Builders for upstream's `arith` ops. They take vectors as well as scalars.

use lathe_ir::{Attr, Builder, NewOp, Op, Type, Value};

use crate::{BinaryOp, Predicate, Sign};

/// A comparison of floats, with upstream's meaning: the ordered ones are false for NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum FloatPredicate {
    Oeq = 1,
    Ogt = 2,
    Oge = 3,
    Olt = 4,
    Ole = 5,
    One = 6,
    Ord = 7,
    Ueq = 8,
    Ugt = 9,
    Uge = 10,
    Ult = 11,
    Ule = 12,
    Une = 13,
    Uno = 14,
}

/// Arithmetic on a [`Builder`].
pub trait Arith<'ir>: Copy {
    /// The builder that the ops go through.
    fn builder(self) -> Builder<'ir>;

    /// `arith.constant`.
    fn constant(self, value: Attr<'ir>) -> Value<'ir> {
        let op = NewOp { results: &[value.ty()], attrs: &[("value", value)], ..NewOp::named("arith.constant") };
        self.builder().create(op).result(0)
    }

    /// An integer constant, cut to the width of `ty`.
    fn int(self, ty: Type<'ir>, value: i64) -> Value<'ir> {
        self.constant(ty.ir().int_attr(ty, value))
    }

    /// An integer constant as wide as a pointer.
    fn size(self, value: i64) -> Value<'ir> {
        self.int(self.builder().ir().size_type(), value)
    }

    /// An `i1` constant.
    fn bool(self, value: bool) -> Value<'ir> {
        self.int(self.builder().ir().bool_type(), value.into())
    }

    /// A float constant.
    fn float(self, ty: Type<'ir>, value: f64) -> Value<'ir> {
        self.constant(ty.ir().float_attr(ty, value))
    }

    /// The null pointer.
    fn null(self) -> Value<'ir> {
        self.builder().value("llvm.mlir.zero", &[], self.builder().ir().pointer_type())
    }

    /// A value that nothing may depend on.
    fn poison(self, ty: Type<'ir>) -> Value<'ir> {
        self.builder().value("llvm.mlir.poison", &[], ty)
    }

    /// `value`, or some fixed value if it is poison.
    fn freeze(self, value: Value<'ir>) -> Value<'ir> {
        self.same_type("llvm.freeze", &[value])
    }

    /// An op whose result has the type of its first operand, such as `arith.addf` or `math.sqrt`.
    fn same_type(self, name: &str, operands: &[Value<'ir>]) -> Value<'ir> {
        self.builder().value(name, operands, operands[0].ty())
    }

    /// Wrapping integer arithmetic.
    fn binary(self, op: BinaryOp, lhs: Value<'ir>, rhs: Value<'ir>) -> Value<'ir> {
        self.same_type(op.arith_name(), &[lhs, rhs])
    }

    /// `lhs + rhs`, wrapping.
    fn add(self, lhs: Value<'ir>, rhs: Value<'ir>) -> Value<'ir> {
        self.binary(BinaryOp::Add, lhs, rhs)
    }

    /// `lhs - rhs`, wrapping.
    fn sub(self, lhs: Value<'ir>, rhs: Value<'ir>) -> Value<'ir> {
        self.binary(BinaryOp::Sub, lhs, rhs)
    }

    /// `lhs * rhs`, wrapping.
    fn mul(self, lhs: Value<'ir>, rhs: Value<'ir>) -> Value<'ir> {
        self.binary(BinaryOp::Mul, lhs, rhs)
    }

    /// `lhs & rhs`.
    fn and(self, lhs: Value<'ir>, rhs: Value<'ir>) -> Value<'ir> {
        self.binary(BinaryOp::And, lhs, rhs)
    }

    /// `lhs | rhs`.
    fn or(self, lhs: Value<'ir>, rhs: Value<'ir>) -> Value<'ir> {
        self.binary(BinaryOp::Or, lhs, rhs)
    }

    /// `!value`.
    fn not(self, value: Value<'ir>) -> Value<'ir> {
        self.binary(BinaryOp::Xor, value, self.int(value.ty(), -1))
    }

    /// Integer arithmetic with a constant on the right.
    fn binary_with(self, op: BinaryOp, lhs: Value<'ir>, rhs: i64) -> Value<'ir> {
        self.binary(op, lhs, self.int(lhs.ty(), rhs))
    }

    /// `arith.cmpi`.
    fn compare(self, predicate: Predicate, lhs: Value<'ir>, rhs: Value<'ir>) -> Value<'ir> {
        comparison(self.builder(), "arith.cmpi", predicate as i64, [lhs, rhs])
    }

    /// `arith.cmpi` with a constant on the right.
    fn compare_with(self, predicate: Predicate, lhs: Value<'ir>, rhs: i64) -> Value<'ir> {
        self.compare(predicate, lhs, self.int(lhs.ty(), rhs))
    }

    /// `arith.cmpf`.
    fn compare_floats(self, predicate: FloatPredicate, lhs: Value<'ir>, rhs: Value<'ir>) -> Value<'ir> {
        comparison(self.builder(), "arith.cmpf", predicate as i64, [lhs, rhs])
    }

    /// `arith.select`.
    fn select(self, condition: Value<'ir>, then: Value<'ir>, otherwise: Value<'ir>) -> Value<'ir> {
        self.builder().value("arith.select", &[condition, then, otherwise], then.ty())
    }

    /// Converts an integer or `index` to `ty`, by extending it as `sign` says or by cutting it.
    fn resize(self, sign: Sign, value: Value<'ir>, ty: Type<'ir>) -> Value<'ir> {
        let (from, to) = (value.ty().element(), ty.element());
        let name = match sign {
            _ if from == to => return value,
            Sign::Signed if from.is_index() || to.is_index() => "arith.index_cast",
            Sign::Unsigned if from.is_index() || to.is_index() => "arith.index_castui",
            _ if to.bits() < from.bits() => "arith.trunci",
            Sign::Signed => "arith.extsi",
            Sign::Unsigned => "arith.extui",
        };
        self.builder().value(name, &[value], ty)
    }
}

impl<'ir> Arith<'ir> for Builder<'ir> {
    fn builder(self) -> Self {
        self
    }
}

fn comparison<'ir>(b: Builder<'ir>, name: &str, predicate: i64, operands: [Value<'ir>; 2]) -> Value<'ir> {
    let ir = b.ir();
    let (results, attrs) =
        ([operands[0].ty().with_element(ir.bool_type())], [("predicate", ir.int_attr(ir.int_type(64), predicate))]);
    b.create(NewOp { operands: &operands, results: &results, attrs: &attrs, ..NewOp::named(name) }).result(0)
}

const FLAGS: &str = "overflowFlags";
const MAY_WRAP: &str = "#arith.overflow<none>";
const NEVER_WRAPS: &str = "#arith.overflow<nsw, nuw>";

fn flag(sign: Sign) -> &'static str {
    if sign == Sign::Signed { "#arith.overflow<nsw>" } else { "#arith.overflow<nuw>" }
}

/// Promises that an `arith` addition, subtraction, multiplication or left shift does not wrap when read as `sign`:
/// `nsw` or `nuw`. Other ops are left alone.
pub fn promise_no_wrap(op: Op, sign: Sign) {
    if matches!(op.name(), "arith.addi" | "arith.subi" | "arith.muli" | "arith.shli") {
        let alone = op.ir().fixed_attr(flag(sign));
        let has_other = promises_no_wrap(op) && op.attr(FLAGS) != Some(alone);
        op.set_attr(FLAGS, if has_other { op.ir().fixed_attr(NEVER_WRAPS) } else { alone })
    }
}

/// Whether an `arith` op has an `nsw` or `nuw`, which may hold only where the op stands.
pub fn promises_no_wrap(op: Op) -> bool {
    op.name().starts_with("arith.") && op.attr(FLAGS).is_some_and(|flags| flags != op.ir().fixed_attr(MAY_WRAP))
}

/// Takes back what [`promise_no_wrap`] promised, for an op that moves to where the promise may not hold.
pub fn allow_wrap(op: Op) {
    if promises_no_wrap(op) {
        op.set_attr(FLAGS, op.ir().fixed_attr(MAY_WRAP))
    }
}

/// Whether `op` promises not to wrap when read as `sign`.
pub fn promises(op: Op, sign: Sign) -> bool {
    let says = |text| op.attr(FLAGS) == Some(op.ir().fixed_attr(text));
    promises_no_wrap(op) && (says(flag(sign)) || says(NEVER_WRAPS))
}
