//! Links `lathe` at a fixed address. MLIR and LLVM hold 300,000 pointers, and relocating them is a fifth of its start.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-link-arg-bins=-no-pie");
}
