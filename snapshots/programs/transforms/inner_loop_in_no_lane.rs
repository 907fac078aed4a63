//! An inner loop that no lane gets to does not run.

use std::hint::black_box as bb;
#[inline(never)]
fn f(x: &[u32], a: &[f32], out: &mut [f32], s: usize, m: usize) {
    let n = out.len();
    let a = &a[..n];
    let x = &x[..n];
    for i in 0..n {
        let mut v = 0.0f32;
        if s > x[i] as usize {
            for _ in (0..m).step_by(s) {
                v = v * 0.5 + a[i];
            }
        }
        out[i] = v;
    }
}
fn main() {
    let x = vec![1u32; 100];
    let a = vec![1.0f32; 100];
    let mut o = vec![0.0f32; 100];
    f(&x, &a, &mut o, bb(0), bb(5));
    println!("{:?}", &o[..2]);
}
