//! A sum of what the trip before has left cannot be shared out among lanes.

use std::hint::black_box;

#[inline(never)]
fn f(a: &[f32], w: &[f32], out: &mut [f32], n: usize, m: usize) -> u32 {
    let (mut s, mut prev) = (0u32, 0u32);
    for i in 0..n {
        let mut t = 0.0;
        for k in 0..m {
            t += a[i + k] * w[k];
        }
        out[i] = t;
        s = s.wrapping_add(prev);
        prev = t.to_bits();
    }
    s
}
fn main() {
    let (n, m) = black_box((100, 20));
    let a = vec![1.5f32; n + m];
    let w = vec![0.5f32; m];
    let mut out = vec![0.0; n];
    println!("{}", f(&a, &w, &mut out, n, m));
}
