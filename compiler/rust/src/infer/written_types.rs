//! Types as they are written, and the constant expressions in them.

use super::obligations::Obligation;
use super::{Inference, plural};
use crate::body::Pattern;
use crate::library::Library;
use crate::names::{Definition, Namespace, Segment};
use crate::syntax::split::ItemKind;
use crate::syntax::{Error, Kind, Node, Span, T, over_limit, unsupported};
use crate::types::{Lifetime, Mutability, Ty};
use crate::{layout, limits, queries};

impl<'db> Inference<'db> {
    /// A type in a signature, constant or alias, where nothing is inferred, and its lifetimes.
    pub fn item_type(&mut self, node: Option<Node<'_>>, is_sized: bool) -> (Ty, Vec<Lifetime>) {
        self.lifetimes.clear();
        let ty = if is_sized { self.sized_type(node) } else { self.written_type(node) };
        let (ty, span) = (self.table.deep(&ty), node.map(Node::span).unwrap_or_default());
        let error = if std::mem::take(&mut self.table.has_overflowed) {
            over_limit(span, "the number of parts in this type", limits::TYPE_PARTS)
        } else if ty.contains(&Ty::is_unknown) {
            Error::error("E0121", "`_` is not allowed in the type of an item")
                .label(span, "")
                .hint("write the type in full")
        } else if let Some(error) = self.unrepresentable(&ty, span) {
            error
        } else {
            return (ty, std::mem::take(&mut self.lifetimes));
        };
        (self.type_error(error), Vec::new())
    }

    /// The type after the pattern of a `let` or closure, and its lifetimes.
    pub(super) fn pattern_type(&mut self, node: Node<'_>) -> (Ty, Vec<Lifetime>) {
        self.lifetimes.clear();
        let ty = self.sized_type(Some(node));
        // A `_` may turn out to hold references, which would shift the lifetimes.
        if self.lifetimes.contains(&Lifetime::Static) && has_placeholder(node) {
            return (
                self.type_error(unsupported(node.span(), "types with both `_` and `'static`", "leave one of them out")),
                Vec::new(),
            );
        }
        (ty, std::mem::take(&mut self.lifetimes))
    }

    /// Leaves the lifetimes of a pattern's type to the borrow checker.
    pub(super) fn note_lifetimes(&mut self, pattern: &Pattern, lifetimes: &[Lifetime]) {
        if lifetimes.contains(&Lifetime::Static) {
            self.body.lifetimes.insert(pattern.span, lifetimes.to_vec());
        }
    }

    /// The type after `as`, in a `::<..>`, or of a closure's result.
    pub(super) fn expression_type(&mut self, node: Option<Node<'_>>) -> Ty {
        let Some(node) = node else { return Ty::Error };
        match self.pattern_type(node) {
            (_, lifetimes) if lifetimes.contains(&Lifetime::Static) => {
                self.type_error(unsupported(node.span(), "lifetimes in this place", "leave `'static` out"))
            }
            (ty, _) => ty,
        }
    }

    /// The error for a type that no value may have.
    pub(super) fn unrepresentable(&self, ty: &Ty, span: Span) -> Option<Error> {
        if ty.contains(&|ty| matches!(ty, Ty::Vec(element) if element.has_reference())) {
            return Some(unsupported(
                span,
                "references in a vector",
                "use an array, or store indices or the values themselves",
            ));
        }
        let is_too_large =
            |ty: &Ty| !ty.parts().is_empty() && layout::size(ty, self.pointer_bits()) > limits::VALUE_BYTES;
        let error =
            || over_limit(span, &format!("the size of `{ty}`"), "2 GiB").hint("use a `vec!` for a large buffer");
        ty.contains(&is_too_large).then(error)
    }

    fn type_error(&mut self, error: Error) -> Ty {
        self.errors.push(error);
        Ty::Error
    }

    fn sized_type(&mut self, node: Option<Node<'_>>) -> Ty {
        match (self.written_type(node), node) {
            (ty, Some(node)) if ty.is_unsized() => self.type_error(unsized_value(node.span(), &ty)),
            (ty, _) => ty,
        }
    }

    fn written_type(&mut self, node: Option<Node<'_>>) -> Ty {
        let Some(node) = node else { return Ty::Error };
        let (construct, instead) = match node.kind() {
            Kind::PAREN_TYPE => return self.written_type(node.child(0)),
            Kind::INFER_TYPE => return self.fresh(),
            Kind::TUPLE_TYPE => return Ty::Tuple(node.children().map(|field| self.sized_type(Some(field))).collect()),
            Kind::SLICE_TYPE => return Ty::Slice(self.sized_type(node.child(0)).into()),
            Kind::ARRAY_TYPE => return self.array_type(node),
            Kind::REF_TYPE
                if node.find(Kind::LIFETIME).is_none_or(|lifetime| matches!(lifetime.text(), "'_" | "'static")) =>
            {
                return self.reference_type(node);
            }
            Kind::PATH_TYPE => return node.child(0).map_or(Ty::Error, |path| self.named_type(path)),
            Kind::REF_TYPE => ("named lifetimes", "leave the lifetime out, and return indices instead of references"),
            Kind::PTR_TYPE => ("raw pointers", "use a slice and an index"),
            Kind::FN_PTR_TYPE => ("function pointers", "pass a number, and `match` on it"),
            Kind::NEVER_TYPE => ("uses of `!` other than as a function's result", "use `()`"),
            Kind::IMPL_TRAIT_TYPE | Kind::DYN_TRAIT_TYPE => ("traits", "use a concrete type, such as a slice"),
            _ => ("types of this kind", "use numbers, tuples, arrays, slices and `Vec`"),
        };
        self.type_error(unsupported(node.span(), construct, instead))
    }

    fn reference_type(&mut self, node: Node<'_>) -> Ty {
        let first = self.lifetimes.len();
        self.lifetimes.push(Lifetime::Elided);
        let target = self.written_type(node.children().last());
        // What a reference points to lives at least as long as it does.
        if node.find(Kind::LIFETIME).is_some_and(|lifetime| lifetime.text() == "'static") {
            self.lifetimes[first..].fill(Lifetime::Static);
        }
        Ty::reference(Mutability::when(node.has(T![mut])), target)
    }

    fn array_type(&mut self, node: Node<'_>) -> Ty {
        let element = self.sized_type(node.child(0));
        let count = node.find(Kind::CONST_ARG).and_then(|count| count.child(0));
        if count.is_some_and(|count| count.text() == "_") {
            let array = self.fresh();
            self.pending.push((node.span(), Obligation::Array { array: array.clone(), element }));
            return array;
        }
        self.array_length(count).map_or(Ty::Error, |count| Ty::Array(element.into(), count))
    }

    fn named_type(&mut self, path: Node<'_>) -> Ty {
        let segments = Segment::all_in(path);
        let Some((definition, rest)) = self.resolve(&segments, Namespace::Types) else { return Ty::Error };
        let arguments = path.segments().last().and_then(|last| last.find(Kind::GENERIC_ARG_LIST));
        let ty = match &definition {
            Definition::Broken => return Ty::Error,
            Definition::Library(Library::Vec) if rest.is_empty() => {
                return self
                    .type_argument(arguments, path.span())
                    .map_or(Ty::Error, |element| Ty::Vec(self.sized_type(Some(element)).into()));
            }
            _ => self.defined_type(&definition).filter(|_| rest.is_empty()),
        };
        let (code, fault) = match ty {
            Some(ty) if !path.segments().iter().any(|segment| segment.children().count() > 1) => {
                // Only an alias has references in it, and those are `'static`.
                self.lifetimes.extend(std::iter::repeat_n(Lifetime::Static, ty.reference_count()));
                return ty;
            }
            Some(_) => ("E0107", "takes no type arguments"),
            None => ("E0573", "is not a type"),
        };
        let name = segments.last().map_or("", |last| &last.name);
        self.type_error(Error::error(code, format!("`{name}` {fault}")).label(path.span(), ""))
    }

    /// The type that a name stands for by itself.
    pub(super) fn defined_type(&mut self, definition: &Definition<'db>) -> Option<Ty> {
        match definition {
            Definition::Primitive(ty) => Some(ty.clone()),
            Definition::Library(Library::Module(name)) => Ty::primitive(name, self.pointer_bits()),
            Definition::Item(item) if item.kind(self.db) == ItemKind::Alias => {
                Some(queries::type_of(self.db, *item).clone())
            }
            _ => None,
        }
    }

    /// The one type in a `<..>`.
    pub(super) fn type_argument<'a>(&mut self, list: Option<Node<'a>>, span: Span) -> Option<Node<'a>> {
        let arguments: Vec<_> = list.into_iter().flat_map(Node::children).collect();
        if let [argument] = arguments[..]
            && argument.kind() == Kind::TYPE_ARG
        {
            return argument.child(0);
        }
        let found = format!("found {}", plural(arguments.len(), "argument"));
        self.errors.push(Error::error("E0107", "expected one type between `<` and `>`").label(span, found));
        None
    }

    /// Evaluates the length of an array, which is a body of its own.
    pub(super) fn array_length(&mut self, node: Option<Node<'_>>) -> Option<u64> {
        let mut inner = Inference::new(self.db, self.item);
        inner.scope = self.scope;
        if node?.kind() != Kind::LITERAL {
            let variables = self.declared.iter().map(|&local| self.body[local].name.clone());
            inner.outer_variables = variables.chain(self.outer_variables.iter().cloned()).collect();
        }
        let (value, errors) = queries::evaluate(self.db, self.item, &inner.constant(node, &self.usize()));
        self.errors.extend(errors);
        self.is_tainted |= value.is_none();
        Some(value?.bits())
    }
}

pub fn unsized_value(span: Span, ty: &Ty) -> Error {
    let error = Error::error("E0277", format!("the size of `{ty}` is not known when the program is compiled"));
    error.label(span, "").hint("borrow it with `&` or `&mut`")
}

fn has_placeholder(ty: Node<'_>) -> bool {
    ty.kind() == Kind::INFER_TYPE || ty.children().any(has_placeholder)
}
