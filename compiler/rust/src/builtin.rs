//! The functions and methods of Rust's standard library that the language has.

use crate::body::BinaryOp;
use crate::types::{Float, Int, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Number(Number),
    Slice(Slice),
    Source(Source),
    Adapter(Adapter),
    Consumer(Consumer),
    /// Of what a shared reference points to. A slice gives a vector.
    Clone,
    /// `std::mem::swap`.
    Swap,
    BlackBox,
    /// `T::from`, a cast that loses nothing.
    From,
}

/// A method of numbers. The first three work on all that is ordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Min,
    Max,
    Clamp,
    Abs,
    Signum,
    RemEuclid,
    AbsDiff,
    Pow,
    DivCeil,
    Wrapping(BinaryOp),
    WrappingNeg,
    WrappingAbs,
    WrappingPow,
    Saturating(BinaryOp),
    RotateLeft,
    RotateRight,
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    /// A function from a float to a float, by the name of its op in the `math` dialect.
    Math(&'static str),
    IsNan,
    Powi,
    Powf,
    MulAdd,
    ToBits,
    FromBits,
    ToBytes(Endian),
    FromBytes(Endian),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Endian {
    Little,
    Big,
}

/// A method of slices. Its first argument is a reference to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slice {
    Len,
    IsEmpty,
    Swap,
    Fill,
    CopyFrom,
    SplitAt,
    Reverse,
}

/// The start of an iterator chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// With one argument it has no end.
    Range {
        is_inclusive: bool,
    },
    /// References to the elements of a slice.
    Elements,
    /// The elements of an array or vector in a temporary, by value.
    Owned,
    Chunks {
        is_exact: bool,
    },
    Windows,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adapter {
    Rev,
    StepBy,
    Enumerate,
    Zip,
    Skip,
    Take,
    Copied,
    Map,
    Filter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consumer {
    Sum,
    Product,
    Count,
    Fold,
    Any,
    All,
}

/// The number types that have a method.
#[derive(Clone, Copy)]
enum Owners {
    All,
    Signed,
    Integers,
    SignedIntegers,
    UnsignedIntegers,
    Floats,
}

const NUMBER_METHODS: &[(&str, Number, Owners)] = {
    use {BinaryOp::*, Number::*, Owners::*};
    &[
        ("min", Min, All),
        ("max", Max, All),
        ("clamp", Clamp, All),
        ("abs", Abs, Signed),
        ("signum", Signum, Signed),
        ("rem_euclid", RemEuclid, All),
        ("abs_diff", AbsDiff, Integers),
        ("pow", Pow, Integers),
        ("div_ceil", DivCeil, UnsignedIntegers),
        ("wrapping_add", Wrapping(Add), Integers),
        ("wrapping_sub", Wrapping(Sub), Integers),
        ("wrapping_mul", Wrapping(Mul), Integers),
        ("wrapping_div", Wrapping(Div), Integers),
        ("wrapping_rem", Wrapping(Rem), Integers),
        ("wrapping_shl", Wrapping(Shl), Integers),
        ("wrapping_shr", Wrapping(Shr), Integers),
        ("wrapping_neg", WrappingNeg, Integers),
        ("wrapping_abs", WrappingAbs, SignedIntegers),
        ("wrapping_pow", WrappingPow, Integers),
        ("saturating_add", Saturating(Add), Integers),
        ("saturating_sub", Saturating(Sub), Integers),
        ("saturating_mul", Saturating(Mul), Integers),
        ("rotate_left", RotateLeft, Integers),
        ("rotate_right", RotateRight, Integers),
        ("count_ones", CountOnes, Integers),
        ("leading_zeros", LeadingZeros, Integers),
        ("trailing_zeros", TrailingZeros, Integers),
        ("sqrt", Math("math.sqrt"), Floats),
        ("floor", Math("math.floor"), Floats),
        ("ceil", Math("math.ceil"), Floats),
        ("round", Math("math.round"), Floats),
        ("trunc", Math("math.trunc"), Floats),
        ("exp", Math("math.exp"), Floats),
        ("ln", Math("math.log"), Floats),
        ("log2", Math("math.log2"), Floats),
        ("log10", Math("math.log10"), Floats),
        ("sin", Math("math.sin"), Floats),
        ("cos", Math("math.cos"), Floats),
        ("tanh", Math("math.tanh"), Floats),
        ("is_nan", IsNan, Floats),
        ("powi", Powi, Floats),
        ("powf", Powf, Floats),
        ("mul_add", MulAdd, Floats),
        ("to_bits", ToBits, Floats),
        ("from_bits", FromBits, Floats),
        ("to_le_bytes", ToBytes(Endian::Little), All),
        ("to_be_bytes", ToBytes(Endian::Big), All),
        ("from_le_bytes", FromBytes(Endian::Little), All),
        ("from_be_bytes", FromBytes(Endian::Big), All),
    ]
};

impl Number {
    /// The methods and associated functions of a number type.
    pub fn all_of(ty: &Ty) -> impl Iterator<Item = (&'static str, Self)> {
        let is_signed = matches!(ty, Ty::Int(Int { is_signed: true, .. }));
        let (is_integer, is_float) = (ty.is_integer(), ty.is_float());
        let owned = NUMBER_METHODS.iter().filter(move |(.., owners)| match owners {
            Owners::All => is_integer || is_float,
            Owners::Signed => is_signed || is_float,
            Owners::Integers => is_integer,
            Owners::SignedIntegers => is_signed,
            Owners::UnsignedIntegers => is_integer && !is_signed,
            Owners::Floats => is_float,
        });
        owned.map(|&(name, method, _)| (name, method))
    }

    pub fn named(name: &str, ty: &Ty) -> Option<Self> {
        Self::all_of(ty).find(|&(known, _)| known == name).map(|(_, method)| method)
    }

    pub fn has_receiver(self) -> bool {
        !matches!(self, Self::FromBits | Self::FromBytes(_))
    }

    /// Its parameters, the receiver included, and its result, as a member of `ty`.
    pub fn signature(self, ty: &Ty) -> (Vec<Ty>, Ty) {
        use Number::*;
        let (this, u32) = (|| ty.clone(), Ty::Int(Int::U32));
        let unsigned = match ty {
            Ty::Int(int) => int.unsigned(),
            Ty::Float(float) => Int::fixed(false, float.bits()),
            _ => Int::U8,
        };
        let bytes = || Ty::Array(Ty::Int(Int::U8).into(), u64::from(unsigned.bits / 8));
        match self {
            Abs | Signum | WrappingNeg | WrappingAbs | Math(_) => (vec![this()], this()),
            Pow | WrappingPow | RotateLeft | RotateRight => (vec![this(), u32], this()),
            Wrapping(op) if op.is_shift() => (vec![this(), u32], this()),
            Min | Max | RemEuclid | DivCeil | Wrapping(_) | Saturating(_) | Powf => (vec![this(), this()], this()),
            Clamp | MulAdd => (vec![this(), this(), this()], this()),
            AbsDiff => (vec![this(), this()], Ty::Int(unsigned)),
            CountOnes | LeadingZeros | TrailingZeros => (vec![this()], u32),
            IsNan => (vec![this()], Ty::Bool),
            Powi => (vec![this(), Ty::Int(Int::I32)], this()),
            ToBits => (vec![this()], Ty::Int(unsigned)),
            FromBits => (vec![Ty::Int(unsigned)], this()),
            ToBytes(_) => (vec![this()], bytes()),
            FromBytes(_) => (vec![bytes()], this()),
        }
    }
}

/// The names of the constants that some number type has.
pub const TYPE_CONSTANTS: [&str; 8] =
    ["MIN", "MAX", "BITS", "INFINITY", "NEG_INFINITY", "NAN", "EPSILON", "MIN_POSITIVE"];

/// The type and bits of `T::NAME`.
pub fn type_constant(ty: &Ty, name: &str) -> Option<(Ty, u64)> {
    let pick =
        |narrow: f32, wide: f64| if *ty == Ty::Float(Float::F32) { narrow.to_bits().into() } else { wide.to_bits() };
    let bits = match (ty, name) {
        (Ty::Int(int), "BITS") => return Some((Ty::Int(Int::U32), int.bits.into())),
        (Ty::Int(int), "MIN") => int.encode(int.min()),
        (Ty::Int(int), "MAX") => int.encode(int.max()),
        (Ty::Float(_), "MIN") => pick(f32::MIN, f64::MIN),
        (Ty::Float(_), "MAX") => pick(f32::MAX, f64::MAX),
        (Ty::Float(_), "INFINITY") => pick(f32::INFINITY, f64::INFINITY),
        (Ty::Float(_), "NEG_INFINITY") => pick(f32::NEG_INFINITY, f64::NEG_INFINITY),
        (Ty::Float(_), "NAN") => pick(f32::NAN, f64::NAN),
        (Ty::Float(_), "EPSILON") => pick(f32::EPSILON, f64::EPSILON),
        (Ty::Float(_), "MIN_POSITIVE") => pick(f32::MIN_POSITIVE, f64::MIN_POSITIVE),
        _ => return None,
    };
    Some((ty.clone(), bits))
}

macro_rules! float_constants {
    ($($name:ident)*) => {
        /// `std::f32::consts` and `std::f64::consts`.
        pub const FLOAT_CONSTANTS: &[(&str, f32, f64)] =
            &[$((stringify!($name), std::f32::consts::$name, std::f64::consts::$name)),*];
    };
}

float_constants! {
    PI TAU E SQRT_2 LN_2 LN_10 LOG2_E LOG2_10 LOG10_E LOG10_2 FRAC_PI_2 FRAC_PI_3 FRAC_PI_4 FRAC_PI_6 FRAC_PI_8
    FRAC_1_PI FRAC_2_PI FRAC_2_SQRT_PI FRAC_1_SQRT_2 GOLDEN_RATIO EULER_GAMMA
}
