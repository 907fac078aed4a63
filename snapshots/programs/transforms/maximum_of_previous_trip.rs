//! A maximum of what the trip before has left cannot be shared out among lanes.

use std::hint::black_box;

#[inline(never)]
fn f(a: &[f32], out: &mut [f32]) -> f32 {
    let (mut m, mut prev) = (0.0f32, 0.0f32);
    for i in 1..a.len() {
        let v = (a[i] * 0.5 + out[i + 1]).sqrt() / 3.0;
        out[i] = v;
        m = m.max((v - prev).abs());
        prev = v;
    }
    m
}
fn main() {
    let a = vec![1.5f32; black_box(100)];
    println!("{}", f(&a, &mut vec![0.0; 101]));
}
