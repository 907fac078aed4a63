//! How long builds take, beside rustc and upstream MLIR's tools: `cargo bench --bench builds [-- PART...]`.
//!
//! The parts are `cold`, `mlir`, `kernels`, `edits`, `keystroke`, `scaling`, `server` and `opt`. Times are wall times.

mod editor;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use lathe_benches::{best_of, generate, geometric_mean, is_picked, lathe, llvm_tool, measure, sources};

use editor::Editor;

const FUNCTIONS: usize = 1000;

/// Upstream's way from the generated dialects to the LLVM dialect.
const LOWERING: [&str; 6] = [
    "convert-scf-to-cf",
    "finalize-memref-to-llvm",
    "convert-arith-to-llvm",
    "convert-func-to-llvm",
    "convert-cf-to-llvm",
    "reconcile-unrealized-casts",
];

struct Bench {
    lathe: PathBuf,
    folder: tempfile::TempDir,
}

fn main() {
    let bench = Bench { lathe: lathe(), folder: tempfile::tempdir().unwrap() };
    std::env::set_current_dir(&bench.folder).unwrap();
    println!("{:<52}{:>11}{:>11}{:>9}  target", "", "Lathe, ms", "peer, ms", "ratio");
    let parts = [
        ("cold", Bench::cold as fn(&Bench)),
        ("mlir", Bench::cold_mlir),
        ("kernels", Bench::kernels),
        ("edits", Bench::edits),
        ("keystroke", Bench::keystroke),
        ("scaling", Bench::scaling),
        ("server", Bench::server_memory),
        ("opt", Bench::opt),
    ];
    parts.into_iter().filter(|(name, _)| is_picked(name)).for_each(|(_, part)| part(&bench));
}

/// Prints how many times as fast as its peer Lathe is.
fn row(work: &str, lathe: Duration, peer: Duration, target: f64) {
    let (lathe, peer) = (lathe.as_secs_f64() * 1e3, peer.as_secs_f64() * 1e3);
    println!("{work:<52}{lathe:>11.1}{peer:>11.1}{:>9.2}  {target} or more", peer / lathe);
}

fn rustc(source: impl AsRef<Path>) -> Command {
    let mut command = Command::new("rustc");
    command.args(["--edition=2024", "-O", "-Awarnings", "-o", "from-rustc"]).arg(source.as_ref());
    command
}

fn wall(command: &mut Command) -> Duration {
    measure(command).wall
}

/// Saves as editors do, so that a watcher never sees half a file.
fn save(name: &str, text: &str) {
    fs::write("saving", text).unwrap();
    fs::rename("saving", name).unwrap();
}

impl Bench {
    fn lathe(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.lathe);
        command.args(arguments.split(' ')).env("LATHE_CACHE_DIR", "cache");
        command
    }

    /// A build that finds the cache empty, and fills it.
    fn cold_build(&self, command: &mut Command) -> lathe_benches::Cost {
        measure(&mut self.lathe("cache clear"));
        measure(command)
    }

    fn cold(&self) {
        save("many.rs", &generate::rust(FUNCTIONS));
        let lathe = best_of(2, |_| self.cold_build(&mut self.lathe("build many.rs")).wall);
        row("cold, 1,000 functions, against rustc -O", lathe, best_of(2, |_| wall(&mut rustc("many.rs"))), 2.0);
    }

    fn cold_mlir(&self) {
        save("many.mlir", &generate::mlir(FUNCTIONS));
        let lathe = best_of(2, |_| self.cold_build(&mut self.lathe("build many.mlir --emit obj")).wall);
        let upstream = best_of(2, |_| {
            wall(llvm_tool("mlir-opt").args(LOWERING.map(|pass| format!("--{pass}"))).args([
                "many.mlir",
                "-o",
                "low.mlir",
            ])) + wall(llvm_tool("mlir-translate").args(["--mlir-to-llvmir", "low.mlir", "-o", "low.ll"]))
                + wall(llvm_tool("opt").args([
                    "-O3",
                    &format!("-mtriple={}-linux-gnu", std::env::consts::ARCH),
                    "low.ll",
                    "-o",
                    "low.bc",
                ]))
                + wall(llvm_tool("llc").args([
                    "-O3",
                    "-filetype=obj",
                    "-relocation-model=pic",
                    "low.bc",
                    "-o",
                    "low.o",
                ]))
        });
        row("cold, 1,000 functions, against upstream's pipeline", lathe, upstream, 2.0);
    }

    fn kernels(&self) {
        let (mut lathe, mut peer) = (Vec::new(), Vec::new());
        for kernel in sources("kernels") {
            lathe.push(best_of(2, |_| self.cold_build(self.lathe("build").arg(&kernel)).wall).as_secs_f64());
            peer.push(best_of(2, |_| wall(&mut rustc(&kernel))).as_secs_f64());
        }
        let [lathe_mean, peer_mean] = [&lathe, &peer].map(|times| Duration::from_secs_f64(geometric_mean(times)));
        row("cold, one kernel (geometric mean), against rustc -O", lathe_mean, peer_mean, 1.0);
        let worst = lathe.iter().zip(&peer).max_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1))).unwrap();
        row(
            "cold, the kernel that fares worst",
            Duration::from_secs_f64(*worst.0),
            Duration::from_secs_f64(*worst.1),
            0.33,
        );
    }

    /// Rebuilds after an edit and after a blank line, against `rustc -O -Cincremental`.
    fn edits(&self) {
        let original = generate::rust(FUNCTIONS);
        let edited =
            |round: usize| original.replace(&generate::marker(FUNCTIONS / 2), &generate::marker(FUNCTIONS + round));
        let shifted = |round: usize| "\n".repeat(round + 1) + &original;
        let incremental = || wall(rustc("many.rs").arg("-Cincremental=incremental"));
        let changes: [(&str, &dyn Fn(usize) -> String); 2] = [("one edit", &edited), ("a blank line", &shifted)];
        for (change, version) in changes {
            save("many.rs", &original);
            incremental();
            wall(&mut self.lathe("build many.rs"));
            let after = |round, build: &dyn Fn() -> Duration| {
                save("many.rs", &version(round));
                build()
            };
            let peer = after(0, &incremental);
            let lathe = best_of(5, |round| after(round, &|| wall(&mut self.lathe("build many.rs"))));
            wall(&mut self.lathe("build many.rs --no-cache -o clean"));
            assert!(fs::read("many").unwrap() == fs::read("clean").unwrap(), "the rebuild differs from a clean build");
            row(&format!("new process, after {change}"), lathe, peer, 20.0);
            row(&format!("under --watch, after {change}"), self.watched(|round| version(round + 5)), peer, 40.0);
        }
    }

    /// The time from saving a new version to the linked program.
    fn watched(&self, version: impl Fn(usize) -> String) -> Duration {
        let mut watcher = self.lathe("build many.rs --watch").stderr(Stdio::piped()).spawn().unwrap();
        let mut notes = BufReader::new(watcher.stderr.take().unwrap()).lines();
        let mut wait = || assert!(notes.next().unwrap().unwrap().contains("finished"), "the build failed");
        wait();
        let best = best_of(5, |round| {
            let (text, started) = (version(round), Instant::now());
            save("many.rs", &text);
            wait();
            started.elapsed()
        });
        watcher.kill().and_then(|()| watcher.wait()).unwrap();
        best
    }

    /// The median time from a keystroke to diagnostics. Every other one breaks the function.
    fn keystroke(&self) {
        let (count, marker) = (10 * FUNCTIONS, generate::marker(5 * FUNCTIONS));
        let median = |server: &mut Command, name, text| {
            let (mut editor, broken) = (Editor::open(server, name, text), format!("{marker}?"));
            let mut keystroke = |round: usize| {
                let breaks = round.is_multiple_of(2);
                let (time, errors) =
                    if breaks { editor.replace(&marker, &broken) } else { editor.replace(&broken, &marker) };
                assert_eq!(errors > 0, breaks, "{name}, round {round}");
                time
            };
            let mut times: Vec<_> = (0..21).map(&mut keystroke).collect();
            times.sort();
            times[times.len() / 2]
        };
        let peer = median(&mut llvm_tool("mlir-lsp-server"), "many.mlir", generate::mlir(count));
        for (name, text) in [("many.mlir", generate::mlir(count)), ("many.rs", generate::rust(count))] {
            let work = format!("keystroke in {name}, against mlir-lsp-server");
            row(&work, median(&mut self.lathe("lsp"), name, text), peer, 5.0);
        }
    }

    /// 5,000 edits that never repeat, to bodies and to names, every fifth with hints and assembly.
    fn server_memory(&self) {
        let marker = generate::marker(50);
        for (name, text) in [("many.mlir", generate::mlir(100)), ("many.rs", generate::rust(100))] {
            let mut editor = Editor::open(&mut self.lathe("lsp"), name, text);
            let (mut constant, mut function, mut sizes) = (marker.clone(), "step50(".to_owned(), Vec::new());
            for edit in 1..=5000 {
                let (old, new) = match edit % 4 {
                    0 => (&mut function, format!("renamed{edit}(")),
                    _ => (&mut constant, (8_000_000 + edit).to_string()),
                };
                editor.replace(old, &new);
                *old = new;
                if edit % 5 == 0 {
                    editor.look_at(&constant);
                }
                if edit % 1000 == 0 {
                    sizes.push(editor.resident_megabytes());
                }
            }
            println!("the server on {name}, after each 1,000 edits: {sizes:?} MB");
        }
    }

    fn scaling(&self) {
        let [small, large] = [FUNCTIONS, 10 * FUNCTIONS].map(|count| {
            save("many.rs", &generate::rust(count));
            self.cold_build(&mut self.lathe("build many.rs"))
        });
        let (time, memory) =
            (large.wall.div_duration_f64(small.wall), large.peak_bytes as f64 / small.peak_bytes as f64);
        println!(
            "10,000 functions against 1,000: {time:.1} times the time, {memory:.1} times the memory, {} MB  (at most 12, 12, 1000)",
            large.peak_bytes / 1_000_000
        );
    }

    /// `lathe opt` against `mlir-opt`.
    fn opt(&self) {
        let compare = |work, file: &str, runs, passes: &str, upstream: &[&str], target| {
            let lathe = best_of(runs, |_| wall(&mut self.lathe(&format!("opt {file} --passes={passes}"))));
            let flags = upstream.iter().map(|pass| format!("--{pass}"));
            row(work, lathe, best_of(runs, |_| wall(llvm_tool("mlir-opt").arg(file).args(flags.clone()))), target);
        };
        save("one.mlir", &generate::mlir(1));
        save("many.mlir", &generate::mlir(10 * FUNCTIONS));
        compare("opt: start, on one function", "one.mlir", 20, "", &[], 2.0);
        compare("opt: parse and print 10,000 functions", "many.mlir", 3, "", &[], 1.0);
        // Upstream's lowering of `cf.assert` takes time that is quadratic in the number of functions.
        let own = "raise-upstream,lower-to-llvm";
        compare("opt: lower 10,000 functions", "many.mlir", 1, own, &LOWERING, 1.0);
        let text = generate::mlir(10 * FUNCTIONS);
        save("plain.mlir", &text.split_inclusive('\n').filter(|line| !line.contains("cf.assert")).collect::<String>());
        compare("opt: the same without asserts", "plain.mlir", 3, own, &LOWERING, 1.0);
        compare("opt: that with upstream's passes in both", "plain.mlir", 3, &LOWERING.join(","), &LOWERING, 1.0);
    }
}
