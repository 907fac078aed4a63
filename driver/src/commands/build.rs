//! `lathe build` and `lathe check`.

use std::path::{Path, PathBuf};

use lathe_base::{Db, Function};
use lathe_compiler::{Database, Failure, Phase, Program, Roots, Setup, Stage};

use crate::cli::{BuildArgs, CheckArgs, Emit};
use crate::error::{Context, Error, Result};
use crate::output::{self, Mode, STANDARD_STREAM};
use crate::report::Reporter;
use crate::session::{Session, target};
use crate::toolchain::{self, Image, Linked, Toolchain};
use crate::{dep_info, interface};

pub fn check(setup: &Setup, reporter: &Reporter<'_>, arguments: &CheckArgs) -> Result<()> {
    let session = Session::open(setup, reporter, &arguments.compile, target(&arguments.compile.code.target, None)?)?;
    let job = |session: &Session<'_>| session.ask(Program::check);
    if arguments.watch { session.watch(job) } else { session.once(job) }
}

pub fn build(setup: &Setup, reporter: &Reporter<'_>, arguments: &BuildArgs) -> Result<()> {
    let source = &arguments.compile.file;
    let path = arguments.output.clone().unwrap_or_else(|| default_output(source, arguments.emit));
    let is_binary = matches!(arguments.emit, Emit::Exe | Emit::Obj | Emit::Staticlib | Emit::Cdylib);
    if is_binary && path == Path::new(STANDARD_STREAM) && reporter.console.is_terminal(&std::io::stdout()) {
        return Err(Error::Usage("this output is not text; redirect it, or name a file with `-o`".to_owned()));
    }
    let session = Session::open(setup, reporter, &arguments.compile, target(&arguments.compile.code.target, None)?)?;
    let job = |session: &Session<'_>| {
        let bytes = match &arguments.function {
            Some(name) => produce_function(session, arguments.emit, name)?,
            None => produce(session, arguments.emit, &path)?,
        };
        let inputs = session.inputs();
        output::protect_inputs(&path, &inputs)?;
        if let Some(rule_path) = &arguments.dep_info {
            output::protect_inputs(rule_path, &inputs)?;
            output::write(reporter.console, rule_path, &dep_info::rule(&path, &inputs)?, Mode::Data)?;
        }
        let mode = if matches!(arguments.emit, Emit::Exe | Emit::Cdylib) { Mode::Executable } else { Mode::Data };
        output::write(reporter.console, &path, &bytes, mode)
    };
    if arguments.watch { session.watch(job) } else { session.once(job) }
}

/// Compiles and links.
pub fn link(session: &Session<'_>, kind: Linked) -> Result<Image> {
    let toolchain = Toolchain::of(&session.db.options().target)?;
    let roots = if kind == Linked::Program { Roots::Main } else { Roots::Exports };
    let object = session.ask(|program, db| program.object(db, roots))?;
    session.db.monitor().measure(Phase::Link, || toolchain.link(&object, kind))
}

fn produce(session: &Session<'_>, emit: Emit, path: &Path) -> Result<Vec<u8>> {
    let linked = |kind| std::fs::read(link(session, kind)?.path()).cannot("read the linker's output");
    match emit {
        Emit::Exe => linked(Linked::Program),
        Emit::Cdylib => linked(Linked::SharedLibrary),
        Emit::Obj => session.ask(|program, db| program.object(db, Roots::All)),
        Emit::Staticlib => toolchain::archive(&session.ask(|program, db| program.object(db, Roots::Exports))?),
        Emit::Header => Ok(interface::c_header(&session.ask(Program::exports)?).into_bytes()),
        Emit::Bindings => Ok(interface::rust_bindings(&session.ask(Program::exports)?).into_bytes()),
        Emit::Asm => session.ask(Program::assembly),
        Emit::LlvmIr => session.ask(Program::llvm_ir).map(String::into_bytes),
        Emit::Loop | Emit::Cfg | Emit::Optimized | Emit::LlvmDialect => {
            session.ask(|program, db| program.ir(db, stage(emit))).map(String::into_bytes)
        }
        Emit::DepInfo => {
            session.ask(Program::check)?;
            // `x.o.d` describes `x.o`.
            let described = match path.extension() {
                Some(extension) if extension == "d" => path.with_extension(""),
                _ => default_output(session.program.root().path(&session.db), Emit::Exe),
            };
            dep_info::rule(&described, &session.inputs())
        }
    }
}

fn produce_function(session: &Session<'_>, emit: Emit, name: &str) -> Result<Vec<u8>> {
    let not_text = || Error::Usage("`--function` needs `--emit` with assembly or a stage of the IR".to_owned());
    let print = function_text(emit).ok_or_else(not_text)?;
    session.ask(Program::check)?;
    let function = session.function_named(name)?;
    session.ask(|program, db| print(program, db, function)).map(String::into_bytes)
}

/// What prints a single function as `emit` says, unless that needs a whole program.
pub fn function_text(
    emit: Emit,
) -> Option<impl Fn(Program, &Database, Function<'_>) -> std::result::Result<String, Failure>> {
    let is_text =
        matches!(emit, Emit::Asm | Emit::LlvmIr | Emit::Loop | Emit::Cfg | Emit::Optimized | Emit::LlvmDialect);
    is_text.then_some(move |program: Program, db: &Database, function: Function<'_>| match emit {
        Emit::Asm => program.assembly_of(db, function),
        Emit::LlvmIr => program.llvm_ir_of(db, function),
        _ => program.ir_of(db, &[function], stage(emit)),
    })
}

fn stage(emit: Emit) -> Stage {
    match emit {
        Emit::Loop => Stage::Loop,
        Emit::Cfg => Stage::Cfg,
        Emit::Optimized => Stage::Optimized,
        _ => Stage::Llvm,
    }
}

fn default_output(source: &Path, emit: Emit) -> PathBuf {
    let (prefix, suffix) = match emit {
        Emit::Exe => ("", ""),
        Emit::Obj => ("", ".o"),
        Emit::Staticlib => ("lib", ".a"),
        Emit::Cdylib => ("lib", ".so"),
        Emit::Header => ("", ".h"),
        Emit::DepInfo => ("", ".d"),
        // These are there to be read.
        Emit::Bindings | Emit::Asm | Emit::Loop | Emit::Cfg | Emit::Optimized | Emit::LlvmDialect | Emit::LlvmIr => {
            return STANDARD_STREAM.into();
        }
    };
    let stem = source.file_stem().filter(|&stem| stem != STANDARD_STREAM).unwrap_or("out".as_ref());
    [prefix.as_ref(), stem, suffix.as_ref()].join("".as_ref()).into()
}
