//! How functions of the language call each other.
//!
//! A parameter is its scalars. An array that is `Copy` is passed as a view, which the callee copies if it changes it.
//! A result that holds an array goes to memory whose address is the first argument.

use lathe_base::RUNTIME_PREFIX;
use lathe_dialects::func;
use lathe_dialects::loops::{self, Destination, types_of};
use lathe_ir::{Builder, Ir, Op, Type, Value};

use super::memory::Address;
use super::places::Place;
use super::usage::{is_inert, lent_place};
use super::{Diverged, Flow, Lowering, Values, scalar_types};
use crate::body::{Body, ExprId, ExprKind, LocalId, Parameter, Signature, Statement};
use crate::types::{Mutability, Ty};

type Marks = &'static [&'static str];

const UNIQUE: Marks = &["llvm.noalias"];
const FROZEN: Marks = &["llvm.noalias", "llvm.readonly"];

/// A function's type in the IR.
pub struct Abi<'ir> {
    pub inputs: Vec<Type<'ir>>,
    /// What is known of each input.
    pub marks: Vec<Marks>,
    pub results: Vec<Type<'ir>>,
}

impl<'ir> Abi<'ir> {
    pub fn of(ir: &'ir Ir, signature: &Signature) -> Self {
        let mut abi = match signature.result.owns_array() {
            true => Self { inputs: vec![ir.pointer_type()], marks: vec![UNIQUE], results: Vec::new() },
            false => Self { inputs: Vec::new(), marks: Vec::new(), results: scalar_types(ir, &signature.result) },
        };
        for Parameter { ty, .. } in &signature.parameters {
            abi.inputs.extend(scalar_types(ir, ty));
            add_marks(ty, ty.is_copy(), &mut abi.marks);
        }
        abi
    }
}

/// Borrow checking makes each pointer the only way to what is written through it, and keeps what is shared unchanged.
fn add_marks(ty: &Ty, is_shared: bool, marks: &mut Vec<Marks>) {
    let pointer = if is_shared { FROZEN } else { UNIQUE };
    match ty {
        Ty::Tuple(fields) => fields.iter().for_each(|field| add_marks(field, is_shared, marks)),
        Ty::Ref(Mutability::Shared, target) => add_marks(target, true, marks),
        Ty::Ref(_, target) if target.is_unsized() => marks.extend([pointer, &[]]),
        Ty::Slice(_) | Ty::Str | Ty::Vec(_) => marks.extend([pointer, &[]]),
        Ty::Ref(..) | Ty::Array(..) => marks.push(pointer),
        _ => marks.push(&[]),
    }
}

/// The array variable that is a function's only result, and so can live where that goes.
fn returned_array(body: &Body) -> Option<LocalId> {
    let ExprKind::Block(block) = &body[body.root].kind else { return None };
    let ExprKind::Local(local) = body[block.tail?].kind else { return None };
    let is_declared = |statement: &Statement| matches!(statement, Statement::Let { pattern, initialiser: Some(_), .. } if pattern.variable() == Some(local));
    let is_plain_array = matches!(body[local].ty, Ty::Array(..)) && body[local].ty.is_copy();
    let has_other_result = body.exprs.iter().any(|expr| matches!(expr.kind, ExprKind::Return(_)));
    (is_plain_array && !has_other_result && block.statements.iter().any(is_declared)).then_some(local)
}

impl<'ir> Lowering<'_, 'ir> {
    pub(super) fn bind_parameters(&mut self, signature: &Signature) {
        let arguments = self.b.block().arguments();
        let mut rest = &arguments[..];
        self.result = signature.result.owns_array().then(|| rest.split_off_first().copied()).flatten();
        self.built_in_place = self.result.and_then(|_| returned_array(self.body));
        for pattern in &self.body.parameters {
            let values =
                rest.split_off(..self.scalar_count(&pattern.ty)).expect("each parameter has its scalars").into();
            if pattern.ty.is_copy() { self.bind_view(pattern, values) } else { self.bind_value(pattern, values) }
        }
    }

    pub(super) fn return_value(&mut self, value: Option<ExprId>) -> Diverged {
        let depth = self.variables.depth();
        let values = match self.result.zip(value) {
            Some((result, value)) => self.build_result(Address::at(result), value).map(|()| Values::new()),
            None => self.optional(value),
        };
        if let Ok(values) = values {
            self.drop_down_to(0);
            loops::exit_to(self.b, Destination::Caller(self.function), &values);
        }
        self.forget_down_to(depth);
        Diverged
    }

    /// Looks into blocks, so that an array at the end of a function is not copied twice.
    fn build_result(&mut self, result: Address<'ir>, id: ExprId) -> Flow {
        match &self.body[id].kind {
            ExprKind::Block(block) if let (None, Some(tail)) = (block.label, block.tail) => {
                self.statements(block)?;
                self.build_result(result, tail)
            }
            ExprKind::Local(local) if self.built_in_place == Some(*local) => Ok(()),
            _ => self.build_at(result, id),
        }
    }

    pub(super) fn call(&mut self, signature: &Signature, arguments: &[ExprId]) -> Flow<Values<'ir>> {
        let (body, result) = (self.body, &signature.result);
        let slot = result.owns_array().then(|| self.slot(result));
        let (mut operands, mut lent) = (Vec::from_iter(slot), Vec::new());
        for &argument in arguments {
            // No reference outlives a call that takes it, so a variable needs to be in memory only that long.
            let Some(id) = lent_place(body, argument) else {
                operands.extend(if self.can_pass_view(argument, arguments) {
                    self.view(argument)?
                } else {
                    self.value(argument)?
                });
                continue;
            };
            match (self.place(id)?, &body[id].ty) {
                (place @ Place::Registers(..), ty) => {
                    let spilled = self.spill(ty, &self.read(&place, ty));
                    operands.push(spilled);
                    lent.push((place, ty, spilled));
                }
                (place, ty) => operands.extend(self.borrow(Mutability::Mutable, &place, ty)),
            }
        }
        let results = self.call_symbol(&signature.symbol, &operands, result);
        for (place, ty, spilled) in lent {
            self.write(&place, ty, &self.load(Address::at(spilled), ty));
        }
        Ok(slot.map_or(results, |slot| self.load(Address::at(slot), result)))
    }

    /// Whether an array stays as it is from when it is named until the call returns.
    fn can_pass_view(&self, argument: ExprId, all: &[ExprId]) -> bool {
        let body = self.body;
        let is_harmless =
            |&other: &ExprId| body[other].ty.is_copy() && (other == argument || is_inert(body, other, false));
        body[argument].ty.owns_array()
            && (body[argument].kind.is_constant()
                || body.owner(argument).is_some_and(|local| !self.usage.get(local).is_changed)
                || all.iter().all(is_harmless))
    }

    /// Calls a function, and declares it on first use.
    pub(super) fn call_symbol(&mut self, symbol: &str, operands: &[Value<'ir>], result: &Ty) -> Values<'ir> {
        let results = if result.owns_array() { Vec::new() } else { self.types(result) };
        if self.declared.insert(symbol.to_owned()) {
            let outside = Builder::at_end(self.module.body());
            let declaration = func::declare(outside, symbol, &types_of(operands), &results);
            if *result == Ty::Never {
                mark_as_failure(declaration);
            }
        }
        func::call(self.b, symbol, operands, &results).results().into()
    }

    pub(super) fn call_runtime(&mut self, name: &str, operands: &[Value<'ir>], result: &Ty) -> Values<'ir> {
        self.call_symbol(&format!("{RUNTIME_PREFIX}{name}"), operands, result)
    }
}

fn mark_as_failure(function: Op<'_>) {
    let ir = function.ir();
    function.set_attr("passthrough", ir.array_attr(&["cold", "noreturn"].map(|word| ir.string_attr(word))));
}
