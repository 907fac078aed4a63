//! `lathe run`.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, ExitStatus, Stdio};

use lathe_codegen::Architecture;
use lathe_compiler::Setup;
use rustix::io::{FdFlags, fcntl_setfd};

use super::build::link;
use crate::cli::RunArgs;
use crate::console::Console;
use crate::error::{Context, Error, Result};
use crate::report::Reporter;
use crate::session::{Session, target};
use crate::toolchain::{Image, Linked, Toolchain};

/// Returns the program's exit code, if it returns at all.
pub fn run(setup: &Setup, reporter: &Reporter<'_>, arguments: &RunArgs) -> Result<u8> {
    let named = &arguments.compile.code.target;
    let is_native = Architecture::of(&target(named, None)?.triple) == Architecture::host();
    let target = target(named, is_native.then_some("native"))?;
    let toolchain = Toolchain::of(&target)?;
    let session = Session::open(setup, reporter, &arguments.compile, target)?;
    if arguments.watch {
        let mut running = None;
        let restart = |session: &Session<'_>| {
            running = None;
            let image = build(session)?;
            let child = toolchain.command(&image.path()).args(&arguments.arguments).spawn();
            running = Some(Running { child: child.map_err(|error| toolchain.start_error(&error))?, _image: image });
            Ok(())
        };
        return session.watch(restart).map(|()| 0);
    }
    let image = session.once(build)?;
    match reporter.console {
        Console::Process => Err(become_program(toolchain, image, arguments)?),
        console => {
            let mut command = toolchain.command(&image.path());
            command.args(&arguments.arguments).stdin(Stdio::null());
            // A child that another thread is starting holds the new file open for writing until it has started.
            let is_busy = |error: &std::io::Error| error.kind() == std::io::ErrorKind::ExecutableFileBusy;
            let finished = loop {
                match command.output() {
                    Err(error) if is_busy(&error) => std::thread::yield_now(),
                    finished => break finished,
                }
            };
            let finished = finished.map_err(|error| toolchain.start_error(&error))?;
            console.out(finished.stdout)?;
            console.err(finished.stderr);
            Ok(exit_code(finished.status))
        }
    }
}

fn build(session: &Session<'_>) -> Result<Image> {
    link(session, Linked::Program)
}

/// Replaces this process with the program, so that its signals and exit status are the caller's to see. The program is
/// started through a descriptor, which lets its file be deleted first. Returns only if that fails.
fn become_program(toolchain: Toolchain, image: Image, arguments: &RunArgs) -> Result<Error> {
    let file = File::open(image.path()).cannot("open the program")?;
    fcntl_setfd(&file, FdFlags::empty()).cannot("open the program")?;
    drop(image);
    let path = Path::new("/proc/self/fd").join(file.as_raw_fd().to_string());
    Ok(toolchain.start_error(&toolchain.command(&path).args(&arguments.arguments).exec()))
}

/// As a shell reports it.
fn exit_code(status: ExitStatus) -> u8 {
    status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8
}

/// A program under `--watch`, which is stopped when its successor is built.
struct Running {
    child: Child,
    _image: Image,
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
