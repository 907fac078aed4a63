//! `lathe explain` tells the truth about the code that a build emits.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use lathe_snapshots::{Harness, assert_all, files, save};
use rayon::prelude::*;
use serde_json::Value;

fn report(options: &str, file: &Path) -> Value {
    serde_json::from_str(&Harness::default().output(&format!("explain --format json {options}"), file)).unwrap()
}

fn checks(options: &str, file: &Path) -> Vec<Value> {
    report(options, file)["checks"].as_array().unwrap().clone()
}

fn places<'a>(checks: impl IntoIterator<Item = &'a Value>) -> BTreeSet<String> {
    checks
        .into_iter()
        .map(|check| format!("{}:{}:{}", check["file"].as_str().unwrap(), check["line"], check["column"]))
        .collect()
}

#[test]
fn fates_match_the_guards_in_the_optimised_ir() {
    let programs =
        [files("programs/missed", "rs"), files("programs/edges", "rs"), files("programs/mlir", "mlir")].concat();
    assert_all(&programs, |file| {
        let (checks, ir) = (checks("", file), Harness::default().output("build --emit optimized", file));
        let guards = ir.lines().filter(|line| line.trim_start().starts_with("check."));
        let site = |guard: &str| guard.rsplit_once(" at \"")?.1.split('"').next().map(str::to_owned);
        let anywhere: BTreeSet<_> = guards.clone().filter_map(site).collect();
        let outside_fallbacks: BTreeSet<_> =
            guards.filter(|guard| !guard.contains("lathe.fallback")).filter_map(site).collect();
        let with_fate =
            |fates: &[&str]| places(checks.iter().filter(|check| fates.iter().any(|fate| check["fate"] == *fate)));
        let faults = [
            ("kept, but without a guard", &with_fate(&["kept"]) - &outside_fallbacks),
            ("guarded, but not reported as kept or split", &outside_fallbacks - &with_fate(&["kept", "split"])),
            ("guarded, but not reported at all", &anywhere - &places(&checks)),
        ];
        faults.into_iter().find(|(_, places)| !places.is_empty()).map_or(Ok(()), |fault| Err(format!("{fault:?}")))
    });
}

#[test]
fn the_check_that_panics_is_never_reported_as_proved() {
    assert_all(&files("programs/edges", "rs"), |file| {
        let outcome = Harness::default().run("", file);
        let Some(place) = outcome.place.filter(|_| outcome.panic.is_some_and(|message| message.contains("index")))
        else {
            return if matches!(outcome.code, 0 | 101) {
                Ok(())
            } else {
                Err(format!("it ends with {}", outcome.code))
            };
        };
        let checks = checks("", file);
        let may_fail = places(checks.iter().filter(|check| check["fate"] != "proved"));
        if may_fail.contains(&place) {
            Ok(())
        } else {
            Err(format!("it panics at {place}, and only {may_fail:?} should be able to"))
        }
    });
}

#[test]
fn without_optimisation_no_check_is_moved() {
    let checks = checks("-O0", Path::new("../benches/kernels/linalg/matmul.rs"));
    let in_kernel: Vec<_> = checks
        .iter()
        .filter(|check| check["function"] == "matmul")
        .map(|check| (&check["fate"], &check["loop_depth"]))
        .collect();
    assert_eq!(serde_json::json!(in_kernel), serde_json::json!([["kept", 3], ["kept", 3], ["kept", 2]]));
}

/// The nest transforms that a file gets outside `main`, and the reasons for those that it does not get.
fn transforms(options: &str, file: &Path) -> [BTreeSet<String>; 2] {
    let report = report(options, file);
    let is_of_nest = |it: &&Value| {
        it["function"] != "main" && !["count", "rotate", "version"].iter().any(|name| it["transform"] == *name)
    };
    [(true, "transform"), (false, "detail")].map(|(applied, key)| {
        let remarks =
            report["loops"].as_array().unwrap().iter().filter(is_of_nest).filter(|it| it["applied"] == applied);
        remarks.map(|it| it[key].as_str().unwrap().to_owned()).collect()
    })
}

/// A transform that stops firing costs speed, and no other test would fail.
#[test]
fn each_kernel_gets_its_transforms() {
    let kernels = [files("../benches/kernels", "rs"), files("../benches/more-kernels", "rs")].concat();
    let line = |file: &PathBuf| {
        let [x86, arm] = ["--target x86_64 --cpu znver4", "--target aarch64"].map(|options| {
            let [applied, _] = transforms(options, file);
            Vec::from_iter(applied).join(" ")
        });
        let name = file.file_stem().unwrap().display();
        if x86 == arm { format!("{name}: {x86}") } else { format!("{name}: {x86} | AArch64: {arm}") }
            .trim_end()
            .to_owned()
    };
    insta::assert_snapshot!(kernels.par_iter().map(line).collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_function_stops_growing_at_its_budget() {
    let nest =
        "for i in 0..n { for j in i..n { let mut sum = 0.0; for k in 0..n { sum += a[k * n + i] * a[k * n + j]; }
        c[i * n + j] = sum; c[j * n + i] = sum; } }\n";
    let is_stopped = |nests| {
        let file = save(".rs", &format!("pub fn f(n: usize, a: &[f64], c: &mut [f64]) {{\n{}}}", nest.repeat(nests)));
        let [applied, reasons] = transforms("--target x86_64 --cpu znver4", file.path());
        assert!(applied.contains("tile"));
        reasons.iter().any(|it| it.contains("has grown past its budget"))
    };
    assert_eq!([1, 30].map(is_stopped), [false, true]);
}
