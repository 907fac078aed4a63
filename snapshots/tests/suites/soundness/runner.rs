//! Builds generated programs as libraries, and runs their cases one by one through `runner.c`.

use std::fmt::Write;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use lathe::Captured;
use lathe_snapshots::{Harness, Outcome};
use tempfile::TempDir;

/// The exit code of a case that used up its time.
pub const TIMED_OUT: u8 = 128 + 27;

/// Far more than any case needs that ended in time under the reference.
pub const PATIENT: u64 = 3000;

/// A folder with the runner for one target.
pub struct Runner {
    folder: TempDir,
    /// The name for `--target`, unless it is the host.
    target: Option<String>,
}

impl Runner {
    pub fn for_host() -> Self {
        Self::new(None)
    }

    /// For the target that `LATHE_TARGET` names.
    pub fn for_chosen_target() -> Self {
        Self::new(std::env::var("LATHE_TARGET").ok())
    }

    fn new(target: Option<String>) -> Self {
        let runner = Self { folder: tempfile::tempdir().unwrap(), target };
        let source = runner.save("runner.c", include_str!("runner.c"));
        let compiler = runner.cross_tools().map_or("cc".to_owned(), |(triple, _)| format!("{triple}-gcc"));
        let built = Command::new(compiler).arg(source).arg("-o").arg(runner.path("runner")).arg("-ldl").status();
        assert!(built.unwrap().success());
        runner
    }

    /// The GNU triple and the name of the emulator.
    fn cross_tools(&self) -> Option<(&str, &str)> {
        self.target.as_deref().map(|target| match target {
            "aarch64" => ("aarch64-linux-gnu", "qemu-aarch64"),
            "armv7" => ("arm-linux-gnueabihf", "qemu-arm"),
            _ => panic!("LATHE_TARGET must be aarch64 or armv7"),
        })
    }

    /// Whether `usize` is as wide as on the host.
    pub fn has_wide_pointers(&self) -> bool {
        self.target.as_deref() != Some("armv7")
    }

    /// The option for a processor with more than the baseline's vectors.
    pub fn better_cpu(&self) -> &str {
        match self.target.as_deref() {
            None => "--cpu native",
            Some("armv7") => "--cpu cortex-a15",
            Some(_) => "--cpu neoverse-n1",
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn save(&self, name: &str, text: &str) -> PathBuf {
        std::fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    /// Runs a command for the target. With a cache, what all programs share is compiled once.
    pub fn lathe(&self, command: &str, source: &Path) -> Captured {
        let target = self.target.as_ref().map(|name| format!("--target {name}")).unwrap_or_default();
        Harness::default().command(&format!("{command} {target} --cache-dir {}", self.path("cache").display()), source)
    }

    /// Has Lathe build `source`, and runs its function `run_case` on each case. The error is the compiler's.
    pub fn under_lathe(&self, source: &Path, options: &str, cases: &[Case]) -> Result<Vec<Outcome>, String> {
        Ok(self.run_with(&self.build(source, &format!("cdylib {options}"), "so")?, &["run_case", "fenced"], cases))
    }

    fn build(&self, source: &Path, kind_and_options: &str, extension: &str) -> Result<PathBuf, String> {
        let output = source.with_extension(extension);
        let built = self.lathe(&format!("build --emit {kind_and_options} -o {}", output.display()), source);
        if built.code == 0 { Ok(output) } else { Err(String::from_utf8_lossy(&built.stderr).into_owned()) }
    }

    /// Like [`Self::under_lathe`], but LLVM does not optimise what Lathe's passes made.
    pub fn under_own_passes(&self, source: &Path, options: &str, cases: &[Case]) -> Result<Vec<Outcome>, String> {
        let printed = self.build(source, &format!("optimized {options}"), "mlir")?;
        let library = self.build(&printed, &format!("cdylib {} -O0", options.replace("-O2", "")), "so")?;
        Ok(self.run_with(&library, &["rs.run_case", "fenced"], cases))
    }

    pub fn run(&self, library: &Path, entry: &str, cases: &[Case]) -> Vec<Outcome> {
        self.run_with(library, &[entry], cases)
    }

    fn run_with(&self, library: &Path, arguments: &[&str], cases: &[Case]) -> Vec<Outcome> {
        let (mut lines, input) = (String::new(), library.with_extension("cases"));
        for Case { milliseconds, numbers } in cases {
            let listed: Vec<_> = numbers.iter().map(u64::to_string).collect();
            writeln!(lines, "{milliseconds} {} {}", numbers.len(), listed.join(" ")).unwrap();
        }
        std::fs::write(&input, lines).unwrap();
        let mut command = Command::new(self.cross_tools().map_or(self.path("runner"), |(_, qemu)| qemu.into()));
        if let Some((triple, _)) = self.cross_tools() {
            command.arg("-L").arg(format!("/usr/{triple}")).arg(self.path("runner"));
        }
        command.arg(library).args(arguments).env("RUST_BACKTRACE", "0").stdin(File::open(input).unwrap());
        let ran = command.output().unwrap();
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
        let [stdout, stderr] = [&ran.stdout, &ran.stderr].map(|it| it.split(|&byte| byte == 1).collect::<Vec<_>>());
        let outcome = |(out, err): (&[&[u8]], &[&[u8]])| {
            let code = String::from_utf8_lossy(out[1]).parse().unwrap();
            Outcome::of(&Captured { code, stdout: out[0].to_vec(), stderr: err[0].to_vec() })
        };
        let outcomes: Vec<_> = stdout.chunks_exact(2).zip(stderr.chunks_exact(2)).map(outcome).collect();
        assert_eq!(outcomes.len(), cases.len());
        outcomes
    }
}

/// One call of a library's entry point. The first number is the seed of the function to run.
#[derive(Clone)]
pub struct Case {
    pub milliseconds: u64,
    pub numbers: Vec<u64>,
}

/// The first case of each function whose outcome is not the expected one, with the difference.
pub fn differences<'a>(cases: &'a [Case], expected: &[Outcome], found: &[Outcome]) -> Vec<(&'a Case, String)> {
    let compared = cases.iter().zip(expected).zip(found).filter(|((_, expected), _)| expected.code != TIMED_OUT);
    let mut differing: Vec<_> =
        compared.filter_map(|((case, expected), found)| Some((case, found.agrees_with(expected).err()?))).collect();
    differing.dedup_by_key(|(case, _)| case.numbers[0]);
    differing
}
