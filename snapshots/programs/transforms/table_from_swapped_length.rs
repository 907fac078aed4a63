//! A table is filled without the lengths that the outer loop carries.

use std::hint::black_box as bb;
#[inline(never)]
fn f(a: &[f32], out: &mut [f32], n: usize, m: usize, mut len: usize) {
    for i in 0..n {
        let s = &a[..len];
        for j in 0..m {
            out[i * m + j] += s[j * 8];
        }
        len += 1;
    }
}
fn main() {
    let a = vec![1.0f32; 1000];
    let mut o = vec![0.0f32; 4000];
    f(&a, &mut o, bb(40), bb(50), bb(500));
    println!("{:?}", &o[..4]);
}
