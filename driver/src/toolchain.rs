//! The only outside programs that Lathe starts: the C compiler driver, as the linker, and qemu-user.

use std::ffi::OsStr;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ar_archive_writer::{ArchiveKind, DEFAULT_OBJECT_READER, NewArchiveMember, write_archive_to_stream};
use lathe_base::Target;
use lathe_codegen::Architecture;
use tempfile::TempDir;

use crate::error::{Context, Error, Result};

/// How programs for one target are linked and started.
#[derive(Clone, Copy)]
pub enum Toolchain {
    Native,
    Cross(&'static Cross),
}

/// The names of a foreign target's tools on Debian.
pub struct Cross {
    /// The GNU triple: the linker's prefix, and the folder in `/usr` that holds the target's libc.
    triple: &'static str,
    packages: &'static str,
    emulator: &'static str,
}

const X86_64: Cross = Cross {
    triple: "x86_64-linux-gnu",
    packages: "gcc-x86-64-linux-gnu libc6-dev-amd64-cross",
    emulator: "qemu-x86_64",
};
const AARCH64: Cross = Cross {
    triple: "aarch64-linux-gnu",
    packages: "gcc-aarch64-linux-gnu libc6-dev-arm64-cross",
    emulator: "qemu-aarch64",
};
const ARMHF: Cross = Cross {
    triple: "arm-linux-gnueabihf",
    packages: "gcc-arm-linux-gnueabihf libc6-dev-armhf-cross",
    emulator: "qemu-arm",
};

/// What the linker wrote, in a temporary folder. A program is started from there: a copy that this process wrote could
/// still be open in a child of another thread, and would then not start.
pub struct Image(TempDir);

impl Image {
    pub fn path(&self) -> PathBuf {
        self.0.path().join("program")
    }
}

/// What the linker makes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Linked {
    Program,
    SharedLibrary,
}

impl Toolchain {
    pub fn of(target: &Target) -> Result<Self> {
        let architecture = Architecture::of(&target.triple);
        let cross = match (architecture, target.triple.split_once("-linux-").map(|(_, abi)| abi)) {
            (Architecture::X86_64, Some("gnu")) => &X86_64,
            (Architecture::Aarch64, Some("gnu")) => &AARCH64,
            (Architecture::Arm, Some("gnueabihf")) => &ARMHF,
            _ => {
                let triple = &target.triple;
                return Err(Error::Usage(format!(
                    "Lathe cannot link or run programs for {triple}; use `build --emit obj` or `--emit asm`"
                )));
            }
        };
        Ok(if architecture == Architecture::host() { Self::Native } else { Self::Cross(cross) })
    }

    /// Links one object with libc and libm.
    pub fn link(self, object: &[u8], kind: Linked) -> Result<Image> {
        let (linker, packages) = match self {
            Self::Native => ("cc".to_owned(), "gcc libc6-dev"),
            Self::Cross(cross) => (format!("{}-gcc", cross.triple), cross.packages),
        };
        // The linker sees fixed names only, so nothing of the user's can become an option or reach the output.
        let image = Image(tempfile::tempdir().cannot("create a temporary folder")?);
        let (input, output) = (image.path().with_extension("o"), image.path());
        std::fs::write(&input, object).cannot("write a temporary file")?;
        let mut command = Command::new(&linker);
        command.arg(if kind == Linked::Program { "-pie" } else { "-shared" }).arg(&input).arg("-o").arg(&output);
        command.args(["-fno-use-linker-plugin", "-Wl,--as-needed,-z,defs,-z,noexecstack", "-lm"]);
        let finished = command
            .env("LC_ALL", "C")
            .stdin(Stdio::null())
            .output()
            .map_err(|error| missing(&error, &linker, packages))?;
        if !finished.status.success() {
            return Err(Error::Message(explain_failure(&String::from_utf8_lossy(&finished.stderr), &linker, packages)));
        }
        Ok(image)
    }

    /// The command that runs `program`.
    pub fn command(self, program: &Path) -> Command {
        let Self::Cross(cross) = self else { return Command::new(program) };
        let mut command = Command::new(cross.emulator);
        command.arg("-L").arg(Path::new("/usr").join(cross.triple)).arg(program);
        command
    }

    /// The error for a [`command`](Self::command) that did not start.
    pub fn start_error(self, error: &io::Error) -> Error {
        match self {
            Self::Native => Error::Message(format!("cannot start the program: {error}")),
            Self::Cross(cross) => missing(error, cross.emulator, "qemu-user"),
        }
    }
}

fn missing(error: &io::Error, program: impl AsRef<OsStr>, packages: &str) -> Error {
    let program = program.as_ref().display();
    Error::Message(match error.kind() {
        io::ErrorKind::NotFound => format!("`{program}` is not on PATH; install it with `sudo apt install {packages}`"),
        _ => format!("cannot start `{program}`: {error}"),
    })
}

fn explain_failure(complaint: &str, linker: &str, packages: &str) -> String {
    let mut undefined: Vec<_> = complaint
        .lines()
        .filter_map(|line| line.split_once("undefined reference to `")?.1.strip_suffix('\''))
        .collect();
    undefined.sort_unstable();
    undefined.dedup();
    if undefined.iter().any(|name| name.starts_with("std::") || name.starts_with("core::")) {
        "the program lacks Rust's standard library; have rustc include it with `-Clto=fat --emit=llvm-bc,link`, or \
         build with `--emit obj` and have rustc link that"
            .to_owned()
    } else if !undefined.is_empty() {
        format!("neither the program nor libc or libm defines `{}`", undefined.join("`, `"))
    } else if complaint.contains("cannot find") || complaint.contains("cannot execute") {
        format!("`{linker}` lacks its linker or C library; install them with `sudo apt install {packages}`")
    } else {
        format!("`{linker}` failed:\n{}", complaint.trim_end())
    }
}

/// A static library that holds `object`, with a symbol index and no time stamps.
pub fn archive(object: &[u8]) -> Result<Vec<u8>> {
    let member = NewArchiveMember::new(object, &DEFAULT_OBJECT_READER, "lathe.o".to_owned());
    let mut archive = Cursor::new(Vec::new());
    write_archive_to_stream(&mut archive, &[member], ArchiveKind::Gnu, false, None).cannot("write the archive")?;
    Ok(archive.into_inner())
}
