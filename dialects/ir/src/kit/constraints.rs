//! What types an operand or result may have.

use crate::{Ir, Type, Value};

/// A set of types. Implement it on a marker type to constrain operands and results to your own types.
pub trait Constraint {
    /// Completes "must be ...".
    const DESCRIPTION: &'static str;

    /// Whether `ty` is in the set.
    fn allows(ty: Type) -> bool;

    /// The type, if the set has only one. It then needs no place in the syntax or the builder.
    fn only(_: &Ir) -> Option<Type<'_>> {
        None
    }
}

macro_rules! constraints {
    ($($name:ident, $description:literal, $allows:expr $(, $only:expr)?;)*) => {$(
        #[doc = concat!("Allows ", $description, ".")]
        pub struct $name;

        impl Constraint for $name {
            const DESCRIPTION: &'static str = $description;

            fn allows(ty: Type) -> bool {
                let allows: fn(Type) -> bool = $allows;
                allows(ty)
            }

            $(fn only(ir: &Ir) -> Option<Type<'_>> {
                Some($only(ir))
            })?
        }
    )*};
}

constraints! {
    Any, "any type", |_| true;
    Integer, "an integer", |ty| ty.int_bits().is_some();
    Float, "a float", |ty| ty.float_bits().is_some();
    Bool, "`i1`", |ty| ty == ty.ir().bool_type(), Ir::bool_type;
    Index, "`index`", |ty| ty.is_index(), Ir::index_type;
    Pointer, "`!llvm.ptr`", |ty| ty == ty.ir().pointer_type(), Ir::pointer_type;
    Size, "an integer of 32 or 64 bits", |ty| matches!(ty.int_bits(), Some(32 | 64));
}

/// Any number of values, each allowed by `C`.
pub struct Variadic<C>(C);

/// One named operand or result: a single value, or a [`Variadic`] list.
pub trait Group {
    /// What each value must meet.
    type Each: Constraint;
    /// What an accessor returns.
    type Values<'ir>;
    /// What a builder takes, for values or for types.
    type Given<'a, T: 'a>;
    /// Whether the number of values is free.
    const IS_VARIADIC: bool;

    #[doc(hidden)]
    fn pick(values: Vec<Value<'_>>) -> Self::Values<'_>;
    #[doc(hidden)]
    fn list<'a, T: Copy + 'a>(given: Self::Given<'a, T>) -> Vec<T>;
}

impl<C: Constraint> Group for C {
    type Each = C;
    type Values<'ir> = Value<'ir>;
    type Given<'a, T: 'a> = T;
    const IS_VARIADIC: bool = false;

    fn pick(values: Vec<Value<'_>>) -> Value<'_> {
        values[0]
    }

    fn list<'a, T: Copy + 'a>(given: T) -> Vec<T> {
        vec![given]
    }
}

impl<C: Constraint> Group for Variadic<C> {
    type Each = C;
    type Values<'ir> = Vec<Value<'ir>>;
    type Given<'a, T: 'a> = &'a [T];
    const IS_VARIADIC: bool = true;

    fn pick(values: Vec<Value<'_>>) -> Vec<Value<'_>> {
        values
    }

    fn list<'a, T: Copy + 'a>(given: &'a [T]) -> Vec<T> {
        given.to_vec()
    }
}
