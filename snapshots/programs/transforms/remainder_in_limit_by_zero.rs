//! What is known of a remainder does not prove its own division check.

use std::hint::black_box as bb;
#[inline(never)]
fn f(n: usize, d: usize) -> usize {
    let mut i = 0;
    let mut s = 0usize;
    while i < d - 1 - n % d {
        s = s.wrapping_mul(3) + i;
        i += 1;
    }
    s
}
fn main() {
    println!("{}", f(bb(10), bb(7)));
    println!("{}", f(bb(10), bb(0)));
}
