//! The kinds of attribute that an op may declare, each with its Rust type.

use crate::{Attr, Ir};

/// How an attribute is written in an op's own syntax.
#[derive(Clone, Copy, Debug)]
pub enum Notation {
    /// As MLIR writes any attribute.
    Attribute,
    /// A quoted string.
    Quoted,
    /// A bare number.
    Number,
    /// The attribute's name, or nothing.
    Flag,
    /// One of these words.
    Keyword(&'static [&'static str]),
}

/// A kind of attribute. [`keywords!`](crate::keywords) makes one from an enum.
pub trait AttrKind {
    /// What a builder takes and an accessor returns.
    type Value<'a>;
    /// Completes "must be ...".
    const DESCRIPTION: &'static str;
    /// How it is written.
    const NOTATION: Notation;

    /// The attribute for `value`, or `None` to leave it out.
    fn store<'ir>(value: Self::Value<'_>, ir: &'ir Ir) -> Option<Attr<'ir>>;

    /// The value of an attribute that may be absent, or `None` if that is not of this kind.
    fn load(attr: Option<Attr<'_>>) -> Option<Self::Value<'_>>;
}

macro_rules! kinds {
    ($($name:ident: $value:ty, $description:literal, $notation:ident, |$given:ident, $ir:ident| $store:expr, |$attr:ident| $load:expr;)*) => {$(
        #[doc = concat!("An attribute that is ", $description, ".")]
        pub struct $name;

        impl AttrKind for $name {
            type Value<'a> = $value;
            const DESCRIPTION: &'static str = $description;
            const NOTATION: Notation = Notation::$notation;

            fn store<'ir>($given: Self::Value<'_>, $ir: &'ir Ir) -> Option<Attr<'ir>> {
                $store
            }

            fn load($attr: Option<Attr<'_>>) -> Option<Self::Value<'_>> {
                $load
            }
        }
    )*};
}

kinds! {
    AnyAttr: Attr<'a>, "of any kind", Attribute, |value, ir| Some(value.moved_to(ir)), |attr| attr;
    Text: &'a str, "UTF-8 text", Quoted, |value, ir| Some(ir.string_attr(value)), |attr| attr?.as_str();
    Bytes: &'a [u8], "a string of bytes", Quoted, |value, ir| Some(ir.string_attr(value)), |attr| attr?.as_bytes();
    Number: u64, "a whole number", Number, |value, ir| Some(ir.int_attr(ir.int_type(64), value as i64)), |attr| Some(attr?.as_int()? as u64);
    Flag: bool, "present or absent", Flag, |value, ir| value.then(|| ir.unit_attr()), |attr| Some(attr.is_some());
}
