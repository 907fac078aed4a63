//! LLVM IR from rustc must do under Lathe what it does under rustc.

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
    let scratch = tempfile::tempdir().unwrap();
    succeeds(
        rustc(source)
            .args(flags)
            .arg("--out-dir")
            .arg(scratch.path())
            .args(unoptimized)
            .arg(format!("--emit=llvm-bc={}", bitcode.display())),
    );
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
fn a_whole_program_with_its_standard_library_behaves_the_same() {
    let (source, bitcode) = (Path::new("whole_program.rs"), tempfile::NamedTempFile::with_suffix(".bc").unwrap());
    // rustc does LTO only if it also links.
    emit_bitcode(source, &["-Clto=fat", "--emit=link"], bitcode.path());
    let expected = Outcome::under_rustc(source, &[]);
    assert_eq!(expected.stdout.lines().count(), 5);
    Harness::default().run("", &bitcode).agrees_with(&expected).unwrap();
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
