//! Which item each symbol of a program stands for.
//!
//! A function of the language has a symbol with a dot in it. One without is an entry for C: `main`, or an export.

use lathe_base::{Db, Diagnostic, Function, SourceFile};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::items::{self, Item, Scope};
use crate::syntax::split::{ItemKind, Visibility};

pub const MAIN: &str = "main";

/// What compiled code and the runtime take from C's libraries. An export of such a name would be called in its place.
const FROM_C: &str = "abort aligned_alloc bcmp calloc environ exit fflush fputs free fwrite getrlimit gettid malloc memcmp \
    memcpy memmove memset sigaction sigaltstack signal stderr stdout strerror __errno_location";

/// The same for the maths library, which also has each with an `f` at its end.
const FROM_LIBM: &str =
    "ceil cos exp exp10 exp2 floor fma fmax fmin fmod ldexp log log10 log2 pow round sin sincos sqrt tanh trunc";

fn is_taken(name: &str) -> bool {
    let is_maths = |known: &str| name.strip_prefix(known).is_some_and(|rest| matches!(rest, "" | "f"));
    FROM_C.split(' ').any(|known| known == name) || FROM_LIBM.split(' ').any(is_maths)
}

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
    let mut names = FxHashSet::default();
    public_functions(db, root)
        .into_iter()
        .filter(|item| !is_taken(item.name(db)) && names.insert(item.name(db)))
        .collect()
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
