//! Whether Lathe's own passes take time in proportion to the loops of one function: `cargo bench --bench passes`.

use std::fmt::Write;
use std::process::Command;
use std::time::Duration;

use lathe_benches::{best_of, lathe, measure};

const SIZES: [usize; 2] = [200, 2000];

/// The most times as long that ten times the loops may take.
const TARGET: f64 = 15.0;

/// One function with `count` loops of several kinds, each of which leaves a value that is used at the very end.
fn program(count: usize) -> String {
    let mut text = "pub fn many(a: &[u32], b: &mut [u32], n: usize) -> u32 {\n".to_owned();
    for k in 0..count {
        let body = match k % 4 {
            0 => format!("for i in 0..n {{ b[i] = a[i + {k}] ^ s{k}; s{k} ^= b[i]; }}"),
            1 => format!("let mut i = n; while i != 0 {{ i -= 1; s{k} ^= a[2 * i + {k}]; }}"),
            2 => format!("for i in 0..n {{ for j in 0..n {{ s{k} ^= a[i * n + j + {k}]; }} }}"),
            _ => format!("for i in 1..n {{ if a[i] == {k} {{ return s{k}; }} s{k} ^= b[i - 1]; }}"),
        };
        let _ = writeln!(text, "    let mut s{k} = {k}u32; {body}");
    }
    text.push_str("    let mut all = 0;\n");
    (0..count).for_each(|k| _ = writeln!(text, "    all ^= s{k};"));
    text + "    all\n}\n"
}

fn main() {
    let (lathe, folder) = (lathe(), tempfile::tempdir().unwrap());
    std::env::set_current_dir(&folder).unwrap();
    let run = |arguments: &str| best_of(5, |_| measure(Command::new(&lathe).args(arguments.split(' '))).cpu);
    let listed =
        String::from_utf8(Command::new(&lathe).args(["opt", "--list-passes"]).output().unwrap().stdout).unwrap();
    let stages = listed.lines().rev().take(3).filter_map(|line| line.split_whitespace().nth(1)).collect::<Vec<_>>();
    let passes: Vec<_> = stages.into_iter().rev().collect();

    let times = SIZES.map(|count| {
        std::fs::write("many.rs", program(count)).unwrap();
        measure(Command::new(&lathe).args("build many.rs --no-cache --emit loop -o many.mlir".split(' ')));
        // Reading and printing are taken off, which `inline` shows since it has nothing left to do.
        let bare = run("opt many.mlir --passes inline");
        run(&format!("opt many.mlir --passes {}", passes.join(","))).saturating_sub(bare)
    });
    let [small, large] = times.map(|time: Duration| time.as_secs_f64() * 1e3);
    println!("{} loops: {small:.1} ms\n{} loops: {large:.1} ms", SIZES[0], SIZES[1]);
    println!("ratio: {:.1} (target: {TARGET} or less)", large / small);
}
