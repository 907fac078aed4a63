//! The commands in the README and in `docs/` work, and print what the pages show.
//!
//! Each page gets a folder with a copy of the examples, in which its code blocks are taken in order:
//! - a block such as ` ```rust file=sum.rs ` is saved under that name;
//! - in a `console` block, each `$ command` must print the lines below it. A line `...` stands for any lines;
//! - in an `sh` block, each line that starts with `lathe ` must succeed. Other lines install or measure things.

use crate::{Project, in_repository};

fn matches(expected: &[&str], actual: &[&str]) -> bool {
    match (expected, actual) {
        (["...", rest @ ..], _) => (0..=actual.len()).any(|skipped| matches(rest, &actual[skipped..])),
        ([line, rest @ ..], [found, others @ ..]) => line == found && matches(rest, others),
        _ => expected.is_empty() && actual.is_empty(),
    }
}

fn run_session(project: &Project, block: &str) {
    for entry in format!("\n{block}").split("\n$ ").skip(1) {
        let (command, expected) = entry.split_once('\n').unwrap_or((entry, ""));
        let printed = project.run(&format!("exec 2>&1; {command}")).1;
        let [expected, actual] =
            [expected, &printed].map(|text| Vec::from_iter(text.trim_end().lines().map(str::trim_end)));
        assert!(matches(&expected, &actual), "`{command}` printed:\n{printed}");
    }
}

/// The install command names no package, so Cargo must find only one with a binary, in or outside the workspace.
#[test]
fn cargo_install_has_one_binary_to_choose() {
    let search =
        "cd \"$FROM\" && find . -name target -prune -o -path '*/src/main.rs' -print -o -path '*/src/bin' -print";
    let found = Project::with(&[]).command(search).env("FROM", in_repository("")).output().unwrap().stdout;
    assert_eq!(String::from_utf8_lossy(&found), "./driver/src/main.rs\n");
}

#[test]
fn the_pages_tell_the_truth() {
    let docs = in_repository("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for page in docs.chain([in_repository("README.md")]).filter(|path| path.extension().is_some_and(|it| it == "md")) {
        println!("{}", page.display());
        let project = Project::with(&[]);
        let copy = "tar -C \"$FROM\" --exclude=target -cf - benches/kernels examples snapshots/programs | tar -xf -";
        assert!(project.command(copy).env("FROM", in_repository("")).status().unwrap().success());
        let text = std::fs::read_to_string(&page).unwrap();
        for block in text.split("\n```").skip(1).step_by(2) {
            let (kind, body) = block.split_once('\n').unwrap_or_default();
            match kind.split_once(" file=") {
                Some((_, name)) => project.write(name, format!("{body}\n")),
                None if kind == "console" => run_session(&project, body),
                None if kind == "sh" => {
                    body.lines().filter(|line| line.starts_with("lathe ")).for_each(|line| drop(project.output(line)));
                }
                None => {}
            }
        }
    }
}
