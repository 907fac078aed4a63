//! The types of the language.

use std::fmt;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    Bool,
    Char,
    Int(Int),
    Float(Float),
    /// The type of an expression that does not finish.
    Never,
    Tuple(Arc<[Ty]>),
    Array(Arc<Ty>, u64),
    Slice(Arc<Ty>),
    /// The bytes of a string literal. It is like a slice, but has no elements that a program can name.
    Str,
    Vec(Arc<Ty>),
    Ref(Mutability, Arc<Ty>),
    /// A link of an iterator chain, with the type of its items. It is never a value.
    Iterator(Arc<Ty>),
    /// A raw address, which only the runtime can name.
    Address,
    /// Not known yet. None is left after inference.
    Variable(Variable),
    /// Stands for a type about which an error was reported, and fits everywhere.
    Error,
}

/// An inference variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub index: u32,
    pub class: Class,
}

/// The types that a [`Variable`] may turn out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Any,
    Int,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mutability {
    Shared,
    Mutable,
}

impl Mutability {
    pub fn when(is_mutable: bool) -> Self {
        if is_mutable { Self::Mutable } else { Self::Shared }
    }
}

/// The lifetime of a reference in a type that is written out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lifetime {
    Elided,
    Static,
}

/// An integer type. `usize` and `isize` have their target's width, and still differ from the fixed type of that width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Int {
    pub is_signed: bool,
    pub is_size: bool,
    pub bits: u32,
}

impl Int {
    pub const U8: Self = Self::fixed(false, 8);
    pub const U32: Self = Self::fixed(false, 32);
    pub const U64: Self = Self::fixed(false, 64);
    pub const I32: Self = Self::fixed(true, 32);

    pub const fn fixed(is_signed: bool, bits: u32) -> Self {
        Self { is_signed, is_size: false, bits }
    }

    pub fn usize(pointer_bits: u32) -> Self {
        Self { is_signed: false, is_size: true, bits: pointer_bits }
    }

    pub fn named(name: &str, pointer_bits: u32) -> Option<Self> {
        let (is_signed, width) = (name.starts_with('i'), name.strip_prefix(['i', 'u'])?);
        match width {
            "size" => Some(Self { is_signed, ..Self::usize(pointer_bits) }),
            "8" | "16" | "32" | "64" => Some(Self::fixed(is_signed, width.parse().ok()?)),
            _ => None,
        }
    }

    pub fn unsigned(self) -> Self {
        Self { is_signed: false, ..self }
    }

    pub fn min(self) -> i128 {
        if self.is_signed { -(1 << (self.bits - 1)) } else { 0 }
    }

    pub fn max(self) -> i128 {
        (1 << (self.bits - u32::from(self.is_signed))) - 1
    }

    pub fn holds(self, value: i128) -> bool {
        (self.min()..=self.max()).contains(&value)
    }

    /// The low bits of a value, with zeros above them.
    pub fn encode(self, value: i128) -> u64 {
        self.unsigned().wrap(value) as u64
    }

    /// The value of this type that has the same low bits.
    pub fn wrap(self, value: i128) -> i128 {
        let unused = 128 - self.bits;
        if self.is_signed { value << unused >> unused } else { ((value as u128) << unused >> unused) as i128 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Float {
    F32,
    F64,
}

impl Float {
    pub fn named(name: &str) -> Option<Self> {
        [("f32", Self::F32), ("f64", Self::F64)].into_iter().find(|&(known, _)| known == name).map(|(_, float)| float)
    }

    pub fn bits(self) -> u32 {
        if self == Self::F32 { 32 } else { 64 }
    }

    /// The bits of the nearest value of this type.
    pub fn encode(self, value: f64) -> u64 {
        if self == Self::F32 { (value as f32).to_bits().into() } else { value.to_bits() }
    }

    pub fn decode(self, bits: u64) -> f64 {
        if self == Self::F32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
    }
}

impl Ty {
    pub fn unit() -> Self {
        Self::Tuple(Arc::default())
    }

    pub fn primitive(name: &str, pointer_bits: u32) -> Option<Self> {
        match name {
            "bool" => Some(Self::Bool),
            "char" => Some(Self::Char),
            "str" => Some(Self::Str),
            _ => Int::named(name, pointer_bits).map(Self::Int).or(Float::named(name).map(Self::Float)),
        }
    }

    pub fn reference(mutability: Mutability, to: Self) -> Self {
        Self::Ref(mutability, Arc::new(to))
    }

    pub fn is_unit(&self) -> bool {
        matches!(self, Self::Tuple(fields) if fields.is_empty())
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Variable(Variable { class: Class::Int, .. }))
    }

    pub fn is_float(&self) -> bool {
        matches!(self, Self::Float(_) | Self::Variable(Variable { class: Class::Float, .. }))
    }

    pub fn is_number(&self) -> bool {
        self.is_integer() || self.is_float()
    }

    pub fn is_scalar(&self) -> bool {
        self.is_number() || matches!(self, Self::Bool | Self::Char | Self::Address)
    }

    /// Whether it stands only behind a reference, which then has a length too.
    pub fn is_unsized(&self) -> bool {
        matches!(self, Self::Slice(_) | Self::Str)
    }

    /// Whether nothing at all is known about it yet.
    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Variable(Variable { class: Class::Any, .. }))
    }

    /// The integer type that it is or behaves as: `bool` compares as one unsigned bit.
    pub fn as_int(&self) -> Option<Int> {
        match self {
            Self::Int(int) => Some(*int),
            Self::Bool => Some(Int::fixed(false, 1)),
            Self::Char => Some(Int::U32),
            _ => None,
        }
    }

    /// The type of the elements of an array, slice or vector.
    pub fn element(&self) -> Option<&Self> {
        match self {
            Self::Array(element, _) | Self::Slice(element) | Self::Vec(element) => Some(element),
            _ => None,
        }
    }

    /// The type of what lies in the memory of an array, slice, vector or string.
    pub fn stored_element(&self) -> &Self {
        self.element().unwrap_or(&Self::Int(Int::U8))
    }

    /// The type behind any number of references.
    pub fn peeled(&self) -> &Self {
        if let Self::Ref(_, target) = self { target.peeled() } else { self }
    }

    /// The types that it is made of.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Tuple(fields) => fields,
            Self::Array(part, _) | Self::Slice(part) | Self::Vec(part) | Self::Ref(_, part) | Self::Iterator(part) => {
                std::slice::from_ref(part)
            }
            _ => &[],
        }
    }

    /// The same kind of type with other parts.
    pub fn map(&self, mut convert: impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::Tuple(fields) if !fields.is_empty() => Self::Tuple(fields.iter().map(convert).collect()),
            Self::Array(element, count) => Self::Array(convert(element).into(), *count),
            Self::Slice(element) => Self::Slice(convert(element).into()),
            Self::Vec(element) => Self::Vec(convert(element).into()),
            Self::Ref(mutability, target) => Self::Ref(*mutability, convert(target).into()),
            Self::Iterator(item) => Self::Iterator(convert(item).into()),
            _ => self.clone(),
        }
    }

    /// Whether it, or a type anywhere inside it, passes the test.
    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.contains(test))
    }

    /// Like [`contains`](Self::contains), but without looking behind references.
    pub fn owns(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || !matches!(self, Self::Ref(..)) && self.parts().iter().any(|part| part.owns(test))
    }

    pub fn has_error(&self) -> bool {
        self.contains(&|ty| *ty == Self::Error)
    }

    pub fn has_reference(&self) -> bool {
        self.contains(&|ty| matches!(ty, Self::Ref(..)))
    }

    /// The number of `&` in it. Each has a lifetime, and those are numbered from the left.
    pub fn reference_count(&self) -> usize {
        usize::from(matches!(self, Self::Ref(..))) + self.parts().iter().map(Self::reference_count).sum::<usize>()
    }

    pub fn needs_drop(&self) -> bool {
        self.owns(&|ty| matches!(ty, Self::Vec(_)))
    }

    pub fn owns_array(&self) -> bool {
        match self {
            Self::Tuple(fields) => fields.iter().any(Self::owns_array),
            _ => matches!(self, Self::Array(..)),
        }
    }

    pub fn is_copy(&self) -> bool {
        !self.owns(&|ty| ty.is_unsized() || matches!(ty, Self::Vec(_) | Self::Ref(Mutability::Mutable, _)))
    }

    pub fn is_clone(&self) -> bool {
        !self.owns(&|ty| ty.is_unsized() || matches!(ty, Self::Ref(Mutability::Mutable, _)))
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = if self.is_signed { 'i' } else { 'u' };
        if self.is_size { write!(f, "{letter}size") } else { write!(f, "{letter}{}", self.bits) }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Char => f.write_str("char"),
            Self::Int(int) => int.fmt(f),
            Self::Float(float) => write!(f, "f{}", float.bits()),
            Self::Never => f.write_str("!"),
            Self::Str => f.write_str("str"),
            Self::Tuple(fields) => {
                let names: Vec<_> = fields.iter().map(Self::to_string).collect();
                write!(f, "({}{})", names.join(", "), if fields.len() == 1 { "," } else { "" })
            }
            Self::Array(element, count) => write!(f, "[{element}; {count}]"),
            Self::Slice(element) => write!(f, "[{element}]"),
            Self::Vec(element) => write!(f, "Vec<{element}>"),
            Self::Ref(Mutability::Shared, target) => write!(f, "&{target}"),
            Self::Ref(Mutability::Mutable, target) => write!(f, "&mut {target}"),
            Self::Iterator(item) => write!(f, "impl Iterator<Item = {item}>"),
            Self::Address => f.write_str("Address"),
            Self::Variable(Variable { class: Class::Int, .. }) => f.write_str("{integer}"),
            Self::Variable(Variable { class: Class::Float, .. }) => f.write_str("{float}"),
            Self::Variable(_) | Self::Error => f.write_str("_"),
        }
    }
}
