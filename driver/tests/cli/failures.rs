//! What goes wrong says so clearly, and loses nothing.

use std::os::unix::process::ExitStatusExt;

use crate::{Project, SUM};

#[test]
fn a_missing_file_or_tool_is_one_line() {
    let project = Project::with(&[("sum.rs", SUM), ("sum.c", "")]);
    assert_eq!(project.error("lathe run nothing.rs", 1), "error: cannot read `nothing.rs`: there is no such file\n");
    assert!(project.error("lathe run sum.c", 1).starts_with("error: cannot tell the language of `sum.c`"));
    assert_eq!(
        project.error("PATH=/nowhere $LATHE build sum.rs", 1),
        "error: `cc` is not on PATH; install it with `sudo apt install gcc libc6-dev`\n"
    );
    assert!(
        project
            .error("PATH=/nowhere $LATHE build sum.rs --target armv7", 1)
            .contains("apt install gcc-arm-linux-gnueabihf")
    );
    assert!(!project.path("sum").exists());
    project.output("mkdir tools && ln -s $(command -v arm-linux-gnueabihf-gcc) tools");
    assert_eq!(
        project.error("PATH=$PWD/tools $LATHE run sum.rs --target armv7", 1),
        "error: `qemu-arm` is not on PATH; install it with `sudo apt install qemu-user`\n"
    );
    project.output("PATH=/nowhere $LATHE build sum.rs --emit obj");
}

#[test]
fn wrong_usage_exits_with_2() {
    let project = Project::with(&[("sum.rs", SUM)]);
    for (arguments, said) in [
        ("build", "<FILE>"),
        ("build sum.rs --emit pdf", "possible values"),
        ("build sum.rs --target pdp11", "unknown target `pdp11`"),
        ("build sum.rs --target x86_64 --cpu i386", "`i386` is not a CPU"),
        ("build sum.rs --target armv7 --cpu native", "this machine's CPU"),
        ("run sum.rs --target thumbv7m-none-eabi", "--emit obj"),
        ("opt --passes no-such-pass", "no pass `no-such-pass`"),
    ] {
        let message = project.error(&format!("lathe {arguments}"), 2);
        assert!(message.contains(said), "{arguments}: {message}");
    }
}

#[test]
fn a_failed_build_leaves_the_previous_output() {
    let project = Project::with(&[("sum.rs", SUM), ("broken.rs", "fn main() { 1 + }")]);
    project.write(
        "unlinked.mlir",
        "func.func private @absent()\nfunc.func @main() {\n call @absent() : () -> ()\n return\n}",
    );
    project.output("lathe build sum.rs -o out");
    project.error("lathe build broken.rs -o out", 1);
    assert_eq!(
        project.error("lathe build unlinked.mlir -o out", 1),
        "error: neither the program nor libc or libm defines `absent`\n"
    );
    assert_eq!(project.output("./out"), "6\n");
    assert_eq!(project.output("ls -A"), "broken.rs\ncache\nout\nsum.rs\nunlinked.mlir\n");
}

#[test]
fn no_output_overwrites_an_input() {
    let project =
        Project::with(&[("main.rs", "mod part;\nfn main() {}"), ("part.rs", "// Mine."), ("ir.mlir", "// Mine.")]);
    project.output("ln -s part.rs link");
    for arguments in [
        "build main.rs -o ./main.rs",
        "build main.rs -o part.rs",
        "build main.rs -o link",
        "build main.rs --dep-info part.rs",
        "opt ir.mlir -o ir.mlir",
    ] {
        assert!(project.error(&format!("lathe {arguments}"), 2).contains("would overwrite the input"), "{arguments}");
    }
    assert_eq!(project.output("cat part.rs ir.mlir"), "// Mine.// Mine.");
}

#[test]
fn errors_come_as_json_and_in_colour_on_request() {
    let project = Project::with(&[("bad.rs", "fn main() {\n    let é: u8 = true;\n}")]);
    let error: serde_json::Value =
        serde_json::from_str(&project.error("lathe check bad.rs --message-format json", 1)).unwrap();
    let label = &error["labels"][0];
    assert_eq!(
        serde_json::json!([error["code"], label["file"], label["line"], label["column"]]),
        serde_json::json!(["E0308", "bad.rs", 2, 17])
    );
    let missing: serde_json::Value =
        serde_json::from_str(&project.error("lathe check no.rs --message-format json", 1)).unwrap();
    assert_eq!(missing["severity"], "error");

    assert!(!project.error("lathe check bad.rs", 1).contains('\x1b'));
    assert!(project.error("lathe check bad.rs --color always", 1).contains('\x1b'));
    let on_terminal =
        |environment| project.run(&format!("{environment} TERM=xterm script -qec 'lathe check bad.rs' /dev/null")).1;
    assert!(on_terminal("NO_COLOR=").contains('\x1b'));
    assert!(!on_terminal("NO_COLOR=1").contains('\x1b'));
}

#[test]
fn a_frame_larger_than_the_stack_ends_the_program_as_under_rustc() {
    let program = "#[inline(never)]\nfn big(at: usize) -> u8 {\n    let mut bytes = [0u8; 200 << 20];\n    \
                   std::hint::black_box(&mut bytes)[at]\n}\nfn main() { println!(\"{}\", big(5)); }";
    let project = Project::with(&[("big.rs", program)]);
    for target in ["x86_64", "aarch64", "armv7"] {
        let ended = project.command(&format!("ulimit -c 0; exec lathe run big.rs --target {target}")).output().unwrap();
        let message = String::from_utf8_lossy(&ended.stderr);
        assert!(
            message.contains("has overflowed its stack") && ended.status.signal() == Some(6),
            "{target}: {ended:?}"
        );
    }
}

#[test]
fn a_crash_says_that_it_is_lathes_fault() {
    let project = Project::with(&[("sum.rs", SUM)]);
    let crash =
        "lathe check sum.rs --watch 2>said & until grep -q watching said; do sleep 0.05; done; kill -SEGV $!; wait $!";
    project.error(crash, 70);
    assert!(
        project
            .output("cat said")
            .contains("internal error in the driver: it crashed with signal 11\nThis is a fault in Lathe")
    );
}

#[test]
fn a_closed_pipe_ends_the_compiler_quietly() {
    let project = Project::with(&[("sum.rs", SUM)]);
    assert_eq!(project.error("lathe build sum.rs --emit llvm-ir | true", 0), "");
    assert!(
        project
            .error("lathe build sum.rs --emit loop >/dev/full", 1)
            .starts_with("error: cannot write to standard output")
    );
}
