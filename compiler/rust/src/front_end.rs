//! The language as the rest of the compiler sees it.

use lathe_base::{Db, Diagnostic, Fingerprint, FrontEnd, Function, Meaning, Signature, SourceFile, Span, Symbol};
use lathe_ir::{Context, Module};
use rustc_hash::FxHashSet;

use crate::items::{self, Item, Scope};
use crate::lower::{self, entries};
use crate::symbols::{self, MAIN, function_item};
use crate::{editor, fingerprint, imports, queries, syntax};

/// The front end for `.rs` files.
pub struct Rust;

fn reported<'db>(db: &'db dyn Db, item: Item<'db>) -> impl Iterator<Item = Diagnostic> {
    queries::errors(db, item).iter().map(move |error| item.report(db, error))
}

/// The scopes that hold items.
#[salsa::tracked(returns(deref))]
fn scopes<'db>(db: &'db dyn Db, root: SourceFile) -> Vec<Scope<'db>> {
    let mut seen = FxHashSet::default();
    items::program_items(db, root).iter().map(|item| item.scope(db)).filter(|&scope| seen.insert(scope)).collect()
}

#[salsa::tracked(returns(deref))]
fn functions<'db>(db: &'db dyn Db, root: SourceFile) -> Vec<Function<'db>> {
    let items = items::program_items(db, root).iter().filter(|item| item.kind(db).is_function());
    let mut seen = FxHashSet::default();
    items.map(|item| Function::new(db, root, item.symbol(db))).filter(|&function| seen.insert(function)).collect()
}

#[salsa::tracked(returns(deref))]
fn other_items<'db>(db: &'db dyn Db, root: SourceFile) -> Vec<Item<'db>> {
    items::program_items(db, root).iter().copied().filter(|item| !item.kind(db).is_function()).collect()
}

impl FrontEnd for Rust {
    fn functions<'db>(&self, db: &'db dyn Db, root: SourceFile) -> Vec<Function<'db>> {
        functions(db, root).to_vec()
    }

    fn resolve<'db>(&self, db: &'db dyn Db, root: SourceFile, symbol: &str) -> Option<Function<'db>> {
        let function = Function::new(db, root, symbol);
        function_item(db, function).map(|_| function)
    }

    fn check_program(&self, db: &dyn Db, root: SourceFile) -> Vec<Diagnostic> {
        let in_items = other_items(db, root).iter().flat_map(|&item| reported(db, item));
        in_items.chain(scopes(db, root).iter().flat_map(|&scope| imports::check_duplicates(db, scope))).collect()
    }

    fn check(&self, db: &dyn Db, function: Function<'_>) -> Vec<Diagnostic> {
        function_item(db, function).into_iter().flat_map(|item| reported(db, item)).collect()
    }

    fn fingerprint(&self, db: &dyn Db, function: Function<'_>) -> Fingerprint {
        function_item(db, function).map_or(Fingerprint::of(&()), |item| fingerprint::fingerprint(db, item))
    }

    fn lower(&self, db: &dyn Db, function: Function<'_>, context: &Context) -> Option<Module> {
        let (item, module) = (function_item(db, function)?, Module::new(context));
        let signature = queries::signature(db, item);
        match function.symbol(db) {
            _ if !signature.is_known => return None,
            MAIN => entries::main(&module, db.options(), signature),
            symbol if symbol == signature.name => entries::export(&module, db.options(), signature),
            _ => {
                let inferred = Some(queries::body(db, item)).filter(|inferred| inferred.is_sound)?;
                lower::function(&module, db.options(), signature, &inferred.body);
            }
        }
        Some(module)
    }

    fn locate(&self, db: &dyn Db, function: Function<'_>, ordinal: u32) -> Span {
        let Some(item) = function_item(db, function) else { return Span::new(function.root(db), 0..0) };
        if ordinal == 0 { item.locate_name(db) } else { item.locate(db, syntax::Span::from_ordinal(ordinal)) }
    }

    fn display_name(&self, db: &dyn Db, function: Function<'_>) -> String {
        let Some(item) = function_item(db, function) else { return function.symbol(db).to_owned() };
        // A block is named for its item, with a number after a dot.
        item.path(db).into_iter().filter_map(|name| name.split('.').next()).collect::<Vec<_>>().join("::")
    }

    fn including_file(&self, db: &dyn Db, file: SourceFile) -> Option<SourceFile> {
        crate::parents::including_file(db, file)
    }

    fn symbols<'db>(&self, db: &'db dyn Db, root: SourceFile, file: SourceFile) -> Vec<Symbol<'db>> {
        editor::symbols(db, root, file)
    }

    fn meaning(&self, db: &dyn Db, root: SourceFile, at: Span) -> Option<Meaning> {
        editor::meaning(db, root, at)
    }

    fn exports(&self, db: &dyn Db, root: SourceFile) -> Vec<String> {
        symbols::exported(db, root).iter().map(|item| item.name(db).to_string()).collect()
    }

    fn check_exports(&self, db: &dyn Db, root: SourceFile) -> Vec<Diagnostic> {
        symbols::check_exports(db, root)
    }

    fn c_signature(&self, db: &dyn Db, function: Function<'_>) -> Option<Signature> {
        entries::c_signature(queries::signature(db, function_item(db, function)?))
    }
}
