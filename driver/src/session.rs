//! One program and its database, for one build or for many under `--watch`.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use lathe_base::{Function, MAX_FILE_BYTES, OptLevel, Options, SourceFile, Target};
use lathe_compiler::{Database, Failure, Program, Setup, Store};

use crate::cache::DiskCache;
use crate::cli::{CodeArgs, CompileArgs, Level, TargetArgs};
use crate::error::{Context, Error, Result};
use crate::output::STANDARD_STREAM;
use crate::progress::{timings, with_progress};
use crate::report::Reporter;
use crate::watch::Watcher;

pub struct Session<'a> {
    pub db: Database,
    pub program: Program,
    pub reporter: &'a Reporter<'a>,
    arguments: &'a CompileArgs,
}

impl<'a> Session<'a> {
    pub fn open(setup: &Setup, reporter: &'a Reporter<'a>, arguments: &'a CompileArgs, target: Target) -> Result<Self> {
        let mut db = Database::new(setup.clone(), options(&arguments.code, target), open_cache(arguments, reporter));
        let root = open_input(&mut db, &arguments.file)?;
        let program = Program::new(&db, root).ok_or_else(|| {
            let (file, known) = (arguments.file.display(), setup.extensions().collect::<Vec<_>>().join(", ."));
            Error::Message(format!("cannot tell the language of `{file}`; its name must end in one of .{known}"))
        })?;
        Ok(Self { db, program, reporter, arguments })
    }

    /// Does `job`, and returns its result. No edit may follow.
    pub fn once<T>(&self, job: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        self.reporter.console.keep_until_exit(self.db.clone());
        self.timed(job)
    }

    fn timed<T>(&self, job: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let started = Instant::now();
        self.db.monitor().reset();
        let result = require_text(&self.db, self.program.root()).and_then(|()| job(self));
        if self.arguments.timings {
            self.reporter.console.err(timings(self.db.monitor(), started.elapsed()));
        }
        result
    }

    /// Does `job` now and after each edit. Only a failure to watch ends that.
    pub fn watch(mut self, mut job: impl FnMut(&Self) -> Result<()>) -> Result<()> {
        if self.arguments.file == Path::new(STANDARD_STREAM) {
            return Err(Error::Usage("`--watch` needs a file, not standard input".to_owned()));
        }
        let mut watcher = Watcher::new()?;
        loop {
            let started = Instant::now();
            let outcome = match self.timed(&mut job) {
                Ok(()) => "finished",
                Err(error @ Error::Usage(_)) => return Err(error),
                Err(error) => {
                    self.reporter.error(&error);
                    "failed"
                }
            };
            self.reporter
                .line("note", &format!("{outcome} in {} ms; watching for changes", started.elapsed().as_millis()));
            watcher.wait_for_edit(&mut self.db)?;
        }
    }

    /// Asks the compiler for something, and reports why if it cannot be had.
    pub fn ask<'s, T>(
        &'s self,
        question: impl FnOnce(Program, &'s Database) -> std::result::Result<T, Failure>,
    ) -> Result<T> {
        let answer = with_progress(self.reporter.console, self.db.monitor(), || question(self.program, &self.db));
        answer.map_err(|failure| match failure {
            Failure::Input(diagnostics) => self.reporter.diagnostics(&self.db, &diagnostics),
            Failure::Internal(fault) => Error::Internal(fault.to_string()),
        })
    }

    /// The function that `--function` names.
    pub fn function_named(&self, name: &str) -> Result<Function<'_>> {
        let found = self.program.function_named(&self.db, name);
        found.ok_or_else(|| Error::Message(format!("the program has no function `{name}`")))
    }

    /// The files on disk that have been read so far.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let files = SourceFile::all_asked_for(&self.db).into_iter();
        files.map(|file| file.path(&self.db).to_owned()).filter(|path| path.is_file()).collect()
    }
}

pub fn options(arguments: &CodeArgs, target: Target) -> Options {
    Options {
        target,
        opt_level: if arguments.level == Level::None { OptLevel::None } else { OptLevel::Full },
        overflow_checks: arguments.overflow_checks,
        check_memrefs: arguments.check_memrefs,
        debug_info: arguments.debug_info,
    }
}

/// The target that `arguments` name, with `default_cpu` where they name no CPU.
pub fn target(arguments: &TargetArgs, default_cpu: Option<&str>) -> Result<Target> {
    lathe_codegen::resolve_target(arguments.target.as_deref(), arguments.cpu.as_deref().or(default_cpu))
        .map_err(|error| Error::Usage(error.to_string()))
}

/// The file at `path`, or standard input.
pub fn open_input(db: &mut Database, path: &Path) -> Result<SourceFile> {
    if path != STANDARD_STREAM {
        return Ok(SourceFile::open(db, path));
    }
    let mut bytes = Vec::new();
    std::io::stdin().take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).cannot("read standard input")?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(lathe_base::ReadError::TooLarge).cannot("read standard input");
    }
    Ok(SourceFile::overlay(db, Path::new("<stdin>"), bytes))
}

/// Fails with one line if `file` cannot be read. Bitcode is the one input that is not text.
pub fn require_text(db: &Database, file: SourceFile) -> Result<()> {
    let path = file.path(db);
    let is_bitcode = path.extension().is_some_and(|extension| extension == "bc");
    let error = if is_bitcode { file.contents(db).as_ref().err() } else { file.read_error(db) };
    error.map_or(Ok(()), Err).cannot(format_args!("read `{}`", path.display()))
}

/// A build goes on without a cache that cannot be opened.
fn open_cache(arguments: &CompileArgs, reporter: &Reporter<'_>) -> Option<Arc<dyn Store>> {
    let folder = arguments.cache.folder().filter(|_| !arguments.no_cache)?;
    match DiskCache::open(&folder, arguments.cache.cache_limit << 20) {
        Ok(cache) => Some(Arc::new(cache)),
        Err(error) => {
            reporter.line("warning", &format!("building without the cache in `{}`: {error}", folder.display()));
            None
        }
    }
}
