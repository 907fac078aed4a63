//! Iterator chains, and the closures in them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{Argument, Call};
use super::expressions::Range;
use super::obligations::Obligation;
use super::paths::Named;
use super::{Expect, Inference, plural};
use crate::body::{Block, ExprId, ExprKind, Local, LocalId, Pattern, PatternKind};
use crate::builtin::{Adapter, Builtin, Consumer, Source};
use crate::syntax::{Error, Kind, Node, Span, T, unsupported};
use crate::types::{Lifetime, Mutability, Ty};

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

    fn closure(&mut self, node: Node<'_>, types: Vec<Ty>, result: &Ty) -> ExprId {
        let (node, diverges) = (node.unwrapped(), self.diverges);
        let closure = match node.kind() {
            Kind::CLOSURE_EXPR => self.written_closure(node, types, result),
            _ => self.function_as_closure(node, types, result),
        };
        self.diverges = diverges;
        closure.unwrap_or_else(|| {
            self.table.unify(result, &Ty::Error);
            self.broken(node.span())
        })
    }

    fn written_closure(&mut self, node: Node<'_>, types: Vec<Ty>, result: &Ty) -> Option<ExprId> {
        if let Some(keyword) = node.operator().filter(|keyword| keyword.kind() != T![move]) {
            self.errors.push(unsupported(
                keyword.span(),
                &format!("`{}` closures", keyword.text()),
                "use a plain closure",
            ));
        }
        let list = node.find(Kind::PARAM_LIST)?;
        if list.children().count() != types.len() {
            let error = Error::error("E0593", format!("this closure must take {}", plural(types.len(), "argument")));
            self.errors.push(error.label(list.span(), "").hint("a pair is one argument: `|(a, b)|`"));
            return None;
        }
        let declared = self.declared.len();
        let (first_local, first_expr) = (LocalId(self.body.locals.len() as u32), self.body.exprs.len());
        let annotated = list.children().zip(&types).map(|(parameter, ty)| self.annotation(parameter.after(T![:]), ty));
        let lifetimes: Vec<_> = annotated.collect();
        if let Some(written) = node.find(Kind::RET_TYPE).and_then(|written| written.child(0)) {
            let ty = self.expression_type(Some(written));
            self.demand(written.span(), result, &ty);
        }
        let parameters =
            self.parameters(list.children().map(|parameter| parameter.child(0)).zip(types).collect(), list.span());
        parameters.iter().zip(&lifetimes).for_each(|(pattern, lifetimes)| self.note_lifetimes(pattern, lifetimes));
        let expect = Expect::Type(result);
        let ((value, label), mut values, is_left) = self.breakable(node, expect, |this, label| {
            (this.scoped(|this| this.expr(node.children().last(), expect)), label)
        });
        self.merge(&mut values, value);
        self.undeclare(declared);
        let block = Block { label: is_left.then_some(label), tail: Some(value), ..Block::default() };
        let body = self.add(ExprKind::Block(block), values.ty(), self.span(value));
        self.coerce(body, result);
        let copies = if node.has(T![move]) { self.capture_by_value(first_local, first_expr) } else { Vec::new() };
        Some(self.add(ExprKind::Closure { parameters, body, copies }, Ty::unit(), node.span()))
    }

    /// Makes the expressions from `first_expr` on use copies of the variables before `first_local`. Of a tuple, only
    /// the fields that are used are copied.
    fn capture_by_value(&mut self, first_local: LocalId, first_expr: usize) -> Vec<(LocalId, ExprId)> {
        // Each use of a variable, as the fields that it goes on to, and the expression after each of those.
        let (mut uses, mut use_ending_at) = (Vec::new(), FxHashMap::default());
        for id in (first_expr as u32..self.body.exprs.len() as u32).map(ExprId) {
            match self.body[id].kind {
                ExprKind::Local(outer) if outer < first_local => {
                    use_ending_at.insert(id, uses.len());
                    uses.push((outer, Vec::new(), vec![id]));
                }
                ExprKind::Field(base, field) if let Some(index) = use_ending_at.remove(&base) => {
                    use_ending_at.insert(id, index);
                    uses[index].1.push(field);
                    uses[index].2.push(id);
                }
                _ => {}
            }
        }
        let paths: FxHashSet<_> = uses.iter().map(|(outer, fields, _)| (*outer, &fields[..])).collect();
        let (mut copies, mut copy_of) = (Vec::new(), FxHashMap::default());
        for (outer, fields, steps) in &uses {
            let depth =
                (0..fields.len()).find(|&depth| paths.contains(&(*outer, &fields[..depth]))).unwrap_or(fields.len());
            let copy = *copy_of.entry((outer, &fields[..depth])).or_insert_with(|| {
                let (Local { name, is_mutable, span, .. }, part) =
                    (self.body[*outer].clone(), self.body[steps[depth]].clone());
                let copy = self.add_local(&name, part.ty.clone(), is_mutable, span);
                self.temporaries.last_mut().expect("a body has a scope").push(copy);
                copies.push((copy, self.add(part.kind, part.ty, part.span)));
                copy
            });
            self.body.exprs[steps[depth].0 as usize].kind = ExprKind::Local(copy);
        }
        copies
    }

    /// Checks the type that a closure's parameter is given, and gives its lifetimes.
    fn annotation(&mut self, node: Option<Node<'_>>, ty: &Ty) -> Vec<Lifetime> {
        let Some(node) = node else { return Vec::new() };
        let (written, lifetimes) = self.pattern_type(node);
        self.demand(node.span(), ty, &written);
        lifetimes
    }

    /// `f64::max` is `|a, b| f64::max(a, b)`, but without coercions.
    fn function_as_closure(&mut self, node: Node<'_>, types: Vec<Ty>, result: &Ty) -> Option<ExprId> {
        let span = node.span();
        let value = match node.find(Kind::PATH).map(|path| self.path_expr(path)) {
            Some(Named::Callee(callee)) => Ok(callee),
            Some(Named::Value(value)) => Err(value),
            None => Err(self.expr(Some(node), Expect::Nothing)),
        };
        let callee = value.map_err(|value| {
            let ty = self.ty(value);
            self.report_about([&ty], |[ty]| {
                Error::error("E0277", format!("expected a closure, found `{ty}`")).label(span, "")
            });
        });
        let locals: Vec<_> = types.iter().map(|ty| self.add_local("", ty.clone(), false, span)).collect();
        let uses: Vec<_> = locals.iter().map(|&local| self.add_local_use(local, span)).collect();
        let call = Call { arguments: uses.iter().copied().map(Argument::Inferred).collect(), name: span, span };
        let body = self.apply(callee.ok()?, &call, Expect::Nothing);
        for (&argument, ty) in uses.iter().zip(&types) {
            self.demand(span, &self.body[argument].ty.clone(), ty);
        }
        self.coerce(body, result);
        let bind =
            |(local, ty)| Pattern { kind: PatternKind::Bind { local, by_reference: None, inner: None }, ty, span };
        let parameters = locals.into_iter().zip(types).map(bind).collect();
        Some(self.add(ExprKind::Closure { parameters, body, copies: Vec::new() }, Ty::unit(), span))
    }
}
