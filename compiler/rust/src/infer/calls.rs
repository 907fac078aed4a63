//! Calls of functions by their paths, and the arguments of all calls.

use super::obligations::Obligation;
use super::paths::{Callee, Named};
use super::{Expect, Inference, plural};
use crate::body::{Block, ExprId, ExprKind, Statement};
use crate::builtin::{Builtin, Number, Slice};
use crate::library::Function;
use crate::syntax::{Error, Kind, Node, Span};
use crate::types::{Float, Int, Mutability, Ty};

#[derive(Clone, Copy)]
pub enum Argument<'a> {
    Written(Node<'a>),
    Inferred(ExprId),
}

/// A call whose callee is known.
pub struct Call<'a> {
    pub arguments: Vec<Argument<'a>>,
    /// The callee's name, where a panic and a wrong number of arguments are reported.
    pub name: Span,
    pub span: Span,
}

impl<'a> Call<'a> {
    pub fn new(node: Node<'a>, name: Span) -> Self {
        let arguments = node.find(Kind::ARG_LIST).into_iter().flat_map(Node::children).map(Argument::Written);
        Self { arguments: arguments.collect(), name, span: node.span() }
    }
}

impl Inference<'_> {
    pub(super) fn call(&mut self, node: Node<'_>, expect: Expect<'_>) -> ExprId {
        let Some(callee) = node.child(0) else { return self.broken(node.span()) };
        if callee.is_macro_name() {
            return self.macro_call(callee, node, expect);
        }
        let call = Call::new(node, callee.span());
        let value = match callee.find(Kind::PATH).map(|path| self.path_expr(path)) {
            Some(Named::Callee(callee)) => return self.apply(callee, &call, expect),
            Some(Named::Value(value)) => value,
            None => self.expr(Some(callee), Expect::Nothing),
        };
        let ty = self.ty(value);
        self.report_about([&ty], |[ty]| {
            Error::error("E0618", format!("a `{ty}` cannot be called")).label(call.name, "not a function")
        });
        self.abandon(&call)
    }

    /// After an error in a call: checks what its arguments can be checked for by themselves.
    pub(super) fn abandon(&mut self, call: &Call<'_>) -> ExprId {
        for &argument in &call.arguments {
            if let Argument::Written(node) = argument
                && node.kind() != Kind::CLOSURE_EXPR
                && node.kind() != Kind::PATH_EXPR
                && node.kind() != Kind::LITERAL
            {
                self.expr_or_iterator(Some(node), Expect::Nothing);
            }
        }
        self.broken(call.span)
    }

    pub(super) fn has_arity(&mut self, call: &Call<'_>, count: usize) -> bool {
        let given = call.arguments.len();
        if given != count {
            let error =
                Error::error("E0061", format!("this takes {}, but is given {given}", plural(count, "argument")));
            self.errors.push(error.label(call.name, ""));
        }
        given == count
    }

    pub(super) fn argument(&mut self, argument: Argument<'_>, ty: &Ty) -> ExprId {
        let id = match argument {
            Argument::Written(node) => self.expr(Some(node), Expect::Type(ty)),
            Argument::Inferred(id) => id,
        };
        self.coerce(id, ty);
        self.allow_two_phases(id);
        id
    }

    fn arguments(&mut self, call: &Call<'_>, types: &[Ty]) -> Option<Vec<ExprId>> {
        if !self.has_arity(call, types.len()) {
            self.abandon(call);
            return None;
        }
        Some(call.arguments.iter().zip(types).map(|(&argument, ty)| self.argument(argument, ty)).collect())
    }

    /// A call of a built-in function with these parameters after its receiver.
    pub(super) fn builtin(
        &mut self,
        function: Builtin,
        receiver: Option<ExprId>,
        call: &Call<'_>,
        types: &[Ty],
        result: Ty,
    ) -> ExprId {
        let Some(arguments) = self.arguments(call, types) else { return self.broken(call.span) };
        let arguments = receiver.into_iter().chain(arguments).collect();
        self.add(ExprKind::Builtin { function, arguments, site: call.name.first }, result, call.span)
    }

    pub(super) fn apply(&mut self, callee: Callee, call: &Call<'_>, expect: Expect<'_>) -> ExprId {
        let (function, parameters, result) = match callee {
            Callee::Function(signature) if !signature.is_known => return self.abandon(call),
            Callee::Function(signature) => {
                let types: Vec<_> = signature.parameters.iter().map(|parameter| parameter.ty.clone()).collect();
                self.is_tainted |= types.iter().any(Ty::has_error);
                let result = signature.result.clone();
                let Some(arguments) = self.arguments(call, &types) else {
                    if let Some(error) = self.errors.iter_mut().rfind(|error| error.labels[0].span == call.name) {
                        error.hint = Some(format!("it is `{signature}`"));
                    }
                    return self.add(ExprKind::Error, result, call.span);
                };
                return self.add(ExprKind::Call(signature, arguments), result, call.span);
            }
            Callee::Number(method, ty) => {
                let (parameters, result) = method.signature(&ty);
                (Builtin::Number(method), parameters, result)
            }
            Callee::Length(method, ty) => {
                let result = if method == Slice::Len { self.usize() } else { Ty::Bool };
                (Builtin::Slice(method), vec![Ty::reference(Mutability::Shared, ty)], result)
            }
            Callee::From(to) => return self.conversion(to, call),
            Callee::Library(function @ (Function::Min | Function::Max), ty) => {
                self.last.push((call.name, Obligation::Ordered(ty.clone())));
                let method = if function == Function::Min { Number::Min } else { Number::Max };
                (Builtin::Number(method), vec![ty.clone(); 2], ty)
            }
            Callee::Library(Function::Swap, ty) => {
                (Builtin::Swap, vec![Ty::reference(Mutability::Mutable, ty); 2], Ty::unit())
            }
            Callee::Library(Function::BlackBox, ty) => {
                if let Expect::Type(expected) = expect
                    && matches!(self.table.shallow(expected), Ty::Ref(..))
                {
                    self.table.unify(&ty, expected);
                }
                (Builtin::BlackBox, vec![ty.clone()], ty)
            }
            Callee::Library(Function::Drop, ty) => {
                let Some(arguments) = self.arguments(call, &[ty]) else { return self.broken(call.span) };
                let statements = arguments.into_iter().map(Statement::Expr).collect();
                return self.add(ExprKind::Block(Block { statements, ..Default::default() }), Ty::unit(), call.span);
            }
        };
        self.builtin(function, None, call, &parameters, result)
    }

    fn conversion(&mut self, to: Ty, call: &Call<'_>) -> ExprId {
        let from = self.fresh();
        let id = self.builtin(Builtin::From, None, call, std::slice::from_ref(&from), to.clone());
        // These types convert from no other of their kind, which decides the type of a literal.
        if matches!(to, Ty::Int(Int { bits: 8, .. }) | Ty::Float(Float::F32)) && !self.resolved(&from).is_unknown() {
            self.table.unify(&from, &to);
        } else if to == Ty::Char {
            self.table.unify(&from, &Ty::Int(Int::U8));
        }
        self.last.push((call.name, Obligation::From { from, to }));
        id
    }
}
