//! The length of a part of a buffer holds only behind its check, so no test may read rows by it.

use std::hint::black_box;
#[inline(never)]
fn f(a: &[u32], k: usize, off: usize, out: &mut [u32]) {
    for i in 0..out.len() {
        if k.max(out[i] as usize) <= a.len() {
            let s = &a[..k];
            if i + off < s.len() {
                out[i] = s[i + off];
            }
        }
    }
}
#[inline(never)]
fn g(rows: &[Vec<u32>], k: usize, r: usize, out: &mut [u32]) {
    for i in 0..out.len() {
        if k.max(out[i] as usize) <= rows.len() {
            let s = &rows[..k];
            out[i] += s[r][i];
        }
    }
}
fn main() {
    let mut out = vec![9; 100];
    g(&[vec![1]], black_box(1 << 30), black_box(1 << 27), &mut out);
    println!("{}", out[5]);
    f(&[1, 2, 3], black_box(1 << 30), black_box(1 << 27), &mut out);
    println!("{}", out[5]);
}
