//! The disk cache saves work, and nothing that happens to it changes the output.

use std::time::Duration;

use crate::{Project, SUM};

const STORE: &str = "cache/current.lathe-cache";

/// How often a build ran a phase.
fn runs(project: &Project, arguments: &str, phase: &str) -> usize {
    let timings = project.error(&format!("lathe build --timings {arguments}"), 0);
    timings.lines().find(|line| line.starts_with(phase)).unwrap().rsplit(' ').next().unwrap().parse().unwrap()
}

#[track_caller]
fn assert_builds_as_clean(project: &Project) {
    project.output("lathe build sum.rs -o cached && lathe build sum.rs --no-cache -o clean && cmp cached clean");
}

#[test]
fn a_new_process_compiles_only_what_changed() {
    let project = Project::with(&[("sum.rs", SUM)]);
    assert!(runs(&project, "sum.rs", "machine code") > 2);
    project.write("sum.rs", format!("\n// Moved.\n{SUM}"));
    assert_eq!(["check", "lower", "machine code"].map(|phase| runs(&project, "sum.rs", phase)), [0; 3]);
    project.write("sum.rs", SUM.replace("total = 0", "total = 1"));
    assert_eq!(runs(&project, "sum.rs", "machine code"), 1);
    assert_builds_as_clean(&project);
}

#[test]
fn a_cached_function_panics_at_its_new_place() {
    let failing = SUM.replace("[0, 1, 2]", "[3]");
    let project = Project::with(&[
        ("sum.rs", &failing),
        ("moved.rs", &format!("\n\n{}", failing.replace("total +=", "total   +="))),
    ]);
    assert!(project.error("lathe run sum.rs", 101).contains("sum.rs:5:18"));
    assert!(project.error("lathe run moved.rs", 101).contains("moved.rs:7:20"));
}

#[test]
fn each_option_has_entries_of_its_own() {
    let project = Project::with(&[("sum.rs", SUM)]);
    for options in
        ["", "-O0", "-g", "--overflow-checks", "--cpu native", "--target aarch64", "--target armv7 --cpu cortex-a9"]
    {
        let build = format!("lathe build sum.rs --emit obj {options}");
        project.output(&format!("{build} -o cached && {build} --no-cache -o clean && cmp cached clean"));
    }
}

#[test]
fn output_does_not_depend_on_the_folder_or_the_number_of_jobs() {
    let project = Project::with(&[("a/sum.rs", SUM), ("deeper/b/sum.rs", SUM)]);
    for kind in ["exe", "exe -g", "asm", "optimized"] {
        let build = format!("lathe build sum.rs --no-cache -o out --emit {kind}");
        project.output(&format!("(cd a && {build} -j1) && (cd deeper/b && {build} -j7) && cmp a/out deeper/b/out"));
    }
}

#[test]
fn damage_is_only_a_miss() {
    let project = Project::with(&[("sum.rs", SUM)]);
    project.output("lathe build sum.rs");
    let intact = project.read(STORE);
    let flip = |(index, &byte): (usize, &u8)| if byte != 0 && index % 61 == 0 { byte ^ 0x10 } else { byte };
    let flipped: Vec<_> = intact.iter().enumerate().map(flip).collect();
    for damaged in [&flipped, &intact[..intact.len() - 5000], &intact[..100], &vec![0xff; intact.len()]] {
        project.write(STORE, damaged);
        assert_builds_as_clean(&project);
    }
}

#[test]
fn builds_at_once_and_killed_builds_leave_a_usable_cache() {
    let project = Project::with(&[("sum.rs", SUM)]);
    for delay in [10, 30, 60, 100] {
        let mut build = project.command("TMPDIR=. exec lathe build sum.rs").spawn().unwrap();
        std::thread::sleep(Duration::from_millis(delay));
        build.kill().and_then(|()| build.wait()).unwrap();
    }
    assert_builds_as_clean(&project);
    project.output("lathe cache clear; for n in 1 2 3; do lathe build sum.rs -o at-once-$n & done; wait");
    project.output("for n in 1 2 3; do cmp clean at-once-$n || exit 1; done");
    assert_builds_as_clean(&project);
}

#[test]
fn a_cache_that_cannot_be_written_costs_only_time() {
    let project = Project::with(&[("sum.rs", SUM), ("not-a-folder", "")]);
    // No file may grow past the cache's table, as on a full disk.
    assert_eq!(project.output("trap '' XFSZ; ulimit -f 8200; lathe run sum.rs"), "6\n");
    assert_builds_as_clean(&project);
    let (code, stdout, stderr) = project.run("lathe run sum.rs --cache-dir not-a-folder");
    assert_eq!((code, &*stdout), (Some(0), "6\n"));
    assert!(stderr.starts_with("warning: building without the cache"), "{stderr}");
}

#[test]
fn the_cache_stays_within_its_limit_and_can_be_cleared() {
    let project = Project::with(&[("cache/other", "not Lathe's")]);
    for round in 1..8 {
        project.write(
            "table.rs",
            format!("static TABLE: [u8; 1 << 20] = [{round}; 1 << 20];\npub fn at(i: usize) -> u8 {{ TABLE[i] }}"),
        );
        project.output("lathe build table.rs --emit obj --cache-limit 16");
        let bytes: u64 =
            project.path("cache").read_dir().unwrap().map(|entry| entry.unwrap().metadata().unwrap().len()).sum();
        assert!(bytes <= 16 << 20, "{bytes} bytes after round {round}");
    }
    assert!(project.path("cache/previous.lathe-cache").exists(), "the limit was never reached");
    assert!(!project.output("lathe cache").contains("entries  0\n"));
    project.output("lathe cache clear");
    assert!(project.output("lathe cache show").contains("entries  0\n"));
    assert_eq!(project.output("ls cache"), "other\n");
}
