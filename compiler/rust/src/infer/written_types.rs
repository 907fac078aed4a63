//! Types as they are written, and the constant expressions in them.

use super::{Inference, plural};
use crate::library::Library;
use crate::names::{Definition, Namespace, Segment};
use crate::syntax::split::ItemKind;
use crate::syntax::{Error, Kind, Node, Span, T, over_limit, unsupported};
use crate::types::{Mutability, Ty};
use crate::{layout, limits, queries};

impl<'db> Inference<'db> {
    /// A type in a signature, constant or alias, where nothing is inferred.
    pub fn item_type(&mut self, node: Option<Node<'_>>, is_sized: bool) -> Ty {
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
            return ty;
        };
        self.type_error(error)
    }

    /// The error for a type that no value may have.
    pub(super) fn unrepresentable(&self, ty: &Ty, span: Span) -> Option<Error> {
        if ty.contains(&|ty| matches!(ty, Ty::Vec(element) if element.has_reference())) {
            return Some(unsupported(span, "references in a vector", "store indices, or the values themselves"));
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

    pub(super) fn sized_type(&mut self, node: Option<Node<'_>>) -> Ty {
        match (self.written_type(node), node) {
            (ty @ Ty::Slice(_), Some(node)) => self.type_error(unsized_value(node.span(), &ty)),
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
            Kind::ARRAY_TYPE => {
                let element = self.sized_type(node.child(0));
                let count = self.array_length(node.find(Kind::CONST_ARG).and_then(|count| count.child(0)));
                return count.map_or(Ty::Error, |count| Ty::Array(element.into(), count));
            }
            Kind::REF_TYPE if node.find(Kind::LIFETIME).is_none_or(|lifetime| self.is_implied(lifetime.text())) => {
                return Ty::reference(Mutability::when(node.has(T![mut])), self.written_type(node.children().last()));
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

    /// Whether writing this lifetime here is the same as leaving it out.
    fn is_implied(&self, lifetime: &str) -> bool {
        let is_constant = matches!(self.item.kind(self.db), ItemKind::Const | ItemKind::Static);
        lifetime == "'_" || lifetime == "'static" && is_constant && self.body.exprs.is_empty()
    }

    fn named_type(&mut self, path: Node<'_>) -> Ty {
        let segments = Segment::all_in(path);
        let Some((definition, rest)) = self.resolve(&segments, Namespace::Types) else { return Ty::Error };
        let arguments = path.segments().last().and_then(|last| last.find(Kind::GENERIC_ARG_LIST));
        let ty = match &definition {
            Definition::Broken => return Ty::Error,
            Definition::Library(Library::Vec) if rest.is_empty() => {
                return self.type_argument(arguments, path.span()).map_or(Ty::Error, |element| Ty::Vec(element.into()));
            }
            _ => self.defined_type(&definition).filter(|_| rest.is_empty()),
        };
        let (code, fault) = match ty {
            Some(ty) if !path.segments().iter().any(|segment| segment.children().count() > 1) => return ty,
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
    pub(super) fn type_argument(&mut self, list: Option<Node<'_>>, span: Span) -> Option<Ty> {
        let arguments: Vec<_> = list.into_iter().flat_map(Node::children).collect();
        if let [argument] = arguments[..]
            && argument.kind() == Kind::TYPE_ARG
        {
            return Some(self.sized_type(argument.child(0)));
        }
        let found = format!("found {}", plural(arguments.len(), "argument"));
        self.errors.push(Error::error("E0107", "expected one type between `<` and `>`").label(span, found));
        None
    }

    /// Evaluates the length of an array, which is a body of its own.
    pub(super) fn array_length(&mut self, node: Option<Node<'_>>) -> Option<u64> {
        if node?.text() == "_" {
            self.errors.push(unsupported(node?.span(), "inferred array lengths", "write the length"));
            return None;
        }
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
    error.label(span, "").hint("borrow the slice with `&` or `&mut`")
}
