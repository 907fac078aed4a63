//! Two reads of one header give two rows if it was written between them.

use std::hint::black_box;

#[inline(never)]
fn f(a: &mut Vec<Vec<u64>>, x: &[u64], y: &[u64], k: usize, p: usize, q: usize, n: usize) -> u64 {
    let mut t = vec![0u64; 2 * n];
    std::mem::swap(&mut t, &mut a[k]);
    a.swap(p, q);
    let mut s = 0;
    let r = &mut a[k];
    for j in 0..n {
        let (u, v) = (x[j], y[j]);
        r[2 * j] = u + 1;
        t[2 * j + 1] = v + 2;
    }
    s + t.iter().sum::<u64>()
}
fn main() {
    let n = black_box(40);
    let mut a = vec![vec![5u64; 2 * n]; 3];
    let (mut x, mut y) = (vec![0; n], vec![0; n]);
    for i in 0..n {
        x[i] = i as u64 * 7 % 11;
        y[i] = i as u64 * 5 % 13;
    }
    let s = f(&mut a, &x, &y, black_box(0), black_box(1), black_box(2), n);
    println!("{} {:?}", s, &a[0][..8]);
}
