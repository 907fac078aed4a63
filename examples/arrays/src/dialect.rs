//! The `arr` dialect: its type, its ops, and their rules.

use lathe_ir::kit::*;
use lathe_ir::{Attr, Folded, Op, Type, Value, op};

pub static DIALECT: Dialect = Dialect {
    name: "arr",
    doc: "Arrays of numbers as values.",
    ops: &[Iota::DEFINITION, Shift::DEFINITION, Map::DEFINITION, Reduce::DEFINITION, Yield::DEFINITION],
    types: &[&ARRAY],
};

pub static ARRAY: TypeDefinition = TypeDefinition {
    name: "arr.array",
    doc: "A row of numbers whose length is known at run time, such as `!arr.array<f32>`.",
    verify: |parameters| match parameters {
        [element] if element.as_type().is_some_and(is_number) => Ok(()),
        _ => Err("an array takes one parameter: an integer or float type".to_owned()),
    },
};

fn is_number(ty: Type) -> bool {
    Integer::allows(ty) || Float::allows(ty)
}

/// The type of the elements, if `ty` is an array.
pub fn element(ty: Type<'_>) -> Option<Type<'_>> {
    ty.parameters(&ARRAY)?.first().copied().and_then(Attr::as_type)
}

/// Allows only arrays as an operand or result.
pub struct Array;

impl Constraint for Array {
    const DESCRIPTION: &'static str = "an array";

    fn allows(ty: Type) -> bool {
        element(ty).is_some()
    }
}

op! {
    /// The integers from 0 up to `count`, which is left out.
    pub struct Iota = "arr.iota" {
        operands: { count: Index },
        results: { output: Array },
        traits: [Pure],
        interfaces: [Verify],
        syntax: "$count `:` type($output)",
    }
}

op! {
    /// `input` without its first `amount` elements, or without any if it has fewer.
    pub struct Shift = "arr.shift" {
        operands: { input: Array },
        results: { output = Array },
        attributes: { amount: Number },
        traits: [Pure, SameType(&["input", "output"])],
        interfaces: [Fold],
        syntax: "$input `by` $amount `:` type($input)",
    }
}

op! {
    /// Element `i` is what the body gives for element `i` of each input. The result is as long as the first input. It is
    /// a panic to need an element that another input lacks.
    pub struct Map = "arr.map" {
        operands: { inputs: Variadic<Array> },
        results: { output: Array },
        regions: [body],
        traits: [RecursiveEffects, SingleBlock(Yield::NAME)],
        interfaces: [Verify],
        syntax: "$inputs `:` type($inputs) `->` type($output) $body",
    }
}

op! {
    /// Starts from `init`, and has the body combine what it has so far with the next element of each input, for as long
    /// as the first input has one.
    pub struct Reduce = "arr.reduce" {
        operands: { init: Any, inputs: Variadic<Array> },
        results: { total = Any },
        regions: [body],
        traits: [RecursiveEffects, SingleBlock(Yield::NAME), SameType(&["init", "total"])],
        interfaces: [Verify],
        syntax: "$init `:` type($init) `over` $inputs `:` type($inputs) $body",
    }
}

op! {
    /// Ends the body of an `arr.map` or `arr.reduce`.
    pub struct Yield = "arr.yield" {
        operands: { value: Any },
        traits: [Terminator, Pure],
        syntax: "$value `:` type($value)",
    }
}

impl<'ir> Fold<'ir> for Shift<'ir> {
    fn fold(&self) -> Option<Vec<Folded<'ir>>> {
        (self.amount() == 0).then(|| vec![Folded::Value(self.input())])
    }
}

impl<'ir> Verify<'ir> for Iota<'ir> {
    fn verify(&self) -> Result<(), String> {
        let counts = element(self.output().ty()).is_some_and(Integer::allows);
        if counts { Ok(()) } else { Err("gives integers only".to_owned()) }
    }
}

impl<'ir> Verify<'ir> for Map<'ir> {
    fn verify(&self) -> Result<(), String> {
        verify_body(self.op(), None, &self.inputs(), element(self.output().ty()))
    }
}

impl<'ir> Verify<'ir> for Reduce<'ir> {
    fn verify(&self) -> Result<(), String> {
        verify_body(self.op(), Some(self.init().ty()), &self.inputs(), Some(self.init().ty()))
    }
}

/// The body has an argument for each operand of `op`, and yields a `result`.
fn verify_body(op: Op, carried: Option<Type>, inputs: &[Value], result: Option<Type>) -> Result<(), String> {
    let body = op.region(0).entry();
    let wanted = carried.into_iter().chain(inputs.iter().filter_map(|input| element(input.ty())));
    if inputs.is_empty() || !body.arguments().into_iter().map(Value::ty).eq(wanted) {
        return Err("needs an input, and a body that takes one element of each".to_owned());
    }
    match body.last().and_then(Op::cast::<Yield>) {
        Some(end) if Some(end.value().ty()) == result => Ok(()),
        _ => Err("needs a body that ends in an `arr.yield` of the result's type".to_owned()),
    }
}
