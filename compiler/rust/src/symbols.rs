//! Which item each symbol of a program stands for.
//!
//! A function of the language has a symbol with a dot in it. One without is an entry for C: `main`, or an export.

use lathe_base::{Db, Diagnostic, Function, SourceFile, names_from_c};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::items::{self, Item, Scope};
use crate::syntax::split::{ItemKind, Visibility};

pub const MAIN: &str = "main";

/// The `pub` functions of the root and of modules that are `pub` all the way, other than `main`.
fn public_functions<'db>(db: &'db dyn Db, root: SourceFile) -> Vec<Item<'db>> {
    let (mut open, mut functions) = (FxHashSet::from_iter([Scope::root(db, root)]), Vec::new());
    for &item in items::program_items(db, root).iter().filter(|item| item.visibility(db) == Visibility::Public) {
        match item.kind(db) {
            _ if !open.contains(&item.scope(db)) => {}
            ItemKind::FileModule | ItemKind::InlineModule => open.extend(items::module_scope(db, item).scope),
            kind if kind.is_function() && item.name(db) != MAIN => functions.push(item),
            _ => {}
        }
    }
    functions
}

/// The public functions that can have their plain name as a symbol.
#[salsa::tracked(returns(deref))]
pub fn exported<'db>(db: &'db dyn Db, root: SourceFile) -> Vec<Item<'db>> {
    let mut taken = names_from_c("", "");
    public_functions(db, root).into_iter().filter(|item| taken.insert(item.name(db).to_string())).collect()
}

/// An error for each public function that cannot.
pub fn check_exports(db: &dyn Db, root: SourceFile) -> Vec<Diagnostic> {
    let exported: FxHashMap<_, _> = exported(db, root).iter().map(|&item| (item.name(db), item)).collect();
    let check = |item: Item<'_>| {
        let (name, span) = (item.name(db), item.locate_name(db));
        let error = Diagnostic::error("L0010", format!("`{name}` cannot be exported"));
        let error = match exported.get(name).map(|first| first.locate_name(db)) {
            Some(first) if first == span => return None,
            Some(first) => {
                error.label(span, "C has no modules, and the name is taken").label(first, "by this function")
            }
            None => error.label(span, "compiled code needs what the C library has under this name"),
        };
        Some(error.hint("rename it, or make it `pub(crate)`"))
    };
    public_functions(db, root).into_iter().filter_map(check).collect()
}

#[salsa::tracked(returns(ref))]
fn symbols<'db>(db: &'db dyn Db, root: SourceFile) -> FxHashMap<String, Item<'db>> {
    let functions = items::program_items(db, root).iter().rev().filter(|item| item.kind(db).is_function());
    let mut symbols: FxHashMap<_, _> = functions.map(|&item| (item.symbol(db), item)).collect();
    if !root.is_builtin(db) {
        symbols.extend(exported(db, root).iter().map(|&item| (item.name(db).to_string(), item)));
        symbols.extend(symbols.get("rs.main").map(|&item| (MAIN.to_owned(), item)));
    }
    symbols
}

/// The item that defines a function. Its users are not disturbed when other functions come and go.
#[salsa::tracked(returns(copy))]
pub fn function_item<'db>(db: &'db dyn Db, function: Function<'db>) -> Option<Item<'db>> {
    symbols(db, function.root(db)).get(function.symbol(db)).copied()
}
