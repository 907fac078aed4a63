//! A function's way through the IR: from the front end to the end of Lathe's optimisations.

use borsh::{BorshDeserialize, BorshSerialize};
use lathe_base::{Diagnostic, Fingerprint, Function, OptLevel};
use lathe_dialects::func;
use lathe_ir::{Builder, Context, Mapping, Message, Module, NewOp, Op};
use lathe_passes::{PassContext, Remark, Stage};
use rustc_hash::FxHashMap;

use crate::database::{CompilerDb, front_end};
use crate::fault::{Setback, WHOLE_PROGRAM, attempt};
use crate::inlining::{Summary, inlined};
use crate::store::stored;
use crate::{Database, Fault, Phase};

/// The errors in `function`. The front end is spared a function that the store knows to have none.
pub fn errors(db: &dyn CompilerDb, function: Function<'_>) -> Result<Vec<Diagnostic>, Fault> {
    attempt("check", function.symbol(db), || {
        let check = || {
            let errors =
                db.shared().monitor.measure(Phase::Check, || front_end(db, function.root(db)).check(db, function));
            if errors.is_empty() { Ok(()) } else { Err(errors) }
        };
        Ok(stored(db, || ("checked", source_key(db, function)), check).err().unwrap_or_default())
    })
}

fn source_key(db: &dyn CompilerDb, function: Function<'_>) -> (String, Option<String>, bool, Fingerprint) {
    let root = function.root(db);
    let language = root.path(db).extension().map(|extension| extension.to_string_lossy().into_owned());
    let fingerprint = db.shared().monitor.measure(Phase::Outline, || front_end(db, root).fingerprint(db, function));
    (function.symbol(db).to_owned(), language, root.is_builtin(db), fingerprint)
}

/// A function as its front end wrote it.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Lowered {
    pub bytecode: Vec<u8>,
    /// The fingerprint of the bytecode.
    digest: [u8; 16],
    pub summary: Summary,
}

#[salsa::tracked(returns(ref))]
pub fn lowered<'db>(db: &'db dyn CompilerDb, function: Function<'db>) -> Result<Lowered, Fault> {
    let symbol = function.symbol(db);
    let lower = || {
        let language = front_end(db, function.root(db));
        // An editor asks about programs with errors.
        let module =
            language.check(db, function).is_empty().then(|| language.lower(db, function, &db.context())).flatten();
        let module = module.ok_or_else(|| "the function has no IR".to_owned())?;
        module.verify().map_err(Setback::Broke)?;
        let summary = Summary::of(module.lookup(symbol).ok_or_else(|| "the IR lacks the function".to_owned())?);
        let bytecode = module.to_bytecode();
        Ok(Lowered { digest: Fingerprint::of_bytes(&bytecode).0, bytecode, summary })
    };
    let timed = || db.shared().monitor.measure(Phase::Lower, || attempt("lower", symbol, lower));
    stored(db, || ("lowered", source_key(db, function)), timed)
}

/// Stands for all that the optimised `function` depends on: its own IR and that of the callees that it inlines.
pub fn inputs_key<'db>(db: &'db dyn CompilerDb, function: Function<'db>) -> Fingerprint {
    let digest = |&part: &Function<'db>| lowered(db, part).as_ref().ok().map(|body| body.digest);
    let digests: Vec<_> = [function].iter().chain(inlined(db, function)).map(digest).collect();
    Fingerprint::of(&(function.symbol(db), function.root(db).is_builtin(db), digests))
}

/// A function after some stage, with unresolved places.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Staged {
    pub bytecode: Vec<u8>,
    pub remarks: Vec<Remark>,
}

#[salsa::tracked(returns(ref))]
pub fn optimized<'db>(db: &'db dyn CompilerDb, function: Function<'db>) -> Result<Staged, Fault> {
    run_until(db, function, Stage::Optimized)
}

/// The function as `--emit` shows it, for a stage before [`Stage::Optimized`].
#[salsa::tracked(returns(ref))]
pub fn staged<'db>(db: &'db dyn CompilerDb, function: Function<'db>, stage: Stage) -> Result<Staged, Fault> {
    run_until(db, function, stage)
}

fn run_until<'db>(db: &'db dyn CompilerDb, function: Function<'db>, last: Stage) -> Result<Staged, Fault> {
    let parts = [function].into_iter().chain(inlined(db, function).iter().copied());
    let bodies = parts.map(|part| Ok(&*lowered(db, part).as_ref().map_err(Fault::clone)?.bytecode));
    let bodies = bodies.collect::<Result<Vec<_>, Fault>>()?;
    db.shared().monitor.measure(Phase::Passes, || {
        let symbol = function.symbol(db);
        let mut module = attempt("join", symbol, || join(&db.context(), bodies))?;
        let is_other_body = |op: &Op<'_>| func::is_definition(*op) && op.symbol() != Some(symbol);
        let callees: Vec<_> = module
            .body()
            .ops()
            .into_iter()
            .filter(is_other_body)
            .filter_map(|op| op.symbol().map(str::to_owned))
            .collect();
        let mut remarks = run_stage(db, function, Stage::Loop, &mut module)?;
        attempt("inline", symbol, || {
            callees.iter().filter_map(|callee| module.lookup(callee)).filter(is_other_body).for_each(drop_body);
            Ok(())
        })?;
        for stage in [Stage::Cfg, Stage::Optimized].into_iter().filter(|&stage| stage <= last) {
            remarks.extend(run_stage(db, function, stage, &mut module)?);
        }
        Ok(Staged { bytecode: module.to_bytecode(), remarks })
    })
}

/// Runs the passes of one stage on the module of `function`.
pub fn run_stage(
    db: &dyn CompilerDb,
    function: Function<'_>,
    stage: Stage,
    module: &mut Module,
) -> Result<Vec<Remark>, Fault> {
    let (shared, symbol) = (db.shared(), function.symbol(db));
    let registry = &shared.setup.registry;
    // The runtime has no loops that are worth the analyses.
    let optimize =
        db.options().opt_level == OptLevel::Full && (stage == Stage::Loop || !function.root(db).is_builtin(db));
    let mut context = PassContext::new(&shared.settings);
    for pass in registry.pipeline(stage, optimize) {
        db.unwind_if_revision_cancelled();
        attempt(pass, symbol, || {
            registry.run(pass, module, &mut context).map_err(|failure| Setback::Refused(failure.messages))?;
            if cfg!(debug_assertions) || registry.is_added(pass) {
                module.verify().map_err(Setback::Broke)
            } else {
                Ok(())
            }
        })?;
    }
    Ok(context.remarks)
}

/// Runs one pass on any module and verifies the result. A fault is the pass's. Otherwise there are its warnings, or the
/// errors with which it refused.
pub fn run_pass(
    db: &Database,
    pass: &str,
    module: &mut Module,
    context: &mut PassContext<'_>,
) -> Result<Result<Vec<Message>, Vec<Message>>, Fault> {
    attempt(pass, WHOLE_PROGRAM, || {
        if let Err(refusal) = db.setup().registry.run(pass, module, context) {
            return Ok(Err(refusal.messages));
        }
        let warnings = module.ir().context().take_messages();
        module.verify().map_err(Setback::Broke)?;
        Ok(Ok(warnings))
    })
}

/// Reads bytecode that a query wrote.
pub fn read(context: &Context, bytecode: &[u8]) -> Result<Module, Setback> {
    Module::parse_unverified(context, bytecode, "").map_err(Setback::Broke)
}

/// One module with the symbols of all `parts`, each once. A function's body wins over its declarations.
pub fn join<'a>(context: &Context, parts: impl IntoIterator<Item = &'a [u8]>) -> Result<Module, Setback> {
    let mut parts = parts.into_iter();
    let joined = parts.next().map_or_else(|| Ok(Module::new(context)), |first| read(context, first))?;
    let parts = parts.map(|part| read(context, part)).collect::<Result<Vec<_>, _>>()?;
    let mut known: FxHashMap<_, _> =
        joined.body().ops().into_iter().filter_map(|op| Some((op.symbol()?, op))).collect();
    for part in &parts {
        for op in part.body().ops() {
            let earlier = op.symbol().and_then(|symbol| known.get(symbol)).copied();
            if earlier.is_some_and(|earlier| func::is_definition(earlier) || !func::is_definition(op)) {
                continue;
            }
            earlier.into_iter().for_each(Op::erase);
            let copy = Builder::at_end(joined.body()).copy(op, &mut Mapping::default());
            known.extend(copy.symbol().map(|symbol| (symbol, copy)));
        }
    }
    drop(known);
    Ok(joined)
}

/// Turns a `func.func` into a declaration.
fn drop_body(function: Op<'_>) {
    let attrs = function.attrs();
    let declaration = NewOp { attrs: &attrs, regions: 1, ..NewOp::named(function.name()) };
    let declaration = Builder::before(function).create(declaration);
    declaration.set_attr("sym_visibility", function.ir().string_attr("private"));
    function.erase();
}
