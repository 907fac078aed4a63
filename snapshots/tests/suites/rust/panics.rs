//! Each way in which a program can fail ends as it does under rustc.

use std::path::Path;
use std::process::{Command, Stdio};

use lathe::Captured;
use lathe_snapshots::{Harness, Outcome, rustc};

use super::save;

/// `n` is 5 and `s` has 3 elements, and the compiler knows neither.
const ALWAYS: &[&str] = &[
    "s[n]",
    "(s[n])",
    "s.to_vec()[n]",
    "[[1; 2]; 2][1][n]",
    "&s[n..]",
    "&s[..n]",
    "&s[n - 3..1]",
    "&s[1..=n - 2]",
    "&s[n..=7]",
    "&s[3..=n - 4]",
    "&s[..=usize::MAX - 5 + n]",
    "s.swap(1, n)",
    "s.split_at(n)",
    "s.copy_from_slice(&vec![0; n])",
    "s.chunks(n - 5).count()",
    "s.windows(n - 5).count()",
    "(0..3).step_by(n - 5).count()",
    "1 + (7 / (n - 5))",
    "{ s[0] %= n as i32 - 5; }",
    "i32::MIN / (4 - n as i32)",
    "i64::MIN.rem_euclid(4 - n as i64)",
    "n.div_ceil(n - 5)",
    "s[0].wrapping_rem(n as i32 - 5)",
    "n.clamp(n, 2)",
    "s[0].clamp(3, -2)",
    "1f32.clamp(n as f32, f32::NAN)",
    "vec![0u64; usize::MAX / n]",
    "assert!(n < 3 && !(s[0] as u8 == b'{') || -s[1] > 0)",
    "assert!(n > 1 && n < 3, \"{{}} {n} of {}\", s.len())",
    "assert_eq!(s.len(), n)",
    "assert_eq!(s, [1, 2], \"with {:.1}\", 0.25)",
    "assert_ne!((n, -1), (5, -1))",
    "if n > 0 { panic!() }",
    "if n > 0 { unreachable!(\"{n:03}\") }",
    "(0..9).map(|i| s[i]).skip(n).take(0).count() + (0..9).map(|i| s[i]).skip(n).count()",
];

const WITH_OVERFLOW_CHECKS: &[&str] = &[
    "n - 6",
    "{ s[0] += i32::MAX; }",
    "n as u8 * 52",
    "-(i32::MIN + 1 - s[0])",
    "(i32::MIN + 1 - s[0]).abs()",
    "1u8 << (n + 3)",
    "n >> -s[0]",
    "(s[1] + 1).pow(4 * n as u32)",
    "(n as u8).pow(4)",
    "s.iter().map(|&x| x as u8 * 50).sum::<u8>()",
    "(1..=n as i8 + 1).product::<i8>()",
    "for i in n as u8 + 248.. { print!(\"{i} \"); }",
];

/// Calls each case from a Rust program, once compiled by rustc and once by Lathe. The number of arguments picks the case.
fn compare(cases: &[&str], options: &str, rustc_options: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let function = |(index, case)| {
        format!(
            "pub fn case{index}(n: usize, s: &mut [i32]) {{\n    print!(\"before \");\n    std::hint::black_box({case});\n}}\n"
        )
    };
    let library = save(&folder, "cases.rs", cases.iter().enumerate().map(function).collect::<String>());
    let bindings = save(&folder, "bindings.rs", Harness::default().output("build --emit bindings", &library));
    let object = folder.path().join("cases.o");
    Harness::default().output(&format!("build --emit obj {options} -o {}", object.display()), &library);

    let names: String = (0..cases.len()).map(|index| format!("case{index}, ")).collect();
    let build = |name: &str, included: &Path, linked: &[String]| {
        let main = format!(
            "include!({included:?});\nfn main() {{ [{names}][std::env::args().len() - 1](5, &mut [1, 2, 3]); }}"
        );
        let (source, program) = (save(&folder, &format!("{name}.rs"), main), folder.path().join(name));
        assert!(rustc(&source).args(rustc_options).args(linked).arg("-o").arg(&program).status().unwrap().success());
        program
    };
    let link = [object.display().to_string(), "-lm".to_owned(), "-lc".to_owned()]
        .map(|argument| format!("-Clink-arg={argument}"));
    let (reference, ours) = (build("reference", &library, &[]), build("ours", &bindings, &link));
    for (index, case) in cases.iter().enumerate() {
        let [expected, found] = [&reference, &ours].map(|program| {
            let run = Command::new(program).args(vec!["-"; index]).env("RUST_BACKTRACE", "0").output().unwrap();
            Outcome::of(&Captured { code: run.status.code().unwrap() as u8, stdout: run.stdout, stderr: run.stderr })
        });
        assert_eq!(expected.code, 101, "{case}");
        found.agrees_with(&expected).unwrap_or_else(|difference| panic!("{case}{difference}"));
    }
}

#[test]
fn panics_have_the_message_and_place_that_rustc_gives_them() {
    compare(ALWAYS, "", &["-Coverflow-checks=off"]);
    compare(WITH_OVERFLOW_CHECKS, "--overflow-checks", &["-Coverflow-checks=on"]);
}

#[test]
fn a_stack_overflow_or_failed_allocation_aborts() {
    const ABORTED: u8 = 134;
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        ("fn down(n: u64) -> u64 { black_box(down(black_box(n + 1))) + n } down(0);", "has overflowed its stack"),
        ("#[inline(never)] fn big() { black_box(&mut [1u8; 1 << 28]); } big();", "has overflowed its stack"),
        (
            "let mut all = vec![vec![0u8; 0]; 99]; for v in &mut all { *v = vec![0; isize::MAX as usize]; }",
            "memory allocation of",
        ),
    ];
    for (body, message) in cases {
        let file = save(
            &folder,
            "fails.rs",
            format!("use std::hint::black_box;\nfn main() {{ println!(\"before\"); {body} }}"),
        );
        for target in ["x86_64", "aarch64", "armv7"] {
            let run = Harness::default().command(&format!("run --target {target}"), &file);
            let errors = String::from_utf8_lossy(&run.stderr);
            assert!(errors.contains(message), "{body} on {target}: {errors}");
            assert_eq!((run.code, &run.stdout[..]), (ABORTED, &b"before\n"[..]), "{body} on {target}");
        }
    }
}

#[test]
fn a_closed_pipe_is_a_panic() {
    let folder = tempfile::tempdir().unwrap();
    let (file, program) =
        (save(&folder, "yes.rs", "fn main() { loop { println!(\"y\"); } }"), folder.path().join("yes"));
    Harness::default().output(&format!("build -o {}", program.display()), file);
    let mut running = Command::new(program).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(running.stdout.take());
    let ended = running.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(101));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("failed printing to stdout: Broken pipe (os error 32)"));
}
