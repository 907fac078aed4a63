//! LLVM IR from rustc must do under Lathe what it does under rustc. The test of the docs runs a whole program, and C.

use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use lathe_snapshots::{Harness, Outcome, assert_all, files, rustc};

use crate::random_edits::seeds;

#[track_caller]
fn succeeds(command: &mut Command) {
    let run = command.output().unwrap();
    assert!(run.status.success(), "{command:?}:\n{}", String::from_utf8_lossy(&run.stderr));
}

fn emit_bitcode(source: &Path, flags: &[&str], bitcode: &Path) {
    let unoptimized = ["-O", "-Ccodegen-units=1", "-Cno-prepopulate-passes"];
    // The files that rustc writes on the way have the same names for every program.
    let (scratch, emit) = (tempfile::tempdir().unwrap(), format!("--emit=llvm-bc={}", bitcode.display()));
    succeeds(rustc(source).args(flags).args(unoptimized).arg(emit).arg("--out-dir").arg(scratch.path()));
}

/// Every fourth program, or all of them if `LATHE_TEST_FILTER` is set, even to nothing.
#[test]
fn programs_agree_with_rustc() {
    let stride = if std::env::var_os("LATHE_TEST_FILTER").is_some() { 1 } else { 4 };
    let all = [files("programs/edges", "rs"), files("programs/missed", "rs")].concat();
    assert_all(&all.iter().step_by(stride).cloned().collect::<Vec<_>>(), |file| {
        let folder = tempfile::tempdir().unwrap();
        let [bitcode, object, stub, program] = ["p.bc", "p.o", "stub.rs", "p"].map(|name| folder.path().join(name));
        // Unwinding brings landing pads, and debug information brings metadata of its own.
        let variants = [&["-Cpanic=abort"][..], &["-g"], &["-Coverflow-checks=on"]];
        let flags = variants[all.iter().position(|other| other == file).unwrap() % variants.len()];
        emit_bitcode(file, flags, &bitcode);
        Harness::default().output(&format!("build --emit obj -o {}", object.display()), &bitcode);
        std::fs::write(&stub, "#![no_main]").unwrap();
        succeeds(rustc(&stub).args(flags).arg(format!("-Clink-arg={}", object.display())).arg("-o").arg(&program));
        Outcome::of_program(&program).agrees_with(&Outcome::under_rustc(file, flags))
    });
}

#[test]
fn damaged_bitcode_is_an_error_in_the_input() {
    let file = tempfile::NamedTempFile::with_suffix(".bc").unwrap();
    emit_bitcode(Path::new("programs/missed/flat_grid_columns.rs"), &[], file.path());
    let (whole, mut rng) = (std::fs::read(&file).unwrap(), Rng::with_seed(0));
    let check = |bytes: &[u8]| {
        std::fs::write(&file, bytes).unwrap();
        let run = Harness::default().command("check", &file);
        let errors = String::from_utf8_lossy(&run.stderr);
        assert!(run.code == 0 || run.code == 1 && errors.starts_with("error[L023"), "{}: {errors}", run.code);
        run.code == 0
    };
    assert!(check(&whole));
    for length in [0, 3, 4, 64, whole.len() / 2] {
        assert!(!check(&whole[..length]));
    }
    let flipped = (0..seeds().count() * 25).map(|_| {
        let mut bytes = whole.clone();
        bytes[rng.usize(..whole.len())] ^= 1 << rng.u8(..8);
        check(&bytes)
    });
    assert!(flipped.filter(|is_accepted| !is_accepted).count() > 0);
}

#[test]
fn nesting_has_a_limit_that_strings_and_comments_do_not_count_towards() {
    let file = tempfile::NamedTempFile::with_suffix(".ll").unwrap();
    let check = |text: String| {
        std::fs::write(&file, text).unwrap();
        String::from_utf8(Harness::default().command("check", &file).stderr).unwrap()
    };
    let (open, close) = ("{".repeat(1_000_000), "}".repeat(1_000_000));
    assert!(check(format!("@g = external global {open}{close}")).contains("deeper than the limit of 512"));
    assert_eq!(check(format!("\u{feff}; {open}\r\n@g = constant [1000000 x i8] c\"{open}\"\r\n")), "");
}
