//! An index that runs on through an inner loop which is empty at first keeps its check.
// depends on: the target

use std::hint::black_box as bb;
#[inline(never)]
fn f(a: &[u32], n: usize) -> u32 {
    let (mut k, mut s) = (0usize, 0u32);
    for i in 0..n {
        for j in i.wrapping_sub(1)..i + 20 {
            k += 1;
            s = s.wrapping_mul(3) ^ (j as u32);
        }
        if i > 0 {
            s ^= a[k - 30];
        }
    }
    s
}
fn main() {
    let a = vec![1u32; 1000];
    println!("{}", f(bb(&a), bb(10)));
}
