//! The rows of a triangle enter a tile at trips of either parity.

use std::hint::black_box;

#[inline(never)]
fn f(a: &[f64], b: &[f64], w: &[f64], c: &mut [f64], n: usize) {
    for i in 0..n {
        for j in i..n {
            let mut t = 0.0;
            for k in 0..n {
                t += a[i * n + k] * b[k * n + j];
            }
            c[i * n + j] = t * w[(j - i) / 2];
        }
    }
}
fn main() {
    let n = black_box(64);
    let a = vec![1.0; n * n];
    let mut w = vec![0.0; n];
    for i in 0..n {
        w[i] = i as f64;
    }
    let mut c = vec![0.0; n * n];
    f(&a, &a, &w, &mut c, n);
    println!("{:?} {}", &c[..8], c.iter().sum::<f64>());
}
