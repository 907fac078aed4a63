//! Calling Lathe's code from C and from Rust, and debugging it.

use crate::{Project, SUM, in_repository};

fn example(name: &str) -> Project {
    let project = Project::with(&[]);
    let folder = in_repository("examples").join(name);
    assert!(
        project.command("cp -R \"$EXAMPLE\"/. . && rm -rf target").env("EXAMPLE", folder).status().unwrap().success()
    );
    project
}

#[test]
fn c_calls_a_kernel() {
    let project = example("from-c");
    assert_eq!(project.output("make -s && ./smooth"), "3 6 9 12\npeak 12\n");
    let shared = "lathe build filter.rs --emit cdylib && cc main.c ./libfilter.so -o shared && ./shared";
    assert_eq!(project.output(shared), "3 6 9 12\npeak 12\n");
    assert_eq!(project.output("nm --defined-only --extern-only --just-symbols libfilter.so"), "moving_sum\npeak\n");
    assert!(project.error("./smooth too-short", 101).contains("filter.rs:"));
}

#[test]
fn a_crate_calls_a_kernel_through_its_build_script() {
    let report = example("from-rust").output("env -u CARGO_TARGET_DIR cargo test --offline --quiet");
    assert!(report.contains("1 passed"), "{report}");
}

#[test]
fn several_libraries_link_into_one_program_on_every_target() {
    let library = |name| {
        format!(
            "fn shared(v: &[i8]) -> i8 {{ v[1] }}\npub fn {name}(v: &[i8], negate: bool) -> i8 {{ if negate {{ -shared(v) }} else {{ shared(v) }} }}\nfn main() {{}}"
        )
    };
    let main = "#include <stdio.h>\n#include \"one.h\"\n#include \"two.h\"\n\
                int main(void) { int8_t v[] = {1, -2}; printf(\"%d %d\\n\", one(v, 2, false), two(v, 2, true)); }";
    let project = Project::with(&[("one.rs", &library("one")), ("two.rs", &library("two")), ("main.c", main)]);
    for (target, triple, emulator) in [
        ("x86_64", "x86_64-linux-gnu", "x86_64"),
        ("aarch64", "aarch64-linux-gnu", "aarch64"),
        ("armv7", "arm-linux-gnueabihf", "arm"),
    ] {
        let build = |file, kind| format!("lathe build {file}.rs --target {target} --emit {kind}");
        let steps = [build("one", "staticlib"), build("one", "header"), build("two", "obj"), build("two", "header")]
            .join(" && ");
        let run = format!(
            "{triple}-gcc -Wall -Werror main.c two.o libone.a -lm -o both && qemu-{emulator} -L /usr/{triple} both"
        );
        assert_eq!(project.output(&format!("{steps} && {run}")), "-2 2\n", "{target}");
    }
}

#[test]
fn a_public_function_that_cannot_have_its_name_is_an_error_only_in_a_library() {
    let source = "pub fn free() {}\npub fn sum() {}\npub mod more { pub fn sum() {} }\nfn main() { print!(\"ran\") }";
    let project = Project::with(&[("names.rs", source)]);
    for kind in ["staticlib", "cdylib", "header"] {
        let errors = project.error(&format!("lathe build names.rs --emit {kind}"), 1);
        let headlines: Vec<_> = errors.lines().filter(|line| line.starts_with("error[")).collect();
        assert_eq!(headlines, ["error[L0010]: `free` cannot be exported", "error[L0010]: `sum` cannot be exported"]);
    }
    assert_eq!(project.output("lathe run names.rs"), "ran");
    let project =
        Project::with(&[("names.mlir", "func.func @free() { return }\nfunc.func private @exit() { return }")]);
    let errors = project.error("lathe build names.mlir --emit staticlib", 1);
    assert_eq!(
        Vec::from_iter(errors.lines().filter(|line| line.starts_with("error["))),
        ["error[L0010]: `free` cannot be exported"]
    );
}

#[test]
fn c_owns_the_descriptor_of_an_unranked_result() {
    let mlir = "func.func @make() -> memref<*xi32> attributes {llvm.emit_c_interface} {\n%m = memref.alloc() : memref<7xi32>\n\
                %u = memref.cast %m : memref<7xi32> to memref<*xi32>\nreturn %u : memref<*xi32> }";
    let c = "#include <stdio.h>\n#include <stdlib.h>\nstruct any { long rank, *words; };\nvoid _mlir_ciface_make(struct any *);\n\
             int main(void) { struct any m; _mlir_ciface_make(&m); printf(\"%ld %ld\", m.rank, m.words[3]); free(m.words); }";
    let project = Project::with(&[("make.mlir", mlir), ("main.c", c)]);
    assert_eq!(project.output("lathe build make.mlir --emit obj && cc main.c make.o -lm -o main && ./main"), "1 7");
}

#[test]
fn a_table_that_many_functions_read_is_there_once() {
    let reader = |n| format!("#[inline(never)]\npub fn at{n}(i: usize) -> u32 {{ TABLE[i] + {n} }}\n");
    let main = "fn main() { println!(\"{}\", at1(5) + at8(7)); }";
    let rust = format!("static TABLE: [u32; 25_000] = [3; 25_000];\n{}{main}", String::from_iter((0..9).map(reader)));
    let counter = |n| {
        format!(
            "func.func @add{n}(%i: index) -> i32 attributes {{no_inline}} {{\n%all = memref.get_global @counts : memref<25000xi32>\n\
             %old = memref.load %all[%i] : memref<25000xi32>\n%new = arith.addi %old, %old : i32\n\
             memref.store %new, %all[%i] : memref<25000xi32>\nreturn %new : i32 }}\n"
        )
    };
    let main = "func.func @main() -> i32 { %i = arith.constant 9 : index\n%a = call @add1(%i) : (index) -> i32\n\
                %b = call @add8(%i) : (index) -> i32\nreturn %b : i32 }";
    let mlir = format!(
        "memref.global @counts : memref<25000xi32> = dense<3>\n{}{main}",
        String::from_iter((0..9).map(counter))
    );
    let project = Project::with(&[("table.rs", &rust), ("table.mlir", &mlir)]);
    for target in ["x86_64", "armv7"] {
        assert_eq!(project.output(&format!("lathe run table.rs --target {target}")), "15\n");
        project.error(&format!("lathe run table.mlir --target {target}"), 12);
        for source in ["table.rs", "table.mlir"] {
            project.output(&format!("lathe build {source} --emit obj --target {target}"));
            assert!(project.read("table.o").len() < 200_000, "{source}");
        }
    }
}

#[test]
fn names_stay_text_in_headers_and_bindings() {
    let project = Project::with(&[
        (
            "names.rs",
            "pub fn f(int: u8, a: &[u8], a_len: u8, _: u8, size_t: usize, f: &mut [[u8; 2]; 3]) {}\npub fn double() {}\npub fn r#match() {}",
        ),
        (
            "names.mlir",
            "func.func @\"x(void);\\0A#error injected\"() { return }\nfunc.func @g(%a: memref<?xf32>) { return }",
        ),
    ]);
    for source in ["names.rs", "names.mlir"] {
        project.output(&format!(
            "lathe build {source} --emit header && cc -fsyntax-only -xc names.h && c++ -fsyntax-only -xc++ names.h"
        ));
        project.output(&format!("lathe build {source} --emit bindings -o bound.rs && rustc --edition 2024 --crate-type lib --emit metadata bound.rs"));
        project.output(&format!("lathe build {source} --emit cdylib"));
    }
}

#[test]
fn gdb_steps_by_source_line() {
    let project = Project::with(&[("sum.rs", SUM)]);
    let session = project.output("lathe build sum.rs -g -O0 && gdb -nx -batch -ex 'break sum.rs:5' -ex run -ex backtrace -ex next -ex kill ./sum");
    for seen in ["total += values[pick];", "at sum.rs:11", "for &pick in picks {"] {
        assert!(session.contains(seen), "{session}");
    }
}

#[test]
fn memrefs_cross_to_c_and_back_as_upstream_passes_them() {
    let module = "
        !view = memref<?xi32, strided<[?], offset: ?>>
        func.func private @report(memref<?xi32>, i32) attributes {llvm.emit_c_interface}
        func.func @doubled(%from: !view) -> (memref<?xi32>, index) attributes {llvm.emit_c_interface} {
          %c0 = arith.constant 0 : index
          %two = arith.constant 2 : i32
          %len = memref.dim %from, %c0 : !view
          %to = memref.alloc(%len) : memref<?xi32>
          affine.for %i = 0 to %len {
            %x = affine.load %from[%i] : !view
            %y = arith.muli %x, %two : i32
            affine.store %y, %to[%i] : memref<?xi32>
          }
          call @report(%to, %two) : (memref<?xi32>, i32) -> ()
          return %to, %len : memref<?xi32>, index
        }
        func.func @second(%from: !view) -> i32 {
          %x = affine.load %from[1] : !view
          return %x : i32
        }";
    let main = r#"
        #include <stdio.h>
        #include <stdlib.h>
        typedef struct { int *allocated, *aligned; long offset, size, stride; } View;
        typedef struct { View view; long len; } Answer;
        void _mlir_ciface_doubled(Answer *, View *);
        int second(int *, int *, long, long, long);
        void _mlir_ciface_report(View *view, int at) { printf("%d ", view->aligned[at]); }
        int main(void) {
          int numbers[100];
          for (int i = 0; i < 100; i++) numbers[i] = i;
          View backwards = {numbers, numbers + 99, 0, 100, -1};
          Answer answer;
          _mlir_ciface_doubled(&answer, &backwards);
          printf("%ld %d %d", answer.len, answer.view.aligned[98], second(numbers, numbers, 5, 3, 10));
          free(answer.view.allocated);
        }"#;
    let project = Project::with(&[("views.mlir", module), ("main.c", main)]);
    let native = "lathe build views.mlir --emit obj && cc main.c views.o && ./a.out";
    let arm = "lathe build views.mlir --emit obj --target armv7 --check-memrefs && \
               arm-linux-gnueabihf-gcc main.c views.o && qemu-arm -L /usr/arm-linux-gnueabihf a.out";
    assert_eq!([native, arm].map(|command| project.output(command)), ["194 100 2 15"; 2]);
}
