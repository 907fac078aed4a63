//! `llvm.emit_c_interface`: a function `f` has a twin `_mlir_ciface_f`, which takes each memref as the address of its
//! struct, and the address for a memref or several results in front.

use lathe_dialects::loops::types_of;
use lathe_dialects::{Arith, func, llvm};
use lathe_ir::{Block, Builder, NewOp, Op, Type, Value};

use super::descriptor::struct_type;
use super::integers;

/// The attribute that asks for the twin.
pub const C_INTERFACE: &str = "llvm.emit_c_interface";

/// On a call or return that only passes results between C and a function. C's convention is then Lathe's own: the words
/// of an unranked memref stay on the heap, and whoever gets them frees them.
pub const PASSES_ON: &str = "lathe.passes_on";

/// What the twin has in front of the function's name.
pub const C_PREFIX: &str = "_mlir_ciface_";

/// Gives each declaration that has a twin the body that calls it.
pub fn define_callers(body: Block) {
    for function in body.ops().into_iter().filter(|op| op.name() == "func.func" && op.attr(C_INTERFACE).is_some()) {
        function.remove_attr(C_INTERFACE);
        if !func::is_definition(function) {
            define_caller(function);
        }
    }
}

fn define_caller(function: Op) {
    let twin = Twin::of(function);
    let entry = function.region(0).add_block(&func::signature(function).0);
    let b = Builder::at_end(entry);
    let answer = twin.answer.map(|ty| slot(b, ty));
    let arguments = entry.arguments().into_iter().map(|argument| {
        if !argument.ty().is_memref() {
            return argument;
        }
        let whole = cast(b, argument, in_memory(argument.ty()));
        let address = slot(b, whole.ty());
        store(b, whole, address);
        address
    });
    let arguments: Vec<_> = answer.into_iter().chain(arguments).collect();
    if !function.block().ops().iter().any(|op| op.symbol() == Some(&twin.name)) {
        func::declare(Builder::after(function), &twin.name, &types_of(&arguments), &twin.results);
    }
    let mut results = func::call(b, &twin.name, &arguments, &twin.results).results();
    if let Some((address, ty)) = answer.zip(twin.answer) {
        let whole = b.value("llvm.load", &[address], ty);
        let member = |(at, result)| cast(b, llvm::extract(b, whole, &[at], in_memory(result)), result);
        results = (0..).zip(func::signature(function).1).map(member).collect();
    }
    func::ret(b, &results).set_attr(PASSES_ON, b.ir().unit_attr());
}

/// Defines the twin of `function`, which calls it.
pub fn add_c_wrapper(function: Op) {
    let (twin, (inputs, results), pointer) =
        (Twin::of(function), func::signature(function), function.ir().pointer_type());
    let parameters = inputs.iter().map(|&ty| if ty.is_memref() { pointer } else { ty });
    let parameters: Vec<_> = twin.answer.map(|_| pointer).into_iter().chain(parameters).collect();
    let entry = func::define(Builder::after(function), &twin.name, &parameters, &twin.results).region(0).entry();
    let b = Builder::at_end(entry);
    let given = entry.arguments().split_off(usize::from(twin.answer.is_some())).into_iter().zip(inputs);
    let arguments: Vec<_> = given
        .map(|(it, ty)| if ty.is_memref() { cast(b, b.value("llvm.load", &[it], in_memory(ty)), ty) } else { it })
        .collect();
    let call = func::call(b, function.symbol().unwrap_or_default(), &arguments, &results);
    call.set_attr(PASSES_ON, b.ir().unit_attr());
    let mut results = call.results();
    if let Some(ty) = twin.answer {
        let insert = |whole, (at, result): (i64, _)| {
            llvm::insert(b, whole, &[at], cast(b, result, in_memory(Value::ty(result))))
        };
        store(b, (0..).zip(std::mem::take(&mut results)).fold(b.poison(ty), insert), entry.argument(0));
    }
    func::ret(b, &results);
}

struct Twin<'ir> {
    name: String,
    /// The struct of all results, if they come back through memory.
    answer: Option<Type<'ir>>,
    results: Vec<Type<'ir>>,
}

impl<'ir> Twin<'ir> {
    fn of(function: Op<'ir>) -> Self {
        let results = func::signature(function).1;
        let name = format!("{C_PREFIX}{}", function.symbol().unwrap_or_default());
        if results.len() <= 1 && !results.iter().any(|ty| ty.is_memref()) {
            return Self { name, answer: None, results };
        }
        let members: Vec<_> = results.iter().map(|&ty| in_memory(ty).to_string()).collect();
        let answer = function.ir().parse_type(&format!("!llvm.struct<({})>", members.join(", "))).ok();
        Self { name, results: if answer.is_some() { Vec::new() } else { results }, answer }
    }
}

fn in_memory(ty: Type<'_>) -> Type<'_> {
    if ty.is_memref() { ty.ir().fixed_type(&struct_type(ty)) } else { integers::raised(ty) }
}

fn cast<'ir>(b: Builder<'ir>, value: Value<'ir>, ty: Type<'ir>) -> Value<'ir> {
    b.value("builtin.unrealized_conversion_cast", &[value], ty)
}

fn slot<'ir>(b: Builder<'ir>, ty: Type<'ir>) -> Value<'ir> {
    llvm::alloca(b, b.size(1), ty, 16)
}

fn store<'ir>(b: Builder<'ir>, value: Value<'ir>, address: Value<'ir>) {
    b.create(NewOp { operands: &[value, address], ..NewOp::named("llvm.store") });
}
