//! A wavefront reads no row that the program reads only under a condition.

use std::hint::black_box as bb;
#[inline(never)]
fn f(a: &[u32], b: &[u32], m: &[Vec<u8>], row: &mut [i32]) {
    for i in 0..a.len() {
        for j in 1..b.len() {
            let k = b[j] as usize;
            let c = if k < m.len() { m[k].len() as i32 } else { a[i] as i32 };
            row[j] = (row[j] + c).min(row[j - 1] + 2);
        }
    }
}
fn main() {
    let a = vec![1u32; 64];
    let b = vec![4000000000u32; 64];
    let m = vec![vec![0u8; 2]; 2];
    let mut r = vec![0i32; 64];
    f(bb(&a), bb(&b), &m, &mut r);
    println!("{:?}", &r[55..]);
}
