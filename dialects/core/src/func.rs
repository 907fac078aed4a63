//! Builders and accessors for upstream's `func` and `cf` ops.

use lathe_ir::{Block, Builder, NewOp, Op, Type, Value};

/// Declares a private `func.func`. Adding a block to its region defines it.
pub fn declare<'ir>(b: Builder<'ir>, name: &str, inputs: &[Type<'ir>], results: &[Type<'ir>]) -> Op<'ir> {
    let ir = b.ir();
    let attrs = [
        ("sym_name", ir.string_attr(name)),
        ("function_type", ir.type_attr(ir.function_type(inputs, results))),
        ("sym_visibility", ir.string_attr("private")),
    ];
    b.create(NewOp { attrs: &attrs, regions: 1, ..NewOp::named("func.func") })
}

/// Creates a public `func.func` with an empty entry block.
pub fn define<'ir>(b: Builder<'ir>, name: &str, inputs: &[Type<'ir>], results: &[Type<'ir>]) -> Op<'ir> {
    let function = declare(b, name, inputs, results);
    function.remove_attr("sym_visibility");
    function.region(0).add_block(inputs);
    function
}

/// Whether `op` is a `func.func` or `llvm.func` with a body.
pub fn is_definition(op: Op) -> bool {
    matches!(op.name(), "func.func" | "llvm.func") && op.region(0).first().is_some()
}

/// The inputs and results of a `func.func`.
pub fn signature(function: Op<'_>) -> (Vec<Type<'_>>, Vec<Type<'_>>) {
    function.attr("function_type").and_then(|attr| attr.as_type()?.signature()).unwrap_or_default()
}

/// Gives each parameter the unit attributes of these names, such as `llvm.noalias`.
pub fn set_parameter_marks(function: Op, marks: &[&[&str]]) {
    let ir = function.ir();
    let dictionary =
        |names: &&[&str]| ir.dictionary_attr(&names.iter().map(|&name| (name, ir.unit_attr())).collect::<Vec<_>>());
    function.set_attr("arg_attrs", ir.array_attr(&marks.iter().map(dictionary).collect::<Vec<_>>()))
}

/// Whether a parameter has the attribute `name`.
pub fn parameter_has(function: Op, parameter: usize, name: &str) -> bool {
    let attrs = || function.attr("arg_attrs")?.as_array()?.get(parameter)?.as_dictionary();
    attrs().is_some_and(|attrs| attrs.iter().any(|attr| attr.0 == name))
}

/// `func.call`.
pub fn call<'ir>(b: Builder<'ir>, callee: &str, operands: &[Value<'ir>], results: &[Type<'ir>]) -> Op<'ir> {
    b.create(NewOp { operands, results, attrs: &[("callee", b.ir().symbol_attr(callee))], ..NewOp::named("func.call") })
}

/// The function that a `func.call` or a direct `llvm.call` calls.
pub fn callee(op: Op<'_>) -> Option<&str> {
    matches!(op.name(), "func.call" | "llvm.call").then(|| op.attr("callee")?.as_symbol())?
}

/// `func.return`.
pub fn ret<'ir>(b: Builder<'ir>, operands: &[Value<'ir>]) -> Op<'ir> {
    b.create(NewOp { operands, ..NewOp::named("func.return") })
}

/// `cf.br`.
pub fn jump<'ir>(b: Builder<'ir>, to: Block<'ir>, operands: &[Value<'ir>]) -> Op<'ir> {
    b.create(NewOp { operands, successors: &[to], ..NewOp::named("cf.br") })
}

/// A block to go to, with its arguments.
pub type Edge<'a, 'ir> = (Block<'ir>, &'a [Value<'ir>]);

/// `cf.cond_br`.
pub fn branch<'ir>(b: Builder<'ir>, condition: Value<'ir>, then: Edge<'_, 'ir>, otherwise: Edge<'_, 'ir>) -> Op<'ir> {
    b.create(NewOp {
        operands: &[&[condition], then.1, otherwise.1].concat(),
        successors: &[then.0, otherwise.0],
        attrs: &[("operandSegmentSizes", b.ir().i32_array_attr(&[1, then.1.len() as i32, otherwise.1.len() as i32]))],
        ..NewOp::named("cf.cond_br")
    })
}
