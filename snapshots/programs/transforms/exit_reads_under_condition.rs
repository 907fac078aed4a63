//! A load behind the exits does not vouch for one that decides them.

use std::hint::black_box as bb;
#[inline(never)]
fn f(idx: &[u32], a: &[f32], x: &[f32], out: &mut [f32], n: usize) {
    let idx = &idx[..n];
    let x = &x[..n];
    let out = &mut out[..n];
    for i in 0..n {
        let j = idx[i] as usize;
        if !(j < a.len() && a[j] > 0.0) {
            break;
        }
        let v = x[i];
        out[i] = ((a[j] * v + 1.0) * v + 2.0).sqrt() / (v * v + 3.0) + (v * v * v + 5.0).sqrt() / (v + 7.0);
    }
}
fn main() {
    let mut idx = vec![1u32; 100];
    idx[35] = 4000000000;
    let a = vec![1.0f32; 4];
    let x = vec![1.0f32; 100];
    let mut o = vec![0.0f32; 100];
    f(&idx, &a, &x, &mut o, bb(100));
    println!("{:?}", &o[33..37]);
}
