//! Method calls on numbers, slices and strings.

use super::calls::Call;
use super::iterators::ITERATOR_METHODS;
use super::obligations::Obligation;
use super::paths::growing_vector;
use super::{Expect, Inference};
use crate::body::ExprId;
use crate::builtin::{Adapter, Builtin, Number, Slice, Source};
use crate::syntax::{Error, Kind, Node, Span};
use crate::types::Mutability::{self, Mutable, Shared};
use crate::types::{Int, Ty};
use crate::unresolved::closest;

const SLICE_METHODS: &[(&str, Builtin, Mutability)] = &[
    ("len", Builtin::Slice(Slice::Len), Shared),
    ("is_empty", Builtin::Slice(Slice::IsEmpty), Shared),
    ("swap", Builtin::Slice(Slice::Swap), Mutable),
    ("fill", Builtin::Slice(Slice::Fill), Mutable),
    ("copy_from_slice", Builtin::Slice(Slice::CopyFrom), Mutable),
    ("split_at", Builtin::Slice(Slice::SplitAt), Shared),
    ("split_at_mut", Builtin::Slice(Slice::SplitAt), Mutable),
    ("reverse", Builtin::Slice(Slice::Reverse), Mutable),
    ("to_vec", Builtin::Clone, Shared),
    ("iter", Builtin::Source(Source::Elements), Shared),
    ("iter_mut", Builtin::Source(Source::Elements), Mutable),
    ("chunks", Builtin::Source(Source::Chunks { is_exact: false }), Shared),
    ("chunks_mut", Builtin::Source(Source::Chunks { is_exact: false }), Mutable),
    ("chunks_exact", Builtin::Source(Source::Chunks { is_exact: true }), Shared),
    ("chunks_exact_mut", Builtin::Source(Source::Chunks { is_exact: true }), Mutable),
    ("windows", Builtin::Source(Source::Windows), Shared),
];

impl Inference<'_> {
    pub(super) fn method_call(&mut self, node: Node<'_>, expect: Expect<'_>) -> ExprId {
        let receiver = self.expr_or_iterator(node.child(0), Expect::Nothing);
        let Some(name) = node.find(Kind::NAME_REF) else { return self.broken(node.span()) };
        let (call, name) = (Call::new(node, name.span()), name.text());
        let type_arguments = node.find(Kind::GENERIC_ARG_LIST);
        if let Some(list) = type_arguments.filter(|_| !matches!(name, "sum" | "product")) {
            self.errors
                .push(Error::error("E0107", format!("`{name}` takes no type arguments here")).label(list.span(), ""));
        }
        let (place, ty) = self.peeled(receiver);
        let found = match &ty {
            Ty::Iterator(item) if place == receiver => {
                self.iterator_method(receiver, item, name, &call, type_arguments, expect)
            }
            _ if name == "clone" => self.clone_of(receiver, &call),
            _ if name == "into_iter" && self.has_arity(&call, 0) => Some(self.iterate(receiver).0),
            _ => self
                .ordering_method(receiver, name, &call)
                .or_else(|| self.number_method(place, &ty, name, &call))
                .or_else(|| self.string_method(place, &ty, name, &call))
                .or_else(|| self.slice_method(place, ty.element()?, name, &call)),
        };
        found.unwrap_or_else(|| {
            let known = match ty {
                Ty::Iterator(_) => ITERATOR_METHODS.iter().map(|&(name, _)| name).collect(),
                Ty::Str => vec!["len", "is_empty", "as_bytes", "bytes"],
                _ if ty.element().is_some() => SLICE_METHODS.iter().map(|&(name, ..)| name).chain(["clone"]).collect(),
                _ => Number::all_of(&ty).map(|(name, _)| name).collect(),
            };
            self.no_such_member(&ty, name, call.name, known);
            self.abandon(&call)
        })
    }

    /// `min`, `max` and `clamp` of `Ord`, which references have too.
    fn ordering_method(&mut self, receiver: ExprId, name: &str, call: &Call<'_>) -> Option<ExprId> {
        let (_, method) = [("min", Number::Min), ("max", Number::Max), ("clamp", Number::Clamp)]
            .into_iter()
            .find(|(known, _)| *known == name)?;
        let ty = self.table.deep(&self.body[receiver].ty);
        if ty.contains(&Ty::is_float) || ty.peeled().element().is_some() && call.arguments.is_empty() {
            return None;
        }
        self.last.push((call.name, Obligation::Ordered(ty.clone())));
        let (parameters, result) = method.signature(&ty);
        Some(self.builtin(Builtin::Number(method), Some(receiver), call, &parameters[1..], result))
    }

    fn number_method(&mut self, receiver: ExprId, ty: &Ty, name: &str, call: &Call<'_>) -> Option<ExprId> {
        let method =
            Number::named(name, ty).filter(|method| method.has_receiver() && !matches!(ty, Ty::Variable(_)))?;
        let (parameters, result) = method.signature(ty);
        Some(self.builtin(Builtin::Number(method), Some(receiver), call, &parameters[1..], result))
    }

    fn string_method(&mut self, place: ExprId, ty: &Ty, name: &str, call: &Call<'_>) -> Option<ExprId> {
        let byte = Ty::Int(Int::U8);
        match (ty, name) {
            (Ty::Str, "len" | "is_empty") => self.slice_method(place, &byte, name, call),
            (Ty::Str, "as_bytes" | "bytes") if !self.has_arity(call, 0) => Some(self.abandon(call)),
            (Ty::Str, "as_bytes") => {
                let bytes = self.contents(place);
                Some(self.borrow(Shared, bytes, call.span))
            }
            (Ty::Str, "bytes") => {
                let elements = self.slice_method(place, &byte, "iter", call);
                Some(self.builtin(Builtin::Adapter(Adapter::Copied), elements, call, &[], Ty::Iterator(byte.into())))
            }
            _ => None,
        }
    }

    fn slice_method(&mut self, place: ExprId, element: &Ty, name: &str, call: &Call<'_>) -> Option<ExprId> {
        let &(_, function, mutability) = SLICE_METHODS.iter().find(|(known, ..)| *known == name)?;
        let contents = self.contents(place);
        let receiver = self.borrow_implicitly(mutability, contents);
        self.allow_two_phases(receiver);
        let (usize, unit) = (self.usize(), Ty::unit());
        let slice = |mutability| Ty::reference(mutability, Ty::Slice(element.clone().into()));
        let (parameters, result) = match function {
            Builtin::Slice(Slice::Len) => (vec![], usize),
            Builtin::Slice(Slice::IsEmpty) => (vec![], Ty::Bool),
            Builtin::Slice(Slice::Swap) => (vec![usize; 2], unit),
            Builtin::Slice(Slice::Fill) => (vec![element.clone()], unit),
            Builtin::Slice(Slice::CopyFrom) => (vec![slice(Shared)], unit),
            Builtin::Slice(Slice::SplitAt) => (vec![usize], Ty::Tuple([slice(mutability), slice(mutability)].into())),
            Builtin::Slice(Slice::Reverse) => (vec![], unit),
            Builtin::Source(Source::Elements) => {
                (vec![], Ty::Iterator(Ty::reference(mutability, element.clone()).into()))
            }
            Builtin::Source(_) => (vec![usize], Ty::Iterator(slice(mutability).into())),
            _ => (vec![], Ty::Vec(element.clone().into())),
        };
        match function {
            Builtin::Slice(Slice::CopyFrom) => self.last.push((call.name, Obligation::Copy(element.clone()))),
            Builtin::Slice(Slice::Fill) | Builtin::Clone => {
                self.last.push((call.name, Obligation::Clone(element.clone())))
            }
            _ => {}
        }
        Some(self.builtin(function, Some(receiver), call, &parameters, result))
    }

    /// Clones the first thing behind the receiver's references that can be, or else the reference.
    fn clone_of(&mut self, mut receiver: ExprId, call: &Call<'_>) -> Option<ExprId> {
        loop {
            let ty = self.table.deep(&self.body[receiver].ty);
            if ty.is_clone() && !matches!(&ty, Ty::Ref(_, target) if target.is_clone()) {
                break;
            }
            receiver = self.deref(receiver).filter(|_| matches!(ty, Ty::Ref(..)))?;
            if matches!(ty, Ty::Ref(Shared, _)) {
                break;
            }
        }
        let ty = self.ty(receiver);
        let receiver = self.borrow_implicitly(Shared, receiver);
        Some(self.builtin(Builtin::Clone, Some(receiver), call, &[], ty))
    }

    pub(super) fn no_such_member(&mut self, ty: &Ty, name: &str, span: Span, known: Vec<&str>) {
        self.report_about([ty], |[ty]| {
            const GROWING: &[&str] = &[
                "push",
                "pop",
                "insert",
                "remove",
                "extend",
                "extend_from_slice",
                "append",
                "resize",
                "truncate",
                "clear",
            ];
            if matches!(ty, Ty::Vec(_)) && GROWING.contains(&name) {
                return growing_vector(span);
            }
            if matches!(ty, Ty::Variable(_)) {
                let error = Error::error(
                    "E0689",
                    format!("cannot call `{name}` on a number whose type is not decided: `{ty}`"),
                );
                return error.label(span, "").hint("give the number a type, as in `2u32` or `let x: f64 = 2.0`");
            }
            let error =
                Error::error("E0599", format!("`{ty}` has no `{name}` in Lathe's subset of Rust")).label(span, "");
            match (instead_of(&ty, name), closest(name, known.iter().copied())) {
                (Some(instead), _) => error.hint(instead),
                (None, Some(similar)) => error.hint(format!("did you mean `{similar}`?")),
                (None, None) if known.is_empty() => error,
                (None, None) => error.hint(format!("it has {}", known.join(", "))),
            }
        });
    }
}

/// What to write in place of a method that Rust has and the subset lacks.
fn instead_of(ty: &Ty, name: &str) -> Option<&'static str> {
    let is_iterator = matches!(ty, Ty::Iterator(_));
    Some(match name {
        "to_string" | "to_owned" => "strings cannot be built; print the pieces with `print!`",
        "chars" | "char_indices" => "use `.bytes()`, and `as char`",
        _ if *ty == Ty::Str => return None,
        "collect" if is_iterator => "make a `vec![value; n]`, and fill it in a `for` loop",
        "min" | "max" if is_iterator => "use `fold`, as in `.fold(0, |best, x| best.max(x))`",
        "for_each" | "next" | "nth" | "last" | "find" | "position" | "take_while" | "skip_while" | "flat_map"
        | "flatten" | "chain"
            if is_iterator =>
        {
            "use a `for` loop"
        }
        "get" | "get_mut" | "first" | "last" => "it gives an `Option`; test `len()`, and index",
        "sort" | "sort_unstable" | "sort_by" | "binary_search" => "write it as a function of your own",
        "contains" if is_iterator => "compare with both ends of the range",
        "contains" => "use `.iter().any(..)`",
        "default" => "write the value",
        "into" | "try_into" | "try_from" if ty.is_scalar() => "convert with `as` or `T::from`",
        "into" | "try_into" | "try_from" => "use `.to_vec()`, or `copy_from_slice` into an array",
        _ if name.contains("ascii") => "compare with the ends of a range, as in `b'0' <= c && c <= b'9'`",
        _ if name.starts_with("checked_") || name.starts_with("overflowing_") => {
            "use the `wrapping_` or `saturating_` form, and compare"
        }
        _ if ty.element().is_some() && ITERATOR_METHODS.iter().any(|(known, _)| *known == name) => {
            "call `.iter()` first"
        }
        _ => return None,
    })
}
