//! `lathe explain` tells the truth about the code that a build emits.

use std::collections::BTreeSet;
use std::path::Path;

use lathe_snapshots::{Harness, assert_all, files};
use serde_json::Value;

fn checks(options: &str, file: &Path) -> Vec<Value> {
    let report: Value =
        serde_json::from_str(&Harness::default().output(&format!("explain --format json {options}"), file)).unwrap();
    report["checks"].as_array().unwrap().clone()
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
            return Ok(());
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
