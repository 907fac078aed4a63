//! What a path in an expression or pattern stands for.

use std::sync::Arc;

use smol_str::SmolStr;

use super::Inference;
use crate::body::{ExprId, ExprKind, LocalId, Signature};
use crate::builtin::{self, Number, Slice, TYPE_CONSTANTS};
use crate::eval::Value;
use crate::items::Item;
use crate::library::{self, Library};
use crate::names::{self, Definition, Namespace, Resolver, Segment};
use crate::syntax::split::ItemKind;
use crate::syntax::{Error, Kind, Node, Span, unsupported};
use crate::types::{Mutability, Ty};
use crate::{limits, queries};

/// Something that can be called by its path.
#[derive(Clone)]
pub enum Callee {
    Function(Arc<Signature>),
    /// With the type in its `::<..>`, or a variable.
    Library(library::Function, Ty),
    Number(Number, Ty),
    From(Ty),
    /// `len` or `is_empty`, named through the type that has it.
    Length(Slice, Ty),
}

pub enum Named {
    Value(ExprId),
    Callee(Callee),
}

impl<'db> Inference<'db> {
    pub(super) fn resolve<'p>(
        &mut self,
        path: &'p [Segment],
        namespace: Namespace,
    ) -> Option<(Definition<'db>, &'p [Segment])> {
        let unresolved = match Resolver::new(self.db).path(self.scope, path, namespace) {
            Ok(found) => return Some(found),
            Err(unresolved) => unresolved,
        };
        let code = if namespace == Namespace::Values { "E0425" } else { "E0412" };
        let variables: Vec<_> =
            self.declared.iter().rev().take(limits::SUGGESTIONS).map(|&local| self.body[local].name.as_str()).collect();
        let error = unresolved.error(self.db, self.scope, path, code, &variables);
        // One misspelt name is one fault, however often it is used.
        if !self.errors.iter().rev().take(limits::SUGGESTIONS).any(|earlier| earlier.message == error.message) {
            self.errors.push(error);
        }
        None
    }

    /// The variable of this name, unless an item of a block inside its scope hides it.
    pub(super) fn variable(&self, name: &SmolStr) -> Option<LocalId> {
        let local = *self.variables.get(name)?.last()?;
        let mut inner_blocks = self.item_blocks.iter().filter(|&&(_, first)| local < first);
        let hides =
            |&(scope, _): &(_, LocalId)| names::member(self.db, scope, name.clone(), Namespace::Values).is_some();
        (!inner_blocks.any(hides)).then_some(local)
    }

    pub(super) fn path_expr(&mut self, path: Node<'_>) -> Named {
        let segments = path.segments();
        let with_arguments = segments.iter().position(|segment| segment.children().count() > 1);
        let named = self.named(&Segment::all_in(path), path.span());
        match (with_arguments, &named) {
            (None, _) => named,
            (_, Named::Value(value)) if self.body[*value].ty == Ty::Error => named,
            (Some(index), Named::Callee(Callee::Library(_, ty))) if index + 1 == segments.len() => {
                let written = self.type_argument(segments[index].find(Kind::GENERIC_ARG_LIST), path.span());
                let written = self.expression_type(written);
                self.table.unify(ty, &written);
                named
            }
            _ => Named::Value(self.fail(Error::error("E0107", "this takes no type arguments").label(path.span(), ""))),
        }
    }

    /// A path that must stand for a value.
    pub(super) fn value_of(&mut self, named: Named, span: Span) -> ExprId {
        match named {
            Named::Value(value) => value,
            Named::Callee(_) => self.fail(unsupported(span, "functions as values", "call the function here")),
        }
    }

    pub(super) fn named(&mut self, path: &[Segment], span: Span) -> Named {
        if let [Segment { name, .. }] = path {
            if let Some(local) = self.variable(name) {
                return Named::Value(self.add_local_use(local, span));
            }
            if self.outer_variables.contains(name) {
                let error = Error::error("E0435", "the length of an array must be a constant");
                let error =
                    error.label(span, "this is a variable").hint("declare it with `const`, or use `vec![value; n]`");
                return Named::Value(self.fail(error));
            }
        }
        let value = match self.resolve(path, Namespace::Values) {
            None | Some((Definition::Broken, _)) => self.broken(span),
            Some((Definition::Item(item), [])) if item.kind(self.db).is_function() => {
                return Named::Callee(Callee::Function(queries::signature(self.db, item).clone()));
            }
            Some((Definition::Item(item), [])) => self.constant_item(item, span),
            Some((Definition::Library(Library::Function(function)), [])) => {
                return Named::Callee(Callee::Library(function, self.fresh()));
            }
            Some((Definition::Library(Library::Constant(ty, bits)), [])) => self.scalar(ty, bits, span),
            Some((Definition::Library(Library::Vec), [method])) if let Some(method) = length_method(&method.name) => {
                return Named::Callee(Callee::Length(method, Ty::Vec(self.fresh().into())));
            }
            Some((Definition::Library(Library::Vec), _)) => self.fail(growing_vector(span)),
            Some((definition, rest)) => match (self.defined_type(&definition), rest) {
                (Some(ty), [member]) => return self.associated(ty, member, span),
                _ => self.fail(
                    Error::error("E0433", "this path names nothing")
                        .label(span, "")
                        .hint("the constants of a float type need their whole path, as in `std::f64::consts::PI`"),
                ),
            },
        };
        Named::Value(value)
    }

    pub(super) fn scalar(&mut self, ty: Ty, bits: u64, span: Span) -> ExprId {
        self.add(ExprKind::Constant(Value::Scalar(bits)), ty, span)
    }

    /// A constant is a value. A static is the place behind a constant reference.
    pub(super) fn constant_item(&mut self, item: Item<'db>, span: Span) -> ExprId {
        let ty = queries::type_of(self.db, item).clone();
        let Some(value) = queries::value_of(self.db, item).cloned() else {
            self.is_tainted = true;
            return self.add(ExprKind::Error, ty, span);
        };
        if item.kind(self.db) == ItemKind::Const {
            return self.add(ExprKind::Constant(value), ty, span);
        }
        let reference = self.add(ExprKind::Constant(value), Ty::reference(Mutability::Shared, ty.clone()), span);
        self.add(ExprKind::Deref(reference), ty, span)
    }

    fn associated(&mut self, ty: Ty, Segment { name, span: name_span }: &Segment, span: Span) -> Named {
        if let Some((ty, bits)) = builtin::type_constant(&ty, name) {
            return Named::Value(self.scalar(ty, bits, span));
        }
        if let Some(method) = Number::named(name, &ty) {
            return Named::Callee(Callee::Number(method, ty));
        }
        if let Some(method) = length_method(name).filter(|_| ty == Ty::Str) {
            return Named::Callee(Callee::Length(method, ty));
        }
        if name == "from" && ty.is_scalar() {
            return Named::Callee(Callee::From(ty));
        }
        let known = Number::all_of(&ty)
            .map(|(name, _)| name)
            .chain(TYPE_CONSTANTS.into_iter().filter(|name| builtin::type_constant(&ty, name).is_some()))
            .collect();
        self.no_such_member(&ty, name, *name_span, known);
        Named::Value(self.broken(span))
    }
}

fn length_method(name: &str) -> Option<Slice> {
    match name {
        "len" => Some(Slice::Len),
        "is_empty" => Some(Slice::IsEmpty),
        _ => None,
    }
}

pub fn growing_vector(span: Span) -> Error {
    unsupported(span, "growing vectors", "make it with `vec![value; n]` at its full length, and count what is in use")
}
