//! The command line.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

const AFTER_HELP: &str = "\
Examples:
  lathe run matmul.rs                          compile for this CPU and run
  lathe build matmul.rs --target aarch64       write ./matmul for 64-bit ARM
  lathe build matmul.rs --emit optimized -o -  print the IR after Lathe's passes
  lathe explain matmul.rs                      show what became of each check

Exit codes: 0 on success, 1 for an error in the input or the set-up, 2 for wrong usage, 70 for a
fault in Lathe. `run` exits as the program does, with 101 for a panic.";

/// Compiles checked loop programs, written in a subset of Rust or in MLIR, to fast native code.
#[derive(Parser)]
#[command(name = "lathe", version, after_help = AFTER_HELP, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// How errors are printed: for people, or as one JSON object per line
    #[arg(long, global = true, value_name = "FORMAT", default_value = "text", help_heading = "Reporting")]
    pub message_format: Format,
    /// When to colour messages; `auto` follows the terminal and NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Reporting")]
    pub color: clap::ColorChoice,
    /// How many functions to compile at once [default: one per core]
    #[arg(short, long, global = true, value_name = "N", help_heading = "Reporting")]
    pub jobs: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compile a program and run it, under qemu-user for a foreign target
    Run(RunArgs),
    /// Compile to a program, object, library, assembly or any stage of the IR
    Build(BuildArgs),
    /// Report errors, and compile nothing
    Check(CheckArgs),
    /// Run passes on MLIR and print the result
    Opt(OptArgs),
    /// Show what became of every check and loop
    Explain(ExplainArgs),
    /// Serve an editor, on standard input and output
    Lsp(LspArgs),
    /// Show or clear the disk cache
    Cache(CacheArgs),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub compile: CompileArgs,
    /// Run again whenever a source file changes
    #[arg(long)]
    pub watch: bool,
    /// Arguments for the program
    #[arg(last = true, value_name = "ARGS")]
    pub arguments: Vec<OsString>,
}

#[derive(Args)]
pub struct BuildArgs {
    /// Where to write the result, or `-` for standard output [default: named after FILE, here]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// What to write
    #[arg(long, value_name = "KIND", default_value = "exe")]
    pub emit: Emit,
    /// Print only this function, as IR or assembly
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    /// Also write a Make rule that lists the inputs of OUT
    #[arg(long, value_name = "FILE")]
    pub dep_info: Option<PathBuf>,
    /// Build again whenever a source file changes
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub compile: CompileArgs,
}

#[derive(Args)]
pub struct CheckArgs {
    /// Check again whenever a source file changes
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub compile: CompileArgs,
}

#[derive(Args)]
pub struct ExplainArgs {
    /// Annotated source, or one JSON document
    #[arg(long, default_value = "text")]
    pub format: Format,
    /// Show only this function
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    #[command(flatten)]
    pub compile: CompileArgs,
}

#[derive(Args)]
pub struct OptArgs {
    /// An .mlir file, or `-` for standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    /// The passes to run, in order: Lathe's and upstream MLIR's may be mixed. `--A --B=OPTIONS` says the same
    #[arg(long, alias = "pass-pipeline", value_name = "A,B,C")]
    pub passes: Vec<String>,
    /// Where to write the result
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    pub output: PathBuf,
    /// List Lathe's passes, and exit
    #[arg(long)]
    pub list_passes: bool,
    /// Print the reference of the dialects that are defined in Rust, as Markdown, and exit
    #[arg(long, alias = "show-dialects")]
    pub list_dialects: bool,
    /// Accept ops of dialects that are not known
    #[arg(long)]
    pub allow_unregistered_dialect: bool,
    /// Treat the parts between `// -----` lines as separate inputs
    #[arg(long)]
    pub split_input_file: bool,
    /// Succeed only if the errors are those that `// expected-error {{text}}` comments announce
    #[arg(long)]
    pub verify_diagnostics: bool,
    /// Print the IR to standard error before each pass
    #[arg(long, alias = "mlir-print-ir-before-all")]
    pub print_ir_before_all: bool,
    /// Print the IR to standard error after each pass
    #[arg(long, alias = "mlir-print-ir-after-all")]
    pub print_ir_after_all: bool,
    /// Print ops in MLIR's generic form
    #[arg(long, alias = "mlir-print-op-generic")]
    pub generic: bool,
    /// Print the location of each op
    #[arg(long, alias = "mlir-print-debuginfo")]
    pub print_locations: bool,
    /// Print what the passes did to each check and loop, as comments before the IR
    #[arg(long)]
    pub remarks: bool,
    /// Check every access to a memref
    #[arg(long, help_heading = "Code")]
    pub check_memrefs: bool,
    #[command(flatten)]
    pub target: TargetArgs,
}

#[derive(Args)]
pub struct LspArgs {
    /// In .rs files, give only hints and code, and leave errors and navigation to rust-analyzer
    #[arg(long)]
    pub hints_only: bool,
    /// Has no effect. Some editors pass it to every server.
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    pub code: CodeArgs,
}

#[derive(Args)]
pub struct CacheArgs {
    #[arg(default_value = "show")]
    pub action: CacheAction,
    #[command(flatten)]
    pub location: CacheLocation,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum CacheAction {
    /// Print the cache's folder and size
    Show,
    /// Remove every entry
    Clear,
}

/// What all commands that compile have in common.
#[derive(Args)]
pub struct CompileArgs {
    /// A .rs, .mlir, .ll or .bc file, or `-` for MLIR on standard input
    pub file: PathBuf,
    #[command(flatten)]
    pub code: CodeArgs,
    /// Say where the time went
    #[arg(long, help_heading = "Reporting")]
    pub timings: bool,
    /// Neither read nor write the disk cache
    #[arg(long, help_heading = "Cache")]
    pub no_cache: bool,
    #[command(flatten)]
    pub cache: CacheLocation,
}

/// What decides the code that comes out.
#[derive(Args)]
pub struct CodeArgs {
    /// 0 keeps every check and loop as written
    #[arg(short = 'O', value_name = "LEVEL", default_value = "2", help_heading = "Code")]
    pub level: Level,
    /// Add line tables, for debuggers and profilers
    #[arg(short = 'g', help_heading = "Code")]
    pub debug_info: bool,
    /// Panic on integer overflow instead of wrapping
    #[arg(long, help_heading = "Code")]
    pub overflow_checks: bool,
    /// Check every access to a memref
    #[arg(long, help_heading = "Code")]
    pub check_memrefs: bool,
    #[command(flatten)]
    pub target: TargetArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Code")]
pub struct TargetArgs {
    /// x86_64, aarch64, armv7, or any triple that LLVM knows [default: this machine]
    #[arg(long, value_name = "TRIPLE")]
    pub target: Option<String>,
    /// One of LLVM's CPU names, or `native` [default: native for `run`, else the baseline]
    #[arg(long, value_name = "NAME")]
    pub cpu: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Cache")]
pub struct CacheLocation {
    /// The cache's folder [default: $XDG_CACHE_HOME/lathe or ~/.cache/lathe]
    #[arg(long, value_name = "DIR", env = "LATHE_CACHE_DIR")]
    pub cache_dir: Option<PathBuf>,
    /// The most that the cache may hold, in MiB
    #[arg(long, value_name = "MIB", env = "LATHE_CACHE_LIMIT", default_value = "512")]
    #[arg(value_parser = clap::value_parser!(u64).range(crate::cache::MIN_LIMIT >> 20..1 << 20))]
    pub cache_limit: u64,
}

impl CacheLocation {
    /// The folder, unless none was named and the user has no home.
    pub fn folder(&self) -> Option<PathBuf> {
        let xdg = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
        let base = || xdg.or_else(|| Some(std::env::home_dir()?.join(".cache")));
        self.cache_dir.clone().or_else(|| Some(base()?.join("lathe")))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Level {
    #[value(name = "0")]
    None,
    #[value(name = "2", alias = "1", alias = "3")]
    Full,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[value(alias = "human")]
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Emit {
    /// A linked program
    Exe,
    /// One object file, with the runtime that it needs
    Obj,
    /// A static library of the `pub` functions
    Staticlib,
    /// A shared library of the `pub` functions
    Cdylib,
    /// A C header for the library
    Header,
    /// Safe Rust wrappers for the library
    Bindings,
    /// Assembly
    Asm,
    /// Structured IR, before optimisation
    Loop,
    /// The control-flow graph, before rotation and check elimination
    Cfg,
    /// The IR after all of Lathe's optimisations
    Optimized,
    /// MLIR's LLVM dialect
    LlvmDialect,
    /// LLVM IR, after LLVM's passes
    LlvmIr,
    /// A Make rule that lists the input files
    DepInfo,
}
