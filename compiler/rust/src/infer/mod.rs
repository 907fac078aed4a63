//! Name resolution and type inference: from an item's syntax tree to its typed [`Body`].
//!
//! One walk in source order builds the tree, with inference variables in its types. Like rustc it passes an expected type
//! down, needs the type of a receiver to be known where it is used, and gives literals their default types last. What
//! cannot be decided on the way is an [`Obligation`]. After an error the walk goes on with [`Ty::Error`], which fits
//! everywhere, so one fault gives one message.

mod calls;
mod closures;
mod coerce;
mod control;
mod expressions;
mod finish;
mod formats;
mod iterators;
mod literals;
mod loops;
mod macros;
mod methods;
mod obligations;
mod operators;
mod paths;
mod patterns;
mod table;
mod written_types;

use lathe_base::Db;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use self::loops::Breakable;
use self::obligations::Obligation;
use self::table::Table;
use crate::body::{Block, Body, Expr, ExprId, ExprKind, Local, LocalId, Signature};
use crate::items::{self, Item, Scope};
use crate::syntax::literal::Literal;
use crate::syntax::{Error, Kind, Node, Span};
use crate::types::{Class, Int, Lifetime, Ty};

/// What the place of an expression says about its type.
#[derive(Clone, Copy)]
enum Expect<'t> {
    Nothing,
    /// It will be coerced to this type.
    Type(&'t Ty),
    /// It will be cast to this type, or is an array that will become this slice. Only literals take notice.
    Hint(&'t Ty),
}

impl<'t> Expect<'t> {
    fn ty(self) -> Option<&'t Ty> {
        match self {
            Self::Nothing => None,
            Self::Type(ty) | Self::Hint(ty) => Some(ty),
        }
    }
}

/// The state of inference for one body.
pub struct Inference<'db> {
    db: &'db dyn Db,
    item: Item<'db>,
    /// The innermost scope that has items, and the first local that was declared inside each such block.
    scope: Scope<'db>,
    item_blocks: Vec<(Scope<'db>, LocalId)>,
    body: Body,
    errors: Vec<Error>,
    /// Whether a [`Ty::Error`] was met whose error belongs to another item.
    is_tainted: bool,
    table: Table,
    /// For each name the variables that have it, innermost last, and all those in order of declaration.
    variables: FxHashMap<SmolStr, Vec<LocalId>>,
    declared: Vec<LocalId>,
    /// The variables of the body around an array length, which it may not use.
    outer_variables: FxHashSet<SmolStr>,
    /// The temporaries of each open temporary scope.
    temporaries: Vec<Vec<LocalId>>,
    /// Expressions in a `let` whose temporaries live as long as its variables, with the scope that they join.
    extended: FxHashMap<Span, usize>,
    breakables: Vec<Breakable>,
    label_count: u32,
    /// Those of the references in the written type that is being read.
    lifetimes: Vec<Lifetime>,
    result: Option<Ty>,
    /// Whether the code since the last branch cannot finish.
    diverges: bool,
    /// Variables that something which does not finish was coerced to.
    diverging: Vec<Ty>,
    literals: Vec<(ExprId, Literal)>,
    pending: Vec<(Span, Obligation)>,
    last: Vec<(Span, Obligation)>,
}

/// The outcome of inference.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Inferred {
    pub body: Body,
    pub errors: Vec<Error>,
    /// Whether the body is whole and well typed, so that later stages may read it.
    pub is_sound: bool,
}

impl<'db> Inference<'db> {
    pub fn new(db: &'db dyn Db, item: Item<'db>) -> Self {
        Self {
            db,
            item,
            scope: item.scope(db),
            item_blocks: Vec::new(),
            body: Body::default(),
            errors: Vec::new(),
            is_tainted: false,
            table: Table::default(),
            variables: FxHashMap::default(),
            declared: Vec::new(),
            outer_variables: FxHashSet::default(),
            temporaries: vec![Vec::new()],
            extended: FxHashMap::default(),
            breakables: Vec::new(),
            label_count: 0,
            lifetimes: Vec::new(),
            result: None,
            diverges: false,
            diverging: Vec::new(),
            literals: Vec::new(),
            pending: Vec::new(),
            last: Vec::new(),
        }
    }

    /// Infers the body of a function.
    pub fn function(mut self, function: Node<'_>, signature: &Signature) -> Inferred {
        self.is_tainted = signature.result.has_error();
        let parameters = function.find(Kind::PARAM_LIST).into_iter().flat_map(Node::children);
        let patterns =
            parameters.zip(&signature.parameters).map(|(node, parameter)| (node.child(0), parameter.ty.clone()));
        let patterns = self.parameters(patterns.collect(), function.span());
        patterns
            .iter()
            .zip(&signature.parameters)
            .for_each(|(pattern, it)| self.note_lifetimes(pattern, &it.lifetimes));
        self.body.parameters = patterns;
        self.result = Some(signature.result.clone());
        let root = match function.find(Kind::BLOCK_EXPR) {
            Some(block) => self.function_block(block, &signature.result, function.find(Kind::RET_TYPE)),
            None => self.broken(function.span()),
        };
        self.finish(root)
    }

    /// Infers a constant expression.
    pub fn constant(mut self, node: Option<Node<'_>>, ty: &Ty) -> Inferred {
        node.into_iter().for_each(|node| self.extend_temporaries(node, false));
        let root = self.scoped(|this| this.coerced(node, ty));
        self.finish(root)
    }

    /// The errors in the types that were read, for an item that has no more than those.
    pub fn into_errors(self) -> Vec<Error> {
        self.errors
    }

    fn usize(&self) -> Ty {
        Ty::Int(Int::usize(self.pointer_bits()))
    }

    fn pointer_bits(&self) -> u32 {
        self.db.options().target.pointer_bits
    }

    fn fresh(&mut self) -> Ty {
        self.table.fresh(Class::Any)
    }

    fn add(&mut self, kind: ExprKind, ty: Ty, span: Span) -> ExprId {
        self.body.exprs.push(Expr { kind, ty, span });
        ExprId(self.body.exprs.len() as u32 - 1)
    }

    fn span(&self, id: ExprId) -> Span {
        self.body[id].span
    }

    /// The type of an expression, as far as its outermost part is known.
    fn ty(&mut self, id: ExprId) -> Ty {
        let ty = self.body[id].ty.clone();
        self.resolved(&ty)
    }

    fn resolved(&mut self, ty: &Ty) -> Ty {
        if !self.pending.is_empty() && self.table.shallow(ty).is_unknown() {
            self.settle();
        }
        self.table.shallow(ty)
    }

    /// Like [`resolved`](Self::resolved), where the type must be known by now.
    fn known(&mut self, ty: &Ty, span: Span) -> Ty {
        let ty = self.resolved(ty);
        if !ty.is_unknown() {
            return ty;
        }
        self.table.unify(&ty, &Ty::Error);
        self.cannot_infer(span);
        Ty::Error
    }

    fn cannot_infer(&mut self, span: Span) {
        if self.errors.is_empty() && !self.is_tainted {
            let error = Error::error("E0282", "type annotations needed").label(span, "the type of this is not known");
            self.errors.push(error.hint("write the type, as in `let total: u64 = ..` or `.sum::<u64>()`"));
        }
    }

    /// Reports an error that mentions types, unless one of them stems from an earlier error.
    fn report_about<const N: usize>(&mut self, types: [&Ty; N], error: impl FnOnce([Ty; N]) -> Error) {
        let types = types.map(|ty| self.table.deep(ty));
        if !types.iter().any(Ty::has_error) {
            self.errors.push(error(types));
        }
        self.is_tainted = true;
    }

    /// Reports an error, and gives an expression to stand in.
    fn fail(&mut self, error: Error) -> ExprId {
        let span = error.labels[0].span;
        self.errors.push(error);
        self.broken(span)
    }

    /// An expression to stand in where an error has been reported.
    fn broken(&mut self, span: Span) -> ExprId {
        self.is_tainted = true;
        self.add(ExprKind::Error, Ty::Error, span)
    }

    fn add_local(&mut self, name: &str, ty: Ty, is_mutable: bool, span: Span) -> LocalId {
        self.body.locals.push(Local { name: name.into(), ty, is_mutable, span });
        LocalId(self.body.locals.len() as u32 - 1)
    }

    fn add_local_use(&mut self, local: LocalId, span: Span) -> ExprId {
        self.add(ExprKind::Local(local), self.body[local].ty.clone(), span)
    }

    fn declare(&mut self, local: LocalId) {
        self.variables.entry(self.body[local].name.clone()).or_default().push(local);
        self.declared.push(local);
    }

    /// Ends the scope of the variables declared since there were `count`, and gives them.
    fn undeclare(&mut self, count: usize) -> Vec<LocalId> {
        let ended = self.declared.split_off(count);
        for &local in &ended {
            self.variables.get_mut(&self.body[local].name).and_then(Vec::pop);
        }
        ended
    }

    /// The expression as a place: itself if it is one, and otherwise a temporary that holds it.
    fn place(&mut self, id: ExprId) -> ExprId {
        if self.body[id].kind.is_place() { id } else { self.temporary(id) }
    }

    fn temporary(&mut self, value: ExprId) -> ExprId {
        let Expr { ty, span, .. } = &self.body[value];
        let (ty, span) = (ty.clone(), *span);
        let local = self.add_local("", ty.clone(), true, span);
        let scope = self.extended.get(&span).copied().unwrap_or(self.temporaries.len() - 1);
        self.temporaries[scope].push(local);
        self.add(ExprKind::Temporary(local, value), ty, span)
    }

    /// Infers an expression at whose end its temporaries end.
    fn scoped(&mut self, infer: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        self.temporaries.push(Vec::new());
        let value = infer(self);
        let locals = self.temporaries.pop().unwrap_or_default();
        if locals.is_empty() { value } else { self.ending(locals, value) }
    }

    /// The value of an expression, after which `locals` end.
    fn ending(&mut self, locals: Vec<LocalId>, value: ExprId) -> ExprId {
        let block = Block { tail: Some(value), locals, ..Block::default() };
        self.add(ExprKind::Block(block), self.body[value].ty.clone(), self.span(value))
    }

    /// The scope of the items that stand directly in a block.
    fn scope_of_block(&self, statements: Node<'_>) -> Option<Scope<'db>> {
        let hole = statements.parts().find(|part| part.kind() == Kind::SEMICOLON && part.text().is_empty())?;
        let index = items::tokens(self.db, self.item).holes().position(|token| token == hole.span().first)?;
        self.item.nested_scopes(self.db).get(index).copied()
    }
}

fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
