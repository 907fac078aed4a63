//! Random loop nests in the kernel language behave under `-O2` as under `-O0` and rustc.
//!
//! All functions take the same buffers and numbers, which the cases supply. An off-by-one shows only where a buffer is
//! just long enough or one too short, so rustc's copy of the program searches for those lengths.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::Range;
use std::path::Path;

use lathe_snapshots::{Outcome, rustc};

use super::runner::{Case, PATIENT, Runner, TIMED_OUT, differences};
use super::{Dice, PER_PROGRAM, Report, check_all, dense_nests, setting, wild_nests};

/// A generated function. Its body sees `a` and `c` (`&mut [E]`), `b` (`&[E]`), `keys` (`&[u8]`), `rows`
/// (`&mut [Vec<E>]`), `grid` (`&[Vec<E>]`), `n`, `m`, `s` (`usize`), `x`, `y`, `z` (`T`), and the result `acc` (`u64`).
pub struct Nest {
    pub element: &'static str,
    pub scalar: &'static str,
    pub body: String,
    pub inputs: Vec<Input>,
}

pub struct Input {
    /// The length of each flat buffer, and the number and length of the rows.
    pub len: u64,
    pub side: u64,
    pub sizes: [u64; 3],
    pub scalars: [u64; 3],
    /// Whether it is small enough to run many times, in search of the shortest buffers.
    pub is_small: bool,
}

/// Where a case has the lengths of `a`, `c`, `b` and `keys`, the number of rows, their length, and that of one odd row.
const LENGTHS: Range<usize> = 1..8;

/// What every program has, and then what it has once for each element type `E`.
const HELPERS: &str = "
fn mix(acc: u64, value: u64) -> u64 { (acc ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) }
fn bump(total: &mut u64, by: u64) { if by & 3 == 0 { return; } *total = total.wrapping_add(by); }
fn limit(i: usize, len: usize) -> usize { if len == 0 { return 0; } if i >= len { return len - 1; } i }
fn find(keys: &[u8], from: usize) -> usize { for i in from..keys.len() { if keys[i] & 7 == 0 { return i; } } from }
#[inline(never)]
fn make_keys(len: usize) -> Vec<u8> { let mut v = vec![0; len]; for i in 0..len { v[i] = (i * 7 % 11) as u8; } v }
";
const PER_ELEMENT: &str = "
#[inline(never)]
fn make_E(len: usize, salt: usize) -> Vec<E> {
    let mut v = vec![0 as E; len];
    for i in 0..len { let r = ((i + salt * 57) as u32).wrapping_mul(2654435761) >> 24; v[i] = VALUE; }
    v
}
#[inline(never)]
fn make_rows_E(p: &[u64], salt: usize) -> Vec<Vec<E>> {
    let mut rows = vec![vec![0 as E; 0]; p[5] as usize];
    for i in 0..rows.len() { rows[i] = make_E(p[if i == p[8] as usize { 7 } else { 6 }] as usize, salt + i); }
    rows
}
#[inline(never)]
fn hash_E(v: &[E]) -> u64 { let mut acc = 0; for i in 0..v.len() { acc = mix(acc, bits_E(v[i])); } acc }
fn bits_E(e: E) -> u64 { BITS }
#[inline(never)]
fn run_E(p: &[u64]) {
    let (mut a, mut c, b) = (make_E(p[1] as usize, 1), make_E(p[2] as usize, 2), make_E(p[3] as usize, 3));
    let (keys, mut rows, grid) = (make_keys(p[4] as usize), make_rows_E(p, 4), make_rows_E(p, 500));
    let acc = call_E(p[0], &mut a, &mut c, &b, &keys, &mut rows, &grid, p[9] as usize, p[10] as usize, p[11] as usize, p[12], p[13], p[14]);
    let mut of_rows = 0;
    for i in 0..rows.len() { of_rows = mix(of_rows, hash_E(&rows[i])); }
    println!(\"{} {} {} {}\", acc, hash_E(&a), hash_E(&c), of_rows);
}
";

#[test]
fn nests_at_the_edges_agree_with_rustc() {
    let generator = Generator::new("wild", wild_nests::generate);
    let expected = ["panics", "ends well", "bounds check: hoisted", "bounds check: split", "overflow check: hoisted"];
    check_all("nests at the edges", 70, &expected, |seeds| generator.check(seeds));
}

#[test]
fn nests_with_dependences_agree_with_rustc() {
    let generator = Generator::new("dense", dense_nests::generate);
    let expected = ["panics", "ends well", "bounds check: hoisted", "loop: vectorize"];
    check_all("nests with dependences", 40, &expected, |seeds| generator.check(seeds));
}

struct Generator {
    name: &'static str,
    generate: fn(&mut Dice) -> Nest,
    host: Runner,
    target: Runner,
}

impl Generator {
    fn new(name: &'static str, generate: fn(&mut Dice) -> Nest) -> Self {
        Self { name, generate, host: Runner::for_host(), target: Runner::for_chosen_target() }
    }

    fn nest(&self, seed: u64) -> Nest {
        (self.generate)(&mut Dice::new(seed))
    }

    fn check(&self, seeds: Range<u64>) -> Report {
        let mut report = Report::default();
        if let Err(error) = self.compare(seeds.clone(), &mut report) {
            let middle = seeds.start.midpoint(seeds.end);
            if middle > seeds.start {
                return self.check(seeds.start..middle).merge(self.check(middle..seeds.end));
            }
            report.fault(
                &format!("{}{}.rs", self.name, seeds.start),
                &(self.program(seeds) + "fn main() {}\n"),
                &error,
            );
        }
        report
    }

    fn compare(&self, seeds: Range<u64>, report: &mut Report) -> Result<(), String> {
        let has_overflow_checks = seeds.start / PER_PROGRAM % 4 == 1;
        let checks = if has_overflow_checks { "--overflow-checks" } else { "" };
        let (program, file) = (self.program(seeds.clone()), format!("{}{}.rs", self.name, seeds.start));
        // Both compilers must see the same path, which their panics name.
        let oracle =
            format!("{program}{}const LENGTHS: std::ops::Range<usize> = {LENGTHS:?};\n", include_str!("oracle.rs.in"));
        let (cases, by_rustc) = self.ask_rustc(&self.host.save(&file, &oracle), seeds.clone(), has_overflow_checks)?;
        let source = self.host.save(&file, &program);

        let run = |options: &str| self.target.under_lathe(&source, &format!("{options} {checks}"), &cases);
        let (number, cpus) = (seeds.start / PER_PROGRAM, ["-O2", self.target.better_cpu()]);
        let is_thorough = (number / 4).is_multiple_of(setting("LATHE_THOROUGH_EVERY").unwrap_or(1));
        let mut runs = Vec::new();
        if is_thorough || !self.target.has_wide_pointers() {
            runs.push(("-O0", run("-O0")?));
        }
        if is_thorough {
            runs.extend([(cpus[0], run(cpus[0])?), (cpus[1], run(cpus[1])?)]);
            report.count("functions in the counts of transforms", seeds.clone().count());
            count_transforms(&self.target, &source, checks, report);
        } else {
            let cpu = cpus[number as usize / 4 % 2];
            runs.push((cpu, self.target.under_own_passes(&source, &format!("{cpu} {checks}"), &cases)?));
        }
        let expected = if self.target.has_wide_pointers() { &by_rustc } else { &runs[0].1 };
        let mut failed = BTreeSet::new();
        for (options, found) in &runs {
            for (case, difference) in
                differences(&cases, expected, found).into_iter().filter(|it| failed.insert(it.0.numbers[0]))
            {
                let (seed, numbers) = (case.numbers[0], &case.numbers);
                let main =
                    format!("// {options} {checks}\nfn main() {{ run_case(std::hint::black_box(&{numbers:?})); }}\n");
                let what = format!("with `{options} {checks}`: {difference}");
                report.fault(&format!("{}{seed}.rs", self.name), &(self.program(seed..seed + 1) + &main), &what);
            }
        }
        expected.iter().for_each(|outcome| report.count(if outcome.code == 0 { "ends well" } else { "panics" }, 1));
        Ok(())
    }

    /// The cases that end in time, and what they do.
    fn ask_rustc(&self, source: &Path, seeds: Range<u64>, checks: bool) -> Result<(Vec<Case>, Vec<Outcome>), String> {
        let library = source.with_extension("rustc.so");
        let flags = [
            "--crate-type=cdylib",
            "--cap-lints=allow",
            "-Cdebug-assertions=off",
            "-Ccodegen-units=1",
            "-Cstrip=symbols",
        ];
        let built = rustc(source)
            .args(flags)
            .arg(format!("-Coverflow-checks={checks}"))
            .arg("-o")
            .arg(&library)
            .output()
            .unwrap();
        if !built.status.success() {
            return Err(format!("rustc rejects it: {}", String::from_utf8_lossy(&built.stderr)));
        }
        let mut dice = Dice::new(seeds.start);
        let (mut small, mut cases) = (Vec::new(), Vec::new());
        for (seed, Input { len, side, sizes, scalars, is_small }) in
            seeds.flat_map(|seed| self.nest(seed).inputs.into_iter().map(move |it| (seed, it)))
        {
            let odd_row = dice.pick(&[0, 1, 2, sizes[0].wrapping_sub(1), sizes[0], sizes[1].wrapping_sub(1)]);
            let numbers = [&[seed, len, len, len, len, side, side, side, odd_row][..], &sizes, &scalars].concat();
            if is_small {
                small.push(Case { milliseconds: 40, numbers })
            } else {
                cases.push(Case { milliseconds: 200, numbers })
            }
        }
        for found in self.host.run(&library, "tighten", &small).into_iter().filter(|found| found.code == 0) {
            let numbers: Vec<u64> = found.stderr.split_whitespace().map(|number| number.parse().unwrap()).collect();
            let mut needed: Vec<_> = LENGTHS.filter(|&at| numbers[at] > 0).collect();
            dice.0.shuffle(&mut needed);
            for short in [None].into_iter().chain(needed.into_iter().take(2).map(Some)) {
                let shortened = numbers.iter().enumerate().map(|(at, &number)| number - u64::from(short == Some(at)));
                cases.push(Case { milliseconds: 40, numbers: shortened.collect() });
            }
        }
        cases.sort_by_key(|case| case.numbers[0]);
        let ended =
            self.host.run(&library, "run_case", &cases).into_iter().zip(cases).filter(|(it, _)| it.code != TIMED_OUT);
        Ok(ended.map(|(outcome, case)| (Case { milliseconds: PATIENT, ..case }, outcome)).unzip())
    }

    fn program(&self, seeds: Range<u64>) -> String {
        let nests: Vec<_> = seeds.map(|seed| (seed, self.nest(seed))).collect();
        let parameters = |e, t| {
            let buffers = format!(
                "a: &mut [{e}], c: &mut [{e}], b: &[{e}], keys: &[u8], rows: &mut [Vec<{e}>], grid: &[Vec<{e}>]"
            );
            format!("{buffers}, n: usize, m: usize, s: usize, x: {t}, y: {t}, z: {t}")
        };
        let (mut text, mut entry) = (String::new(), String::new());
        for (seed, Nest { element, scalar, body, .. }) in &nests {
            let parameters = parameters(*element, *scalar);
            writeln!(text, "#[inline(never)]\nfn f{seed}({parameters}) -> u64 {{\nlet mut acc = 0u64;\n{body}acc\n}}")
                .unwrap();
        }
        text.push_str(HELPERS);
        for element in nests.iter().map(|(_, nest)| nest.element).collect::<BTreeSet<_>>() {
            let (value, bits) = match element {
                "f32" | "f64" => ("(r as E - 100.0) / 117.0", "if e.is_nan() { 1 } else { e.to_bits() as u64 }"),
                _ => ("(r as i32 - 40) as E", "e as u64"),
            };
            text.push_str(&PER_ELEMENT.replace("VALUE", value).replace("BITS", bits).replace('E', element));
            writeln!(
                text,
                "#[inline(never)]\nfn call_{element}(seed: u64, {}) -> u64 {{\nmatch seed {{",
                parameters(element, "u64")
            )
            .unwrap();
            for (seed, Nest { scalar, .. }) in nests.iter().filter(|(_, nest)| nest.element == element) {
                let scalars = format!("x as {scalar}, y as {scalar}, z as {scalar}");
                writeln!(text, "{seed} => f{seed}(a, c, b, keys, rows, grid, n, m, s, {scalars}),").unwrap();
                writeln!(entry, "{seed} => run_{element}(p),").unwrap();
            }
            text.push_str("_ => 0,\n}\n}\n");
        }
        format!("{text}pub fn run_case(p: &[u64]) {{\nmatch p[0] {{\n{entry}_ => {{}}\n}}\n}}\n")
    }
}

/// Counts the fates of checks and the transforms of loops in the generated functions.
fn count_transforms(runner: &Runner, source: &Path, checks: &str, report: &mut Report) {
    let explained = runner.lathe(&format!("explain --format json {} {checks}", runner.better_cpu()), source);
    let explained: serde_json::Value = serde_json::from_slice(&explained.stdout).unwrap();
    let is_generated = |entry: &&serde_json::Value| entry["function"].as_str().unwrap()[1..].parse::<u64>().is_ok();
    for check in explained["checks"].as_array().unwrap().iter().filter(is_generated) {
        report.count(format!("{} check: {}", check["kind"].as_str().unwrap(), check["fate"].as_str().unwrap()), 1);
    }
    for applied in explained["loops"].as_array().unwrap().iter().filter(is_generated).filter(|it| it["applied"] == true)
    {
        report.count(format!("loop: {}", applied["transform"].as_str().unwrap()), 1);
    }
}
