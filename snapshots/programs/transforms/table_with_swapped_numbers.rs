//! Two numbers that swap places in each row of a table.

use std::hint::black_box as bb;
#[inline(never)]
fn f(a: &[u8], b: &[u8], row: &mut [i32], mut p: i32, mut q: i32) {
    for i in 0..a.len() {
        for j in 1..b.len() {
            let c = if a[i] == b[j] { p } else { 1 };
            row[j] = (row[j] + c).min(row[j - 1] + 2);
        }
        (p, q) = (q, p);
    }
}
fn main() {
    let a = vec![1u8; 64];
    let b = vec![1u8; 64];
    let mut r = vec![0i32; 64];
    f(bb(&a), bb(&b), &mut r, bb(1), bb(3));
    println!("{:?}", &r[55..]);
}
