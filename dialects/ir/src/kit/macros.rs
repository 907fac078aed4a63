//! The macros that declare ops, keyword attributes and interfaces.

/// Declares an op. The sections come in this order, and all but `syntax` may be left out.
///
/// ```
/// use lathe_ir::{Dialect, kit::*, op};
///
/// op! {
///     /// Limits `value` to `bits` bits.
///     pub struct Saturate = "demo.saturate" {
///         operands: { value: Integer },
///         results: { limited = Integer },
///         attributes: { bits: Number },
///         traits: [Pure, SameType(&["value", "limited"])],
///         syntax: "$value `to` $bits `:` type($value)",
///     }
/// }
///
/// static DEMO: Dialect = Dialect { name: "demo", doc: "", ops: &[Saturate::DEFINITION], types: &[] };
/// ```
///
/// | Section | Holds |
/// |---|---|
/// | `operands` | `name: C`, where `C` is a [`Constraint`](crate::kit::Constraint) or `Variadic<C>` |
/// | `results` | `name: C` if the builder takes the type, `name = C` if `C` or a `SameType` trait gives it |
/// | `attributes` | `name: K`, where `K` is an [`AttrKind`](crate::kit::AttrKind) |
/// | `regions`, `successors` | names; the last operands are one variadic group for each successor |
/// | `traits` | variants of [`Trait`](crate::kit::Trait) |
/// | `interfaces` | traits that the struct implements, such as [`Verify`](crate::kit::Verify) and [`Fold`](crate::kit::Fold) |
///
/// The struct gets an accessor for each name, and `build(builder, operands, result types, attributes, successors)`,
/// which leaves the regions empty. It dereferences to [`Op`](crate::Op).
///
/// | Syntax | Stands for |
/// |---|---|
/// | `` `word` `` | a keyword, or one of `( ) [ ] < > , : = * + ->` |
/// | `$name` | an operand, attribute, region or successor |
/// | `type($name)` | the types of an operand or result |
/// | `bind($region, $operand)` | `%argument = %operand`: the region's next arguments; with `: type` if variadic |
/// | `( ... )?` | a part that is left out when all in it is empty; it starts with a keyword or an operand |
#[macro_export]
macro_rules! op {
    (
        $(#[doc = $doc:literal])*
        $visibility:vis struct $op:ident = $name:literal {
            $(operands: { $($operand:ident: $operand_group:ty),* $(,)? },)?
            $(results: { $($result:ident $(: $given:ty)? $(= $inferred:ty)?),* $(,)? },)?
            $(attributes: { $($attribute:ident: $kind:ty),* $(,)? },)?
            $(regions: [$($region:ident),*],)?
            $(successors: [$($successor:ident),*],)?
            $(traits: [$($declared_trait:expr),* $(,)?],)?
            $(interfaces: [$($interface:ident),*],)?
            syntax: $syntax:literal $(,)?
        }
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visibility struct $op<'ir>($crate::Op<'ir>);

        #[allow(dead_code, clippy::too_many_arguments, clippy::extra_unused_lifetimes, clippy::len_without_is_empty)]
        impl<'ir> $op<'ir> {
            /// The op's full name.
            pub const NAME: &'static str = $name;

            /// The declaration, to list in a dialect.
            pub const DEFINITION: &'static $crate::kit::OpDefinition = {
                #[allow(unused_imports)]
                use $crate::kit::Trait::*;
                static DEFINITION: $crate::kit::OpDefinition = $crate::kit::OpDefinition {
                    name: $name,
                    doc: concat!($($doc, "\n"),*),
                    operands: &[$($($crate::kit::GroupSpec::of::<$operand_group>(stringify!($operand))),*)?],
                    results: &[$($($crate::kit::GroupSpec::of::<$($given)? $($inferred)?>(stringify!($result))),*)?],
                    attributes: &[$($($crate::kit::AttrSpec::of::<$kind>(stringify!($attribute))),*)?],
                    regions: &[$($(stringify!($region)),*)?],
                    successors: &[$($(stringify!($successor)),*)?],
                    traits: &[$($($declared_trait),*)?],
                    interfaces: &[$($(&$crate::kit::Implementation::<dyn $interface<'static>>(|op| Box::new($op(op)))),*)?],
                    syntax: $syntax,
                    compiled_syntax: ::std::sync::OnceLock::new(),
                };
                &DEFINITION
            };

            /// Creates the op, with empty regions.
            #[track_caller]
            pub fn build<'given>(
                builder: $crate::Builder<'ir>,
                $($($operand: <$operand_group as $crate::kit::Group>::Given<'given, $crate::Value<'ir>>,)*)?
                $($($($result: <$given as $crate::kit::Group>::Given<'given, $crate::Type<'ir>>,)?)*)?
                $($($attribute: <$kind as $crate::kit::AttrKind>::Value<'_>,)*)?
                $($($successor: $crate::Block<'ir>,)*)?
            ) -> Self
            where
                'ir: 'given,
            {
                Self(Self::DEFINITION.build(
                    builder,
                    &[$($(<$operand_group as $crate::kit::Group>::list($operand)),*)?],
                    &[$($(None$(.or(Some(<$given as $crate::kit::Group>::list($result))))?),*)?],
                    &[$($(<$kind as $crate::kit::AttrKind>::store($attribute, builder.ir())),*)?],
                    &[$($($successor),*)?],
                ))
            }

            /// The untyped op.
            pub fn op(self) -> $crate::Op<'ir> {
                self.0
            }

            $($(
                #[doc = concat!("The operand `", stringify!($operand), "`.")]
                pub fn $operand(self) -> <$operand_group as $crate::kit::Group>::Values<'ir> {
                    <$operand_group as $crate::kit::Group>::pick(Self::DEFINITION.group(self.0, stringify!($operand)))
                }
            )*)?

            $($(
                #[doc = concat!("The result `", stringify!($result), "`.")]
                pub fn $result(self) -> <$($given)? $($inferred)? as $crate::kit::Group>::Values<'ir> {
                    <$($given)? $($inferred)? as $crate::kit::Group>::pick(Self::DEFINITION.group(self.0, stringify!($result)))
                }
            )*)?

            $($(
                #[doc = concat!("The attribute `", stringify!($attribute), "`.")]
                pub fn $attribute(self) -> <$kind as $crate::kit::AttrKind>::Value<'ir> {
                    <$kind as $crate::kit::AttrKind>::load(self.0.attr(stringify!($attribute)))
                        .expect(concat!("`", $name, "` lacks a valid `", stringify!($attribute), "`"))
                }
            )*)?

            $($(
                #[doc = concat!("The region `", stringify!($region), "`.")]
                pub fn $region(self) -> $crate::Region<'ir> {
                    self.0.region(Self::DEFINITION.regions.iter().take_while(|&&name| name != stringify!($region)).count())
                }
            )*)?

            $($(
                #[doc = concat!("The successor `", stringify!($successor), "`.")]
                pub fn $successor(self) -> $crate::Block<'ir> {
                    self.0.successor(Self::DEFINITION.successors.iter().take_while(|&&name| name != stringify!($successor)).count())
                }
            )*)?
        }

        impl<'ir> $crate::kit::TypedOp<'ir> for $op<'ir> {
            fn from_op(op: $crate::Op<'ir>) -> Option<Self> {
                (op.name() == $name).then_some(Self(op))
            }
        }

        impl<'ir> ::std::ops::Deref for $op<'ir> {
            type Target = $crate::Op<'ir>;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }
    };
}

/// Declares an enum that is an attribute kind, written as a bare word: `pub enum Sign { Signed = "signed", ... }`.
#[macro_export]
macro_rules! keywords {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident { $($variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        $visibility enum $name {
            $(#[doc = concat!("`", $word, "`")] $variant),+
        }

        impl $name {
            /// The word that stands for this in text.
            pub fn keyword(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),+
                }
            }
        }

        impl $crate::kit::AttrKind for $name {
            type Value<'a> = Self;
            const DESCRIPTION: &'static str = concat!("one of", $(" `", $word, "`"),+);
            const NOTATION: $crate::kit::Notation = $crate::kit::Notation::Keyword(&[$($word),+]);

            fn store<'ir>(value: Self::Value<'_>, ir: &'ir $crate::Ir) -> Option<$crate::Attr<'ir>> {
                Some(ir.string_attr(value.keyword()))
            }

            fn load(attr: Option<$crate::Attr<'_>>) -> Option<Self::Value<'_>> {
                match attr?.as_str()? {
                    $($word => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }
    };
}

/// Makes a trait with one lifetime, `Name<'ir>`, an op interface: ops can list it, and passes can ask for it.
#[macro_export]
macro_rules! interface {
    ($name:ident) => {
        impl $crate::kit::Interface for dyn $name<'static> {
            type Object<'ir> = dyn $name<'ir> + 'ir;
        }
    };
}
