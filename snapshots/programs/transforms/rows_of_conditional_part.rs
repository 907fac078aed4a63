//! No test reads the rows of a part of a buffer that the program never takes.

use std::hint::black_box as bb;
#[inline(never)]
fn f(m: &[Vec<u32>], a: usize, b: usize, c: &[u32]) -> u32 {
    let mut sum = 0u32;
    for i in 0..c.len() {
        if c[i] > 0 {
            let s = &m[a..b];
            sum += s[0][i];
        }
    }
    sum
}
fn main() {
    let m = vec![vec![1u32; 10]; 3];
    let c = vec![0u32; 10];
    println!("{}", f(&m, bb(1 << 30), bb((1 << 30) + 1), bb(&c)));
}
