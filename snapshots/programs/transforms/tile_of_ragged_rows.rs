//! Rows that start where the data says have their own counters, and so their own inner bounds.

use std::hint::black_box;

#[inline(never)]
fn f(a: &[f64], b: &[f64], start: &[u8], c: &mut [Vec<f64>], n: usize, m: usize) {
    for i in 0..n {
        for j in (start[i] & 7) as usize..n {
            let mut t = 0.0;
            for k in j..j + m {
                t += a[i] * b[k];
            }
            c[i][j] = t;
        }
    }
}
fn main() {
    let (n, m) = black_box((64, 20));
    let a = vec![1.0; n];
    let (mut b, mut start) = (vec![0.0; 2 * n], vec![0; n]);
    for i in 0..n {
        b[i] = i as f64;
        start[i] = i as u8;
    }
    let mut c = vec![vec![0.0; n]; n];
    f(&a, &b, &start, &mut c, n, m);
    println!("{:?}", &c[1][..12]);
}
