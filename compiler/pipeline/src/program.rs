//! A whole program: its functions are worked on in parallel, and their results are put together in a fixed order.

use lathe_base::{Db, Diagnostic, Export, Function, SourceFile};
use lathe_codegen::{FileKind, Unit};
use lathe_passes::Stage;
use rustc_hash::FxHashSet;

use crate::code::{Code, bitcode, object, program_effort};
use crate::database::resolve;
use crate::fault::{WHOLE_PROGRAM, attempt};
use crate::ir::{self, Staged, optimized, staged};
use crate::llvm_input::LlvmProgram;
use crate::places::{Resolver, SiteTable};
use crate::schedule::{Compile, callees, in_parallel, prepare};
use crate::{Database, Failure, Fault, Phase};

const MAIN: &str = "main";

/// The functions that an output offers. It holds those, and all that they reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Roots {
    /// `main`, for an executable.
    Main,
    /// The exported functions, for a library.
    Exports,
    /// The exported functions, and `main` if there is one.
    All,
}

/// A program, known by its first file.
///
/// The methods run on the current rayon pool, whose threads need large stacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Program {
    root: SourceFile,
}

impl Program {
    /// The program that starts in `root`, unless no language claims that file.
    pub fn new(db: &Database, root: SourceFile) -> Option<Self> {
        db.setup().language(db, root).map(|_| Self { root })
    }

    /// The first file.
    pub fn root(self) -> SourceFile {
        self.root
    }

    /// Every function in the source, in its order.
    pub fn functions(self, db: &Database) -> Vec<Function<'_>> {
        db.monitor().measure(Phase::Outline, || self.language(db).functions(db, self.root))
    }

    /// The function that its author calls `name`.
    pub fn function_named<'db>(self, db: &'db Database, name: &str) -> Option<Function<'db>> {
        self.functions(db).into_iter().find(|&function| self.language(db).display_name(db, function) == name)
    }

    /// Finds all errors, in the order of the source.
    pub fn check(self, db: &Database) -> Result<(), Failure> {
        let outline = || Ok(db.monitor().measure(Phase::Outline, || self.language(db).check_program(db, self.root)));
        let mut errors = attempt("check", WHOLE_PROGRAM, outline).map_err(Failure::Internal)?;
        for found in in_parallel(db, &self.functions(db), |db, function| ir::errors(db, function)) {
            errors.extend(found.map_err(Failure::Internal)?);
        }
        errors.sort_by_cached_key(|error| {
            error.labels.first().map(|it| (it.span.file != self.root, it.span.file.path(db), it.span.start))
        });
        errors.dedup();
        if errors.is_empty() { Ok(()) } else { Err(Failure::Input(errors)) }
    }

    fn check_exports(self, db: &Database) -> Result<(), Failure> {
        let errors = self.language(db).check_exports(db, self.root);
        if errors.is_empty() { Ok(()) } else { Err(Failure::Input(errors)) }
    }

    /// The functions that a library offers.
    pub fn exports(self, db: &Database) -> Result<Vec<Export>, Failure> {
        if let Some(program) = LlvmProgram::of(db, self.root) {
            return Err(program.no_exports(db));
        }
        self.check(db)?;
        self.check_exports(db)?;
        let language = self.language(db);
        let describe = |symbol: String| {
            let signature = language.resolve(db, self.root, &symbol).and_then(|it| language.c_signature(db, it));
            Export { symbol, signature }
        };
        Ok(language.exports(db, self.root).into_iter().map(describe).collect())
    }

    /// The program after `stage`, as one MLIR module that Lathe can read back. The runtime is only declared.
    pub fn ir(self, db: &Database, stage: Stage) -> Result<String, Failure> {
        if let Some(program) = LlvmProgram::of(db, self.root()) {
            return program.ir(db, stage);
        }
        self.check(db)?;
        let mut functions = self.functions(db);
        // A front end may make up functions, such as C's `main`.
        let mut seen: FxHashSet<_> = functions.iter().copied().collect();
        functions.extend(resolve(db, self.root, MAIN).filter(|&main| seen.insert(main)));
        in_parallel(db, &functions, |db, function| at_stage(db, function, stage).is_ok());
        let mut next = 0;
        while let Some(&function) = functions.get(next) {
            functions
                .extend(callees(db, function).filter(|&callee| callee.root(db) == self.root && seen.insert(callee)));
            next += 1;
        }
        self.ir_of(db, &functions, stage)
    }

    /// Some of the program's functions after `stage`. They must be free of errors.
    pub fn ir_of(self, db: &Database, functions: &[Function<'_>], stage: Stage) -> Result<String, Failure> {
        let parts = functions.iter().map(|&function| Ok(&*at_stage(db, function, stage)?.bytecode));
        let parts = parts.collect::<Result<Vec<_>, Failure>>()?;
        let mut module =
            attempt("join", WHOLE_PROGRAM, || ir::join(&db.context(), parts)).map_err(Failure::Internal)?;
        Resolver::new(db, self.root).resolve_sites(&module);
        if let (Stage::Llvm, Some(&first)) = (stage, functions.first()) {
            ir::run_stage(db, first, stage, &mut module).map_err(|fault| fault.blame(db, first))?;
        }
        Ok(module.to_string())
    }

    /// One relocatable object that needs only libc, libm and libgcc.
    pub fn object(self, db: &Database, roots: Roots) -> Result<Vec<u8>, Failure> {
        if let Some(program) = LlvmProgram::of(db, self.root()) {
            return program.emit(db, roots, FileKind::Object);
        }
        let symbols = self.root_symbols(db, roots)?;
        if !lathe_codegen::can_merge(&db.options().target) || symbols.is_empty() {
            return self.with_unit(db, &symbols, |unit| unit.emit(FileKind::Object));
        }
        let compiled = self.compile(db, &symbols, object)?;
        db.monitor().measure(Phase::Merge, || {
            let mut sites = SiteTable::default();
            for (function, code) in &compiled {
                sites.add(Resolver::new(db, function.root(db)), function.symbol(db), &code.sites);
            }
            let objects: Vec<_> = compiled.iter().map(|(_, code)| &*code.bytes).collect();
            let merged = lathe_codegen::merge(&objects, &sites.finish(), &symbols);
            merged.map_err(|message| Failure::Internal(Fault::broke("in merging objects", message)))
        })
    }

    /// The assembly of the exported functions, `main` and all that they reach.
    pub fn assembly(self, db: &Database) -> Result<Vec<u8>, Failure> {
        if let Some(program) = LlvmProgram::of(db, self.root()) {
            return program.emit(db, Roots::All, FileKind::Assembly);
        }
        self.with_unit(db, &self.root_symbols(db, Roots::All)?, |unit| unit.emit(FileKind::Assembly))
    }

    /// The assembly of one function, which must be free of errors.
    pub fn assembly_of(self, db: &Database, function: Function<'_>) -> Result<String, Failure> {
        with_function_unit(db, function, |unit| {
            Ok(String::from_utf8_lossy(&unit.emit(FileKind::Assembly)?).into_owned())
        })
    }

    /// The LLVM IR of one function, which must be free of errors.
    pub fn llvm_ir_of(self, db: &Database, function: Function<'_>) -> Result<String, Failure> {
        with_function_unit(db, function, |unit| Ok(unit.text()))
    }

    /// What [`assembly`](Self::assembly) is generated from.
    pub fn llvm_ir(self, db: &Database) -> Result<String, Failure> {
        if let Some(program) = LlvmProgram::of(db, self.root()) {
            return program.text(db);
        }
        self.with_unit(db, &self.root_symbols(db, Roots::All)?, |unit| Ok(unit.text()))
    }

    /// Checks the program, and names its roots.
    fn root_symbols(self, db: &Database, roots: Roots) -> Result<Vec<String>, Failure> {
        self.check(db)?;
        let mut symbols = if roots == Roots::Main { Vec::new() } else { self.language(db).exports(db, self.root) };
        if roots != Roots::Exports && resolve(db, self.root, MAIN).is_some() {
            symbols.push(MAIN.to_owned());
        } else if roots != Roots::Main {
            self.check_exports(db)?;
        }
        let path = self.root.path(db).display();
        let lack = match roots {
            Roots::Main => Diagnostic::error("E0601", format!("`{path}` has no `main` function"))
                .hint("add one, or build a library with `--emit staticlib`, `cdylib` or `obj`"),
            Roots::Exports => Diagnostic::error("L0211", format!("`{path}` has no public function that C can call"))
                .hint("a library offers the public functions whose parameters are scalars, references or slices"),
            Roots::All => return Ok(symbols),
        };
        if symbols.is_empty() { Err(Failure::Input(vec![lack])) } else { Ok(symbols) }
    }

    fn with_unit<T>(
        self,
        db: &Database,
        roots: &[String],
        finish: impl FnOnce(Unit<'_>) -> Result<T, String>,
    ) -> Result<T, Failure> {
        let parts: Vec<_> = self.compile(db, roots, bitcode)?.into_iter().map(|(_, code)| &*code.bytes).collect();
        link(db, &parts, roots, finish)
    }

    /// Compiles `roots` and all that their code refers to, breadth first.
    fn compile<'db>(
        self,
        db: &'db Database,
        roots: &[String],
        query: Compile,
    ) -> Result<Vec<(Function<'db>, &'db Code)>, Failure> {
        let mut reached: Vec<_> = roots.iter().filter_map(|symbol| resolve(db, self.root, symbol)).collect();
        let mut seen: FxHashSet<_> = reached.iter().copied().collect();
        let (mut compiled, mut prepared) = (Vec::new(), FxHashSet::default());
        while compiled.len() < reached.len() {
            let wave = reached[compiled.len()..].to_vec();
            prepare(db, &wave, &mut prepared, query);
            for function in wave {
                let code = query(db, function).as_ref().map_err(|fault| fault.blame(db, function))?;
                let referred = code.references.iter().filter_map(|symbol| resolve(db, function.root(db), symbol));
                reached.extend(referred.filter(|&other| seen.insert(other)));
                compiled.push((function, code));
            }
        }
        Ok(compiled)
    }
}

/// The function after `stage`, or after the last stage that keeps places unresolved.
pub(crate) fn at_stage<'db>(db: &'db Database, function: Function<'db>, stage: Stage) -> Result<&'db Staged, Failure> {
    let result = if stage >= Stage::Optimized { optimized(db, function) } else { staged(db, function, stage) };
    result.as_ref().map_err(|fault| fault.blame(db, function))
}

fn with_function_unit<T>(
    db: &Database,
    function: Function<'_>,
    finish: impl FnOnce(Unit<'_>) -> Result<T, String>,
) -> Result<T, Failure> {
    let code = bitcode(db, function).as_ref().map_err(|fault| fault.blame(db, function))?;
    link(db, &[&code.bytes], &[function.symbol(db).to_owned()], finish)
}

fn link<T>(
    db: &Database,
    parts: &[&[u8]],
    exports: &[String],
    finish: impl FnOnce(Unit<'_>) -> Result<T, String>,
) -> Result<T, Failure> {
    let work = || {
        let context = lathe_codegen::Context::default();
        Ok(finish(Unit::linked(&context, parts, exports, &db.options().target, program_effort(db))?)?)
    };
    db.monitor().measure(Phase::MachineCode, || attempt("LLVM", WHOLE_PROGRAM, work)).map_err(Failure::Internal)
}
