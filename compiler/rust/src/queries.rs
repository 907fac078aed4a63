//! The queries about one item: its type, its typed body, its value and its errors.
//!
//! All start from the item's [`tokens`], and return plain data without positions. A function's signature is read from
//! its header alone, so that an edit to a body reaches no caller.

use std::sync::Arc;

use lathe_base::{Db, Function};

use crate::attributes::{self, Inline};
use crate::body::{Parameter, Signature};
use crate::eval::{self, Value};
use crate::infer::{Inference, Inferred};
use crate::items::{self, Item, Scope, tokens};

use crate::symbols::function_item;
use crate::syntax::split::{ItemKind, Visibility};
use crate::syntax::{Error, Kind, MISPLACED_DOC, Node, Span, T, Tokens, Tree, syntax_error, unsupported};
use crate::types::{Lifetime, Mutability, Ty};
use crate::{check, imports, mentions};

/// What a query found, and the errors on the way.
#[derive(Debug, PartialEq, Eq)]
pub struct Checked<T> {
    value: T,
    errors: Vec<Error>,
}

/// Runs a query that may be one of a long chain of definitions, each needing the next.
pub fn with_stack<R>(query: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(48 << 20, 192 << 20, query)
}

fn cycle_error<'db>(db: &'db dyn Db, item: Item<'db>) -> Vec<Error> {
    vec![
        Error::error("E0391", format!("`{}` is defined in terms of itself", item.name(db)))
            .label(item.name_span(db), ""),
    ]
}

#[salsa::tracked(returns(ref))]
pub fn header<'db>(db: &'db dyn Db, function: Item<'db>) -> Tokens {
    tokens(db, function).header()
}

pub fn signature<'db>(db: &'db dyn Db, function: Item<'db>) -> &'db Arc<Signature> {
    &checked_signature(db, function).value
}

#[salsa::tracked(returns(ref), cycle_result = cyclic_signature)]
fn checked_signature<'db>(db: &'db dyn Db, function: Item<'db>) -> Checked<Arc<Signature>> {
    let tree = Tree::parse(header(db, function));
    let mut signature = unknown_signature(db, function);
    let Some(node) = tree.item().filter(|_| tree.error.is_none()) else {
        return Checked { value: signature.into(), errors: vec![] };
    };
    let mut errors = attributes::check_modifiers(node, function.is_builtin(db));
    if !errors.is_empty() {
        return Checked { value: signature.into(), errors };
    }
    let mut types = Inference::new(db, function);
    for parameter in node.find(Kind::PARAM_LIST).into_iter().flat_map(Node::children) {
        let name = parameter.child(0).and_then(|pattern| pattern.find(Kind::NAME)).map_or("_", Node::text);
        let (ty, lifetimes) = types.item_type(parameter.child(1), true);
        signature.parameters.push(Parameter { name: name.into(), ty, lifetimes });
    }
    let result = node.find(Kind::RET_TYPE).and_then(|result| result.child(0));
    let lifetimes;
    (signature.result, lifetimes) = match result {
        None => (Ty::unit(), Vec::new()),
        Some(never) if never.kind() == Kind::NEVER_TYPE => (Ty::Never, Vec::new()),
        written => types.item_type(written, true),
    };
    errors = types.into_errors();
    if let Some(result) = result.filter(|_| lifetimes.contains(&Lifetime::Elided)) {
        errors.push(unsupported(
            result.span(),
            "returned references other than `&'static`",
            "return an index, or the value itself",
        ));
        signature.result = Ty::Error;
    }
    let is_main = signature.name == "main" && function.scope(db).parent(db).is_none();
    if is_main
        && !(signature.parameters.is_empty()
            && (signature.result.is_unit() || matches!(signature.result, Ty::Never | Ty::Error)))
    {
        let error = Error::error("E0580", "`main` takes no arguments and returns nothing");
        errors.push(error.label(node.find(Kind::NAME).unwrap_or(node).span(), ""));
    }
    if !node.has(Kind::BLOCK_EXPR) {
        signature.symbol = signature.name.to_string();
    }
    (signature.inline, signature.is_known) = (Inline::of(node), true);
    Checked { value: signature.into(), errors }
}

fn unknown_signature<'db>(db: &'db dyn Db, function: Item<'db>) -> Signature {
    Signature {
        name: function.name(db).clone(),
        symbol: function.symbol(db),
        parameters: Vec::new(),
        result: Ty::Error,
        is_const: function.kind(db) == ItemKind::ConstFunction,
        inline: None,
        is_known: false,
    }
}

fn cyclic_signature<'db>(db: &'db dyn Db, _: salsa::Id, function: Item<'db>) -> Checked<Arc<Signature>> {
    Checked { value: unknown_signature(db, function).into(), errors: cycle_error(db, function) }
}

/// The type of a constant or static, or the one that an alias stands for.
pub fn type_of<'db>(db: &'db dyn Db, item: Item<'db>) -> &'db Ty {
    &with_stack(|| checked_type(db, item)).value
}

#[salsa::tracked(returns(ref), cycle_result = cyclic_type)]
fn checked_type<'db>(db: &'db dyn Db, item: Item<'db>) -> Checked<Ty> {
    if let Err(error) = mentions::check_cycle(db, item) {
        return Checked { value: Ty::Error, errors: Vec::from_iter(error.clone()) };
    }
    let tree = Tree::parse(tokens(db, item));
    let Some(node) = tree.item() else { return Checked { value: Ty::Error, errors: Vec::new() } };
    let mut errors = attributes::check_modifiers(node, false);
    if !errors.is_empty() {
        return Checked { value: Ty::Error, errors };
    }
    let (mut types, is_alias) = (Inference::new(db, item), item.kind(db) == ItemKind::Alias);
    let written = node.after(if is_alias { T![=] } else { T![:] });
    let (value, lifetimes) = types.item_type(written, !is_alias);
    errors = types.into_errors();
    if is_alias && lifetimes.contains(&Lifetime::Elided) {
        let error =
            Error::error("E0106", "a reference in an alias needs a lifetime").label(written.unwrap_or(node).span(), "");
        errors.push(error.hint("write `&'static`, or name the type behind the `&`"));
        return Checked { value: Ty::Error, errors };
    }
    let is_mutable = |ty: &Ty| matches!(ty, Ty::Vec(_) | Ty::Ref(Mutability::Mutable, _));
    if !is_alias && value.contains(&is_mutable) {
        let span = written.unwrap_or(node).span();
        errors.push(unsupported(span, "constants with vectors or `&mut`", "use arrays and `&`"));
        return Checked { value: Ty::Error, errors };
    }
    Checked { value, errors }
}

fn cyclic_type<'db>(db: &'db dyn Db, _: salsa::Id, item: Item<'db>) -> Checked<Ty> {
    Checked { value: Ty::Error, errors: cycle_error(db, item) }
}

/// The typed body of a function, constant or static. Broken code has one too, as far as it could be read.
#[salsa::tracked(returns(ref), cycle_result = cyclic_body)]
pub fn body<'db>(db: &'db dyn Db, item: Item<'db>) -> Inferred {
    let tree = Tree::parse(tokens(db, item));
    let mut inferred = match (tree.item(), item.kind(db).is_function()) {
        (Some(node), true) if signature(db, item).is_known => {
            Inference::new(db, item).function(node, signature(db, item))
        }
        (Some(node), false) => Inference::new(db, item).constant(node.after(T![=]), type_of(db, item)),
        _ => Inferred::default(),
    };
    match tree.error.clone() {
        Some(error) => (inferred.errors, inferred.is_sound) = (vec![error], false),
        None => inferred.errors.extend(attributes::check_attributes(&tree)),
    }
    if inferred.is_sound {
        eval::promote(&mut inferred.body);
    }
    inferred
}

fn cyclic_body<'db>(db: &'db dyn Db, _: salsa::Id, item: Item<'db>) -> Inferred {
    Inferred { errors: cycle_error(db, item), ..Inferred::default() }
}

/// The value of a constant or static, unless an error is reported for it.
pub fn value_of<'db>(db: &'db dyn Db, item: Item<'db>) -> Option<&'db Value> {
    with_stack(|| checked_value(db, item)).value.as_ref()
}

#[salsa::tracked(returns(ref), cycle_result = cyclic_value)]
fn checked_value<'db>(db: &'db dyn Db, item: Item<'db>) -> Checked<Option<Value>> {
    if mentions::check_cycle(db, item).is_err() {
        return Checked { value: None, errors: Vec::new() };
    }
    let (value, errors) = evaluate(db, item, body(db, item));
    Checked { value, errors }
}

fn cyclic_value<'db>(db: &'db dyn Db, _: salsa::Id, item: Item<'db>) -> Checked<Option<Value>> {
    Checked { value: None, errors: cycle_error(db, item) }
}

/// Checks and evaluates a constant expression that stands in `item`.
pub fn evaluate<'db>(db: &'db dyn Db, item: Item<'db>, inferred: &Inferred) -> (Option<Value>, Vec<Error>) {
    let mut errors = inferred.errors.clone();
    if inferred.is_sound {
        errors.extend(check::constant(&inferred.body));
    }
    if !inferred.is_sound || !errors.is_empty() {
        return (None, errors);
    }
    let root = item.scope(db).outermost(db).file(db);
    let callee = |signature: &Signature| {
        let inferred = body(db, function_item(db, Function::new(db, root, &*signature.symbol))?);
        inferred.is_sound.then_some(&inferred.body)
    };
    match eval::evaluate(&inferred.body, &callee, db.options().overflow_checks) {
        Ok(value) => (Some(value), errors),
        Err(error) => (None, Vec::from_iter(error)),
    }
}

/// Every error in an item, in source order.
#[salsa::tracked(returns(deref))]
pub fn errors<'db>(db: &'db dyn Db, item: Item<'db>) -> Vec<Error> {
    let mut errors = match item.kind(db) {
        kind @ (ItemKind::Function | ItemKind::ConstFunction) => {
            let inferred = body(db, item);
            let checked = inferred.is_sound.then(|| check::function(&inferred.body, kind == ItemKind::ConstFunction));
            [&checked_signature(db, item).errors[..], &inferred.errors, &checked.unwrap_or_default()].concat()
        }
        ItemKind::Const | ItemKind::Static => {
            [&checked_type(db, item).errors[..], &with_stack(|| checked_value(db, item)).errors].concat()
        }
        _ => other_errors(db, item),
    };
    if item.visibility(db) == Visibility::Super && item.scope(db).module(db).parent(db).is_none() {
        errors.push(Error::error("E0433", "the outermost module has no `super`").label(Span::token(0), ""));
    }
    errors.sort_by_key(|error| error.labels.first().map(|label| label.span.first));
    errors.dedup();
    errors
}

fn other_errors<'db>(db: &'db dyn Db, item: Item<'db>) -> Vec<Error> {
    let mut tokens = tokens(db, item).clone();
    if item.kind(db) == ItemKind::InlineModule {
        tokens.remove_holes();
    }
    let tree = Tree::parse(&tokens);
    let errors = match (&tree.error, item.kind(db), tree.item()) {
        (Some(error), ..) => return vec![error.clone()],
        (_, ItemKind::Other, None) => return vec![syntax_error(Span::token(0), MISPLACED_DOC)],
        (_, ItemKind::Test, _) => return Vec::new(),
        (_, ItemKind::Other, Some(node)) => return vec![attributes::foreign_item(node)],
        (_, ItemKind::Alias, _) => with_stack(|| checked_type(db, item)).errors.clone(),
        (_, ItemKind::Use, _) => imports::check(db, item),
        (_, ItemKind::FileModule, _) => Vec::from_iter(items::module_scope(db, item).error.clone()),
        (_, ItemKind::Attribute, _) if !is_leading(db, item) => {
            vec![syntax_error(Span::token(0), "an attribute with `!` must come before all items")]
        }
        _ => Vec::new(),
    };
    [errors, attributes::check_attributes(&tree)].concat()
}

fn is_leading<'db>(db: &'db dyn Db, attribute: Item<'db>) -> bool {
    let scope: Scope<'db> = attribute.scope(db);
    scope.file_items(db).iter().take_while(|item| item.kind(db) == ItemKind::Attribute).any(|&item| item == attribute)
}
