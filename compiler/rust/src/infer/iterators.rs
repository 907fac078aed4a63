//! Iterator chains.

use super::calls::{Argument, Call};
use super::expressions::Range;
use super::obligations::Obligation;
use super::{Expect, Inference};
use crate::body::{ExprId, ExprKind};
use crate::builtin::{Adapter, Builtin, Consumer, Source};
use crate::syntax::{Error, Node, Span};
use crate::types::{Mutability, Ty};

pub const ITERATOR_METHODS: &[(&str, Builtin)] = &[
    ("rev", Builtin::Adapter(Adapter::Rev)),
    ("step_by", Builtin::Adapter(Adapter::StepBy)),
    ("enumerate", Builtin::Adapter(Adapter::Enumerate)),
    ("zip", Builtin::Adapter(Adapter::Zip)),
    ("skip", Builtin::Adapter(Adapter::Skip)),
    ("take", Builtin::Adapter(Adapter::Take)),
    ("copied", Builtin::Adapter(Adapter::Copied)),
    ("cloned", Builtin::Adapter(Adapter::Copied)),
    ("map", Builtin::Adapter(Adapter::Map)),
    ("filter", Builtin::Adapter(Adapter::Filter)),
    ("sum", Builtin::Consumer(Consumer::Sum)),
    ("product", Builtin::Consumer(Consumer::Product)),
    ("count", Builtin::Consumer(Consumer::Count)),
    ("fold", Builtin::Consumer(Consumer::Fold)),
    ("any", Builtin::Consumer(Consumer::Any)),
    ("all", Builtin::Consumer(Consumer::All)),
];

impl Inference<'_> {
    fn source(&mut self, source: Source, arguments: Vec<ExprId>, item: Ty, span: Span) -> ExprId {
        let kind = ExprKind::Builtin { function: Builtin::Source(source), arguments, site: span.first };
        self.add(kind, Ty::Iterator(item.into()), span)
    }

    pub(super) fn range(&mut self, node: Node<'_>) -> ExprId {
        match Range::of(node) {
            Ok(Range { start: start @ Some(_), end, is_inclusive }) => {
                let item = self.fresh();
                let bounds = [start, end].into_iter().flatten().map(|bound| self.coerced(Some(bound), &item)).collect();
                self.source(Source::Range { is_inclusive }, bounds, item, node.span())
            }
            Ok(_) => {
                self.fail(Error::error("E0277", "a range without a start is not an iterator").label(node.span(), ""))
            }
            Err(error) => self.fail(error),
        }
    }

    /// Infers what stands after `in`, or in `zip`. Gives the iterator and the type of its items.
    pub(super) fn iterable(&mut self, node: Option<Node<'_>>) -> (ExprId, Ty) {
        let value = self.expr_or_iterator(node, Expect::Nothing);
        self.iterate(value)
    }

    /// `IntoIterator::into_iter`.
    pub(super) fn iterate(&mut self, value: ExprId) -> (ExprId, Ty) {
        let (ty, span) = (self.body[value].ty.clone(), self.span(value));
        let ty = self.known(&ty, span);
        let (source, argument, item) = match &ty {
            Ty::Iterator(item) => return (value, Ty::clone(item)),
            Ty::Array(element, _) | Ty::Vec(element) => (Source::Owned, self.temporary(value), Ty::clone(element)),
            Ty::Ref(mutability, target) if let Some(element) = self.resolved(target).element() => {
                // The loop takes the reference itself, and does not borrow through it.
                let moved = self.ending(Vec::new(), value);
                let place = self.peel(moved);
                let contents = self.contents(place);
                (
                    Source::Elements,
                    self.borrow_implicitly(*mutability, contents),
                    Ty::reference(*mutability, element.clone()),
                )
            }
            _ => {
                self.report_about([&ty], |[ty]| {
                    let hint = if ty.peeled().element().is_some() {
                        "call `.iter()` on it"
                    } else {
                        "to count, write a range: `0..n`"
                    };
                    Error::error("E0277", format!("`{ty}` is not an iterator")).label(span, "").hint(hint)
                });
                return (self.broken(span), Ty::Error);
            }
        };
        (self.source(source, vec![argument], item.clone(), span), item)
    }

    pub(super) fn iterator_method(
        &mut self,
        receiver: ExprId,
        item: &Ty,
        name: &str,
        call: &Call<'_>,
        type_arguments: Option<Node<'_>>,
        expect: Expect<'_>,
    ) -> Option<ExprId> {
        use {Adapter::*, Consumer::*};
        let &(_, function) = ITERATOR_METHODS.iter().find(|(known, _)| *known == name)?;
        let arity = match function {
            Builtin::Adapter(Rev | Enumerate | Copied) | Builtin::Consumer(Sum | Product | Count) => 0,
            Builtin::Consumer(Fold) => 2,
            _ => 1,
        };
        if !self.has_arity(call, arity) {
            return Some(self.abandon(call));
        }
        let (item, usize) = (item.clone(), self.usize());
        let last =
            call.arguments.last().and_then(|last| if let Argument::Written(node) = last { Some(*node) } else { None });
        let (arguments, result) = match function {
            Builtin::Adapter(Rev) => (vec![], item),
            Builtin::Adapter(StepBy | Skip | Take) => (vec![self.coerced(last, &usize)], item),
            Builtin::Adapter(Enumerate) => (vec![], Ty::Tuple([usize, item].into())),
            Builtin::Adapter(Zip) => {
                let (other, other_item) = self.iterable(last);
                (vec![other], Ty::Tuple([item, other_item].into()))
            }
            Builtin::Adapter(Copied) => {
                let value = self.fresh();
                self.demand(call.name, &Ty::reference(Mutability::Shared, value.clone()), &item);
                self.last.push((call.name, Obligation::Copy(value.clone())));
                (vec![], value)
            }
            Builtin::Adapter(Map) => {
                let result = self.fresh();
                (vec![self.closure(last?, vec![item], &result)], result)
            }
            Builtin::Adapter(Filter) => {
                (vec![self.closure(last?, vec![Ty::reference(Mutability::Shared, item.clone())], &Ty::Bool)], item)
            }
            Builtin::Consumer(Any | All) => (vec![self.closure(last?, vec![item], &Ty::Bool)], Ty::Bool),
            Builtin::Consumer(Count) => (vec![], usize),
            Builtin::Consumer(Fold) => {
                let total = self.fresh();
                if let Expect::Type(expected) = expect
                    && self.table.shallow(expected).is_scalar()
                {
                    self.table.unify(&total, expected);
                }
                let start = self.argument(call.arguments[0], &total);
                (vec![start, self.closure(last?, vec![total.clone(), item], &total)], total)
            }
            _ => {
                let written = type_arguments.map(|list| self.type_argument(Some(list), list.span()));
                let result = match written {
                    Some(written) => self.expression_type(written),
                    None => self.fresh(),
                };
                self.require(call.name, Obligation::Total { item, result: result.clone() });
                (vec![], result)
            }
        };
        let ty = if let Builtin::Adapter(_) = function { Ty::Iterator(result.into()) } else { result };
        let arguments = [receiver].into_iter().chain(arguments).collect();
        Some(self.add(ExprKind::Builtin { function, arguments, site: call.name.first }, ty, call.span))
    }
}
