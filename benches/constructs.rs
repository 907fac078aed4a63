//! Each construct of the language beside rustc: `cargo bench --bench constructs [NAME]`.

use std::path::Path;
use std::process::Command;

use lathe_benches::{best_of, geometric_mean, is_picked, lathe, measure};

const RUNS: usize = 7;

fn main() {
    let (lathe, folder) = (lathe(), tempfile::tempdir().expect("a temporary folder"));
    let programs = ["rustc", "lathe"].map(|name| folder.path().join(name));
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join("constructs").read_dir().expect("the programs are there");
    let mut sources: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    sources.sort();

    println!("{:<18} {:>9} {:>9} {:>9}", "CPU time", "rustc ms", "Lathe ms", "speed-up");
    let mut ratios = Vec::new();
    for source in &sources {
        let name = source.file_stem().unwrap_or_default().to_string_lossy();
        if !is_picked(&name) {
            continue;
        }
        measure(Command::new("rustc").args(["--edition=2024", "-O"]).arg(source).arg("-o").arg(&programs[0]));
        measure(Command::new(&lathe).args(["build", "--no-cache"]).arg(source).arg("-o").arg(&programs[1]));
        let [expected, found] =
            programs.each_ref().map(|program| Command::new(program).output().expect("it starts").stdout);
        assert!(expected == found, "{name} prints something else under Lathe");
        let [rustc, ours] =
            programs.each_ref().map(|program| best_of(RUNS, |_| measure(&mut Command::new(program)).cpu));
        ratios.push(rustc.div_duration_f64(ours));
        println!("{name:<18} {:>9} {:>9} {:>9.2}", rustc.as_millis(), ours.as_millis(), rustc.div_duration_f64(ours));
    }
    println!("{:<38} {:>9.2}", "geometric mean", geometric_mean(&ratios));
}
