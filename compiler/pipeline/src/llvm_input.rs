//! LLVM IR from rustc or clang as a program.
//!
//! ```text
//! read ─► inline and SROA in LLVM ─► each function with a check in a loop ─► LLVM's -O3 ─► one object
//!                                    └► import ─► Lathe's CFG passes ─► export ┘
//! ```
//!
//! LLVM inlines across the whole module, so that is the unit of work and of the disk cache. A function stays as LLVM has
//! it unless it comes back from MLIR valid, and with fewer checks in its loops or more loops that are counted.

use lathe_base::{Db, Diagnostic, Fingerprint, FrontEnd, Function, SourceFile, Span};
use lathe_codegen::{Existing, FileKind, Unreadable};
use lathe_ir::{Module, Place};
use lathe_passes::{Fate, PassContext, Remark, Stage};

use crate::code::program_effort;
use crate::database::CompilerDb;
use crate::fault::{Setback, WHOLE_PROGRAM, attempt};
use crate::places::replace_places;
use crate::store::stored;
use crate::{CheckReport, Database, Explanation, Failure, Fault, LoopReport, MAX_NESTING, Origin, Phase, Roots};

/// The extensions of text and of bitcode.
pub const EXTENSIONS: [&str; 2] = ["ll", "bc"];

/// The language of `.ll` and `.bc` files. Its functions have no queries of their own.
pub struct LlvmIr;

impl FrontEnd for LlvmIr {
    fn functions<'db>(&self, _: &'db dyn Db, _: SourceFile) -> Vec<Function<'db>> {
        Vec::new()
    }

    fn resolve<'db>(&self, _: &'db dyn Db, _: SourceFile, _: &str) -> Option<Function<'db>> {
        None
    }

    fn check_program(&self, db: &dyn Db, root: SourceFile) -> Vec<Diagnostic> {
        read(db, root, &lathe_codegen::Context::default(), lathe_codegen::Effort::None).err().into_iter().collect()
    }

    fn check(&self, _: &dyn Db, _: Function<'_>) -> Vec<Diagnostic> {
        Vec::new()
    }

    fn fingerprint(&self, db: &dyn Db, function: Function<'_>) -> Fingerprint {
        Fingerprint::of_bytes(bytes(db, function.root(db)))
    }

    fn lower(&self, _: &dyn Db, _: Function<'_>, _: &lathe_ir::Context) -> Option<Module> {
        None
    }

    fn locate(&self, db: &dyn Db, function: Function<'_>, _: u32) -> Span {
        Span::new(function.root(db), 0..0)
    }

    fn exports(&self, _: &dyn Db, _: SourceFile) -> Vec<String> {
        Vec::new()
    }
}

/// Bitcode as it is, and text without a byte-order mark.
fn bytes(db: &dyn Db, file: SourceFile) -> &[u8] {
    let contents = file.contents(db).as_deref().unwrap_or_default();
    if is_bitcode(db, file) { contents } else { file.text(db).as_bytes() }
}

fn is_bitcode(db: &dyn Db, file: SourceFile) -> bool {
    file.path(db).extension().is_some_and(|extension| extension == "bc")
}

fn read<'c>(
    db: &dyn Db,
    file: SourceFile,
    context: &'c lathe_codegen::Context,
    effort: lathe_codegen::Effort,
) -> Result<Existing<'c>, Diagnostic> {
    let (path, target) = (file.path(db).display(), &db.options().target);
    let damaged = |detail: &str| {
        Diagnostic::error("L0231", format!("`{path}` is not valid LLVM bitcode{detail}"))
            .hint("it may be cut short, damaged, or from an LLVM newer than 22; have its compiler write it again")
    };
    // LLVM would read these as text, and an empty file as an empty module.
    if is_bitcode(db, file)
        && ![&b"BC\xC0\xDE"[..], b"\xDE\xC0\x17\x0B"].iter().any(|it| bytes(db, file).starts_with(it))
    {
        return Err(damaged(": it does not start as bitcode does"));
    }
    if let Some(at) = (!is_bitcode(db, file)).then(|| too_deep(file.text(db))).flatten() {
        let error = Diagnostic::error("L0204", format!("brackets nest deeper than the limit of {MAX_NESTING}"));
        return Err(error.hint(format!("they pass it in line {} of `{path}`", file.line_index(db, at as u32) + 1)));
    }
    Existing::read(context, bytes(db, file), target, effort).map_err(|fault| match fault {
        Unreadable::Foreign(triple) => {
            Diagnostic::error("L0232", format!("`{path}` is for {triple}, and the target is {}", target.triple))
                .hint(format!("pass `--target {triple}`"))
        }
        Unreadable::Damaged if is_bitcode(db, file) => damaged(""),
        Unreadable::Damaged => Diagnostic::error("L0230", format!("`{path}` is not valid LLVM IR")),
        Unreadable::Invalid(error) => {
            let first = error.lines().next().unwrap_or_default();
            let (place, what) = first.split_once("error: ").unwrap_or(("", first));
            if is_bitcode(db, file) {
                return damaged(&format!(": {what}"));
            }
            match Place::parse(place.trim_end_matches(": ")).and_then(|place| span_at(db, file, &place)) {
                Some(span) => Diagnostic::error("L0230", what).label(span, ""),
                None => {
                    let invalid = Diagnostic::error("L0230", format!("`{path}` is not valid LLVM IR: {what}"));
                    error.lines().skip(1).take(2).fold(invalid, |invalid, line| invalid.hint(line.trim()))
                }
            }
        }
    })
}

/// The offset of the first bracket that is nested deeper than [`MAX_NESTING`]. LLVM's parser recurses at each.
fn too_deep(text: &str) -> Option<usize> {
    let (mut depth, mut skip_to) = (0usize, None);
    text.bytes().position(|byte| {
        match (skip_to, byte) {
            (Some(end), _) => skip_to = (byte != end).then_some(end),
            (None, b'"') => skip_to = Some(b'"'),
            (None, b';') => skip_to = Some(b'\n'),
            (None, b'(' | b'[' | b'{' | b'<') => depth += 1,
            (None, b')' | b']' | b'}' | b'>') => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > MAX_NESTING
    })
}

fn span_at(db: &dyn Db, file: SourceFile, place: &Place) -> Option<Span> {
    let start = file.line_starts(db).get(place.line.checked_sub(1)? as usize)? + place.column.saturating_sub(1);
    let start = file.text(db).floor_char_boundary(start as usize) as u32;
    Some(Span::new(file, start..start))
}

/// A program that is one file of LLVM IR.
#[derive(Clone, Copy)]
pub struct LlvmProgram(SourceFile);

impl LlvmProgram {
    /// The program in `root`, if that is LLVM IR.
    pub fn of(db: &Database, root: SourceFile) -> Option<Self> {
        let extension = root.path(db).extension()?;
        EXTENSIONS.iter().any(|known| extension == *known).then_some(Self(root))
    }

    /// The error for a header or bindings.
    pub fn no_exports(self, db: &Database) -> Failure {
        let error = Diagnostic::error(
            "L0233",
            format!("`{}` does not tell the C types of its functions", self.0.path(db).display()),
        );
        Failure::Input(vec![error.hint("use the header of the source that it was compiled from")])
    }

    /// An object or assembly with all that the module defines.
    pub fn emit(self, db: &Database, roots: Roots, kind: FileKind) -> Result<Vec<u8>, Failure> {
        let key =
            || ("LLVM IR", roots == Roots::Main, kind == FileKind::Object, Fingerprint::of_bytes(bytes(db, self.0)));
        stored(db, key, || {
            let context = lathe_codegen::Context::default();
            let module = self.optimized(db, &context, roots)?;
            in_llvm(db, Phase::MachineCode, || module.emit(kind))
        })
    }

    /// The module after all optimisations.
    pub fn text(self, db: &Database) -> Result<String, Failure> {
        Ok(self.optimized(db, &lathe_codegen::Context::default(), Roots::All)?.text())
    }

    /// The functions that go through MLIR, each as a module of its own after `stage`, between the lines at which
    /// `opt --split-input-file` splits.
    pub fn ir(self, db: &Database, stage: Stage) -> Result<String, Failure> {
        let context = lathe_codegen::Context::default();
        let (module, names) = self.prepared(db, &context, Roots::All)?;
        let staged = names.iter().filter_map(|name| through_passes(db, &module, name, stage).ok());
        Ok(staged.map(|(function, _)| function.to_string()).collect::<Vec<_>>().join("// -----\n"))
    }

    /// What became of the checks and loops of the functions that go through MLIR.
    pub fn explain(self, db: &Database) -> Result<Explanation, Failure> {
        let context = lathe_codegen::Context::default();
        let ((mut module, names), mut explanation) = (self.prepared(db, &context, Roots::All)?, Explanation::default());
        for name in names {
            let places = module.places(&name);
            let origin = |numbered: Option<Place>| {
                let place = numbered.and_then(|it| places.get(it.line.checked_sub(1)? as usize)?.clone());
                let unknown = || Place { file: self.0.path(db).display().to_string(), line: 0, column: 0 };
                Origin {
                    function: name.clone(),
                    written_in: name.clone(),
                    place: place.unwrap_or_else(unknown),
                    span: None,
                }
            };
            for remark in improve(db, &mut module, &name) {
                match remark {
                    Remark::Check { place, kind, loop_depth, fate, reason, .. } => {
                        let (origin, reason) = (origin(place), without_places(&reason));
                        explanation.checks.push(CheckReport { origin, kind, loop_depth, fate, reason, advice: None });
                    }
                    Remark::Loop { place, transform, applied, detail } => {
                        let (origin, detail) = (origin(place), without_places(&detail));
                        explanation.loops.push(LoopReport { origin, transform, applied, detail });
                    }
                }
            }
        }
        Ok(explanation)
    }

    /// The module as functions are imported from it, and their names.
    fn prepared<'c>(
        self,
        db: &Database,
        context: &'c lathe_codegen::Context,
        roots: Roots,
    ) -> Result<(Existing<'c>, Vec<String>), Failure> {
        let module = db.monitor().measure(Phase::Check, || read(db, self.0, context, program_effort(db)));
        let mut module = module.map_err(|error| Failure::Input(vec![error]))?;
        if roots == Roots::Main && !module.defines("main") {
            let error = Diagnostic::error("E0601", format!("`{}` has no `main` function", self.0.path(db).display()));
            return Err(Failure::Input(vec![error.hint("build it with `--emit obj`, and link that with the rest")]));
        }
        let names = in_llvm(db, Phase::LlvmPasses, || module.prepare())?;
        Ok((module, names))
    }

    fn optimized<'c>(
        self,
        db: &Database,
        context: &'c lathe_codegen::Context,
        roots: Roots,
    ) -> Result<Existing<'c>, Failure> {
        let (mut module, names) = self.prepared(db, context, roots)?;
        db.monitor().plan(names.len());
        for name in names {
            db.monitor().measure(Phase::Passes, || improve(db, &mut module, &name));
            db.monitor().finish_one();
        }
        in_llvm(db, Phase::LlvmPasses, || module.optimize())?;
        Ok(module)
    }
}

fn in_llvm<T>(db: &Database, phase: Phase, work: impl FnOnce() -> Result<T, String>) -> Result<T, Failure> {
    db.monitor().measure(phase, || attempt("LLVM", WHOLE_PROGRAM, || Ok(work()?))).map_err(Failure::Internal)
}

/// Takes one function through MLIR and back, if that gains something. Returns the remarks that then hold.
fn improve(db: &Database, module: &mut Existing<'_>, name: &str) -> Vec<Remark> {
    let untouched = |why: String| vec![Remark::Loop { place: None, transform: "import", applied: false, detail: why }];
    let (function, mut remarks) = match through_passes(db, module, name, Stage::Llvm) {
        Ok(done) => done,
        Err(fault) => return untouched(format!("the function goes through untouched, since it failed {fault}")),
    };
    let is_kept = |remark: &Remark| matches!(remark, Remark::Check { fate: Fate::Kept, .. });
    let gains = |remark: &Remark| match remark {
        Remark::Check { loop_depth, .. } => *loop_depth > 0 && !is_kept(remark),
        Remark::Loop { transform, applied, .. } => *applied && *transform == "count",
    };
    if !remarks.iter().any(gains) {
        remarks.retain(is_kept);
    } else if !module.export(name, &function) {
        return untouched(
            "the function goes through untouched, since MLIR does not give it back faithfully".to_owned(),
        );
    }
    remarks
}

/// Imports a function and runs the passes for CFGs on it, up to those of `last`.
fn through_passes(
    db: &Database,
    module: &Existing<'_>,
    name: &str,
    last: Stage,
) -> Result<(Module, Vec<Remark>), Fault> {
    let import = || module.import(name, &db.context()).ok_or_else(|| "MLIR cannot express it".to_owned().into());
    let (mut function, registry) = (attempt("import", name, import)?, &db.shared().setup.registry);
    let mut context = PassContext::new(db.settings());
    let stages = [Stage::Optimized, Stage::Llvm].into_iter().filter(|&stage| stage <= last);
    let first = (last >= Stage::Optimized).then_some("count-inclusive-loops");
    for pass in first.into_iter().chain(stages.flat_map(|stage| registry.pipeline(stage, true))) {
        attempt(pass, name, || {
            registry.run(pass, &mut function, &mut context).map_err(|failure| Setback::Refused(failure.messages))?;
            function.verify().map_err(Setback::Broke)
        })?;
    }
    Ok((function, context.remarks))
}

/// There is no source to quote for the `{place}` in a remark.
fn without_places(text: &str) -> String {
    replace_places(text, |_| "a value".to_owned())
}
