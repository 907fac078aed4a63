//! Compiles the C++ bridge against the MLIR that `mlir-sys` links.

use std::{env, path::PathBuf, process::Command};

fn main() {
    println!("cargo:rerun-if-changed=bridge");
    println!("cargo:rerun-if-env-changed=MLIR_SYS_220_PREFIX");
    let bin = env::var_os("MLIR_SYS_220_PREFIX").map(|prefix| PathBuf::from(prefix).join("bin")).unwrap_or_default();
    let output = Command::new(bin.join("llvm-config")).arg("--includedir").output();
    let output = output.expect("cannot run llvm-config: install LLVM 22 and set MLIR_SYS_220_PREFIX");
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .flag("-isystem")
        .flag(String::from_utf8_lossy(&output.stdout).trim())
        .flag("-fno-exceptions")
        .define("NDEBUG", None)
        .files(["bridge/dialect.cpp", "bridge/import.cpp", "bridge/ir.cpp", "bridge/target.cpp"])
        .compile("lathe_bridge");
}
