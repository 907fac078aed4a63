//! Writes results so that a failure loses nothing.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::console::Console;
use crate::error::{Context, Error, Result};

/// The name that stands for standard input or output.
pub const STANDARD_STREAM: &str = "-";

/// The permissions of a new file, before the umask.
#[derive(Clone, Copy)]
pub enum Mode {
    Data = 0o666,
    Executable = 0o777,
}

/// Refuses an output that is one of `inputs` under any name.
pub fn protect_inputs(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    let identity = |path: &Path| fs::metadata(path).ok().filter(|it| it.is_file()).map(|it| (it.dev(), it.ino()));
    let Some(existing) = identity(output).filter(|_| output != STANDARD_STREAM) else { return Ok(()) };
    match inputs.iter().find(|input| identity(input) == Some(existing)) {
        Some(input) => Err(Error::Usage(format!(
            "the output would overwrite the input `{}`; give another with `-o`",
            input.display()
        ))),
        None => Ok(()),
    }
}

/// Makes `bytes` the contents of `path`, whole or not at all.
pub fn write(console: &Console, path: &Path, bytes: &[u8], mode: Mode) -> Result<()> {
    if path == STANDARD_STREAM {
        return console.out(bytes);
    }
    replace(path, bytes, mode).cannot(format_args!("write `{}`", path.display()))
}

fn replace(path: &Path, bytes: &[u8], mode: Mode) -> io::Result<()> {
    // A device or a pipe is written to, not replaced.
    if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
        return fs::write(path, bytes);
    }
    // A symbolic link stays one.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    let mut builder = tempfile::Builder::new();
    builder.prefix(".lathe-").permissions(Permissions::from_mode(mode as u32));
    // The error names the temporary file, which means nothing to the user.
    let mut file = builder.tempfile_in(folder).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => io::Error::other("its folder does not exist"),
        kind => kind.into(),
    })?;
    file.as_file_mut().write_all(bytes)?;
    file.persist(&path).map(drop).map_err(|failure| failure.error)
}
