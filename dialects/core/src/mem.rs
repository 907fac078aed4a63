//! The `mem` dialect: memory as base pointers and indices.
//!
//! A slice is a pointer and a length. A `Vec` in memory is a *row*: a header of those two words. Only `mem.row` and
//! `mem.set_row` touch headers, so a store to an element never changes one. A header owns its row: rows of different
//! headers never overlap, and while a header holds a row, nothing reaches that row but through the header.

use lathe_ir::kit::*;
use lathe_ir::{Builder, Type, Value, op};

/// The dialect.
pub static DIALECT: Dialect = Dialect {
    name: "mem",
    doc: "Memory as base pointers and indices. Strides, sizes and alignments are in bytes, and indices are unsigned. \
          No access is checked.",
    ops: &[
        Load::DEFINITION,
        Store::DEFINITION,
        Offset::DEFINITION,
        Row::DEFINITION,
        SetRow::DEFINITION,
        CopyElements::DEFINITION,
        Alloc::DEFINITION,
        Free::DEFINITION,
        Stack::DEFINITION,
        Constant::DEFINITION,
        Global::DEFINITION,
        Symbol::DEFINITION,
        Opaque::DEFINITION,
    ],
    types: &[],
};

/// The greatest alignment of a `mem.stack`, `mem.constant` or `mem.global`.
pub const MOST_ALIGNMENT: u64 = 4096;

/// What can be loaded and stored.
pub struct Element;

impl Constraint for Element {
    const DESCRIPTION: &'static str = "an integer, float or pointer, or a vector of them";

    fn allows(ty: Type) -> bool {
        ty.bits().is_some() || ty.lanes().is_some()
    }
}

/// The bytes from one element to the next, for an access of type `ty`. A vector's lanes are elements.
pub fn element_stride(ty: Type) -> u64 {
    u64::from(ty.element().bits().unwrap_or(8).div_ceil(8).next_power_of_two())
}

op! {
    /// Reads element `index` of the array at `base`. A vector reads as many elements as it has lanes.
    /// With an `extent`, that many elements are readable where the op runs, so a transform may read ahead among them.
    pub struct Load = "mem.load" {
        operands: { base: Pointer, index: Size, extent: Variadic<Size> },
        results: { value: Element },
        traits: [Reads],
        interfaces: [Verify],
        syntax: "$base `[` $index `:` type($index) `]` `:` type($value) (`of` $extent `:` type($extent))?",
    }
}

op! {
    /// Writes element `index` of the array at `base`. A vector writes as many elements as it has lanes.
    pub struct Store = "mem.store" {
        operands: { value: Element, base: Pointer, index: Size },
        traits: [Writes],
        syntax: "$value `,` $base `[` $index `:` type($index) `]` `:` type($value)",
    }
}

op! {
    /// The address `index * stride` bytes from `base`. It may be used only if it is within the same allocation.
    pub struct Offset = "mem.offset" {
        operands: { base: Pointer, index: Size },
        results: { address = Pointer },
        attributes: { stride: Number },
        traits: [Pure],
        syntax: "$base `[` $index `*` $stride `:` type($index) `]`",
    }
}

op! {
    /// Reads header `index` of the `count` headers at `base`. All of them are readable. That may rest on an earlier
    /// `check.slice` or, for a constant count at a `mem.offset`, on any earlier guard, but on no other condition.
    pub struct Row = "mem.row" {
        operands: { base: Pointer, index: Size, count: Size },
        results: { start = Pointer, len = Size },
        traits: [Reads, SameType(&["index", "count", "len"])],
        syntax: "$base `[` $index `]` `of` $count `:` type($index)",
    }
}

op! {
    /// Writes header `index` of those at `base`.
    pub struct SetRow = "mem.set_row" {
        operands: { start: Pointer, len: Size, base: Pointer, index: Size },
        traits: [Writes, SameType(&["index", "len"])],
        syntax: "$start `,` $len `,` $base `[` $index `]` `:` type($index)",
    }
}

op! {
    /// Copies `count * stride` bytes. The two ranges may overlap.
    pub struct CopyElements = "mem.copy" {
        operands: { target: Pointer, source: Pointer, count: Size },
        attributes: { stride: Number },
        traits: [Reads, Writes],
        syntax: "$count `*` $stride `from` $source `to` $target `:` type($count)",
    }
}

op! {
    /// Allocates `count * stride` bytes on the heap. Panics at `site` if that is more than half the address space.
    pub struct Alloc = "mem.alloc" {
        operands: { count: Size },
        results: { start = Pointer },
        attributes: { stride: Number, zeroed: Flag, site: Text },
        syntax: "$count `*` $stride $zeroed `:` type($count) `at` $site",
    }
}

op! {
    /// Frees what `mem.alloc` gave. A null pointer is allowed.
    pub struct Free = "mem.free" {
        operands: { start: Pointer },
        syntax: "$start",
    }
}

op! {
    /// Memory in the function's frame, with undefined contents. It lasts until the op runs again or the function returns.
    pub struct Stack = "mem.stack" {
        results: { start = Pointer },
        attributes: { size: Number, align: Number },
        traits: [Allocates],
        interfaces: [Verify],
        syntax: "$size `align` $align",
    }
}

op! {
    /// The address of read-only data.
    pub struct Constant = "mem.constant" {
        results: { start = Pointer },
        attributes: { bytes: Bytes, align: Number },
        traits: [Pure],
        interfaces: [Verify],
        syntax: "$bytes `align` $align",
    }
}

op! {
    /// The address of writable memory that starts as zeros. All ops with the same `key` give the same memory.
    pub struct Global = "mem.global" {
        results: { start = Pointer },
        attributes: { key: Text, size: Number, align: Number },
        traits: [Pure],
        interfaces: [Verify],
        syntax: "$key $size `align` $align",
    }
}

op! {
    /// The address of a function or of data that the linker resolves.
    pub struct Symbol = "mem.symbol" {
        results: { address = Pointer },
        attributes: { key: Text },
        traits: [Pure],
        syntax: "$key",
    }
}

op! {
    /// Gives its operand, and hides from every optimiser that it does, and what it does with memory: Rust's `black_box`.
    pub struct Opaque = "mem.opaque" {
        operands: { value: Element },
        results: { hidden = Element },
        traits: [SameType(&["value", "hidden"])],
        syntax: "$value `:` type($value)",
    }
}

impl<'ir> Load<'ir> {
    /// Reads an element, with no word on what else is readable.
    pub fn element(b: Builder<'ir>, base: Value<'ir>, index: Value<'ir>, ty: Type<'ir>) -> Value<'ir> {
        Self::build(b, base, index, &[], ty).value()
    }
}

impl<'ir> Verify<'ir> for Load<'ir> {
    fn verify(&self) -> Result<(), String> {
        if self.extent().len() <= 1 { Ok(()) } else { Err("takes at most one extent".to_owned()) }
    }
}

macro_rules! aligned {
    ($($name:ident),*) => {$(
        impl<'ir> Verify<'ir> for $name<'ir> {
            fn verify(&self) -> Result<(), String> {
                let is_valid = self.align().is_power_of_two() && self.align() <= MOST_ALIGNMENT;
                if is_valid { Ok(()) } else { Err(format!("needs an alignment that is a power of two up to {MOST_ALIGNMENT}")) }
            }
        }
    )*};
}

aligned!(Stack, Constant, Global);
