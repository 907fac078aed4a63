//! MLIR text as a source language.
//!
//! A lexer splits the file into items, and MLIR parses each on its own, together with the aliases, globals and
//! signatures that it names. So an edit costs one item, and each broken item has an error of its own.

mod bindings;
mod editor;
mod entry;
mod item;
mod lexer;
mod library;
mod split;

pub use lexer::{MAX_NESTING, too_deep};
pub use library::library_function;

use std::sync::LazyLock;

use lathe_base::{
    CType, Completion, Db, Diagnostic, Fingerprint, FrontEnd, Function, Meaning, Parameter, Scalar, Signature,
    SourceFile, Span, Symbol,
};
use lathe_ir::{Context, Message, Module, Severity, Type};
use lathe_passes::upstream::C_PREFIX;
use rustc_hash::FxHashSet;

use editor::Cursor;
use entry::{has_twin, wrapped, wrapper};
use item::{FIRST_LINE, ItemId, TooDeep, interface, module_text, source, token_at, word_starts};
use lexer::Lexer;
use split::{Entry, Outline};

/// The key of the item that stands for the `module` ops.
const SKELETON: &str = "module";

/// What a function gets in front of a name that is taken.
const RENAMED: &str = "mlir.";

/// Beyond what all compiled code needs: names that C's start-up code, the library or LLVM's calls mean something else by.
const RESERVED: &str = "main clock_gettime dprintf fputc printf putchar puts raise snprintf strlen strtod strtof write";

/// The further functions of libm that ops are lowered to.
const MATHEMATICS: &str =
    "acos acosh asin asinh atan atan2 atanh cbrt cosh erf erfc expm1 fabs log1p nearbyint rint roundeven sinh tan";

/// The front end for `.mlir` files.
pub struct Mlir;

impl FrontEnd for Mlir {
    fn functions<'db>(&self, db: &'db dyn Db, root: SourceFile) -> Vec<Function<'db>> {
        functions(db, root).to_vec()
    }

    fn resolve<'db>(&self, db: &'db dyn Db, root: SourceFile, symbol: &str) -> Option<Function<'db>> {
        let name = name_of(symbol);
        let is_written = symbol_of(db, root, name) == symbol && is_definition(db, item_named(db, root, name));
        (is_written || wrapped(db, root, symbol).is_some()).then(|| Function::new(db, root, symbol))
    }

    fn check_program(&self, db: &dyn Db, root: SourceFile) -> Vec<Diagnostic> {
        let outline = outline(db, root);
        let duplicates = outline.duplicates.iter().map(|(name, earlier)| {
            let earlier = &outline.entries[*earlier];
            Diagnostic::error("L0203", format!("`{}` is defined twice", earlier.key))
                .label(Span::new(root, name.clone()), "defined again here")
                .label(Span::new(root, earlier.name.clone()), "first defined here")
                .hint("rename or remove one of the two")
        });
        // A transform script is for other tools, and verifies only within its own module.
        let is_script = |entry: &Entry| root.text(db)[entry.range.start as usize..].starts_with("transform.");
        let others = outline.entries.iter().filter(|entry| !entry.is_definition && !is_script(entry));
        let others = others.map(|entry| entry.key.as_str());
        duplicates.chain(others.chain([SKELETON]).flat_map(|key| diagnostics(db, ItemId::new(db, root, key)))).collect()
    }

    fn check(&self, db: &dyn Db, function: Function<'_>) -> Vec<Diagnostic> {
        diagnostics(db, item_of(db, function))
    }

    fn fingerprint(&self, db: &dyn Db, function: Function<'_>) -> Fingerprint {
        fingerprint(db, item_of(db, function))
    }

    fn lower(&self, db: &dyn Db, function: Function<'_>, context: &Context) -> Option<Module> {
        let (symbol, item) = (function.symbol(db), item_of(db, function));
        if wrapped(db, function.root(db), symbol).is_some() {
            return wrapper(db, symbol, item, context);
        }
        Module::parse_unverified(context, module_text(db, item).ok()?.as_bytes(), &format!("@{symbol}")).ok()
    }

    fn holds_any_ir(&self) -> bool {
        true
    }

    fn locate(&self, db: &dyn Db, function: Function<'_>, ordinal: u32) -> Span {
        let (file, item) = (function.root(db), item_of(db, function));
        let Some(entry) = outline(db, file).get(item.key(db)) else { return Span::new(file, 0..0) };
        let word = ordinal.checked_sub(FIRST_LINE).and_then(|index| word_starts(db, item).get(index as usize));
        word.map_or(Span::new(file, entry.name.clone()), |word| within(file, entry, word))
    }

    fn display_name(&self, db: &dyn Db, function: Function<'_>) -> String {
        name_of(function.symbol(db)).to_owned()
    }

    fn exports(&self, db: &dyn Db, root: SourceFile) -> Vec<String> {
        let mut symbols = Vec::new();
        for &function in functions(db, root).iter().filter(|function| name_of(function.symbol(db)) != "main") {
            let (symbol, item) = (function.symbol(db), item_of(db, function));
            symbols.extend(is_public(db, item).then(|| symbol.to_owned()));
            symbols.extend(has_twin(db, item).then(|| format!("{C_PREFIX}{symbol}")));
        }
        symbols
    }

    fn check_exports(&self, db: &dyn Db, root: SourceFile) -> Vec<Diagnostic> {
        let check = |&function: &Function<'_>| {
            let (symbol, item) = (function.symbol(db), item_of(db, function));
            let name = name_of(symbol);
            let is_refused = name != symbol && name != "main" && (is_public(db, item) || has_twin(db, item));
            let entry = outline(db, root).get(item.key(db)).filter(|_| is_refused)?;
            let error = Diagnostic::error("L0010", format!("`{name}` cannot be exported")).label(
                Span::new(root, entry.name.clone()),
                "compiled code needs what the C library has under this name",
            );
            Some(error.hint("rename it, or make it `private` and without `llvm.emit_c_interface`"))
        };
        functions(db, root).iter().filter_map(check).collect()
    }

    fn c_signature(&self, db: &dyn Db, function: Function<'_>) -> Option<Signature> {
        let module = self.lower(db, function, &db.context())?;
        let (inputs, results) = module.lookup(function.symbol(db))?.attr("function_type")?.as_type()?.signature()?;
        let parameter = |(index, ty)| Some(Parameter { name: format!("arg{index}"), ty: CType::Scalar(scalar(ty)?) });
        let result = match results[..] {
            [] => None,
            [result] => Some(scalar(result)?),
            _ => return None,
        };
        Some(Signature { parameters: inputs.into_iter().enumerate().map(parameter).collect::<Option<_>>()?, result })
    }

    fn symbols<'db>(&self, db: &'db dyn Db, _: SourceFile, file: SourceFile) -> Vec<Symbol<'db>> {
        editor::symbols(db, file)
    }

    fn meaning(&self, db: &dyn Db, _: SourceFile, at: Span) -> Option<Meaning> {
        Cursor::new(db, at)?.meaning()
    }

    fn references(&self, db: &dyn Db, _: SourceFile, at: Span) -> Vec<Span> {
        Cursor::new(db, at).map(|cursor| cursor.references()).unwrap_or_default()
    }

    fn completions(&self, db: &dyn Db, _: SourceFile, at: Span) -> Vec<Completion> {
        Cursor::new(db, at).map(|cursor| cursor.completions()).unwrap_or_default()
    }
}

#[salsa::tracked(returns(ref))]
fn outline(db: &dyn Db, file: SourceFile) -> Outline {
    Outline::of(file.text(db))
}

/// The names of the functions, which most edits leave as they are.
#[salsa::tracked(returns(deref))]
fn defined_names(db: &dyn Db, file: SourceFile) -> Vec<String> {
    let definitions = outline(db, file).entries.iter().filter(|entry| entry.is_definition);
    definitions.map(|entry| entry.key[1..].to_owned()).collect()
}

#[salsa::tracked(returns(deref))]
fn functions(db: &dyn Db, file: SourceFile) -> Vec<Function<'_>> {
    defined_names(db, file).iter().map(|name| Function::new(db, file, symbol_of(db, file, name))).collect()
}

#[salsa::tracked(returns(copy))]
fn is_definition<'db>(db: &'db dyn Db, item: ItemId<'db>) -> bool {
    outline(db, item.file(db)).get(item.key(db)).is_some_and(|entry| entry.is_definition)
}

#[salsa::tracked(returns(copy))]
fn fingerprint<'db>(db: &'db dyn Db, item: ItemId<'db>) -> Fingerprint {
    Fingerprint::of(&module_text(db, item))
}

fn item_named<'db>(db: &'db dyn Db, file: SourceFile, name: &str) -> ItemId<'db> {
    ItemId::new(db, file, format!("@{name}"))
}

fn item_of<'db>(db: &'db dyn Db, function: Function<'_>) -> ItemId<'db> {
    let (file, symbol) = (function.root(db), function.symbol(db));
    wrapped(db, file, symbol).unwrap_or_else(|| item_named(db, file, name_of(symbol)))
}

/// The symbol of the function that the file calls `name`. A `main` that takes arguments is C's already.
fn symbol_of(db: &dyn Db, file: SourceFile, name: &str) -> String {
    let item = || item_named(db, file, name);
    let takes_arguments = || {
        interface(db, item())
            .as_ref()
            .is_some_and(|words| words.text.contains("i32") && words.text.contains("!llvm.ptr"))
    };
    let is_taken = is_reserved(name) && is_definition(db, item()) && !(name == "main" && takes_arguments());
    if is_taken { format!("{RENAMED}{name}") } else { name.to_owned() }
}

/// The inverse of [`symbol_of`].
fn name_of(symbol: &str) -> &str {
    symbol.strip_prefix(RENAMED).filter(|name| is_reserved(name)).unwrap_or(symbol)
}

/// A name that renaming gives is reserved too, since printed IR holds such names.
fn is_reserved(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<String>> = LazyLock::new(|| lathe_base::names_from_c(RESERVED, MATHEMATICS));
    NAMES.contains(name.trim_start_matches(RENAMED))
}

/// A line and column of an item's [module](module_text).
type Point = (u32, u32);

#[salsa::tracked(returns(deref))]
fn errors<'db>(db: &'db dyn Db, item: ItemId<'db>) -> Vec<Diagnostic<Point>> {
    let start = (FIRST_LINE, 1);
    let text = match module_text(db, item) {
        Ok(text) => text,
        Err(fault) => {
            let what = if fault == TooDeep::Brackets { "brackets" } else { "aliases" };
            let error = Diagnostic::error("L0204", format!("{what} nest deeper than the limit of {MAX_NESTING}"));
            return vec![error.label(start, "in this item").hint("move the inner parts to functions of their own")];
        }
    };
    let context = db.context();
    let parsed = Module::parse(&context, &text, "@");
    let is_entry = item.key(db) == "@main" && wrapped(db, item.file(db), "main") == Some(item);
    if parsed.is_ok() && is_entry && wrapper(db, "main", item, &context).is_none() {
        let error = Diagnostic::error("L0205", "`main` has a type that a program cannot start with");
        return vec![
            error
                .label(start, "")
                .hint("take no arguments, and return nothing, an integer exit code, or a float to print"),
        ];
    }
    let point = |message: &Message| {
        message.place.as_ref().filter(|place| place.file == "@").map(|place| (place.line, place.column))
    };
    // An error in the first line is in another item, which reports it.
    let is_own = |message: &&Message| {
        message.severity == Severity::Error && point(message).is_none_or(|(line, _)| line >= FIRST_LINE)
    };
    let own_point = |message: &Message| point(message).filter(|&(line, _)| line >= FIRST_LINE);
    parsed
        .err()
        .unwrap_or_default()
        .iter()
        .filter(is_own)
        .map(|message| mlir_diagnostic(message, own_point, start))
        .map(
            |error| {
                if lexer::is_unclosed(&text) { error.hint("a bracket in this item is never closed") } else { error }
            },
        )
        .collect()
}

/// An error of MLIR's parser or of a verifier. It is shown where `locate` says, or else at `default`.
pub fn mlir_diagnostic<S>(message: &Message, locate: impl Fn(&Message) -> Option<S>, default: S) -> Diagnostic<S> {
    let error = Diagnostic::error("L0201", &message.text).label(locate(message).unwrap_or(default), "");
    let notes = message
        .notes
        .iter()
        .filter(|note| !["see current operation", "Available dialects"].iter().any(|it| note.text.starts_with(it)));
    notes.fold(error, |error, note| match locate(note) {
        Some(span) => error.label(span, &note.text),
        None => error.hint(&note.text),
    })
}

fn diagnostics<'db>(db: &'db dyn Db, item: ItemId<'db>) -> Vec<Diagnostic> {
    let file = item.file(db);
    let span = |&(line, column): &Point| match outline(db, file).get(item.key(db)) {
        Some(entry) => within(file, entry, &token_at(source(db, item).as_deref().unwrap_or_default(), line, column)),
        None => Span::new(file, outline(db, file).last_module.clone()),
    };
    errors(db, item).iter().map(|error| error.map_spans(span)).collect()
}

fn within(file: SourceFile, entry: &Entry, range: &std::ops::Range<u32>) -> Span {
    Span::new(file, entry.range.start + range.start..entry.range.start + range.end)
}

/// Whether nothing in a function's head hides it, in either of MLIR's forms.
#[salsa::tracked(returns(copy))]
fn is_public<'db>(db: &'db dyn Db, item: ItemId<'db>) -> bool {
    let mut recent = [""; 2];
    let head = Lexer::new(source(db, item).as_deref().unwrap_or_default()).map(|token| token.text).enumerate();
    !head.take_while(|&(_, token)| !token.starts_with(['@', '^'])).any(|(index, token)| {
        let key = recent[0];
        recent = [recent[1], token];
        let is_in_place = index == 1 || matches!(key, "sym_visibility" | "#llvm.linkage");
        is_in_place && matches!(token.trim_matches('"'), "private" | "nested" | "internal")
    })
}

fn scalar(ty: Type<'_>) -> Option<Scalar> {
    Some(match (ty.int_bits(), ty.float_bits()) {
        _ if ty.is_index() => Scalar::Isize,
        _ if ty.is_pointer() => Scalar::Pointer,
        (Some(8), _) => Scalar::I8,
        (Some(16), _) => Scalar::I16,
        (Some(32), _) => Scalar::I32,
        (Some(64), _) => Scalar::I64,
        (_, Some(32)) => Scalar::F32,
        (_, Some(64)) => Scalar::F64,
        _ => return None,
    })
}
