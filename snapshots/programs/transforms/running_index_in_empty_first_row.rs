//! An index that runs on through an inner loop is even only if that loop runs in every earlier trip too.

use std::hint::black_box as bb;
#[inline(never)]
fn f(a: &[u32], out: &mut [u32], n: usize, w: usize) {
    let mut k = 0usize;
    for i in 0..n {
        let mut s = 0u32;
        for j in i.wrapping_sub(1)..i + 20 {
            k += 1;
            s = s.wrapping_mul(3) ^ (j as u32);
        }
        out[i] = s.wrapping_add(k.max(100) as u32);
    }
}
fn main() {
    let a = vec![1u32; 100];
    let mut o = vec![0u32; 40];
    f(&a, &mut o, bb(40), bb(3));
    println!("{:?}", &o[..8]);
}
