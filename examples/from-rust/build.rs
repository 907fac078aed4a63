//! Has Lathe compile `kernels.rs` to a static library, and write safe wrappers for it.

use std::env;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let target = env::var("TARGET").expect("Cargo sets TARGET");
    for (kind, name) in [("staticlib", "libkernels.a"), ("bindings", "kernels.rs")] {
        let mut lathe = Command::new("lathe");
        lathe.args(["build", "kernels.rs", "--target", &target, "--emit", kind, "-o"]).arg(out.join(name));
        assert!(lathe.status().expect("`lathe` is on PATH").success());
    }
    println!("cargo::rerun-if-changed=kernels.rs");
    println!("cargo::rustc-link-search={}", out.display());
    println!("cargo::rustc-link-lib=static=kernels");
}
