//! The `lathe` command as a library.
//!
//! A compiler for a dialect of your own is this, with your [`Registry`]:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     lathe::Driver::new(lathe::Registry::default()).main()
//! }
//! ```

mod cache;
mod cli;
mod commands;
mod console;
mod dep_info;
mod error;
mod interface;
mod lsp;
mod output;
mod progress;
mod report;
mod session;
mod toolchain;
mod watch;

pub use console::Captured;
pub use lathe_passes::Registry;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use lathe_base::FrontEnd;
use lathe_compiler::Setup;
use rayon::ThreadPool;

use cli::{Cli, Command};
use console::Console;
use error::{Context, INTERNAL_ERROR, Result};
use report::{Reporter, internal_error};

/// Parsers, verifiers and passes recurse once per level of nesting. Only the pages that are used cost memory.
const STACK_BYTES: usize = 128 << 20;

/// The whole command line, for some set of dialects, passes and languages.
#[derive(Clone, Default)]
pub struct Driver {
    setup: Setup,
}

impl Driver {
    /// A driver with the dialects and passes of `registry`.
    pub fn new(registry: Registry) -> Self {
        Self { setup: Setup::new(registry) }
    }

    /// Has files that end in `.extension` read by `front_end`.
    #[must_use]
    pub fn with_language(self, extension: &'static str, front_end: impl FrontEnd + 'static) -> Self {
        Self { setup: self.setup.with_language(extension, front_end) }
    }

    /// Does what the process's arguments say. Under `run`, the process becomes the program.
    pub fn main(&self) -> ExitCode {
        lathe_compiler::record_panics(|panic| std::process::exit(last_words(panic).into()));
        lathe_codegen::on_fatal_error(last_words);
        self.execute(std::env::args_os(), &Console::Process).into()
    }

    /// Does what `arguments` say, which do not include the command's name, and returns what that printed.
    pub fn capture(&self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Captured {
        let console = Console::Captured(Default::default());
        let code = self.execute(["lathe".into()].into_iter().chain(arguments.into_iter().map(Into::into)), &console);
        Captured { code, ..console.captured().map(|mut captured| std::mem::take(&mut *captured)).unwrap_or_default() }
    }

    fn execute(&self, arguments: impl Iterator<Item = OsString>, console: &Console) -> u8 {
        let cli = match Cli::try_parse_from(commands::opt::flags::translate(arguments)) {
            Ok(cli) => cli,
            Err(answer) => return print_usage(&answer, console),
        };
        let reporter = Reporter { console, format: cli.message_format, color: cli.color };
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(cli.jobs.map_or(0, usize::from))
            .stack_size(STACK_BYTES)
            .build();
        let outcome = pool.cannot("start threads").and_then(|pool| {
            let outcome = self.dispatch(&cli.command, &reporter, &pool);
            console.keep_until_exit(pool);
            outcome
        });
        outcome.unwrap_or_else(|error| reporter.error(&error))
    }

    fn dispatch(&self, command: &Command, reporter: &Reporter<'_>, pool: &ThreadPool) -> Result<u8> {
        use commands::{build, explain, opt, run};
        let setup = &self.setup;
        match command {
            Command::Run(arguments) => return pool.install(|| run::run(setup, reporter, arguments)),
            Command::Build(arguments) => pool.install(|| build::build(setup, reporter, arguments))?,
            Command::Check(arguments) => pool.install(|| build::check(setup, reporter, arguments))?,
            Command::Opt(arguments) => pool.install(|| opt::opt(setup, reporter, arguments))?,
            Command::Explain(arguments) => pool.install(|| explain::explain(setup, reporter, arguments))?,
            Command::Lsp(arguments) => return lsp::serve(setup, pool, arguments),
            Command::Cache(arguments) => commands::cache::cache(reporter.console, arguments)?,
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Cli::command(), "lathe", &mut script);
                reporter.console.out(script)?;
            }
        }
        Ok(0)
    }
}

/// Prints help, the version or a usage error, and returns the exit code.
fn print_usage(answer: &clap::Error, console: &Console) -> u8 {
    match console {
        Console::Process => drop(answer.print()),
        _ if answer.use_stderr() => console.err(answer.to_string()),
        _ => drop(console.out(answer.to_string())),
    }
    answer.exit_code() as u8
}

/// Reports a fault from which there is no way back, and returns the exit code.
fn last_words(reason: &str) -> u8 {
    let activity = Some(lathe_compiler::activity()).filter(|activity| !activity.is_empty());
    let detail = format!("{}: {reason}", activity.as_deref().unwrap_or("in the driver"));
    Console::Process.err(format!("error: {}\n", internal_error(&detail)));
    INTERNAL_ERROR
}
