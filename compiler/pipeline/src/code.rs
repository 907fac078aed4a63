//! A function's way through LLVM.

use borsh::{BorshDeserialize, BorshSerialize};
use lathe_base::{Fingerprint, Function, OptLevel};
use lathe_codegen::{Effort, Unit};
use lathe_dialects::hints::Hint;
use lathe_ir::{Module, Op};
use lathe_passes::Stage;
use lathe_passes::cfg::Cfg;

use crate::database::{CompilerDb, front_end};
use crate::fault::{Setback, attempt};
use crate::ir::{inputs_key, optimized, read, run_stage};
use crate::places::{Resolver, Site, number_sites};
use crate::store::stored;
use crate::{Fault, Phase};

/// The part of the runtime that runs once at most: start, end and panics.
const COLD_RUNTIME: &str = "process.rs";

/// A function as an object or as LLVM bitcode.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Code {
    pub bytes: Vec<u8>,
    /// The symbols that it uses and does not define.
    pub references: Vec<String>,
    /// What its part of the site table must hold.
    pub sites: Vec<Site>,
}

/// The function's machine code. Without line tables, that does not depend on where the function is in its file.
#[salsa::tracked(returns(ref))]
pub fn object<'db>(db: &'db dyn CompilerDb, function: Function<'db>) -> Result<Code, Fault> {
    let generate = |bytecode: &[u8]| {
        compile(db, function, bytecode, |unit| {
            let bytes = db.shared().monitor.measure(Phase::MachineCode, || unit.emit_part())?;
            Ok((lathe_codegen::undefined_symbols(&bytes)?, bytes))
        })
    };
    if has_line_table(db, function) {
        let bytecode = located(db, function).as_ref().map_err(Fault::clone)?;
        return stored(
            db,
            || ("located object", function.symbol(db), Fingerprint::of_bytes(bytecode)),
            || generate(bytecode),
        );
    }
    let from_optimized = || generate(&optimized(db, function).as_ref().map_err(Fault::clone)?.bytecode);
    stored(db, || ("object", inputs_key(db, function)), from_optimized)
}

/// The function after LLVM's passes, for outputs that LLVM writes as one module.
#[salsa::tracked(returns(ref))]
pub fn bitcode<'db>(db: &'db dyn CompilerDb, function: Function<'db>) -> Result<Code, Fault> {
    let bytecode = located(db, function).as_ref().map_err(Fault::clone)?;
    let key = || ("bitcode", function.symbol(db), function.root(db).is_builtin(db), Fingerprint::of_bytes(bytecode));
    stored(db, key, || compile(db, function, bytecode, |unit| Ok((unit.undefined_symbols(), unit.bitcode()))))
}

/// The optimised function with resolved sites, and resolved locations if it gets a line table.
#[salsa::tracked(returns(ref))]
fn located<'db>(db: &'db dyn CompilerDb, function: Function<'db>) -> Result<Vec<u8>, Fault> {
    let optimize = || optimized(db, function).as_ref().map(|staged| staged.bytecode.clone()).map_err(Fault::clone);
    let bytecode: Vec<u8> = stored(db, || ("optimized", inputs_key(db, function)), optimize)?;
    attempt("resolve places", function.symbol(db), || {
        let (module, resolver) = (read(&db.context(), &bytecode)?, Resolver::new(db, function.root(db)));
        resolver.resolve_sites(&module);
        if has_line_table(db, function) {
            resolver.resolve_locations(&module);
        }
        Ok(module.to_bytecode())
    })
}

fn has_line_table(db: &dyn CompilerDb, function: Function<'_>) -> bool {
    db.options().debug_info && !function.root(db).is_builtin(db)
}

/// The effort for outputs of the whole program.
pub fn program_effort(db: &dyn CompilerDb) -> Effort {
    if db.options().opt_level == OptLevel::None { Effort::None } else { Effort::Full }
}

fn effort(db: &dyn CompilerDb, function: Function<'_>, module: &Module) -> Effort {
    let is_cold = || front_end(db, function.root(db)).locate(db, function, 0).file.path(db).ends_with(COLD_RUNTIME);
    match program_effort(db) {
        Effort::Full if function.root(db).is_builtin(db) && is_cold() => Effort::None,
        Effort::Full if function.root(db).is_builtin(db) => Effort::Light,
        Effort::Full if module.lookup(function.symbol(db)).is_some_and(is_tuned) => Effort::Tuned,
        effort => effort,
    }
}

/// Whether `function` has loops, none of them inside another, and Lathe has vectorised each or made it a fallback.
fn is_tuned(function: Op<'_>) -> bool {
    let cfg = Cfg::new(function.region(0));
    let is_marked =
        |&latch: &usize| [Hint::Tuned, Hint::Fallback].iter().any(|it| it.is_on(cfg.block(latch).terminator()));
    let loops = cfg.graph.loops();
    !loops.is_empty() && loops.iter().all(|it| it.parent.is_none() && it.latches.iter().all(is_marked))
}

/// Lowers optimised IR, runs LLVM's passes, and has `finish` return the references and the bytes.
fn compile(
    db: &dyn CompilerDb,
    function: Function<'_>,
    bytecode: &[u8],
    finish: impl FnOnce(Unit<'_>) -> Result<(Vec<String>, Vec<u8>), String>,
) -> Result<Code, Fault> {
    let (symbol, monitor) = (function.symbol(db), &db.shared().monitor);
    let mut module =
        monitor.measure(Phase::Passes, || attempt("read bytecode", symbol, || read(&db.context(), bytecode)))?;
    let effort = effort(db, function, &module);
    let sites = monitor.measure(Phase::Passes, || to_llvm_dialect(db, function, &mut module))?;
    let (references, bytes) = monitor.measure(Phase::LlvmPasses, || {
        attempt("LLVM", symbol, || {
            let context = lathe_codegen::Context::shared();
            let unit = Unit::of_function(&context, &module, symbol, &db.options().target, effort)?;
            let mut unit = unit.ok_or_else(|| Setback::Refused(module.ir().context().take_messages()))?;
            if cfg!(debug_assertions) {
                unit.verify()?;
            }
            unit.optimize()?;
            Ok(finish(unit)?)
        })
    })?;
    Ok(Code { bytes, references, sites })
}

fn to_llvm_dialect(db: &dyn CompilerDb, function: Function<'_>, module: &mut Module) -> Result<Vec<Site>, Fault> {
    let symbol = function.symbol(db);
    let sites = number_sites(module, symbol);
    run_stage(db, function, Stage::Llvm, module)?;
    attempt("verify", symbol, || {
        if has_line_table(db, function) {
            module.run_upstream("ensure-debug-info-scope-on-llvm-func").map_err(Setback::Broke)?;
        }
        module.verify().map_err(Setback::Broke)
    })?;
    Ok(sites)
}
