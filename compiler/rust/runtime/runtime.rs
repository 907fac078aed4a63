//! The runtime: what compiled programs call to print, allocate and panic. Lathe compiles the functions that a program
//! reaches like any others, each under the symbol `lathe.rt.` and its name.
//!
//! Beyond the language, these files have functions without a body, which are C's; the type `Address`, which `as`
//! converts to and from `usize` and references to arrays; and `symbol!`, the address of a linker symbol.
//! All arithmetic here must be right with and without overflow checks.

mod floats;
mod format;
mod heap;
mod libc;
mod process;

use floats::write_float;
use format::{PLAIN, write_decimal, write_text};
use process::output;

// What `vector.print` and its kin in MLIR input become.

fn print_text(text: &[u8]) {
    write_text(output(), text);
}

fn print_i64(value: i64) {
    write_decimal(output(), value as u64, true);
}

fn print_u64(value: u64) {
    write_decimal(output(), value, false);
}

fn print_f64(value: f64) {
    write_float(output(), value.to_bits(), false, PLAIN);
}

fn print_f32(value: f32) {
    write_float(output(), value.to_bits() as u64, true, PLAIN);
}
