//! The closures in iterator chains, and the names of functions that stand for them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{Argument, Call};
use super::paths::Named;
use super::{Expect, Inference, plural};
use crate::body::{Block, ExprId, ExprKind, Local, LocalId, Pattern, PatternKind};
use crate::syntax::{Error, Kind, Node, T, unsupported};
use crate::types::{Lifetime, Ty};

impl Inference<'_> {
    pub(super) fn closure(&mut self, node: Node<'_>, types: Vec<Ty>, result: &Ty) -> ExprId {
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
