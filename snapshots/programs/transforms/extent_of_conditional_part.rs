//! No strip reads by the length of a part that the program never takes.

use std::hint::black_box as bb;
#[inline(never)]
fn f(a: &[f32], idx: &[u32], lim: &[u32], x: &[f32], out: &mut [f32], k: usize) {
    for i in 0..out.len() {
        let (j, l, v) = (idx[i] as usize, lim[i] as usize, x[i]);
        let mut g = 0.0f32;
        if l <= a.len() && k <= l && j < k {
            let s = &a[..k];
            g = s[j];
        }
        out[i] = ((g * v + 1.0) * v + 2.0).sqrt() / (v * v + 3.0) + (v * v * v + 5.0).sqrt() / (v + 7.0);
    }
}
fn main() {
    let idx = vec![3000000000u32; 100];
    let a = vec![1.0f32; 4];
    let x = vec![1.0f32; 100];
    let mut o = vec![0.0f32; 100];
    f(bb(&a), &idx, &idx, &x, &mut o, bb(4000000000));
    println!("{:?}", &o[33..37]);
}
