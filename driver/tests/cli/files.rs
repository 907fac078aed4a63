//! Files as people save and name them, and files past the limits.

use crate::{Project, SUM};

const ASSERTING: &str = "// Größe
func.func @main() {
\t%no = arith.constant false
\tcf.assert %no, \"größer\"
\treturn
}
";

#[test]
fn a_byte_order_mark_crlf_and_a_shebang_change_nothing() {
    let failing = format!("// Größe\n{}", SUM.replace("[0, 1, 2]", "[3]"));
    for (name, text) in [("my dir/é 1.rs", &*failing), ("my dir/é 1.mlir", ASSERTING)] {
        let project = Project::with(&[(name, text)]);
        // The thread's number differs from run to run.
        let run = || project.error(&format!("lathe run '{name}'"), 101).split_once("panicked").unwrap().1.to_owned();
        let expected = run();
        assert!(expected.contains(name), "{expected}");
        for saved in [
            format!("\u{feff}{text}"),
            text.replace('\n', "\r\n"),
            text.replace("// Größe", "#!/usr/bin/env lathe"),
            text.trim_end().into(),
        ] {
            project.write(name, &saved);
            assert_eq!(run(), expected, "{saved:?}");
            if name.ends_with(".mlir") {
                project.output(&format!("lathe opt '{name}'"));
            }
        }
    }
}

#[test]
fn bytes_that_are_not_utf8_are_named() {
    let project = Project::with(&[]);
    for name in ["latin.rs", "latin.mlir"] {
        project.write(name, b"\n// Gr\xf6\xdfe\n");
        let expected = format!("error: cannot read `{name}`: line 2 is not valid UTF-8; save the file as UTF-8\n");
        assert_eq!(project.error(&format!("lathe check {name}"), 1), expected);
    }
}

#[test]
fn mlir_past_the_limits_is_refused() {
    let nested = |open: &str, core: &str, close: &str| format!("{}{core}{}", open.repeat(50_000), close.repeat(50_000));
    let aliases: String = (1..2000).map(|n| format!("!t{n} = tuple<!t{}>\n", n - 1)).collect();
    let project = Project::with(&[
        ("regions.mlir", &format!("func.func @f(%c: i1) {{ {} return }}", nested("scf.if %c {", "", "}"))),
        ("types.mlir", &format!("func.func private @f({})", nested("tuple<", "i32", ">"))),
        ("modules.mlir", &nested("module {", "", "}")),
        ("parentheses.mlir", &format!("#map = affine_map<(i) -> ({})>", nested("(", "i", ")"))),
        ("aliases.mlir", &format!("!t0 = i32\n{aliases}")),
    ]);
    for name in ["regions", "types", "modules", "parentheses"] {
        for command in ["check", "opt"] {
            assert!(
                project.error(&format!("lathe {command} {name}.mlir"), 1).contains("deeper than the limit"),
                "{command} {name}"
            );
        }
    }
    assert!(project.error("lathe check aliases.mlir", 1).contains("deeper than the limit"));
    assert!(project.error("truncate -s 1G huge.mlir; lathe check huge.mlir", 1).contains("larger than the limit"));
}

#[test]
fn ir_comes_through_a_pipe() {
    let project = Project::with(&[("sum.rs", SUM)]);
    assert_eq!(
        project.output(
            "lathe build sum.rs --emit loop -o - | lathe opt --passes canonicalize,loop-to-cfg,cse | lathe run -"
        ),
        "6\n"
    );
}

#[test]
fn make_rebuilds_when_a_module_changes() {
    let project = Project::with(&[
        ("my #1 $rc/main.rs", "mod part;\nfn main() { println!(\"{}\", part::N); }"),
        ("my #1 $rc/part.rs", "pub const N: u8 = 1;"),
        ("Makefile", "out:\n\t@lathe build my*/main.rs -o out --dep-info out.d\n-include out.d\n"),
    ]);
    assert_eq!(project.output("make -s && make -q && ./out"), "1\n");
    project.write("my #1 $rc/part.rs", "pub const N: u8 = 2;");
    assert_eq!(
        project.output("touch -d '1 minute ago' out && touch -d '1 hour ago' my*/main.rs && make -s && ./out"),
        "2\n"
    );
    project.output("mv out.d side.d && lathe build my*/main.rs --emit dep-info -o out.d && cmp out.d side.d");
    project.write("a;b.rs", "fn main() {}");
    assert!(project.error("lathe build 'a;b.rs' --emit dep-info", 1).contains("a Make rule cannot name"));
}

#[test]
fn completions_load_in_bash() {
    let project = Project::with(&[]);
    let script = "source <(lathe completions bash); COMP_WORDS=(lathe exp); COMP_CWORD=1; _lathe lathe exp lathe; echo $COMPREPLY";
    assert_eq!(project.output(&format!("bash -c '{script}'")), "explain\n");
}
